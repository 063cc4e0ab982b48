import { once } from "node:events";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { beforeEach, describe, expect, onTestFinished, test } from "vitest";
import * as api from "../../api.js";
import { readCertificate } from "../../certificate/read.js";
import { exitCodeOf } from "../../certificate/verdict.js";
import { assay } from "../../testing/assay.js";
import { enterBoard } from "../../testing/board.js";
import { boardWith } from "../../testing/release-0.1/board.mjs";
import { reproFile } from "./repros.js";

const { certify, report, serve } = api;
const read = (file) => readFileSync(file, "utf8");
const FAILING = { module: "open-post.mjs", only: ["sequence"] };

beforeEach(enterBoard);

describe("a run that is exit 2 leaves no green report", () => {
  test.each([
    ["a module that is missing", () => certify("board", { module: "none.mjs", out: "green" })],
    [
      "a schema that changed",
      () => (writeFileSync("schemas/board/board.yaml", "{}"), certify("board", { out: "green" })),
    ],
    ["a missing shard", () => report(["shards/board.shard-1-of-2.json"], { out: "green" })],
    ["no shard at all", () => report(["shards/board.shard-*.json"], { out: "green" })],
  ])("after %s", async (_, run) => {
    await expect(run()).rejects.toThrow();
    expect(readdirSync("green")).toEqual([]);
  });

  test("after a mistyped flag, though not after --help", async () => {
    await assay(".", "certify", "board", "--out", "green", "--help");
    expect(readdirSync("green")).toHaveLength(4);
    expect((await assay(".", "certify", "--runs", "many", "board", "--out", "green")).code).toBe(2);
    expect(readdirSync("green")).toEqual([]);
  });

  test("and one that ends part way is inconclusive, with what it found", async () => {
    const upstream = await serve(boardWith("open post"), { port: 0 });
    const gateway = createServer(async (request, response) => {
      const body = Buffer.concat(await request.toArray());
      if (body.includes('"method":"remove"')) return response.writeHead(502).end();
      const headers = { "content-type": "application/json" };
      response.writeHead(200, headers).end(await (await fetch(upstream.url, { method: "POST", headers, body })).text());
    }).listen(0, "127.0.0.1");
    await once(gateway, "listening");
    onTestFinished(() => (gateway.close(), upstream.close()));
    const url = `http://127.0.0.1:${gateway.address().port}/`;
    await expect(certify("board", { url, out: "green" })).rejects.toThrow("502");
    const { certificate } = readCertificate("green/board.json");
    expect([certificate.verdict, exitCodeOf(certificate), certificate.error]).toEqual([
      "inconclusive",
      2,
      expect.stringContaining("502"),
    ]);
    expect(read(certificate.results.find(({ status }) => status === "fail").repro)).toContain("posting-needs-the-key");
    expect(read("green/board.xml")).toMatch(/<error [^>]*>The run ended early/);
  });
});

describe("a user's own file", () => {
  test.each(["board.md", "board.json", "board.html", "board.xml", "board.interrupted.md"])(
    "named %s is left alone, and the run is refused before it starts",
    async (name) => {
      writeFileSync(name, "mine");
      await expect(certify("board", { module: "none.mjs", out: "." })).rejects.toThrow(
        `${name} was not written by Assay`,
      );
      await expect(report(["green/board.json"], { out: "." })).rejects.toThrow("was not written by Assay");
      expect(read(name)).toBe("mine");
    },
  );

  test("that is an edited repro stays, and the new one goes beside it", async () => {
    const reproOf = async () => (await certify("board", FAILING)).results[0].repro;
    const first = await reproOf();
    expect(await reproOf()).toBe(first);
    writeFileSync(first, "edited");
    expect([await reproOf(), read(first)]).toEqual([first.replace(".json", "-2.json"), "edited"]);
  });

  test("is not taken for a baseline, nor a baseline for a report", async () => {
    await expect(certify("board", { writeBaseline: "schemas/board/openrpc.json" })).rejects.toThrow("not a baseline");
    await expect(certify("board", { writeBaseline: "reports/board.json" })).rejects.toThrow("a report goes there");
  });

  test.each([
    ["known.yaml", "# Ask first.\nformat: 1\n$schema: x\nentries:\n  - { id: gone, signature: s, reason: r }\n"],
    [
      "known.json",
      '// Ask first.\n{ "format": 1, "$schema": "x", "entries": [{ "id": "gone", "signature": "s", "reason": "r" }] }',
    ],
  ])("keeps its comments when it is the baseline %s", async (name, text) => {
    writeFileSync(name, text);
    await certify("board", { ...FAILING, writeBaseline: name });
    expect(read(name)).toMatch(/Ask first[^]*\$schema[^]*posting-needs-the-key/);
    expect(exitCodeOf(await certify("board", { ...FAILING, baseline: name }))).toBe(0);
  });
});

test("a repro holds an integer past 2^53 exactly", () => {
  const repro = { sequences: [{ id: "s", steps: [{ call: "get", args: [2n ** 63n - 1n] }] }] };
  expect(reproFile(repro, "s", ".")[1]).toContain("9223372036854775807");
});

test("a case that only the schemas judge is no pass of an implementation", async () => {
  const shapes = async (options) => (await certify("board", { only: ["shape"], ...options })).results;
  expect(await shapes({ module: "board.mjs" })).toMatchObject(Array(2).fill({ status: "skip", schemaOnly: true }));
  expect(await shapes({})).toMatchObject(Array(2).fill({ status: "pass" }));
});

test("every library function refuses an option that it does not know", async () => {
  for (const run of Object.values(api)) {
    const args = [api.trace, api.validateFiles, api.diff].includes(run) ? ["a", "b"] : ["a"];
    await expect(async () => run(...args, { unheardOf: 1 })).rejects.toThrow(`${run.name} has no option "unheardOf"`);
  }
  await expect(certify("board", { modul: "board.mjs" })).rejects.toThrow('Did you mean "module"?');
});
