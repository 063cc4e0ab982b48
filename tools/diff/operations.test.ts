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

const structured = (paramStructure, ...params) => [{ ...method(params), paramStructure }];

test.each([undefined, "either", "by-name"])("a renamed parameter breaks when paramStructure is %s", (structure) => {
  expect(diffs(structured(structure, param("count")), structured(structure, param("amount"))).onward).toMatchObject({
    backward: "breaking",
    changes: [
      {
        message: "The operation `pick` renames the parameter `count` to `amount`.",
        rejectedByNew: { method: "pick", params: { count: 0 } },
      },
    ],
  });
});

test("by position a parameter's name is no change, and by name its position is none", () => {
  const [a, b] = [param("a"), param("b", { type: "string" })];
  expect(diffs(structured("by-position", a), structured("by-position", param("c"))).onward.changes).toEqual([]);
  expect(diffs(structured("by-name", a, b), structured("by-name", b, a)).onward.changes).toEqual([]);
});

test("by name, each parameter is compared with its namesake", () => {
  const [size, note] = [param("size", SIZE, false), param("note", INTEGER, false)];
  const { onward, back } = diffs(
    structured("by-name", size),
    structured("by-name", param("more", INTEGER, false), size),
  );
  expect(onward.backward).toBe("compatible");
  expect(back.changes.map(({ rejectedByNew }) => rejectedByNew.params)).toContainEqual({ size: 2 });
  expect(diffs(structured("by-name", note), structured("by-name")).onward.backward).toBe("breaking");
});

test.each(["by-name", "by-position"])("taking parameters only %s breaks the other callers", (structure) => {
  const { onward, back } = diffs(structured(undefined, param("a")), structured(structure, param("a")));
  expect(onward.changes).toMatchObject([{ message: expect.stringContaining("no longer takes"), breaks: ["backward"] }]);
  expect(back.backward).toBe("compatible");
});

test("a notification is compared by its parameters, and a method that becomes one breaks its callers", () => {
  const notification = (params) => [{ ...method(params), result: undefined }];
  expect(diffs(notification([param("size", SIZE)])).back.backward).toBe("breaking");
  const { onward, back } = diffs([method([])], notification([]));
  expect(onward.changes).toMatchObject([
    { message: "The operation `pick` is now a notification, with no result.", breaks: ["backward"] },
  ]);
  expect(back).toMatchObject({ backward: "compatible", forward: "breaking" });
});

test("a contract that lost its OpenRPC document has lost its operations", () => {
  const contract = { openrpc: "1.3.2", info: { version: "1" }, methods: [method([])] };
  const at = folderWith({ "old/openrpc.json": contract, "old/size.json": INTEGER, "new/size.json": INTEGER });
  expect(diffOf(at("old"), at("new")).changes).toMatchObject([{ message: "The operation `pick` is removed." }]);
});

test("a .jsonc file in a folder is compared too", () => {
  const at = folderWith({ "old/size.jsonc": { enum: [1, 2] }, "new/size.jsonc": { enum: [1] } });
  expect(diffOf(at("old"), at("new")).backward).toBe("breaking");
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

test("x-root is compared where no operation meets the change", () => {
  function diffRoots(methods, before, after) {
    const contract = (root) => ({ openrpc: "1.3.2", info: { title: "shop", version: "1" }, methods, "x-root": root });
    const at = folderWith({
      "old/openrpc.json": contract(before),
      "old/sizes.json": { $defs: { Size: { enum: [1, 2] } } },
      "new/openrpc.json": contract(after),
      "new/sizes.json": { $defs: { Size: { enum: [1] } } },
    });
    return diffOf(at("old"), at("new"));
  }
  const unrelated = [method([param("value", {})])];
  const narrowed = {
    backward: "breaking",
    forward: "compatible",
    changes: [{ rejectedByNew: 2, definition: "x-root" }],
  };
  expect(diffRoots(unrelated, { enum: [1, 2] }, { enum: [1] })).toMatchObject(narrowed);
  expect(diffRoots(unrelated, SIZE, SIZE)).toMatchObject(narrowed);
  expect(diffRoots(unrelated, INTEGER, undefined).backward).toBe("breaking");
  expect(diffRoots(unrelated, INTEGER, INTEGER).changes).toEqual([]);
  expect(diffRoots([method([], SIZE)], SIZE, SIZE).backward).toBe("compatible");
});
