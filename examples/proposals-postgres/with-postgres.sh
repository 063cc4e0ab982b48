#!/usr/bin/env bash
# Runs a command beside a new PostgreSQL server on a loopback port, then stops the server and deletes its data.
# The command finds the server through PGHOST, PGPORT, PGUSER, PGPASSWORD and PGDATABASE.
set -euo pipefail

fail() { echo "$1" >&2 && exit 2; }
(($#)) || fail "Usage: $0 <command> [argument…]"
bin=$(printf '%s\n' /usr/lib/postgresql/*/bin/initdb | sort -V | tail -n 1)
[[ -x $bin ]] || fail "PostgreSQL's server is not installed. Run: sudo apt-get install postgresql"
bin=${bin%/initdb}

folder=$(mktemp -d -t proposals-postgres.XXXXXX)
# PostgreSQL refuses to run as root.
owner=()
((EUID)) || owner=(setpriv --reuid postgres --regid postgres --init-groups)
pg() { (cd "$folder" && "${owner[@]}" "$bin/$1" -D data "${@:2}" >/dev/null); }

child=
stop() {
  trap '' INT TERM HUP
  if [[ $child ]] && kill "$child" 2>/dev/null; then wait "$child" || true; fi
  if [[ -e $folder/data/postmaster.pid ]]; then pg pg_ctl stop --mode immediate || true; fi
  rm -rf "$folder"
}
trap stop EXIT
trap 'exit 130' INT
trap 'exit 143' TERM HUP

PGPORT=$(node -e 'const s = net.createServer().listen(0, "127.0.0.1", () => (console.log(`${s.address().port}`), s.close()))')
PGPASSWORD=$(node -p 'crypto.randomUUID()')
export PGHOST=127.0.0.1 PGPORT PGUSER=postgres PGPASSWORD PGDATABASE=postgres
echo "$PGPASSWORD" >"$folder/password"
((EUID)) || chown -R postgres: "$folder"

pg initdb --username postgres --pwfile password --auth scram-sha-256 --encoding UTF8 --no-locale --no-sync
# The data is thrown away, so nothing need wait for the disk.
pg pg_ctl start --log log --options "-h $PGHOST -p $PGPORT -c unix_socket_directories= -c fsync=off" ||
  fail "$(cat "$folder/log")"

# In the background, so that a signal is handled at once.
"$@" <&0 &
child=$!
wait "$child"
