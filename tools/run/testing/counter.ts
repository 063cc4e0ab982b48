import { createScratch } from "../../targets/data-dirs.js";
import type { Factory } from "../../targets/module.js";
import { loadCases } from "../../cases/load.js";
import { loadContract } from "../../contract/load.js";
import { type SuiteOptions, runSuiteOn } from "../../commands/suite.js";
import { factoryExecutor } from "../executor.js";

/** A correct counter, as source text, for tests to plant faults in. */
export const COUNTER = `({ clock }) => {
  let count = 0;
  let lease = null;
  const isLive = () => lease !== null && clock() < lease.expiresAt;
  return {
    async acquire(ms) {
      if (isLive()) return null;
      /* between check and write */
      lease = { token: "t" + Math.random().toString(36).slice(2), expiresAt: clock() + ms };
      return { ...lease };
    },
    async add(token, amount) {
      if (!isLive() || token !== lease.token) return "no-lease";
      count += amount;
      return "added";
    },
    read: () => count,
  };
}`;

export function edited(source: string, ...edits: [from: string, to: string][]) {
  return edits.reduce((text, [from, to]) => {
    if (!text.includes(from)) throw new Error(`The source has no "${from}".`);
    return text.replace(from, () => to);
  }, source);
}

export const counterWith = (...edits: [string, string][]): Factory =>
  new Function(`return ${edited(COUNTER, ...edits)}`)();

/** The counter as a program on stdio, written against the protocol alone. */
export const COUNTER_PROGRAM = `
import readline from "node:readline";
const make = ${COUNTER};
let now = 0, counter;
const send = (message) => process.stdout.write(JSON.stringify({ jsonrpc: "2.0", ...message }) + "\\n");
const control = {
  "assay.hello": () => ({ protocol: 1, name: "counter program", operations: ["acquire", "add", "read"], durable: false }),
  "assay.reset": () => { counter = make({ clock: () => now }); },
  "assay.setClock": (instant) => { now = instant; },
};
for await (const line of readline.createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  /* on request */
  send({ id, result: (await (control[method] ?? counter[method])(...params)) ?? null });
}`;

/** Certifies a factory in this thread. */
export async function certifyCounter(factory: Factory, options: SuiteOptions = {}) {
  const contract = await loadContract("counter");
  const scratch = createScratch();
  try {
    const executor = await factoryExecutor(contract, factory, "counter", scratch.folder, options);
    const { certificate, findings } = await runSuiteOn(contract, loadCases(contract, options.cases), [executor], {
      runs: 40,
      ...options,
    });
    return {
      certificate,
      findings: [...findings.values()],
      failed: certificate.results.filter(({ status }) => status === "fail"),
    };
  } finally {
    scratch.remove();
  }
}
