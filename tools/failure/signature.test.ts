import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { baselineOf } from "../certificate/baseline.js";
import { exitCodeOf } from "../certificate/verdict.js";
import { loadContract } from "../contract/load.js";
import { certified, fileWith } from "../report/testing/runs.js";
import { counterWith } from "../run/testing/counter.js";
import { runOn } from "../testing/board.js";
import { boardWith } from "../testing/release-0.1/board.mjs";
import { alsoWrong } from "./failure.js";
import { showDifferences } from "./show.js";
import { formerSignature, signatureOf } from "./signature.js";

const BOARD = fileURLToPath(new URL("../testing/release-0.1", import.meta.url));
const board = (factory, options) => runOn("board", BOARD, factory, { only: ["property"], ...options });
const baselineFrom = ({ certificate }) => fileWith(baselineOf(certificate, []));
const failing = ({ certificate }) =>
  certificate.results.filter(({ status }) => status === "fail").map(({ failure }) => failure.signature);

test("a baseline of one operation does not hide the same rule broken by another, or another status", async () => {
  const baseline = baselineFrom(await board(boardWith("open post"), { exhaustive: true }));
  expect(failing(await board(boardWith("open post"), { baseline }))).toEqual([]);
  expect(failing(await board(boardWith("open post", "open remove"), { baseline }))).toEqual([
    expect.stringMatching(/^auth in remove at status, got (200|404)$/),
  ]);
  const conflicting = (environment) => {
    const { post, ...rest } = boardWith()(environment);
    return { ...rest, post: (key, text) => (key === "good" ? post(key, text) : { status: 409 }) };
  };
  expect(failing(await board(conflicting, { baseline }))).toEqual(["auth in post at status, got 409"]);
});

test("a baseline of one wrong field does not hide a second one in the same reply", async () => {
  const reading = (change) => (environment) => {
    const { read, ...rest } = boardWith()(environment);
    return { ...rest, read: () => change({ ...read(), status: 201 }) };
  };
  const once = reading((reply) => reply);
  const twice = reading((reply) => ({ ...reply, notes: reply.notes.map((note) => ({ ...note, text: "?" })) }));
  const baseline = baselineFrom(await board(once, { exhaustive: true }));
  expect(failing(await board(once, { baseline }))).toEqual([]);
  const { certificate } = await board(twice, { baseline });
  expect(failing({ certificate })).toEqual(["read.live in read at status, got 201, also at notes.text"]);
  const { differences } = certificate.results.find(({ status }) => status === "fail").failure;
  expect(differences.map(({ path }) => path)).toEqual(["status", "notes.0.text"]);

  const both = baselineFrom(await board(twice, { exhaustive: true }));
  expect([failing(await board(twice, { baseline: both })), failing(await board(once, { baseline: both }))]).toEqual([
    [],
    [],
  ]);
});

test("a second wrong field is named, though a wrong word at the top is the only difference shown", () => {
  const differences = [
    { path: ["status"], expected: "created", actual: "applied" },
    { path: ["note", "text"], expected: "a", actual: "b" },
  ];
  expect(alsoWrong({ differences }, "r in post at status, also at note.text")).toEqual([
    'Also wrong: note.text: expected "a", got "b"',
  ]);
  expect(alsoWrong({ differences }, "r in post at status")).toEqual([]);
});

test("an entry is stale once its own operation is fixed", async () => {
  const baseline = baselineFrom(await board(boardWith("open post", "open remove"), { exhaustive: true }));
  const { certificate } = await board(boardWith("open remove"), { baseline, only: undefined });
  expect(certificate.staleBaseline.map(({ signature }) => signature)).toEqual([
    "auth in post at status, got 201, also at id",
  ]);
});

test("a baselined operation that always fails is exit 0, though another cannot succeed without it", async () => {
  const broken = counterWith(["if (isLive()) return null;", 'throw new Error("not written");']);
  const baseline = fileWith(baselineOf(await certified(broken, { exhaustive: true }), []));
  expect(exitCodeOf(await certified(broken, { baseline }))).toBe(0);
});

test.each([
  ["a status", [[["status"], 401, 200]], "r in read at status, got 200", "r at status"],
  ["a word at the top", [[["server"], "a", "denied"]], "r in read at server, got denied", "r at server, got denied"],
  [
    "a status after another place",
    [
      [["id"], "a", undefined],
      [["status"], 200, 404],
    ],
    "r in read at id, got 404 at status",
    "r at id",
  ],
  ["no text of the caller's", [[["notes", 0, "text"], "a", "other"]], "r in read at notes.text", "r at notes.text"],
  ["no huge word", [[["server"], "a", "x".repeat(5000)]], "r in read at server", "r at server"],
])("a signature names %s, and gives its former form", async (_, found, signature, former) => {
  const differences = found.map(([path, expected, actual]) => ({ path, expected, actual }));
  const permitted = { status: 200, notes: [{ id: "a", text: "a" }] };
  expect(signatureOf(await loadContract("board", BOARD), "r", "read", permitted, differences)).toBe(signature);
  expect(formerSignature({ signature, operation: "read", differences: showDifferences(differences) })).toBe(former);
});

test("a signature names a value that the schema lists, whatever it looks like, and no other number", async () => {
  const contract = await loadContract("counter");
  const wrong = (operation, expected, actual) =>
    signatureOf(contract, "r", operation, expected, [{ path: [], expected, actual }]);
  expect([wrong("add", "added", "E42"), wrong("read", 1, 404)]).toEqual(["r in add, got E42", "r in read"]);
});
