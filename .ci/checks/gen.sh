#!/usr/bin/env bash
# What gen writes for real documents compiles under tsc --strict, and agrees with their samples.
set -euo pipefail
npx tsx .ci/checks/gen.ts
