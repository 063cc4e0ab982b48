import { join } from "node:path";
import { expect, test } from "vitest";
import { folderWith } from "../testing/assay.js";
import { loadContract } from "../contract/load.js";
import { jsonEqual } from "../json/value.js";
import { loadCases } from "./load.js";
import { unroll } from "./case.js";
import { unmet } from "./expectation.js";
import { applyPatches, patchesBetween } from "./patch.js";

const [counter, chat] = await Promise.all([loadContract("counter"), loadContract("chat-control")]);
const load = (contract, text, name = "cases.yaml") =>
  loadCases(contract, [join(folderWith({ [name]: text }), name)]).written;
const stateCase = (patch) =>
  `world: { binding: { state: a }, grants: [{}] }\nstateCases:\n  - { id: s, request: 1, phase: admission, expected: x, patches: [${patch}] }`;

test.each([
  [counter, "shapeCase: []", /cases.yaml:1:\d+: not a case file: .*shapeCases/],
  [counter, "shapeCases:\n  - { id: a, value: 1 }", /cases.yaml:2:\d+: .*valid/],
  [
    counter,
    "shapeCases:\n  - { id: a, valid: true, value: 1, definition: Amout }",
    /:2:\d+: case "a": unknown definition "Amout". Did you mean "Amount"\?/,
  ],
  [
    counter,
    "sequences:\n  - lease-ends-at-its-dedline",
    /:2:5: counter has no sequence .* Did you mean "lease-ends-at-its-deadline"\?/,
  ],
  [
    counter,
    "sequences:\n  - id: s\n    steps: [{ call: reed }]",
    /:3:\d+: case "s": unknown operation "reed". Did you mean "read"\?/,
  ],
  [counter, "sequences:\n  - id: s\n    steps: [{ call: read, rule: read.cont }]", /Did you mean "read.count"\?/],
  [counter, "sequences:\n  - id: s\n    steps: [{ call: acquire, args: [0] }]", /:3:\d+: case "s": duration: /],
  [
    counter,
    "sequences:\n  - id: s\n    steps: [{ call: add, args: [{ $from: a.token }, 1] }]",
    /no sample or earlier reply is named "a"/,
  ],
  [counter, "sequences:\n  - id: s\n    steps: [{ advance: 1 }]", /it calls nothing/],
  [
    counter,
    "samples: { a: { $from: b }, b: { $from: a } }\nshapeCases: [{ id: s, valid: true, value: { $from: a } }]",
    /is made from itself/,
  ],
  [counter, stateCase(""), /counter has no operation that answers state cases/],
  [
    chat,
    stateCase("{ path: binding.stat, value: 1 }"),
    /:3:\d+: case "s": the path "binding.stat" does not exist: .* Did you mean "state"\?/,
  ],
  [chat, stateCase("{ path: grants.2.state, value: 1 }"), /"grants" is a list of 1/],
  [chat, stateCase("{ path: __proto__.polluted, value: 1 }"), /has no key "__proto__"/],
  [chat, stateCase("{ path: grants.length, value: 0 }"), /does not exist/],
  [chat, stateCase("").replace("admission", "admit"), /case "s": phase: /],
  [chat, stateCase(""), /:3:\d+: case "s": request: expected an object/],
  [chat, stateCase("").replace(/^world.*/, ""), /need a "world"/],
])("a mistake is named, with its place: %#", (contract, text, message) => {
  expect(() => load(contract, text)).toThrow(message);
});

test("a request may break its schema where the contract still has an answer", () => {
  const text = stateCase("")
    .replace("1,", "{ command: { operation: interrupt }, target: {} },")
    .replace("x,", "refused:channel,");
  expect(load(chat, text)).toHaveLength(1);
});

test("a byte-order mark and CRLF change nothing", () => {
  const text = JSON.stringify({ shapeCases: [{ id: "a", valid: true, value: 1 }] }, null, 2);
  for (const name of ["c.json", "c.yaml"]) {
    expect(load(counter, `\uFEFF${text.replaceAll("\n", "\r\n")}`, name)).toEqual([
      { layer: "shape", id: "a", valid: true, value: 1 },
    ]);
  }
});

test("a case says how it differs from a sample, and a file with no samples is taken literally", () => {
  const shape = "shapeCases: [{ id: a, valid: true, value: { $from: s, $with: { b.c: 2, d: null }, $without: [a] } }]";
  expect(load(counter, `samples: { s: { a: 1, b: { c: 1 } } }\n${shape}`)[0].value).toEqual({ b: { c: 2 }, d: null });
  expect(load(counter, shape)[0].value).toHaveProperty("$from");
});

test("the patches between two worlds turn one into the other, and leave it as it was", () => {
  const base = { a: [1, { b: 2 }], "x.y": 1, gone: 1, shorter: [1, 2], kind: {} };
  const before = structuredClone(base);
  const world = { a: [1, { b: 3 }, 4, 5], "x.y": 2, added: null, shorter: [2], kind: [] };
  expect(jsonEqual(applyPatches(base, patchesBetween(base, world)), world)).toBe(true);
  expect(base).toEqual(before);
});

test("expectations and numbered ids tell integers past 2^53 apart", () => {
  expect(unmet(2n ** 60n, 2n ** 60n + 1n, true)).toHaveLength(1);
  expect(unmet(1e21, 10n ** 21n, true)).toEqual([]);
  const steps = unroll([{ repeat: 3, steps: [{ call: "a", args: [{ $numbered: 2 ** 53 - 2 }] }] }]);
  expect(steps.map(({ step }) => step.args[0])).toEqual([2 ** 53 - 1, 2n ** 53n, 2n ** 53n + 1n]);
});
