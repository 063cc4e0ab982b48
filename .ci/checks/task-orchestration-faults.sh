#!/usr/bin/env bash
# Generated task-orchestration histories go everywhere, and catch three faults in at most eight steps each.
set -euo pipefail
npx tsx .ci/checks/task-orchestration-faults.ts
