#!/usr/bin/env bash
# Generated types pass tsc --strict, accept every valid document, and reject what the hard schemas say a type can.
set -euo pipefail
npx tsx .ci/checks/types.ts
