#!/usr/bin/env bash
# No bundled contract has a broken invariant, a dead rule or a surviving fault, and each page's rules are the model's.
set -euo pipefail
out=$(mktemp -d)
trap 'rm -rf "$out"' EXIT
export out

audit() {
  if node dist/cli/main.js audit "$1" --runs 100 --docs "docs/contracts/$1.md" --check --out "$out" >"$out/$1.txt" 2>&1; then
    tail -n 10 "$out/$1.txt"
  else
    cat "$out/$1.txt"
    return 1
  fi
}
export -f audit

# The slowest first, so that both cores stay busy.
printf '%s\n' chat-control task-orchestration action-proposals conversation-sync proposal-operation kv |
  xargs -P 2 -n 1 bash -c 'audit "$0"'
