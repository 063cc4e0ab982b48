import { runInNewContext } from "node:vm";
import { buildSync } from "esbuild";
import { expect, test } from "vitest";
import { folderWith } from "../../io/testing/folder.js";
import { bundleOf } from "../../schema/load.js";
import { validatorModule } from "./module.js";

const moduleOf = ($defs) => validatorModule(bundleOf({ $defs }).bundle);

/** Bundles the named exports, and runs them where there is no `require`, no Node and no `eval`. */
function load(code, names = "*") {
  const resolveDir = folderWith({ "index.js": code })(".");
  const stdin = { contents: `export ${names} from "./index.js"`, resolveDir };
  const { text } = buildSync({ stdin, bundle: true, globalName: "api", write: false }).outputFiles[0];
  return { text, api: runInNewContext(`${text}; api`, {}, { contextCodeGeneration: { strings: false } }) };
}

const SHOP = { Day: { type: "string", format: "date" }, Sku: { type: "string", pattern: "^sku-", enum: ["sku-1"] } };

test("each definition has a guard, a validator, a parser and a Standard Schema", () => {
  const { api } = load(moduleOf(SHOP));
  expect(api.isDay("2026-02-28")).toBe(true);
  expect(api.validateDay("2026-02-28")).toEqual({ value: "2026-02-28" });
  expect(() => api.parseDay(1)).toThrow("Invalid Day: expected a string, found 1");
  expect(api.Day["~standard"]).toMatchObject({ version: 1, vendor: "assay" });
  expect(api.Day["~standard"].validate(1)).toEqual({ issues: [{ message: "expected a string, found 1", path: [] }] });
});

test("the module imports nothing, names no path, and is the same on every run", () => {
  const code = moduleOf(SHOP);
  expect(code).not.toMatch(/\bimport\b|\brequire\(|runtime\/|stdin/);
  expect(moduleOf(SHOP)).toBe(code);
});

test("a bundler drops the other definitions, and the messages when only a guard is used", () => {
  const { text } = load(moduleOf(SHOP), "{ isDay }");
  expect(text).not.toMatch(/sku|expected/);
  expect(text.length).toBeLessThan(3000);
});

test("names and values stay text, and a definition may be called after a global", () => {
  const keys = ["*/", "__proto__", "a-b", "`${x}`", '"', "\n// x\n", "\u2028", "</script>", "constructor"];
  const properties = Object.fromEntries(keys.map((key) => [key, { const: key, description: key }]));
  const shape = { properties, required: keys, additionalProperties: false };
  const { api } = load(moduleOf({ Object: shape, Set: { enum: keys }, "2fa": { pattern: "/\n'" }, __proto__x: true }));
  const value = Object.fromEntries(keys.map((key) => [key, key]));
  expect([api.isObject(value), keys.every(api.isSet), api.is_2fa("/\n'"), api.isProtoX(1)]).not.toContain(false);
  for (const key of keys) expect(api.validateObject({ ...value, [key]: 1 }).issues).toMatchObject([{ path: [key] }]);
});
