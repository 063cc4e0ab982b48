import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { folderWith } from "../testing/assay.js";
import { HELLO, runSteps } from "./testing/adapters.js";

/** It saves its lease at once or, given "lazy", only when its stdin ends or it is asked to stop. */
const ADAPTER = `
  const fs = require("node:fs");
  let file, held;
  const save = () => held && fs.writeFileSync(file, "");
  if (process.env.PID_FILE) fs.writeFileSync(process.env.PID_FILE, String(process.pid));
  if (process.env.DATABASE_PORT) require("node:net").connect(process.env.DATABASE_PORT, "127.0.0.1").unref();
  process.on("SIGTERM", () => (save(), process.exit(0)));
  require("node:readline").createInterface({ input: process.stdin }).on("close", save).on("line", (line) => {
    const { id, method, params } = JSON.parse(line);
    let result = null;
    if (method === "assay.hello") result = { ...${JSON.stringify(HELLO)}, durable: true };
    if (/reset|reopen/.test(method)) held = fs.existsSync((file = params[0] + "/lease"));
    if (method === "acquire" && !held) [held, result] = [true, { token: "a", expiresAt: 1767225601000 }];
    if (process.argv[2] !== "lazy") save();
    console.log(JSON.stringify({ id, result }));
  });`;
const RELAY = `
  const socket = require("node:net").connect(...process.argv.slice(2));
  process.stdin.pipe(socket).pipe(process.stdout);
  socket.on("close", () => process.exit(255));`;

const acquire = { call: "acquire", args: [1000] };
const crashing = async (options) => (await runSteps([acquire, { crash: true }, acquire], options)).result;

function setUp() {
  const folder = folderWith({ "adapter.cjs": ADAPTER, "relay.cjs": RELAY });
  return { folder, adapter: `node '${folder}/adapter.cjs'`, relay: `node '${folder}/relay.cjs'` };
}

async function listen(onConnection, ...address) {
  const server = createServer({ allowHalfOpen: true }, onConnection).listen(...address);
  await once(server, "listening");
  onTestFinished(() => void server.close());
  return server.address().port;
}

/** As sshd and the Docker daemon do, it starts the adapter for each client, and closes its stdin when that goes. */
const daemon = (folder) => (socket) => {
  const env = { ...process.env, PID_FILE: join(folder, "pid") };
  const child = spawn("node", [join(folder, "adapter.cjs"), "lazy"], { env });
  socket.on("error", () => child.stdin.end()).pipe(child.stdin.on("error", () => {}));
  child.stdout.pipe(socket);
};

const UNDECIDED = { status: "skip", undecided: true, reason: expect.stringContaining("--kill") };

describe.runIf(process.platform === "linux")("a crash of a command", () => {
  test("counts behind a shell, env, timeout and a pipe", async () => {
    const { adapter } = setUp();
    expect(await crashing({ cmd: `cat | env A=1 timeout 600 sh -c "${adapter}; true"` })).toMatchObject({
      status: "pass",
    });
    expect(await crashing({ cmd: `${adapter} lazy` })).toMatchObject({ status: "fail" });
  });

  test("is undecided if the adapter has left the session", async () => {
    expect(await crashing({ cmd: `setsid -w ${setUp().adapter} lazy` })).toMatchObject(UNDECIDED);
  });

  test("is undecided behind a Unix socket, as with docker run", async () => {
    const { folder, relay } = setUp();
    await listen(daemon(folder), join(folder, "s"));
    expect(await crashing({ cmd: `${relay} '${folder}/s'` })).toMatchObject(UNDECIDED);
  });

  test("is undecided behind TCP, as with ssh, until the kill is named", async () => {
    const { folder, relay } = setUp();
    const cmd = `${relay} ${await listen(daemon(folder), 0, "127.0.0.1")} 127.0.0.1`;
    expect(await crashing({ cmd })).toMatchObject(UNDECIDED);
    expect(await crashing({ cmd, kill: `kill -9 $(cat '${folder}/pid')` })).toMatchObject({ status: "fail" });
  });

  test("counts for an adapter that holds a connection to its database", async () => {
    const port = await listen((socket) => socket.on("error", () => {}).resume(), 0, "127.0.0.1");
    expect(await crashing({ cmd: `DATABASE_PORT=${port} ${setUp().adapter}` })).toMatchObject({ status: "pass" });
  });

  test("is undecided if the named kill only asks it to stop", async () => {
    const result = await crashing({ cmd: `exec ${setUp().adapter} lazy`, kill: "kill $ASSAY_PID" });
    expect(result).toMatchObject({ undecided: true, reason: expect.stringContaining("in good order") });
  });
});

test("a durable module that keeps its data in a global fails a crash, and one that writes it passes", async () => {
  const moduleWith = (has, add) => {
    const source = `
      import fs from "node:fs";
      const leases = new Set();
      export default ({ clock, dataDir }) => ({
        durable: true, add() {}, read() {},
        acquire(ms) {
          process.stdout.write("acquiring\\n");
          return ${has} ? null : (${add}, { token: "a", expiresAt: clock() + ms });
        },
      });`;
    return { module: join(folderWith({ "counter.mjs": source }), "counter.mjs") };
  };
  expect(await crashing(moduleWith("leases.has(dataDir)", "leases.add(dataDir)"))).toMatchObject({ status: "fail" });
  const onDisk = moduleWith("fs.existsSync(dataDir + '/lease')", "fs.writeFileSync(dataDir + '/lease', '')");
  expect(await crashing(onDisk)).toMatchObject({ status: "pass" });
});
