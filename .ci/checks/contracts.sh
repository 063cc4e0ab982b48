#!/usr/bin/env bash
# On six contracts with no hints and no written cases, the default run accuses no correct implementation.
set -euo pipefail
npx tsx bench/contracts.ts --faults none
