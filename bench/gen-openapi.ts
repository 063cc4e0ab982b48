// `gen` on Box's OpenAPI document, beside openapi-typescript, each from start to exit. Run: npx tsx bench/gen-openapi.ts
import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { ASSAY, bestOf, measure, type Measured, scratch } from "./process.js";

const BOX = resolve("../shared/data/openapi/box/new.json");

// It needs TypeScript 5, so it is not among this package's dependencies.
execFileSync("npm", ["install", "--silent", "--prefix", scratch, "openapi-typescript@7.13.0", "typescript@5.9.3"]);
const PEER = join(scratch, "node_modules/openapi-typescript/bin/cli.js");

const assay = (emit: string) => (): Measured => {
  rmSync(join(scratch, emit), { recursive: true, force: true });
  return measure([ASSAY, "gen", BOX, "--out", emit, "--emit", emit], scratch);
};
const best = bestOf(5, {
  "openapi-typescript": () => measure([PEER, BOX, "--output", "peer.d.ts"], scratch),
  "gen --emit types": assay("types"),
  "gen --emit js": assay("js"),
});
for (const [who, { ms, peakMb }] of Object.entries(best)) {
  const ratio = (ms / best["openapi-typescript"].ms).toFixed(2);
  console.log(`${who}: ${Math.round(ms)} ms, ${ratio} of the peer's time, ${Math.round(peakMb)} MB`);
}
