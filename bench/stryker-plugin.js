// Stryker plugins for bench/stryker.ts. A test is one written case, played in this process on the mutated reference.
import { referenceTarget } from "../dist/adapters/reference.js";
import { loadCases } from "../dist/cases/load.js";
import { buildContract } from "../dist/contract/build.js";
import { openContract } from "../dist/contract/contract.js";
import { playCase } from "../dist/run/play.js";

const shared = (globalThis.__stryker__ ??= {});

function createRunner({ assayContract: name }) {
  let built, contract, tests;
  let loads = 0;
  // A module is cached by its text, and a mutant in a table takes effect only as the module loads.
  const load = () => openContract({ ...built, code: `${built.code}\n// ${loads++}` });

  async function failureOf({ written }) {
    const rig = { contract, target: referenceTarget(contract), nextDataDir: () => () => "" };
    const { stop } = await playCase(rig, written);
    return stop && (stop.signature ?? stop.reason);
  }

  return {
    capabilities: () => ({ reloadEnvironment: true }),
    async init() {
      built = await buildContract({ name, workspace: process.cwd() });
      contract = await load();
      tests = loadCases(contract)
        .written.filter(({ layer }) => layer !== "shape")
        .map((written, index) => ({ id: String(index), written }));
    },
    async dryRun() {
      const results = [];
      for (const test of tests) {
        shared.currentTestId = test.id;
        const started = performance.now();
        const failureMessage = await failureOf(test);
        const timeSpentMs = performance.now() - started;
        results.push({
          id: test.id,
          name: test.written.id,
          status: failureMessage ? 1 : 0,
          failureMessage,
          timeSpentMs,
        });
      }
      shared.currentTestId = undefined;
      return { status: "complete", tests: results, mutantCoverage: shared.mutantCoverage };
    },
    async mutantRun({ activeMutant, mutantActivation, reloadEnvironment, testFilter }) {
      const killed = (killedBy, failureMessage) => ({ status: "killed", killedBy, failureMessage, nrOfTests: 1 });
      shared.activeMutant = mutantActivation === "static" ? activeMutant.id : undefined;
      try {
        if (reloadEnvironment) contract = await load();
      } catch (error) {
        return killed([], error.message);
      }
      shared.activeMutant = activeMutant.id;
      const chosen = tests.filter(({ id }) => testFilter?.includes(id) ?? true);
      for (const test of chosen) {
        const failure = await failureOf(test).catch((error) => error.message);
        if (!failure) continue;
        // The next mutant is a neighbour, so the same case is likely to kill it.
        tests = [test, ...tests.filter((other) => other !== test)];
        return killed([test.id], failure);
      }
      return { status: "survived", nrOfTests: chosen.length };
    },
  };
}

const isSentence = (path) => path.isStringLiteral() && /^[A-Z].* .*\.$/.test(path.node.value);

export const strykerPlugins = [
  { kind: "TestRunner", name: "cases", factory: Object.assign(createRunner, { inject: ["options"] }) },
  {
    kind: "Ignore",
    name: "sentences",
    value: { shouldIgnore: (path) => (isSentence(path) ? "A sentence." : undefined) },
  },
];
