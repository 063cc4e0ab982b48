#!/usr/bin/env bash
# What run.sh and the faults do to the cluster: cluster.sh COMMAND
set -euo pipefail
here=$(dirname "$0")
source "$here/../servers.sh"
read -ra client <<<"$CLIENT_PORTS"
read -ra peer <<<"$PEER_PORTS"
read -ra proxy <<<"$PROXY_PORTS"
url() { echo "http://127.0.0.1:$1"; }

# Members reach each other only through the proxy.
start() {
  launch "m$1" etcd --name "m$1" --data-dir "$SERVERS/m$1" --log-level error \
    --listen-client-urls "$(url "${client[$1]}")" --advertise-client-urls "$(url "${client[$1]}")" \
    --listen-peer-urls "$(url "${peer[$1]}")" --initial-advertise-peer-urls "$(url "${proxy[$1]}")" \
    --initial-cluster "m0=$(url "${proxy[0]}"),m1=$(url "${proxy[1]}"),m2=$(url "${proxy[2]}")"
}

ctl() { etcdctl --command-timeout 1s --dial-timeout 1s --endpoints "$(url "${client[$1]}")" "${@:2}"; }
await_health() { for member in 0 1 2; do await ctl $member endpoint health; done; }

# Faults fall on the members in turn, so that some meet the leader.
victim() { cat "$SERVERS/victim"; }
next_victim() { local next=$((($(victim) + 1) % 3)) && echo $next | tee "$SERVERS/victim"; }

cut_off() {
  echo "$1" >"$SERVERS/cut"
  send USR2 proxy
  await rm "$SERVERS/cut.done"
}

case $1 in
  start)
    echo $((RANDOM % 3)) >"$SERVERS/victim"
    launch proxy node "$here/proxy.mjs" "$SERVERS/cut" "${proxy[0]}:${peer[0]}" "${proxy[1]}:${peer[1]}" "${proxy[2]}:${peer[2]}"
    for member in 0 1 2; do start $member; done
    await_health
    ;;
  pause) send STOP "m$(next_victim)" ;;
  resume) send CONT "m$(victim)" && await_health ;;
  kill) crash "m$(next_victim)" ;;
  restart) start "$(victim)" && await_health ;;
  cut-off) cut_off "${proxy[$(next_victim)]}" ;;
  reconnect) cut_off "" && await_health ;;
esac
