#!/usr/bin/env bash
# The PostgreSQL store conforms, and without its row lock fails in the concurrency layer.
set -euo pipefail
if ! compgen -G '/usr/lib/postgresql/*/bin/initdb' >/dev/null; then
  .ci/apt-install postgresql
fi
(cd examples/proposals-postgres && npm ci --no-audit --no-fund)
npx tsc -p examples/proposals-postgres
npx tsx bench/conformance.ts --seeds 1 --runs 150 postgres
npx tsx .ci/checks/proposals-postgres.ts "$@"
examples/proposals-postgres/with-postgres.sh npx tsx .ci/checks/proposals-postgres-drop.ts
