#!/usr/bin/env bash
# For each of four real OpenAPI documents, certify conforms against serve.
set -euo pipefail
npx tsx .ci/checks/rest-mock.ts
