import type { Call } from "../../model/model.js";
import { lastOf, replay, type Scenario, type Step } from "../search/scenario.js";
import type { Scenarios } from "../search/scenarios.js";
import type { Trial } from "../search/simulator.js";
import { flip } from "../search/solve.js";
import type { Walk } from "../search/walk.js";
import { withTwin } from "./copies.js";
import { edited } from "./edits.js";
import type { Moves } from "./moves.js";
import { towardsNew } from "./towards-new.js";
import { readPages } from "./pages.js";
import { toBoundary } from "./to-boundary.js";

const FLIPS_AT_THE_END = 3;
const TWINS_TRIED = 3;

/** Makes all of a scenario's calls but the last, and gives that as it then fares. */
function playUpToLast(walk: Walk, scenario: Scenario, make: (trial: Trial) => void): Trial | undefined {
  for (let rest = scenario; rest.length > 0;) {
    const [step, ...others] = rest as [Step, ...Step[]];
    walk.wait(step.waitMs, step.trial.call);
    const trial = walk.again(step.trial);
    if (!trial || others.length === 0) return trial;
    make(trial);
    // A read that issues a cursor shifts the ids that follow.
    const isShifted = walk.snapshot.serial !== step.trial.after.serial;
    rest = isShifted ? replay(walk.simulator, walk.random, walk.snapshot, others) : others;
  }
  return undefined;
}

/** Plays a scenario and some calls near its last, and sometimes goes on. That call stays as it is if `isExact`. */
function play(moves: Moves, scenario: Scenario, isExact: boolean): void {
  const { walk, chooser } = moves;
  const { random } = walk;
  const last = playUpToLast(walk, scenario, moves.make);
  if (!last) return;
  if (!last.writes) moves.make(last);
  for (let left = FLIPS_AT_THE_END; left > 0 && last.before === walk.snapshot; left--)
    walk.probe(flip(walk.simulator, random, last, { redraw: chooser.redraw, anywhere: true }));
  const base = last.succeeds ? last : chooser.repair(walk.try(last.call));
  if (!base?.succeeds && random.chance(0.4)) moves.overcome(walk.try(last.call));
  const { depth } = walk.prefix;
  if (base?.succeeds && !isExact && random.chance(0.4)) moves.meetBoundaryOf(base);
  if (base?.writes && walk.prefix.depth === depth && (isExact || !moves.stretch(walk.try(base.call))))
    moves.make(isExact || random.chance(0.6) ? base : chooser.fuller(base));
  moves.tryRareRules(last.call);
  const roll = random.fraction();
  if (roll < 0.25) moves.repeat(random.chance(0.6) ? scenario.length : random.integer(1, scenario.length));
  else if (roll < 0.4) moves.run(4);
  else if (roll < 0.5) readPages(walk, chooser);
}

/** A scenario at a boundary that no run has been at. One that gives none is not asked again. */
function unseenBoundary(walk: Walk, { unexplored }: Scenarios): Scenario | undefined {
  const [first] = unexplored;
  const scenario = replay(walk.simulator, walk.random, walk.snapshot, first ?? []);
  const edge = scenario.length > 0 ? toBoundary(walk, scenario, { onlyNew: true }) : undefined;
  if (!edge) unexplored.shift();
  return edge;
}

/** Plays a scenario with edits: towards something new if it can, and else with other values or at a boundary. */
export function planVariation(moves: Moves, scenarios: Scenarios, chosen: Scenario): void {
  const { walk } = moves;
  const { random } = walk;
  const unseen = random.chance(0.4) ? unseenBoundary(walk, scenarios) : undefined;
  if (unseen) return play(moves, unseen, true);
  const found = towardsNew(moves, chosen);
  if (found) return play(moves, found, true);
  const plain = edited(moves, chosen);
  const edge = random.chance(0.6) ? toBoundary(walk, plain) : undefined;
  play(moves, edge ?? plain, edge !== undefined);
}

/** The scenario with a twin whose last call gets in the way of the scenario's own, if it has one. */
function withRival(walk: Walk, scenario: Scenario): Scenario | undefined {
  for (let left = scenario.length > 1 ? TWINS_TRIED : 0; left > 0; left--) {
    const steps = withTwin(walk, scenario, undefined, true);
    const [twin, last] = steps?.slice(-2).map(({ trial }) => trial) ?? [];
    if (!twin?.writes || last?.call.operation !== twin.call.operation || last.rule === lastOf(scenario).rule) continue;
    if (walk.try(last.call, twin.before)?.writes) return steps;
  }
  return undefined;
}

/** Plays all of a scenario but its last call, and gives that. Some come with a rival that has been prepared as it has. */
export function leadUpTo(moves: Moves, chosen: Scenario): Call[] {
  const { walk } = moves;
  const rivalled = walk.random.chance(0.4) ? withRival(walk, chosen) : undefined;
  const last = playUpToLast(walk, rivalled?.slice(0, -1) ?? edited(moves, chosen), (trial) => void walk.take(trial));
  return last ? [last.call, ...(rivalled ? [lastOf(rivalled).call] : [])] : [];
}
