#!/usr/bin/env bash
# The Python example conforms, and fails by name without any one of its refusals.
set -euo pipefail
python3 -c 'import sys; sys.exit(sys.version_info < (3, 11))' || { echo "This check needs Python 3.11." >&2; exit 1; }
PYTHONDONTWRITEBYTECODE=1 npx tsx .ci/checks/decisions-python.ts
