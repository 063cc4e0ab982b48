#!/usr/bin/env bash
set -euo pipefail
npx tsx .ci/checks/histories.ts
