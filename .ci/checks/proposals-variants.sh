#!/usr/bin/env bash
# The in-memory store conforms, and so do correct stores that take each choice the contract permits.
set -euo pipefail
npx tsx bench/conformance.ts --seeds 1 --runs 150 memory variants
