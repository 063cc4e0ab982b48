#!/usr/bin/env bash
# Each limit on a message, just under and just over: within 1 GB and 30 s, and with small reports.
set -euo pipefail
npx tsx .ci/checks/message-limits.ts
