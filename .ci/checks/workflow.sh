#!/usr/bin/env bash
# The example workflow passes actionlint, and its own commands gate a sharded run.
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

if ! command -v actionlint >/dev/null; then
  micromamba create --quiet --yes --prefix "$scratch/env" --override-channels --channel conda-forge actionlint
  PATH="$scratch/env/bin:$PATH"
fi
actionlint examples/github-actions/assay.yml
npx tsx .ci/checks/workflow.ts "$scratch"
