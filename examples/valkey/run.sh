#!/usr/bin/env bash
# Starts Valkey, certifies it against kv, and cleans up: run.sh [durable|no-aof|replica|failover] [flags of assay certify…]
set -euo pipefail
here=$(dirname "$0")
source "$here/../servers.sh"
command -v valkey-server >/dev/null || fail "valkey-server is not on the PATH. Debian and conda-forge have it under that name."

setup=durable
[[ ${1:--} == -* ]] || { setup=$1 && shift; }
open_folder
read -r VALKEY_PORT REPLICA_PORT <<<"$(free_ports 2)"
export VALKEY_PORT REPLICA_PORT APPEND_ONLY=no VALKEY="$here/valkey.sh"
case $setup in
  durable) faults=crashes APPEND_ONLY=yes ;;
  no-aof) faults=crashes ;;
  replica) faults=link && export VALKEY_READ_PORT=$REPLICA_PORT ;;
  failover) faults=failover ;;
  *) fail "There is no setup \"$setup\". Choose durable, no-aof, replica or failover." ;;
esac

"$VALKEY" start
[[ $faults == crashes ]] || "$VALKEY" start-replica
certify "$here" --faults "$here/faults/$faults.yaml" "$@"
