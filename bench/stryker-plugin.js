// Stryker plugins for bench/stryker.ts. A test is one written case, played in this process on the mutated reference,
// which makes one choice throughout: where several outcomes are permitted it takes the nth, or else the last.
import { referenceTarget } from "../dist/targets/reference.js";
import { loadCases } from "../dist/cases/load.js";
import { buildContract } from "../dist/contract/build.js";
import { openContract } from "../dist/contract/contract.js";
import { playCase } from "../dist/run/play.js";

const shared = (globalThis.__stryker__ ??= {});

/** Left alone, the reference takes the first permitted outcome, so no case would ever see a mutant in another. */
const CHOICES = [0, 1, 2, 3, 4];

function choosing(contract, choice) {
  const step = (...args) => {
    const permitted = contract.model.step(...args);
    return permitted.slice(Math.min(choice, permitted.length - 1));
  };
  return referenceTarget({ ...contract, model: { ...contract.model, step } });
}

function createRunner({ assayContract: name }) {
  let built, contract, tests;
  let loads = 0;
  // A module is cached by its text, and a mutant in a table takes effect only as the module loads.
  const load = () => openContract({ ...built, code: `${built.code}\n// ${loads++}` });

  async function failureOf({ written, choice }) {
    const harness = { contract, target: choosing(contract, choice), nextDataDir: () => () => "" };
    const { stop } = await playCase(harness, written);
    return stop && (stop.signature ?? stop.reason);
  }

  return {
    capabilities: () => ({ reloadEnvironment: true }),
    async init() {
      built = await buildContract({ name, workspace: process.cwd() });
      contract = await load();
      const cases = loadCases(contract).written.filter(({ layer }) => layer !== "shape");
      tests = CHOICES.flatMap((choice) => cases.map((written, i) => ({ id: `${choice}.${i}`, written, choice })));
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
          name: `${test.written.id}, choice ${test.choice}`,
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
      const chosen = tests.filter(({ id }) => testFilter?.includes(id) ?? true).sort((a, b) => a.choice - b.choice);
      for (const test of chosen) {
        const failure = await failureOf(test).catch((error) => error.message);
        if (!failure) continue;
        // The next mutant is a neighbour, so the same case is likely to kill it.
        tests = [test, ...tests.filter((other) => other !== test)];
        return killed([test.id], test.choice > 0 ? `Later choice: ${failure}` : failure);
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
