import { pickWeighted } from "../../json/random.js";
import { valueAt, withValueAt } from "../../json/value.js";
import type { Call } from "../../model/model.js";
import type { Operation } from "../../schema/manifest.js";
import { codeOf, featureOf } from "../search/coverage.js";
import { listLengthOf } from "../search/features.js";
import type { Rate } from "../search/knowledge.js";
import type { Snapshot, Trial } from "../search/simulator.js";
import { flip, type Redraw, withArgument } from "../search/solve.js";
import type { Walk } from "../search/walk.js";
import { type Aim, ArgumentGenerator, EXACT } from "../values/arguments.js";
import { fieldAt } from "../values/fields.js";
import { drawByHint, drawValid } from "../values/hints.js";
import type { Entity } from "../values/history.js";
import { pathOf } from "../values/leaves.js";
import { drawScalar } from "../values/scalars.js";

const REPAIRS = 5;
const FULLER_TRIES = 4;
/** After this many draws in a row that break the schemas, the reference's `draw` is wrong, not unlucky. */
const MALFORMED_IN_A_ROW = 500;
/** How often an argument is tested, under each rule, for whether the answer depends on it. */
const LESSONS = 6;

/** Finds calls for one run. Each run has its own mix of operations, since a fault that one hides shows without it. */
export class Chooser {
  private readonly mix: Map<Operation, number>;
  private readonly loyalty: number;
  private readonly verbosity: number;

  constructor(private readonly walk: Walk) {
    const { random, knowledge } = walk;
    this.mix = new Map(knowledge.operations.map((operation) => [operation, random.pick([0.1, 1, 1, 1, 1, 1, 3, 3])]));
    this.loyalty = random.pick([0.3, 0.6, 0.85]);
    this.verbosity = random.pick([0.3, 1, 1, 3]);
  }

  /** Mostly the thing that the last write was about, since faults come of several calls on one thing. */
  aim(entity?: Entity): Aim {
    const { random, history, focus } = this.walk;
    entity ??= random.chance(this.loyalty) ? focus : undefined;
    if (entity) return { entity, source: random.chance(0.25) ? random.pick(entity.sources) : undefined };
    const source = random.pick(history.whole.sources);
    entity = source && history.subjectOf(source, random);
    return { entity, source: entity && random.chance(0.6) ? undefined : source };
  }

  readonly redraw: Redraw = ({ call, before }, path) => {
    const { knowledge, palette, history, random } = this.walk;
    const field = fieldAt(knowledge.fields.of(this.walk.operationOf(call)).params, call.args, path);
    const old = valueAt(call.args, path);
    for (let tries = 0; field && tries < 3; tries++) {
      const variant = typeof old === "string" && random.chance(0.4) ? field.variantOf(old) : undefined;
      const value = variant
        ? drawScalar(palette, field, variant, true)
        : new ArgumentGenerator(knowledge, palette, history, before.now, this.aim()).valueOf(field, false);
      if (value !== old) return value;
    }
    return undefined;
  };

  /** A call as it is drawn, which may well be refused. */
  draw(operation: Operation, aim: Aim, snapshot: Snapshot = this.walk.snapshot): Trial | undefined {
    const { walk } = this;
    const { knowledge, palette, history, random, simulator } = walk;
    if (simulator.model.reference.draw?.[operation.name]) return walk.try(this.hinted(operation, snapshot), snapshot);
    const verbosity = aim.verbosity ?? this.verbosity;
    const generator = new ArgumentGenerator(knowledge, palette, history, snapshot.now, { ...aim, verbosity });
    const call = { operation: operation.name, args: generator.argumentsOf(operation) };
    let trial = walk.try(call, snapshot);
    knowledge.ways.note(generator.choices, trial !== undefined && this.isUseful(trial));
    if (!trial || simulator.progressOf(trial) < 0) {
      // The schema ties fields together in a way that drawing them one by one missed.
      const args = operation.params
        .slice(0, Math.max(call.args.length, 1))
        .map(({ definition }, i) =>
          simulator.contract.is(definition, call.args[i])
            ? call.args[i]
            : drawValid(simulator.contract, random, definition),
        );
      trial = walk.try({ operation: operation.name, args }, snapshot);
    }
    return trial;
  }

  /** Changes a refused call until it succeeds, as far as it can. Rare refusals on the way are made. */
  repair(first: Trial | undefined, probes = true): Trial | undefined {
    const { walk } = this;
    const { simulator, random, knowledge } = walk;
    let trial = first;
    for (let tries = 0; trial && !trial.succeeds && !trial.writes && tries < REPAIRS; tries++) {
      // Some refusals are about the state, and no argument gets past them.
      const rate = knowledge.rateOf(trial.rule.id);
      if (!random.chance(0.1 + 3 * rate.estimate)) break;
      const next = flip(simulator, random, trial, { redraw: this.redraw }) ?? this.changeOne(trial);
      const gain = next ? simulator.progressOf(next) - simulator.progressOf(trial) : -1;
      if (next) rate.note(gain > 0);
      if (probes && gain !== 0) walk.probe(gain > 0 ? trial : next, undefined, 0);
      if (gain >= 0) trial = next;
    }
    return trial;
  }

  /** A call that succeeds if one can be found. It favours what has seldom been done to a thing at its present stage. */
  propose(given?: Aim, operations = this.walk.knowledge.operations, snapshot = this.walk.snapshot): Trial | undefined {
    const { random, knowledge, history } = this.walk;
    let [chosen, total] = [undefined as { operation: Operation; aim: Aim; rate: Rate } | undefined, 0];
    for (const aim of given ? [given] : [this.aim(), this.aim(), this.aim(random.pick(history.recent))]) {
      const { stage, kind } = aim.entity ?? history.whole;
      for (const operation of operations) {
        const rate = knowledge.rateOf(featureOf(codeOf(operation.name), stage, kind));
        const writes = knowledge.isRead(operation.name) ? knowledge.mostWrites : knowledge.writesBy(operation.name);
        const done = (rate.wins + 4) * (1 + (history.writes.get(operation.name) ?? 0));
        const weight = ((this.mix.get(operation) ?? 1) * (0.003 + rate.estimate)) / (Math.sqrt(done) * (writes + 10));
        if (random.fraction() * (total += weight) < weight) chosen = { operation, aim, rate };
      }
    }
    if (!chosen) return undefined;
    const { operation, aim, rate } = chosen;
    const drawn = this.draw(operation, random.chance(0.5) ? this.withExample(operation, aim) : aim, snapshot);
    if (drawn && !drawn.succeeds && random.chance(1 / (rate.tries + 1))) this.learnFrom(drawn);
    const trial = this.repair(drawn);
    rate.note(trial !== undefined && this.isUseful(trial));
    return trial;
  }

  /** A call much like this one. */
  vary(call: Call): Trial | undefined {
    const { walk } = this;
    return this.repair(this.draw(walk.operationOf(call), { ...this.aim(), example: call.args, fidelity: EXACT }));
  }

  /** The arguments with a part that they left out. */
  withOptionalPart({ call, before }: Trial): unknown[] | undefined {
    const { walk } = this;
    const given = walk.leavesOf(call).map(({ field }) => field);
    const other = this.draw(
      walk.operationOf(call),
      { ...this.aim(), example: call.args, fidelity: 1, verbosity: 30 },
      before,
    )?.call;
    const added = other && walk.random.pick(walk.leavesOf(other).filter(({ field }) => !given.includes(field)));
    if (!added) return undefined;
    const path = pathOf(added).filter((_, i, all) => i === 0 || valueAt(call.args, all.slice(0, i)) !== undefined);
    return withValueAt(call.args, path, valueAt(other.args, path)) as unknown[];
  }

  /** The write with an optional part, if that reaches something rarer. Such a part often names an earlier thing. */
  fuller(write: Trial): Trial {
    const { walk } = this;
    const rate = walk.knowledge.rateOf(`fuller ${write.call.operation}`);
    for (let left = FULLER_TRIES; left > 0 && walk.random.chance(3 * rate.estimate); left--) {
      const args = this.withOptionalPart(write);
      rate.note(args !== undefined);
      const trial = args && this.repair(walk.try({ ...write.call, args }));
      if (trial?.writes && walk.rarityOf(trial) > walk.rarityOf(write)) return trial;
    }
    return write;
  }

  /** The rarest of a few writes. */
  write(operations = this.walk.knowledge.operations, count = 2): Trial | undefined {
    const { walk } = this;
    let [best, most] = [undefined as Trial | undefined, 0];
    for (let tries = 0, found = 0; tries < 3 * count && found < count; tries++) {
      const trial = this.propose(undefined, operations);
      if (!trial?.writes) walk.probe(trial);
      else if (this.isWorthMaking(trial)) {
        const rarity = (0.02 + walk.rarityOf(trial)) * (0.5 + walk.random.fraction());
        if (rarity > most) [best, most] = [trial, rarity];
        found += rarity >= 1.5 ? count : 1;
      }
    }
    return best;
  }

  /** Finds out which arguments a call's answer depends on, and credits the fields that their values came from. */
  learnFrom(trial: Trial): void {
    const { walk } = this;
    const { knowledge, history, simulator, palette } = walk;
    if (walk.prefix.confusing || palette.names.confusing) return;
    for (const leaf of walk.leavesOf(trial.call)) {
      const { field, value } = leaf;
      const holders = history.holders.get(value);
      const variant = holders && field.variantOf(value);
      if (!variant || variant.values) continue;
      if (trial.writes && holders.has(field)) field.novelty.needless++;
      const rate = knowledge.rateOf(featureOf(codeOf(trial.rule.id), field.id, 1));
      if (rate.tries >= LESSONS && !walk.random.chance(LESSONS / (4 * rate.tries))) continue;
      // A text of the same length, so that a limit on its size is not taken for a lookup.
      const alike = typeof value === "string" && `${value.slice(0, -1)}${value.endsWith("q") ? "z" : "q"}`;
      const unknown = alike && field.accepts(alike) ? alike : drawScalar(palette, field, variant, true);
      const other = withArgument(simulator, trial, pathOf(leaf), unknown);
      const matters = trial.writes
        ? other !== undefined && other.rule !== trial.rule
        : other !== undefined && !simulator.sameAnswer(trial, other);
      rate.note(matters);
      if (!matters) continue;
      if (!trial.writes && other?.writes) field.novelty.needed++;
      field.identifies = true;
      if (!trial.succeeds) continue;
      knowledge.affinity.credit(field, holders);
      for (const holder of holders) holder.identifies ||= knowledge.affinity.of(field, holder) > 0.5;
    }
  }

  withExample(operation: Operation, aim: Aim): Aim {
    const { random, knowledge } = this.walk;
    const kept = [...(knowledge.examples.get(operation.name)?.values() ?? [])];
    const chosen = pickWeighted(random, kept, ({ count }) => 1 / (count + 3));
    return { ...aim, example: chosen && random.pick(chosen.args), fidelity: random.pick([1, 3, 10, EXACT]) };
  }

  /** What always succeeds would crowd out the rest, and is often what ends a thing for good. */
  private isWorthMaking(trial: Trial): boolean {
    const { knowledge, random, history } = this.walk;
    const { operation } = trial.call;
    const isMaking = trial.issued.length > 0 || this.walk.leavesOf(trial.call).some(({ field }) => field.mustBeNew);
    if (history.whole.sources.length === 0 || (isMaking && (history.writes.get(operation) ?? 0) < 2)) return true;
    return random.chance(this.walk.rarityOf(trial) + (knowledge.usualWrites + 5) / (knowledge.writesBy(operation) + 5));
  }

  /** It writes, or is a read that shows something. */
  private isUseful(trial: Trial): boolean {
    const { knowledge, simulator, random } = this.walk;
    const { operation, args } = trial.call;
    if (trial.writes || !trial.succeeds || !knowledge.isRead(operation)) return trial.writes;
    const length = listLengthOf(simulator.replyOf(trial));
    const full = knowledge.fullReads.get(operation);
    if (length > 0 && (!full || length > full.length || random.chance(0.01)))
      knowledge.fullReads.set(operation, { args, length });
    return length !== 0;
  }

  private changeOne(trial: Trial): Trial | undefined {
    const leaf = this.walk.random.pick(this.walk.leavesOf(trial.call));
    const value = leaf && this.redraw(trial, pathOf(leaf));
    return value === undefined ? undefined : withArgument(this.walk.simulator, trial, pathOf(leaf), value);
  }

  private hinted({ name }: Operation, { state, now }: Snapshot): Call | undefined {
    const { simulator, palette, knowledge } = this.walk;
    const { contract, model } = simulator;
    const args = drawByHint(contract, model, name, palette, { state, now, world: knowledge.world });
    if (!args) return undefined;
    const call = { operation: name, args };
    const rate = knowledge.rateOf(`draw ${name}`);
    rate.note(model.reference.malformed !== undefined || contract.isWellFormed(call));
    if (rate.wins > 0 || rate.tries < MALFORMED_IN_A_ROW) return call;
    throw model.fault(`the draw for ${name} breaks the schemas: ${contract.malformation(call)}`);
  }
}
