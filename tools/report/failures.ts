import type { Failure, Result } from "../../generated/assay/index.js";
import { type Group, grouped } from "../json/grouped.js";

export type Failed = Result & { failure: Failure };

/** One fault tends to fail many cases. In each group the shortest is first. */
export function failuresByRule(results: readonly Result[], status: "fail" | "known"): Group<Failed>[] {
  const failed = results.filter((each): each is Failed => each.status === status && each.failure !== undefined);
  return grouped(failed, ({ failure: { rule, signature } }) =>
    rule.startsWith("assay.") ? signature.split(",", 1).join() : rule,
  ).map((group) => group.sort((a, b) => a.failure.steps.length - b.failure.steps.length));
}
