#!/usr/bin/env bash
# The hard schemas get the right verdicts, and one wrong field gives one issue.
set -euo pipefail
npx tsx .ci/checks/schema-errors.ts
