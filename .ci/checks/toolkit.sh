#!/usr/bin/env bash
# The toolkit knows no contract by name. Its tests may use one.
set -euo pipefail
for manifest in schemas/*/openrpc.json; do
  name=$(basename "$(dirname "$manifest")")
  if grep -rnE --include='*.ts' --exclude='*.test.ts' --exclude-dir=testing "[\"/ ]$name[\"/ ]" tools | grep -vE '^[^ ]+ *(//|/?\*)'; then
    echo "tools/ names the contract $name."
    exit 1
  fi
done
