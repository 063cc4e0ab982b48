import type { Blocker, Certificate, Result } from "../../generated/assay/index.js";
import type { Contract } from "../contract/contract.js";
import { namesOperation } from "../failure/signature.js";
import type { Operation } from "../schema/manifest.js";
import type { Tally } from "../run/tally.js";
import { mergeBlockers } from "./gaps.js";

/** What a tally says of the covered operations and their rules. */
export function coverageOf(
  { model }: Contract,
  covered: readonly Operation[],
  tally: Tally,
  results: readonly Result[],
): Pick<
  Certificate,
  "calls" | "overlappingCalls" | "crashes" | "undecidedCases" | "operations" | "rules" | "lifecycle"
> {
  /** The refusals of an operation's generated calls, by the rules that stand before `before`. */
  function refusalsOf(name: string, before?: string): Blocker[] {
    const ids = model.rulesOf(name).map(({ id }) => id);
    return [...(tally.generated.get(name)?.refusals ?? [])]
      .filter(([id]) => before === undefined || ids.indexOf(id) < ids.indexOf(before))
      .map(([rule, calls]) => ({ rule, calls }));
  }
  /** How many calls came to a rule, and were answered by a later one. */
  function passedOver(id: string): { passedOver?: number } {
    const counts = covered.flatMap(({ name }) => {
      const rules = model.rulesOf(name);
      const place = rules.findIndex((rule) => rule.id === id);
      const countOf = (later: (typeof rules)[number]): number | undefined =>
        (later.kind === "rule" ? tally.rules : tally.generated.get(name)?.refusals)?.get(later.id);
      return place < 0 ? [] : rules.slice(place + 1).map(countOf);
    });
    const total = counts.reduce((sum: number, count) => sum + (count ?? 0), 0);
    return total > 0 ? { passedOver: total } : {};
  }
  const rules = new Map(covered.flatMap(({ name }) => model.rulesOf(name)).map((rule) => [rule.id, rule]));
  const transitions = [...tally.transitions].sort().map(([key, count]) => {
    const [from, to] = JSON.parse(key) as [string | null, string];
    return { from, to, count };
  });
  const known = results.filter(({ status }) => status === "known");
  const isBaselined = (name: string): boolean =>
    known.some(({ failure, signature = "" }) => failure?.operation === name || namesOperation(signature, name));
  const { lifecycle } = model.reference;
  return {
    calls: tally.calls,
    overlappingCalls: tally.overlappingCalls,
    crashes: tally.crashes,
    ...(tally.undecidedCases > 0 && { undecidedCases: tally.undecidedCases }),
    operations: covered.map(({ name }) => ({
      name,
      calls: 0,
      succeeded: 0,
      wrote: 0,
      ...tally.operations.get(name),
      ...(tally.unknown.has(name) && { unknown: tally.unknown.get(name) }),
      generated: tally.generated.get(name)?.succeeded ?? 0,
      ...(!tally.generated.get(name)?.succeeded && mergeBlockers(refusalsOf(name))),
      ...(isBaselined(name) && { baselined: true as const }),
    })),
    rules: [...rules.values()].map(({ id, sentence, kind }) => ({
      id,
      sentence,
      reached: tally.rules.get(id) ?? 0,
      ...(kind === "may" && { optional: true as const }),
      ...(!tally.rules.has(id) && passedOver(id)),
      ...(!tally.rules.has(id) && mergeBlockers(covered.flatMap(({ name }) => refusalsOf(name, id)))),
    })),
    lifecycle: lifecycle && { name: lifecycle.name, transitions },
  };
}
