// Written cases from start to exit, beside vitest, and how that grows. Run: npx tsx bench/certify.ts
import { readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { ASSAY, bestOf, measure, type Measured, scratch } from "./process.js";

const FIXTURE = "../shared/sources/chat-control.fixtures.json";
const fixture = JSON.parse(readFileSync(FIXTURE, "utf8"));

const certify = (file: string) => (): Measured =>
  measure([ASSAY, "certify", "chat-control", "--cases", file, "--only", "shape,state,sequence", "--out", scratch]);

/** The fixture's shape and state cases over and over, half of each. */
function fileOf(count: number): string {
  const cycle = (cases: { id: string }[]): object[] =>
    Array.from({ length: count / 2 }, (_, i) => ({ ...cases[i % cases.length], id: `case-${i}` }));
  const file = join(scratch, `${count}-cases.json`);
  writeFileSync(
    file,
    JSON.stringify(
      { world: fixture.world, shapeCases: cycle(fixture.shapeCases), stateCases: cycle(fixture.stateCases) },
      null,
      2,
    ),
  );
  return file;
}

writeFileSync(join(scratch, "empty.test.js"), 'test("nothing", () => {});');
const { assay, vitest } = bestOf(9, {
  assay: certify(FIXTURE),
  vitest: () => measure([resolve("node_modules/vitest/vitest.mjs"), "run", "--globals"], scratch),
});
console.log(`191 written cases: ${assay.ms.toFixed(0)} ms; one empty vitest test: ${vitest.ms.toFixed(0)} ms`);
console.log(`  ratio ${(assay.ms / vitest.ms).toFixed(2)} (target: at most 1)`);

const { few, thousand, tenThousand } = bestOf(5, {
  few: certify(fileOf(2)),
  thousand: certify(fileOf(1000)),
  tenThousand: certify(fileOf(10_000)),
});
const [small, large] = [thousand.ms - few.ms, tenThousand.ms - few.ms];
console.log(
  `net of ${few.ms.toFixed(0)} ms to start: 1,000 cases ${small.toFixed(0)} ms; 10,000 cases ${large.toFixed(0)} ms`,
);
console.log(
  `  ratio ${(large / small).toFixed(1)} (target: about 10), peak ${tenThousand.peakMb.toFixed(0)} MB (target: at most 300)`,
);
