import type { Hello } from "../../generated/assay/index.js";
import type { Response } from "../check/entry.js";
import type { Call } from "../model/model.js";

export const PROTOCOL = 1;
export const DEFAULT_TIMEOUT_MS = 5000;
/** Starting a runtime or compiling a module takes longer than a call. */
export const startTimeout = (timeoutMs: number): number => Math.max(timeoutMs, 15_000);
export const MAX_MESSAGE_BYTES: number = 32 * 1024 * 1024;

export interface Answer {
  response: Response;
  /** The call was over as soon as it was made, so nothing overlapped it. */
  atOnce?: boolean;
  /** From a module, the very objects that went in and came out. */
  objects?: { args: unknown; reply: unknown };
}

/** An implementation, however it is reached. A method throws `NoReply` when it hangs or dies. */
export interface Target {
  readonly hello: Hello;
  /** Starts empty. `dataDir` makes the folder when it is first asked for. */
  reset(now: number, dataDir: () => string): Promise<void>;
  setClock(now: number): Promise<void>;
  call(call: Call): Promise<Answer>;
  /** Ends it without warning. A call in flight gets `NoReply`, or its answer if that was on its way. */
  kill(): Promise<void>;
  reopen(now: number, dataDir: () => string): Promise<void>;
  close(): Promise<void>;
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

/** The last few lines of a stream that may be endless. */
export function createTail(): { add(chunk: Uint8Array | string): void; text(): string } {
  let kept = "";
  return {
    add: (chunk) => void (kept = (kept + chunk.toString()).slice(-2000)),
    text: () => kept.trimEnd().split(/\r?\n/).slice(-12).join("\n"),
  };
}
