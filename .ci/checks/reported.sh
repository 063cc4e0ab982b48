#!/usr/bin/env bash
# Every reported case holds.
set -euo pipefail
npx tsx .ci/checks/reported.ts
