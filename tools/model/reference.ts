import type { Draw } from "./draw.js";
import type { Rule, Rules } from "./rule.js";

type ArgsOf<Method> = Method extends (...args: infer Args) => unknown ? Args : never;
type ReplyOf<Method> = Method extends (...args: never[]) => infer Reply ? Awaited<Reply> : never;

/** The rules for one method of a generated `Implementation`. */
export type RulesFor<State, Method> = Rules<State, ArgsOf<Method>, ReplyOf<Method>>;

/** A call to any operation of a generated `Implementation`. */
export type CallTo<Implementation> = {
  [Name in keyof Implementation]: { operation: Name; args: ArgsOf<Implementation[Name]> };
}[keyof Implementation];

/** A call with its time and its reply, which is undefined if it was lost, was a throw or breaks its schema. */
export type Exchange<Implementation> = {
  [Name in keyof Implementation]: {
    operation: Name;
    args: ArgsOf<Implementation[Name]>;
    now: number;
    reply: ReplyOf<Implementation[Name]> | undefined;
  };
}[keyof Implementation];

export type PartitionKey = string | number | bigint;

/** The step that an invariant is asked about. A restart has none. */
export type Transition<Implementation> = Exchange<Implementation> & { rule: string };

/** A contract's behaviour: plain data and pure functions, with no I/O, real clock or randomness. */
export interface Reference<Implementation, State> {
  /** States are plain objects, arrays and scalars. */
  initial: State;
  /** Every operation but the one that answers shape cases, which the root schema judges. */
  operations: { [Name in keyof Implementation]?: RulesFor<State, Implementation[Name]> };
  /** Decides a call whose arguments break their schemas. Without it, no such call is made or judged. */
  malformed?: Rule<State, unknown[], never>;
  /** Checked after each step. */
  invariants?: Record<string, (before: State, after: State, step?: Transition<Implementation>) => boolean>;
  /** The states that a crash may leave. By default, all of the state survives. */
  restart?: (state: State, now: number) => State[];
  /**
   * The key of all that a call can read or change, such as a row's id. Calls with different keys must have no bearing
   * on each other, and are judged apart. Several keys belong together from then on. A call with none touches all.
   */
  partition?: (call: Exchange<Implementation>) => PartitionKey | readonly PartitionKey[] | undefined;
  /** `own` for implementations that read their own clock. It is the default of `--clock`. */
  clock?: "own" | "virtual";
  /** A `pure` profile has no state. A `sequential` one has a single caller, so it is never raced. */
  profiles?: Record<string, "pure" | "sequential">;
  /** For a profile, those that an implementation must offer with it, since nothing else shows what it does. */
  needs?: Record<string, readonly string[]>;

  /** Arguments aimed at the state, mostly right ones: the fuzzer makes the near misses. By default, from the schemas. */
  draw?: { [Name in keyof Implementation]?: (draw: Draw<State>) => ArgsOf<Implementation[Name]> };
  /** Reads that show what `written` touched or, without it, the whole state. By default, drawn calls that change nothing. */
  reads?: (state: State, written?: CallTo<Implementation>) => CallTo<Implementation>[];
  /** The instants at which an answer changes. By default, every future time in the state. */
  deadlines?: (state: State) => number[];
  /** Lets drawn text hold NUL and lone surrogates, which many databases cannot store. */
  drawsUnsafeText?: boolean;
  /** Calls to try with the lists of samples in a case file, which are given by their keys. */
  sampleCalls?: (samples: Record<string, unknown[]>) => CallTo<Implementation>[];

  /** For `assay audit`: why no call can show a planted fault, by its name, such as `"forgotten-write get.due"`. */
  equivalentFaults?: Record<string, string>;

  /** A call's arguments in a few words, for a failure's steps. */
  show?: { [Name in keyof Implementation]?: (...args: ArgsOf<Implementation[Name]>) => string };
  /** A reply in a few words, where its first field does not say enough. */
  showReply?: { [Name in keyof Implementation]?: (reply: ReplyOf<Implementation[Name]>) => string };
  /**
   * The lifecycle to chart in reports: what it is called, and the stage of each thing in a state, by its id. Where one
   * call can pass several stages, give all of them so far, in order.
   */
  lifecycle?: {
    name: string;
    stages: (state: State) => Iterable<readonly [id: string, stage: string | readonly string[]]>;
  };
}

/** Types a reference by the `Implementation` that `assay gen` wrote. It is the default export of `reference/<contract>/index.ts`. */
export function defineReference<Implementation, State>(
  reference: Reference<Implementation, State>,
): Reference<Implementation, State> {
  return reference;
}
