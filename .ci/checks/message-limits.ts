import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { text } from "node:stream/consumers";

const MB = 2 ** 20;
const folder = mkdtempSync(join(tmpdir(), "assay-limits-"));
process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
const file = (name: string): string => join(folder, name);

/** JSON of a size that, with the rest of its message, is on one side of a limit. */
const LIMITS: [message: string, under: number, over: number, json: (size: number) => string][] = [
  ["32 MB", 32 * MB - 100, 32 * MB, (size) => `"${"x ".repeat(size / 2)}"`],
  ["256 levels", 254, 256, (size) => "[".repeat(size) + "]".repeat(size)],
  ["3.5 million values", 3_499_980, 3_500_000, (size) => `[${"{},".repeat(size - 1)}{}]`],
];

const HELLO = JSON.stringify({ protocol: 1, name: "large", operations: ["acquire", "add", "read"] });
writeFileSync(
  file("adapter.cjs"),
  `require("node:readline").createInterface({ input: process.stdin }).on("line", (line) => {
    const { id, method } = JSON.parse(line);
    const result = method === "read" ? require("node:fs").readFileSync("reply.json") : '${HELLO}';
    console.log('{"id":' + id + ',"result":' + result + "}");
  });`,
);
writeFileSync(file("cases.json"), JSON.stringify({ sequences: [{ id: "read", steps: [{ call: "read" }] }] }));
writeFileSync(
  file("usage.cjs"),
  `process.on("exit", () => require("node:fs").writeFileSync("usage.json", JSON.stringify(process.resourceUsage())));`,
);

const server = createServer(async (request, response) => {
  const { id, method } = JSON.parse(await text(request));
  response.end(`{"id":${id},"result":${method === "read" ? readFileSync(file("reply.json")) : HELLO}}`);
});
await once(server.listen(0, "127.0.0.1").unref(), "listening");

/** Runs Assay within the caps. Time is CPU time, which a busy machine does not change. */
async function assay(
  title: string,
  mostSeconds: number,
  args: string[],
  input = "",
): Promise<[code: number, output: string]> {
  rmSync(file("reports"), { recursive: true, force: true });
  const child = spawn(process.execPath, ["-r", "./usage.cjs", resolve("dist/cli/main.js"), ...args], { cwd: folder });
  child.stdin.on("error", () => {}).end(input);
  const [[code], stdout, stderr] = await Promise.all([once(child, "close"), text(child.stdout), text(child.stderr)]);
  const { maxRSS, userCPUTime, systemCPUTime } = JSON.parse(readFileSync(file("usage.json"), "utf8"));
  const [memory, seconds] = [maxRSS / 1024, (userCPUTime + systemCPUTime) / 1e6];
  const reports = existsSync(file("reports"))
    ? readdirSync(file("reports"), { recursive: true, encoding: "utf8" })
    : [];
  const written = reports.reduce((sum, name) => sum + statSync(join(folder, "reports", name)).size, stdout.length) / MB;
  console.log(
    `${title}: exit ${code}, ${seconds.toFixed(1)} s, ${memory.toFixed(0)} MB, wrote ${written.toFixed(2)} MB`,
  );
  if (memory >= 1024 || seconds >= mostSeconds || written >= 5) {
    console.error("  ✗ past a cap");
    process.exitCode = 1;
  }
  return [code, stdout + stderr];
}

const certify = ["certify", "counter", "--cases", "cases.json", "--only", "sequence", "--timeout", "1m"];
const targets = [
  ["--cmd", "node adapter.cjs"],
  ["--url", `http://127.0.0.1:${(server.address() as AddressInfo).port}/`],
];

for (const [limit, under, over, json] of LIMITS) {
  for (const size of [under, over]) {
    const [title, mostSeconds] = size === under ? [`under ${limit}`, 30] : [`over ${limit}`, 3];
    const value = json(size);
    writeFileSync(file("reply.json"), value);
    for (const target of targets) {
      const [code, output] = await assay(`${target[0]} ${title}`, mostSeconds, [...certify, ...target]);
      assert.deepEqual(
        [code, output.includes(size === under ? "read.count" : limit)],
        [size === under ? 1 : 2, true],
        output.slice(0, 2000),
      );
    }
    const request = `{"jsonrpc":"2.0","id":1,"method":"add","params":[${value},"one"]}\n`;
    const [, output] = await assay(`serve ${title}`, mostSeconds, ["serve", "counter"], request);
    assert.ok(output.includes(size === under ? '"id":1' : limit), output.slice(0, 2000));
  }
}

writeFileSync(
  file("large.mjs"),
  `const read = () => Array.from({ length: 400_000 }, (_, id) => ({ id, name: "item number " + id, ok: true }));
  export default ({ clock }) => {
    let lease;
    const isLive = () => lease !== undefined && clock() < lease.expiresAt;
    const acquire = (ms) => (isLive() ? null : { ...(lease = { token: crypto.randomUUID(), expiresAt: clock() + ms }) });
    return { acquire, add: (token) => (isLive() && token === lease.token ? "added" : "no-lease"), read };
  };`,
);
const [code, output] = await assay("--module, 20 MB of small objects", 30, [
  "certify",
  "counter",
  "--module",
  "large.mjs",
  "--timeout",
  "1m",
]);
assert.deepEqual([code, output.includes("read.count")], [1, true], output.slice(0, 2000));
