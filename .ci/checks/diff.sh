#!/usr/bin/env bash
# `diff` on the real schemas: a real release, copies in disguise, and 500 single mutations.
set -euo pipefail
# Its objects are short-lived, so a larger young heap saves time.
node --max-semi-space-size=64 --import tsx .ci/checks/diff.ts
