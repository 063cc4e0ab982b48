import { afterAll, beforeAll, describe, test } from "vitest";
import type { Layer } from "../generated/assay/index.js";
import { createScratch } from "./targets/data-dirs.js";
import type { Factory } from "./targets/module.js";
import { type Cases, loadCases } from "./cases/load.js";
import { loadContract } from "./contract/load.js";
import { failuresText } from "./report/terminal.js";
import { writeRepros } from "./commands/output/write.js";
import { type SuiteOptions, runSuiteOn } from "./commands/suite.js";
import type { TargetOptions } from "./targets/options.js";
import { openExecutor } from "./run/open.js";
import { type Executor, factoryExecutor } from "./run/executor.js";
import { type CertifyOptions, checkOptions } from "./run/options.js";
import { profilesOf } from "./certificate/profiles.js";
import { propertiesOf } from "./run/properties.js";
import { exitCodeOf } from "./certificate/verdict.js";

export type TestOptions = Pick<CertifyOptions, "cases" | "only" | "require" | "seed" | "runs"> & {
  /** Where a failure's repro goes. By default, `reports`. */
  out?: string;
};

/** Assay has deadlines of its own, and shrinking takes a while. */
const TEST_TIMEOUT_MS = 10 * 60_000;

/** A replay with no target plays the reference, which passes. */
const REPLAYING_A_FACTORY =
  "To replay on this implementation, add --module with a file whose default export is its factory.";

/**
 * Registers each of a contract's cases and properties as a test. The implementation is a factory, which runs in the
 * test's own thread, or `{ module }`, `{ cmd }` or `{ url }`. With none, it is the reference.
 */
export function testContract(
  name: string,
  implementation: Factory | TargetOptions = {},
  options: TestOptions = {},
): void {
  describe(name, async () => {
    checkOptions(options);
    const contract = await loadContract(name);
    const cases = loadCases(contract, options.cases);
    const target = typeof implementation === "function" ? {} : implementation;
    let executor: Executor;
    let scratch: ReturnType<typeof createScratch> | undefined;
    let unskipped = 0;

    beforeAll(async () => {
      scratch = createScratch();
      executor = await (typeof implementation === "function"
        ? factoryExecutor(contract, implementation, "the implementation", scratch.folder)
        : openExecutor(contract, implementation, scratch.folder, false));
      const { required, covered } = profilesOf(contract, executor.hello, options.require);
      const lacking = required.filter((profile) => !covered.includes(profile));
      if (lacking.length > 0) throw new Error(`Required but not covered: ${lacking.join(", ")}.`);
    }, TEST_TIMEOUT_MS);

    afterAll(async () => {
      await executor?.close();
      scratch?.remove();
      if (unskipped === 0) throw new Error("Every test was skipped, so nothing was checked.");
    });

    function register(title: string, chosen: Cases, narrowing: SuiteOptions): void {
      unskipped++;
      test(title, { timeout: TEST_TIMEOUT_MS, concurrent: false }, async ({ skip }) => {
        const suite = await runSuiteOn(contract, chosen, [executor], {
          ...target,
          seed: options.seed,
          runs: options.runs,
          ...narrowing,
        });
        const { certificate } = suite;
        const { results } = certificate;
        if (results.every(({ status, undecided }) => status === "skip" && !undecided)) {
          unskipped--;
          skip(results[0]?.reason ?? "its profile is not covered");
        }
        if (results.every(({ status }) => status === "pass")) return;
        const isFinding = exitCodeOf(certificate) === 1;
        if (isFinding) writeRepros(suite, options.out ?? "reports");
        const text = failuresText(certificate).join("\n\n") || certificate.reasons.join("\n");
        const hint = isFinding && typeof implementation === "function" ? `\n  ${REPLAYING_A_FACTORY}` : "";
        throw new Error(`\n${text}${hint}`);
      });
    }

    const isWanted = ({ layer }: { layer: Layer }): boolean => options.only?.includes(layer) ?? true;
    for (const written of cases.written.filter(isWanted)) {
      register(
        `${written.layer}: ${written.id}`,
        { ...cases, written: [written], sampleLists: [] },
        { only: [written.layer] },
      );
    }
    for (const { layer, id } of propertiesOf(contract, [...contract.operations.values()], cases.sampleLists).filter(
      isWanted,
    )) {
      register(`${layer}: ${id}`, { ...cases, written: [] }, { only: [layer], case: id });
    }
  });
}
