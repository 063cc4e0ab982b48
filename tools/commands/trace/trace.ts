import { DEFAULT_SKEW_MS } from "../../check/entry.js";
import { type Again, FIRST_PASS, type LogPass } from "../../check/log-checker.js";
import type { Contract } from "../../contract/contract.js";
import { loadContract } from "../../contract/load.js";
import { AssayError } from "../../io/error.js";
import { ReferenceFault } from "../../model/fault.js";
import { eventsIn } from "./events.js";
import { Judge } from "./judge.js";
import type { TraceResult } from "./result.js";
import { type HistorySource, openHistory } from "./source.js";

export type { TraceResult };

export interface TraceOptions {
  /** `own` if the implementation read its own clock during each call. By default, what the contract says. */
  clock?: "own" | "virtual";
  /** How far that clock may be from the times in the log. A `clock` line in the log overrides both. */
  skewMs?: number;
  /** A folder in which to write a page with a timeline, if the history fails. */
  out?: string;
  onProgress?(progress: { calls: number }): void;
}

async function judgeOnce(
  contract: Contract,
  source: HistorySource,
  pass: LogPass,
  options: TraceOptions,
): Promise<TraceResult | Again> {
  const judge = new Judge(contract, pass);
  const { result } = judge;
  const { clock = contract.model.reference.clock, skewMs = DEFAULT_SKEW_MS } = options;
  for await (const events of eventsIn(contract, source, clock === "own" ? skewMs : undefined)) {
    for (const event of events) {
      try {
        const end = judge.take(event);
        if (end) return end === "ended" ? result : end;
      } catch (error) {
        if (!(error instanceof ReferenceFault)) throw error;
        throw new AssayError(`${error.message}\nIt was judging ${source.name}:${event.line}.`);
      }
    }
    options.onProgress?.(result);
  }
  if (result.calls > result.lost) return result;
  throw new AssayError(`${source.name}: no call in it returns, so there is nothing to judge.`);
}

/** Judges a recorded history, a JSON Lines file or `-` for standard input, as it streams. */
export async function trace(name: string, history: string, options: TraceOptions = {}): Promise<TraceResult> {
  const contract = await loadContract(name);
  const page = options.out === undefined ? undefined : (await import("./page.js")).openPage(contract.name, options.out);
  const source = openHistory(history);
  try {
    let end = await judgeOnce(contract, source, FIRST_PASS, options);
    while ("pass" in end) end = await judgeOnce(contract, source, end.pass, options);
    return end.failure && page ? { ...end, page: page.write(end, source.name) } : end;
  } finally {
    source.close();
  }
}
