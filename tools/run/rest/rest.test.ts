import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { createNotes, TOKEN } from "../../../examples/notes/service.mjs";
import { certify } from "../../commands/certify.js";
import { init } from "../../commands/init/init.js";
import { replay } from "../../commands/replay.js";
import { runSuite } from "../../commands/suite.js";
import { loadContract } from "../../contract/load.js";
import { serveReference } from "../../targets/serve.js";

const DOCUMENT = "examples/notes/openapi.yaml";
const headers = { authorization: `Bearer ${TOKEN}` };
const scratch = mkdtempSync(join(tmpdir(), "assay-rest-"));
afterAll(() => rmSync(scratch, { recursive: true, force: true }));
const contract = await loadContract(DOCUMENT);

async function listen(server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return `http://127.0.0.1:${server.address().port}`;
}

async function start(bug?) {
  const { server, notes } = createNotes(bug);
  const methods = new Set();
  server.on("request", ({ method }) => methods.add(method));
  return { url: await listen(server), notes, methods, server };
}

const brokenRules = ({ results }) => results.flatMap(({ failure }) => failure?.rule ?? []);

test("a correct service conforms, keeps what it held, and is never sent a write that is not Assay's to make", async () => {
  const { url, notes } = await start();
  const before = structuredClone(notes);
  const { certificate } = await runSuite(contract, { url, headers, runs: 1 });
  expect(certificate).toMatchObject({ verdict: "conforms", api: { withheld: ["deleteEverything"], leftBehind: [] } });
  expect(notes).toEqual(before);
}, 60_000);

test.each([
  ["public-list", "operations", "request.credentials"],
  ["accepts-too-long", "inputs", "request.invalid"],
  ["refuses-longest", "inputs", "request.valid"],
  ["keeps-deleted", "resources", "delete.gone"],
  ["ignores-key", "resources", "create.idempotent"],
  ["ignores-if-match", "resources", "etag.if-match"],
  ["ignores-filter", "pages", "list.filter"],
  ["skips-an-item", "pages", "list.complete"],
])("the bug %s is found by %s, under %s", { timeout: 60_000 }, async (bug, workload, rule) => {
  const { url } = await start(bug);
  const { certificate } = await runSuite(contract, { url, headers, case: workload });
  expect(brokenRules(certificate)).toEqual([rule]);
});

test("a failure shrinks, has curl lines without the token, and replays until it is fixed", async () => {
  const [{ url }, out] = [await start("keeps-done"), join(scratch, "reports")];
  const certificate = await certify(DOCUMENT, { url, headers, out, case: "resources" });
  const { failure, repro } = certificate.results.find(({ status }) => status === "fail");
  expect(failure.rule).toBe("update.applied");
  expect(failure.notes.join("\n")).toMatch(/curl -i -X PATCH \S+\/notes\/\d+ -H "authorization: Bearer \$\{\w+\}"/);
  const files = readdirSync(out, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  for (const { parentPath, name } of files) expect(readFileSync(join(parentPath, name), "utf8")).not.toContain(TOKEN);
  expect((await replay(repro, { url, headers })).verdict).toBe("fails");
  expect((await replay(repro, { url: (await start()).url, headers })).verdict).toBe("conforms");
}, 60_000);

test("a run too short to try every rule is inconclusive, and stops when its time is up", async () => {
  const { url } = await start();
  const { certificate } = await runSuite(contract, { url, headers, timeMs: 1 });
  expect(certificate).toMatchObject({ verdict: "inconclusive", api: { leftBehind: [] } });
  expect(certificate.reasons.join()).toContain("more --time");
  expect(certificate.calls).toBeLessThan(10);
});

test("the summary is of the picked operations alone", async () => {
  const { certificate } = await runSuite(contract, { operations: ["getNote"], case: "operations", runs: 1 });
  expect(certificate.api.withheld).toEqual([]);
  expect(certificate.api.inferred).toEqual([expect.stringMatching(/: create createNote.*, read getNote[^,]*$/)]);
});

test("a written case cannot delete what it did not make", async () => {
  const [{ url, notes }, file] = [await start(), join(scratch, "foreign.json")];
  const steps = [{ call: "deleteNote", args: [{ path: { noteId: 1 } }] }];
  writeFileSync(file, JSON.stringify({ contract: DOCUMENT, sequences: [{ id: "foreign", steps }] }));
  expect((await replay(file, { url, headers })).reasons.join()).toContain("which this case did not make");
  expect(notes.has(1)).toBe(true);
});

test("a read-only run sends only GET, with the token that a command prints", async () => {
  const { url, methods } = await start();
  const tokenCommand = `echo ${TOKEN.slice(0, 3)}''${TOKEN.slice(3)}`;
  const { certificate } = await runSuite(contract, { url, tokenCommand, readOnly: true, runs: 1 });
  expect([...methods]).toEqual(["GET"]);
  expect(certificate.operations.map(({ name, succeeded }) => [name, succeeded > 0])).toEqual([
    ["listNotes", true],
    ["getNote", true],
  ]);
}, 60_000);

test("an excluded DELETE is not sent to clean up either", async () => {
  const { url, methods } = await start();
  const { certificate } = await runSuite(contract, { url, headers, exclude: ["delete*"], case: "operations", runs: 1 });
  expect([methods.has("DELETE"), certificate.api.leftBehind[0]]).toEqual([
    false,
    expect.stringMatching(/^\/notes\/\d/),
  ]);
});

test("credentials that stop working end the run", async () => {
  const { url, server } = await start();
  let requests = 0;
  server.prependListener("request", (request) => ++requests > 150 && delete request.headers.authorization);
  await expect(runSuite(contract, { url, headers, runs: 1 })).rejects.toThrow("renew them with --token-command");
});

test.each([
  ["", {}, "answered with 401. Give valid credentials"],
  ["/v1", headers, "answered with 404. --url must have the base path"],
])("a run in which nothing gets through says why: %s", async (base, headers, reason) => {
  await expect(runSuite(contract, { url: (await start()).url + base, headers, runs: 1 })).rejects.toThrow(reason);
});

test("a 429 is sent again, and a redirect is not followed", async () => {
  const other = await start();
  let requests = 0;
  const url = await listen(
    createServer((_, response) =>
      (requests++ === 0
        ? response.writeHead(429, { "retry-after": "0" })
        : response.writeHead(302, { location: `${other.url}/notes` })
      ).end(),
    ),
  );
  const { certificate } = await runSuite(contract, { url, headers, case: "operations", readOnly: true });
  expect(certificate.results[0].failure.signature).toBe("response.status in listNotes at status, got 302");
  expect(other.methods.size).toBe(0);
});

test("the mock remembers what is posted, until it is deleted", async () => {
  const { url, close } = await serveReference(contract, {});
  onTestFinished(close);
  const send = (method, path, body?) =>
    fetch(new URL(path, url), {
      method,
      headers: { ...headers, "content-type": "application/json" },
      ...(body && { body: JSON.stringify(body) }),
    });
  const first = await (await send("POST", "notes", { title: "é" })).json();
  const second = await (await send("POST", "notes", { title: "b", done: true })).json();
  expect(await (await send("GET", `notes/${first.id}`)).json()).toEqual({ id: first.id, title: "é" });
  expect(await (await send("GET", "notes?limit=1&offset=1")).json()).toEqual({ items: [second] });
  expect((await send("POST", "notes", { title: "" })).status).toBe(400);
  expect((await send("DELETE", `notes/${first.id}`)).status).toBe(204);
  expect((await send("GET", `notes/${first.id}`)).status).toBe(404);
});

test("a team's rule is reached on purpose, held against the service, and kept by the mock", async () => {
  await init("notes", { from: DOCUMENT, workspace: scratch });
  writeFileSync(
    join(scratch, "reference/notes/index.ts"),
    `import { extendApi, refuses } from "assay-contracts";
    const locked = refuses("note.locked", "A done note called Locked stays.", 409, ({ item }) => item.values.done && item.values.title === "Locked");
    export default extendApi({ operations: { deleteNote: [locked] }, off: { listNotes: { "list.filter": "It lags." } } });`,
  );
  const extended = await loadContract("notes", scratch);
  const real = await runSuite(extended, { url: (await start()).url, headers, case: "rules", runs: 1 });
  expect(brokenRules(real.certificate)).toEqual(["note.locked"]);
  expect(real.certificate.api.off).toEqual(["list.filter in listNotes: It lags."]);
  const { certificate } = await runSuite(extended, { case: "rules", runs: 1 });
  expect(brokenRules(certificate)).toEqual([]);
  expect(certificate.rules.find(({ id }) => id === "note.locked").reached).toBeGreaterThan(0);
}, 60_000);
