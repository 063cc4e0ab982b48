import { join } from "node:path";
import { expect, test } from "vitest";
import { jsonText } from "../json/text.js";
import { fileWith } from "../report/testing/runs.js";
import { assay, folderWith } from "../testing/assay.js";
import { runOn } from "../testing/board.js";

const method = (name, params, schema) => ({
  name,
  params: params.map((param) => ({ name: param, required: true, schema: {} })),
  result: { name: "reply", schema },
});

/** `mark` gives a place in a list, in any form that the server likes, and `count` says how much came after it. */
const REFERENCE = `
import { defineReference, jsonEqual, refuse, rule } from "assay-contracts";
const find = (state, place) => state.marks.findLast((mark) => jsonEqual(mark.next, place));
export default defineReference({
  initial: { size: 0, marks: [] },
  operations: {
    push: [rule("push", "It grows.", ({ state, reply }) => reply(null, { ...state, size: state.size + 1 }))],
    mark: [rule("mark", "Any cursor will do.", ({ state, observed, reply }) => {
      const next = observed?.next ?? "cursor-" + state.marks.length;
      return reply({ next }, { ...state, marks: [...state.marks, { next, size: state.size }] });
    })],
    count: [
      refuse("count.unknown", "It needs a cursor.", ({ state, reply }, place) => !find(state, place) && reply(null)),
      rule("count.since", "It counts from there.", ({ state, reply }, place) => reply(state.size - find(state, place).size)),
    ],
  },
  draw: { count: ({ state, pick }) => [pick(state.marks).next] },
});`;

const server = (cursorFor, isFaulty) => () => {
  const marks = new Map();
  let size = 0;
  return {
    push: () => (size++, null),
    mark() {
      const next = cursorFor(marks.size);
      marks.set(jsonText(next), size);
      return { next };
    },
    count(place) {
      const from = marks.get(jsonText(place));
      return from === undefined ? null : isFaulty ? 0 : size - from;
    },
  };
};

test("a cursor that the implementation chose is a reference in the repro, which passes on another server", async () => {
  const methods = [
    method("push", [], { type: "null" }),
    method("mark", [], { type: "object", required: ["next"] }),
    method("count", ["place"], { type: ["integer", "null"] }),
  ];
  const workspace = folderWith({
    [join("schemas", "feed", "openrpc.json")]: { openrpc: "1.3.2", info: { title: "feed", version: "1" }, methods },
    [join("reference", "feed", "index.js")]: REFERENCE,
  });
  expect(await assay(workspace, "gen")).toMatchObject({ code: 0 });
  let serial = 0;
  const forms = {
    "a new string each time": () => `at-${++serial}-x`,
    "the reference's own": (count) => `cursor-${count}`,
    "a small number": (count) => count + 1,
    "an integer past 2^53": () => 2n ** 60n + BigInt(++serial),
    "an object": () => ({ shard: 1, key: `key-${++serial}` }),
  };
  for (const [form, cursorFor] of Object.entries(forms)) {
    const [{ repro }] = (await runOn("feed", workspace, server(cursorFor, true), { only: ["property"] })).findings;
    expect(repro.sequences[0].steps, form).toEqual([
      { call: "mark", args: [], as: "reply1" },
      { call: "push", args: [] },
      { call: "count", args: [{ $from: "reply1.next" }] },
    ]);
    const correct = server((count) => `other-${count}`, false);
    const { certificate } = await runOn("feed", workspace, correct, { cases: [fileWith(repro)], only: ["sequence"] });
    expect(certificate.rules.find(({ id }) => id === "count.since").reached).toBe(1);
  }
});
