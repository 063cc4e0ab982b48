#!/usr/bin/env bash
# Starts a Gitea of its own and certifies it against the document that it serves. Flags go to `assay certify`.
set -euo pipefail
here=$(dirname "$0")
source "$here/../servers.sh"
command -v gitea >/dev/null || fail "This needs gitea on the PATH. conda-forge has it: gitea=1.25.5"
open_folder
read -r port < <(free_ports 1)
url=http://127.0.0.1:$port

# Whatever would make Gitea contact another host is off.
cat >"$SERVERS/app.ini" <<INI
I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
WORK_PATH = $SERVERS
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = $port
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
SQLITE_TIMEOUT = 30000
[security]
INSTALL_LOCK = true
DISABLE_WEBHOOKS = true
[repository]
DISABLE_MIGRATIONS = true
[mirror]
ENABLED = false
[cron.update_checker]
ENABLED = false
INI
gitea=(env "HOME=$SERVERS" gitea --config "$SERVERS/app.ini")
"${gitea[@]}" migrate >"$SERVERS/setup.log"
token=$("${gitea[@]}" admin user create --admin --username tester --email tester@example.invalid \
  --random-password --must-change-password=false --access-token --access-token-scopes all | grep -oE '[0-9a-f]{40}$')
launch gitea "${gitea[@]}" web
await curl -fs "$url/swagger.v1.json" -o "$SERVERS/gitea.json"

node "$here/../../dist/cli/main.js" certify "$SERVERS/gitea.json" \
  --url "$url/api/v1" --header "Authorization: token $token" --timeout 30s \
  --operation 'org*Label*' --operation orgCreate --operation listAdminWorkflowRuns --exclude adminCreateOrg \
  --only property --runs 200 --baseline "$here/baseline.json" "$@"
