import type { ChildProcess } from "node:child_process";
import { subscribe } from "node:diagnostics_channel";
import { parentPort, Worker } from "node:worker_threads";
import { AssayError } from "../io/error.js";
import { BEAT, type Heartbeat } from "./heartbeat.js";
import { signal } from "./processes.js";
import { createTail, NoReply } from "./target.js";

const TICK_MS = 50;
/** From 2048 on, V8 lets much more garbage gather. */
const MEMORY_MB = 2000;
/** Nearly all that a run makes dies young, and a larger nursery saves a sixth of its time. */
const YOUNG_MB = 192;

type FromThread = { reply: unknown } | { error: string; expected: boolean } | { child: number; running: boolean };

/** A worker thread that answers one message at a time, and is ended if its heartbeat stops. */
export interface Thread<Message> {
  /** Waits for the next reply. It throws `NoReply` if the thread ends, or if `limitMs()` pass with no beat. */
  ask<Reply>(message: Message | undefined, limitMs: () => number): Promise<Reply>;
  end(): void;
}

/** `file` calls `answerParent`, and finds `data` in its `workerData`. */
export function startThread<Message>(file: string, data: { heartbeat: Heartbeat }): Thread<Message> {
  const worker = new Worker(file, {
    workerData: data,
    execArgv: [],
    stdout: true,
    stderr: true,
    resourceLimits: { maxOldGenerationSizeMb: MEMORY_MB, maxYoungGenerationSizeMb: YOUNG_MB },
  });
  const output = createTail();
  const children = new Set<number>();
  let waiter: { resolve(reply: unknown): void; reject(error: Error): void } | undefined;
  let death: NoReply | undefined;

  function end(): void {
    process.off("exit", end);
    for (const pid of children) signal(pid, "SIGKILL");
    children.clear();
    void worker.terminate();
  }

  function die(message: string, stuck: boolean): void {
    death ??= new NoReply(message, stuck, output.text());
    waiter?.reject(death);
    end();
  }

  process.on("exit", end);
  for (const stream of [worker.stdout, worker.stderr]) stream.setEncoding("utf8").on("data", output.add);
  worker.on("error", (error) => die(`It threw outside any call: ${error?.stack ?? error}`, false));
  worker.on("exit", (code) => die(`It exited with code ${code}.`, false));
  worker.on("message", (message: FromThread) => {
    if ("reply" in message) waiter?.resolve(message.reply);
    else if ("error" in message) waiter?.reject(new (message.expected ? AssayError : Error)(message.error));
    else if (message.running) children.add(message.child);
    else children.delete(message.child);
  });

  async function ask<Reply>(message: Message | undefined, limitMs: () => number): Promise<Reply> {
    if (death) throw death;
    // Ticks are counted, not time, so that a suspended laptop is not taken for a hang.
    let [lastBeat, quietMs] = [-1, 0];
    const timer = setInterval(() => {
      // A question that a later one overtook is never answered.
      if (death) return clearInterval(timer);
      const beat = Atomics.load(data.heartbeat, BEAT);
      [lastBeat, quietMs] = [beat, beat === lastBeat ? quietMs + TICK_MS : 0];
      if (quietMs >= limitMs()) die(`It did not answer within ${limitMs() / 1000} s: it hangs or loops.`, true);
    }, TICK_MS);
    if (message) worker.postMessage(message);
    const reply = new Promise((resolve, reject) => (waiter = { resolve, reject }));
    return reply.finally(() => clearInterval(timer)) as Promise<Reply>;
  }

  return { ask, end };
}

/** The thread's own side. Its first reply is what `start` gives. */
export async function answerParent<Message>(
  start: () => Promise<unknown>,
  handle: (message: Message) => Promise<unknown>,
): Promise<void> {
  const post = (message: FromThread): void => parentPort?.postMessage(message);
  async function answer(work: () => Promise<unknown>): Promise<void> {
    try {
      post({ reply: await work() });
    } catch (error) {
      const expected = error instanceof AssayError;
      post({ error: expected ? error.message : String((error as Error).stack), expected });
    }
  }
  // Ending a thread does not end the processes that it started, so the parent is told of them.
  subscribe("child_process", (message) => {
    const child = (message as { process: ChildProcess }).process;
    child.once("spawn", () => post({ child: child.pid as number, running: true }));
    child.once("exit", () => post({ child: child.pid as number, running: false }));
  });
  parentPort?.on("message", (message: Message) => answer(() => handle(message)));
  await answer(start);
}
