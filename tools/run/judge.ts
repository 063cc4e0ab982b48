import type { Effect } from "../check/apply.js";
import { type Checker, createChecker } from "../check/checker.js";
import type { Entry } from "../check/entry.js";
import type { Called, Logged } from "../check/log.js";
import type { Binding } from "../check/match.js";
import { type Judgement, PAST_BUDGET, type SearchEffort, UNDECIDED } from "../check/search.js";
import { SendingOrderFirst } from "../check/sending-order.js";
import { judgeWhole } from "../check/whole-log.js";
import type { Contract } from "../contract/contract.js";
import { type CaseEnd, replySchemaViolation, unexplainedViolation } from "../failure/violation.js";
import { preview } from "../json/value.js";
import type { Names } from "./names.js";
import { countEffect, countRule, countTransitions, type Tally } from "./tally.js";

/** A long search for an order would hold up every other case, so a case among many puts it off until they have ended. */
const SIDE_BY_SIDE: SearchEffort = { budget: 600, lostCallCost: 1 };
/** Some orders are found soonest by trying lost calls early, and others by trying them late. */
const CATCHING_UP: SearchEffort[] = [{ budget: 10_000, lostCallCost: 1 }, { budget: 20_000 }];

/** Its calls are judged later, by `catchUp`. */
export const PUT_OFF: CaseEnd = { kind: "undecided", reason: PAST_BUDGET };
const CAUGHT_UP: CaseEnd = { kind: "undecided", reason: "it was cut short by a long search for an order", skips: true };

interface JudgeSettings {
  isReference: boolean;
  isSideBySide: boolean;
  names?: Names;
  tally?: Tally;
}

/** Holds the replies of one case against the contract. Each method that can end the case says why. */
export class Judge {
  readonly bindings: Binding[] = [];
  private isBehind = false;
  private readonly checker: Checker;

  constructor(
    private readonly contract: Contract,
    private readonly settings: JudgeSettings,
  ) {
    const { model } = contract;
    this.checker = settings.isSideBySide ? new SendingOrderFirst(model, SIDE_BY_SIDE) : createChecker(model);
  }

  get state(): unknown {
    return this.checker.state;
  }

  open(entry: Entry): void {
    if (!this.isBehind) this.checker.open(entry);
  }

  close(called: Called): CaseEnd | undefined {
    if (this.isBehind) return PUT_OFF;
    const judgement = this.checker.close(called.entry);
    this.isBehind = this.settings.isSideBySide && judgement.kind === "undecided";
    return this.isBehind ? PUT_OFF : this.take(called, judgement);
  }

  crash(now: number): CaseEnd | undefined {
    const { tally } = this.settings;
    const before = this.state;
    const isInBudget = this.checker.crash(now);
    if (tally) {
      tally.crashes++;
      countTransitions(tally, this.contract.model, before, this.state);
    }
    return isInBudget ? undefined : UNDECIDED;
  }

  /** Judges what was put off, if anything was: key by key, and with a larger budget. */
  catchUp(log: readonly Logged[]): CaseEnd | undefined {
    if (!this.isBehind) return undefined;
    this.isBehind = false;
    let judgements: [Called, Judgement][] = [];
    for (const effort of CATCHING_UP) {
      judgements = [...judgeWhole(this.contract.model, log, effort)];
      if (judgements.at(-1)?.[1].kind === "unexplained" || judgements.every(([, { kind }]) => kind === "explained"))
        break;
    }
    let end = CAUGHT_UP;
    for (const [called, judgement] of judgements) {
      if (judgement.kind === "explained" && called.effect) continue;
      end = this.take(called, judgement) ?? end;
      if (end.kind === "violation") break;
    }
    return end;
  }

  private take(called: Called, judgement: Judgement): CaseEnd | undefined {
    const { contract } = this;
    const { names, tally } = this.settings;
    if (judgement.kind === "undecided") return judgement;
    if (judgement.kind === "unexplained") {
      const violation = unexplainedViolation(contract, judgement.diagnosis.entry, judgement.diagnosis);
      if (tally) countRule(tally, judgement.diagnosis.closest.rule.id);
      return { ...violation, signature: names?.plainText(violation.signature) ?? violation.signature };
    }
    const effect = (called.effect = judgement.effect);
    for (const binding of effect.bindings) {
      this.bindings.push(binding);
      names?.noteIssued(binding.value);
    }
    if (tally) countEffect(tally, contract.model, effect);
    return this.checkReplySchema(effect);
  }

  private checkReplySchema({ entry, outcome, bindings }: Effect): CaseEnd | undefined {
    const violation = replySchemaViolation(this.contract, entry);
    if (!violation || !this.settings.isReference) return violation;
    const issue = violation.notes.join();
    const isFresh = bindings.some(({ value }) => issue.includes(preview(value)));
    const hint = isFresh ? " Give fresh() an example that fits: fresh(kind, { example: (serial) => … })." : "";
    throw this.contract.model.fault(
      `rule ${outcome.rule.id} breaks the result schema of ${entry.operation}: ${issue}${hint}`,
    );
  }
}
