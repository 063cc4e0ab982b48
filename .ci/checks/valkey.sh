#!/usr/bin/env bash
# Valkey conforms with an append-only file, and each setup that loses writes or reads old ones is caught.
set -euo pipefail
source .ci/servers.sh
need valkey-server valkey-server

exits 0 examples/valkey/run.sh durable --runs 100
for setup in no-aof:kill replica:broken-link failover:failover; do
  exits 1 examples/valkey/run.sh "${setup%:*}" --case "fault ${setup#*:}" --runs 3000
  history_fails
done
