#!/usr/bin/env bash
# etcd conforms with members paused, killed and cut off. With serializable reads, the stale read is on the timeline.
set -euo pipefail
source .ci/servers.sh
need etcd etcd

exits 0 examples/etcd/run.sh linearizable --runs 60
# Whether a read goes stale in a round, and which call shows it first, depends on timing. A run ends at its first finding.
for seed in 1 2 3; do
  exits 1 examples/etcd/run.sh serializable --case "fault cut-off" --runs 3000 --seed $seed
  history_fails
  grep -q '^✗ get\.' "$out/printed" && grep -q 'class="timeline"' "$out/reports/kv.html" && exit
done
cat "$out/printed"
echo "No run showed a stale read on a timeline."
exit 1
