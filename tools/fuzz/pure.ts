import { type Case, callsIn, DEFAULT_START, stateCall, unroll } from "../cases/case.js";
import { CaseMistake } from "../cases/mistake.js";
import { pathOf, patchesBetween } from "../cases/patch.js";
import { resolve } from "../cases/template.js";
import type { Contract } from "../contract/contract.js";
import { Random } from "../json/random.js";
import { valueAt, withValueAt } from "../json/value.js";
import { partsOf } from "../json/walk.js";
import type { Call } from "../model/model.js";
import type { Operation } from "../schema/manifest.js";
import { atBoundary, nearMiss } from "./moves/boundaries.js";
import { Chooser } from "./moves/choose.js";
import { type ArgumentFault, argumentFaultsOf, malformedCall } from "./moves/malformed.js";
import type { Plan } from "./plan.js";
import { codeOf, Coverage, featureOf } from "./search/coverage.js";
import { Knowledge } from "./search/knowledge.js";
import type { SearchOptions } from "./search/search.js";
import { FailedTrial, FIRST_SERIAL, type Simulator, type Trial } from "./search/simulator.js";
import { Walk } from "./search/walk.js";
import { EXACT } from "./values/arguments.js";
import { HORIZON_MS } from "./values/instants.js";

const TRIES = 3;
/** After this many tries with no call, the reference's `draw` is wrong, not unlucky. */
const MOST_TRIES = 100;
const CALLS_A_PALETTE = 20;

interface Example {
  trial: Trial;
  depth: number;
  uses: number;
}

function writtenCalls(contract: Contract, operation: Operation, written: Case): Call[] {
  if (written.layer === "state") return operation.answers === "stateCases" ? [stateCall(contract, written)] : [];
  if (written.layer === "shape") return [];
  const lookup = (name: string): unknown => {
    if (Object.hasOwn(written.samples, name)) return written.samples[name];
    throw new CaseMistake(`"${name}" is a reply`);
  };
  return unroll(written.steps)
    .flatMap(({ step }) => callsIn(step))
    .filter(({ call }) => call.call === operation.name)
    .flatMap(({ call }) => {
      try {
        return { operation: operation.name, args: resolve(call.args ?? [], lookup) as unknown[] };
      } catch (error) {
        if (error instanceof CaseMistake) return [];
        throw error;
      }
    });
}

/** Searches an operation that has no state. Its corpus is calls: the written ones, and their rare variations. */
export class PureSearch {
  private readonly operation: Operation;
  private readonly knowledge: Knowledge;
  private readonly coverage = new Coverage<Example>();
  private readonly random: Random;
  private readonly written: Trial[] = [];
  private readonly argumentFaults: ArgumentFault[];
  /** A world's schema may allow anything, so a varied one must keep to the definitions that the contract's own meets. */
  private readonly worldDefinitions: string[];
  private walk: Walk;
  private chooser: Chooser;
  private made = 0;

  constructor(
    private readonly simulator: Simulator,
    { seed, label, operations, world, written }: SearchOptions,
  ) {
    const { contract } = simulator;
    this.operation = operations[0] as Operation;
    this.random = new Random(seed, label);
    this.knowledge = new Knowledge(simulator, operations, world, HORIZON_MS);
    const hasWorld = this.operation.answers === "stateCases" && world !== undefined;
    this.worldDefinitions = hasWorld
      ? contract.manifest.bundle.exported.filter((name) => contract.is(name, world))
      : [];
    const sendsMalformed = simulator.model.reference.malformed !== undefined && !this.operation.answers;
    this.argumentFaults = sendsMalformed ? argumentFaultsOf(contract, operations) : [];
    this.walk = this.createWalk();
    this.chooser = new Chooser(this.walk);
    for (const call of written.flatMap((each) => writtenCalls(contract, this.operation, each))) {
      try {
        const trial = this.walk.try(call);
        if (trial) this.written.push(this.keep(trial));
      } catch (error) {
        if (!(error instanceof FailedTrial)) throw error;
      }
    }
  }

  next(): Plan {
    const { simulator, random, operation } = this;
    simulator.model = simulator.models.fastModel;
    if (++this.made % CALLS_A_PALETTE === 0) this.chooser = new Chooser((this.walk = this.createWalk()));
    const planOf = (call: Call, rule: string): Plan => ({
      start: DEFAULT_START,
      steps: [{ kind: "call", call, now: DEFAULT_START, rule, shows: [] }],
    });
    try {
      const fault = this.made % 2 === 0 ? this.argumentFaults.pop() : undefined;
      let best = fault && this.walk.try(malformedCall(simulator.contract, random, fault));
      for (let tries = 0, most = best ? Infinity : 0; tries < (best ? TRIES : MOST_TRIES) && most < 1; tries++) {
        const trial = this.candidate();
        const rarity = trial ? this.coverage.rarityOf(this.featuresOf(trial).flat()) : 0;
        if (rarity > most) [best, most] = [trial, rarity];
      }
      if (!best)
        throw simulator.model.fault(
          `the draw for ${operation.name} breaks the schemas, or never has anything to pick.`,
        );
      this.coverage.count(this.featuresOf(this.keep(best)).flat());
      return planOf(best.call, best.rule.id);
    } catch (error) {
      if (error instanceof FailedTrial) return { ...planOf(error.call, ""), fault: error.fault };
      throw error;
    }
  }

  private createWalk(): Walk {
    const snapshot = { state: this.simulator.model.initial, now: DEFAULT_START, serial: FIRST_SERIAL };
    const prefix = { snapshot, depth: 0, confusing: false, hidden: [] };
    return new Walk(this.knowledge, this.coverage as never, this.random, prefix, this.random.chance(0.3));
  }

  private featuresOf({ permitted, branches }: Trial): number[][] {
    const rules = permitted.map(({ rule }) => featureOf(codeOf(rule.id), permitted.length > 1 ? 1 : 0));
    return [
      rules,
      branches.map((branch) => featureOf(branch, 1)),
      branches.map((branch) => featureOf(rules[0] as number, branch)),
    ];
  }

  private keep(trial: Trial): Trial {
    if (this.simulator.progressOf(trial) < 0) return trial;
    const example = { trial, depth: 0, uses: 0 };
    for (const [tier, features] of this.featuresOf(trial).entries()) this.coverage.keep(features, tier, example);
    return trial;
  }

  private candidate(): Trial | undefined {
    const { random, operation, simulator } = this;
    if (simulator.model.reference.draw?.[operation.name]) return this.chooser.draw(operation, {});
    const base = random.chance(0.1) ? undefined : this.coverage.choose(random)?.trial;
    try {
      const trial = base ? this.varied(base) : this.chooser.draw(operation, {});
      return trial && this.isFair(trial.call, base?.call) ? trial : undefined;
    } catch (error) {
      if (error instanceof FailedTrial && !this.isFair(error.call, base?.call)) return undefined;
      throw error;
    }
  }

  private varied(base: Trial): Trial | undefined {
    const { random, walk, chooser } = this;
    const roll = random.fraction();
    if (roll < 0.35) return this.crossed(base);
    if (roll < 0.45) return random.pick(atBoundary(walk, chooser, base));
    if (roll < 0.55) return chooser.draw(this.operation, { example: base.call.args, fidelity: EXACT });
    return nearMiss(walk, chooser, base)?.near;
  }

  /** A state case is judged even if it breaks the schemas, but only its author knows which breaks the contract speaks of. */
  private isFair(call: Call, base: Call | undefined): boolean {
    const { contract } = this.simulator;
    if (!this.operation.answers) return true;
    const [world] = call.args;
    const isKept = world === base?.args[0] || this.worldDefinitions.every((name) => contract.is(name, world));
    return isKept && contract.isWellFormed(call);
  }

  /** The call with some of what makes another differ from it, or with one part copied from elsewhere in itself. */
  private crossed({ call }: Trial): Trial | undefined {
    const { random, written } = this;
    const other = (random.chance(0.7) && random.pick(written)) || this.coverage.choose(random)?.trial;
    let args: unknown = call.args;
    const differences = call.args.flatMap((arg, i) =>
      patchesBetween(arg, other?.call.args[i]).map(({ path }) => [i, ...pathOf(path)]),
    );
    for (const path of random.shuffled(differences).slice(0, random.pick([1, 1, 2, 4]))) {
      const value = valueAt(other?.call.args, path);
      if (value !== undefined) args = withValueAt(args, path, value);
    }
    const list = random.chance(0.3)
      ? random.pick(
          partsOf(args).filter(({ value, path }) => path.length > 0 && Array.isArray(value) && value.length > 0),
        )
      : undefined;
    if (list) {
      const items = list.value as unknown[];
      const at = random.below(items.length);
      args = withValueAt(
        args,
        list.path,
        random.pick([items.toSpliced(at, 1), items.toSpliced(at, 0, random.pick(items)), random.shuffled(items)]),
      );
    }
    return args === call.args ? undefined : this.walk.try({ operation: call.operation, args: args as unknown[] });
  }
}
