#!/usr/bin/env bash
# The HTML report works in Chromium, with hostile text and with 10,000 results, and the example is as it renders today.
set -euo pipefail
command -v chromium >/dev/null || .ci/apt-install chromium
npx tsx .ci/checks/report.ts
