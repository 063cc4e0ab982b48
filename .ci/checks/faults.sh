#!/usr/bin/env bash
# Every planted action-proposals fault is caught on one seed, and its repro fails again.
set -euo pipefail
npx tsx bench/faults.ts --seeds 1 --quick
