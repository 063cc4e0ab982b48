import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { assay, folderWith } from "../../testing/assay.js";
import { packageRoot } from "../../contract/locate.js";
import { Search } from "../../fuzz/search/search.js";
import { edited } from "../../run/testing/counter.js";
import { audit } from "./audit.js";
import { auditText } from "./text.js";

const read = (path: string) => readFileSync(path, "utf8");
const REFERENCE = read(join(packageRoot, "reference/counter/index.ts"));
const CASES = read(join(packageRoot, "cases/counter/cases.yaml"));
const SMALL = { runs: 8, steps: 3000 };

/** A workspace whose own counter has these edits to its reference. */
function workspace(edits: [string, string][] = [], files: Record<string, unknown> = {}) {
  const folder = folderWith({
    "reference/counter/index.ts": edited(REFERENCE, ...edits),
    "cases/counter/cases.yaml": CASES,
    ...files,
  });
  for (const part of ["schemas", "generated"])
    cpSync(join(packageRoot, part, "counter"), join(folder, part, "counter"), { recursive: true });
  return folder;
}

function auditIn(folder: string, options = {}) {
  const home = process.cwd();
  process.chdir(folder);
  onTestFinished(() => process.chdir(home));
  return audit("counter", { ...SMALL, ...options });
}

const field = (text: string): [string, string] => ["  operations: {", `  ${text},\n  operations: {`];
const invariant = (text: string): [string, string] => ["invariants: {", `invariants: { ${text},`];
const operationsOf = ({ steps }) => steps.map(({ kind, operation }) => operation ?? kind);
const named = (result, key: string) => result.faults.find(({ kind, rule }) => `${kind} ${rule}` === key);
const NO_CASES = { "cases/counter/cases.yaml": "sequences: []" };
const HIDDEN_WRITE: [string, string] = ["reply(state.count))", "reply(state.count, { ...state, wasRead: true }))"];

vi.setConfig({ testTimeout: 60_000 });

test("a sound contract has no finding, and each kind of fault is planted where it can act", async () => {
  const result = await auditIn(workspace());
  expect(result.holds).toBe(true);
  expect(result.faults.map(({ kind, rule }) => `${kind} ${rule}`)).toEqual([
    "wrong-reply acquire.held",
    "write-despite-refusal acquire.held",
    "wrong-reply acquire.granted",
    "forgotten-write acquire.granted",
    "wrong-reply add.no-lease",
    "write-despite-refusal add.no-lease",
    "wrong-reply add.added",
    "forgotten-write add.added",
    "wrong-reply read.count",
  ]);
  expect(result.faults.filter(({ written, generated }) => !written || !generated)).toEqual([]);
});

describe("a broken invariant", () => {
  test("comes with a shortest path, whose case file replays it", async () => {
    const folder = workspace([["state.count + amount", "state.count > 0 ? 0 : amount"]]);
    const { code, stdout } = await assay(folder, "audit", "counter", "--runs", "8", "--steps", "3000", "--json");
    const { brokenInvariants, faults } = JSON.parse(stdout);
    expect([code, faults]).toEqual([1, undefined]);
    expect(brokenInvariants.map(operationsOf)).toEqual([["acquire", "add", "add"]]);
    const replay = await assay(folder, "replay", brokenInvariants[0].repro);
    expect(replay.stderr).toContain('breaks the invariant "the count never falls"');
  });

  test("is found by exploration where no case or run goes", async () => {
    const search = vi.spyOn(Search.prototype, "next").mockReturnValue({ start: 0, steps: [] });
    onTestFinished(() => search.mockRestore());
    const edits = [invariant('"never 4": (_, after) => after.count !== 4')];
    expect((await auditIn(workspace(edits), { steps: 1 })).brokenInvariants).toEqual([]);
    const [broken] = (await auditIn(workspace(edits))).brokenInvariants;
    expect(operationsOf(broken)).toEqual(["acquire", "add", "add"]);
  });

  test("is found in a restart and in an outcome that the reference does not take, and hides no other", async () => {
    const result = await auditIn(
      workspace([
        field("restart: (state) => [state, { ...state, count: 0 }]"),
        invariant('"no long lease": (_, after, step) => step?.rule !== "acquire.granted" || step.args[0] < 1000'),
      ]),
    );
    expect(
      Object.fromEntries(
        result.brokenInvariants.map((each) => [each.invariant, [operationsOf(each), each.takesOtherOutcome]]),
      ),
    ).toEqual({
      "no long lease": [["acquire"], false],
      "the count never falls": [["acquire", "add", "crash"], true],
    });
  });
});

test("a rule that an earlier one shadows never fires", async () => {
  const result = await auditIn(
    workspace([["reply(state.count))]", 'reply(state.count)), rule("read.late", "Never.", ({ reply }) => reply(0))]']]),
  );
  expect(result.holds).toBe(false);
  expect(auditText(result)).toContain("never fires   read.late");
});

test("a rule that throws off the beaten path is blamed with its steps", async () => {
  const folder = workspace([
    ["reply(state.count))", "reply(state.count === 4 ? state.none.count : state.count))"],
    field("draw: { add: ({ pick }) => pick([]) }"),
  ]);
  await expect(auditIn(folder)).rejects.toThrow(/index\.ts:\d+.*read\.count threw[^]*add[^]*add[^]*read/);
});

describe("planted faults", () => {
  test("are scored apart for written and generated cases", async () => {
    const cases = { sequences: [{ id: "only", steps: [{ call: "acquire", args: [5] }] }] };
    const result = await auditIn(workspace([], { "cases/counter/cases.yaml": cases }));
    expect(result.faults.filter(({ written }) => written).map(({ kind }) => kind)).toEqual(["wrong-reply"]);
    expect(result.faults.every(({ generated }) => generated)).toBe(true);
    expect(result.holds).toBe(true);
  });

  test("survive a write that nothing shows, until the reference explains it", async () => {
    const result = await auditIn(workspace([HIDDEN_WRITE], NO_CASES));
    expect(named(result, "forgotten-write read.count")).toMatchObject({ status: "survived", changes: ["wasRead"] });
    expect(result.holds).toBe(false);
    const reason = field('equivalentFaults: { "forgotten-write read.count": "No rule reads wasRead." }');
    const explained = await auditIn(workspace([HIDDEN_WRITE, reason]));
    expect([explained.holds, named(explained, "forgotten-write read.count").status]).toEqual([true, "equivalent"]);
  });

  test("are not excused by a reason when a case could catch them", async () => {
    const result = await auditIn(
      workspace(
        [
          field("draw: { read: ({ pick }) => pick([]) }"),
          field('equivalentFaults: { "forgotten-write add.added": "Nobody reads.", "wrong-reply gone": "Gone." }'),
        ],
        {
          "cases/counter/cases.yaml": CASES.replace(/.*call: read.*\n/g, ""),
          "cases/counter/read.yaml": "sequences: [{ id: reads-first, steps: [{ call: read }] }]",
        },
      ),
    );
    const survivor = named(result, "forgotten-write add.added");
    expect([survivor.status, operationsOf(survivor.witness)]).toEqual(["survived", ["acquire", "add", "read"]]);
    expect(result.wrongExplanations).toEqual(["forgotten-write add.added", "wrong-reply gone"]);
  });
});

test("a written case that the reference fails is a finding, as is one whose notRule holds", async () => {
  const sequences = ["read.count", "acquire.granted", "acquire.held"].map((notRule) => ({
    id: notRule,
    steps: [notRule === "read.count" ? { call: "read", expect: 1 } : { call: "acquire", args: [1], notRule }],
  }));
  const result = await auditIn(workspace([], { "cases/counter/more.json": { sequences } }));
  expect([result.holds, result.failingCases]).toEqual([false, ["read.count", "acquire.granted"]]);
});

describe("--docs", () => {
  test("fills the block, keeps the rest of the page and the contract's text as text, and notices drift", async () => {
    const page = "\uFEFF# $& Counter\r\n<!-- rules -->\r\nold\r\n<!-- /rules -->\r\nEnd\r\n";
    const edits: [string, string][] = [
      ["A live lease keeps everyone else out.", "a|b <!-- /rules --> $&"],
      field(`lifecycle: { name: "lease", stages: ({ lease }) => [["l", lease ? 'he"ld' : "free"]] }`),
    ];
    const folder = workspace(edits, { "my page.md": page });
    const docs = join(folder, "my page.md");
    expect(await auditIn(folder, { docs, check: true })).toMatchObject({ holds: false, docs: { status: "stale" } });
    expect(read(docs)).toBe(page);
    await auditIn(folder, { docs });
    const text = read(docs);
    expect(text).toMatch(/^\uFEFF# \$& Counter\r\n<!-- rules -->\r\n[^]*<!-- \/rules -->\r\nEnd\r\n$/);
    expect(text).toContain("| `acquire.held` | refuses | `acquire` | a\\|b \\<!-- /rules --\\> \\$\\& |\r\n");
    expect(text).toContain("- the count never falls\r\n");
    expect(text).toContain('state "he#34;ld" as s1\r\n  s0 --> s1\r\n');
    expect(await auditIn(folder, { docs, check: true })).toMatchObject({ holds: true, docs: { status: "current" } });
  });

  test("refuses a page without the markers", async () => {
    const folder = workspace();
    writeFileSync(join(folder, "page.md"), "# Counter\n");
    await expect(auditIn(folder, { docs: "page.md" })).rejects.toThrow("page.md has no place for the rules");
  });
});
