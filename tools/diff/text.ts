import { jsonText } from "../json/text.js";
import { childOf, isObject, type Json } from "../json/value.js";
import { mapParts } from "../json/walk.js";
import { code, printable } from "./changes/place.js";
import { countText, listOf, numberText } from "./changes/words.js";
import { type Change, type Diff, type Direction, DIRECTIONS } from "./result.js";

const LONGEST_TEXT = 120;
const LONGEST_LIST = 20;
const WITNESSES = [
  ["rejectedByNew", "rejected by new"],
  ["rejectedByOld", "rejected by old"],
  ["alsoRejectedByNew", "rejected by new"],
  ["alsoRejectedByOld", "rejected by old"],
] as const;

/** The document on one line. What is very long is cut and counted, and `--json` has it whole. */
function documentText(document: Json): string {
  const cut = (part: unknown): unknown => {
    if (typeof part === "string" && part.length > LONGEST_TEXT)
      return `${part.slice(0, 20)}… (${countText(Array.from(part).length, "character")})`;
    if (Array.isArray(part) && part.length > LONGEST_LIST)
      return [mapParts(part[0], cut), `… (${countText(part.length, "item")})`];
    const entries = isObject(part) ? Object.entries(part) : [];
    if (entries.length <= 5 * LONGEST_LIST) return undefined;
    return mapParts({ ...Object.fromEntries(entries.slice(0, 3)), "…": `${numberText(entries.length)} keys` }, cut);
  };
  return jsonText(mapParts(document, cut));
}

function effectOf({ breaks, unknown = {} }: Change): string {
  const doubts = [...new Set(Object.values(unknown))].map(
    (reason) => `${DIRECTIONS.filter((it) => unknown[it] === reason).join(" and ")} unknown: ${reason}`,
  );
  return [...(breaks.length > 0 ? [`breaks ${breaks.join(" and ")}`] : []), ...doubts].join("; ");
}

function witnessesOf(change: Change, quoted: (text: string) => string): string[] {
  const as = change.definition === undefined ? "" : `, as ${quoted(change.definition)}`;
  return WITNESSES.flatMap(([key, label]) => {
    const document = change[key];
    if (document === undefined) return [];
    const what = !change.operations ? "" : childOf(document, "params") ? "call " : "reply ";
    return [`${what}${label}${as}: ${quoted(documentText(document))}`];
  });
}

function bumpText({ bump, changes }: Diff): string {
  if (changes.length === 0) return "No change in meaning: a patch version will do.";
  const count = countText(changes.length, "change");
  return bump === "unknown"
    ? `${count}: release a major version to be safe.`
    : `${count}: this needs a ${bump} version.`;
}

/** What each direction asks, since few readers remember which is which. */
const QUESTIONS = {
  schema: {
    backward: "does the new schema accept all that the old one did?",
    forward: "does the old schema accept all that the new one does?",
  },
  contract: {
    backward: "can old callers use a new implementation?",
    forward: "can new callers use an old implementation?",
  },
};

function verdictsText(diff: Diff): string {
  const questions = QUESTIONS[diff.changes.some(({ operations }) => operations) ? "contract" : "schema"];
  if (diff.changes.length === 0) return DIRECTIONS.map((it) => `${it}: ${diff[it]}`).join("\n");
  return DIRECTIONS.map((it) => `${`${it}: ${diff[it]}`.padEnd(22)}(${questions[it]})`).join("\n");
}

/** A change is marked by what it does to the `required` directions. */
export function terminalText(diff: Diff, required: readonly Direction[]): string {
  const blocks = diff.changes.map((change) => {
    const isBreak = required.some((it) => change.breaks.includes(it));
    const mark = isBreak ? "✗" : required.some((it) => change.unknown?.[it]) ? "?" : "+";
    const operations = change.operations ? [`in ${listOf(change.operations, "and")}`] : [];
    const details = [
      [change.location ?? change.path, effectOf(change), ...operations].join(" · "),
      ...witnessesOf(change, String),
    ];
    return [`${mark} ${change.message}`, ...details.map((line) => `    ${line}`)].map(printable).join("\n");
  });
  const notes = diff.notes.map((note) => printable(`note: ${note}`));
  return [...blocks, ...notes, `${verdictsText(diff)}\n${bumpText(diff)}`].join("\n\n");
}

export function markdownText(diff: Diff): string {
  const items = diff.changes.map((change) => {
    const operations = change.operations ? `, in ${listOf(change.operations.map(code), "and")}` : "";
    const details = [
      `At ${code(change.path)}${operations}: ${effectOf(change)}.`,
      ...witnessesOf(change, code).map((line) => line[0]!.toUpperCase() + line.slice(1)),
    ];
    return [`- ${change.message}`, ...details.map((line) => `  - ${line}`)].join("\n");
  });
  const verdicts = `Backward: **${diff.backward}**. Forward: **${diff.forward}**. ${bumpText(diff)}`;
  return ["## Schema changes", verdicts, items.join("\n"), ...diff.notes].filter(Boolean).join("\n\n");
}
