import type { Certificate, Result } from "../../generated/assay/index.js";
import { shellWord } from "../run/options.js";

// Every format says these things in the same words.

/** Intl takes longer to load than a short run takes to print. */
export const number = (count: number): string => String(count).replace(/\B(?=(\d{3})+$)/g, ",");

export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${number(count)} ${count === 1 ? noun : plural}`;
}

export function replayCommand({ target }: Certificate, { repro }: Result): string | undefined {
  return repro && `assay replay ${shellWord(repro)} ${target}`.trimEnd();
}

export function verdictSentence({ verdict, calls, results, narrowed }: Certificate): string {
  const count = (status: Result["status"]): number => results.filter((result) => result.status === status).length;
  if (verdict === "conforms")
    return `conforms${narrowed.length > 0 ? " as far as it was run" : ""}: no violation in ${counted(calls, "call")}`;
  if (verdict === "inconclusive") return `inconclusive after ${counted(calls, "call")}`;
  const known = count("known") > 0 ? `, ${number(count("known"))} known from the baseline` : "";
  return `fails: ${counted(count("fail"), known ? "new failure" : "failure")}${known} in ${counted(calls, "call")}`;
}

export function evidenceSentence({ evidence, runtimeEnforcementProven, calls }: Certificate): string {
  const meaning = runtimeEnforcementProven ? `, which means no violation in ${counted(calls, "call")}` : "";
  return `${evidence}; runtimeEnforcementProven: ${runtimeEnforcementProven}${meaning}`;
}

/** How one layer went, such as "74 passed, 2 failed". */
export function layerSentence(results: readonly Result[]): string {
  const words = { pass: "passed", fail: "failed", known: "known", skip: "skipped" } as const;
  const parts = Object.entries(words).flatMap(([status, word]) => {
    const having = results.filter((result) => result.status === status);
    const reasons = status === "skip" ? [...new Set(having.map(({ reason }) => reason))] : [];
    return having.length === 0
      ? []
      : [`${number(having.length)} ${word}${reasons.length > 0 ? ` (${reasons.slice(0, 2).join("; ")})` : ""}`];
  });
  const runs = [...new Map(results.map(({ id, runs = 0 }) => [id, runs])).values()].reduce(
    (sum, each) => sum + each,
    0,
  );
  return parts.join(", ") + (runs > 0 ? `, in ${counted(runs, "run")}` : "");
}
