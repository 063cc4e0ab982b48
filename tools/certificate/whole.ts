import type { BaselineEntry, Certificate } from "../../generated/assay/index.js";
import { failAmbiguous, type Sight, staleEntries } from "./baseline.js";
import { mergeOperations } from "./merge.js";
import { idleOperations, tooManyUndecided } from "./verdict.js";
import { staleSentence } from "./words.js";

/** What only runs of one case each together show: a baseline entry that is stale or fits too much, an idle operation, or too many undecided cases. */
export function faultsOfWhole(
  certificates: readonly Certificate[],
  entries: readonly BaselineEntry[],
  sight: Sight,
): string[] {
  const results = certificates.flatMap((each) => each.results);
  const known = results.filter(({ status }) => status === "known");
  const hasFailed = results.some(({ status }) => status === "fail");
  failAmbiguous(results);
  const ambiguous = known.flatMap(({ status, failure }) => (status === "fail" ? (failure?.notes.slice(-1) ?? []) : []));
  return [
    ...new Set(ambiguous),
    ...staleEntries(entries, results, sight).map(staleSentence),
    ...tooManyUndecided(
      certificates.reduce((sum, { undecidedCases = 0 }) => sum + undecidedCases, 0),
      results,
    ),
    ...(sight.whole && !hasFailed ? idleOperations(mergeOperations(certificates)) : []),
  ];
}
