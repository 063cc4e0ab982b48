import type { Failure } from "../../../generated/assay/index.js";
import { loadContract } from "../../contract/load.js";
import { AssayError } from "../../io/error.js";
import type { Entry } from "../../check/entry.js";
import { ReferenceFault } from "../../model/fault.js";
import { type Happening, happeningsIn, nameOfHistory } from "./events.js";
import { firstFailure, type Stretch } from "./first.js";
import { createJudge, type Ending } from "./judge.js";

/** How often, in lines, the judge lets go of the past. */
const REVIEW_EVERY = 1000;

export interface TraceOptions {
  onProgress?(progress: { calls: number }): void;
}

export interface TraceResult {
  format: 1;
  contract: string;
  verdict: "conforms" | "fails" | "inconclusive";
  /** Calls up to the verdict, and those of them that never returned. */
  calls: number;
  lost: number;
  /** The first line that cannot be explained, or at which the search ran out. */
  line?: number;
  failure?: Failure;
  /** The line of each call among the failure's steps. */
  stepLines?: number[];
  reason?: string;
}

const returnsLater = ({ response }: Entry): boolean => response !== undefined;

/** Judges a recorded history, a JSON Lines file or `-` for standard input, as it streams. */
export async function trace(name: string, history: string, options: TraceOptions = {}): Promise<TraceResult> {
  const contract = await loadContract(name);
  const judge = createJudge(contract);
  const result: TraceResult = { format: 1, contract: contract.name, verdict: "conforms", calls: 0, lost: 0 };
  /** The history since the oldest call that has yet to return. */
  let stretches: Stretch[] = [{ start: judge.position(), happenings: [] }];
  let nextReview = REVIEW_EVERY;
  let found: Ending | undefined;
  let awaited = new Set<Entry>();

  function review(line: number): void {
    judge.review(line);
    const start = judge.position();
    const oldest = start.open.find(returnsLater)?.id ?? line;
    const needed = stretches.filter(({ happenings }) => (happenings.at(-1)?.line ?? 0) >= oldest);
    stretches = [...needed, { start, happenings: [] }];
    nextReview = line + REVIEW_EVERY;
  }

  function count(happening: Happening, step: 1 | -1): void {
    if (happening.kind !== "call") return;
    result.calls += step;
    if (!happening.entry.response) result.lost += step;
  }

  function take(happening: Happening): Ending | undefined {
    if (!found && happening.line >= nextReview) review(happening.line);
    stretches.at(-1)?.happenings.push(happening);
    count(happening, 1);
    if (!found) {
      found = judge.take(happening);
      if (found?.verdict !== "fails") return found;
      awaited = new Set(judge.position().open.filter(returnsLater));
      return awaited.size === 0 ? found : undefined;
    }
    if (happening.kind === "return") awaited.delete(happening.entry);
    if (awaited.size > 0) return undefined;
    const first = firstFailure(contract, stretches, found);
    for (const each of stretches.at(-1)?.happenings ?? []) if (each.line > first.line) count(each, -1);
    return first;
  }

  for await (const happenings of happeningsIn(contract, history)) {
    for (const happening of happenings) {
      try {
        const ending = take(happening);
        if (ending) return { ...result, ...ending };
      } catch (error) {
        if (!(error instanceof ReferenceFault)) throw error;
        throw new AssayError(`${error.message}\nIt was judging ${nameOfHistory(history)}:${happening.line}.`);
      }
    }
    options.onProgress?.(result);
  }
  if (result.calls > result.lost) return { ...result, ...found };
  throw new AssayError(`${nameOfHistory(history)}: no call in it returns, so there is nothing to judge.`);
}
