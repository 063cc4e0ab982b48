#!/usr/bin/env bash
# The durable example conforms through kill -9, and two faults planted in it are caught in at most eight steps each.
set -euo pipefail
command -v python3 >/dev/null || .ci/apt-install python3
# It syncs thousands of times. That takes minutes on a busy disk, and a kill cannot tell a disk from memory.
TMPDIR=$(mktemp -d -p /dev/shm)
export TMPDIR
trap 'rm -rf "$TMPDIR"' EXIT
npx tsx .ci/checks/operation-journal.ts
