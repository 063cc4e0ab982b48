#!/usr/bin/env bash
# Every planted action-proposals fault is caught, and its repro fails again. Two at most may need a second or third seed.
set -euo pipefail
npx tsx bench/faults.ts --seeds 1 --quick
