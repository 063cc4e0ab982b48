#!/usr/bin/env bash
# Samples are small and valid, and near misses invalid: on real schemas, the hard schemas and the official suite's schemas.
set -euo pipefail
npx tsx .ci/checks/samples.ts
