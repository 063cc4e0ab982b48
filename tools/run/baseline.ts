import {
  type Baseline,
  type BaselineEntry,
  type Layer,
  type Result,
  validateBaseline,
} from "../../generated/assay/index.js";
import { describeIssue, type Issue } from "../contract/contract.js";
import { readDocument } from "../io/document.js";
import { AssayError } from "../io/error.js";

const WRITTEN_LAYERS: readonly Layer[] = ["shape", "state", "sequence"];
export const isWritten = ({ layer }: { layer: Layer }): boolean => WRITTEN_LAYERS.includes(layer);

export function readBaseline(file: string, contract: string): BaselineEntry[] {
  const document = readDocument(file);
  const result = validateBaseline(document.value);
  if (result.issues) {
    const issue = result.issues[0] as Issue;
    const why =
      issue.path.at(-1) === "signature"
        ? " An entry names one failure; a whole case or property cannot be baselined."
        : "";
    throw new AssayError(`${document.locate(issue.path)}: not a baseline: ${describeIssue(issue)}${why}`);
  }
  const { contract: owner = contract, entries } = result.value;
  if (owner !== contract)
    throw new AssayError(`${document.locate(["contract"])}: this baseline is for ${owner}, not ${contract}.`);
  return entries;
}

const names = (entry: BaselineEntry, { layer, id }: { layer: Layer; id: string }): boolean =>
  entry.id === id && (entry.layer ?? layer) === layer;

/** A fault that one property finds, another may find too, so a generated failure is known by its signature alone. */
export function knownToProperties(
  entries: readonly BaselineEntry[],
  properties: readonly { layer: Layer; id: string }[],
): Map<string, string> {
  const generated = entries.filter((entry) => properties.some((property) => names(entry, property)));
  return new Map(generated.map(({ signature, reason }) => [signature, reason]));
}

/**
 * Marks the failures of written cases that the baseline names as known, and gives the stale entries. `existing` is every
 * case and property of the contract, where the run was in a position to list them; `whole` says that all of them ran.
 */
export function applyBaseline(
  entries: readonly BaselineEntry[],
  results: readonly Result[],
  existing: readonly { layer: Layer; id: string }[] | undefined,
  whole: boolean,
): BaselineEntry[] {
  for (const result of results.filter(isWritten)) {
    const entry = entries.find((each) => names(each, result) && each.signature === result.failure?.signature);
    if (entry) Object.assign(result, { status: "known", signature: entry.signature, reason: entry.reason });
  }
  // Another seed may not meet a generated failure, so its entry stands while its rule is broken anywhere.
  const ruleOf = (signature = ""): string | undefined => signature.split(/[ ,]/, 1)[0];
  const broken = new Set(results.map(({ signature, failure }) => ruleOf(signature ?? failure?.signature)));
  return entries.filter((entry) => {
    const ran = results.filter((result) => names(entry, result) && result.status !== "skip");
    if (ran.length === 0) return existing !== undefined && !existing.some((each) => names(entry, each));
    if (ran.some(isWritten)) return !ran.some(({ signature }) => signature === entry.signature);
    return whole && !broken.has(ruleOf(entry.signature));
  });
}

/** A baseline that tolerates just what failed. Entries that were known keep their reasons. */
export function baselineOf(contract: string, results: readonly Result[]): Baseline {
  const entries = results
    .filter(({ status }) => status === "fail" || status === "known")
    .map(({ layer, id, signature, failure, reason }) => ({
      layer,
      id,
      signature: signature ?? failure?.signature ?? "",
      reason: reason ?? `Not yet explained. ${failure?.sentence}`,
    }));
  return { format: 1, contract, entries };
}
