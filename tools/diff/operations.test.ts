import { expect, test } from "vitest";
import { folderWith } from "../io/testing/folder.js";
import { diffOf } from "../commands/diff/diff.js";
import { INTEGER } from "./testing/schemas.js";

const SIZE = { $ref: "sizes.json#/$defs/Size" };
const param = (name, schema = INTEGER, required = true) => ({ name, required, schema });
const method = (params, schema = INTEGER, name = "pick") => ({
  name,
  tags: [{ name: "core" }],
  params,
  result: { name: "it", schema },
});

/** The sizes are 1 in the old contract, and 1 or 2 in the new. */
function diffs(before, after = before) {
  const contract = (methods) => ({ openrpc: "1.3.2", info: { title: "shop", version: "1.0.0" }, methods });
  const at = folderWith({
    "old/openrpc.json": contract(before),
    "old/sizes.json": { $defs: { Size: { enum: [1] } } },
    "new/openrpc.json": contract(after),
    "new/sizes.json": { $defs: { Size: { enum: [1, 2] } } },
  });
  return { onward: diffOf(at("old"), at("new")), back: diffOf(at("new"), at("old")) };
}

test("a parameter may widen, and may not narrow", () => {
  const { onward, back } = diffs([method([param("size", SIZE)])]);
  expect(onward).toMatchObject({ backward: "compatible", forward: "breaking", bump: "minor" });
  expect(back).toMatchObject({ backward: "breaking", forward: "compatible", bump: "major" });
  expect(back.changes).toMatchObject([
    { path: "sizes.json#/$defs/Size/enum", operations: ["pick"], rejectedByNew: { method: "pick", params: [2] } },
  ]);
});

test("a result may narrow, and may not widen", () => {
  const { onward, back } = diffs([method([], SIZE)]);
  expect(onward).toMatchObject({ backward: "breaking", changes: [{ rejectedByOld: { method: "pick", result: 2 } }] });
  expect(back.backward).toBe("compatible");
});

test("a definition in both a call and a reply is one change, with a witness for each direction", () => {
  expect(diffs([method([param("size", SIZE)], SIZE)]).onward.changes).toMatchObject([
    { breaks: ["backward", "forward"], rejectedByOld: { result: 2 }, alsoRejectedByOld: { params: [2] } },
  ]);
});

test.each([
  ["an operation", [method([]), method([], INTEGER, "drop")], "compatible"],
  ["an optional parameter", [method([param("count", INTEGER, false)])], "compatible"],
  ["a required parameter", [method([param("count")])], "breaking"],
])("adding %s to a contract is $2, and removing it breaks", (_, methods, backward) => {
  const { onward, back } = diffs([method([])], methods);
  expect([onward.backward, back.backward]).toEqual([backward, "breaking"]);
});

test("parameters of one type that swap places are not called compatible", () => {
  const { onward } = diffs([method([param("from"), param("to")])], [method([param("to"), param("from")])]);
  expect(onward).toMatchObject({
    backward: "unknown",
    changes: [{ message: "The operation `pick` now takes `to` and `from` in another position." }],
  });
});

test("an OpenRPC document is compared by its operations, whatever the file is called", () => {
  const contract = (methods) => ({
    openrpc: "1.3.2",
    info: { version: "1" },
    methods,
    components: { schemas: { A: {} } },
  });
  const at = folderWith({ "v1.json": contract([method([])]), "v2.json": contract([method([param("count")])]) });
  expect(diffOf(at("v1.json"), at("v2.json")).changes).toMatchObject([{ rejectedByNew: { params: [] } }]);
});

test.each(["", "/schemas"])("each contract and each loose schema counts, in the folder `workspace%s`", (inner) => {
  const contract = (methods) => ({ openrpc: "1.3.2", info: { version: "1" }, methods });
  const at = folderWith({
    "old/schemas/shop/openrpc.json": contract([method([]), method([], INTEGER, "drop")]),
    "new/schemas/shop/openrpc.json": contract([method([])]),
    "old/schemas/size.json": { enum: [1, 2] },
    "new/schemas/size.json": { enum: [1] },
  });
  expect(diffOf(at(`old${inner}`), at(`new${inner}`)).changes.map(({ message }) => message)).toEqual([
    "`size` may no longer be `2`.",
    "The operation `drop` is removed.",
  ]);
});
