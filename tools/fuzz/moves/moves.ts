import { pickWeighted } from "../../json/random.js";
import type { Call } from "../../model/model.js";
import type { Trial } from "../search/simulator.js";
import type { Walk } from "../search/walk.js";
import { sourceOfArguments } from "../values/history.js";
import { respell } from "../values/json.js";
import { atBoundary, nearMiss, sendTwists } from "./boundaries.js";
import { Chooser } from "./choose.js";
import { withExtreme } from "./extremes.js";
import { enable, obstacleTo } from "./prepare.js";
import { readPages } from "./pages.js";
import { makeAll, readEverything, readOperations, readsAhead, readsChangedBy, readsFor } from "./reads.js";
import { repeatWrites } from "./repeat.js";
import { moveClock } from "./waits.js";

const MOST_IDLE_MOVES = 7;
const RARE_TRIES = 3;

/** What a run is made of. Each run has its own habits: how often it waits, retries and reads back. */
export class Moves {
  readonly chooser: Chooser;
  private readonly readRate: number;
  private readonly readsAround: boolean;
  private readonly weights: [weight: number, move: () => void][];

  constructor(
    readonly walk: Walk,
    readsLittle = false,
  ) {
    const { random } = walk;
    this.chooser = new Chooser(walk);
    // A read can repair what a write left undone, such as a lazy expiry, so some runs hardly read.
    this.readRate = random.pick(readsLittle ? [0, 0, 0, 0.15] : [0, 0.05, 0.1, 0.2, 0.4]);
    // What an implementation caches goes stale only if it was read before the write, too.
    this.readsAround = random.chance(readsLittle ? 0.03 : 0.08);
    this.weights = [
      [8, () => this.write()],
      [random.pick([0, 1, 2]), () => this.prepare()],
      [random.pick([0.5, 1, 3]), () => this.retryRefused()],
      [random.pick([1, 2, 5]), () => this.obstruct()],
      [random.pick([1, 3, 6]), () => this.meetBoundary()],
      [random.pick([0.5, 1.5, 4]), () => this.missNarrowly()],
      [random.pick([0.2, 1, 3]), () => moveClock(walk, this.chooser, this.make)],
      [random.pick([0, 0, 2]), () => walk.wait(1)],
      [random.pick([0.3, 1, 3]), () => this.retry()],
      [1, () => this.stretch()],
      [random.pick([0.3, 0.7, 1.5]), () => this.repeat()],
      [random.pick([0.2, 0.5, 2]), () => readPages(walk, this.chooser)],
    ];
  }

  /** Makes up to `count` moves. It stops early in a state where little is left to do. */
  run(count: number): void {
    const { walk } = this;
    for (let [left, idle] = [count, 0]; left > 0 && idle < MOST_IDLE_MOVES; left--) {
      const { progress } = walk;
      // In an empty state there is nothing to wait for, read or repeat.
      if (walk.prefix.depth < 2) this.write();
      else this.step();
      idle = walk.progress > progress || walk.prefix.depth < 4 ? 0 : idle + 1;
    }
  }

  step(): void {
    pickWeighted(this.walk.random, this.weights, ([weight]) => weight)?.[1]();
  }

  /** Makes a call, and reads back as often as this run does. What a rare boundary decides is always read back. */
  readonly make = (trial: Trial | undefined, mark?: number): void => {
    const { walk, chooser } = this;
    if (!trial) return;
    const around =
      this.readsAround && trial.writes ? [readsFor, readsAhead].flatMap((reads) => reads(walk, chooser, trial)) : [];
    makeAll(walk, around);
    if (trial.before === walk.snapshot) sendTwists(walk, trial);
    const made = trial.before === walk.snapshot ? trial : walk.try(trial.call);
    if (!made) return;
    chooser.learnFrom(made);
    const hidden = walk.history.hidden.size;
    const rate = this.readRate * (made.writes ? (walk.rarityOf(made) >= 1 ? 2 : 1) : made.succeeds ? 0 : 0.3);
    const isTelling = made.writes && walk.isAtRareBoundary(made);
    walk.take(made, mark);
    makeAll(walk, isTelling ? [...around, ...readsChangedBy(walk, chooser, made)] : around);
    // Only a read can tell which of several permitted states the implementation is in, or an id that it has not shown.
    const isOpen = walk.history.hidden.size > hidden || (made.writes && made.permitted.length > 2);
    if (isOpen || walk.random.chance(rate)) makeAll(walk, readsFor(walk, chooser, made));
  };

  /** Starts from a call that reached something rare, and tries what lies around it. */
  revisit(call: Call): void {
    const { walk, chooser } = this;
    const roll = walk.random.fraction();
    const base = roll < 0.3 ? chooser.vary(call) : walk.try(call);
    if (!base) return;
    if (roll < 0.3) this.make(base);
    else if (roll < 0.55 && base.succeeds) this.obstruct(base);
    else if (roll < 0.8 && !base.succeeds) this.overcome(base);
    else if (roll < 0.7 || !this.meetBoundaryOf(base)) this.missNarrowly(base);
  }

  write(): void {
    this.make(this.chooser.write());
  }

  /** Makes a call that is refused at first, after the writes that it needs. */
  prepare(): void {
    const { walk, chooser } = this;
    const { knowledge, random } = walk;
    const operation = pickWeighted(random, knowledge.operations, ({ name }) =>
      knowledge.isRead(name) ? 0 : 1 / (knowledge.writesBy(name) + 5),
    );
    const wanted = operation && chooser.repair(chooser.draw(operation, chooser.withExample(operation, chooser.aim())));
    this.overcome(wanted);
  }

  /** Lifts what refused a call, by a cancel, an expiry or the like, and makes it again. That shows whether it was lifted. */
  overcome(refused: Trial | undefined): void {
    const { walk, chooser } = this;
    walk.probe(refused, undefined, 0.2);
    const trial = refused && enable(walk, chooser, refused);
    if (!trial?.succeeds) return walk.probe(trial);
    this.make(trial);
    // A refusal may have used up a part of some allowance, which shows only at its end.
    if (trial.writes && walk.random.chance(0.3)) this.repeat(1);
  }

  /** Tries operations that have a rare rule on what a call names. What refuses one operation often refuses others. */
  tryRareRules(call: Call): void {
    const { walk, chooser } = this;
    const { knowledge, random, history } = walk;
    const leaves = walk.leavesOf(call);
    const source = history.whole.sources.findLast(({ writes }) => writes);
    const entities = [
      ...leaves.flatMap(({ value }) => history.entities.get(value) ?? []),
      ...(source ? history.entitiesOf(source) : []),
    ];
    const operations = knowledge.operations.filter(({ name }) => knowledge.hasRareRule(name));
    for (const operation of random.shuffled(operations).slice(0, RARE_TRIES)) {
      const aim = {
        entity: random.pick(entities),
        source: random.chance(0.5) ? sourceOfArguments(call, leaves) : undefined,
      };
      const trial = chooser.repair(chooser.draw(operation, aim));
      if (trial?.writes && walk.coverage.rarityOf(walk.ownFeaturesOf(trial)) >= 1) this.make(trial);
      else walk.probe(trial, undefined, 0);
    }
  }

  private retryRefused(): void {
    const { walk } = this;
    const rarityOf = ({ rule }: Trial): number => 1 / (walk.knowledge.rateOf(`refused ${rule.id}`).tries + 2) ** 2;
    const earlier = pickWeighted(walk.random, walk.refused, rarityOf);
    if (earlier) walk.knowledge.rateOf(`refused ${earlier.rule.id}`).tries++;
    this.overcome(walk.try(earlier?.call));
  }

  /** Makes a call after a write that bears on it. */
  obstruct(wanted = this.chooser.write(undefined, 1)): void {
    const { walk, chooser } = this;
    const obstacle = wanted && obstacleTo(walk, chooser, wanted);
    if (obstacle) walk.take(obstacle);
    this.make(walk.try(wanted?.call));
  }

  meetBoundary(): void {
    for (let tries = 0; tries < 2 && !this.meetBoundaryOf(this.chooser.propose());) tries++;
  }

  /** Goes one past a limit, and then to the limit itself. False if the call has none. */
  meetBoundaryOf(base: Trial | undefined): boolean {
    const { walk, chooser } = this;
    const trials = base?.before === walk.snapshot ? atBoundary(walk, chooser, base, true) : [];
    const turns = trials.some(({ rule }) => rule !== trials[0]?.rule);
    if (turns || base?.succeeds)
      for (const trial of trials) walk.probe(trial, undefined, trials.some(({ succeeds }) => succeeds) ? 0.6 : 0);
    const writes = trials.filter((trial) => trial.writes);
    // Of two values that are both allowed, the one beside the refusal is the limit.
    const edge = turns && walk.random.chance(0.8) ? writes.find((trial) => trial === trials[1]) : undefined;
    this.make(edge ?? pickWeighted(walk.random, writes, (trial) => walk.rarityOf(trial)));
    return trials.length > 0;
  }

  /** Makes calls that differ in one field from one that succeeds. Careless comparisons let one of them through. */
  missNarrowly(base = this.walk.random.chance(0.75) ? this.chooser.write(undefined, 1) : this.chooser.propose()): void {
    const { walk, chooser } = this;
    let [chosen, mark] = [base, undefined as number | undefined];
    for (let left = walk.random.integer(2, 6); base && left > 0; left--) {
      const miss = nearMiss(walk, chooser, base);
      if (!miss) continue;
      if (!miss.near.writes) {
        if (!walk.simulator.sameAnswer(base, miss.near)) walk.probe(miss.near, miss.mark, 0.1);
      } else if (walk.random.chance(walk.rarityOf(miss.near, miss.mark) / 2)) [chosen, mark] = [miss.near, miss.mark];
    }
    this.make(chosen, mark);
  }

  /** Makes a write with a value that storage may change, such as a long text, and reads it back. */
  stretch(base = this.chooser.write(undefined, 1)): boolean {
    const { walk, chooser } = this;
    const trial = base && withExtreme(walk, base);
    if (!trial || !walk.take(trial)) return false;
    makeAll(walk, readsFor(walk, chooser, trial));
    return true;
  }

  /** Makes an earlier write again, as a client does that never saw the reply, or as one that has changed its mind. */
  retry(): void {
    const { random, history, focus } = this.walk;
    const writes = ((random.chance(0.6) && focus) || history.whole).sources.filter((source) => source.writes);
    const { call } = (random.chance(0.3) ? writes.at(-1) : random.pick(writes)) ?? {};
    const trial = call && this.walk.try({ operation: call.operation, args: respell(random, call.args) as unknown[] });
    if (trial && random.chance(0.4)) this.missNarrowly(trial);
    else this.make(trial);
  }

  /** Makes the last `length` writes again, once or more. */
  repeat(length = this.walk.random.pick([1, 1, 1, 2, 2, 3])): void {
    const { walk, chooser } = this;
    const rounds = walk.random.pick(length > 3 ? [1, 1, 2] : [1, 2, 3, 3, 5, 12]);
    const made = repeatWrites(walk, chooser, length, rounds, (trial) =>
      rounds > 3 ? void walk.take(trial) : this.make(trial),
    );
    // What was made several times fills a list.
    if (made > 0 && walk.random.chance(0.3 * made)) readPages(walk, chooser);
  }

  /** Repeats the last write until lists are longer than a page, and then tries each kind of call on them. */
  fillList(count: number): boolean {
    const { walk, chooser } = this;
    const take = (trial: Trial): void => void walk.take(trial);
    if (repeatWrites(walk, chooser, 1, count, take) < count) return false;
    for (let i = 0; i < 20 * readOperations(walk).length; i++)
      walk.probe(chooser.propose(undefined, readOperations(walk)));
    for (let i = 0; i < 6; i++) readPages(walk, chooser, 0);
    for (const operation of walk.random.shuffled([...walk.knowledge.operations, ...walk.knowledge.operations])) {
      const trial = chooser.repair(chooser.draw(operation, chooser.aim(walk.focus)));
      if (trial?.writes && trial.before === walk.snapshot && walk.take(trial))
        makeAll(walk, readsFor(walk, chooser, trial));
    }
    return true;
  }

  finish(): void {
    readEverything(this.walk, this.chooser);
  }
}
