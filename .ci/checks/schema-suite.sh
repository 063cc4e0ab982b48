#!/usr/bin/env bash
# No wrong verdict on the official JSON Schema Test Suite, in any of the five drafts.
set -euo pipefail
npx tsx .ci/checks/schema-suite.ts
