import { jsonEqual } from "../../json/value.js";
import type { Call } from "../../model/model.js";
import type { Operation } from "../../schema/manifest.js";
import { codeOf, featureOf } from "../search/coverage.js";
import { listLengthOf } from "../search/features.js";
import type { Trial } from "../search/simulator.js";
import { withArgument } from "../search/solve.js";
import type { Walk } from "../search/walk.js";
import { type Entity, sourceOfArguments } from "../values/history.js";
import { pathOf } from "../values/leaves.js";
import type { Chooser } from "./choose.js";

const MOST_AFTER_A_CALL = 3;
const MOST_AT_THE_END = 10;
const MOST_COMPARED = 6;

export const readOperations = ({ knowledge }: Walk): Operation[] =>
  knowledge.operations.filter(({ name }) => knowledge.isRead(name));

function hintedReads(
  { simulator: { model, contract }, knowledge, snapshot }: Walk,
  written?: Call,
): Call[] | undefined {
  const { reads } = model.reference;
  const given = written && contract.isWellFormed(written) ? written : undefined;
  return (reads && model.guard("reads", () => reads(snapshot.state, given)))?.filter(
    (call) => knowledge.operations.some(({ name }) => name === call.operation) && contract.isWellFormed(call),
  );
}

/** A read with each listed value, such as a status or a currency, turned to one that the run has met. */
function withUsedValues({ random, history, knowledge, simulator }: Walk, given: Trial): Trial {
  let read = given;
  for (const leaf of knowledge.leavesOf(given.call)) {
    const listed = history.holders.has(leaf.value) ? undefined : leaf.field.variantOf(leaf.value)?.values;
    const used = listed && random.pick(listed.filter((value) => history.holders.has(value)));
    if (used !== undefined) read = withArgument(simulator, read, pathOf(leaf), used) ?? read;
  }
  return read;
}

/** A read about a thing. One that names another thing of its kind is turned to this one. */
function readOf(
  walk: Walk,
  chooser: Chooser,
  operation: Operation,
  entity: Entity | undefined,
  repairRate: number,
): Trial | undefined {
  const { random, knowledge, history, simulator } = walk;
  const example = random.chance(0.7) ? knowledge.fullReads.get(operation.name)?.args : undefined;
  const aim = { ...chooser.aim(entity), example, source: undefined, verbosity: random.chance(0.8) ? 0.02 : 1 };
  const drawn = chooser.draw(operation, aim);
  const repaired = random.chance(repairRate) ? chooser.repair(drawn, false) : drawn;
  const read = repaired && withUsedValues(walk, repaired);
  const leaves = read && entity ? walk.leavesOf(read.call) : [];
  const other = leaves.find(({ value }) => history.entities.get(value)?.kind === entity?.kind);
  if (!read || !other || leaves.some(({ value }) => value === entity?.key)) return read;
  return withArgument(simulator, read, pathOf(other), entity?.key);
}

/** Reads that the reference accepts, about each of these things in turn. No two show the same. */
function readsAbout(walk: Walk, chooser: Chooser, entities: readonly (Entity | undefined)[], most: number): Trial[] {
  const { random, knowledge, simulator } = walk;
  const reads: Trial[] = [];
  const operations = random.shuffled(readOperations(walk));
  for (const { operation, entity } of entities.flatMap((entity) =>
    operations.map((operation) => ({ operation, entity })),
  )) {
    // Whether this operation has had anything more to show of this kind of thing.
    const rate = knowledge.rateOf(featureOf(codeOf(operation.name), entity?.kind ?? -1, 2));
    if (!random.chance(0.03 + 2 * rate.estimate)) continue;
    const read = readOf(walk, chooser, operation, entity, rate.estimate);
    const alike = reads.filter(({ call }) => call.operation === operation.name);
    const isList = read?.succeeds === true && listLengthOf(simulator.replyOf(read)) >= 0;
    const isNew =
      read?.succeeds === true &&
      !alike.some((other) => jsonEqual(other.call, read.call) || (isList && simulator.sameAnswer(other, read)));
    const isAbout = (): boolean =>
      !entity ||
      operation.params.length === 0 ||
      walk.leavesOf((read as Trial).call).some(({ value }) => value === entity.key);
    rate.note(isNew && isAbout());
    if (isNew && reads.push(read) === most) break;
  }
  return reads;
}

/** Reads of what a call names. After it is made, those of what it changed as well. */
export function readsFor(walk: Walk, chooser: Chooser, { call }: Trial): Call[] {
  const { history } = walk;
  const hinted = hintedReads(walk, call);
  if (hinted) return hinted;
  const source = history.whole.sources.findLast((each) => each.call === call);
  const named = source
    ? history.entitiesOf(source)
    : walk.leavesOf(call).flatMap(({ value }) => history.entities.get(value) ?? []);
  return readsAbout(walk, chooser, walk.random.shuffled([...named, undefined]), MOST_AFTER_A_CALL).map(
    (read) => read.call,
  );
}

/** Reads that name what a write is yet to make, and find nothing. An implementation may remember that too long. */
export function readsAhead(walk: Walk, chooser: Chooser, { call, after }: Trial): Call[] {
  const leaves = walk.leavesOf(call);
  if (leaves.every(({ field, value }) => !field.identifies || walk.history.entities.has(value))) return [];
  const source = sourceOfArguments(call, leaves);
  return readOperations(walk).flatMap((operation) => {
    const read = chooser.draw(operation, { source, verbosity: 0.02 });
    return read && !walk.simulator.sameAnswer(read, walk.try(read.call, after)) ? [read.call] : [];
  });
}

/** The reads whose answers a write has just changed, of anything that the run has met. */
export function readsChangedBy(walk: Walk, chooser: Chooser, { before }: Trial): Call[] {
  const { random, history, simulator } = walk;
  const entities = [undefined, ...random.shuffled([...history.entities.values()]).slice(0, MOST_COMPARED)];
  const changed: Trial[] = [];
  for (const operation of readOperations(walk)) {
    for (const entity of operation.params.length > 0 ? entities : [undefined]) {
      const read = readOf(walk, chooser, operation, entity, 1);
      if (!read || changed.some((other) => simulator.sameAnswer(other, read))) continue;
      if (!simulator.sameAnswer(read, walk.try(read.call, before))) changed.push(read);
    }
  }
  return changed.map(({ call }) => call);
}

export function makeAll(walk: Walk, calls: readonly Call[]): void {
  for (const call of calls) {
    const trial = walk.try(call);
    if (trial) walk.readBack(trial);
  }
}

/** Reads as much of the state as a few calls can. */
export function readEverything(walk: Walk, chooser: Chooser): void {
  const { history } = walk;
  const latestFirst = history.whole.sources.toReversed().flatMap((source) => history.entitiesOf(source));
  const entities = [...new Set(latestFirst)].slice(0, MOST_AT_THE_END);
  makeAll(
    walk,
    hintedReads(walk) ??
      readsAbout(walk, chooser, [...entities.slice(0, 3), undefined, ...entities.slice(3)], MOST_AT_THE_END).map(
        ({ call }) => call,
      ),
  );
}
