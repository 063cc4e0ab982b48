#!/usr/bin/env bash
# SchemaStore's schemas load, and judge its documents rightly.
set -euo pipefail
npx tsx .ci/checks/schemastore.ts
