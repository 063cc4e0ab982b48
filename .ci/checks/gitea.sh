#!/usr/bin/env bash
# Gitea, against its own document, has the findings in its baseline and no others, and Assay deletes all that it made.
set -euo pipefail
source .ci/servers.sh
need gitea gitea=1.25.5

examples/gitea/run.sh --out "$out/reports" >"$out/printed" 2>&1 || { cat "$out/printed" && exit 1; }
grep -E '^[✓✗] gitea ' "$out/printed"
node -e '
  const { results, api } = require(process.argv[1]);
  const known = new Set(results.filter(({ status }) => status === "known").map(({ signature }) => signature));
  assert.deepEqual(known, new Set(require("./examples/gitea/baseline.json").entries.map(({ signature }) => signature)));
  assert.deepEqual(api.leftBehind, []);' "$out/reports/gitea.json"
