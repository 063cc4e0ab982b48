import { createRequire } from "node:module";
import type * as JsYaml from "js-yaml";
import type * as Yaml from "yaml";
import { MAX_DEPTH, TOO_DEEP } from "../json/text.js";
import { AssayError } from "./error.js";
import { pastedFault, type Place } from "./syntax.js";

const require = createRequire(import.meta.url);

export const jsYaml = (): typeof JsYaml => require("js-yaml");

/** The parser holds up to 400 bytes for each mark and cannot be stopped part way, so they are counted first. */
const MAX_MARKS = 1_500_000;
const TOO_MANY_MARKS = "more than the limit of 1.5 million items and keys in a YAML file. JSON can hold more.";

/** What the text says, as a flat list in which each node has its offsets. */
export function eventsOf(text: string, place: Place): JsYaml.Event[] {
  const marks = /[,:[{]|[-?](?!\S)|^\.\.\./gm;
  for (let count = 1; marks.test(text); count++)
    if (count > MAX_MARKS) throw new AssayError(`${place(marks.lastIndex - 1)}: ${TOO_MANY_MARKS}`);

  const { parseEvents, YAMLException } = jsYaml();
  for (let isMended = false; ; isMended = true) {
    try {
      // It counts a scalar as a level, and some levels twice. The exact limit is held as values are made.
      return parseEvents(text, { maxDepth: 2 * MAX_DEPTH + 2 });
    } catch (error) {
      if (!(error instanceof YAMLException)) throw error;
      const offset = error.mark?.position ?? 0;
      if (isMended || error.reason !== "deficient indentation" || !/[\]}]/.test(text[offset] ?? ""))
        throw new AssayError(`${place(offset)}: ${describe(pastedFault(text, offset) ?? error.reason)}.`);
      text = withClosersPulledUp(text);
    }
  }
}

function describe(reason: string): string {
  if (reason.startsWith("null byte")) return "not UTF-8 text. Save it as UTF-8";
  return reason.includes("maxDepth") ? TOO_DEEP : `not valid YAML: ${reason}`;
}

/**
 * People put a closing `]` or `}` under its key, as in JSON. YAML forbids that, yet most readers allow it. This turns
 * the line ends and comments before each into spaces, so that every offset holds.
 */
function withClosersPulledUp(text: string): string {
  const { CST, Lexer }: typeof Yaml = require("yaml");
  const pieces: string[] = [];
  let [offset, gapStart, copied] = [0, 0, 0];
  let isScalar = false;
  for (const token of new Lexer().lex(text)) {
    const type: string | null = isScalar ? "text" : CST.tokenType(token);
    isScalar = type === "scalar";
    // These stand for no text.
    if (isScalar || type === "doc-mode" || type === "flow-error-end") continue;
    if ((type === "flow-seq-end" || type === "flow-map-end") && gapStart < offset) {
      pieces.push(text.slice(copied, gapStart), " ".repeat(offset - gapStart));
      copied = offset;
    }
    offset += token.length;
    if (type !== "space" && type !== "newline" && type !== "comment") gapStart = offset;
  }
  return pieces.join("") + text.slice(copied);
}
