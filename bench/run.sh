#!/usr/bin/env bash
# Measures every figure in docs/figures.md, or those named: npm run bench -- validators diff
# One at a time, since each wants the machine to itself.
set -euo pipefail
cd "$(dirname "$0")/.."

all=(validators gen gen-openapi sample diff certify checker exactness trace report fuzz catch contracts faults conformance kv kv-seeds own-clock valkey rest rest-speed stryker)
for name in "$@"; do
  [[ " ${all[*]} " == *" $name "* ]] || { echo "There is no benchmark \"$name\". Choose from: ${all[*]}." >&2; exit 2; }
done

status=0
for name in "${@:-${all[@]}}"; do
  echo "== $name"
  case $name in
    report) bash .ci/checks/report.sh ;;
    catch) for name in ledger shop helpdesk loyalty; do npx tsx bench/catch.ts --contract "$name"; done ;;
    conformance) npm ci --silent --prefix examples/proposals-postgres && npx tsx bench/conformance.ts ;;
    *) npx tsx "bench/$name.ts" ;;
  esac || status=1
done
exit $status
