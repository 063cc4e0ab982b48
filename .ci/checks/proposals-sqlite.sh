#!/usr/bin/env bash
# The SQLite store conforms, and fails in the crash layer if it replies before committing or splits an approval.
set -euo pipefail
if ! python3 -c 'import sqlite3'; then
  .ci/apt-install python3
fi
npx tsx bench/conformance.ts --seeds 1 --runs 200 sqlite
npx tsx .ci/checks/proposals-sqlite.ts "$@"
