import type { BaselineEntry, Certificate, Result } from "../../generated/assay/index.js";
import { visible } from "../failure/table.js";
import { shellWord } from "../io/shell.js";

// Every format says these things in the same words.

/** Intl takes longer to load than a short run takes to print. */
export const number = (count: number): string => String(count).replace(/\B(?=(\d{3})+$)/g, ",");

export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${number(count)} ${count === 1 ? noun : plural}`;
}

const MOST_NAMES = 6;

export function listed(names: readonly string[], total = names.length): string {
  return names.slice(0, MOST_NAMES).join(", ") + (total > MOST_NAMES ? ` and ${number(total - MOST_NAMES)} more` : "");
}

export const countOf = (results: readonly Result[], status: Result["status"]): number =>
  results.filter((result) => result.status === status).length;

export const STATUS_WORDS = { pass: "passed", fail: "failed", known: "known", skip: "skipped" } as const;

export const MARKS = { conforms: "✓", fails: "✗", inconclusive: "?" } as const;

/** Each result of a property repeats the property's runs. */
export function runsOf(results: readonly Result[]): number {
  const byProperty = new Map(results.map(({ id, runs = 0 }) => [id, runs]));
  return [...byProperty.values()].reduce((sum, each) => sum + each, 0);
}

export const undecidedSentence = (cases: number): string =>
  `${counted(cases, "generated case")} ended at a call that could be neither explained nor ruled out`;

export function replayCommand({ target }: Certificate, { repro }: Result): string | undefined {
  return repro && `assay replay ${shellWord(repro)} ${target}`.trimEnd();
}

/** `quote` marks the names of profiles, which are not Assay's own text. */
export function verdictSentence(certificate: Certificate, quote = (name: string): string => `"${name}"`): string {
  const { notCovered } = certificate.profiles;
  if (notCovered.length === 0) return outcomeSentence(certificate);
  const names = listed(notCovered.map((name) => quote(visible(name))));
  return `${outcomeSentence(certificate)}; ${notCovered.length > 1 ? `the profiles ${names} are` : `the profile ${names} is`} not covered`;
}

function outcomeSentence(certificate: Certificate): string {
  const { verdict, calls, results, narrowed, staleBaseline = [], profiles } = certificate;
  if (verdict === "conforms")
    return `conforms${narrowed.length > 0 ? " as far as it was run" : ""}: no violation in ${counted(calls, "call")}`;
  if (verdict === "inconclusive") return `inconclusive after ${counted(calls, "call")}`;
  const [failed, known] = [countOf(results, "fail"), countOf(results, "known")];
  const lacking = profiles.required.filter((profile) => !profiles.covered.includes(profile)).length;
  const causes = [
    failed > 0 && counted(failed, known > 0 ? "new failure" : "failure"),
    known > 0 && counted(known, "known failure"),
    staleBaseline.length > 0 && counted(staleBaseline.length, "stale baseline entry", "stale baseline entries"),
    lacking > 0 && counted(lacking, "missing profile"),
  ];
  return `fails: ${causes.filter(Boolean).join(", ")} in ${counted(calls, "call")}`;
}

export const staleSentence = ({ id, signature }: BaselineEntry): string =>
  `${id} no longer fails with "${signature}". Take it out of the baseline.`;

export function evidenceSentence({ evidence, runtimeEnforcementProven, calls }: Certificate): string {
  const meaning = runtimeEnforcementProven ? `, which means no violation in ${counted(calls, "call")}` : "";
  return `${evidence}; runtimeEnforcementProven: ${runtimeEnforcementProven}${meaning}`;
}

/** How one layer went, such as "74 passed, 2 failed". */
export function layerSentence(results: readonly Result[]): string {
  const parts = Object.entries(STATUS_WORDS).flatMap(([status, word]) => {
    const having = results.filter((result) => result.status === status);
    const reasons = status === "skip" ? [...new Set(having.map(({ reason }) => reason))] : [];
    return having.length === 0
      ? []
      : [`${number(having.length)} ${word}${reasons.length > 0 ? ` (${reasons.slice(0, 2).join("; ")})` : ""}`];
  });
  const runs = runsOf(results);
  return parts.join(", ") + (runs > 0 ? `, in ${counted(runs, "run")}` : "");
}
