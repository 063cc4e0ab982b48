import { setTimeout as sleep } from "node:timers/promises";
import type { Entry } from "../check/entry.js";
import { type Called, type Circumstances, eventsOf, type Logged, type Raced } from "../check/log.js";
import type { Contract } from "../contract/contract.js";
import { outcomesIn } from "../failure/chosen.js";
import { type CaseEnd, isSkip, noReplyViolation } from "../failure/violation.js";
import type { Driver } from "../fuzz/driver.js";
import { ReferenceFault } from "../model/fault.js";
import { type Call, replyOf } from "../model/model.js";
import { mutateShared, mutateStored } from "../targets/shared-objects.js";
import { type Answer, NoReply, type Target, Undecidable } from "../targets/target.js";
import { type FaultTimes, nextChangeOf, timeOf } from "./fault-times.js";
import type { Gate } from "./gate.js";
import { Judge, PUT_OFF } from "./judge.js";
import { Names } from "./names.js";
import { type Sharing, whyNotToSend } from "./others.js";
import { type Client, overlappingAmong, runRace } from "./race.js";
import { calledAt, sendCall, settlesWithin } from "./send.js";
import { countCall, countUnknown, type Tally } from "./tally.js";

/** Each write whose outcome is unknown multiplies the orders to try, so a case ends after three. A read adds few. */
const DOUBT = { write: 3, read: 1, most: 9 };
const TOO_MANY_UNKNOWN: CaseEnd = { kind: "undecided", reason: "too many of its outcomes were unknown", skips: true };
const TOO_LONG: CaseEnd = { kind: "undecided", reason: "it was cut short", skips: true };

/** As the length of a wait: until the fault is started or, if it is in force, until it has been stopped. */
export const UNTIL_THE_FAULT_CHANGES: number = Infinity;

/** A contract and an implementation of it, ready for one case after another. */
export interface Harness {
  contract: Contract;
  target: Target;
  nextDataDir(): () => string;
  sharing?: Sharing;
  /** Present while cases run side by side. */
  gate?: Gate;
  fault?: FaultTimes;
  /** Where cases run side by side or under a fault, the harness on which one is played again. */
  alone?: Harness;
}

/** One case in progress: it drives the implementation, and has each reply judged as it comes. */
export class Session implements Driver {
  readonly log: Logged[] = [];
  readonly entries: Entry[] = [];
  readonly judge: Judge;
  stop: CaseEnd | undefined;
  /** Present where the implementation holds the data of other cases too. */
  readonly names: Names | undefined;
  /** How many outcomes the implementation left unknown. */
  unknown = 0;
  /** What the case expects went unchecked, since it need not hold after an unknown outcome. */
  isUnchecked = false;
  /** It has changed objects that a module took or gave. */
  mutated = false;
  /** Set for a long case. It also ends at an unknown outcome, which would have too many places to be in. */
  endsAt: number | undefined;
  private virtualNow: number;
  private readonly skewMs: number | undefined;
  private doubt = 0;
  private readonly dataDir: () => string;

  private constructor(
    readonly harness: Harness,
    public start: number,
    private readonly tally?: Tally,
  ) {
    const { contract, target, sharing } = harness;
    this.virtualNow = start;
    this.skewMs = target.mode?.skewMs;
    this.names = target.mode?.resets === false ? new Names(contract, sharing?.naming ?? "all") : undefined;
    const [isReference, isSideBySide] = [target.hello.reference === true, harness.gate !== undefined];
    this.judge = new Judge(contract, { isReference, isSideBySide, names: this.names, tally });
    this.dataDir = harness.nextDataDir();
  }

  /** On its own clock, an implementation starts at the present, whatever `start` says. */
  static async open(harness: Harness, start: number, tally?: Tally): Promise<Session> {
    const session = new Session(harness, start, tally);
    await harness.target.reset(session.now, session.dataDir).catch((error) => session.fail(error));
    session.start = session.now;
    return session;
  }

  get now(): number {
    return this.skewMs === undefined ? this.virtualNow : Date.now();
  }

  get circumstances(): Circumstances {
    const { fault } = this.harness;
    const times = fault && { name: fault.name, startedAt: timeOf(fault, "started"), healedAt: timeOf(fault, "healed") };
    return { skewMs: this.skewMs, fault: times };
  }

  named(call: Call): Call {
    return this.names?.apply(call) ?? call;
  }

  get stopped(): boolean {
    return this.stop !== undefined;
  }

  get state(): unknown {
    return this.judge.state;
  }

  /** Ends the case for an error that belongs to it. Any other ends the run. */
  fail(error: unknown, entry?: Entry): void {
    if (error instanceof NoReply) this.stop ??= noReplyViolation(error, entry);
    else if (error instanceof Undecidable) this.stop ??= { kind: "undecided", reason: error.message };
    else if (error instanceof ReferenceFault) this.stop ??= { kind: "reference", signature: error.message };
    else throw error;
  }

  async call(call: Call, dropsReply?: boolean): Promise<Called | undefined> {
    const { gate } = this.harness;
    if (gate) await gate.enter();
    const called = this.begin(call);
    if (!called) return void gate?.leave();
    this.log.push(called);
    try {
      const answer = this.note(called, await sendCall(this.harness, called, dropsReply));
      this.judge.open(called.entry);
      this.close(called);
      if (called.unknown) this.limitUnknown();
      if (this.endsAt !== undefined && (called.unknown || called.entry.now > this.endsAt)) this.stop ??= TOO_LONG;
      // Which parts of a reply are stored data is told by their being frozen.
      if (answer.objects && called.effect && this.harness.contract.model.freezes) {
        this.mutated = true;
        mutateShared(answer.objects.args);
        mutateStored(answer.objects.reply, replyOf(called.effect.outcome));
      }
    } catch (error) {
      this.fail(error, called.entry);
    } finally {
      gate?.leave();
    }
    return called;
  }

  /** Takes a step even if the case has ended for its length, its unknown outcomes or a long search, to read what it left. */
  async resumed<Result>(step: () => Promise<Result>): Promise<Result> {
    const { stop } = this;
    if (stop === TOO_LONG || stop === TOO_MANY_UNKNOWN || stop === PUT_OFF) this.stop = undefined;
    const result = await step();
    this.stop ??= stop;
    return result;
  }

  /** Judges the calls that were put off while other cases ran. */
  catchUp(): void {
    this.harness.target.keepAlive?.();
    try {
      if (this.stop?.kind === "undecided") this.stop = this.judge.catchUp(this.log) ?? this.stop;
    } catch (error) {
      this.stop = undefined;
      this.fail(error);
    }
  }

  async advance(ms: number): Promise<void> {
    if (this.stop) return;
    const { fault } = this.harness;
    if (fault && ms === UNTIL_THE_FAULT_CHANGES) {
      const since = this.now;
      await nextChangeOf(fault);
      if (this.now > since) this.log.push({ kind: "advance", ms: this.now - since });
      return;
    }
    // Under a fault, cases may share a virtual clock. It stands still, and a wait only spaces their calls.
    if (fault && this.skewMs === undefined) return sleep(ms);
    this.log.push({ kind: "advance", ms });
    if (this.skewMs === undefined)
      await this.harness.target.setClock((this.virtualNow += ms)).catch((error) => this.fail(error));
    // A timer may fire a little early.
    else for (const until = this.now + ms; this.now < until;) await sleep(until - this.now);
  }

  race(clients: Call[][]): Promise<void> {
    return this.raceClients(
      clients.map((calls) => async (send) => {
        for (const call of calls) await send(call);
      }),
    );
  }

  async raceClients(clients: Client[]): Promise<void> {
    if (this.stop) return;
    const calls: Raced[] = [];
    this.log.push({ kind: "race", calls });
    const { harness, doubt: doubtBefore } = this;
    const begin = (call: Call): Called | undefined =>
      this.doubt > doubtBefore && this.doubt >= DOUBT.most ? undefined : this.begin(call);
    const send = async (called: Called, dropsReply?: boolean): Promise<Answer | undefined> => {
      try {
        return this.note(called, await sendCall(harness, called, dropsReply));
      } catch (error) {
        return void this.fail(error, called.entry);
      }
    };
    await runRace(clients, calls, { begin, send }, harness.gate);
    if (this.tally) this.tally.overlappingCalls += overlappingAmong(calls);
    try {
      for (const { raced, returns } of eventsOf(calls)) {
        if (!returns) this.judge.open(raced.entry);
        else this.close(raced);
      }
      if (this.doubt > doubtBefore) this.limitUnknown();
    } catch (error) {
      this.fail(error);
    }
  }

  async crash(): Promise<void> {
    if (this.stop) return;
    this.log.push({ kind: "crash", now: this.now });
    await this.harness.target.kill().catch((error) => this.fail(error));
    await this.restart();
  }

  async crashAt(call: Call, afterMs: number, orOnReply: boolean): Promise<boolean> {
    const called = this.begin(call);
    if (!called) return false;
    const answer = sendCall(this.harness, called);
    const slow = !(await settlesWithin(answer, afterMs));
    this.log.push(slow ? { kind: "crash", now: this.now, during: called, afterMs } : called);
    // Before the reply is judged: a commit that follows the reply takes a fraction of a millisecond.
    if (slow || orOnReply) await this.harness.target.kill().catch((error) => this.fail(error));
    try {
      // After a kill, no reply is what one expects. One that was already on its way still counts.
      const lost = (error: unknown): undefined => {
        if (!slow || !(error instanceof NoReply)) throw error;
      };
      await answer.then((given) => this.note(called, given), lost);
      this.judge.open(called.entry);
      this.close(called);
    } catch (error) {
      this.fail(error, called.entry);
    }
    if (!slow && orOnReply && !this.stop) this.log.push({ kind: "crash", now: this.now });
    if (slow || orOnReply) await this.restart();
    return slow || orOnReply;
  }

  private async restart(): Promise<void> {
    if (this.stop) return;
    try {
      this.stop = this.judge.crash(this.now);
      await this.harness.target.reopen(this.now, this.dataDir);
    } catch (error) {
      this.fail(error);
    }
  }

  /** Undefined if the call is not to be made. */
  private begin(given: Call): Called | undefined {
    if (this.stop) return undefined;
    const { harness, names, now, tally } = this;
    const call = this.named(given);
    const reason = names && whyNotToSend(harness, names, call, { state: this.state, now });
    if (reason !== undefined) {
      if ((harness.alone ?? harness).target.mode?.resets === false && names?.unchangeable === undefined)
        tally?.withheld.add(call.operation);
      return void (this.stop = { kind: "undecided", reason, skips: true });
    }
    const called = calledAt(call, this.entries.length + 1, now, harness.target.mode);
    this.entries.push(called.entry);
    if (tally) countCall(tally, call.operation);
    return called;
  }

  private note({ entry }: Called, answer: Answer): Answer {
    if (entry.response?.kind === "reply") this.names?.noteReply(entry.response.value);
    if (answer.response) return answer;
    const { state } = this;
    const isWrite = outcomesIn(this.harness.contract, state, entry).some(({ next }) => next !== state);
    [this.unknown, this.doubt] = [this.unknown + 1, this.doubt + (isWrite ? DOUBT.write : DOUBT.read)];
    if (this.tally) countUnknown(this.tally, entry.operation);
    return answer;
  }

  /** A call that was made is judged, even if the case is to make no more. */
  private close(called: Called): void {
    if (called.entry.response && (!this.stop || isSkip(this.stop))) this.stop = this.judge.close(called) ?? this.stop;
  }

  private limitUnknown(): void {
    if (this.doubt >= DOUBT.most) this.stop ??= TOO_MANY_UNKNOWN;
  }
}
