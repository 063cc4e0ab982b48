import {
  type Baseline,
  type BaselineEntry,
  type Certificate,
  type Layer,
  type Result,
  validateBaseline,
} from "../../generated/assay/index.js";
import { describeIssue, type Issue } from "../contract/contract.js";
import { formerSignature, headOf, placesOf } from "../failure/signature.js";
import { readDocument } from "../io/document.js";
import { AssayError } from "../io/error.js";
import { grouped } from "../json/grouped.js";

const WRITTEN_LAYERS: readonly Layer[] = ["shape", "state", "sequence"];
export const isWritten = ({ layer }: { layer: Layer }): boolean => WRITTEN_LAYERS.includes(layer);

export function readBaseline(file: string, contract: string): BaselineEntry[] {
  const document = readDocument(file);
  const result = validateBaseline(document.value);
  if (result.issues) {
    const issue = result.issues[0] as Issue;
    const why =
      issue.path.at(-1) === "signature"
        ? "\nAn entry names one failure; a whole case or property cannot be baselined."
        : "";
    throw new AssayError(`${document.locate(issue.path)}: not a baseline: ${describeIssue(issue)}${why}`);
  }
  const { contract: owner = contract, entries } = result.value;
  if (owner !== contract)
    throw new AssayError(`${document.locate(["contract"])}: this baseline is for ${owner}, not ${contract}.`);
  return entries;
}

interface Named {
  layer: Layer;
  id: string;
}

const names = (entry: BaselineEntry, { layer, id }: Named): boolean =>
  entry.id === id && (entry.layer ?? layer) === layer;

/** Looks up what an entry names. Ids may repeat, and a baseline may be as long as the run. */
function indexOf<Each extends Named>(all: readonly Each[]): (entry: BaselineEntry) => Each[] {
  const byId = new Map<string, Each[]>();
  for (const each of all) if (!byId.get(each.id)?.push(each)) byId.set(each.id, [each]);
  return (entry) => byId.get(entry.id)?.filter((each) => names(entry, each)) ?? [];
}

/** A fault that one property finds, another may find too, so a generated failure is known by its signature alone. */
export function knownToProperties(
  entries: readonly BaselineEntry[],
  properties: readonly Named[],
): Map<string, string> {
  const generated = entries.filter((entry) => properties.some((property) => names(entry, property)));
  return new Map(generated.map(({ signature, reason }) => [signature, reason]));
}

/** How much of the contract a run saw. */
export interface Sight {
  /** The cases and properties that it loaded, whether or not it ran them. */
  loaded: readonly Named[];
  /** Those are all that the contract has. */
  complete: boolean;
  /** All of them ran. */
  whole: boolean;
}

/** The signatures by which an entry can name a result's failure: its own, and the one that 0.1.0 gave it. */
function signaturesOf({ layer, signature, failure }: Result): string[] {
  if (!failure) return signature === undefined ? [] : [signature];
  const former = formerSignature(failure);
  return [failure.signature, isWritten({ layer }) ? former : (placesOf(former)[0] as string)];
}

/** The entries that the results show to be of no more use. What did not run shows nothing. */
export function staleEntries(
  entries: readonly BaselineEntry[],
  results: readonly Result[],
  { loaded, complete, whole }: Sight,
): BaselineEntry[] {
  const resultsOf = indexOf(results.filter(({ status, schemaOnly }) => status !== "skip" || schemaOnly));
  const loadedOf = indexOf(loaded);
  // Another seed may not meet a generated failure, so its entry stands while that operation breaks its rule anywhere.
  const broken = new Set(results.flatMap(signaturesOf).map(headOf));
  return entries.filter((entry) => {
    const [ran, namesakes] = [resultsOf(entry), loadedOf(entry).length];
    if (ran.length === 0) return complete && namesakes === 0;
    if (entry.flaky) return false;
    if (!ran.some(isWritten)) return whole && !broken.has(headOf(entry.signature));
    return ran.length >= namesakes && !ran.flatMap(signaturesOf).includes(entry.signature);
  });
}

/** Marks the failures that the baseline names as known. `loaded` holds the contract's properties. */
export function markKnown(
  entries: readonly BaselineEntry[],
  results: readonly Result[],
  loaded: readonly Named[],
): void {
  const failed = results.filter(({ status }) => status === "fail");
  const writtenOf = indexOf(failed.filter(isWritten));
  const generated = knownToProperties(
    entries,
    loaded.filter((each) => !isWritten(each)),
  );
  const mark = (result: Result, signature: string, reason: string | undefined): void => {
    // An entry with the failure's own signature counts before one with its former signature.
    if (result.signature !== result.failure?.signature) Object.assign(result, { status: "known", signature, reason });
  };
  for (const entry of entries) {
    for (const result of writtenOf(entry))
      if (signaturesOf(result).includes(entry.signature)) mark(result, entry.signature, entry.reason);
  }
  for (const result of failed.filter((each) => !isWritten(each))) {
    const signature = signaturesOf(result).find((each) => generated.has(each));
    if (signature !== undefined) mark(result, signature, generated.get(signature));
  }
  failAmbiguous(results);
}

/** An entry that names no operation, and fits failures of several, may be hiding a new one. They all fail. */
export function failAmbiguous(results: readonly Result[]): void {
  const loosely = results.filter(({ signature, failure }) => signature && failure && signature !== failure.signature);
  for (const fitting of grouped(loosely, (each) => JSON.stringify([isWritten(each) && each.id, each.signature]))) {
    const operations = new Set(fitting.map(({ failure }) => failure?.operation));
    if (operations.size < 2) continue;
    const signatures = [...new Set(fitting.map(({ failure }) => `  "${failure?.signature}"`))];
    const note = [
      `The baseline's entry "${fitting[0].signature}" names no operation, and fits failures of ${[...operations].join(" and ")}.`,
      "Rewrite it as an entry for each of these that you tolerate, or run with --write-baseline and review them:",
      ...signatures,
    ].join("\n");
    for (const result of fitting) {
      result.status = "fail";
      delete result.signature;
      delete result.reason;
      result.failure?.notes.push(note);
    }
  }
}

export const keyOfEntry = ({ layer, id, signature }: BaselineEntry): string => JSON.stringify([layer, id, signature]);

/**
 * The earlier entries less the stale ones, so that a narrowed run loses none, and one for each new failure. An entry
 * that has a failure's former signature gives way to one that has its own.
 */
export function baselineOf(
  { contract, results, staleBaseline = [] }: Certificate,
  earlier: readonly BaselineEntry[],
): Baseline {
  const entries = new Map(earlier.map((entry) => [keyOfEntry(entry), entry]));
  for (const entry of staleBaseline) entries.delete(keyOfEntry(entry));
  const bySignature = new Map(grouped(earlier, ({ signature }) => signature).map((same) => [same[0].signature, same]));
  for (const result of results) {
    const { layer, id, status, reason, failure } = result;
    if (!failure || result.signature === failure.signature) continue;
    const { signature, sentence, flaky } = failure;
    const replaced = bySignature.get(signaturesOf(result)[1] as string)?.filter((entry) => names(entry, result)) ?? [];
    for (const entry of replaced) entries.delete(keyOfEntry(entry));
    const was = replaced[0] ? ` It replaces an entry that said: ${replaced[0].reason}` : "";
    const why = status === "known" && reason ? reason : `Not yet explained. ${sentence}${was}`;
    const entry = { layer, id, signature, reason: why, ...(flaky && { flaky }) };
    if (!entries.has(keyOfEntry(entry))) entries.set(keyOfEntry(entry), entry);
  }
  return { format: 1, contract, entries: [...entries.values()] };
}
