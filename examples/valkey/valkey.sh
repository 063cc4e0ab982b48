#!/usr/bin/env bash
# What run.sh and the faults do to the servers: valkey.sh COMMAND
set -euo pipefail
source "$(dirname "$0")/../servers.sh"

cli() { valkey-cli -h 127.0.0.1 -p "$@"; }
is_up() { [[ $(cli "$1" ping) == PONG ]]; }
is_linked() { cli "$REPLICA_PORT" info replication | grep -q master_link_status:up; }

serve() {
  launch "$1" valkey-server --bind 127.0.0.1 --port "$2" --dir "$SERVERS" --save "" --repl-diskless-sync-delay 0 "${@:3}"
  await is_up "$2"
}

case $1 in
  start) serve primary "$VALKEY_PORT" --appendonly "$APPEND_ONLY" --appendfsync always ;;
  start-replica) serve replica "$REPLICA_PORT" --replicaof 127.0.0.1 "$VALKEY_PORT" && await is_linked ;;
  kill) crash primary ;;
  pause) send STOP primary ;;
  resume) send CONT primary ;;
  unlink) cli "$REPLICA_PORT" replicaof no one ;;
  link) cli "$REPLICA_PORT" replicaof 127.0.0.1 "$VALKEY_PORT" && await is_linked ;;
  fail-over)
    # The replica loses its link, and takes the primary's place a moment later.
    cli "$REPLICA_PORT" replicaof no one
    sleep 0.5
    crash primary
    await cli "$REPLICA_PORT" -e config set port "$VALKEY_PORT"
    mv "$SERVERS/replica.pid" "$SERVERS/primary.pid"
    ;;
esac
