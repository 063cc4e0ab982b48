#!/usr/bin/env bash
# etcd conforms with members paused, killed and cut off. With serializable reads, the stale read is on the timeline.
set -euo pipefail
source .ci/servers.sh
need etcd etcd

exits 0 examples/etcd/run.sh linearizable --runs 60
exits 1 examples/etcd/run.sh serializable --case "fault cut-off"
grep -q '^✗ get\.' "$out/printed" && grep -q 'class="timeline"' "$out/reports/kv.html" ||
  { cat "$out/printed" && echo 'Expected a stale read, on a timeline.' && exit 1; }
history_fails
