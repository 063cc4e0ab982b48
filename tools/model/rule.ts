/** One permitted answer to a call, and the state that it leaves. Made by `reply` or `throws`. */
export interface Outcome<State, Reply> {
  readonly throws: boolean;
  readonly reply?: Reply | ((later: State) => Reply);
  readonly next?: State;
}

export interface FreshOptions<Value> {
  /** Values need only differ from others of their kind that name the same thing here, such as one row's id. */
  within?: string;
  /** Each must be greater than the last, as a revision is. With a `partition`, that is the last of the same key. */
  increasing?: boolean;
  /** What the reference itself issues, where `kind-1`, `kind-2`, … would break the schema. */
  example?: (serial: number) => Value;
}

/** What a rule knows besides the call's arguments. All the rules for one call get the same object. */
export interface Context<State, Reply> {
  /** Frozen: build the next state, do not change this one. */
  readonly state: State;
  /** The name of the operation, for a rule that several share. */
  readonly operation: string;
  /** Epoch milliseconds. */
  readonly now: number;
  /** When the last injected fault was stopped: -Infinity if there was none, and Infinity while one is in force. */
  readonly healedAt: number;
  /**
   * The reply being judged, if there is one and its schema accepts it. Where too many replies are permitted to list,
   * use it to choose which to give. Never copy it into an outcome unchecked.
   */
  readonly observed: Reply | undefined;
  /** An id or token that the implementation chooses. It must be new, and it stays what it was first seen to be. */
  readonly fresh: <Value extends string | number | bigint = string>(
    kind: string,
    options?: FreshOptions<Value>,
  ) => Value;
  /** Any value that the implementation chooses. It may repeat an earlier one, and stays what it was first seen to be. */
  readonly chosen: <Value>(kind: string, example: Value) => Value;
  /**
   * A time that the implementation chooses, within `toleranceMs` of this one: by default a second. It is epoch
   * milliseconds or RFC 3339 text, as the one given is, and stays what it was first seen to be.
   */
  readonly near: <Time extends number | string>(time: Time, toleranceMs?: number) => Time;
  /** A part of a reply that may be anything the schema allows, or absent. The reference itself answers `example`. */
  readonly free: <Value>(example: Value) => Value;
  /**
   * Answers, and moves to `next` if it is given. A function stands for a reply that may be read from the state at
   * any moment between the call's effect and its return.
   */
  readonly reply: (value: Reply | ((later: State) => Reply), next?: State) => Outcome<State, Reply>;
  /** Answers by throwing, whatever the message, and changes nothing. */
  readonly throws: () => Outcome<State, Reply>;
}

/** Gives the permitted outcomes, the reference's own first, or something falsy where the rule does not hold. */
export type RuleAnswer<State, Args extends unknown[], Reply> = (
  context: Context<State, Reply>,
  ...args: Args
) => Outcome<State, Reply> | readonly Outcome<State, Reply>[] | false | null | undefined;

export interface Rule<State, Args extends unknown[], Reply> {
  readonly kind: "rule" | "refuse" | "may";
  readonly id: string;
  readonly sentence: string;
  readonly answer: RuleAnswer<State, Args, Reply>;
}

/**
 * An operation's rules in order of precedence: the first that holds decides. A nested list is a tier, in which any
 * rule that holds may decide.
 */
export type Rules<State, Args extends unknown[], Reply> = readonly (
  | Rule<State, Args, Reply>
  | readonly Rule<State, Args, Reply>[]
)[];

type RuleMaker = <State, Args extends unknown[], Reply>(
  id: string,
  sentence: string,
  answer: NoInfer<RuleAnswer<State, Args, Reply>>,
) => Rule<State, Args, Reply>;

/** A rule under which the call succeeds, or at least may change the state. */
export const rule: RuleMaker = (id, sentence, answer) => ({ kind: "rule", id, sentence, answer });

/** A rule under which the call is refused. It cannot change the state. */
export const refuse: RuleMaker = (id, sentence, answer) => ({ kind: "refuse", id, sentence, answer });

/** A choice left to the implementation: its outcomes are permitted beside those of the later rule that decides. */
export const may: RuleMaker = (id, sentence, answer) => ({ kind: "may", id, sentence, answer });
