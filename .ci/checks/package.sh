#!/usr/bin/env bash
# The package works in a project that has nothing else, installed from a tarball and from a git URL.
set -euo pipefail
root=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export npm_config_yes=false npm_config_audit=false npm_config_fund=false npm_config_prefer_offline=true npm_config_loglevel=error

# Both are built from a copy, so that nothing left in dist/ can reach them.
mkdir "$scratch/source"
git ls-files -z --cached --others --exclude-standard | tar -c --null -T - | tar -x -C "$scratch/source"
cd "$scratch/source"
git init -q
git add -A
git -c user.name=check -c user.email=check@example.com commit -qm "The package's source"
ln -s "$root/node_modules" node_modules
npm pack --pack-destination "$scratch" >/dev/null
tarball=$(echo "$scratch"/*.tgz)

"$root/node_modules/.bin/publint" run --strict "$tarball"
tar -tf "$tarball" | sed 's|^package/||' | sort >"$scratch/packed"
grep -qx LICENSE "$scratch/packed"
if grep -E '\.test\.|/testing/|\.tsbuildinfo$|^(tools|bench|reports|\.ci)/' "$scratch/packed"; then
  echo "These files do not belong in the package." >&2
  exit 1
fi

# Arguments: the project's folder, its "type", and what to install.
try() {
  echo "-- $1"
  mkdir "$scratch/$1"
  cd "$scratch/$1"
  echo "{ \"private\": true, \"type\": \"$2\" }" >package.json
  npm install --save-dev "$3" >/dev/null
  test ! -e node_modules/vitest
  test ! -e node_modules/typescript
  (cd node_modules/assay-contracts && find . -type f -not -path './node_modules/*' | cut -c3- | sort) | diff - "$scratch/packed"
  npx assay certify chat-control --runs 10 | tail -2
  npx assay init jobs >/dev/null
  npx assay gen --check
  rm -r generated
  npx assay gen >/dev/null
  npx assay certify jobs --module implementations/jobs.ts --runs 50 | tail -2
  node --test implementations/jobs.test.mjs >/dev/null
}

try "from git" module "git+file://$scratch/source"
try "from a tarball" commonjs "$tarball"

echo "-- CommonJS, TypeScript and colour"
node -e '
  const { compile } = require("assay-contracts");
  compile({ type: "integer" }).then(({ is }) => require("node:assert").deepEqual([is(1), is("1")], [true, false]));'
cat >use.ts <<'END'
import { certify, type Certificate } from "assay-contracts";
export const certificate: Promise<Certificate> = certify("jobs", { runs: 1 });
// @ts-expect-error The options are typed.
void certify("jobs", { rnus: 1 });
END
for module in nodenext commonjs; do
  "$root/node_modules/.bin/tsc" --strict --noEmit --module "$module" use.ts reference/jobs/index.ts implementations/jobs.ts
done

colours() { env -u NO_COLOR -u CI TERM=xterm-256color "$@" script -qec "npx assay certify jobs --runs 1" /dev/null | grep -c $'\e\\[32m' || true; }
test "$(colours)" -gt 0
test "$(colours NO_COLOR=1)" -eq 0

echo "-- Generated code without Assay"
rm -r node_modules
node -e 'require("node:assert").ok(require("./generated/jobs/index.js").isAmount(1))'
