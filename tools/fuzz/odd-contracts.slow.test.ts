import { expect, onTestFinished, test, vi } from "vitest";
import { runOn } from "../testing/board.js";
import { method, object, workspaceOf } from "./testing/workspace.js";

vi.setConfig({ testTimeout: 120_000 });

const [INTEGER, TEXT] = [{ type: "integer" }, { type: "string" }];
const AMOUNT = { type: "integer", minimum: 1, maximum: 50 };

async function certify(methods, operations, factory, options) {
  const { folder, remove } = await workspaceOf(
    { openrpc: "1.3.2", info: { title: "odd", version: "1" }, methods },
    `import { defineReference, refuse, rule } from "assay-contracts";
export default defineReference({ initial: { rows: [] }, operations: { ${operations} } });`,
  );
  onTestFinished(remove);
  return runOn("odd", folder, factory, { runs: 150, only: ["property"], ...options });
}

test("a write that doubles the state is not repeated without end", async () => {
  function factory() {
    let count = 0;
    return { add: () => ++count, double: () => (count *= 2) };
  }
  const { certificate } = await certify(
    [method("add", {}, INTEGER), method("double", {}, INTEGER)],
    `add: [rule("added", "One more.", ({ state: { rows }, reply }) => reply(rows.length + 1, { rows: [...rows, 0] }))],
    double: [rule("doubled", "Twice as many.", ({ state: { rows }, reply }) => reply(2 * rows.length, { rows: [...rows, ...rows] }))]`,
    factory,
  );
  expect(certificate.verdict).toBe("conforms");
});

test.each([1, 2, 3])(
  "a reference that throws in a rare state is shown with the way there, on seed %i",
  async (seed) => {
    const run = certify(
      [method("put", { amount: AMOUNT }, TEXT), method("close", {}, TEXT)],
      `put: [rule("put", "It is kept.", ({ state: { rows }, reply }, amount) => reply("ok", { rows: [...rows, amount] }))],
    close: [rule("closed", "It says so.", ({ state: { rows }, reply }) => {
      if (rows.reduce((a, b) => a + b, 0) === 77) throw new Error("boom");
      return reply("ok");
    })]`,
      () => ({ put: () => "ok", close: () => "ok" }),
      { seed },
    );
    const message = await run.then(
      ({ certificate }) => certificate.error,
      (error) => error.message,
    );
    const amounts = [...message.matchAll(/put +(\d+)/g)].map(([, amount]) => Number(amount));
    expect([amounts.reduce((a, b) => a + b, 0), message.includes("boom")]).toEqual([77, true]);
  },
);

const CREATE = `create: [rule("created", "It has an id.", ({ state: { rows }, fresh, reply }) => {
  const id = fresh("item", { example: (serial) => serial });
  return reply({ id }, { rows: [...rows, id] });
})]`;
const mapOf = (propertyNames) => ({ type: "object", propertyNames, additionalProperties: AMOUNT });

/** Its ids count from `first`, and it adds up only the first value of a map. */
const forgetful = (first, isKnown) => () => {
  let next = first;
  const sum = (map) =>
    Object.keys(map).every((key) => isKnown(Number(key), next)) ? (Object.values(map)[0] ?? 0) : -1;
  return { create: () => ({ id: next++ }), sum: (...args) => sum(args.at(-1)) };
};

test.each([1, 70_001])("ids from %i are given as the keys of a map, and a repro names them", async (first) => {
  const { findings } = await certify(
    [
      method("create", {}, object({ id: INTEGER })),
      method("sum", { lines: mapOf({ pattern: "^[1-9][0-9]{0,8}$" }) }, INTEGER),
    ],
    `${CREATE}, sum: [
      refuse("unknown", "Each must exist.", ({ state, reply }, lines) => Object.keys(lines).some((id) => !state.rows.includes(Number(id))) && reply(-1)),
      rule("summed", "All count.", ({ reply }, lines) => reply(Object.values(lines).reduce((a, b) => a + b, 0))),
    ]`,
    forgetful(first, (id, next) => id >= first && id < next),
  );
  const entry = [{ $from: expect.stringMatching(/\.id$/) }, expect.any(Number)];
  expect(findings[0].repro.sequences[0].steps.at(-1).args).toEqual([{ $entries: [entry, entry] }]);
});

test("a key that only happens to equal an id stays as it is in a repro", async () => {
  const { findings } = await certify(
    [
      method("create", {}, object({ id: INTEGER })),
      method("sum", { id: INTEGER, votes: mapOf({ enum: ["1", "2"] }) }, INTEGER),
    ],
    `${CREATE}, sum: [rule("summed", "All count once there is an item.", ({ state, reply }, _, votes) =>
      reply(Object.values(votes).slice(0, state.rows.length > 0 ? 2 : 1).reduce((a, b) => a + b, 0)))]`,
    forgetful(1, () => true),
  );
  expect(Object.keys(findings[0].repro.sequences[0].steps.at(-1).args[1])).toEqual(["1", "2"]);
});
