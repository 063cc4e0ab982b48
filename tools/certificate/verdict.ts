import type { Certificate } from "../../generated/assay/index.js";
import { gapsIn } from "./gaps.js";
import { counted, runsOf, undecidedSentence } from "./words.js";

/** A certificate's facts, from which its verdict follows. */
export type Facts = Omit<Certificate, "verdict" | "reasons" | "runtimeEnforcementProven">;

const INTERRUPTED = "The run was interrupted.";
/** Undecided cases, as a share of those that were decided. */
const MOST_UNDECIDED = 0.01;

/** An operation that is known to always fail may be why others never succeed, so it excuses them too. */
export function idleOperations(operations: Facts["operations"]): string[] {
  const idle = operations.filter(({ succeeded }) => succeeded === 0);
  return idle.some(({ baselined }) => baselined)
    ? []
    : idle.map(({ name, unknown }) => {
        const lost = unknown ? ` The outcome of ${counted(unknown, "call")} was unknown.` : "";
        return `The operation ${name} never succeeded.${lost}`;
      });
}

export const tooManyUndecided = (cases: number, results: Facts["results"]): string[] =>
  cases > Math.ceil(MOST_UNDECIDED * runsOf(results)) ? [`Too much is in doubt: ${undecidedSentence(cases)}.`] : [];

/** Why a run with no failure still shows nothing. */
function doubtsAbout(facts: Facts): string[] {
  const { results, narrowed, operations, evidence, calls, interrupted, error, api, undecidedCases = 0 } = facts;
  const undecided = results.filter((result) => result.undecided);
  const doubts = undecided.slice(0, 3).map(({ id, reason }) => `${id} was not decided: ${reason}`);
  if (undecided.length > 3) doubts.push(`${undecided.length - 3} more were not decided.`);
  doubts.push(...tooManyUndecided(undecidedCases, results));
  if (error !== undefined) return [`The run ended early: ${error}`, ...doubts];
  if (interrupted) return [...doubts, INTERRUPTED];
  if (api?.untried)
    return [
      ...doubts,
      `The time ran out before every rule had been tried on every operation, with ${counted(api.untried, "case")} to go. ` +
        "Give the run more --time or none, or fewer operations with --operation.",
    ];
  if (results.every(({ status }) => status === "skip")) {
    const [first] = results;
    return doubts.length > 0 ? doubts : [`Nothing ran: ${first ? first.reason : "no case was chosen"}.`];
  }
  if (evidence === "implementation" && calls === 0) return [...doubts, "The implementation was never called."];
  // A narrowed run need not reach every operation, but an unknown outcome is never taken for a success.
  const idle = idleOperations(narrowed.length > 0 ? operations.filter(({ unknown }) => unknown) : operations);
  return [...doubts, ...idle];
}

export function conclude(facts: Facts): Certificate {
  const { format, contract, contractVersion, contractDigest, implementation, target, seed, evidence, ...rest } = facts;
  const { results, profiles, narrowed, staleBaseline = [] } = facts;
  const lacking = profiles.required.filter((profile) => !profiles.covered.includes(profile));
  const found = lacking.length + staleBaseline.length > 0 || results.some(({ status }) => status === "fail");
  const failed = found && facts.error === undefined;
  const doubts = failed ? (facts.interrupted ? [INTERRUPTED] : []) : doubtsAbout(facts);
  const known = results.some(({ status }) => status === "known");
  const verdict = failed ? "fails" : doubts.length > 0 ? "inconclusive" : known ? "fails" : "conforms";
  const whole =
    profiles.notCovered.length + narrowed.length === 0 &&
    !facts.unjudged &&
    !facts.undecidedCases &&
    !facts.api?.withheld.length &&
    !facts.api?.off.length;
  return {
    format,
    contract,
    contractVersion,
    contractDigest,
    implementation,
    target,
    seed,
    verdict,
    reasons: [...lacking.map((profile) => `The required profile "${profile}" is not covered.`), ...doubts],
    evidence,
    runtimeEnforcementProven:
      verdict === "conforms" && evidence === "implementation" && whole && gapsIn(facts).length === 0,
    ...rest,
  };
}

/** 0: it holds, or every failure is baselined. 1: a finding. 2: it could not be decided. */
export function exitCodeOf({ verdict, reasons, results, staleBaseline = [] }: Certificate): 0 | 1 | 2 {
  if (verdict === "inconclusive") return 2;
  if (staleBaseline.length > 0 || results.some(({ status }) => status === "fail")) return 1;
  return reasons.length > 0 ? 1 : 0;
}
