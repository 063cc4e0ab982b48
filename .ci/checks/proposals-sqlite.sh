#!/usr/bin/env bash
# The SQLite store conforms, and fails in the crash layer if it replies before committing or splits an approval.
set -euo pipefail
if ! python3 -c 'import sqlite3'; then
  sudo=$( ((EUID == 0)) || echo sudo)
  $sudo apt-get update -qq
  $sudo apt-get install -y -qq python3
fi
npx tsx bench/conformance.ts --seeds 1 sqlite
npx tsx .ci/checks/proposals-sqlite.ts "$@"
