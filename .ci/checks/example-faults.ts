import assert from "node:assert/strict";
import { type Certificate, certify, replay } from "../../dist/index.js";
import { editedCopy, replacing, scratch } from "./example-copies.js";

export interface Fault {
  name: string;
  /** Text of the example, and what stands in its place. */
  edit: [right: string, wrong: string];
  /** A generated layer that must find it. */
  layer: "property" | "crash";
  /** The rules that may be named for it. */
  rules: RegExp;
}

export interface Example {
  contract: string;
  folder: string;
  /** The file that faults are planted in. */
  file: string;
  target: (folder: string) => { cmd: string } | { module: string };
}

const MOST_STEPS = 8;
/** A third of the default, to keep the checks quick. */
const runs = 200;

export async function assertConforms({ contract, folder, target }: Example): Promise<Certificate> {
  const certificate = await certify(contract, { ...target(folder), runs, out: scratch });
  const failures = certificate.results.filter(({ status }) => status === "fail");
  assert.equal(certificate.verdict, "conforms", JSON.stringify([certificate.reasons, failures], null, 2));
  console.log(`${folder} conforms in ${certificate.calls} calls, with ${certificate.crashes} kills.`);
  return certificate;
}

/** The written sequences were made with such faults in mind, so a generated layer must also find it alone. */
export async function assertCaught(example: Example, { name, edit, layer, rules }: Fault): Promise<void> {
  const target = example.target(editedCopy(example.folder, example.file, replacing(...edit)));
  for (const only of [undefined, [layer]]) {
    const run = only ? `the ${layer} layer alone` : "the whole run";
    const { verdict, results } = await certify(example.contract, { ...target, only, runs, out: scratch });
    assert.equal(verdict, "fails", `${name}: ${run} missed it.`);
    const [shortest] = results
      .flatMap(({ failure, repro }) => (failure && repro ? { ...failure, repro } : []))
      .sort((a, b) => a.steps.length - b.steps.length);
    const { rule, steps, repro } = shortest!;
    console.log(`${name}: ${run} names ${rule} in ${steps.length} steps.`);
    assert.match(rule, rules);
    assert(steps.length <= MOST_STEPS, `The repro has more than ${MOST_STEPS} steps.`);
    if (!only) continue;
    assert.equal((await replay(repro, target)).verdict, "fails", "The repro does not show the fault.");
    assert.equal((await replay(repro, example.target(example.folder))).verdict, "conforms", "The repro fails anyone.");
  }
}
