import { type Case, DEFAULT_START } from "../cases/case.js";
import { calledIn } from "../check/log.js";
import type { Contract } from "../contract/contract.js";
import type { Plan } from "../fuzz/plan.js";
import { playPlan } from "../fuzz/play.js";
import { Search } from "../fuzz/search/search.js";
import { simulatorOf } from "../fuzz/search/simulator.js";
import { childOf, isObject, jsonEqual } from "../json/value.js";
import { jsonText } from "../json/text.js";
import { outcomesIn } from "../failure/chosen.js";
import { Random } from "../json/random.js";
import { freeze } from "../model/freeze.js";
import { referenceTarget } from "../targets/reference.js";
import type { Target } from "../targets/target.js";
import { Names, type Naming } from "./names.js";
import { withOnly } from "./plans.js";
import { Session, type Sharing } from "./session.js";

const PLANS = 24;
const LONGEST_PLAN = 40;
/** So many cases pile up in one state. */
const CASES_TOGETHER = 8;

/** The rows that `before` has and `after` has not: the items of its lists and the entries of its maps, at any depth. */
function changedRows(before: unknown, after: unknown, depth = 0): unknown[] {
  if (before === after) return [];
  if (Array.isArray(before)) {
    const kept = new Set(Array.isArray(after) ? after : []);
    return before.filter((row) => !kept.has(row) && ![...kept].some((other) => jsonEqual(row, other)));
  }
  if (!isObject(before) || (depth > 0 && !isObject(after))) return [];
  return Object.entries(before).flatMap(([key, child]) => {
    const now = childOf(after, key);
    const isRow = now === undefined || (depth > 0 && typeof child !== "object" && now !== child);
    return isRow ? [[key, child]] : changedRows(child, now, depth + 1);
  });
}

/**
 * The operations that change a case's rows even when another case calls them, with names of its own. Each plan is played
 * alone, so that one which destroys rows is seen even if the one which makes them cannot be shared.
 */
async function destructiveIn(contract: Contract, plans: readonly Plan[], naming: Naming): Promise<Set<string>> {
  const simulator = await simulatorOf(contract);
  const destructive = new Set<string>();
  for (const [index, plan] of plans.entries()) {
    const target = { ...referenceTarget(contract), mode: { resets: false } };
    const harness = { contract, target, nextDataDir: () => () => "", sharing: { naming, shared: [] } };
    const session = await Session.open(harness, DEFAULT_START);
    await playPlan(simulator, plan, session, new Random(index));
    for (const { entry, effect } of session.log.flatMap(calledIn)) {
      const { operation, args, now } = entry;
      if (!effect || changedRows(effect.before, effect.outcome.next).length === 0) continue;
      const names = new Names(contract, naming);
      const call = names.apply({ operation, args: session.names?.plain(args) as unknown[] });
      if (names.unchangeable !== undefined) continue;
      // A call about its own names may sweep away what has expired, and so is asked before anything has.
      const outcomes = outcomesIn(contract, effect.before, { ...call, id: 0, now: names.count > 0 ? 0 : now });
      if (outcomes.some(({ next }) => changedRows(effect.before, next).length > 0)) destructive.add(operation);
    }
  }
  return destructive;
}

/** Plays the plans on a reference that is not emptied between them, and holds each to a model that starts empty. */
async function sharedUnder(contract: Contract, plans: readonly Plan[], naming: Naming): Promise<string[]> {
  const simulator = await simulatorOf(contract);
  const shared = new Set<string>();
  const reference = referenceTarget(contract);
  /** Those of the earlier cases, and of the one in hand. */
  let [tags, ownTag] = [[] as string[], ""];
  const target: Target = {
    ...reference,
    mode: { resets: false },
    reset: (now) => reference.setClock(now),
    async call(call) {
      const before = reference.state();
      const answer = await reference.call(call);
      const changesOthers = (after: unknown): boolean =>
        changedRows(before, after).some((row) => tags.some((tag) => jsonText(row).includes(tag)));
      // A call about its own names may sweep away what has expired, and so is asked again before anything has.
      const isSweep = (): boolean =>
        jsonText(call.args).includes(ownTag) &&
        !outcomesIn(contract, before, { ...call, id: 0, now: 0 }).some(({ next }) => changesOthers(next));
      if (changesOthers(reference.state()) && !isSweep()) shared.add(call.operation);
      return answer;
    },
  };
  const harness = { contract, target, nextDataDir: () => () => "", sharing: { naming, shared: [] } };
  // Each plan follows itself, since equal names are the likeliest to meet.
  for (const [index, plan] of plans.flatMap((each) => [each, each]).entries()) {
    if (index % CASES_TOGETHER === 0) {
      await reference.reset(DEFAULT_START, () => "");
      tags = [];
    }
    const session = await Session.open(harness, DEFAULT_START);
    ownTag = session.names?.tag ?? "";
    await playPlan(
      simulator,
      withOnly(plan, (name) => !shared.has(name)),
      session,
      new Random(index),
    );
    const { stop } = session;
    if (stop?.kind === "violation" && stop.entry) shared.add(stop.entry.operation);
    tags.push(ownTag);
  }
  return [...new Set([...shared, ...(await destructiveIn(contract, plans, naming))])];
}

/** Finds out from the reference how cases can share an implementation, and which operations reach past their own names. */
export async function surveySharing(given: Contract, written: readonly Case[], world: unknown): Promise<Sharing> {
  const contract = { ...given, model: given.fastModel };
  const { model } = contract;
  const operations = [...contract.operations.values()].filter((each) => !contract.isPure(each));
  if (operations.length === 0) return { naming: "all", shared: [] };
  const search = new Search(await simulatorOf(given), {
    seed: 1,
    label: "sharing",
    operations,
    world: freeze(world),
    written,
  });
  const plans = Array.from({ length: PLANS }, () => search.next("history"))
    .filter(({ fault }) => !fault)
    .map((plan) => ({ ...plan, steps: plan.steps.slice(0, LONGEST_PLAN) }));
  const hasKeys = plans
    .flatMap(({ steps }) => steps)
    .every(
      (step) =>
        step.kind !== "call" ||
        !contract.isWellFormed(step.call) ||
        model.keysOf(model.prepare(step.call), step.now).length > 0,
    );
  if (hasKeys && (await sharedUnder(contract, plans, "keys")).length === 0) return { naming: "keys", shared: [] };
  return { naming: "all", shared: await sharedUnder(contract, plans, "all") };
}
