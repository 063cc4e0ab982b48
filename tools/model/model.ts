import { messageOf } from "../io/error.js";
import { BrokenInvariant, Misuse, ReferenceFault } from "./fault.js";
import { freeze } from "./freeze.js";
import type { ChoiceOptions, Choices } from "./placeholder.js";
import type { PartitionKey, Reference, Transition } from "./reference.js";
import type { Context, Outcome, Rule } from "./rule.js";

type Untyped = Record<string, (...args: unknown[]) => unknown>;
export type AnyReference = Reference<Untyped, unknown>;
export type AnyRule = Rule<unknown, unknown[], unknown>;

export interface Call {
  operation: string;
  args: unknown[];
  /** As in a rule's context. */
  healedAt?: number;
}

/** An outcome, with the rule that permits it. */
export interface Permitted extends Outcome<unknown, unknown> {
  readonly rule: AnyRule;
  readonly next: unknown;
}

/** A call and its reply, checked against their schemas once. */
export interface Prepared {
  readonly call: Call;
  readonly isMalformed: boolean;
  /** The reply, if its schema accepts it. */
  readonly observed: unknown;
}

/** A reference as the toolkit uses it: untyped, and blamed by file for whatever it gets wrong. */
export interface Model {
  readonly reference: AnyReference;
  readonly initial: unknown;
  /** Whether it freezes states and arguments. That shows a rule which changes them in place, and takes time. */
  readonly freezes: boolean;
  /** Freezes a value, if this model does. */
  protect<Value>(value: Value): Value;
  rulesOf(operation: string): AnyRule[];
  /** Every permitted outcome, the reference's own first. `seen` is the reply to be judged. */
  step(state: unknown, call: Call, now: number, choices: Choices, seen?: unknown): [Permitted, ...Permitted[]];
  prepare(call: Call, seen?: unknown): Prepared;
  /** `step`, for a call that is tried in many states. `onClock` is told if a rule reads the time, and `onRow` as each row of rules begins. */
  stepPrepared(
    state: unknown,
    prepared: Prepared,
    now: number,
    choices: Choices,
    onClock?: () => void,
    onRow?: () => void,
  ): [Permitted, ...Permitted[]];
  /** The keys of the call's partition. With none, it touches all. */
  keysOf(prepared: Prepared, now: number): readonly PartitionKey[];
  restart(state: unknown, now: number): unknown[];
  checkInvariants(before: unknown, after: unknown, step?: Transition<Untyped>): void;
  /** Runs one of the reference's other functions. */
  guard<Result>(what: string, run: () => Result): Result;
  fault(problem: string, cause?: unknown): ReferenceFault;
}

interface ModelSource {
  reference: AnyReference;
  isWellFormed(call: Call): boolean;
  isReply(operation: string, value: unknown): boolean;
  /** The reference's file and, for an error thrown in it, the line. */
  placeOf(error?: unknown): string;
}

const READ_CLOCK = Symbol("read the clock");
type Clocked = Record<typeof READ_CLOCK, () => number>;
/** One getter for all contexts, since an object with a getter of its own is slow. */
const NOW: PropertyDescriptor = {
  enumerable: true,
  get(this: Clocked) {
    return this[READ_CLOCK]();
  },
};

const THROWS: Outcome<unknown, unknown> = { throws: true };
const throws = (): Outcome<unknown, unknown> => THROWS;
const reply = (value: unknown, next?: unknown): Outcome<unknown, unknown> => ({ throws: false, reply: value, next });

/** The reply of an outcome, read in `state` if it depends on the moment. */
export function replyOf(outcome: Permitted, state: unknown = outcome.next): unknown {
  return (typeof outcome.reply === "function" ? outcome.reply(state) : outcome.reply) ?? null;
}

export function createModel({ reference, isWellFormed, isReply, placeOf }: ModelSource, freezes = true): Model {
  const protect = freezes ? freeze : <Value>(value: Value): Value => value;
  const asTiers = (rows: readonly (AnyRule | readonly AnyRule[])[] = []): AnyRule[][] =>
    rows.map((row) => [row].flat());
  const tiers = new Map(Object.entries(reference.operations).map(([name, rows]) => [name, asTiers(rows)]));
  const malformed = reference.malformed && [[reference.malformed as unknown as AnyRule]];
  const invariants = Object.entries(reference.invariants ?? {});

  const blame = (problem: string, cause?: unknown): string =>
    `${placeOf(cause)}: the reference is at fault: ${problem}`;
  const fault = (problem: string, cause?: unknown): ReferenceFault => new ReferenceFault(blame(problem, cause));

  function thrownBy(what: string, error: unknown): ReferenceFault {
    if (error instanceof ReferenceFault) return error;
    if (error instanceof Misuse) return fault(`${what} ${error.message}`);
    const mutated = error instanceof TypeError && /read.only|not extensible|Cannot delete/.test(error.message);
    const did = mutated ? "changed its state or arguments in place; build the next state as a copy" : "threw";
    return fault(`${what} ${did} (${messageOf(error)}).`, error);
  }

  function guard<Result>(what: string, run: () => Result): Result {
    try {
      return run();
    } catch (error) {
      throw thrownBy(what, error);
    }
  }

  /** A reply that is read later runs outside its rule, and is still the rule's fault if it throws. */
  function guarded(rule: AnyRule, read: (later: unknown) => unknown): (later: unknown) => unknown {
    return (later) => {
      try {
        return read(later);
      } catch (error) {
        throw thrownBy(`rule ${rule.id}`, error);
      }
    };
  }

  function outcomesOf(rule: AnyRule, context: Context<unknown, unknown>, args: unknown[], into: Permitted[]): void {
    try {
      const answer = rule.answer(context, ...args);
      if (!answer) return;
      for (const outcome of Array.isArray(answer) ? answer : [answer as Outcome<unknown, unknown>]) {
        if (typeof outcome.throws !== "boolean") throw fault(`rule ${rule.id} must answer with reply() or throws().`);
        const next = outcome.next === undefined ? context.state : protect(outcome.next);
        if (rule.kind === "refuse" && next !== context.state) throw fault(`refusal ${rule.id} changes the state.`);
        const given = outcome.reply;
        const reply = typeof given === "function" ? guarded(rule, given as (later: unknown) => unknown) : given;
        into.push({ rule, throws: outcome.throws, reply, next });
      }
    } catch (error) {
      throw thrownBy(`rule ${rule.id}`, error);
    }
  }

  function prepare(call: Call, seen?: unknown): Prepared {
    const observed = seen !== undefined && isReply(call.operation, seen) ? seen : undefined;
    return { call, isMalformed: malformed !== undefined && !isWellFormed(call), observed };
  }

  function keysOf({ call, isMalformed, observed }: Prepared, now: number): readonly PartitionKey[] {
    const { partition } = reference;
    if (!partition || isMalformed) return [];
    const { operation, args } = call;
    const given = guard("partition", () => partition({ operation, args, now, reply: observed })) ?? [];
    const keys: readonly PartitionKey[] = Array.isArray(given) ? given : [given];
    if (keys.every((key) => ["string", "number", "bigint"].includes(typeof key))) return keys;
    throw fault(`partition must give ${operation} a string, a number, a list of them, or undefined.`);
  }

  function stepPrepared(
    state: unknown,
    { call, isMalformed, observed }: Prepared,
    now: number,
    choices: Choices,
    onClock?: () => void,
    onRow?: () => void,
  ): [Permitted, ...Permitted[]] {
    let index = 0;
    const fresh = (kind: string, options?: ChoiceOptions): unknown =>
      choices.fresh(kind, options?.increasing ? { example: (serial) => serial, ...options } : options, index++);
    const context = {
      state,
      operation: call.operation,
      healedAt: call.healedAt ?? -Infinity,
      observed,
      fresh,
      chosen: (kind, example) => fresh(kind, { mayRepeat: true, example: () => example }),
      near: (time, toleranceMs = 1000) => fresh("time", { near: { time, toleranceMs }, example: () => time }),
      free: choices.free,
      reply,
      throws,
    } as Context<unknown, unknown>;
    if (onClock) {
      (context as unknown as Clocked)[READ_CLOCK] = () => (onClock(), now);
      Object.defineProperty(context, "now", NOW);
    } else (context as { now: number }).now = now;
    const args = protect(call.args);
    const decided: Permitted[] = [];
    const optional: Permitted[] = [];
    for (const tier of malformed && isMalformed ? malformed : (tiers.get(call.operation) ?? [])) {
      onRow?.();
      for (const rule of tier) outcomesOf(rule, context, args, rule.kind === "may" ? optional : decided);
      if (decided.length > 0) return (optional.length > 0 ? [...decided, ...optional] : decided) as [Permitted];
    }
    throw fault(`no rule of ${call.operation} holds. End its list with one that always does.`);
  }

  function checkInvariants(before: unknown, after: unknown, transition?: Transition<Untyped>): void {
    for (const [name, holds] of invariants) {
      try {
        if (holds(before, after, transition)) continue;
      } catch (error) {
        throw thrownBy(`the invariant "${name}"`, error);
      }
      const cause = transition ? `rule ${transition.rule}` : "a restart";
      throw new BrokenInvariant(blame(`${cause} breaks the invariant "${name}".`), name);
    }
  }

  function restart(state: unknown, now: number): unknown[] {
    const states = guard("restart", () => (reference.restart?.(state, now) ?? [state]).map(protect));
    if (states.length === 0) throw fault("restart gives no state.");
    for (const after of states) checkInvariants(state, after);
    return states;
  }

  return {
    reference,
    initial: guard("initial", () => freeze(reference.initial)),
    rulesOf: (operation) => [...(tiers.get(operation) ?? []), ...(malformed ?? [])].flat(),
    freezes,
    protect,
    step: (state, call, now, choices, seen) => stepPrepared(state, prepare(call, seen), now, choices),
    prepare,
    stepPrepared,
    keysOf,
    restart,
    checkInvariants,
    guard,
    fault,
  };
}
