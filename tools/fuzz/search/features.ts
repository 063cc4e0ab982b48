import { isObject } from "../../json/value.js";
import type { Operation } from "../../schema/manifest.js";
import type { Entity, History } from "../values/history.js";
import { collectReply, type Leaf } from "../values/leaves.js";
import { isBoundary, isPassedOver } from "./comparisons.js";
import { changesOf } from "./changes.js";
import { codeOf, featureOf } from "./coverage.js";
import type { Knowledge } from "./knowledge.js";
import type { Simulator, Trial } from "./simulator.js";

/** What a call reaches: its rule; the reference's branches under that rule; and what had happened before. */
export type Features = [rule: number[], branches: number[], combinations: number[]];

const LAST_BRANCHES = 10;
const MOST_ENTITIES = 3;

/** The longest list in a reply. */
export function listIn(reply: unknown): readonly unknown[] | undefined {
  if (Array.isArray(reply)) return reply;
  let list: unknown[] | undefined;
  if (isObject(reply))
    for (const key in reply)
      if (Array.isArray(reply[key]) && reply[key].length > (list?.length ?? -1)) list = reply[key];
  return list;
}

export const listLengthOf = (reply: unknown): number => listIn(reply)?.length ?? -1;

const sizeClassOf = (length: number): number => (length < 4 ? length : Math.floor(Math.log2(length)) + 2);

/** Stands for a call's rule and, as a refusal may have several causes, for the condition that decided it. */
export const answerOf = ({ call, rule, succeeds, lastSite }: Trial): number =>
  featureOf(codeOf(call.operation), codeOf(rule.id), succeeds ? 0 : lastSite);

/** `leaves` are those of the call's arguments. */
export function ownFeaturesOf(
  simulator: Simulator,
  trial: Trial,
  leaves: readonly Leaf[],
): [rule: number[], branches: number[]] {
  const { call, permitted, succeeds, writes } = trial;
  const operation = codeOf(call.operation);
  const rules = permitted.map(({ rule }) => featureOf(operation, codeOf(rule.id)));
  const rule = rules[0] as number;
  const branches = trial.deciding.map((branch) =>
    isPassedOver(branch, trial.branches) ? rule : featureOf(rule, 1, branch),
  );
  if (succeeds && !writes) branches.push(featureOf(rule, 2, sizeClassOf(listLengthOf(simulator.replyOf(trial)))));
  if (writes) for (const change of changesOf(trial)) branches.push(featureOf(rule, 13, change));
  for (const { field, value } of succeeds ? leaves : []) {
    const isListed = typeof value === "string" && field.variants[0]?.values !== undefined;
    if (field.depth < 3) branches.push(featureOf(rule, 4, field.id, isListed ? codeOf(value) : value ? 1 : 0));
  }
  return [rules.length === 1 ? rules : [...new Set(rules)], branches];
}

function subjectOf(
  { simulator, fields }: Knowledge,
  history: History,
  trial: Trial,
  given: readonly Leaf[],
): Entity | undefined {
  const leaves: Leaf[] = [];
  const operation = simulator.contract.operations.get(trial.call.operation) as Operation;
  collectReply(leaves, fields.of(operation).result, simulator.replyOf(trial));
  return history.entities.get([...leaves, ...given].find(({ value }) => history.entities.has(value))?.value);
}

export function featuresOf(knowledge: Knowledge, history: History, trial: Trial, leaves: readonly Leaf[]): Features {
  const { succeeds, writes } = trial;
  const [rules, branches] = ownFeaturesOf(knowledge.simulator, trial, leaves);
  const rule = rules[0] as number;
  const boundary = trial.deciding.findLast(isBoundary);
  const combinations = succeeds ? [featureOf(rule, 3, history.whole.last)] : [];
  let [entities, shape] = [0, 0];
  for (const { field, value } of leaves) {
    shape ^= field.id * 31;
    const entity = history.entities.get(value);
    if (!entity || entities++ >= MOST_ENTITIES) continue;
    const place = featureOf(rule, field.id);
    combinations.push(featureOf(place, 5, succeeds ? entity.last : entity.stage));
    if (boundary !== undefined) combinations.push(featureOf(place, 6, entity.stage, boundary));
    if (!succeeds) continue;
    combinations.push(featureOf(place, 7, entity.last, entity.previous));
    if (writes)
      for (const [effect, count] of entity.effects) combinations.push(featureOf(place, 8, effect, Math.min(count, 3)));
  }
  // What a write does may hang on the past of a thing that it does not name, such as the job that a claim gets.
  const subject = writes ? subjectOf(knowledge, history, trial, leaves) : undefined;
  if (subject)
    for (const branch of trial.branches.slice(-LAST_BRANCHES))
      combinations.push(featureOf(rule, subject.stage, branch, 12));
  if (succeeds && !writes) combinations.push(featureOf(rule, 9, shape, branches[trial.branches.length]));
  return [rules, branches, combinations];
}
