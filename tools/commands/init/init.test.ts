import { mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { assay, folderWith } from "../../testing/assay.js";
import { generateWorkspace } from "../../codegen/generate.js";
import { typeErrors } from "../../codegen/testing/typecheck.js";
import { loadContract } from "../../contract/load.js";
import { packageRoot } from "../../contract/locate.js";
import { runSuite } from "../suite.js";
import { edited } from "../../run/testing/counter.js";
import { init } from "./init.js";

const listing = (folder: string) => readdirSync(folder, { recursive: true }).sort();
const read = (folder: string, path: string) => readFileSync(join(folder, path), "utf8");

describe("a new contract", () => {
  test.each([
    ["an empty folder", {}],
    ["an ES module project", { "package.json": { type: "module" } }],
    ["a CommonJS project", { "package.json": { type: "commonjs" } }],
  ])("is generated and certifies in %s", async (_, files) => {
    const workspace = folderWith(files);
    const { module } = await init("rate-limiter", { workspace });
    expect((await generateWorkspace(workspace, { check: true })).drift).toEqual([]);
    const { stdout } = await assay(workspace, "certify", "rate-limiter", "--module", module, "--runs", "5", "--json");
    expect(JSON.parse(stdout)).toMatchObject({
      contract: "rate-limiter",
      runtimeEnforcementProven: true,
      profiles: { covered: ["rate-limiter"] },
    });
  });

  test("has a short reference, in which each misspelt field is a type error", async () => {
    const workspace = folderWith();
    await init("jobs", { workspace });
    const reference = read(workspace, "reference/jobs/index.ts");
    expect(reference.trimEnd().split("\n").length).toBeLessThanOrEqual(32);
    const slips: [string, string][] = [
      ["expiresAt: now + ms", "expiresat: now + ms"],
      ["{ ...state, count:", "{ ...state, cuont:"],
      ["reply(state.count)", "reply(state.cuont)"],
      ["lease.expiresAt", "lease.expires"],
      ['reply("added"', 'reply("aded"'],
      ["    add: [", "    ad: ["],
      ["invariants:", "invariant:"],
    ];
    const errors = typeErrors(
      {
        "generated/jobs/index.d.ts": read(workspace, "generated/jobs/index.d.ts"),
        "implementations/jobs.ts": read(workspace, "implementations/jobs.ts"),
        "reference/jobs/index.ts": reference,
        ...Object.fromEntries(slips.map((slip, i) => [`reference/jobs/slip${i}.ts`, edited(reference, slip)])),
      },
      {
        paths: { "assay-contracts": [join(packageRoot, "dist/index.d.ts")] },
        lib: ["es2023", "dom"],
        skipLibCheck: true,
      },
    );
    const blamed = new Set(errors.map((error) => error.split("(")[0]));
    expect([...blamed]).toEqual(slips.map((_, i) => `reference/jobs/slip${i}.ts`));
  });

  test("gets a vitest test where the project has vitest", async () => {
    const workspace = folderWith({ "package.json": { devDependencies: { vitest: "4" } } });
    await init("jobs", { workspace });
    expect(read(workspace, "implementations/jobs.test.mjs")).toContain('testContract("jobs", { module:');
  });

  test("points editors at the schema of case files, wherever the package is installed", async () => {
    const schema = "node_modules/assay-contracts/schemas/assay/case-file.schema.json";
    const workspace = join(folderWith({ [schema]: {}, "app/package.json": {} }), "app");
    await init("jobs", { workspace });
    const comments = read(workspace, "cases/jobs/cases.yaml").match(/^#.*/gm);
    expect(comments).toEqual([`# yaml-language-server: $schema=../../../${schema}`]);
  });
});

describe("init writes nothing", () => {
  test.each([
    ["implementations/jobs.ts", "implementations/jobs.ts already exists"],
    ["implementations/jobs.test.mjs", "implementations/jobs.test.mjs already exists"],
    ["cases/jobs/mine.yaml", "cases/jobs already exists"],
    ["generated", "Cannot write, so nothing was written"],
  ])("where %s is in the way", async (path, message) => {
    const workspace = folderWith({ [path]: "mine" });
    const before = listing(workspace);
    await expect(init("jobs", { workspace })).rejects.toThrow(message);
    expect([listing(workspace), read(workspace, path)]).toEqual([before, "mine"]);
  });

  test("through a link", async () => {
    const workspace = folderWith();
    mkdirSync(join(workspace, "implementations"));
    symlinkSync("../elsewhere.ts", join(workspace, "implementations/jobs.ts"));
    await expect(init("jobs", { workspace })).rejects.toThrow("nothing was written");
    expect(listing(workspace)).toEqual(["implementations", "implementations/jobs.ts"]);
  });

  test.each(["", "../up", "a/b", "two words", 'quo"te', "-x", "$&"])("for the name %j", async (name) => {
    const workspace = folderWith();
    await expect(init(name, { workspace })).rejects.toThrow("cannot name a contract");
    expect(listing(workspace)).toEqual([]);
  });

  test.each([
    ['{\n  "type": "object",,\n}', /order\.json:2:\d+: /],
    [{ properties: { a: { $ref: "gone.json" } } }, /order\.json:4:\d+ .*there is no file/],
    [{ openapi: "3.1.0", paths: {} }, /there is no schema in it/],
    [{}, /refuse no value/],
    [{ type: "string", minLength: 2, maxLength: 1 }, /found no valid value/],
  ])("from a schema with a mistake: %#", async (schema, message) => {
    const workspace = folderWith({ "order.json": schema });
    await expect(init("shop", { workspace, from: join(workspace, "order.json") })).rejects.toThrow(message);
    expect(listing(workspace)).toEqual(["order.json"]);
  });
});

describe("a contract from the user's schemas", () => {
  const object = (properties: object) => ({ type: "object", properties, required: Object.keys(properties) });
  const money = { type: "integer", minimum: 0 };
  const api = {
    openapi: "3.1.0",
    components: {
      schemas: {
        Money: money,
        Extra: { description: "Anything." },
        Order: object({ total: { $ref: "#/components/schemas/Money" } }),
        Pet: object({ name: { type: "string" } }),
      },
    },
  };

  test.each([
    [
      "one file, as Windows saves it",
      "order.json",
      { "order.json": `\uFEFF${JSON.stringify(object({ total: money }), null, 1).replaceAll("\n", "\r\n")}` },
    ],
    ["a file with no extension", "order", { order: object({ total: money }) }],
    [
      "split files, in YAML too",
      "api/v1/my order.yaml",
      {
        "api/v1/my order.yaml":
          'type: object\nrequired: [total]\nproperties:\n  total: { $ref: "../common.json#/$defs/Money" }\n',
        "api/common.json": { $defs: { Money: money, Unused: { $ref: "third.json" } } },
        "api/third.json": { type: "null" },
        "api/unrelated.json": "not JSON",
      },
    ],
    [
      "files that take their dialect from another",
      "order.json",
      {
        "order.json": {
          $schema: "http://json-schema.org/draft-07/schema#",
          ...object({ total: { $ref: "parts.json#/definitions/Money" } }),
        },
        "parts.json": { definitions: { Money: money, Pair: { items: [money, money] } } },
      },
    ],
    ["a folder", "api", { "api/order.json": object({ total: { $ref: "money.json" } }), "api/money.json": money }],
    ["OpenAPI", "api.json", { "api.json": api }],
    ["one definition", "api.json#Order", { "api.json": api }],
    ["the contract's own folder", "schemas/shop/order.json", { "schemas/shop/order.json": object({ total: money }) }],
    [
      "names that gen would want",
      "a.json",
      { "a.json": { $defs: { Implementation: object({ total: money }), B: { const: 1 } } } },
    ],
    [
      "keys that look like a case's forms",
      "a.json",
      { "a.json": { ...object({ total: money }), examples: [{ total: 1, a: { $from: "x" } }] } },
    ],
  ])("certifies from %s", async (_, from, files) => {
    const workspace = folderWith(files);
    const { module } = await init("shop", { workspace, from: join(workspace, from) });
    expect((await generateWorkspace(workspace, { check: true })).drift).toEqual([]);
    const contract = await loadContract("shop", workspace);
    const verdicts = [{ total: 1 }, { total: -1 }, {}].map((value) =>
      contract.is(contract.manifest.bundle.root, value),
    );
    expect(verdicts).toEqual([true, false, false]);
    expect((await runSuite(contract, { runs: 2 })).certificate.verdict).toBe("conforms");
    for (const guard of read(workspace, module).match(/is\w+(?=\(value)/g))
      expect(read(workspace, "generated/shop/index.d.ts")).toContain(`function ${guard}(`);
  });

  test("keeps the operations of an OpenRPC document", async () => {
    const pay = {
      name: "pay",
      params: [{ name: "sum", schema: { $ref: "money.json" } }],
      result: { name: "r", schema: {} },
    };
    const rpc = { openrpc: "1.3.2", info: { title: "t", version: "2.0.0" }, methods: [pay] };
    const workspace = folderWith({ "rpc.json": rpc, "money.json": money });
    expect((await init("shop", { workspace, from: join(workspace, "rpc.json") })).module).toBeUndefined();
    expect(read(workspace, "generated/shop/index.d.ts")).toContain("pay(sum?: Money)");
    const { certificate } = await runSuite(await loadContract("shop", workspace), {});
    expect(certificate).toMatchObject({ verdict: "conforms", contractVersion: "2.0.0" });
  });
});
