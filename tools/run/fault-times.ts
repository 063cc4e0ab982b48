import { setTimeout as sleep } from "node:timers/promises";
import { memoised } from "../json/memo.js";

/** When one fault started and was stopped. The main thread runs its commands, and a worker's calls read this. */
export interface FaultTimes {
  name: string;
  /** Epoch milliseconds, or 0 until then. The memory is shared between threads. */
  times: BigInt64Array;
}

/** Clients are at work, the fault is started, they have worked under it for long enough, and it has been stopped. */
const MOMENTS = ["working", "started", "exercised", "healed"] as const;
type Moment = (typeof MOMENTS)[number];

export const createFaultTimes = (name: string): FaultTimes => ({
  name,
  times: new BigInt64Array(new SharedArrayBuffer(MOMENTS.length * BigInt64Array.BYTES_PER_ELEMENT)),
});

export const mark = ({ times }: FaultTimes, moment: Moment): void =>
  void Atomics.store(times, MOMENTS.indexOf(moment), BigInt(Date.now()));

/** Infinity until then. */
export const timeOf = ({ times }: FaultTimes, moment: Moment): number =>
  Number(Atomics.load(times, MOMENTS.indexOf(moment))) || Infinity;

const POLL_MS = 5;

/** Many cases wait for one moment, and share one timer. */
const watchersOf = memoised((fault: FaultTimes) =>
  memoised(async (moment: Moment) => {
    while (Math.min(timeOf(fault, moment), timeOf(fault, "healed")) === Infinity) await sleep(POLL_MS);
  }),
);

/** Settles once the fault is started or, if it has been, once it is stopped. */
export const nextChangeOf = (fault: FaultTimes): Promise<void> =>
  watchersOf(fault)(timeOf(fault, "started") === Infinity ? "started" : "healed");

/** A rule's `healedAt` for a call that was open from one time to another. */
export function healedAtFor(fault: FaultTimes, sentAt: number, returnedAt: number): number {
  const [started, healed] = [timeOf(fault, "started"), timeOf(fault, "healed")];
  if (returnedAt < started) return -Infinity;
  return sentAt > healed ? healed : Infinity;
}
