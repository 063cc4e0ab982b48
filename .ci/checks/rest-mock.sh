#!/usr/bin/env bash
# For each of four real OpenAPI documents, and one of many conventions, certify conforms against serve.
set -euo pipefail
npx tsx .ci/checks/rest-mock.ts
