import { pickWeighted, type Random } from "../../json/random.js";
import type { Call } from "../../model/model.js";
import type { PlannedCall, PlannedStep } from "../plan.js";
import type { Coverage } from "../search/coverage.js";
import type { Knowledge } from "../search/knowledge.js";
import type { Simulator, Snapshot, Trial } from "../search/simulator.js";
import { clockOf, crossingsOf, flip, flipped, quantityAt } from "../search/solve.js";
import { DAY_MS, isTimeText } from "../values/instants.js";
import { measuresIn } from "../values/measures.js";
import { Client } from "./client.js";
import type { Examples, Scripts } from "./scripts.js";
import { featuresAfter, signatureOf, Things } from "./things.js";

const TRIES_A_CALL = 8;
const REPAIRS = 2;
/** A script is given up once so many of its writes have been refused. */
const MOST_REFUSED = 3;
/** How likely a call is to be made although it reaches nothing rare. A script's own writes always are. */
const COMMON = { write: 0.25, read: 0.2, refusal: 0.02 };
const READS_AFTER_A_RARE_WRITE = 3;
const PAUSES_MS = [0, 1, 1000, 60_000, DAY_MS / 24, DAY_MS, DAY_MS, 10 * DAY_MS];

/** How far a client has got in its script. */
interface Progress {
  client: Client;
  next: number;
  refused: number;
  /** The present time less the script's. */
  shiftMs: number;
}

interface Write {
  client: Client;
  planned: PlannedCall;
  trial: Trial;
  /** How likely it is to be made again. */
  weight: number;
}

/**
 * A long history in which earlier ones are played again, side by side and on the same few things, with stray calls
 * between their steps. No argument is drawn, so a call costs a few steps of the reference.
 */
export class Interleaving {
  readonly steps: PlannedStep[] = [];
  private readonly simulator: Simulator;
  private readonly things: Things;
  private readonly writes: Write[] = [];
  /** The refusals of operations that have a rule which has never held. */
  private readonly obstacles: Examples[];
  /** About how long its own pauses last, so that things differ in age. It has none where waits are real. */
  private readonly pauseMs: number;
  private calls = 0;

  constructor(
    private readonly knowledge: Knowledge,
    private readonly scripts: Scripts,
    /** How often each answer has followed each kind of write on one thing. */
    private readonly coverage: Coverage<never>,
    private readonly random: Random,
    private snapshot: Snapshot,
    /** Told of each call before it is made. */
    private readonly onCall: (trial: Trial, writes: readonly { trial: Trial }[]) => void,
  ) {
    this.simulator = knowledge.simulator;
    this.things = new Things(random);
    this.pauseMs = knowledge.waitsAreReal ? 0 : random.pick(PAUSES_MS);
    this.obstacles = scripts.refusals.filter(({ operation }) => knowledge.hasUnreachedRule(operation));
  }

  run(length: number): void {
    const { random, scripts, things } = this;
    const shareRate = random.pick([0.5, 0.5, 1]);
    const start = (): Progress => this.begin(new Client(scripts.choose(random), things, random, shareRate));
    const playing = Array.from({ length: random.integer(1, 2) }, start);
    const strayRate = random.pick([0.5, 0.7, 0.85]);
    for (let tries = 0, at = 0; this.calls < length && tries < TRIES_A_CALL * length; tries++) {
      if (this.writes.length > 0 && random.chance(strayRate)) this.stray();
      else {
        if (random.chance(0.3)) at = random.below(playing.length);
        const progress = playing[at] as Progress;
        const { client } = progress;
        if (this.goOn(progress)) continue;
        // What the others have left, such as a deadline that has passed, may be what stopped it.
        const isStopped = progress.next < client.script.calls.length && client.shares;
        playing[at] =
          isStopped && random.chance(0.3) ? this.begin(new Client(client.script, things, random, 0)) : start();
      }
    }
  }

  private begin(client: Client): Progress {
    return { client, next: 0, refused: 0, shiftMs: this.snapshot.now - (client.script.calls[0] as PlannedCall).now };
  }

  /** Takes a client's next step. False once it has none, or gives up. */
  private goOn(progress: Progress): boolean {
    const { random, snapshot, simulator, knowledge } = this;
    const { client } = progress;
    const planned = client.script.calls[progress.next] as PlannedCall;
    const ms = Math.min(planned.now + progress.shiftMs - snapshot.now, knowledge.longestWaitMs);
    if (ms > 1000 && planned.writes) {
      // A wait ends much else, so none is made for a write that would then be refused.
      const later = { ...snapshot, now: snapshot.now + ms };
      if (!simulator.try(later, client.translate(planned, later.now).call)?.succeeds) return false;
    }
    // Other calls may come in the middle of a wait.
    const isSplit = ms > 1000 && random.chance(0.4);
    this.wait(isSplit ? Math.ceil(ms * random.fraction()) : ms);
    if (isSplit) return true;
    progress.shiftMs = this.snapshot.now - planned.now;
    if (!this.play(client, planned, false) && planned.writes) progress.refused++;
    return ++progress.next < client.script.calls.length && progress.refused <= MOST_REFUSED;
  }

  /** Pauses, or makes an earlier write again or a call of any script, on the things that are there. It favours rare writes. */
  private stray(): void {
    const { random, scripts, obstacles } = this;
    if (this.pauseMs > 0 && random.chance(0.06)) this.wait(Math.ceil(this.pauseMs * (0.5 + random.fraction())));
    else if (random.chance(0.35)) {
      const { client, planned } = pickWeighted(random, this.writes, ({ weight }) => weight) as Write;
      // With the same client, what the write issues takes the place of what it issued before.
      this.play(random.chance(0.3) ? client : client.fellow(), planned, true);
    } else if (obstacles.length > 0 && random.chance(0.2)) this.playAny(obstacles);
    else this.playAny(random.chance(0.3) ? random.pick([scripts.reads, scripts.refusals]) : scripts.writes);
  }

  private playAny(among: readonly Examples[]): void {
    const { random, things } = this;
    const examples = pickWeighted(random, among, ({ uses }) => 1 / (uses + 50));
    if (!examples) return;
    const [script, index] = random.pick(examples.calls);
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
    if (trial && isWrite) trial = flipped(simulator, random, trial, REPAIRS);
    if (trial?.writes && random.chance(0.2)) trial = this.withOtherAmount(trial);
    if (trial && random.chance(isStray ? 0.5 : 0.25)) {
      const other = flip(simulator, random, trial, { anywhere: true, numbersOnly: true });
      if (other && (other.writes || isStray)) trial = other;
    }
    return trial && isStray && random.chance(0.05) ? this.atDeadline(trial) : trial;
  }

  /** Scripts have few amounts, and equal ones hide a mix-up. */
  private withOtherAmount(write: Trial): Trial {
    const { simulator, random } = this;
    const part = random.pick(measuresIn(write.call.args).filter(({ value }) => !isTimeText(value)));
    const amount = part && quantityAt(simulator, write, part);
    const other = amount?.at(Math.ceil(amount.value * (0.5 + 1.5 * random.fraction())));
    return other?.writes ? other : write;
  }

  private atDeadline(trial: Trial): Trial | undefined {
    const { simulator, random, snapshot, knowledge } = this;
    const waits = crossingsOf(simulator, trial, clockOf(simulator, trial)).map(({ value }) => value - snapshot.now);
    const ms = random.pick(waits.filter((each) => each > 0 && each < knowledge.longestWaitMs));
    if (ms === undefined) return trial;
    this.wait(ms + random.pick([-1, 0, 0, 1]));
    return simulator.try(this.snapshot, trial.call);
  }

  /** Makes the call if it is a script's next write, or if its like has seldom followed such a past. False unless a write is done. */
  private play(client: Client, planned: PlannedCall, isStray: boolean): boolean {
    const { random, coverage, simulator } = this;
    const { call: given, names } = client.translate(planned, this.snapshot.now);
    if (planned.writes && client.shares && client.doesWithout(planned, names)) return true;
    const trial = this.fit(given, planned.writes === true, isStray);
    if (!trial) return false;
    const { call, rule, writes, succeeds, before } = trial;
    const features = featuresAfter(
      simulator,
      trial,
      names.map((name) => client.thingOf(name)),
    );
    const commonness = writes ? this.scripts.commonnessOf(call.operation, rule.id) : 0;
    const leastWrite = isStray ? COMMON.write / Math.max(1, commonness ** 2) : 1;
    const least = writes ? leastWrite : COMMON[succeeds ? "read" : "refusal"];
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
    this.writes.push({ client, planned, trial, weight: 1 / (0.2 + commonness) });
    this.snapshot = trial.after;
    if (random.chance(rarity / 2))
      for (let left = READS_AFTER_A_RARE_WRITE; left > 0; left--) this.playAny(this.scripts.reads);
    return true;
  }
}
