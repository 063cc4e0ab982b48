import { existsSync } from "node:fs";
import { stringify } from "yaml";
import { compileSchema } from "../../codegen/validators/compile.js";
import { issueText } from "../../codegen/validators/runtime/validator.js";
import { verdictOf, worstOf, type Change, type Diff, type Direction } from "../../diff/result.js";
import { readDocument, syntaxOf } from "../../io/document.js";
import { AssayError } from "../../io/error.js";
import { writeFiles } from "../../io/write.js";
import { jsonText } from "../../json/text.js";

/** One change that may ship although it breaks. It covers only the operations that it names. */
interface AcceptedChange {
  change: string;
  operations?: string[];
  reason: string;
}

const TEXT = { type: "string" };
const ENTRY = {
  type: "object",
  properties: { change: TEXT, operations: { type: "array", items: TEXT }, reason: TEXT },
  required: ["change", "reason"],
  additionalProperties: false,
};
const BASELINE = {
  type: "object",
  properties: { format: { const: 1 }, accepted: { type: "array", items: ENTRY } },
  required: ["format", "accepted"],
  additionalProperties: false,
};

function readEntries(file: string, needsReasons: boolean): AcceptedChange[] {
  const document = readDocument(file);
  const [issue] = compileSchema(BASELINE).validate(document.value).issues ?? [];
  if (issue) throw new AssayError(`${document.locate(issue.path)}: not a baseline of diff: ${issueText(issue)}`);
  const { accepted } = document.value as { accepted: AcceptedChange[] };
  const index = needsReasons ? accepted.findIndex(({ reason }) => reason.trim() === "") : -1;
  if (index === -1) return accepted;
  throw new AssayError(`${document.locate(["accepted", index, "reason"])}: say why this change is accepted.`);
}

function fails({ breaks, unknown }: Change, required: readonly Direction[]): boolean {
  return required.some((direction) => breaks.includes(direction) || unknown?.[direction]);
}

/** The entries that together cover every operation of the change, or none. */
function entriesFor({ message, operations = [] }: Change, entries: AcceptedChange[]): AcceptedChange[] {
  const isNamedIn =
    (entry: AcceptedChange) =>
    (operation: string): boolean =>
      entry.operations?.includes(operation) ?? false;
  const alike = entries.filter(
    (entry) => entry.change === message && (operations.length === 0 || operations.some(isNamedIn(entry))),
  );
  return operations.every((operation) => alike.some((entry) => isNamedIn(entry)(operation))) ? alike : [];
}

export function withBaseline(diff: Diff, file: string, required: readonly Direction[]): Diff {
  const entries = readEntries(file, true);
  const unused = new Set(entries);
  const notes = [...diff.notes];
  const changes = diff.changes.map((change): Change => {
    if (!fails(change, required)) return change;
    const used = entriesFor(change, entries);
    for (const entry of used) unused.delete(entry);
    return used.length === 0
      ? change
      : { ...change, accepted: [...new Set(used.map(({ reason }) => reason))].join(" ") };
  });
  for (const entry of unused) {
    const isPartial = changes.some((it) => it.message === entry.change && fails(it, required) && !it.accepted);
    const why = isPartial
      ? "does not name every operation that its change now breaks"
      : "fits no change, and can be removed";
    notes.push(`An entry of the baseline ${why}: ${entry.change}`);
  }
  const left = changes.filter(({ accepted }) => accepted === undefined);
  const unaccepted = worstOf(required.map((it) => (left.length === changes.length ? diff[it] : verdictOf(left, it))));
  return { ...diff, changes, notes, unaccepted };
}

/** A reason that the file already gives is kept. Any other is left empty, and must be written before the file is used. */
export function writeBaseline({ changes }: Diff, file: string, required: readonly Direction[]): void {
  const known = existsSync(file) ? readEntries(file, false) : [];
  const accepted = changes
    .filter((change) => fails(change, required))
    .flatMap((change): AcceptedChange[] => {
      const { message, operations } = change;
      const kept = known.filter(
        (it) => it.change === message && (operations?.some((name) => it.operations?.includes(name)) ?? true),
      );
      const rest = operations?.filter((name) => !kept.some((it) => it.operations?.includes(name)));
      return entriesFor(change, kept).length > 0 ? kept : [...kept, { change: message, operations: rest, reason: "" }];
    });
  const baseline = { format: 1, accepted: [...new Set(accepted)] };
  writeFiles([
    [file, syntaxOf(file) === "yaml" ? stringify(baseline, { lineWidth: 0 }) : `${jsonText(baseline, 2)}\n`],
  ]);
}
