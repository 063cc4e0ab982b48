import type { Hello } from "../../generated/assay/index.js";
import type { Response } from "../check/entry.js";
import type { Call } from "../model/model.js";
import type { Mode } from "./mode.js";
import { maskByForm } from "./secrets.js";

export const PROTOCOL = 1;
export const DEFAULT_TIMEOUT_MS = 5000;
/** Starting a runtime or compiling a module takes longer than a call. */
export const startTimeout = (timeoutMs: number): number => Math.max(timeoutMs, 15_000);
export const MAX_MESSAGE_BYTES: number = 32 * 1024 * 1024;
export const MAX_MESSAGE_VALUES = 3_500_000;
export const TOO_LARGE = "more than 32 MB, the limit for a message";

/** A timer fires at once if it is set for longer than this, nearly 25 days. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

const DEADLINE_TICKS = 8;

/**
 * Ticks are counted, not time. So when Assay's own process has stood still, one tick is lost, and the reply that came
 * meanwhile is read before the deadline passes.
 */
export function startDeadline(ms: number, expire: () => void): ReturnType<typeof setTimeout> {
  let left = DEADLINE_TICKS;
  const timer = setInterval(
    () => {
      if (--left > 0) return;
      clearInterval(timer);
      expire();
    },
    Math.min(ms / DEADLINE_TICKS, LONGEST_TIMER_MS),
  );
  return timer;
}

export const missedDeadline = (name: string, ms: number): string => `It did not answer ${name} within ${ms / 1000} s.`;

export function settlesInTime(promise: Promise<unknown>, ms: number): Promise<boolean> {
  return new Promise((resolve) => {
    const timer = startDeadline(ms, () => resolve(false));
    const settled = (): void => (clearTimeout(timer), resolve(true));
    promise.then(settled, settled);
  });
}

export interface Answer {
  /** Undefined for an unknown outcome: the call may have taken effect, may yet, or may never. */
  response: Response | undefined;
  /** The call was over as soon as it was made, so nothing overlapped it. */
  atOnce?: boolean;
  /** From a module, the very objects that went in and came out. */
  objects?: { args: unknown; reply: unknown };
}

/** An implementation, however it is reached. A method throws `NoReply` when it hangs or dies. */
export interface Target {
  readonly hello: Hello;
  /** By default it takes Assay's clock, and is emptied for each case. */
  readonly mode?: Mode;
  /** Starts a case: empty, if its mode says so. `dataDir` makes the folder when it is first asked for. */
  reset(now: number, dataDir: () => string): Promise<void>;
  setClock(now: number): Promise<void>;
  /** With `mayHang`, a missed deadline fails this call alone, and the implementation is left running. */
  call(call: Call, mayHang?: boolean): Promise<Answer>;
  /**
   * Ends it without warning. A call in flight gets `NoReply`, or its answer if that was on its way. It throws
   * `Undecidable` unless the implementation is known to have had no chance to clean up.
   */
  kill(): Promise<void>;
  reopen(now: number, dataDir: () => string): Promise<void>;
  /** Tells a watchdog that Assay is at work, in a long search between two calls. */
  keepAlive?(): void;
  close(): Promise<void>;
  /** For a REST service: a shell command that makes the same call, with variables in place of secrets. */
  curl?(call: Call): string;
}

/** The implementation's fault: it fails the case, and the run goes on. */
export class NoReply extends Error {
  constructor(
    message: string,
    /** Trying again is slow or hopeless, so such a failure is not shrunk and not met many times. */
    readonly stuck: boolean,
    readonly stderr: string = "",
  ) {
    super(message);
  }
}

/** Holds a call to a deadline without ending the implementation, which is still answering others. */
export function withDeadline(answer: Promise<Answer>, name: string, ms: number): Promise<Answer> {
  return new Promise((resolve, reject) => {
    const timer = startDeadline(ms, () => reject(new NoReply(missedDeadline(name, ms), true)));
    answer.then(
      (value) => (clearTimeout(timer), resolve(value)),
      (error: unknown) => (clearTimeout(timer), reject(error)),
    );
  });
}

/** Nobody's fault: Assay cannot know what happened, so the case is undecided. The message is the reason. */
export class Undecidable extends Error {}

export const IDLE_CLOSE = "the server closed an idle connection just as a call was sent, which may have arrived";

const TAIL_LENGTH = 2000;

/** The last few lines of a log that may be endless. */
export function createTail(): { add(chunk: Uint8Array | string): void; text(): string } {
  let kept = "";
  return {
    add(chunk) {
      kept += chunk.toString();
      if (kept.length > TAIL_LENGTH) kept = `…${kept.slice(-TAIL_LENGTH)}`;
    },
    text: () => maskByForm(kept.trimEnd().split(/\r?\n/).slice(-12).join("\n")),
  };
}
