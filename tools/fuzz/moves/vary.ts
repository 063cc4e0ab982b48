import { pickWeighted } from "../../json/random.js";
import type { Call } from "../../model/model.js";
import { codeOf, featureOf } from "../search/coverage.js";
import { answerOf } from "../search/features.js";
import type { Rate } from "../search/knowledge.js";
import { differenceOf, Effect, effectOf, lastOf, replay, type Scenario, type Step } from "../search/scenario.js";
import { type Scenarios, shapeOf } from "../search/scenarios.js";
import type { Trial } from "../search/simulator.js";
import { flip, sitesThatDiffer } from "../search/solve.js";
import type { Walk } from "../search/walk.js";
import { type Change, withAddedWait, withAddedWrite, withOtherArgument, withRenewal } from "./changes.js";
import { edited } from "./edits.js";
import type { Moves } from "./moves.js";
import { readPages } from "./reads.js";
import { toBoundary } from "./to-boundary.js";

const TRIES_A_RUN = 14;
const EDITS_TRIED = 5;
const MOST_CHANGES = 5;
const FLIPS_AT_THE_END = 3;
const [WAIT, ARGUMENT, RENEWAL] = [0, 1, 2];

/**
 * Plays a scenario with changes on the way: a write or a wait between two of its steps, or another argument in one.
 * Most deep faults are a plain scenario in which one more thing happened, such as a new price between order and refund.
 */
class Variation {
  private readonly done: Step[] = [];
  private readonly shape: number;
  private changes = 0;
  private isAtBoundary = false;

  constructor(
    private readonly moves: Moves,
    private readonly scenarios: Scenarios,
    private rest: Scenario,
  ) {
    this.shape = shapeOf(rest);
  }

  /** It tries about so many changes, and takes those whose like has seldom been played. */
  play(tries: number): void {
    const { walk } = this.moves;
    const share = tries / this.rest.length;
    while (this.rest.length > 0) {
      this.tryChanges(share * (this.done.length === 0 ? 0.25 : this.rest.length === 1 ? 1.5 : 1));
      // What happens during a wait may come at its start, in its middle or at its end.
      for (const part of [walk.random.fraction(), 1]) {
        const [next, ...others] = this.rest as [Step, ...Step[]];
        if (next.waitMs === 0) break;
        const ms = Math.ceil(part * next.waitMs);
        walk.wait(ms, ms === next.waitMs ? next.trial.call : undefined);
        this.rest = [{ ...next, waitMs: next.waitMs - ms }, ...others];
        this.tryChanges(share / 2);
      }
      this.makeNext();
    }
  }

  private makeNext(): void {
    const { moves, done } = this;
    const { walk } = moves;
    const [step, ...others] = this.rest as [Step, ...Step[]];
    walk.wait(step.waitMs, step.trial.call);
    const trial = walk.try(step.trial.call);
    this.rest = others;
    if (!trial) return;
    done.push({ waitMs: trial.before.now - (done.at(-1)?.trial ?? trial).before.now, trial });
    if (others.length === 0) return this.end(trial);
    moves.make(trial);
    // A read that issues a cursor shifts the ids that follow.
    if (walk.snapshot.serial !== step.trial.after.serial)
      this.rest = replay(walk.simulator, walk.random, walk.snapshot, others);
  }

  /** Makes the last call and some near it, and sometimes goes on. */
  private end(last: Trial): void {
    const { moves, done } = this;
    const { walk, chooser } = moves;
    const { random } = walk;
    if (!last.writes) moves.make(last);
    for (let left = FLIPS_AT_THE_END; left > 0 && last.before === walk.snapshot; left--)
      walk.probe(flip(walk.simulator, random, last, { redraw: chooser.redraw, anywhere: true }));
    const base = last.succeeds ? last : chooser.repair(walk.try(last.call));
    if (!base?.succeeds && random.chance(0.4)) moves.overcome(walk.try(last.call));
    const isFree = this.changes > 0 && !this.isAtBoundary;
    const { depth } = walk.prefix;
    if (base?.succeeds && isFree && random.chance(0.4)) moves.meetBoundaryOf(base);
    if (base?.writes && walk.prefix.depth === depth && !(isFree && moves.stretch(walk.try(base.call))))
      moves.make(base);
    moves.tryRareRules(last.call);
    const roll = random.fraction();
    if (roll < 0.25) moves.repeat(random.chance(0.6) ? done.length : random.integer(1, done.length));
    else if (roll < 0.4) moves.run(4);
    else if (roll < 0.5) readPages(walk, chooser);
  }

  private tryChanges(mean: number): void {
    const { random } = this.moves.walk;
    for (let left = 2 * mean * random.fraction(); random.chance(left) && this.changes < MOST_CHANGES; left--)
      this.tryChange();
  }

  /** Favours a kind of change that is possible here, has bearing on the last call, and is still being taken. */
  private tryChange(): void {
    const { moves, done, rest } = this;
    const { random, knowledge } = moves.walk;
    const place = featureOf(codeOf(done.at(-1)?.trial.rule.id ?? ""), codeOf((rest[0] as Step).trial.rule.id), 15);
    const [goal, operation] = [answerOf(lastOf(rest)), codeOf(lastOf(rest).call.operation)];
    const possibleOf = (code: number): Rate => knowledge.rateOf(featureOf(place, code));
    const takenOf = (code: number): Rate => knowledge.rateOf(featureOf(place, code, goal));
    const bearingOf = (code: number): Rate => knowledge.rateOf(featureOf(operation, code, 19));
    const makers = new Map([[ARGUMENT, () => withOtherArgument(moves, rest)]]);
    if (done.length > 0) {
      makers.set(WAIT, () => withAddedWait(moves, rest)).set(RENEWAL, () => withRenewal(moves, done, rest));
      for (const write of knowledge.operations.filter(({ name }) => knowledge.writesBy(name) > 0))
        makers.set(codeOf(write.name), () => withAddedWrite(moves, write, done, rest));
    }
    const weightOf = (code: number): number =>
      possibleOf(code).estimate * takenOf(code).estimate ** 2 * (0.25 + bearingOf(code).estimate);
    const code = pickWeighted(random, [...makers.keys()], weightOf) as number;
    const change = makers.get(code)?.();
    possibleOf(code).note(change !== undefined);
    if (!change) return takenOf(code).note(false);
    const effect = this.effectOf(change);
    if (change.replaces === lastOf(rest)) bearingOf(code).note(effect !== Effect.None);
    takenOf(code).note(this.take(change, effect, place));
  }

  private effectOf({ steps, replaces }: Change): Effect {
    const { simulator, random } = this.moves.walk;
    const effect = differenceOf(simulator, replaces, lastOf(steps));
    const { added, trial } = steps[0] as Step;
    return effect === Effect.Reply && added === "call" && trial.issued.length > 0
      ? effectOf(simulator, random, steps)
      : effect;
  }

  private take({ kind, target, steps, replaces }: Change, effect: Effect, place: number): boolean {
    const { walk } = this.moves;
    const { random, coverage, simulator } = walk;
    const { variations } = this.scenarios;
    const last = lastOf(steps);
    const coarse = featureOf(answerOf(replaces), kind, effect, answerOf(last));
    const [near, exact] = [featureOf(coarse, place), featureOf(coarse, place, this.shape, target)];
    const novelty = variations.rarityOf([coarse, near]) + 0.3 * variations.rarityOf([exact]);
    const isRelated = effect !== Effect.None || target !== 0;
    if (!random.chance((isRelated ? 1 : 0.25) * novelty + coverage.rarityOf(walk.ownFeaturesOf(last)))) return false;
    variations.count([coarse, near, exact]);
    const { added } = steps[0] as Step;
    const isTelling = added !== undefined && effect > (added === "call" ? Effect.None : Effect.Reply);
    if (isTelling && variations.countOf(coarse) === 1) this.scenarios.offer([...this.done, ...this.timed(steps)]);
    // What a change adds to a sum, or takes from it, shows at the limit of that sum.
    const sites = effect === Effect.None ? [] : sitesThatDiffer(simulator, replaces, last);
    const edge =
      sites.length > 0 && random.chance(effect === Effect.Answer ? 0.4 : 0.8)
        ? toBoundary(walk, steps, { after: { sites, kind } })
        : undefined;
    this.rest = (edge?.scenario ?? steps).map(({ waitMs, trial }) => ({ waitMs, trial }));
    this.isAtBoundary ||= edge !== undefined;
    // A later change could hide what this one shows.
    this.changes = edge || (effect === Effect.Answer && random.chance(0.5)) ? MOST_CHANGES : this.changes + 1;
    return true;
  }

  /** The steps, with the part of the first one's wait that has passed. */
  private timed([first, ...others]: Scenario): Scenario {
    const { trial } = first as Step;
    return [
      { ...(first as Step), waitMs: trial.before.now - (this.done.at(-1)?.trial ?? trial).before.now },
      ...others,
    ];
  }
}

/** A scenario at a boundary that no run has been at. One that gives none is not asked again. */
function unseenBoundary(walk: Walk, { unexplored }: Scenarios): Scenario | undefined {
  const [first] = unexplored;
  const scenario = replay(walk.simulator, walk.random, walk.snapshot, first ?? []);
  const edge = scenario.length > 0 ? toBoundary(walk, scenario, { onlyNew: true }) : undefined;
  if (!edge) unexplored.shift();
  return edge?.scenario;
}

/** Edits a scenario as a whole, and then plays it with changes on the way. */
export function planVariation(moves: Moves, scenarios: Scenarios, chosen: Scenario): void {
  const { walk } = moves;
  const { random, knowledge, coverage } = walk;
  const unseen = random.chance(0.4) ? unseenBoundary(walk, scenarios) : undefined;
  if (unseen) return new Variation(moves, scenarios, unseen).play(0);
  const hasRare = knowledge.hasRareRule(lastOf(chosen).call.operation);
  // Trying an edit costs much less than playing it, so the way to an unreached rule is looked for among several.
  for (let left = knowledge.isNearUnreached(lastOf(chosen)) ? EDITS_TRIED : 1; left > 0; left--) {
    const plain = edited(moves, scenarios, chosen);
    if (plain.length === 0) return;
    const edge = random.chance(hasRare ? 0.7 : 0.5) ? toBoundary(walk, plain) : undefined;
    const scenario = edge?.scenario ?? plain;
    if (left > 1 && !edge?.isNew && coverage.rarityOf(walk.ownFeaturesOf(lastOf(scenario))) < 1) continue;
    // A change on the way could move the call off a boundary that is yet to be seen.
    return new Variation(moves, scenarios, scenario).play(edge?.isNew ? 0 : TRIES_A_RUN * (hasRare ? 2 : 1));
  }
}

/** Plays all of a scenario but its last call, and gives that. */
export function leadUpTo(moves: Moves, scenarios: Scenarios, chosen: Scenario): Call | undefined {
  const { walk } = moves;
  const scenario = edited(moves, scenarios, chosen);
  for (const [i, { waitMs, trial }] of scenario.entries()) {
    walk.wait(waitMs, trial.call);
    const made = i < scenario.length - 1 ? walk.try(trial.call) : undefined;
    if (made && !walk.take(made)) break;
  }
  return scenario.at(-1)?.trial.call;
}
