// Requests a second of `certify` beside a bare loop on node:http that sends the same requests, and the time from the
// start of the command to the first request for Box's document.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { Agent, createServer, type IncomingHttpHeaders, request, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { ASSAY, scratch } from "./process.js";

type Sent = { method?: string; path?: string; headers: IncomingHttpHeaders; body: string };

const { createNotes, TOKEN } = await import(pathToFileURL(join("examples", "notes", "service.mjs")).href);
const listen = async (server: Server): Promise<string> => {
  await once(server.listen(0, "127.0.0.1"), "listening");
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
};

/** Requests a second, as a new service sees them while a client in another process runs. */
async function rateOf(client: (url: string) => Promise<unknown>, sent: Sent[] = []): Promise<number> {
  const server: Server = createNotes().server;
  let [first, last] = [0, 0];
  server.prependListener("request", (message) => {
    [first, last] = [first || performance.now(), performance.now()];
    const one = { method: message.method, path: message.url, headers: message.headers, body: "" };
    const push = message.push.bind(message);
    message.push = (chunk) => ((one.body += chunk ?? ""), push(chunk));
    sent.push(one);
  });
  await client(await listen(server));
  server.close();
  return (1000 * sent.length) / (last - first);
}

async function bareLoop(url: string, requests: Sent[]): Promise<void> {
  const agent = new Agent({ keepAlive: true });
  for (const { body, ...options } of requests) {
    const [response] = await once(request(url, { ...options, agent }).end(body), "response");
    JSON.parse((await text(response)) || "null");
  }
  agent.destroy();
}

if (process.argv[2] !== undefined) await bareLoop(process.argv[2], JSON.parse(await text(process.stdin)));
else {
  const run = promisify(execFile);
  const rates = { assay: 0, bare: 0 };
  for (let round = 0; round < 3; round++) {
    const sent: Sent[] = [];
    const flags = ["--header", `Authorization: Bearer ${TOKEN}`, "--time", "8s", "--out", scratch];
    const assay = await rateOf(
      (url) => run(process.execPath, [ASSAY, "certify", "examples/notes/openapi.yaml", "--url", url, ...flags]),
      sent,
    );
    const bare = await rateOf((url) => {
      const child = spawn(process.execPath, [...process.execArgv, process.argv[1]!, url], {
        stdio: ["pipe", "inherit", "inherit"],
      });
      child.stdin.end(JSON.stringify(sent));
      return once(child, "exit");
    });
    Object.assign(rates, { assay: Math.max(rates.assay, assay), bare: Math.max(rates.bare, bare) });
  }
  const ratio = rates.assay / rates.bare;
  console.log(
    `requests a second: certify ${rates.assay.toFixed(0)}, a bare loop ${rates.bare.toFixed(0)}, ratio ${ratio.toFixed(2)}`,
  );

  const server = createServer();
  const args = [
    ASSAY,
    "certify",
    "../shared/data/openapi/box/new.json",
    "--url",
    await listen(server),
    "--out",
    scratch,
  ];
  const [started, child] = [performance.now(), spawn(process.execPath, args, { stdio: "ignore" })];
  await once(server, "request");
  const firstMs = performance.now() - started;
  child.kill("SIGKILL");
  server.close().closeAllConnections();
  console.log(`first request for Box's document: ${firstMs.toFixed(0)} ms`);
  process.exitCode = ratio >= 0.5 && firstMs <= 3000 ? 0 : 1;
}
