import { pickWeighted } from "../../json/random.js";
import { codeOf, featureOf } from "../search/coverage.js";
import type { Trial } from "../search/simulator.js";
import { crossingsOf, withArgument } from "../search/solve.js";
import type { Walk } from "../search/walk.js";
import { EXACT } from "../values/arguments.js";
import { type Entity, sourceOfArguments } from "../values/history.js";
import { pathOf } from "../values/leaves.js";
import type { Chooser } from "./choose.js";
import { deadlinesAhead, turningPoints } from "./waits.js";

const TRIES = 5;
const MOST_WRITES = 3;

/** The things that a call names, and those that were first or last written with them. */
function neighboursOf(walk: Walk, { call }: Trial): Entity[] {
  const { history } = walk;
  const named = walk.leavesOf(call).flatMap(({ value }) => history.entities.get(value) ?? []);
  return [
    ...named,
    ...named.flatMap(({ sources }) =>
      [...sources.slice(0, 1), ...sources.slice(-1)].flatMap((source) => history.entitiesOf(source)),
    ),
  ];
}

/** A write after which a refused call gets further. `amount` is tried for its numbers, as a deposit before a payment. */
function enablerOf(walk: Walk, chooser: Chooser, refused: Trial, amount?: number): Trial | undefined {
  const { random, knowledge, simulator } = walk;
  const leaves = walk.leavesOf(refused.call);
  const entities = neighboursOf(walk, refused);
  const source = sourceOfArguments(refused.call, leaves);
  const rateOf = (operation: string) => knowledge.rateOf(featureOf(codeOf(refused.rule.id), codeOf(operation), 3));
  const writing = knowledge.operations.filter(({ name }) => !knowledge.isRead(name));
  for (let tries = 0; tries < TRIES; tries++) {
    const operation = pickWeighted(random, writing, ({ name }) => rateOf(name).estimate ** 2 / (rateOf(name).wins + 1));
    if (!operation || !random.chance(0.15 + 4 * rateOf(operation.name).estimate)) return undefined;
    const aim = { entity: random.pick(entities), source: random.chance(0.5) ? source : undefined };
    let write = chooser.repair(chooser.draw(operation, aim), false);
    const number = write && random.pick(walk.leavesOf(write.call).filter(({ value }) => typeof value === "number"));
    if (write && number && amount !== undefined)
      write = withArgument(simulator, write, pathOf(number), amount * random.pick([1, 2, 3])) ?? write;
    const then = write?.writes ? walk.try(refused.call, write.after) : undefined;
    const helps = then !== undefined && simulator.progressOf(then) > simulator.progressOf(refused);
    rateOf(operation.name).note(helps);
    if (helps) return write;
  }
  return undefined;
}

/** Waits until a refused call gets further, if it ever does. */
function waitFor(walk: Walk, refused: Trial): boolean {
  const { simulator, snapshot, random } = walk;
  const helps = (now: number): boolean => {
    const then = walk.try(refused.call, { ...snapshot, now });
    return then !== undefined && simulator.progressOf(then) > simulator.progressOf(refused);
  };
  const instant = [
    ...deadlinesAhead(walk).slice(0, 4),
    ...turningPoints(walk, refused)
      .slice(0, 3)
      .flatMap((time) => [time, time + 1]),
  ].find(helps);
  if (instant !== undefined) walk.wait(instant - snapshot.now + random.pick([0, 0, 0, 1]), refused.call);
  return instant !== undefined;
}

/** Makes the writes and waits that a refused call needs, as far as it can find them. Gives the call as it then fares. */
export function enable(walk: Walk, chooser: Chooser, refused: Trial, amount?: number): Trial | undefined {
  let trial: Trial | undefined = refused;
  for (let writes = 0; trial && !trial.succeeds && writes < MOST_WRITES; writes++) {
    const waited = walk.random.chance(0.4) && waitFor(walk, trial);
    const write = waited ? undefined : enablerOf(walk, chooser, trial, amount);
    if (!waited && !(write && walk.take(write))) break;
    trial = walk.try(refused.call);
  }
  return trial;
}

/**
 * A write after which a call that now succeeds fares in a rarer way, or meets one of its limits exactly. That reaches
 * comparisons which no argument of the call moves, such as that of a refund with what is left to refund from.
 */
export function obstacleTo(walk: Walk, chooser: Chooser, wanted: Trial): Trial | undefined {
  const { random, knowledge, simulator } = walk;
  const entities = neighboursOf(walk, wanted);
  const rateOf = (operation: string) => knowledge.rateOf(featureOf(codeOf(wanted.rule.id), codeOf(operation), 5));
  const writing = knowledge.operations.filter(({ name }) => !knowledge.isRead(name));
  const after = (write: Trial | undefined): Trial | undefined =>
    write?.writes ? walk.try(wanted.call, write.after) : undefined;
  let [best, most] = [undefined as Trial | undefined, 0];
  const hasRare = knowledge.hasRareRule(wanted.call.operation);
  for (let tries = 0; tries < (hasRare ? 8 : 3) && most < 1; tries++) {
    const entity = random.pick(entities);
    // What was once done to a thing, done again, often takes the place that the call needs.
    const earlier = random.chance(0.3) ? random.pick(entity?.sources ?? [])?.call : undefined;
    const operation = earlier
      ? walk.operationOf(earlier)
      : pickWeighted(random, writing, (each) => rateOf(each.name).estimate + 0.02);
    const aim = { entity, example: earlier?.args, fidelity: EXACT };
    let write = operation && chooser.repair(chooser.draw(operation, aim), false);
    let then = after(write);
    if (!operation || !write || !then) continue;
    const [plain, number] = [
      write,
      random.pick(walk.leavesOf(write.call).filter(({ value }) => typeof value === "number")),
    ];
    const writeWith = (value: number): Trial | undefined =>
      number && withArgument(simulator, plain, pathOf(number), value);
    const quantity = number && { value: number.value as number, at: (value: number) => after(writeWith(value)) };
    const crossing = quantity && random.pick(crossingsOf(simulator, then, quantity));
    const exact = crossing && writeWith(crossing.value + random.integer(-1, 1));
    if (exact?.writes) [write, then] = [exact, after(exact) ?? then];
    const bears = exact?.writes === true || then.rule !== wanted.rule;
    rateOf(operation.name).note(bears);
    const rarity = walk.rarityOf(then) + (bears ? 0.05 * random.fraction() : 0);
    if (rarity > most) [best, most] = [write, rarity];
  }
  return best;
}
