import type { Json } from "../json/value.js";
import type { Graph, Pair } from "./changes/graph.js";
import type { Side } from "./changes/place.js";
import type { Solve } from "./solve/solver.js";

/** A side with its generated validators, which have the last word on a witness. */
export interface JudgedSide extends Side {
  accepts(key: string, value: Json): boolean;
}

export interface SchemaPair {
  sides: readonly [JudgedSide, JudgedSide];
  /** The old and the new key of each definition that both versions give one name. */
  namesakes: [was: string, is: string][];
  graph: Graph;
  solve: Solve;
}

/** One kind of whole document on which the versions may differ: a root, a definition, a call or a reply. */
export interface DocumentKind {
  pair: Pair;
  /** The verdicts of the old and the new validator. */
  judge(document: Json): [boolean, boolean];
  definition?: string;
  operation?: string;
  /** Results flow the other way, so one that only the new version accepts breaks old callers. */
  isReply?: boolean;
}
