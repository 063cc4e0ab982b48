#!/usr/bin/env bash
# Starts three etcd members, certifies them against kv, and cleans up: run.sh [linearizable|serializable] [flags of assay certify…]
set -euo pipefail
here=$(dirname "$0")
source "$here/../servers.sh"
command -v etcd >/dev/null && command -v etcdctl >/dev/null ||
  fail "etcd and etcdctl are not on the PATH. They are conda-forge's etcd, or Debian's etcd-server and etcd-client."

export READS=linearizable
[[ ${1:--} == -* ]] || { READS=$1 && shift; }
[[ $READS == linearizable || $READS == serializable ]] || fail "There is no setup \"$READS\". Choose linearizable or serializable."
open_folder
read -ra ports <<<"$(free_ports 9)"
export CLIENT_PORTS=${ports[*]:0:3} PEER_PORTS=${ports[*]:3:3} PROXY_PORTS=${ports[*]:6:3} CLUSTER="$here/cluster.sh"

"$CLUSTER" start
certify "$here" --faults "$here/faults.yaml" "$@"
