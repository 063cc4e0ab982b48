import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { serve } from "../../api.js";
import { COUNTER, COUNTER_PROGRAM, counterWith, edited } from "../../run/testing/counter.js";
import { assay, folderWith, MAIN } from "../../testing/assay.js";

const moduleWith = (...edits) => folderWith({ "my counter.ts": `export default ${edited(COUNTER, ...edits)};` });
const programWith = (...edits) => folderWith({ "counter.mjs": edited(COUNTER_PROGRAM, ...edits) });
const MODULE = ["--module", "my counter.ts"];
const CMD = ["--cmd", "node counter.mjs"];
const certify = (cwd, ...args) => assay(cwd, "certify", "counter", "--runs", "10", ...args);
const statusesOf = ({ stdout }) => JSON.parse(stdout).results.map(({ status }) => status);

/** A process that has been killed may wait to be reaped. */
const isRunning = (pid) => existsSync(`/proc/${pid}`) && !/\) Z/.test(readFileSync(`/proc/${pid}/stat`, "utf8"));

describe("a module", () => {
  test("that fails is explained, with a command that replays it", async () => {
    const cwd = moduleWith(["clock() < lease", "clock() <= lease"]);
    const { code, stdout } = await certify(cwd, ...MODULE, "--only", "sequence", "--case", "lease-ends*");
    expect(code).toBe(1);
    expect(stdout).toContain("✗ add.no-lease   Adding needs the token of the live lease.");
    expect(stdout).toMatch(/4 {2}add +token A 3 +added\n +\^ expected "no-lease", got "added"/);
    const [, repro] = /assay replay (\S+) --module 'my counter.ts'/.exec(stdout);
    expect((await assay(cwd, "replay", repro, ...MODULE)).code).toBe(1);
    expect((await assay(cwd, "replay", repro)).code).toBe(0);
  });

  test("may log, and --json is still one document", async () => {
    const { code, stdout } = await certify(
      moduleWith(["let count = 0;", "let count = 0; console.log('hello');"]),
      ...MODULE,
      "--json",
    );
    expect([code, JSON.parse(stdout).runtimeEnforcementProven]).toEqual([0, true]);
  });

  test.each([
    ["loops for ever", "for (;;);"],
    ["never settles", "await new Promise(() => {});"],
    ["exits", "process.exit(3);"],
    ["throws from a timer", "await new Promise(() => setTimeout(() => { throw new Error('late'); }));"],
  ])("that %s fails that case alone", async (_, statement) => {
    const cwd = moduleWith(["count += amount;", `if (amount === 2) { ${statement} } count += amount;`]);
    const result = await certify(cwd, ...MODULE, "--only", "sequence", "--timeout", "1s", "--json");
    expect([result.code, statusesOf(result)]).toEqual([1, ["fail", "pass"]]);
    expect(JSON.parse(result.stdout).results[0].failure.signature).toContain("assay.no-reply from add");
  });

  test.each([
    [{}, /--module my counter.ts: there is no such file/],
    [{ "my counter.ts": "export default {};" }, /default export must be a function/],
    [{ "my counter.ts": "export default (" }, /does not load/],
    [{ "my counter.ts": "export default () => { throw new Error('no database'); };" }, /did not start.*no database/],
  ])("that cannot be used is exit 2: %#", async (files, message) => {
    expect(await certify(folderWith(files), ...MODULE)).toEqual({
      code: 2,
      stdout: "",
      stderr: expect.stringMatching(message),
    });
  });
});

describe("a command", () => {
  test("that speaks the protocol conforms, with CRLF too", async () => {
    const { code, stdout } = await certify(programWith(['+ "\\n"', '+ "\\r\\n"']), ...CMD);
    expect([code, stdout]).toEqual([0, expect.stringContaining("runtimeEnforcementProven: true")]);
  });

  test("that hangs fails that case, and neither it nor its child is left", async () => {
    const hang = `if (params[1] === 2) {
      const child = (await import("node:child_process")).spawn("sleep", ["600"]);
      console.error("pids", process.pid, child.pid);
      for (;;);
    }`;
    const result = await certify(
      programWith(["/* on request */", hang]),
      ...CMD,
      "--only",
      "sequence",
      "--timeout",
      "1s",
      "--json",
    );
    expect(statusesOf(result)).toEqual(["fail", "pass"]);
    expect(/pids (\d+) (\d+)/.exec(result.stdout).slice(1).filter(isRunning)).toEqual([]);
  });

  test("that always hangs is given up", async () => {
    const sequences = Array.from({ length: 50 }, (_, i) => ({ id: `s${i}`, steps: [{ call: "read" }] }));
    const cases = join(folderWith({ "c.json": { sequences } }), "c.json");
    const cwd = programWith(["/* on request */", 'if (method === "read") continue;']);
    const result = await certify(cwd, ...CMD, "--cases", cases, "--timeout", "300ms", "--json");
    expect([result.code, statusesOf(result).filter((status) => status !== "skip")]).toEqual([
      1,
      ["fail", "fail", "fail"],
    ]);
  });

  test("that exits is reported with its stderr", async () => {
    const cwd = programWith(["/* on request */", 'if (params[1] === 2) throw new Error("disk on fire");']);
    const { code, stdout } = await certify(cwd, ...CMD, "--only", "sequence");
    expect([code, stdout]).toEqual([
      1,
      expect.stringMatching(/exited with code 1[^]*disk on fire[^]*1 passed, 1 failed/),
    ]);
  });

  test.each([
    [
      'if (method === "add") console.log("adding");',
      /line \d+ of its stdout is not a JSON-RPC response: "adding"\. Write logs to stderr/,
    ],
    ['if (method === "add") console.log(JSON.stringify({ level: "info" }));', /is not a JSON-RPC response/],
    ['if (method === "add") send({ id: 0, result: 1 });', /answers no open request/],
    [
      'if (method === "add") { send({ id, error: { code: -32601, message: "what?" } }); continue; }',
      /answered add with error -32601/,
    ],
    ['if (method === "add") process.stdout.write("x".repeat(2 ** 25 + 1));', /more than 32 MB/],
    ["send({ id, result: { protocol: 2, name: '', operations: [] } }); continue;", /assay.hello must give/],
  ])("that breaks the protocol is exit 2: %s", async (statement, message) => {
    const result = await certify(programWith(["/* on request */", statement]), ...CMD);
    expect(result).toEqual({ code: 2, stdout: "", stderr: expect.stringMatching(message) });
  });

  test("that cannot start is exit 2", async () => {
    const { code, stderr } = await certify(folderWith(), "--cmd", "no-such-program");
    expect([code, stderr]).toEqual([2, expect.stringMatching(/"no-such-program" did not start[^]*not found/)]);
  });

  test("that is the served reference earns no proof", async () => {
    const { stdout } = await certify(folderWith(), "--cmd", `node '${MAIN}' serve counter`, "--json");
    expect(JSON.parse(stdout)).toMatchObject({
      verdict: "conforms",
      evidence: "reference-only",
      runtimeEnforcementProven: false,
    });
  });
});

describe("a URL", () => {
  async function answering(handle) {
    const server = createServer(handle).listen(0, "127.0.0.1");
    await once(server, "listening");
    onTestFinished(() => server.close());
    return { server, url: `http://127.0.0.1:${server.address().port}/` };
  }

  test("is certified, and no secret reaches a report", async () => {
    const echoing = counterWith(["read: () => count", 'name: "for hush", read: () => "Bearer hush"']);
    const server = await serve(echoing, { port: 0 });
    onTestFinished(() => server.close());
    const cwd = folderWith();
    const { code, stdout } = await certify(
      cwd,
      "--url",
      `${server.url}?key=hush`,
      "--header",
      "Authorization: Bearer hush",
    );
    expect([code, stdout]).toEqual([1, expect.stringContaining("✗ read.count")]);
    const reports = readdirSync(join(cwd, "reports"), { recursive: true, withFileTypes: true }).filter((entry) =>
      entry.isFile(),
    );
    expect(
      stdout + reports.map((entry) => readFileSync(join(entry.parentPath, entry.name), "utf8")).join(),
    ).not.toContain("hush");
  });

  test("gets the headers, and an HTTP error is named without them", async () => {
    const { url } = await answering((request, response) =>
      response.writeHead(401).end(`bad ${request.headers.authorization}`),
    );
    const { code, stderr } = await certify(folderWith(), "--url", url, "--header", "Authorization: Bearer hush");
    expect([code, stderr]).toEqual([2, expect.stringContaining('HTTP 401 Unauthorized: "bad [hidden]"')]);
  });

  test("may not send an oversized reply", async () => {
    const { url } = await answering((_, response) => response.end(Buffer.alloc(2 ** 25 + 1, " ")));
    expect((await certify(folderWith(), "--url", url)).stderr).toContain("more than 32 MB");
  });

  test("that refuses the connection is exit 2", async () => {
    const { server, url } = await answering(() => {});
    await once(server.close(), "close");
    expect(await certify(folderWith(), "--url", url)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("refused"),
    });
  });
});

test("an unknown contract gets the nearest name", async () => {
  expect(await assay(folderWith(), "certify", "countre")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Did you mean "counter"?'),
  });
});

test("fuzz keeps what it found when it is interrupted", async () => {
  // The module signals once it has seen many runs, which is after the fault has been found and shrunk.
  const signal =
    "globalThis.runs = (globalThis.runs ?? 0) + 1; if (globalThis.runs === 600) process.kill(process.pid, 'SIGINT');";
  const cwd = moduleWith(["count += amount", "count += 1"], ["let count = 0;", `let count = 0; ${signal}`]);
  const child = spawn(process.execPath, [MAIN, "fuzz", "counter", ...MODULE, "--jobs", "1", "--seed", "1"], {
    cwd,
    stdio: "ignore",
  });
  expect((await once(child, "exit"))[0]).toBe(1);
  expect(readdirSync(join(cwd, "reports", "repro")).join()).toContain("read.count");
});
