#!/usr/bin/env bash
# The client example conforms, and three faults planted in it are caught in at most eight steps each.
set -euo pipefail
npx tsx .ci/checks/sync-client.ts
