#!/usr/bin/env bash
# The 3.1.1 fixtures of @mhome/conversation-protocol are accepted, or rejected only for a change that 3.6.1 made.
set -euo pipefail
npx tsx .ci/checks/conversation-sync.ts
