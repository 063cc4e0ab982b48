import { spawn } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import type { RpcResponse } from "../../generated/assay/index.js";
import { AssayError } from "../io/error.js";
import { preview } from "../json/value.js";
import { readLines } from "./lines.js";
import { parseResponse, type Request, type Transport } from "./rpc.js";
import { createTail, MAX_MESSAGE_BYTES, NoReply } from "./target.js";

const GRACE_MS = 250;

interface Running {
  /** False once a caller has been told of its end. */
  readonly alive: boolean;
  send(request: Request, timeoutMs: number): Promise<RpcResponse>;
  stop(gracefully: boolean): Promise<void>;
}

function start(command: string, label: string): Running {
  // Its own process group, so that one signal reaches whatever the shell and the program start.
  const child = spawn(command, { shell: true, detached: process.platform !== "win32" });
  const stderr = createTail();
  const pending = new Map<unknown, { resolve(response: RpcResponse): void; reject(error: Error): void }>();
  let ending: Error | undefined;
  let alive = true;

  function killGroup(): void {
    try {
      if (child.pid !== undefined) process.kill(process.platform === "win32" ? child.pid : -child.pid, "SIGKILL");
    } catch {
      // It has gone already.
    }
  }

  function end(error: Error): void {
    if (ending) return;
    ending = error;
    killGroup();
    process.off("exit", killGroup);
    for (const { reject } of pending.values()) reject(error);
  }

  function receive(line: string, number: number): void {
    const response = parseResponse(line);
    const waiter = response && pending.get(response.id);
    if (response && waiter) return waiter.resolve(response);
    const what = response ? "answers no open request" : "is not a JSON-RPC response";
    const hint = response ? "Answer each request once, with its id." : "Write logs to stderr.";
    end(new AssayError(`${label}: line ${number} of its stdout ${what}: ${preview(line, 200)}. ${hint}`));
  }

  process.on("exit", killGroup);
  child.stdin.on("error", () => {}); // A broken pipe is reported by the exit that caused it.
  child.stderr.on("data", stderr.add);
  readLines(child.stdout, receive, () =>
    end(
      new AssayError(`${label} wrote a line of more than ${MAX_MESSAGE_BYTES / 2 ** 20} MB, the limit for a message.`),
    ),
  );
  child.on("error", (error) => end(new AssayError(`${label} did not start: ${error.message}`)));
  // What it left running would hold its pipes open.
  child.on("exit", killGroup);
  const closed = new Promise<void>((resolve) =>
    child.on("close", (code, signal) => {
      end(new NoReply(signal ? `It was killed by ${signal}.` : `It exited with code ${code}.`, false, stderr.text()));
      resolve();
    }),
  );
  const closedWithin = (ms: number): Promise<void> => Promise.race([closed, sleep(ms, undefined, { ref: false })]);

  return {
    get alive() {
      return alive;
    },
    async send(request, timeoutMs) {
      const timer = setTimeout(() => {
        end(new NoReply(`It did not answer ${request.method} within ${timeoutMs / 1000} s.`, true, stderr.text()));
      }, timeoutMs);
      try {
        if (ending) throw ending;
        child.stdin.write(`${JSON.stringify(request)}\n`);
        return await new Promise<RpcResponse>((resolve, reject) => pending.set(request.id, { resolve, reject }));
      } catch (error) {
        alive = false;
        throw error;
      } finally {
        clearTimeout(timer);
        pending.delete(request.id);
      }
    },
    async stop(gracefully) {
      alive = false;
      if (gracefully) {
        child.stdin.end();
        await closedWithin(GRACE_MS);
      }
      if (!ending) killGroup();
      await closedWithin(4 * GRACE_MS);
      end(new NoReply("It was killed.", false));
      for (const stream of child.stdio) stream?.destroy();
    },
  };
}

/** A shell command that speaks JSON-RPC on stdin and stdout, one message a line. */
export function stdioTransport(command: string): Transport {
  const label = `--cmd ${JSON.stringify(command)}`;
  let running = start(command, label);
  let closed = false;
  return {
    label,
    get alive() {
      return running.alive;
    },
    async send(request, timeoutMs) {
      // Only a greeting starts it again: a call must not land in a process that has not been reset.
      if (!running.alive && !closed && request.method === "assay.hello") {
        await running.stop(false);
        running = start(command, label);
      }
      return running.send(request, timeoutMs);
    },
    kill: () => running.stop(false),
    close() {
      closed = true;
      return running.stop(true);
    },
  };
}
