import { expect, test } from "vitest";
import { loadContract } from "../../contract/load.js";
import { simulatorOf } from "../../fuzz/search/simulator.js";
import { Random } from "../../json/random.js";
import { scriptsFor } from "./scripts.js";
import { callsIn, repeated } from "./shapes.js";
import { numbered } from "./values.js";

const contract = await loadContract("kv");
const batch = { property: { operations: [...contract.operations.keys()] }, seed: 1, lane: 0, written: [] };
const scripts = scriptsFor(await simulatorOf(contract), batch, 1600).fill();
const some = (count, make) => Array.from({ length: count }, (_, seed) => make(new Random(seed, "scripts")));

test("variants keep to the schemas, and have keys at their longest that differ only at the end", () => {
  const variants = some(200, (random) => callsIn(scripts.pick(random)).map(({ call }) => call));
  expect(variants.flat().filter((call) => !contract.isWellFormed(call))).toEqual([]);
  const longest = variants.map((calls) => new Set(calls.map(({ args }) => args[0]).filter((key) => key.length === 64)));
  expect(longest.some((keys) => keys.size > new Set([...keys].map((key) => key.slice(0, -1))).size)).toBe(true);
});

test("a long case stays on one key, and may write hundreds of new values behind a watch", () => {
  const cases = some(20, (random) => {
    const script = scripts.pickGrowing(random);
    return repeated(callsIn(script), 280, numbered(contract, script), random);
  });
  expect(cases.filter((steps) => new Set(steps.map(({ key }) => key)).size > 1)).toEqual([]);
  const valuesBehindWatch = (steps) =>
    steps.slice(steps.findIndex(({ call }) => call.operation === "watch") >>> 0).map(({ call }) => call.args[1]);
  expect(cases.some((steps) => new Set(valuesBehindWatch(steps)).size > 256)).toBe(true);
});
