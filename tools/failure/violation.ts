import type { NoReply } from "../targets/target.js";
import type { Diagnosis } from "../check/diagnose.js";
import type { Difference } from "../check/match.js";
import { type Contract, describeIssue, type Issue } from "../contract/contract.js";
import { preview } from "../json/value.js";
import type { Entry } from "../check/entry.js";
import { type Permitted, replyOf } from "../model/model.js";
import { MUTATED } from "../targets/shared-objects.js";
import { A_THROW, ALSO_AT, depthOf, placeOf, signatureOf } from "./signature.js";

/** Why a case ended early. */
export type CaseEnd =
  | Violation
  | {
      kind: "undecided";
      reason: string;
      /** The case does not apply as it went, which casts no doubt on the run. */ skips?: boolean;
    }
  | { kind: "reference"; signature: string };

export const isSkip = (end: CaseEnd | undefined): boolean => end?.kind === "undecided" && end.skips === true;

export interface Violation {
  kind: "violation";
  rule: string;
  sentence: string;
  /** The same for the same fault, so shrinking keeps it and a baseline names it. */
  signature: string;
  /** The call whose response is wrong. */
  entry?: Entry;
  differences: Difference[];
  /** How many keys of their paths make a place. */
  depth?: number;
  notes: string[];
  /** The call should have succeeded and changed nothing. */
  inRead?: boolean;
  /** The implementation hung, or cannot be reached. */
  stuck?: boolean;
}

/** The rules that hold under every contract. */
const TOOLKIT_RULES = {
  "assay.no-reply": "Every call is answered in time, and the implementation stays up.",
  "assay.shared-object": "An implementation keeps no object that it was given, and hands out none that it keeps.",
  "assay.reply-schema": "A reply satisfies its operation's result schema.",
  "assay.expectation": "A case's expectation is met.",
};

export function toolkitViolation(
  rule: keyof typeof TOOLKIT_RULES,
  detail: string,
  more: Partial<Violation>,
): Violation {
  const signature = detail === "" ? rule : `${rule} ${detail}`;
  return { kind: "violation", rule, sentence: TOOLKIT_RULES[rule], signature, differences: [], notes: [], ...more };
}

const MOST_PLACES = 100;

/** The places at which a reply is wrong, besides the first, which its signature names. */
export function otherPlaces({ differences, depth }: Violation): string[] {
  return [...new Set(differences.map(({ path }) => placeOf(path, depth)))].slice(1, MOST_PLACES).sort();
}

/** A key such as an id, which differs between runs of one fault. */
const DATA_KEY = /\d{4}|\d[^\d.]+\d|[^\w$.-]/;

/** The signature of a generated case's end, with the other fields that are wrong. */
export function generatedSignature(stop: Exclude<CaseEnd, { kind: "undecided" }>): string {
  const places = stop.kind === "violation" ? otherPlaces(stop).filter((place) => !DATA_KEY.test(place)) : [];
  return [stop.signature, ...places].join(ALSO_AT);
}

export function ruleViolation(
  contract: Contract,
  outcome: Permitted,
  entry: Entry,
  differences: Difference[],
  notes: string[],
): Violation {
  const { id: rule, sentence } = outcome.rule;
  const depth = depthOf(contract, entry.operation);
  const signature = signatureOf(contract, rule, entry.operation, replyOf(outcome), differences);
  return { kind: "violation", rule, sentence, signature, entry, differences, depth, notes };
}

export function noReplyViolation({ message, stuck, stderr }: NoReply, entry?: Entry): Violation {
  const notes = [message, ...(stderr === "" ? [] : [`Its last words:\n${stderr}`])];
  return toolkitViolation("assay.no-reply", entry ? `from ${entry.operation}` : "", { entry, notes, stuck });
}

export function replySchemaViolation(contract: Contract, entry: Entry): Violation | undefined {
  const { operation, response } = entry;
  if (response?.kind !== "reply" || contract.isReply(operation, response.value)) return undefined;
  const [issue] = contract.issuesOf(contract.operations.get(operation)?.result ?? "", response.value);
  const notes = [describeIssue(issue as Issue, "reply")];
  return toolkitViolation("assay.reply-schema", `of ${operation}`, { entry, notes });
}

export const answerOf = (outcome: Permitted): unknown => (outcome.throws ? A_THROW : replyOf(outcome));
export const responseOf = ({ response }: Entry): unknown => (response?.kind === "reply" ? response.value : A_THROW);

/** It allocates nothing, since a reply may be very large. */
function showsMutation(value: unknown): boolean {
  if (typeof value !== "object" || value === null) return typeof value === "string" && value.includes(MUTATED);
  if (Array.isArray(value)) return value.some(showsMutation);
  for (const key in value) if (key.includes(MUTATED) || showsMutation(Reflect.get(value, key))) return true;
  return false;
}

export function sharedObjectViolation(entry: Entry | undefined, differences: Difference[]): Violation {
  const notes = ["Assay changes each argument and reply after the call, as a caller may. Store and return copies."];
  return toolkitViolation("assay.shared-object", entry ? `in ${entry.operation}` : "", { entry, differences, notes });
}

export function unexplainedViolation(
  contract: Contract,
  entry: Entry,
  { before, closest, differences, permitted }: Diagnosis,
): Violation {
  const found =
    differences.length > 0 ? differences : [{ path: [], expected: answerOf(closest), actual: responseOf(entry) }];
  if (showsMutation(entry.response)) return sharedObjectViolation(entry, found);
  const others = [...new Set(permitted.map(({ rule }) => rule))].filter((rule) => rule !== closest.rule);
  const notes = others.map(({ id, sentence }) => `Also permitted here, by ${id}: ${sentence}`);
  const malformation = closest.rule.id === contract.model.reference.malformed?.id && contract.malformation(entry);
  if (malformation) notes.push(`What is malformed: ${malformation}`);
  // The reference is not shown such a reply, so it expects its own choice wherever the contract leaves one.
  const [offSchema] = (found.length > 1 && replySchemaViolation(contract, entry)?.notes) || [];
  if (offSchema) notes.unshift(`Fix this first, as other differences may follow from it: ${offSchema}`);
  const inRead = closest.rule.kind === "rule" && closest.next === before;
  const violation = { ...ruleViolation(contract, closest, entry, found, notes), inRead };
  if (contract.operations.get(entry.operation)?.answers !== "shapeCases") return violation;
  const issues = contract.issuesOf(contract.manifest.bundle.root as string, entry.args[0]);
  notes.push(
    ...issues.map((issue) => `The schema says: ${describeIssue(issue)}`),
    `The value: ${preview(entry.args[0], 1500)}`,
  );
  // With the places in the signature, shrinking cannot add a second fault to a near miss.
  const places = issues.map(({ path }) => path.filter((key) => typeof key === "string").join("."));
  if (places.length === 0) return violation;
  return { ...violation, signature: `${violation.rule} in ${entry.operation} at ${places.join(", ")}` };
}
