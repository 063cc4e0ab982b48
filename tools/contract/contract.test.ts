import { describe, expect, test } from "vitest";
import { join } from "node:path";
import { readFileSync, renameSync, writeFileSync } from "node:fs";
import { assay, folderWith } from "../testing/assay.js";
import { generateWorkspace } from "../codegen/generate.js";
import { init } from "../commands/init/init.js";
import { ReferenceFault } from "../model/fault.js";
import { runSuite } from "../commands/suite.js";
import { COUNTER, edited } from "../run/testing/counter.js";
import { loadContract } from "./load.js";

describe("a mistake in a reference", () => {
  async function workspaceWith(edit: [string, string]) {
    const workspace = folderWith({ "right.mjs": `export default ${COUNTER}` });
    await init("jobs", { workspace });
    const file = join(workspace, "reference/jobs/index.ts");
    writeFileSync(file, edited(readFileSync(file, "utf8"), edit));
    return workspace;
  }
  const ADDED = 'return reply("added", { ...state, count: state.count + amount });';

  test.each([
    [
      "a throw",
      [ADDED, 'throw new Error("oops");'],
      /:27:15: the reference is at fault: rule add.added threw \(oops\)/,
    ],
    [
      "a reply that breaks its schema",
      ["reply(state.count)", "reply(-1)"],
      /: the reference is at fault: .*read.count/,
    ],
    [
      "a mutated state",
      [ADDED, 'state.count += amount; return reply("added", state);'],
      /:27:\d+: .*changed its state/,
    ],
    ["a broken invariant", ["count + amount", "count - amount"], /: .*breaks the invariant "the count never falls"/],
    ["a missing operation", ["    read: [", "    // read: ["], /: the reference has no rules for the operation "read"/],
    ["a misspelt operation", ["    read: [", "    raed: ["], /: .*"raed".*Did you mean "read"/],
    ["no default export", ["export default", "export const jobs ="], /: the reference must default-export/],
    [
      "a throw as it loads",
      ["type State", 'throw new Error("oops"); type State'],
      /:4:7: the reference does not load: oops/,
    ],
    ["a rule that is none", ["    read: [", "    read: [undefined, "], /: .*"read".*is no rule/],
    ["two rules with one id", ['"add.added"', '"add.no-lease"'], /: .*two rules.*"add.no-lease"/],
    ["a misspelt profile", ["initial:", 'profiles: { job: "sequential" }, initial:'], /: .*"job".*Did you mean "jobs"/],
    ["a misspelt key", ["invariants:", "invariant:"], /: .*"invariant".*Did you mean "invariants"/],
    ["no initial state", ["initial: { count: 0, lease: null },", ""], /: the reference has no "initial"/],
    [
      "a Map in the state",
      ["lease: null },", "lease: null, rows: new Map() },"],
      /: .*initial puts a Map in the state/,
    ],
    ["an async invariant", ["(before, after) =>", "async (before, after) =>"], /: .*"invariants" as .* not async/],
    [
      "a misspelt kind of profile",
      ["initial:", 'profiles: { jobs: "serial" }, initial:'],
      /: .*"pure" or "sequential"/,
    ],
    ["a draw that is no list", ["initial:", "draw: { acquire: () => 5 }, initial:"], /: .*acquire must give a list/],
    [
      "a misspelt read",
      ["initial:", 'reads: () => [{ operation: "raed", args: [] }], initial:'],
      /: .*reads calls "raed".*Did you mean "read"/,
    ],
    ["the real clock", ["now + ms", "Date.now() + ms"], /:18:\d+: the reference calls Date.now\(\)/],
    ["today's date", ["now + ms", "+new Date() + ms"], /:18:\d+: the reference calls new Date\(\)/],
    ["a random id", ['fresh("token")', "crypto.randomUUID()"], /:18:\d+: the reference calls crypto.randomUUID/],
  ])("is blamed on it, with its file: %s", async (_, edit, message) => {
    const workspace = await workspaceWith(edit);
    const error = await loadContract("jobs", workspace)
      .then((contract) => runSuite(contract, { runs: 5 }))
      .catch((thrown) => thrown);
    expect(error).toBeInstanceOf(ReferenceFault);
    expect(error.message).toMatch(new RegExp(`reference/jobs/index.ts${message.source}`));
  });

  test("is not seen in a sentence that speaks of the clock", async () => {
    const workspace = await workspaceWith(["everyone else out.", "everyone out, whatever Date.now() says."]);
    expect((await loadContract("jobs", workspace)).name).toBe("jobs");
  });

  test("is not passed over when its file has another name", async () => {
    const workspace = await workspaceWith(["", ""]);
    renameSync(join(workspace, "reference/jobs/index.ts"), join(workspace, "reference/jobs/jobs.ts"));
    await expect(loadContract("jobs", workspace)).rejects.toThrow("reference/jobs has no index.ts");
  });

  test("is explained when it comes from an inherited key", async () => {
    const workspace = await workspaceWith(["return token !==", "if ({}[token]) throw 1; return token !=="]);
    const steps = [{ call: "add", args: ["constructor", 1] }];
    writeFileSync(join(workspace, "cases/jobs/inherited.json"), JSON.stringify({ sequences: [{ id: "one", steps }] }));
    await expect(runSuite(await loadContract("jobs", workspace), {})).rejects.toThrow(
      'Every object inherits "constructor"',
    );
  });

  test("is exit 2, and no failure of a right implementation", async () => {
    const workspace = await workspaceWith(["reply(state.count)", "reply(-1)"]);
    const { code, stdout, stderr } = await assay(workspace, "certify", "jobs", "--module", "right.mjs");
    expect([code, stdout]).toEqual([2, ""]);
    expect(stderr).toMatch(/^assay: reference\/jobs\/index.ts: the reference is at fault/);
  });
});

describe("a contract in an installed package", () => {
  test.each([
    ["lease-contract", "lease-contract", ["jobs"]],
    ["@shop/contracts", "@shop/contracts/jobs", ["jobs", "other"]],
  ])("is certified by the name of %s", async (name, typed, contracts) => {
    const project = folderWith({ [`node_modules/${name}/package.json`]: { name, exports: {} }, "app/a.txt": "" });
    for (const each of contracts) await init(each, { workspace: join(project, "node_modules", name) });
    const { certificate } = await runSuite(await loadContract(typed, join(project, "app")), { runs: 5 });
    expect(certificate).toMatchObject({ contract: "jobs", verdict: "conforms" });
    expect(certificate.results.filter(({ layer }) => layer === "sequence")).toHaveLength(2);
  });

  test("has failures that replay", async () => {
    const project = folderWith({
      "package.json": { devDependencies: { "lease-contract": "1" } },
      "node_modules/lease-contract/package.json": { name: "lease-contract" },
      "wrong.mjs": `export default ${edited(COUNTER, ["clock() < lease", "clock() <= lease"])}`,
    });
    await init("jobs", { workspace: join(project, "node_modules/lease-contract") });
    const found = await assay(
      project,
      "certify",
      "lease-contract",
      "--module",
      "wrong.mjs",
      "--only",
      "sequence",
      "--json",
    );
    const { repro } = JSON.parse(found.stdout).results.find(({ status }) => status === "fail");
    expect((await assay(project, "replay", repro, "--module", "wrong.mjs")).code).toBe(1);
  });
});

describe("a contract with only schemas and shape cases", () => {
  const order = { type: "object", properties: { total: { $ref: "money.json" } }, required: ["total"] };
  const files = {
    "schemas/shop/order.json": { ...order, $defs: { Spare: { type: "string" } } },
    "schemas/shop/money.json": { type: "integer", minimum: 0 },
    "cases/shop/cases.json": {
      shapeCases: [
        { id: "order", valid: true, value: { total: 1 } },
        { id: "text", valid: false, value: "a spare part" },
        { id: "money", definition: "Money", valid: true, value: 0 },
      ],
    },
  };
  const failures = ({ results }) => results.filter(({ status }) => status === "fail").map(({ id }) => id);

  test("holds its schemas to its cases, with or without gen", async () => {
    const workspace = folderWith(files);
    const certify = async () => (await runSuite(await loadContract("shop", workspace), { runs: 5 })).certificate;
    expect((await certify()).verdict).toBe("conforms");
    await generateWorkspace(workspace);
    writeFileSync(join(workspace, "schemas/shop/money.json"), '{ "type": "integer", "minimum": 1 }');
    expect(failures(await certify())).toEqual(["money"]);
  });

  test("holds someone's validator to its schemas", async () => {
    const validator = "export default () => ({ validate: (value) => Number.isInteger(value?.total) });";
    const { code, stdout } = await assay(
      folderWith({ ...files, "lax.mjs": validator }),
      "certify",
      "--module",
      "lax.mjs",
      "--json",
    );
    expect([code, failures(JSON.parse(stdout))]).toEqual([1, ["near-misses"]]);
  });

  test("earns no proof while an operation has no rules", async () => {
    const workspace = folderWith({ "order.json": { type: "integer" } });
    const { module } = await init("shop", { workspace, from: join(workspace, "order.json") });
    const file = join(workspace, "schemas/shop/openrpc.json");
    const document = JSON.parse(readFileSync(file, "utf8"));
    document.methods.push({ name: "pay", params: [], result: { name: "paid", schema: {} } });
    writeFileSync(file, JSON.stringify(document));
    await generateWorkspace(workspace);
    const { stdout } = await assay(workspace, "certify", "--module", module, "--runs", "1", "--json");
    expect(JSON.parse(stdout)).toMatchObject({ runtimeEnforcementProven: false, profiles: { notCovered: ["shop"] } });
  });

  test("needs openrpc.json once it has a reference", async () => {
    const workspace = folderWith({ ...files, "reference/shop/index.ts": "export default {};" });
    await expect(loadContract("shop", workspace)).rejects.toThrow(/there is no .*openrpc.json to list its operations/);
  });
});
