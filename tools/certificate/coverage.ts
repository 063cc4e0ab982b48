import type { Blocker, Certificate, Result } from "../../generated/assay/index.js";
import type { Contract } from "../contract/contract.js";
import { namesOperation } from "../failure/signature.js";
import type { AnyRule } from "../model/model.js";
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
  /** How many generated calls of an operation each of its rules answered, in their order. */
  const answersOf = (name: string): { rule: AnyRule; calls: number }[] =>
    model.rulesOf(name).map((rule) => ({ rule, calls: tally.generated.get(name)?.answers.get(rule.id) ?? 0 }));
  /** The refusals of an operation's generated calls, by the rules that stand before `before`. */
  function refusalsOf(name: string, before?: string): Blocker[] {
    const answers = answersOf(name);
    const end = before === undefined ? Infinity : answers.findIndex(({ rule }) => rule.id === before);
    return answers
      .filter(({ rule, calls }, i) => i < end && calls > 0 && (before === undefined || rule.kind === "refuse"))
      .map(({ rule, calls }) => ({ rule: rule.id, calls }));
  }
  /** How many generated calls came to a rule, and were answered by a later one. */
  function passedOver(id: string): { passedOver?: number } {
    const later = covered.flatMap(({ name }) => {
      const answers = answersOf(name).filter(({ rule }) => rule.id !== model.reference.malformed?.id);
      const place = answers.findIndex(({ rule }) => rule.id === id);
      return place < 0 ? [] : answers.slice(place + 1);
    });
    const total = later.reduce((sum, { calls }) => sum + calls, 0);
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
