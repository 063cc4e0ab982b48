import type { Random } from "../../json/random.js";
import { type Path, valueAt } from "../../json/value.js";
import { withScalars } from "../../json/walk.js";
import type { Call } from "../../model/model.js";
import type { PlannedCall, PlannedStep } from "../plan.js";
import { changesOf } from "../search/changes.js";
import { isBoundary } from "../search/comparisons.js";
import { type Coverage, featureOf } from "../search/coverage.js";
import { answerOf, listLengthOf } from "../search/features.js";
import type { Knowledge } from "../search/knowledge.js";
import type { Simulator, Snapshot, Trial } from "../search/simulator.js";
import { crossingsOf, flip } from "../search/solve.js";
import { shiftedTime } from "../values/instants.js";
import type { Examples, Kind, Script, Scripts } from "./scripts.js";
import { type Thing, Things } from "./things.js";

const TRIES_A_STEP = 8;
const REPAIRS = 2;
/** A script is given up once so many of its writes have been refused. */
const MOST_REFUSED = 3;
/** So many of the writes on a thing count towards what a call on it reaches. */
const REMEMBERED = 3;
/** How likely a call is to be made although it reaches nothing rare. A script's own writes always are. */
const COMMON = { write: 0.25, read: 0.2, refusal: 0.02 };
const READS_AFTER_A_RARE_WRITE = 3;

/** One playing of a script. */
interface Client {
  script: Script;
  next: number;
  refused: number;
  /** The present time less the script's. */
  shiftMs: number;
  /** What stands for each of the script's names, ids and times. */
  values: Map<unknown, unknown>;
  /** How likely it is to use a thing that is there, in place of the one that its script names. */
  shareRate: number;
}

/** Stands for a call's answer, and for the fields of the state that it changed. */
const signatureOf = (trial: Trial): number => changesOf(trial).reduce((sum, change) => sum + change, answerOf(trial));

/**
 * A long history in which earlier ones are played again, side by side and on the same few things, with stray calls
 * between their steps. No argument is drawn, so a call costs little more than one step of the reference.
 */
export class Interleaving {
  readonly steps: PlannedStep[] = [];
  /** The writes, as the reference answered them. */
  readonly writes: Trial[] = [];
  private readonly simulator: Simulator;
  private readonly things: Things;
  private readonly made: [Client, PlannedCall][] = [];
  /** The kinds of write that its stray calls are taken from. */
  private readonly strays: Examples[];
  private readonly enough: number;
  private calls = 0;

  constructor(
    private readonly knowledge: Knowledge,
    private readonly scripts: Scripts,
    /** How often each answer has followed each kind of write on one thing. */
    private readonly coverage: Coverage<never>,
    private readonly random: Random,
    public snapshot: Snapshot,
    private readonly onCall: (trial: Trial) => void,
  ) {
    this.simulator = knowledge.simulator;
    this.things = new Things(random);
    this.enough = random.pick([2, 3, 3, 4, 5]);
    this.strays = scripts.writes.filter(() => random.chance(0.6));
  }

  run(length: number): void {
    const { random, scripts } = this;
    const first = scripts.choose(random);
    const shareRate = random.pick([0.5, 0.5, 1]);
    const newClient = (): Client => this.clientOf(random.chance(0.3) ? first : scripts.choose(random), 0, shareRate);
    const clients = Array.from({ length: random.integer(1, 2) }, newClient);
    const strayRate = random.pick([0.15, 0.5, 0.85]);
    for (let tries = 0, at = 0; this.calls < length && tries < TRIES_A_STEP * length; tries++) {
      if (this.made.length > 0 && random.chance(strayRate)) this.stray();
      else {
        if (random.chance(0.3)) at = random.below(clients.length);
        if (!this.goOn(clients[at] as Client)) clients[at] = newClient();
      }
    }
  }

  private clientOf(script: Script, next: number, shareRate: number): Client {
    const shiftMs = this.snapshot.now - (script.calls[next] as PlannedCall).now;
    return { script, next, refused: 0, shiftMs, values: new Map(), shareRate };
  }

  /** Takes a client's next step. False once it has none. */
  private goOn(client: Client): boolean {
    const { random } = this;
    const planned = client.script.calls[client.next] as PlannedCall;
    const ms = planned.now + client.shiftMs - this.snapshot.now;
    // Other calls may come in the middle of a wait.
    const isSplit = ms > 1000 && random.chance(0.4);
    this.wait(isSplit ? Math.ceil(ms * random.fraction()) : ms);
    if (isSplit) return true;
    client.shiftMs = this.snapshot.now - planned.now;
    if (!this.play(client, planned, false) && planned.writes) client.refused++;
    return ++client.next < client.script.calls.length && client.refused <= MOST_REFUSED;
  }

  /** Makes an earlier write again, or a call of any script, on the things that are there. */
  private stray(): void {
    const { random, scripts, strays } = this;
    if (strays.length === 0 || random.chance(0.4)) {
      const [client, planned] = random.pick(this.made);
      // With the client's own values, what the write issues takes the place of what it issued before.
      const values = random.chance(0.3) ? client.values : new Map([...client.values].filter(() => random.chance(0.7)));
      this.play({ ...client, values, shareRate: 0.7 }, planned, true);
    } else this.playAny(random.pick(random.chance(0.3) ? random.pick([scripts.reads, scripts.refusals]) : strays));
  }

  private playAny(examples: Examples | undefined): void {
    if (!examples) return;
    const [script, index] = this.random.pick(examples.calls);
    this.play(this.clientOf(script, index, 0.9), script.calls[index] as PlannedCall, true);
  }

  /** Whether a write would only make one more of a kind that there are enough of. */
  private isNeedless({ script, values }: Client, { shows }: PlannedCall, names: readonly unknown[]): boolean {
    const { things } = this;
    const isKnown = (name: unknown): boolean => things.get(values.get(name) ?? name) !== undefined;
    const made = [...shows.map(([, value]) => value), ...names.filter((name) => !isKnown(name))];
    const kinds = made.map((value) => script.kinds.get(value) as Kind);
    const isPart = names.some((name) => isKnown(name) && !script.kinds.get(name)?.isListed);
    return !isPart && kinds.some((kind) => !kind.isListed && things.countOf(kind) >= this.enough);
  }

  private wait(wanted: number): void {
    const { steps, knowledge } = this;
    const ms = Math.min(wanted, knowledge.longestWaitMs);
    if (ms <= 0) return;
    const last = steps.at(-1);
    if (last?.kind === "wait" && last.ms + ms <= knowledge.longestWaitMs) last.ms += ms;
    else steps.push({ kind: "wait", ms });
    this.snapshot = { ...this.snapshot, now: this.snapshot.now + ms };
  }

  /** A script's call with the client's values. `names` gains the script's names and ids in it. */
  private translate({ script, values, shareRate }: Client, { call, now }: PlannedCall, names: unknown[]): Call {
    const args = withScalars(call.args, (value) => {
      const kind = script.kinds.get(value);
      if (kind) names.push(value);
      let other = values.get(value);
      if (other !== undefined) return other;
      if (!kind) other = shiftedTime(value, now, this.snapshot.now - now);
      else other = kind.isIssued || this.random.chance(shareRate) ? this.things.recent(kind)?.value : value;
      if (other !== undefined) values.set(value, other);
      return other ?? value;
    });
    return { operation: call.operation, args: args as unknown[] };
  }

  /** The call, changed until it succeeds if it was meant to write. Some are then taken to a limit or a deadline. */
  private fit(call: Call, isWrite: boolean, isStray: boolean): Trial | undefined {
    const { simulator, random } = this;
    let trial = simulator.try(this.snapshot, call);
    for (let left = isWrite ? REPAIRS : 0; trial && !trial.succeeds && left > 0; left--) {
      const next: Trial | undefined = flip(simulator, random, trial);
      if (!next) break;
      if (simulator.progressOf(next) >= simulator.progressOf(trial)) trial = next;
    }
    if (trial && random.chance(isStray ? 0.5 : 0.25)) {
      const other = flip(simulator, random, trial, { anywhere: true, numbersOnly: true });
      if (other && (other.writes || isStray)) trial = other;
    }
    return trial && isStray && random.chance(0.05) ? this.atDeadline(trial) : trial;
  }

  private atDeadline(trial: Trial): Trial | undefined {
    const { simulator, random, snapshot, knowledge } = this;
    const clock = { value: snapshot.now, at: (now: number) => simulator.try({ ...snapshot, now }, trial.call) };
    const waits = crossingsOf(simulator, trial, clock).map(({ value }) => value - snapshot.now);
    const ms = random.pick(waits.filter((each) => each > 0 && each < knowledge.longestWaitMs));
    if (ms === undefined) return trial;
    this.wait(ms + random.pick([-1, 0, 0, 1]));
    return simulator.try(this.snapshot, trial.call);
  }

  /** Makes the call if it is a script's next write, or if its like has seldom followed such a past. True if it wrote. */
  private play(client: Client, planned: PlannedCall, isStray: boolean): boolean {
    const { random, things, coverage, simulator } = this;
    const { values, script } = client;
    const names: unknown[] = [];
    const given = this.translate(client, planned, names);
    if (planned.writes && this.isNeedless(client, planned, names)) {
      for (const name of names)
        if (!things.get(values.get(name) ?? name))
          values.set(name, things.recent(script.kinds.get(name) as Kind)?.value);
      return true;
    }
    const trial = this.fit(given, planned.writes === true, isStray);
    if (!trial) return false;
    const { call, rule, writes, succeeds } = trial;
    const signature = signatureOf(trial);
    const features = this.featuresOf(
      trial,
      signature,
      names.map((name) => things.get(values.get(name) ?? name)),
    );
    const least = writes ? (isStray ? COMMON.write : 1) : succeeds ? COMMON.read : COMMON.refusal;
    const rarity = coverage.rarityOf(features);
    if (!random.chance(least + rarity)) return false;
    coverage.count(features);
    this.calls++;
    this.onCall(trial);
    const named = writes ? names.map((name) => things.meet(script.kinds.get(name)!, values.get(name) ?? name)) : [];
    const shows: [Path, unknown][] = [];
    const reply = succeeds && planned.shows.length > 0 ? simulator.replyOf(trial) : undefined;
    for (const [path, old] of planned.shows) {
      const value = valueAt(reply, path);
      if (value === undefined || value === null) continue;
      shows.push([path, value]);
      values.set(old, value);
      named.push(things.meet(script.kinds.get(old)!, value));
    }
    this.steps.push({
      kind: "call",
      call,
      now: trial.before.now,
      rule: rule.id,
      shows,
      writes,
      written: planned.written,
    });
    if (!writes) return false;
    things.noteWrite(signature, named);
    this.scripts.noteWrite(rule.id);
    this.made.push([client, planned]);
    this.writes.push(trial);
    this.snapshot = trial.after;
    if (random.chance(rarity / 2))
      for (let left = READS_AFTER_A_RARE_WRITE; left > 0; left--) this.playAny(random.pick(this.scripts.reads));
    return true;
  }

  private featuresOf(trial: Trial, signature: number, named: readonly (Thing | undefined)[]): number[] {
    const boundary = trial.deciding.findLast(isBoundary) ?? 0;
    const features = [featureOf(signature, boundary)];
    if (trial.succeeds && !trial.writes) {
      const branches = trial.branches.reduce((sum, branch) => sum + branch * branch, 0);
      features.push(featureOf(signature, listLengthOf(this.simulator.replyOf(trial)), branches, 1));
    }
    for (let place = 0; place < named.length; place++) {
      const past = named[place]?.past ?? [];
      for (let i = Math.max(0, past.length - REMEMBERED); i < past.length; i++)
        features.push(featureOf(signature, place, past[i] as number, 2));
      if (boundary && past.length > 0) features.push(featureOf(signature, boundary, past.at(-1) as number, 3));
    }
    return features;
  }
}
