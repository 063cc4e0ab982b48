failover: { start: '"$VALKEY" fail-over', stop: '"$VALKEY" start-replica' }
