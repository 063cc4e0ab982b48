import type { Random } from "../../json/random.js";
import type { Call } from "../../model/model.js";
import type { PlannedCall, PlannedStep } from "../plan.js";
import type { Coverage } from "../search/coverage.js";
import type { Knowledge } from "../search/knowledge.js";
import type { Simulator, Snapshot, Trial } from "../search/simulator.js";
import { crossingsOf, flip } from "../search/solve.js";
import { Client } from "./client.js";
import type { Examples, Script, Scripts } from "./scripts.js";
import { featuresAfter, signatureOf, Things } from "./things.js";

const TRIES_A_CALL = 8;
const REPAIRS = 2;
/** A script is given up once so many of its writes have been refused. */
const MOST_REFUSED = 3;
/** How likely a call is to be made although it reaches nothing rare. A script's own writes always are. */
const COMMON = { write: 0.25, read: 0.2, refusal: 0.02 };
const READS_AFTER_A_RARE_WRITE = 3;

/** How far a client has got in its script. */
interface Progress {
  client: Client;
  next: number;
  refused: number;
  /** The present time less the script's. */
  shiftMs: number;
}

/**
 * A long history in which earlier ones are played again, side by side and on the same few things, with stray calls
 * between their steps. No argument is drawn, so a call costs a few steps of the reference.
 */
export class Interleaving {
  readonly steps: PlannedStep[] = [];
  private readonly simulator: Simulator;
  private readonly things: Things;
  private readonly writes: { client: Client; planned: PlannedCall; trial: Trial }[] = [];
  /** What its stray calls are taken from: some kinds of write, and refusals that stand before a rule which has never held. */
  private readonly strays: { writes: Examples[]; obstacles: Examples[] };
  private calls = 0;

  constructor(
    private readonly knowledge: Knowledge,
    private readonly scripts: Scripts,
    /** How often each answer has followed each kind of write on one thing. */
    private readonly coverage: Coverage<never>,
    private readonly random: Random,
    public snapshot: Snapshot,
    /** Told of each call before it is made. */
    private readonly onCall: (trial: Trial, writes: readonly { trial: Trial }[]) => void,
  ) {
    this.simulator = knowledge.simulator;
    this.things = new Things(random);
    this.strays = {
      writes: scripts.writes.filter(() => random.chance(0.6)),
      obstacles: scripts.refusals.filter(({ operation }) => knowledge.hasUnreachedRule(operation)),
    };
  }

  run(length: number): void {
    const { random, scripts, things } = this;
    const first = scripts.choose(random);
    const shareRate = random.pick([0.5, 0.5, 1]);
    const start = (): Progress => {
      const script: Script = random.chance(0.3) ? first : scripts.choose(random);
      const shiftMs = this.snapshot.now - (script.calls[0] as PlannedCall).now;
      return { client: new Client(script, things, random, shareRate), next: 0, refused: 0, shiftMs };
    };
    const playing = Array.from({ length: random.integer(1, 2) }, start);
    const strayRate = random.pick([0.15, 0.5, 0.85]);
    for (let tries = 0, at = 0; this.calls < length && tries < TRIES_A_CALL * length; tries++) {
      if (this.writes.length > 0 && random.chance(strayRate)) this.stray();
      else {
        if (random.chance(0.3)) at = random.below(playing.length);
        if (!this.goOn(playing[at] as Progress)) playing[at] = start();
      }
    }
  }

  /** Takes a client's next step. False once it has none. */
  private goOn(progress: Progress): boolean {
    const { random } = this;
    const { calls } = progress.client.script;
    const planned = calls[progress.next] as PlannedCall;
    const ms = planned.now + progress.shiftMs - this.snapshot.now;
    // Other calls may come in the middle of a wait.
    const isSplit = ms > 1000 && random.chance(0.4);
    this.wait(isSplit ? Math.ceil(ms * random.fraction()) : ms);
    if (isSplit) return true;
    progress.shiftMs = this.snapshot.now - planned.now;
    if (!this.play(progress.client, planned, false) && planned.writes) progress.refused++;
    return ++progress.next < calls.length && progress.refused <= MOST_REFUSED;
  }

  /** Makes an earlier write again, or a call of any script, on the things that are there. */
  private stray(): void {
    const { random, scripts, strays } = this;
    if (random.chance(0.4)) {
      const { client, planned } = random.pick(this.writes);
      // With the same client, what the write issues takes the place of what it issued before.
      this.play(random.chance(0.3) ? client : client.fellow(), planned, true);
    } else if (strays.obstacles.length > 0 && random.chance(0.2)) this.playAny(strays.obstacles);
    else this.playAny(random.chance(0.3) ? random.pick([scripts.reads, scripts.refusals]) : strays.writes);
  }

  private playAny(among: readonly Examples[]): void {
    const { random, things } = this;
    if (among.length === 0) return;
    const [script, index] = random.pick(random.pick(among).calls);
    this.play(new Client(script, things, random, 0.9), script.calls[index] as PlannedCall, true);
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

  /** Makes the call if it is a script's next write, or if its like has seldom followed such a past. False unless a write is done. */
  private play(client: Client, planned: PlannedCall, isStray: boolean): boolean {
    const { random, coverage, simulator } = this;
    const { call: given, names } = client.translate(planned, this.snapshot.now);
    if (planned.writes && client.doesWithout(planned, names)) return true;
    const trial = this.fit(given, planned.writes === true, isStray);
    if (!trial) return false;
    const { call, rule, writes, succeeds, before } = trial;
    const features = featuresAfter(
      simulator,
      trial,
      names.map((name) => client.thingOf(name)),
    );
    const least = writes ? (isStray ? COMMON.write : 1) : succeeds ? COMMON.read : COMMON.refusal;
    const rarity = coverage.rarityOf(features);
    if (!random.chance(least + rarity)) return false;
    coverage.count(features);
    this.calls++;
    this.onCall(trial, this.writes);
    const named = writes ? names.map((name) => client.meet(name)) : [];
    const shown = succeeds && planned.shows.length > 0 ? client.learn(planned, simulator.replyOf(trial)) : [];
    const shows: PlannedCall["shows"] = shown.map(([path, { value }]) => [path, value]);
    const made: PlannedCall = { kind: "call", call, now: before.now, rule: rule.id, shows, written: planned.written };
    this.steps.push(made);
    if (!writes) return false;
    this.things.noteWrite(signatureOf(trial), [...named, ...shown.map(([, thing]) => thing)]);
    this.scripts.noteWrite(made);
    this.writes.push({ client, planned, trial });
    this.snapshot = trial.after;
    if (random.chance(rarity / 2))
      for (let left = READS_AFTER_A_RARE_WRITE; left > 0; left--) this.playAny(this.scripts.reads);
    return true;
  }
}
