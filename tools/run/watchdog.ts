import { createRequire } from "node:module";
import { Worker } from "node:worker_threads";
import type { Hello } from "../../generated/assay/index.js";
import { createTail, NoReply, startTimeout } from "../targets/target.js";
import type { Contract } from "../contract/contract.js";
import { builtOf } from "../contract/load.js";
import { AssayError } from "../io/error.js";
import type { Executor } from "./executor.js";
import { BEAT, createHeartbeat, LAST_ENTRY, OPEN_ENTRY, type RecordedHang } from "../targets/heartbeat.js";
import type { Unit, UnitResult } from "./unit.js";
import type { FromWorker, Reply, ToWorker, WorkerData } from "./worker.js";

const TICK_MS = 50;
/** Outside the module it is Assay or the reference that is working, and a long search is no hang. */
const OWN_WORK_MS = 60_000;
const CLOSE_MS = 1000;
const MOST_HANGS = 40;
const MEMORY_MB = 2048;
/** Nearly all that a run makes dies young, and a larger nursery saves a sixth of its time. */
const YOUNG_MB = 192;

interface Thread {
  /** Waits for the worker's next reply. It throws `NoReply` if the worker ends, or if `limitMs()` pass with no beat. */
  ask(message: ToWorker | undefined, limitMs: () => number): Promise<Reply>;
  end(): void;
}

function startThread(data: WorkerData): Thread {
  const worker = new Worker(createRequire(import.meta.url).resolve("#worker"), {
    workerData: data,
    execArgv: [],
    stdout: true,
    stderr: true,
    resourceLimits: { maxOldGenerationSizeMb: MEMORY_MB, maxYoungGenerationSizeMb: YOUNG_MB },
  });
  const output = createTail();
  const children = new Set<number>();
  let waiter: { resolve(reply: Reply): void; reject(error: Error): void } | undefined;
  let death: NoReply | undefined;

  function end(): void {
    process.off("exit", end);
    for (const pid of children) {
      try {
        process.kill(pid, "SIGKILL");
      } catch {
        // It has gone already.
      }
    }
    children.clear();
    void worker.terminate();
  }

  function die(message: string, stuck: boolean): void {
    death ??= new NoReply(message, stuck, output.text());
    waiter?.reject(death);
    end();
  }

  process.on("exit", end);
  for (const stream of [worker.stdout, worker.stderr]) stream.on("data", output.add);
  worker.on("error", (error) => die(`It threw outside any call: ${error?.stack ?? error}`, false));
  worker.on("exit", (code) => die(`It exited with code ${code}.`, false));
  worker.on("message", (message: FromWorker) => {
    if ("reply" in message) waiter?.resolve(message.reply);
    else if ("error" in message) waiter?.reject(new (message.expected ? AssayError : Error)(message.error));
    else if (message.running) children.add(message.child);
    else children.delete(message.child);
  });

  async function ask(message: ToWorker | undefined, limitMs: () => number): Promise<Reply> {
    if (death) throw death;
    // Ticks are counted, not time, so that a suspended laptop is not taken for a hang.
    let [lastBeat, quietMs] = [-1, 0];
    const timer = setInterval(() => {
      const beat = Atomics.load(data.heartbeat, BEAT);
      [lastBeat, quietMs] = [beat, beat === lastBeat ? quietMs + TICK_MS : 0];
      if (quietMs >= limitMs()) die(`It did not answer within ${limitMs() / 1000} s: it hangs or loops.`, true);
    }, TICK_MS);
    if (message) worker.postMessage(message);
    return new Promise<Reply>((resolve, reject) => (waiter = { resolve, reject })).finally(() => clearInterval(timer));
  }

  return { ask, end };
}

/** Runs a module, or else the reference, in a worker with its checker, so that a loop can be ended from outside. */
export async function workerExecutor(
  contract: Contract,
  module: string | undefined,
  scratch: string,
  timeoutMs: number,
): Promise<Executor> {
  let heartbeat = createHeartbeat();
  let thread: Thread;
  let closed = false;

  async function start(): Promise<Hello> {
    heartbeat = createHeartbeat();
    thread = startThread({ built: builtOf(contract), module, scratch, heartbeat });
    return (await thread
      .ask(undefined, () => startTimeout(timeoutMs))
      .catch((error: unknown) => {
        thread.end();
        if (!(error instanceof NoReply)) throw error;
        throw new AssayError(
          `${module ?? "The reference"} did not start. ${error.message}${error.stderr && `\n${error.stderr}`}`,
        );
      })) as Hello;
  }

  const limitMs = (): number =>
    heartbeat[OPEN_ENTRY] ? timeoutMs : heartbeat[LAST_ENTRY] ? OWN_WORK_MS : startTimeout(timeoutMs);

  async function run(unit: Unit, hangs: RecordedHang[] = []): Promise<UnitResult> {
    heartbeat[LAST_ENTRY] = 0;
    try {
      return (await thread.ask({ unit, hangs }, limitMs)) as UnitResult;
    } catch (error) {
      if (!(error instanceof NoReply) || closed) throw error;
      const { message, stuck, stderr } = error;
      if (module === undefined || (stuck && !heartbeat[OPEN_ENTRY] && heartbeat[LAST_ENTRY])) {
        throw contract.model.fault(`it seems to loop for ever. ${message}`);
      }
      if (hangs.length >= MOST_HANGS) throw new AssayError(`${module} keeps ending at a different call. ${message}`);
      const hang = { entry: heartbeat[OPEN_ENTRY] || heartbeat[LAST_ENTRY] || 1, message, stuck, output: stderr };
      await start();
      // With a time budget, the second go might stop short of the hang.
      return run("batch" in unit ? { batch: { ...unit.batch, budgetMs: undefined } } : unit, [...hangs, hang]);
    }
  }

  return {
    hello: await start(),
    run,
    async close() {
      closed = true;
      await thread.ask("close", () => CLOSE_MS).catch(() => {});
      thread.end();
    },
  };
}
