#!/usr/bin/env bash
# The tests that make long runs of the generator.
set -euo pipefail
npx vitest run --mode slow
