import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, relative } from "node:path";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { watch } from "../codegen/watch.js";
import { writeFiles } from "../io/write.js";
import { generate, generateConfigured } from "./gen.js";
import { typeErrors } from "../codegen/testing/typecheck.js";

let home;
beforeEach(() => void (home = mkdtempSync(join(tmpdir(), "assay gen "))));
afterEach(() => rmSync(home, { recursive: true }));

const at = (name) => join(home, name);
const read = (name) => readFileSync(at(name), "utf8");
const put = (name, value) =>
  writeFiles([[at(name), typeof value === "string" ? value : JSON.stringify(value, null, 2)]]);
const driftOf = ({ drift }) => drift.map(({ file, state }) => `${relative(home, file)} ${state}`);

describe("schema files", () => {
  const gen = (options = {}, out = "out") => generate([at("id.json")], { out: at(out), ...options });
  beforeEach(() => put("id.json", { type: "string" }));

  test("a check names what is missing or stale, and writes nothing", async () => {
    expect(driftOf(await gen({ check: true }))).toEqual(["out/index.js missing", "out/index.d.ts missing"]);
    expect(existsSync(at("out"))).toBe(false);
    await gen();
    expect(driftOf(await gen({ check: true }))).toEqual([]);
    put("out/index.js", `${read("out/index.js")}// edited`);
    expect(driftOf(await gen({ check: true }))).toEqual(["out/index.js stale"]);
  });

  test("a checkout with CRLF is not drift", async () => {
    await gen();
    put("out/index.d.ts", `\uFEFF${read("out/index.d.ts").replaceAll("\n", "\r\n")}`);
    expect(driftOf(await gen({ check: true }))).toEqual([]);
  });

  test("the output does not depend on where it is written", async () => {
    await gen();
    await gen({}, "other/place");
    for (const name of ["index.js", "index.d.ts"]) expect(read(`other/place/${name}`)).toBe(read(`out/${name}`));
  });

  test("a failure leaves the old output whole", async () => {
    await gen();
    const before = read("out/index.js");
    put("id.json", { $ref: "#/$defs/gone" });
    await expect(gen()).rejects.toThrow("id.json:2:");
    expect(read("out/index.js")).toBe(before);
  });

  test("a file that gen did not write is left alone", async () => {
    put("out/index.d.ts", "mine");
    await expect(gen()).rejects.toThrow("index.d.ts was not written by assay gen");
    expect([readdirSync(at("out")), read("out/index.d.ts")]).toEqual([["index.d.ts"], "mine"]);
  });

  test("an output folder that is a file is refused", async () => {
    await expect(gen({}, "id.json")).rejects.toMatchObject({ name: "AssayError" });
  });

  test.each([{ type: "commonjs" }, {}])("the output loads quietly in a package that says %j", async (manifest) => {
    put("package.json", manifest);
    await gen();
    put("use.mjs", 'import { isId } from "./out/index.js"; console.log(isId("a"), isId(1));');
    const { stdout, stderr } = spawnSync(process.execPath, [at("use.mjs")], { encoding: "utf8", env: {} });
    expect([stdout, stderr]).toEqual(["true false\n", ""]);
    put("package.json", { type: "module" });
    expect(driftOf(await gen())).toEqual(["out/package.json left over"]);
    expect(readdirSync(at("out"))).toEqual(["index.d.ts", "index.js"]);
  });

  test("a folder that holds the user's CommonJS is not made a module", async () => {
    put("package.json", {});
    put("out/app.js", "module.exports = 1;");
    expect((await gen()).warnings).toEqual([expect.stringContaining("a folder of its own")]);
    expect(existsSync(at("out/package.json"))).toBe(false);
  });
});

const string = { type: "string" };
const object = (properties, required = Object.keys(properties)) => ({ type: "object", properties, required });
const ref = (name) => ({ $ref: `#/components/schemas/${name}` });
const json = (schema) => ({ description: "A */ body.", content: { "application/json": { schema } } });
const SHOP = {
  openapi: "3.0.3",
  info: { title: "Shop", version: "1" },
  paths: {
    "/pets/{id}": {
      parameters: [{ name: "id", in: "path", required: true, schema: { type: "integer", minimum: 1 } }],
      put: {
        operationId: "put-pet",
        parameters: [{ name: "mode", in: "query", schema: { enum: ["merge", "replace"] } }],
        requestBody: { required: true, ...json(ref("Pet")) },
        responses: {
          200: { ...json(ref("Pet")), headers: { ETag: { required: true, schema: string } } },
          204: { description: "" },
          "4XX": json(object({ why: string })),
        },
      },
    },
  },
  components: {
    schemas: {
      Pet: object(
        {
          id: { ...string, readOnly: true },
          name: string,
          pin: { ...string, writeOnly: true },
          size: { enum: ["s", "m"] },
        },
        ["id", "name", "pin"],
      ),
      Status: { enum: ["new", "sold"] },
      Error: { properties: { code: string }, required: ["code"] },
      Either: { anyOf: [ref("Error"), string] },
      Payment: { oneOf: [object({ card: string }), object({ iban: string })] },
      Labels: { ...object({ name: string }), additionalProperties: true },
      Labelled: { allOf: [ref("Cat"), { additionalProperties: true }] },
      Free: { type: "object" },
      Cat: object({ kind: string, lives: { type: "integer" } }),
      Dog: object({ kind: string, bark: string }),
      Animal: { oneOf: [ref("Cat"), ref("Dog")], discriminator: { propertyName: "kind" } },
    },
  },
};

describe("an OpenAPI document", () => {
  const gen = (options = {}, schemas = "api.json") =>
    generate([schemas].flat().map(at), { out: at("out"), ...options });
  const load = async (options = {}, schemas?) => {
    await gen(options, schemas);
    return import(`data:text/javascript,${encodeURIComponent(read("out/index.js"))}`);
  };
  beforeEach(() => put("api.json", SHOP));

  const USE = `import type { Animal, Either, Error, Free, Labelled, Labels, Payment, Pet, PetRequest, paths } from "./index.js";
    type Put = paths["/pets/{id}"]["put"];
    // @ts-expect-error
    export const typo = (pet: Pet) => pet.nmae;
    // @ts-expect-error
    export const nameless: Omit<Pet, "id"> = { pin: "" };
    export const open: [Labels, Labelled, Free] = [{ name: "", more: 1 }, { kind: "", lives: 1, more: 1 }, { more: 1 }];
    export const untyped: [(error: Error) => string, Either] = [({ code }) => code, "text"];
    export const account = (payment: Payment): string => ("card" in payment ? payment.card : payment.iban);
    export const sound = (animal: Animal): string | number => (animal.kind === "Dog" ? animal.bark : animal.lives);
    export const sent: Put["requestBody"]["content"]["application/json"] & PetRequest = { name: "", pin: "" };
    export const got: Put["responses"][200]["content"]["application/json"] = { id: "", name: "" };
    export const why = (reply: Put["responses"]["4XX"]): string => reply.content["application/json"].why;
    export const parameters: Put["parameters"] = { path: { id: 1 } };
    // @ts-expect-error
    export const wrong: Put["parameters"] = { path: { id: 1 }, query: { mode: "other" } };
    // @ts-expect-error
    export const pathless: Put["parameters"] = {};`;
  const USE_VALUES = `import { Error, isPet, parsePet, validatePet, valuesOfStatus, type Status } from "./index.js";
    export const name = (value: unknown): string => (isPet(value) ? value.name : parsePet(value).name);
    export const first: [Status, "new", Error["code"]] = [valuesOfStatus[1], valuesOfStatus[0], Error["~standard"].vendor];
    // @ts-expect-error
    validatePet(1).value;`;
  const STRICTER =
    `exactOptionalPropertyTypes noUncheckedIndexedAccess noUnusedLocals noUnusedParameters isolatedModules
    noPropertyAccessFromIndexSignature noImplicitReturns erasableSyntaxOnly declaration`.split(/\s+/);

  test.each([
    ["js", "index.d.ts"],
    ["ts", "index.ts"],
    ["types", "index.d.ts"],
  ])("--emit %s types its objects, unions and operations", async (emit, file) => {
    await gen({ emit });
    const files = { [file]: read(`out/${file}`), "use.ts": USE, "values.ts": emit === "types" ? "" : USE_VALUES };
    expect(typeErrors(files, Object.fromEntries(STRICTER.map((flag) => [flag, true])))).toEqual([]);
    expect(read(`out/${file}`)).not.toMatch(/^import\b|\brequire\(/m);
  });

  test("parameters, bodies and responses have validators, and enums their values", async () => {
    const api = await load();
    const verdicts = (is, ...values) => values.map((value) => is(value));
    expect(verdicts(api.isPutPetPathParams, { id: 1 }, { id: 0 }, {})).toEqual([true, false, false]);
    expect(verdicts(api.isPutPetQueryParams, {}, { mode: "other" })).toEqual([true, false]);
    expect(verdicts(api.isPutPetResponse200Headers, { ETag: "" }, {})).toEqual([true, false]);
    expect(verdicts(api.isPetRequest, { name: "", pin: "" }, { id: "", name: "" })).toEqual([true, false]);
    expect(verdicts(api.isPetResponse, { id: "", name: "" }, { name: "", pin: "" })).toEqual([true, false]);
    expect([api.valuesOfStatus, api.valuesOfPetSize, api.valuesOfPutPetQueryParamsMode]).toEqual([
      ["new", "sold"],
      ["s", "m"],
      ["merge", "replace"],
    ]);
  });

  test("properties with no type mean an object to the guard too, unless another schema of the value allows more", async () => {
    const base = { properties: { a: string } };
    const schemas = {
      ...SHOP.components.schemas,
      Base: base,
      Maybe: { type: ["object", "null"], allOf: [ref("Base")] },
    };
    put("api.json", { ...SHOP, components: { schemas } });
    put("note.json", base);
    const { isError, isEither, isMaybe, isNote } = await load({}, ["api.json", "note.json"]);
    expect([{ code: "" }, null, "text"].map(isError)).toEqual([true, false, false]);
    expect([isEither("text"), isEither(1), isMaybe(null), isNote(1)]).toEqual([true, false, true, true]);
  });

  test("nothing is printed with VERBOSE in the environment", async () => {
    const info = vi.spyOn(console, "info");
    vi.stubEnv("VERBOSE", "1");
    await gen({ emit: "types" });
    expect([info.mock.calls, process.env.VERBOSE]).toEqual([[], "1"]);
    vi.unstubAllEnvs();
  });

  test("index signatures follow each input's kind unless a flag says otherwise, and change no validator", async () => {
    put("note.json", object({ text: string }));
    const indexed = async (indexSignatures) => {
      await gen({ indexSignatures }, ["api.json", "note.json"]);
      const has = (name) => new RegExp(`type ${name} = \\{[^}]*\\[key: string\\]`).test(read("out/index.d.ts"));
      return [has("Cat"), has("Note"), read("out/index.js")];
    };
    const [cat, note, code] = await indexed(undefined);
    expect([cat, note]).toEqual([false, true]);
    expect(await indexed(true)).toEqual([true, true, code]);
    expect(await indexed(false)).toEqual([false, false, code]);
  });

  test("file#Definition gives that, what it refers to, and nothing else", async () => {
    const guards = Object.keys(await load({}, ["api.json#Animal", "api.json#Status"])).filter((name) =>
      name.startsWith("is"),
    );
    expect(guards.sort()).toEqual(["isAnimal", "isCat", "isDog", "isStatus"]);
    expect(await load({ name: "Size" }, "api.json#/components/schemas/Pet/properties/size")).toHaveProperty("isSize");
    await expect(gen({}, "api.json#Anmal")).rejects.toThrow('Did you mean "Animal"?');
  });

  test("CommonJS loads by require and by import, even in an ES package", async () => {
    put("package.json", { type: "module" });
    await gen({ emit: "cjs" });
    const use = `import { createRequire } from "node:module"; import { isStatus, valuesOfStatus } from "./out/index.js";
      console.log(isStatus(valuesOfStatus[0]), createRequire(import.meta.url)("./out").isStatus(1));`;
    put("use.js", use);
    const args = ["--no-experimental-require-module", at("use.js")];
    const { stdout, stderr } = spawnSync(process.execPath, args, { encoding: "utf8", env: {} });
    expect([stdout, stderr]).toEqual(["true false\n", ""]);
  });

  test("another --emit leaves no file of the last, and the user's own stay", async () => {
    put("package.json", {});
    const filesAfter = async (emit) => (await gen({ emit }), readdirSync(at("out")).join(" "));
    expect(await filesAfter("js")).toBe("index.d.ts index.js package.json");
    expect(await filesAfter("ts")).toBe("index.ts");
    expect(await filesAfter("js")).toBe("index.d.ts index.js package.json");
    expect(await filesAfter("cjs")).toBe("index.d.ts index.js");
    put("out/index.ts", "mine");
    expect(await filesAfter("types")).toBe("index.d.ts index.ts");
    await expect(gen({ emit: "ts" })).rejects.toThrow("index.ts was not written by assay gen");
  });
});

describe("a config file", () => {
  const configure = (...outputs) => put("config/gen.json", { outputs });
  const gen = () => generateConfigured(at("config/gen.json"));
  const id = { schemas: ["id.json"], out: "../a" };
  beforeEach(() => put("config/id.json", string));

  test("writes each output, by paths from its own folder", async () => {
    configure(id, { ...id, out: "../b", emit: "ts", name: "Key" });
    const generated = await gen();
    expect(driftOf(generated)).toEqual(["a/index.js missing", "a/index.d.ts missing", "b/index.ts missing"]);
    expect(generated.inputs).toEqual([at("config/gen.json"), at("config/id.json")]);
    expect(read("b/index.ts")).toContain("export type Key = string;");
  });

  test.each([
    [{ ...id, out: "../b", emit: "tsx" }, /gen\.json:\d+:\d+: outputs\[1\]\.emit/],
    [{ ...id, out: "../b", emti: "ts" }, /gen\.json:\d+:\d+: .*"emit"/],
    [{ ...id, out: "../a/" }, /gen\.json:\d+:\d+: an earlier output/],
    [{ schemas: ["gone.json"], out: "../b" }, /gone\.json/],
  ])("a mistake in one output writes none: %#", async (second, message) => {
    configure(id, second);
    await expect(gen()).rejects.toThrow(message);
    expect(existsSync(at("a"))).toBe(false);
  });
});

test("a watch writes again when a referenced file changes, and outlives a mistake in it", async () => {
  put("list.json", { type: "array", items: { $ref: "item.json" } });
  put("item.json", string);
  const [stop, edits, seen] = [new AbortController(), ["{", { type: "null" }], []];
  await watch(async () => {
    const generated = await generate(at("list.json"), { out: at("out"), emit: "types" }).catch(() => undefined);
    const state = generated ? /type Item = (\w+)/.exec(read("out/index.d.ts"))[1] : "broken";
    if (state === seen.at(-1)) return generated?.inputs;
    seen.push(state);
    if (edits.length === 0) stop.abort();
    else setTimeout(() => put("item.json", edits.shift()), 100);
    return generated?.inputs;
  }, stop.signal);
  expect(seen).toEqual(["string", "broken", "null"]);
});
