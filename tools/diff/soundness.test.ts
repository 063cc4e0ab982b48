import { expect, test } from "vitest";
import { Random } from "../json/random.js";
import { compileSchema } from "../codegen/validators/compile.js";
import { diffOf } from "../commands/diff/diff.js";
import { disguised, mutated } from "./testing/mutate.js";
import { randomSchema, randomValue } from "./testing/random.js";
import { faultsIn } from "./testing/verify.js";

const SEED = Number(process.env.SEED ?? 1);
const RUNS = Number(process.env.RUNS ?? 80);

test("no sample contradicts a compatible, and each witness holds", () => {
  const random = new Random(SEED);
  const samples = Array.from({ length: 1500 }, () => randomValue(random));
  const answers = { compatible: 0, breaking: 0, unknown: 0 };
  for (let run = 0; run < RUNS; run++) {
    const before = randomSchema(random);
    const after = mutated(before, random, ["allOf"]).schema;
    const diff = diffOf(before, after);
    const faults = faultsIn(diff, compileSchema(before).is, compileSchema(after).is, samples);
    expect(faults, JSON.stringify({ before, after })).toEqual([]);
    answers[diff.backward]++;
    answers[diff.forward]++;
  }
  expect(Math.min(answers.compatible, answers.breaking)).toBeGreaterThan(RUNS / 4);
  expect(answers.unknown).toBeLessThan(RUNS / 10);
});

test("a schema with its definitions renamed and its lists reordered has not changed", () => {
  const random = new Random(SEED);
  for (let run = 0; run < RUNS / 2; run++) {
    const schema = randomSchema(random);
    const diff = diffOf(schema, disguised(schema, random));
    expect(diff, JSON.stringify(schema)).toMatchObject({ backward: "compatible", forward: "compatible", changes: [] });
  }
});
