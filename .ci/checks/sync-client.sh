#!/usr/bin/env bash
# Three faults planted in the client example are caught in at most eight steps each.
set -euo pipefail
npx tsx .ci/checks/sync-client.ts
