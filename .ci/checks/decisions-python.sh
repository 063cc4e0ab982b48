#!/usr/bin/env bash
# The Python example conforms, and fails by name without any one of its refusals.
set -euo pipefail
command -v python3 >/dev/null || .ci/apt-install python3
npx tsx .ci/checks/decisions-python.ts
