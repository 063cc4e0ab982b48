# What the examples on real servers share. The servers listen on loopback, and keep their files in $SERVERS.

fail() { echo "$1" >&2 && exit 2; }

# Makes $SERVERS. However this shell ends, the servers in it are killed and it is deleted.
open_folder() {
  SERVERS=$(mktemp -d -t assay-servers.XXXXXX)
  export SERVERS
  trap 'for pid in "$SERVERS"/*.pid; do crash "$(basename "$pid" .pid)"; done; rm -rf "$SERVERS"' EXIT
  # Assay gets Ctrl-C too, and stops its fault first.
  trap 'exit 130' INT
  trap 'exit 143' TERM HUP
}

# Prints so many free ports, from below the range that clients' own ports come from.
free_ports() {
  node -e '
    let left = Number(process.argv[1]);
    (function next() {
      const port = crypto.getRandomValues(new Uint16Array(1))[0] % 20000 + 10000;
      net.createServer().on("error", next).listen(port, "127.0.0.1", () => {
        process.stdout.write(`${port} `);
        if (--left > 0) next();
        else process.stdout.write("\n", () => process.exit());
      });
    })()' "$1"
}

# launch NAME COMMAND… runs a server in a session of its own, where Ctrl-C does not reach it.
launch() {
  setsid "${@:2}" </dev/null >>"$SERVERS/$1.log" 2>&1 &
  echo $! >"$SERVERS/$1.pid"
  disown
}

send() { kill "-$1" "$(cat "$SERVERS/$2.pid")"; }

crash() {
  [[ -e $SERVERS/$1.pid ]] || return 0
  send KILL "$1" 2>/dev/null || true
  rm "$SERVERS/$1.pid"
}

# Tries a command until it succeeds.
await() {
  for ((until = SECONDS + 45; SECONDS < until; )); do
    "$@" >/dev/null 2>&1 && return
    sleep 0.1
  done
  fail "Gave up waiting for: $*"$'\n'"$(tail -n 5 "$SERVERS"/*.log)"
}

# certify FOLDER FLAG… certifies the folder's store.mjs against kv.
certify() {
  [[ -d $1/node_modules ]] || npm ci --silent --prefix "$1"
  node "$1/../../dist/cli/main.js" certify kv --module "$1/store.mjs" --no-reset "${@:2}"
}
