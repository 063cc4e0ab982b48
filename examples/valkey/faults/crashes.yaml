pause: { start: '"$VALKEY" pause', stop: '"$VALKEY" resume' }
kill: { start: '"$VALKEY" kill', stop: '"$VALKEY" start' }
