import { setImmediate as nextTurn } from "node:timers/promises";
import { NoReply, type Target, Undecidable } from "../targets/target.js";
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
import { type Called, eventsOf, type Logged, type Raced } from "../check/log.js";
import { mutateShared, mutateStored } from "../targets/shared-objects.js";
import { noReplyViolation, replySchemaViolation, type CaseEnd, unexplainedViolation } from "../failure/violation.js";
import { countCall, countEffect, countRule, countTransitions, type Tally } from "./tally.js";

const UNDECIDED: CaseEnd = { kind: "undecided", reason: PAST_BUDGET };

/** A contract and an implementation of it, ready for one case after another. */
export interface Harness {
  contract: Contract;
  target: Target;
  nextDataDir(): () => string;
}

/** One client of a race. It sends its calls in turn, and gets undefined once the case has stopped. */
export type Client = (send: (call: Call) => Promise<Called | undefined>) => Promise<void>;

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
  now: number;
  /** It has changed objects that a module took or gave. */
  mutated = false;
  private hidesFresh = false;
  private readonly checker: Checker;
  private readonly dataDir: () => string;

  private constructor(
    readonly harness: Harness,
    readonly start: number,
    private readonly tally?: Tally,
  ) {
    this.now = start;
    this.checker = createChecker(harness.contract.model);
    this.dataDir = harness.nextDataDir();
  }

  static async open(harness: Harness, start: number, tally?: Tally): Promise<Session> {
    const session = new Session(harness, start, tally);
    await harness.target.reset(start, session.dataDir).catch((error) => session.fail(error));
    return session;
  }

  get stopped(): boolean {
    return this.stop !== undefined;
  }

  get state(): unknown {
    return this.checker.state;
  }

  get needsRead(): boolean {
    return this.hidesFresh;
  }

  /** Ends the case for an error that belongs to it. Any other ends the run. */
  fail(error: unknown, entry?: Entry): void {
    if (error instanceof NoReply) this.stop ??= noReplyViolation(error, entry);
    else if (error instanceof Undecidable) this.stop ??= { kind: "undecided", reason: error.message };
    else if (error instanceof ReferenceFault) this.stop ??= { kind: "reference", signature: error.message };
    else throw error;
  }

  async call(call: Call): Promise<Called | undefined> {
    if (this.stop) return undefined;
    const called = this.begin(call);
    this.log.push(called);
    try {
      const answer = await this.harness.target.call(call);
      called.entry.response = answer.response;
      this.checker.open(called.entry);
      this.judge(called);
      // Which parts of a reply are stored data is told by their being frozen.
      if (answer.objects && called.effect && this.harness.contract.model.freezes) {
        this.mutated = true;
        mutateShared(answer.objects.args);
        mutateStored(answer.objects.reply, replyOf(called.effect.outcome));
      }
    } catch (error) {
      this.fail(error, called.entry);
    }
    return called;
  }

  async advance(ms: number): Promise<void> {
    if (this.stop) return;
    this.log.push({ kind: "advance", ms });
    await this.harness.target.setClock((this.now += ms)).catch((error) => this.fail(error));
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
    const send = async (call: Call, client: number): Promise<Called | undefined> => {
      if (this.stop) return undefined;
      const raced: Raced = { ...this.begin(call), client, start: (tick += 2), end: Number.MAX_SAFE_INTEGER };
      calls.push(raced);
      try {
        const answer = await this.harness.target.call(call);
        raced.entry.response = answer.response;
        raced.end = answer.atOnce ? raced.start + 1 : (tick += 2);
      } catch (error) {
        this.fail(error, raced.entry);
      }
      return raced;
    };
    await Promise.all(clients.map((client, index) => client((call) => send(call, index + 1))));
    const overlaps = (a: Raced): boolean => calls.some((b) => a !== b && a.start < b.end && b.start < a.end);
    if (this.tally) this.tally.overlappingCalls += calls.filter(overlaps).length;
    try {
      for (const { raced, returns } of eventsOf(calls)) {
        if (!returns) this.checker.open(raced.entry);
        else if (!this.stop) this.judge(raced);
      }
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
    if (this.stop) return false;
    const called = this.begin(call);
    const answer = this.harness.target.call(call);
    const slow = !(await settlesWithin(answer, afterMs));
    this.log.push(slow ? { kind: "crash", now: this.now, during: called, afterMs } : called);
    // Before the reply is judged: a commit that follows the reply takes a fraction of a millisecond.
    if (slow || orOnReply) await this.harness.target.kill().catch((error) => this.fail(error));
    try {
      // After a kill, no reply is what one expects. One that was already on its way still counts.
      const lost = (error: unknown): undefined => {
        if (!slow || !(error instanceof NoReply)) throw error;
      };
      called.entry.response = (await answer.catch(lost))?.response;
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

  private begin({ operation, args }: Call): Called {
    const entry: Entry = { id: this.entries.length + 1, operation, args, now: this.now, response: undefined };
    this.entries.push(entry);
    if (this.tally) countCall(this.tally, operation);
    return { kind: "call", entry, effect: undefined };
  }

  private judge(called: Called): void {
    const { entry } = called;
    const { contract } = this.harness;
    const judgement = this.checker.close(entry);
    if (judgement.kind === "undecided") this.stop = judgement;
    else if (judgement.kind === "unexplained") {
      this.stop = unexplainedViolation(contract, judgement.diagnosis.entry, judgement.diagnosis);
      if (this.tally) countRule(this.tally, judgement.diagnosis.closest.rule.id);
    } else {
      const { effect } = judgement;
      called.effect = effect;
      this.hidesFresh = effect.hidesFresh;
      this.bindings.push(...effect.bindings);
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
