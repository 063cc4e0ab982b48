#!/usr/bin/env bash
# A file at each limit in docs/limits.md works within 1 GB and 30 s, and one just past it is refused at once.
set -euo pipefail
npx tsx .ci/checks/limits.ts "$@"
