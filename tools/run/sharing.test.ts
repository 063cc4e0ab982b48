import { expect, test } from "vitest";
import { loadContract } from "../contract/load.js";
import { referenceTarget } from "../targets/reference.js";
import { assay, folderWith } from "../testing/assay.js";
import { runOn } from "../testing/board.js";
import { Session } from "./session.js";
import { surveySharing } from "./sharing.js";
import { createTally } from "./tally.js";

const method = (name, ...names) => ({
  name,
  params: names.map((name) => ({ name, required: true, schema: { type: "string", minLength: 1 } })),
  result: { name: "reply", schema: {} },
});

const METHODS = [
  method("create", "title"),
  method("remove", "which"),
  method("keepOnly", "title"),
  method("clear"),
  method("purgeOld"),
];

const REFERENCE = `
import { defineReference, refuse, rule } from "assay-contracts";
export default defineReference({
  initial: { made: 0, rows: [] },
  operations: {
    create: [rule("created", "It is numbered.", ({ state: { made, rows }, fresh, reply }, title) => {
      const key = fresh("key");
      return reply({ row: { key }, number: made + 1 }, { made: made + 1, rows: [...rows, { key, title }] });
    })],
    remove: [
      refuse("absent", "It must exist.", ({ state, reply }, key) => !state.rows.some((row) => row.key === key) && reply(false)),
      rule("removed", "It goes.", ({ state, reply }, key) => reply(true, { ...state, rows: state.rows.filter((row) => row.key !== key) })),
    ],
    keepOnly: [rule("kept", "The others go.", ({ state, reply }, title) => reply(null, { ...state, rows: state.rows.filter((row) => row.title === title) }))],
    purgeOld: [rule("purged", "Old rows go.", ({ state, reply }) =>
      state.rows.some((row) => row.old) ? reply(null, { ...state, rows: state.rows.filter((row) => !row.old) }) : reply(null))],
    clear: [rule("cleared", "All go.", ({ state, reply }) => reply(null, { ...state, rows: [] }))],
  },
});`;

test("what destroys others' rows is never called on a shared server, even if what makes rows is not either", async () => {
  const folder = folderWith({
    "schemas/rows/openrpc.json": { openrpc: "1.3.2", info: { title: "rows", version: "1" }, methods: METHODS },
    "reference/rows/index.js": REFERENCE,
  });
  await assay(folder, "gen");
  const contract = await loadContract("rows", folder);
  const sharing = await surveySharing(contract, [], undefined);
  expect(sharing.shared.toSorted()).toEqual(["clear", "create", "keepOnly", "purgeOld"]);

  // Each call is asked about as well, in case the survey never drew its like. No row that Assay knows of is ever old.
  const calls = [["remove", "one"], ["keepOnly", "one"], ["clear"], ["purgeOld"]];
  const sent = [];
  const tally = createTally();
  const target = { ...referenceTarget(contract), mode: { resets: false } };
  const watched = { ...target, call: (call) => (sent.push(call.operation), target.call(call)) };
  for (const [operation, ...args] of calls) {
    const harness = { contract, target: watched, nextDataDir: () => () => "", sharing: { ...sharing, shared: [] } };
    await (await Session.open(harness, 0, tally)).call({ operation, args });
  }
  expect([sent, [...tally.withheld]]).toEqual([["remove"], ["keepOnly", "clear", "purgeOld"]]);

  // The survey needs ids to be passed on, which here stand in replies that have no schema.
  const store = () => {
    let [made, rows] = [0, []];
    const keep = (test) => rows.length > (rows = rows.filter(test)).length;
    return {
      create: (title) => (rows.push({ key: `k${++made}`, title }), { row: { key: `k${made}` }, number: made }),
      remove: (key) => keep((row) => row.key !== key),
      keepOnly: (title) => (keep((row) => row.title === title), null),
      purgeOld: () => null,
      clear: () => (keep(() => false), null),
    };
  };
  expect((await runOn("rows", folder, store)).certificate.runtimeEnforcementProven).toBe(true);
}, 120_000);
