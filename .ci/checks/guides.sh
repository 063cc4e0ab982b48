#!/usr/bin/env bash
# The commands of the guides and the tutorial run, and print what the pages say. Name pages to run only those.
set -euo pipefail
npx tsx .ci/checks/guides.ts "$@"
