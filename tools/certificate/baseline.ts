import {
  type Baseline,
  type BaselineEntry,
  type Certificate,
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

/** The entries that the results show to be of no more use. What did not run shows nothing. */
export function staleEntries(
  entries: readonly BaselineEntry[],
  results: readonly Result[],
  { loaded, complete, whole }: Sight,
): BaselineEntry[] {
  const [resultsOf, loadedOf] = [indexOf(results.filter(({ status }) => status !== "skip")), indexOf(loaded)];
  // Another seed may not meet a generated failure, so its entry stands while its rule is broken anywhere.
  const ruleOf = (signature = ""): string | undefined => signature.split(/[ ,]/, 1)[0];
  const broken = new Set(results.map(({ signature, failure }) => ruleOf(signature ?? failure?.signature)));
  return entries.filter((entry) => {
    const [ran, namesakes] = [resultsOf(entry), loadedOf(entry).length];
    if (ran.length === 0) return complete && namesakes === 0;
    if (!ran.some(isWritten)) return whole && !broken.has(ruleOf(entry.signature));
    return ran.length >= namesakes && !ran.some(({ signature }) => signature === entry.signature);
  });
}

/** Marks the failures of written cases that the baseline names as known, and gives the stale entries. */
export function applyBaseline(
  entries: readonly BaselineEntry[],
  results: readonly Result[],
  sight: Sight,
): BaselineEntry[] {
  const failuresOf = indexOf(results.filter((result) => result.status === "fail" && isWritten(result)));
  for (const entry of entries) {
    const { signature, reason } = entry;
    for (const result of failuresOf(entry))
      if (result.failure?.signature === signature) Object.assign(result, { status: "known", signature, reason });
  }
  return staleEntries(entries, results, sight);
}

export const keyOfEntry = ({ layer, id, signature }: BaselineEntry): string => JSON.stringify([layer, id, signature]);

/** The earlier entries less the stale ones, so that a narrowed run loses none, and one for each new failure. */
export function baselineOf(
  { contract, results, staleBaseline = [] }: Certificate,
  earlier: readonly BaselineEntry[],
): Baseline {
  const entries = new Map(earlier.map((entry) => [keyOfEntry(entry), entry]));
  for (const entry of staleBaseline) entries.delete(keyOfEntry(entry));
  for (const { layer, id, status, failure } of results) {
    if (status !== "fail" || !failure) continue;
    const entry = { layer, id, signature: failure.signature, reason: `Not yet explained. ${failure.sentence}` };
    if (!entries.has(keyOfEntry(entry))) entries.set(keyOfEntry(entry), entry);
  }
  return { format: 1, contract, entries: [...entries.values()] };
}
