import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { folderWith, MAIN } from "../testing/assay.js";
import { serveImplementation } from "./serve.js";

const request = (method, ...params) => JSON.stringify({ jsonrpc: "2.0", id: 1, method, params });

test("on stdio, what an implementation logs as it starts stays out of the protocol", () => {
  const script = `
    import { serve } from "${new URL("../index.js", pathToFileURL(MAIN))}";
    await serve(() => (console.log("starting"), { read: () => 7 }));`;
  const run = spawnSync(process.execPath, ["--input-type=module", "-e", script], { input: request("read") });
  expect([JSON.parse(run.stdout).result, `${run.stderr}`]).toEqual([7, "starting\n"]);
});

test.each(["assay.reset", "assay.reopen"])("after %s, a kill would leave no folder behind", async (method) => {
  const made = [];
  const disposed = [];
  const factory = ({ dataDir }) => (made.push(dataDir), { [Symbol.dispose]: () => disposed.push(dataDir) });
  const server = await serveImplementation(factory, { port: 0 });
  onTestFinished(() => server.close());
  const [first] = made;
  expect(existsSync(first)).toBe(true);
  const own = folderWith();
  await fetch(server.url, { method: "POST", body: request(method, own) });
  expect([made, disposed, existsSync(first)]).toEqual([[first, own], [first], false]);
});
