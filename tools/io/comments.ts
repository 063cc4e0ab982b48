import { closingQuote } from "../json/text.js";

const COMMENT = /\/\/[^\r\n]*|\/\*[^]*?\*\//y;

/** The text with spaces for its comments and trailing commas, so that every offset holds, and where the first stood. */
export function withoutComments(text: string): { strict: string; first: number } {
  const copy = Buffer.from(text, /[^\0-\xff]/.test(text) ? "utf16le" : "latin1");
  const encoding = copy.length > text.length ? "utf16le" : "latin1";
  const width = copy.length / text.length;
  let first = text.length;
  function blank(start: number, end: number): void {
    copy.fill(" ", start * width, end * width, encoding);
    first = Math.min(first, start);
  }
  // The offset of a comma that follows a value and has nothing after it yet.
  let comma = -1;
  let last = "[";
  for (let at = 0; at < text.length; at++) {
    const char = text[at]!;
    if (char <= " ") continue;
    if (char === "/") {
      COMMENT.lastIndex = at;
      if (!COMMENT.test(text)) break;
      blank(at, COMMENT.lastIndex);
      at = COMMENT.lastIndex - 1;
      continue;
    }
    if (char === '"') at = closingQuote(text, at);
    else if (comma !== -1 && (char === "]" || char === "}")) blank(comma, comma + 1);
    comma = char === "," && !"[{,:".includes(last) ? at : -1;
    last = char;
  }
  return { strict: first === text.length ? text : copy.toString(encoding), first };
}
