#!/usr/bin/env bash
# The source's fixture file certifies as it is and with other ids and times, and our own cases hold each of its ids.
set -euo pipefail
npx tsx .ci/checks/chat-control.ts ../shared/sources/chat-control.fixtures.json
