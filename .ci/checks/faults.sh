#!/usr/bin/env bash
# Every planted action-proposals fault is caught on one seed, and its repro fails again.
# A run ends at its first failure, so the generous time costs nothing and spares a slow machine.
set -euo pipefail
npx tsx bench/faults.ts --seeds 1 --quick --seconds 15
