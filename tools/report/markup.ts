import { visible } from "../failure/table.js";

/** HTML or XML that is safe to put in a document as it is. */
export class Markup {
  constructor(readonly source: string) {}
}

export type Content = Markup | string | number | false | undefined | readonly Content[];

const ENTITIES: Record<string, string> = {
  "&": "&amp;",
  "<": "&lt;",
  ">": "&gt;",
  '"': "&quot;",
  "'": "&#39;",
  // XML forbids these two, even as entities.
  "\ufffe": "\\ufffe",
  "\uffff": "\\uffff",
};

/** Most text is this, and needs no closer look. */
const PLAIN = /^[\w .,:/()-]*$/;

function escaped(text: string): string {
  return PLAIN.test(text) ? text : visible(text).replace(/[&<>"'\ufffe\uffff]/g, (each) => ENTITIES[each]!);
}

function sourceOf(content: Content): string {
  if (typeof content === "string") return escaped(content);
  if (typeof content === "number") return String(content);
  if (content instanceof Markup) return content.source;
  return content ? content.map(sourceOf).join("") : "";
}

/** A template in which every string stays text, in an element or in a quoted attribute. */
export function markup(parts: TemplateStringsArray, ...contents: Content[]): Markup {
  return new Markup(parts.reduce((source, part, i) => source + sourceOf(contents[i - 1]) + part));
}
