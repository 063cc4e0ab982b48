import { pickWeighted } from "../../json/random.js";
import { jsonEqual, valueAt } from "../../json/value.js";
import type { Call } from "../../model/model.js";
import type { Operation } from "../../schema/manifest.js";
import { listIn } from "../search/features.js";
import type { Trial } from "../search/simulator.js";
import { withArgument } from "../search/solve.js";
import type { Walk } from "../search/walk.js";
import { type Leaf, pathOf } from "../values/leaves.js";
import type { Chooser } from "./choose.js";
import { readOperations } from "./reads.js";

const LONG_PAGE = 10;
const MOST_PAGES = 4;
const WRITE_TRIES = 10;
const NEXT_TRIES = 5;
/** A list of this length has several pages, even once something has left it. */
const WORTH_PAGING = 5;
const PASSES = 4;

const itemsOf = ({ simulator }: Walk, read: Trial | undefined): readonly unknown[] =>
  (read?.succeeds && listIn(simulator.replyOf(read))) || [];

/** Makes a write after which a read's answer is as wanted. It is about what the read shows, or like an earlier write. */
function writeUnder(
  walk: Walk,
  chooser: Chooser,
  read: Call,
  isWanted: (before: Trial, after: Trial) => boolean,
): void {
  const { random, history, knowledge } = walk;
  const source = history.whole.sources.at(-1)?.call === read ? history.whole.sources.at(-1) : history.whole.lastRead;
  const shown = source?.leaves.flatMap(({ value }) => history.entities.get(value) ?? []) ?? [];
  const writing = knowledge.operations.filter(({ name }) => !knowledge.isRead(name) && name !== read.operation);
  const earlier = history.whole.sources.filter(({ writes, call }) => writes && call.operation !== read.operation);
  for (let left = WRITE_TRIES; left > 0 && writing.length > 0; left--) {
    const like = random.chance(0.5) ? random.pick(earlier) : undefined;
    const write = like
      ? chooser.vary(like.call)
      : chooser.repair(chooser.draw(random.pick(writing), chooser.aim(random.pick(shown))), false);
    if (!write?.writes) continue;
    const [before, after] = [
      walk.try(read, { ...walk.snapshot, serial: write.after.serial }),
      walk.try(read, write.after),
    ];
    if (before && after && isWanted(before, after)) return void walk.take(write);
  }
}

/** The numbers that a read has, and those that it may have. A page's size and number are often optional. */
function numbersFor(walk: Walk, chooser: Chooser, { call }: Trial): Leaf[] {
  const fuller = chooser.draw(walk.operationOf(call), { verbosity: 100 })?.call ?? call;
  const leaves = [...walk.leavesOf(call), ...walk.leavesOf(fuller)];
  return walk.random.shuffled(leaves.filter(({ value }) => typeof value === "number"));
}

/** A read with the same arguments but for a number, that shows only the start of its list. */
function shortened(walk: Walk, chooser: Chooser, read: Trial): Trial | undefined {
  const items = itemsOf(walk, read);
  if (items.length < 2) return undefined;
  const size = walk.random.integer(1, Math.min(items.length - 1, 3));
  for (const leaf of numbersFor(walk, chooser, read)) {
    const page = withArgument(walk.simulator, read, pathOf(leaf), size);
    if (jsonEqual(itemsOf(walk, page), items.slice(0, size))) return page;
  }
  return undefined;
}

/** The page after one that has just been read: with a value from its reply, such as a cursor, or a greater number. */
function pageAfter(walk: Walk, chooser: Chooser, page: Trial): Trial | undefined {
  const { history, simulator } = walk;
  const { call } = page;
  const items = itemsOf(walk, page);
  const isNext = (other: Trial | undefined): boolean =>
    other?.succeeds === true &&
    !simulator.sameAnswer(other, page) &&
    (items.length === 0 || !jsonEqual(itemsOf(walk, other)[0] ?? items[0], items[0]));
  const source = page.writes ? history.whole.sources.at(-1) : history.whole.lastRead;
  for (let left = items.length > 0 ? NEXT_TRIES : 2; left > 0; left--) {
    const next = chooser.draw(walk.operationOf(call), { source, example: call.args, fidelity: 30, continues: true });
    if (isNext(next)) return next;
  }
  for (const path of items.length > 0 ? numbersFor(walk, chooser, page).map(pathOf) : []) {
    const given = Number(valueAt(call.args, path) ?? 0);
    const next = [items.length, 1, 2].map((more) => withArgument(simulator, page, path, given + more)).find(isNext);
    if (next) return walk.try(next.call);
  }
  return undefined;
}

/** A later page of a long list may have another default size than the first, and its cursor may not suit another list. */
function readAround(walk: Walk, chooser: Chooser, page: Trial): void {
  const { simulator, random } = walk;
  for (const leaf of random.shuffled([...walk.leavesOf(page.call)])) {
    const isSize = typeof leaf.value === "number";
    const value = isSize ? undefined : chooser.redraw(page, pathOf(leaf));
    const near = withArgument(simulator, page, pathOf(leaf), value);
    if (near?.before !== walk.snapshot) continue;
    if (isSize ? itemsOf(walk, near).length >= LONG_PAGE : !near.writes && random.chance(0.5)) walk.take(near);
  }
}

/** Reads a list page by page. Some pages have a write before them. */
function pageThrough(walk: Walk, chooser: Chooser, whole: Trial, writeRate: number): void {
  const { random, simulator, knowledge } = walk;
  const first = shortened(walk, chooser, whole);
  if (itemsOf(walk, whole).length !== 1) knowledge.pagingOf(whole.call.operation).note(first !== undefined);
  let page: Trial | undefined = (random.chance(0.9) && first) || whole;
  for (let pages = 0; page && pages < MOST_PAGES; pages++) {
    chooser.learnFrom(page);
    walk.take(page);
    const next = pageAfter(walk, chooser, page);
    if (next && pages === 0) readAround(walk, chooser, next);
    if (next && random.chance(writeRate))
      writeUnder(walk, chooser, random.pick([page, page, next]).call, (a, b) => !simulator.sameAnswer(a, b));
    page = walk.try(next?.call);
  }
}

/** Pages through a list about the last write. */
export function readPages(walk: Walk, chooser: Chooser, writeRate = 0.6): void {
  const { random, history, knowledge } = walk;
  // A read that issues a cursor may keep it in the state, and so count as a write.
  const operations = random.chance(0.8) ? readOperations(walk) : knowledge.operations;
  const weightOf = ({ name, params }: Operation): number =>
    Math.min(1, params.length) * knowledge.pagingOf(name).estimate;
  const operation = pickWeighted(random, operations, weightOf);
  if (!operation) return;
  const written = history.whole.sources.findLast(({ writes }) => writes);
  const entities = random.shuffled(written ? history.entitiesOf(written) : []);
  const firsts = [0, 1, 2].flatMap((i) => {
    const aim = { ...chooser.aim(entities[i]), source: written, verbosity: i === 2 ? 2 : 0.3 };
    return chooser.repair(chooser.draw(operation, aim)) ?? [];
  });
  const sizeOf = (trial: Trial): number =>
    walk.rarityOf(trial) + trial.issued.length + Math.min(2, itemsOf(walk, trial).length);
  const [whole] = firsts.filter(({ succeeds }) => succeeds).sort((a, b) => sizeOf(b) - sizeOf(a));
  if (whole) pageThrough(walk, chooser, whole, writeRate);
}

/** Lengthens the list that a read shows, and pages through it a few times. */
export function planPages(walk: Walk, chooser: Chooser, read: Call): void {
  const isLonger = (before: Trial, after: Trial): boolean => itemsOf(walk, after).length > itemsOf(walk, before).length;
  for (let pass = 0; pass < PASSES; pass++) {
    for (let left = 2; left > 0 && itemsOf(walk, walk.try(read)).length < WORTH_PAGING; left--)
      writeUnder(walk, chooser, read, isLonger);
    const whole = walk.try(read);
    if (whole?.succeeds) pageThrough(walk, chooser, whole, 0.7);
  }
}
