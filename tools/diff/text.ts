import { isObject, type Json } from "../json/value.js";
import { mapParts } from "../json/walk.js";
import { code } from "./changes/place.js";
import { countText, listOf, numberText } from "./changes/words.js";
import { type Change, type Diff, DIRECTIONS } from "./result.js";

const LONGEST_TEXT = 120;
const LONGEST_LIST = 20;
const WITNESSES = [
  ["rejectedByNew", "rejected by new"],
  ["rejectedByOld", "rejected by old"],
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
  return JSON.stringify(mapParts(document, cut));
}

function effectOf({ breaks, unknown = {} }: Change): string {
  const doubts = DIRECTIONS.flatMap((it) => (unknown[it] ? [`${it} unknown: ${unknown[it]}`] : []));
  return [...(breaks.length > 0 ? [`breaks ${breaks.join(" and ")}`] : []), ...doubts].join("; ");
}

function witnessesOf(change: Change): [label: string, text: string][] {
  const of = change.definition === undefined ? "" : ` ${change.definition}`;
  return WITNESSES.flatMap(([key, label]) =>
    change[key] === undefined ? [] : [[label + of, documentText(change[key])]],
  );
}

function bumpText({ bump, changes }: Diff): string {
  if (changes.length === 0) return "No change in meaning: a patch version will do.";
  const count = countText(changes.length, "change");
  return bump === "unknown"
    ? `${count}: release a major version to be safe.`
    : `${count}: this needs a ${bump} version.`;
}

const printable = (text: string): string => text.replaceAll(/\p{Control}/gu, "\ufffd");

export function terminalText(diff: Diff): string {
  const blocks = diff.changes.map((change) => {
    const mark = change.breaks.includes("backward") ? "✗" : change.unknown ? "?" : "+";
    const operations = change.operations ? [`in ${listOf(change.operations, "and")}`] : [];
    const details = [
      [change.location ?? change.path, effectOf(change), ...operations].join(" · "),
      ...witnessesOf(change).map(([label, text]) => `${label}: ${text}`),
    ];
    return [`${mark} ${change.message}`, ...details.map((line) => `    ${line}`)].map(printable).join("\n");
  });
  const verdicts = DIRECTIONS.map((it) => `${it}: ${diff[it]}`).join(" · ");
  return [...blocks, ...diff.notes.map((note) => `note: ${note}`), `${verdicts}\n${bumpText(diff)}`].join("\n\n");
}

export function markdownText(diff: Diff): string {
  const items = diff.changes.map((change) => {
    const operations = change.operations ? `, in ${listOf(change.operations.map(code), "and")}` : "";
    const details = [
      `At ${code(change.path)}${operations}: ${effectOf(change)}.`,
      ...WITNESSES.flatMap(([key, label]) => {
        const of = change.definition === undefined ? "" : ` ${code(change.definition)}`;
        return change[key] === undefined ? [] : [`R${label.slice(1)}${of}: ${code(documentText(change[key]))}`];
      }),
    ];
    return [`- ${change.message}`, ...details.map((line) => `  - ${line}`)].join("\n");
  });
  const verdicts = `Backward: **${diff.backward}**. Forward: **${diff.forward}**. ${bumpText(diff)}`;
  return ["## Schema changes", verdicts, items.join("\n"), ...diff.notes].filter(Boolean).join("\n\n");
}
