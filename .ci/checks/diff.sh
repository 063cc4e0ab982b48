#!/usr/bin/env bash
# `diff` on the real schemas: a real release, copies in disguise, and 500 single mutations.
set -euo pipefail
npx tsx .ci/checks/diff.ts
