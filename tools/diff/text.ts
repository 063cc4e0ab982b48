import { jsonText } from "../json/text.js";
import { childOf, isObject, type Json, type JsonObject } from "../json/value.js";
import { mapParts } from "../json/walk.js";
import { code, printable } from "./changes/place.js";
import { countText, listOf, numberText } from "./changes/words.js";
import { type Change, type Diff, type Direction, DIRECTIONS } from "./result.js";

const LONGEST_TEXT = 120;
const LONGEST_LIST = 20;
const MOST_OPERATIONS = 8;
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

/** A request or a response on one line, much as HTTP has it. */
function httpText({ method, url, status, headers = {}, body }: JsonObject): string {
  const start = `${status === undefined ? "" : `${String(status)} to `}${String(method)} ${String(url)}`;
  const lines = Object.entries(headers as JsonObject).map(([name, value]) => `${name}: ${String(value)}`);
  return [start, ...lines, ...(body === undefined ? [] : [documentText(body)])].join(" | ");
}

/** The requests and responses that show a change to an API to break those directions. */
export function exchangesText(
  change: Change,
  required: readonly Direction[],
  quoted: (text: string) => string,
): string[] {
  return required.flatMap((direction) => {
    const key = change.shownBy?.[direction];
    if (key === undefined) return [];
    const message = change[key] as JsonObject;
    const label = `${message.status === undefined ? "request" : "response"} that only the ${key === "rejectedByNew" ? "old" : "new"} version allows`;
    return [`${label}: ${quoted(httpText(message))}`];
  });
}

/** Empty if there are none, or if the sentence names the only one. */
export function operationsText(
  { operations = [], message, in: part }: Change,
  quoted: (text: string) => string,
): string {
  if (
    operations.length === 0 ||
    (operations.length === 1 && operations[0]!.includes(" ") && message.startsWith(code(operations[0]!)))
  )
    return "";
  const shown = operations.length > MOST_OPERATIONS ? operations.slice(0, MOST_OPERATIONS - 1) : operations;
  const rest = shown === operations ? [] : [`${operations.length - shown.length} more`];
  return (part ? `the ${part} of ` : "") + listOf([...shown.map(quoted), ...rest], "and");
}

export function bumpText({ bump, changes }: Diff): string {
  if (changes.length === 0) return "No change in meaning: a patch version will do.";
  const accepted = changes.filter((change) => change.accepted).length;
  const count = countText(changes.length, "change") + (accepted > 0 ? `, ${accepted} of them accepted` : "");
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
  api: {
    backward: "do old clients work with the new server?",
    forward: "do new clients work with the old server?",
  },
};

function verdictsText(diff: Diff): string {
  const questions =
    QUESTIONS[diff.api ? "api" : diff.changes.some(({ operations }) => operations) ? "contract" : "schema"];
  if (diff.changes.length === 0) return DIRECTIONS.map((it) => `${it}: ${diff[it]}`).join("\n");
  return DIRECTIONS.map((it) => `${`${it}: ${diff[it]}`.padEnd(22)}(${questions[it]})`).join("\n");
}

/** A change is marked by what it does to the `required` directions. */
export function terminalText(diff: Diff, required: readonly Direction[]): string {
  const blocks = diff.changes.map((change) => {
    const isBreak = required.some((it) => change.breaks.includes(it));
    const mark = change.accepted ? "~" : isBreak ? "✗" : required.some((it) => change.unknown?.[it]) ? "?" : "+";
    const operations = operationsText(change, String);
    const details = [
      [change.location ?? change.path, effectOf(change), operations && `in ${operations}`].filter(Boolean).join(" · "),
      ...(change.shownBy ? exchangesText(change, required, String) : witnessesOf(change, String)),
      ...(change.accepted ? [`accepted: ${change.accepted}`] : []),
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
      ...(change.accepted ? [`Accepted: ${code(change.accepted)}`] : []),
    ];
    return [`- ${change.message}`, ...details.map((line) => `  - ${line}`)].join("\n");
  });
  const verdicts = `Backward: **${diff.backward}**. Forward: **${diff.forward}**. ${bumpText(diff)}`;
  return ["## Schema changes", verdicts, items.join("\n"), ...diff.notes].filter(Boolean).join("\n\n");
}
