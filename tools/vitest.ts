import { afterAll, beforeAll, describe, test } from "vitest";
import type { Certificate, Layer } from "../generated/assay/index.js";
import { createScratch } from "./targets/data-dirs.js";
import type { Factory } from "./targets/module.js";
import { type Cases, loadCases } from "./cases/load.js";
import { loadContract } from "./contract/load.js";
import { failuresText } from "./report/terminal.js";
import { reproFiles } from "./commands/output/repros.js";
import { writeFiles } from "./io/write.js";
import { MODE_OPTIONS, refuseUnknownOptions, TARGET_OPTIONS } from "./known-options.js";
import { type SuiteOptions, runSuiteOn } from "./commands/suite.js";
import { checkMode, type TargetOptions } from "./targets/options.js";
import { openExecutor } from "./run/open.js";
import { type Executor, factoryExecutor } from "./run/executor.js";
import { type CertifyOptions, checkOptions } from "./run/options.js";
import { readFaults } from "./run/faults.js";
import { sharingOf } from "./run/live.js";
import { overlapsWaits } from "./run/side-by-side.js";
import { hasOwnClock, modeOf } from "./targets/mode.js";
import { profilesOf } from "./certificate/profiles.js";
import { propertiesOf } from "./run/properties.js";
import { readBaseline } from "./certificate/baseline.js";
import { faultsOfWhole } from "./certificate/whole.js";

export type TestOptions = Pick<
  CertifyOptions,
  "cases" | "only" | "require" | "seed" | "runs" | "baseline" | keyof typeof MODE_OPTIONS
> & {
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
  refuseUnknownOptions("testContract", options, {
    cases: 1,
    only: 1,
    require: 1,
    seed: 1,
    runs: 1,
    baseline: 1,
    out: 1,
    ...MODE_OPTIONS,
  });
  if (typeof implementation !== "function")
    refuseUnknownOptions("testContract's implementation", implementation, TARGET_OPTIONS);
  describe(name, async () => {
    checkOptions(options);
    const contract = await loadContract(name);
    const cases = loadCases(contract, options.cases);
    const { clock, skewMs, reset, faults } = options;
    const target = { clock, skewMs, reset, faults, ...(typeof implementation !== "function" && implementation) };
    checkMode(target);
    const mode = modeOf(contract, target);
    const entries = options.baseline === undefined ? undefined : readBaseline(options.baseline, contract.name);
    const properties = propertiesOf(contract, [...contract.operations.values()], cases.sampleLists, {
      sideBySide: hasOwnClock(mode) && overlapsWaits(mode, await sharingOf(contract)),
      faults: target.faults === undefined ? [] : readFaults(target.faults).map(({ name }) => name),
    });
    const certificates: Certificate[] = [];
    let executor: Executor;
    let scratch: ReturnType<typeof createScratch> | undefined;
    let unskipped = 0;

    beforeAll(async () => {
      scratch = createScratch();
      executor = await (typeof implementation === "function"
        ? factoryExecutor(contract, implementation, "the implementation", scratch.folder, target)
        : openExecutor(contract, target, scratch.folder, false));
      const { required, covered } = profilesOf(contract, executor.hello, options.require);
      const lacking = required.filter((profile) => !covered.includes(profile));
      if (lacking.length > 0) throw new Error(`Required but not covered: ${lacking.join(", ")}.`);
    }, TEST_TIMEOUT_MS);

    afterAll(async () => {
      await executor?.close();
      scratch?.remove();
      if (unskipped === 0) throw new Error("Every test was skipped, so nothing was checked.");
      const loaded = [...cases.written, ...properties];
      const whole = !options.cases && certificates.length >= loaded.length;
      const faults = faultsOfWhole(certificates, entries ?? [], { loaded, complete: !options.cases, whole });
      if (faults.length > 0) throw new Error(`\n${faults.join("\n")}`);
    });

    function register(title: string, chosen: Cases, narrowing: SuiteOptions): void {
      unskipped++;
      test(title, { timeout: TEST_TIMEOUT_MS, concurrent: false }, async ({ skip }) => {
        const { seed, runs, out = "reports" } = options;
        const suite = await runSuiteOn(contract, chosen, [executor], { ...target, seed, runs, entries, ...narrowing });
        const { certificate } = suite;
        certificates.push(certificate);
        const { results } = certificate;
        if (results.some(({ status }) => status === "fail")) {
          writeFiles(reproFiles(suite, out));
          const hint = typeof implementation === "function" ? `\n  ${REPLAYING_A_FACTORY}` : "";
          throw new Error(`\n${failuresText(certificate).join("\n\n")}${hint}`);
        }
        const undecided = results.find((result) => result.undecided);
        if (undecided) throw new Error(`\n${undecided.id} was not decided: ${undecided.reason}`);
        const known = results.find(({ status }) => status === "known");
        if (known) skip(`Known failure: ${known.reason}`);
        if (results.every(({ status }) => status === "skip")) {
          unskipped--;
          skip(results[0]?.reason ?? "its profile is not covered");
        }
        // A factory's globals and timers outlive its crash, so a failure there is real, and a pass shows nothing.
        if (typeof implementation === "function" && certificate.crashes > 0)
          skip("a factory cannot be killed: give { module } to test crashes");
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
    for (const { layer, id } of properties.filter(isWanted))
      register(`${layer}: ${id}`, { ...cases, written: [] }, { only: [layer], case: id.replace(/[^\w .-]/g, "?") });
  });
}
