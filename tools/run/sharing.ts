import { type Case, DEFAULT_START } from "../cases/case.js";
import { calledIn } from "../check/log.js";
import type { Contract } from "../contract/contract.js";
import type { Plan } from "../fuzz/plan.js";
import { playPlan } from "../fuzz/play.js";
import { Search } from "../fuzz/search/search.js";
import { simulatorOf } from "../fuzz/search/simulator.js";
import { jsonText } from "../json/text.js";
import { outcomesIn } from "../failure/chosen.js";
import { Random } from "../json/random.js";
import { freeze } from "../model/freeze.js";
import { referenceTarget } from "../targets/reference.js";
import type { Target } from "../targets/target.js";
import type { Names, Naming } from "./names.js";
import { changedRows, couldChangeOthers, type Sharing } from "./others.js";
import { withOnly } from "./plans.js";
import { Session } from "./session.js";

const PLANS = 24;
const LONGEST_PLAN = 40;
/** So many cases pile up in one state. */
const CASES_TOGETHER = 8;

/**
 * Plays each plan alone, so that an operation which destroys rows is seen even if the one which makes them cannot be
 * shared. Gives those operations, and a state after each rule that wrote.
 */
async function playedAlone(
  contract: Contract,
  plans: readonly Plan[],
  naming: Naming,
): Promise<{ reaching: string[]; others: unknown[] }> {
  const simulator = await simulatorOf(contract);
  const [destructive, looking, safe] = [new Set<string>(), new Set<string>(), new Set<string>()];
  const states = new Map<unknown, unknown>();
  for (const [index, plan] of plans.entries()) {
    const target = { ...referenceTarget(contract), mode: { resets: false } };
    const harness = { contract, target, nextDataDir: () => () => "", sharing: { naming, shared: [] } };
    const session = await Session.open(harness, DEFAULT_START);
    await playPlan(simulator, plan, session, new Random(index));
    for (const { entry, effect } of session.log.flatMap(calledIn)) {
      const { operation, now } = entry;
      const writes = effect !== undefined && effect.outcome.next !== effect.before;
      if (writes) states.set(effect.outcome.rule, effect.outcome.next);
      // Of an operation that mostly keeps to its names, a call that only looks further is left out by itself.
      if (!effect || (!writes && safe.has(operation))) continue;
      const reaches = couldChangeOthers(contract, session.names as Names, entry, { state: effect.before, now }, []);
      if (!reaches) safe.add(operation);
      else (writes ? destructive : looking).add(operation);
    }
  }
  return {
    reaching: [...destructive, ...[...looking].filter((name) => !safe.has(name))],
    others: [...states.values()],
  };
}

/** Plays the plans on a reference that is not emptied between them, and holds each to a model that starts empty. */
async function sharedUnder(contract: Contract, plans: readonly Plan[], naming: Naming): Promise<Sharing> {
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
  const { reaching, others } = await playedAlone(contract, plans, naming);
  return { naming, shared: [...new Set([...shared, ...reaching])], others };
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
  const byKeys = hasKeys ? await sharedUnder(contract, plans, "keys") : undefined;
  return byKeys?.shared.length === 0 ? byKeys : sharedUnder(contract, plans, "all");
}
