import { jsonEqual } from "../../json/value.js";
import type { Call } from "../../model/model.js";
import type { Operation } from "../../schema/manifest.js";
import { codeOf, featureOf } from "../search/coverage.js";
import type { Trial } from "../search/simulator.js";
import type { Walk } from "../search/walk.js";
import type { Entity } from "../values/history.js";
import type { Chooser } from "./choose.js";

const MOST_AFTER_A_CALL = 4;
const MOST_AT_THE_END = 10;
const MOST_PAGES = 4;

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

/** Reads that the reference accepts, about each of these things. */
function readsAbout(walk: Walk, chooser: Chooser, entities: readonly (Entity | undefined)[], most: number): Trial[] {
  const { random, knowledge } = walk;
  const reads: Trial[] = [];
  const pairs = readOperations(walk).flatMap((operation) => entities.map((entity) => ({ operation, entity })));
  for (const { operation, entity } of random.shuffled(pairs)) {
    // Whether this operation has had anything more to show of this kind of thing.
    const rate = knowledge.rateOf(featureOf(codeOf(operation.name), entity?.kind ?? -1, 2));
    if (!random.chance(0.03 + 1.5 * rate.estimate)) continue;
    const example = random.chance(0.7) ? knowledge.fullReads.get(operation.name)?.args : undefined;
    const aim = { ...chooser.aim(entity), example, source: undefined, verbosity: random.chance(0.8) ? 0.02 : 1 };
    const drawn = chooser.draw(operation, aim);
    const read = random.chance(rate.estimate) ? chooser.repair(drawn, false) : drawn;
    const isNew = read?.succeeds === true && !reads.some(({ call }) => jsonEqual(call, read.call));
    rate.note(
      isNew &&
        (!entity ||
          operation.params.length === 0 ||
          walk.leavesOf(read.call).some(({ value }) => value === entity.key)),
    );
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
  return readsAbout(walk, chooser, [...named, undefined], MOST_AFTER_A_CALL).map((read) => read.call);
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
    hintedReads(walk) ?? readsAbout(walk, chooser, [undefined, ...entities], MOST_AT_THE_END).map(({ call }) => call),
  );
}

/** Makes a read, and then goes on with values from its reply, such as a cursor. `between` may write before each page. */
export function readPages(walk: Walk, chooser: Chooser, between: () => void): void {
  const { random, history, simulator, knowledge } = walk;
  // A read that issues a cursor may keep it in the state, and so count as a write.
  const operations = random.chance(0.8) ? readOperations(walk) : knowledge.operations;
  const operation = random.pick(operations.filter(({ params }) => params.length > 0));
  if (!operation) return;
  const firsts = [0, 1, 2].flatMap(
    () => chooser.repair(chooser.draw(operation, { ...chooser.aim(), verbosity: 2 })) ?? [],
  );
  const sizeOf = (trial: Trial): number => walk.rarityOf(trial) + (trial.issued.length > 0 ? 1 : 0);
  let [page] = firsts.filter(({ succeeds }) => succeeds).sort((a, b) => sizeOf(b) - sizeOf(a));
  for (let pages = 0; page && pages < MOST_PAGES; pages++) {
    const { call } = page;
    chooser.learnFrom(page);
    walk.take(page);
    const source = page.writes ? history.whole.sources.at(-1) : history.whole.lastRead;
    const continued = (): Trial | undefined =>
      chooser.draw(operation, { source, example: call.args, fidelity: 10, continues: true });
    const previous: Trial = page;
    const next = [continued(), continued()].find((each) => each?.succeeds && !simulator.sameAnswer(each, previous));
    if (next && random.chance(0.5)) between();
    page = walk.try(next?.call);
  }
}
