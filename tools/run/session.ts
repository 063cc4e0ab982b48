import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import { isLive } from "../targets/mode.js";
import { type Answer, NoReply, type Target, Undecidable } from "../targets/target.js";
import type { Effect } from "../check/apply.js";
import { type Checker, createChecker } from "../check/checker.js";
import { PAST_BUDGET } from "../check/search.js";
import type { Binding } from "../check/match.js";
import type { Contract } from "../contract/contract.js";
import type { Driver } from "../fuzz/driver.js";
import { preview } from "../json/value.js";
import type { Entry } from "../check/entry.js";
import { ReferenceFault } from "../model/fault.js";
import { type Call, replyOf } from "../model/model.js";
import { type Called, type Circumstances, eventsOf, type Logged, type Raced } from "../check/log.js";
import { mutateShared, mutateStored } from "../targets/shared-objects.js";
import { noReplyViolation, replySchemaViolation, type CaseEnd, unexplainedViolation } from "../failure/violation.js";
import { type FaultTimes, healedAtFor, timeOf } from "./fault-times.js";
import type { Gate } from "./gate.js";
import { Names, type Naming } from "./names.js";
import { countCall, countEffect, countRule, countTransitions, countUnknown, type Tally } from "./tally.js";

const UNDECIDED: CaseEnd = { kind: "undecided", reason: PAST_BUDGET };

/** Each unknown outcome multiplies the orders to try, so a case makes no more calls after this many. */
const MOST_UNKNOWN = 4;
const TOO_MANY_UNKNOWN: CaseEnd = { kind: "undecided", reason: "too many of its outcomes were unknown", skips: true };
/** A long search for an order would hold up every other case, so a case among many gives up early. */
const SIDE_BY_SIDE_BUDGET = 8000;
/** After a fault is stopped, the implementation has this long to take connections again. */
const RECOVERY_MS = 5000;

/** How cases can use one implementation at the same time. */
export interface Sharing {
  naming: Naming;
  /** The operations that reach data of other cases, whatever their names. */
  shared: readonly string[];
}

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

/** One client of a race. It sends its calls in turn, and gets undefined once the case has stopped. */
export type Client = (send: Send) => Promise<void>;

/** With `dropsReply`, the call's outcome is unknown whatever the implementation answers. */
export type Send = (call: Call, dropsReply?: boolean) => Promise<Called | undefined>;

/** Polls, since timers are too coarse for a write that takes a fraction of a millisecond. */
async function settlesWithin(promise: Promise<unknown>, ms: number): Promise<boolean> {
  const until = performance.now() + ms;
  const settled = promise.then(
    () => true,
    () => true,
  );
  do if (await Promise.race([settled, nextTurn(false)])) return true;
  while (performance.now() < until);
  return false;
}

/** One case in progress: it drives the implementation, and has the checker judge each reply as it comes. */
export class Session implements Driver {
  readonly log: Logged[] = [];
  readonly entries: Entry[] = [];
  readonly bindings: Binding[] = [];
  stop: CaseEnd | undefined;
  /** Present where the implementation holds the data of other cases too. */
  readonly names: Names | undefined;
  /** How many outcomes the implementation left unknown. */
  unknown = 0;
  /** What the case expects went unchecked, since it need not hold after an unknown outcome. */
  isUnchecked = false;
  /** It has changed objects that a module took or gave. */
  mutated = false;
  private virtualNow: number;
  private readonly skewMs: number | undefined;
  private readonly checker: Checker;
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
    this.checker = createChecker(contract.model, harness.gate && SIDE_BY_SIDE_BUDGET);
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

  /** Lets a case that ended for its unknown outcomes go on, to read what they left. */
  resume(): void {
    if (this.stop === TOO_MANY_UNKNOWN) this.stop = undefined;
  }

  get stopped(): boolean {
    return this.stop !== undefined;
  }

  get state(): unknown {
    return this.checker.state;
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
    const turn = gate?.enter();
    if (turn) await turn;
    const called = this.begin(call);
    if (!called) return void gate?.leave();
    this.log.push(called);
    try {
      const answer = await this.send(called, dropsReply);
      this.checker.open(called.entry);
      if (called.entry.response) this.judge(called);
      else this.limitUnknown();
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

  async advance(ms: number): Promise<void> {
    if (this.stop) return;
    // Under a fault, cases may share a virtual clock. It stands still, and a wait only spaces their calls.
    if (this.skewMs === undefined && this.harness.fault) return sleep(ms);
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
    let tick = 0;
    const unknownBefore = this.unknown;
    const send = async (call: Call, client: number, dropsReply?: boolean): Promise<Called | undefined> => {
      const called = this.unknown > unknownBefore && this.unknown >= MOST_UNKNOWN ? undefined : this.begin(call);
      if (!called) return undefined;
      const raced: Raced = Object.assign(called, { client, start: (tick += 2), end: Number.MAX_SAFE_INTEGER });
      calls.push(raced);
      try {
        const answer = await this.send(raced, dropsReply);
        raced.end = answer.atOnce ? raced.start + 1 : (tick += 2);
      } catch (error) {
        this.fail(error, raced.entry);
      }
      return raced;
    };
    const { gate } = this.harness;
    await gate?.enter();
    await Promise.all(
      clients.map((client, index) => client((call, dropsReply) => send(call, index + 1, dropsReply))),
    ).finally(() => gate?.leave());
    const overlaps = (a: Raced): boolean => calls.some((b) => a !== b && a.start < b.end && b.start < a.end);
    if (this.tally) this.tally.overlappingCalls += calls.filter(overlaps).length;
    try {
      for (const { raced, returns } of eventsOf(calls)) {
        if (!returns) this.checker.open(raced.entry);
        else if (!this.stop && raced.entry.response) this.judge(raced);
      }
      if (this.unknown > unknownBefore) this.limitUnknown();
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
    const answer = this.send(called);
    const slow = !(await settlesWithin(answer, afterMs));
    this.log.push(slow ? { kind: "crash", now: this.now, during: called, afterMs } : called);
    // Before the reply is judged: a commit that follows the reply takes a fraction of a millisecond.
    if (slow || orOnReply) await this.harness.target.kill().catch((error) => this.fail(error));
    try {
      // After a kill, no reply is what one expects. One that was already on its way still counts.
      const lost = (error: unknown): undefined => {
        if (!slow || !(error instanceof NoReply)) throw error;
      };
      await answer.catch(lost);
      this.checker.open(called.entry);
      if (called.entry.response && !this.stop) this.judge(called);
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
      const before = this.state;
      if (!this.checker.crash(this.now)) this.stop = UNDECIDED;
      if (this.tally) {
        this.tally.crashes++;
        countTransitions(this.tally, this.harness.contract.model, before, this.state);
      }
      await this.harness.target.reopen(this.now, this.dataDir);
    } catch (error) {
      this.fail(error);
    }
  }

  /** Undefined if the call is not to be made. */
  private begin(call: Call): Called | undefined {
    const { names, skewMs, now } = this;
    const { operation, args } = this.stop ? call : this.named(call);
    if (names?.unchangeable !== undefined) {
      const reason = `its schema leaves no room for a new name in place of ${preview(names.unchangeable)}`;
      this.stop ??= { kind: "undecided", reason, skips: true };
    }
    if (this.stop) return undefined;
    const entry: Entry = { id: this.entries.length + 1, operation, args, now, response: undefined };
    if (skewMs !== undefined) entry.span = { from: now - skewMs, to: Infinity };
    this.entries.push(entry);
    if (this.tally) countCall(this.tally, operation);
    const sentAt = skewMs !== undefined ? now : isLive(this.harness.target.mode) ? Date.now() : undefined;
    return { kind: "call", entry, effect: undefined, unknown: false, sentAt, returnedAt: undefined };
  }

  /** Makes a call, and notes its outcome and its times. */
  private async send(called: Called, dropsReply = false): Promise<Answer> {
    const { entry, sentAt } = called;
    const { target, fault } = this.harness;
    let answer: Answer;
    try {
      answer = await target.call(entry, fault !== undefined);
    } catch (error) {
      const isExcused = fault && healedAtFor(fault, (sentAt ?? 0) - RECOVERY_MS, Date.now()) === Infinity;
      if (!isExcused || !(error instanceof NoReply || error instanceof Undecidable)) throw error;
      answer = { response: undefined };
    }
    const response = (entry.response = dropsReply ? undefined : answer.response);
    called.unknown = !response;
    if (!answer.response) {
      this.unknown++;
      if (this.tally) countUnknown(this.tally, entry.operation);
    }
    if (response?.kind === "reply") this.names?.noteReply(response.value);
    if (sentAt === undefined) return answer;
    // The system's clock may be set back.
    const returnedAt = (called.returnedAt = Math.max(sentAt, Date.now()));
    if (entry.span && response) entry.span.to = returnedAt + (this.skewMs ?? 0);
    if (fault) entry.healedAt = healedAtFor(fault, sentAt, response ? returnedAt : Infinity);
    return answer;
  }

  private limitUnknown(): void {
    if (this.unknown >= MOST_UNKNOWN) this.stop ??= TOO_MANY_UNKNOWN;
  }

  private judge(called: Called): void {
    const { entry } = called;
    const { contract } = this.harness;
    const judgement = this.checker.close(entry);
    // Among many cases, one whose unknown outcomes leave too many orders ends as one with too many of them does.
    if (judgement.kind === "undecided")
      this.stop = this.harness.gate && this.unknown > 0 ? { ...judgement, skips: true } : judgement;
    else if (judgement.kind === "unexplained") {
      const violation = unexplainedViolation(contract, judgement.diagnosis.entry, judgement.diagnosis);
      this.stop = { ...violation, signature: this.names?.plainText(violation.signature) ?? violation.signature };
      if (this.tally) countRule(this.tally, judgement.diagnosis.closest.rule.id);
    } else {
      const { effect } = judgement;
      called.effect = effect;
      this.bindings.push(...effect.bindings);
      for (const { value } of effect.bindings) this.names?.noteIssued(value);
      if (this.tally) countEffect(this.tally, contract.model, effect);
      this.checkReplySchema(effect);
    }
  }

  private checkReplySchema({ entry, outcome, bindings }: Effect): void {
    const { contract, target } = this.harness;
    const violation = replySchemaViolation(contract, entry);
    if (!violation) return;
    if (target.hello.reference) {
      const issue = violation.notes.join();
      const isFresh = bindings.some(({ value }) => issue.includes(preview(value)));
      const hint = isFresh ? " Give fresh() an example that fits: fresh(kind, { example: (serial) => … })." : "";
      throw contract.model.fault(
        `rule ${outcome.rule.id} breaks the result schema of ${entry.operation}: ${issue}${hint}`,
      );
    }
    this.stop = violation;
  }
}
