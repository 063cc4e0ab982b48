#!/usr/bin/env bash
# Our task-orchestration schemas accept and reject what logiSA 2.0 does, definition by definition.
set -euo pipefail
npx tsx .ci/checks/task-orchestration.ts
