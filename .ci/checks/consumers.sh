#!/usr/bin/env bash
# Packed and installed, Assay generates code that runs under tsc, Jest, Vite and openapi-fetch.
set -euo pipefail
root=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export npm_config_yes=false npm_config_audit=false npm_config_fund=false npm_config_prefer_offline=true npm_config_loglevel=error

npm pack --ignore-scripts --pack-destination "$scratch" >/dev/null
cd "$scratch"
echo '{ "private": true }' >package.json
npm install --save-dev ./assay-contracts-*.tgz typescript@5.9.3 @types/node@20 jest@30 ts-jest@29 vite@7 openapi-fetch@0.17.0 >/dev/null
PATH=$scratch/node_modules/.bin:$PATH

# Arguments: the project's folder, its "type", and what to emit.
project() {
  echo "-- $1"
  mkdir -p "$scratch/$1/src"
  cd "$scratch/$1"
  echo "{ \"private\": true, \"type\": \"$2\" }" >package.json
  assay gen "$root/../shared/data/openapi/petstore3/new.yaml" --out src/api --emit "$3" >/dev/null
}

tsconfig() {
  cat >tsconfig.json <<END
{ "include": ["src"], "compilerOptions": { "module": "node16", "target": "es2022", "types": ["node"], "rootDir": "src", "outDir": "dist",
  "strict": true, "exactOptionalPropertyTypes": true, "noUncheckedIndexedAccess": true, "noUnusedLocals": true, "noUnusedParameters": true,
  "noPropertyAccessFromIndexSignature": true, "isolatedModules": true, "declaration": true, "skipLibCheck": true $1 } }
END
}

for type in module commonjs; do
  project "tsc-$type" $type ts
  tsconfig "$([ $type = commonjs ] || echo ', "verbatimModuleSyntax": true')"
  cp "$root/.ci/checks/consumers/client.ts" src/main.ts
  # A definition may be named after a global that the validators use.
  echo '{ "title": "Error", "type": "object", "properties": { "cause": { "$ref": "#" } } }' >error.json
  assay gen error.json --out src/error --emit ts >/dev/null
  echo 'import { Error, parseError } from "./error/index.js"; export const cause = parseError({}).cause;
    export const error: Error = {}; console.log(Error["~standard"].validate(1).issues?.length);' >src/global.ts
  for tsc in tsc "$root/node_modules/.bin/tsc"; do
    rm -rf dist
    "$tsc"
    test "$(node --no-experimental-require-module dist/main.js)" = "Rex is sold"
    test "$(node dist/global.js)" = 1
  done
done

project tsc-cjs commonjs cjs
tsconfig ', "noEmit": true'
cp "$root/.ci/checks/consumers/client.ts" src/main.ts
tsc

project jest commonjs cjs
echo 'const { isPet } = require("./api"); test("a guard", () => expect([isPet({ name: "Rex", photoUrls: [] }), isPet({})]).toEqual([true, false]));' >src/pet.test.js
jest --silent

project ts-jest commonjs ts
tsconfig ""
echo 'import { parsePet } from "./api"; test("a parser", () => expect(() => parsePet({})).toThrow("Invalid Pet"));' >src/pet.test.ts
jest --silent --preset ts-jest

for emit in js ts; do
  project "vite-$emit" module $emit
  echo '<script type="module" src="/src/main.ts"></script>' >index.html
  echo 'import { isPet } from "./api/index.js"; console.log(isPet({ name: "Rex", photoUrls: [] }), isPet({}));' >src/main.ts
  echo 'export default { build: { modulePreload: false } };' >vite.config.js
  # Box's document has thousands of exports, all but one of which must go.
  if [ $emit = ts ]; then
    assay gen "$root/../shared/data/openapi/box/new.json" --out src/api --emit ts >/dev/null
    echo 'import { isUserMini } from "./api/index.js"; console.log(isUserMini({ id: "1", type: "user" }), isUserMini({}));' >src/main.ts
  fi
  vite build --logLevel error
  test "$(node dist/assets/*.js)" = "true false"
  bytes=$(cat dist/assets/*.js | wc -c)
  echo "one guard: $bytes bytes"
  test "$bytes" -lt 3000
done
