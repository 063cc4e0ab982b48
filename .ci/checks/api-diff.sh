#!/usr/bin/env bash
# diff finds the breaks in four real changes to APIs, and no others.
set -euo pipefail
npx tsx .ci/checks/api-diff.ts
