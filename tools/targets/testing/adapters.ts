import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { runSuite, type SuiteOptions } from "../../commands/suite.js";
import { loadContract } from "../../contract/load.js";
import { folderWith } from "../../testing/assay.js";

const counter = loadContract("counter");

/** Runs one written sequence of the counter on a target. */
export async function runSteps(steps: unknown[], { attempts, ...options }: SuiteOptions & { attempts?: number }) {
  const cases = [join(folderWith({ "cases.json": { sequences: [{ id: "steps", steps, attempts }] } }), "cases.json")];
  const { certificate, findings } = await runSuite(await counter, { cases, only: ["sequence"], ...options });
  return { certificate, result: certificate.results[0]!, findings: [...findings.values()] };
}

export const HELLO = { protocol: 1, name: "counter", operations: ["acquire", "add", "read"] };

/** A script that answers the control methods, and runs `onCall` for any other request, with its `id`. */
export function adapterRunning(onCall: string): string {
  const script = `
    require("node:readline").createInterface({ input: process.stdin }).on("line", (line) => {
      const { id, method } = JSON.parse(line);
      if (method.startsWith("assay.")) return console.log(JSON.stringify({ id, result: ${JSON.stringify(HELLO)} }));
      ${onCall}
    });`;
  return `node '${join(folderWith({ "adapter.cjs": script }), "adapter.cjs")}'`;
}

/** An HTTP server on loopback, until the test ends. */
export async function listening(listener: RequestListener) {
  const server = createServer(listener).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return { server, url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/` };
}
