import { type Case, DEFAULT_START } from "../cases/case.js";
import type { Contract } from "../contract/contract.js";
import type { Plan } from "../fuzz/plan.js";
import { playPlan } from "../fuzz/play.js";
import { Search } from "../fuzz/search/search.js";
import { simulatorOf } from "../fuzz/search/simulator.js";
import { fingerprint } from "../json/fingerprint.js";
import { jsonText } from "../json/text.js";
import { outcomesIn } from "../failure/chosen.js";
import { Random } from "../json/random.js";
import { freeze } from "../model/freeze.js";
import { referenceTarget } from "../targets/reference.js";
import type { Target } from "../targets/target.js";
import type { Naming } from "./names.js";
import { withOnly } from "./plans.js";
import { Session, type Sharing } from "./session.js";

const PLANS = 40;
const LONGEST_PLAN = 60;
/** So many cases pile up in one state. */
const CASES_TOGETHER = 8;

/** Stands for the objects of a state that hold a name with one of these tags. */
function fingerprintOfTagged(value: unknown, tags: readonly string[]): number {
  if (typeof value !== "object" || value === null) return 0;
  const isTagged = (text: unknown): boolean => typeof text === "string" && tags.some((tag) => text.includes(tag));
  if (!Array.isArray(value) && Object.values(value).some(isTagged)) return fingerprint(value);
  return Object.entries(value).reduce(
    (sum, [key, child]) =>
      sum + (isTagged(key) || isTagged(child) ? fingerprint([child]) : fingerprintOfTagged(child, tags)),
    0,
  );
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
        after !== before && fingerprintOfTagged(before, tags) !== fingerprintOfTagged(after, tags);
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
  return [...shared];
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
