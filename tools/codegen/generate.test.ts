import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, relative } from "node:path";
import { afterEach, beforeEach, describe, expect, test } from "vitest";
import { generate } from "../commands/gen.js";
import { writeFiles } from "../io/write.js";
import { generateContract, generateWorkspace } from "./generate.js";
import { typeErrors } from "./testing/typecheck.js";

let home;
beforeEach(() => void (home = mkdtempSync(join(tmpdir(), "assay gen "))));
afterEach(() => rmSync(home, { recursive: true }));

const at = (name) => join(home, name);
const read = (name) => readFileSync(at(name), "utf8");
const put = (name, value) =>
  writeFiles([[at(name), typeof value === "string" ? value : JSON.stringify(value, null, 2)]]);
const driftOf = ({ drift }) => drift.map(({ file, state }) => `${relative(home, file)} ${state}`);

describe("a workspace", () => {
  const item = { $ref: "shop.yaml#/$defs/item" };
  const find = {
    name: "find",
    description: "Looks */ up.",
    tags: [{ name: "read-only" }],
    "x-answers": "stateCases",
    params: [
      { name: "default", required: true, schema: { type: "string" } },
      { name: "page-size", description: "At most.", schema: { type: "integer" } },
    ],
    result: { $ref: "#/components/contentDescriptors/item" },
  };
  const contract = (methods) =>
    put("schemas/shop/openrpc.json", {
      openrpc: "1.3.2",
      info: { title: "shop", version: "2.0.0" },
      methods,
      "x-root": item,
      "x-samples": { commands: { $ref: "shop.yaml#/$defs/promise" } },
      components: { contentDescriptors: { item: { name: "item", schema: item } } },
    });
  beforeEach(() => {
    put("schemas/shop/shop.yaml", "$defs:\n  item: { type: number }\n  promise: { type: 'null' }");
    contract([find, { name: "new", params: [], result: { name: "done", schema: { const: true } } }]);
  });

  test("a contract gets its manifest", async () => {
    await generateContract(home, "shop");
    const manifest = JSON.parse(read("generated/shop/contract.json"));
    expect(manifest).toMatchObject({ version: "2.0.0", samples: { commands: "Promise" }, bundle: { root: "Item" } });
    expect(manifest.operations[0]).toEqual({
      name: "find",
      profile: "read-only",
      description: "Looks */ up.",
      answers: "stateCases",
      params: [
        { name: "default", definition: "FindDefault", required: true },
        { name: "page-size", definition: "FindPageSize", required: false },
      ],
      result: "Item",
    });
  });

  test("an implementation is typed by its operations, profile by profile", async () => {
    await generateWorkspace(home);
    const use = `import type { Implementation, ReadOnlyProfile, ShopProfile } from "./types.js";
      const reader: ReadOnlyProfile = { find: async (key, size = 1) => key.length + size };
      const shop: ShopProfile = { new: () => true };
      export const whole: Implementation = { ...reader, ...shop };
      export const half: Implementation = reader;
      whole.find(1);`;
    const errors = typeErrors({ "types.d.ts": read("generated/shop/index.d.ts"), "use.ts": use });
    expect(errors.map((error) => error.split(",")[0])).toEqual(["use.ts(5", "use.ts(6"]);
  });

  test("the manifest says when parameters go only by position or only by name", async () => {
    contract(
      ["by-position", "either", "by-name"].map((paramStructure) => ({ ...find, name: paramStructure, paramStructure })),
    );
    await generateContract(home, "shop");
    const { operations } = JSON.parse(read("generated/shop/contract.json"));
    expect(operations.map(({ paramStructure }) => paramStructure)).toEqual(["by-position", undefined, "by-name"]);
  });

  test("a method with no result is a notification, which returns nothing", async () => {
    contract([{ name: "ping", params: [] }]);
    await generateContract(home, "shop");
    const { operations, bundle } = JSON.parse(read("generated/shop/contract.json"));
    expect([operations[0].notification, bundle.definitions[operations[0].result]]).toEqual([true, { type: ["null"] }]);
    expect(read("generated/shop/index.d.ts")).toContain("ping(): void | null |");
  });

  test("a contract may have no operations", async () => {
    contract([]);
    await generateWorkspace(home);
    expect(read("generated/shop/index.d.ts")).toContain("export interface Implementation {}");
  });

  test.each([
    [[find, find], /openrpc\.json:\d+:\d+: a second method is named "find"/],
    [[{ ...find, params: find.params.toReversed() }], /json:\d+:\d+: a required parameter cannot follow/],
    [[{ ...find, "x-answers": "stateCase" }], /json:\d+:\d+: .* Did you mean "stateCases"/],
    [[{ name: "a", params: {} }], /openrpc\.json:10:17: expected a list, found \{\}/],
    [
      [{ ...find, result: { schema: { $ref: "shop.yaml#/$defs/iten" } } }],
      /openrpc\.json:\d+:\d+.* Did you mean "item"/,
    ],
  ])("a mistake in openrpc.json names its place: %#", async (methods, message) => {
    contract(methods);
    await expect(generateWorkspace(home)).rejects.toThrow(message);
  });

  test("a definition cannot take the name of an interface", async () => {
    put("schemas/shop/implementation.json", { type: "null" });
    await expect(generateWorkspace(home)).rejects.toThrow("Implementation is the name of an interface");
  });

  test("one broken folder stops the workspace, but not another contract", async () => {
    put("schemas/zoo/half.json", "{");
    await expect(generateWorkspace(home)).rejects.toThrow("half.json:1:");
    expect(existsSync(at("generated"))).toBe(false);
    expect((await generateContract(home, "shop")).files).toHaveLength(3);
    await expect(generateContract(home, "shpo")).rejects.toThrow('Did you mean "shop"?');
  });

  test("what has lost its source is left over, and only gen's own files are removed", async () => {
    put("schemas/old/id.json", { type: "string" });
    await generateWorkspace(home);
    await generate([at("schemas/old/id.json")], { out: at("generated/by-hand") });
    rmSync(at("schemas/old"), { recursive: true });
    writeFileSync(at("generated/shop/notes.txt"), "mine");
    expect(driftOf(await generateWorkspace(home, { check: true }))).toEqual([
      "generated/shop/notes.txt left over",
      "generated/old/index.d.ts left over",
      "generated/old/index.js left over",
    ]);
    await generateWorkspace(home);
    expect([readdirSync(at("generated")), read("generated/shop/notes.txt")]).toEqual([["by-hand", "shop"], "mine"]);
  });
});
