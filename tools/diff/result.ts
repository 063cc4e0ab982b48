import type { Json } from "../json/value.js";

export type Direction = "backward" | "forward";
export type Compatibility = "compatible" | "breaking" | "unknown";

export interface Change {
  /** Where it is defined, as a reference: in the new version, or in the old if it is gone. */
  path: string;
  /** The same as `file:line:column`. */
  location?: string;
  message: string;
  /** The directions that it is shown to break. */
  breaks: Direction[];
  /** The directions that it may break, each with the reason why that is not settled. */
  unknown?: Partial<Record<Direction, string>>;
  /** Between contracts or APIs, the operations that it affects. */
  operations?: string[];
  /** Between files of definitions, the one that the witnesses are documents of. */
  definition?: string;
  /** A document that the old version accepts and the new one rejects. */
  rejectedByNew?: Json;
  /** A document that the new version accepts and the old one rejects. */
  rejectedByOld?: Json;
  /** Between contracts, when a call and a reply are both witnesses of one kind: the one that breaks forward. */
  alsoRejectedByNew?: Json;
  alsoRejectedByOld?: Json;
  /** Between APIs, the witness for each direction that it breaks. */
  shownBy?: Partial<Record<Direction, "rejectedByNew" | "rejectedByOld">>;
  /** Between APIs, the message that it is in, if that is only one of the two. */
  in?: "request" | "response";
  /** Between APIs: an operation is new, or something is now deprecated. */
  kind?: "added" | "deprecated";
  /** The reason that the baseline gives for it. */
  accepted?: string;
}

export interface Diff {
  /** Whether the new schema accepts all that the old did. Between contracts, whether old callers keep working. */
  backward: Compatibility;
  /** Whether the old schema accepts all that the new does. Between contracts, whether old implementations do. */
  forward: Compatibility;
  /** The least version bump that the changes need. */
  bump: "major" | "minor" | "patch" | "unknown";
  changes: Change[];
  /** What was left out of the comparison. */
  notes: string[];
  /** Present between APIs, with the old and the new `info.version`. */
  api?: { versions: [string, string] };
  /** With a baseline, the worst answer in the required directions once the accepted changes are left out. */
  unaccepted?: Compatibility;
}

export const DIRECTIONS = ["backward", "forward"] as const;

export function worstOf(verdicts: readonly Compatibility[]): Compatibility {
  return (["breaking", "unknown"] as const).find((it) => verdicts.includes(it)) ?? "compatible";
}

export function verdictOf(changes: readonly Change[], direction: Direction): Compatibility {
  if (changes.some(({ breaks }) => breaks.includes(direction))) return "breaking";
  return changes.some(({ unknown }) => unknown?.[direction]) ? "unknown" : "compatible";
}
