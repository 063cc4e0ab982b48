# For a check on real servers. `need PROGRAM PACKAGE` puts conda-forge's build on the PATH, unless it is there already.
out=$(mktemp -d)
trap 'rm -rf "$out"' EXIT

need() {
  command -v "$1" >/dev/null && return
  micromamba create -y -q -p "$out/conda" -c conda-forge "$2" >/dev/null
  PATH=$PATH:$out/conda/bin
}

# `exits CODE COMMAND…` runs an example, which must exit with CODE. What it printed is in $out/printed.
exits() {
  local code=0
  # Loading a client library is slow beside a busy neighbour. The clients have shorter deadlines of their own.
  "${@:2}" --timeout 60s --out "$out/reports" >"$out/printed" 2>&1 || code=$?
  ((code == $1)) || { cat "$out/printed" && echo "Expected exit $1, not $code, of: ${*:2}" && exit 1; }
  echo "${*:2}: $(grep -E '^[✓✗] kv ' "$out/printed")"
}

# The saved history of the last failure fails by itself too.
history_fails() {
  local code=0 history
  history=$(node -p 'require(process.argv[1]).results.find((each) => each.history).history' "$out/reports/kv.json")
  node dist/cli/main.js trace kv "$history" --out "$out/trace" >/dev/null || code=$?
  ((code == 1)) || { echo "trace exited with $code on $history" && exit 1; }
}
