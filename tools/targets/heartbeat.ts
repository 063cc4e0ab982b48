import { NoReply, type Target } from "./target.js";

/** Memory that a worker shares with its watchdog, which can read it even while the worker loops. */
export type Heartbeat = Int32Array;
/** Rises whenever the module is entered or left. */
export const BEAT = 0;
/** The number, within the unit, of the last entry into the module. */
export const LAST_ENTRY = 1;
/** The number of the oldest entry that has not returned, or 0. */
export const OPEN_ENTRY = 2;
/** Set by the watchdog when the run is interrupted. The module is then entered no more. */
export const INTERRUPTED = 3;

export const createHeartbeat = (): Heartbeat => new Int32Array(new SharedArrayBuffer(4 * Int32Array.BYTES_PER_ELEMENT));

/**
 * An entry into the module that ended an earlier worker. Units are deterministic, so a new worker does the unit again
 * and fails there instead of entering. That recovers the history without a message for each call.
 */
export interface RecordedHang {
  entry: number;
  message: string;
  stuck: boolean;
  output: string;
}

export interface Monitor {
  watch(target: Target): Target;
  beginUnit(hangs: readonly RecordedHang[]): void;
  /** Says that the thread is running, though it neither enters nor leaves the module. */
  beat(): void;
}

export function createMonitor(heartbeat: Heartbeat): Monitor {
  let hangs: readonly RecordedHang[] = [];
  let count = 0;
  const open: number[] = [];

  function beat(): void {
    heartbeat[OPEN_ENTRY] = open[0] ?? 0;
    Atomics.add(heartbeat, BEAT, 1);
  }

  async function enter<Result>(run: () => Promise<Result>): Promise<Result> {
    if (Atomics.load(heartbeat, INTERRUPTED)) throw new NoReply("It was stopped.", true);
    const entry = ++count;
    const hang = hangs.find((each) => each.entry === entry);
    if (hang) throw new NoReply(hang.message, hang.stuck, hang.output);
    heartbeat[LAST_ENTRY] = entry;
    open.push(entry);
    beat();
    try {
      return await run();
    } finally {
      open.splice(open.indexOf(entry), 1);
      beat();
    }
  }

  return {
    watch: (target) => ({
      ...target,
      keepAlive: beat,
      reset: (now, dataDir) => enter(() => target.reset(now, dataDir)),
      reopen: (now, dataDir) => enter(() => target.reopen(now, dataDir)),
      call: (call, mayHang) => enter(() => target.call(call, mayHang)),
    }),
    beat,
    beginUnit(given) {
      [hangs, count] = [given, 0];
    },
  };
}
