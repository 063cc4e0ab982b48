#!/usr/bin/env bash
# Samples are valid and near misses invalid: on the real schemas, the hard schemas and the official suite's schemas.
set -euo pipefail
npx tsx .ci/checks/samples.ts
