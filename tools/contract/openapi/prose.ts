import type { Schema } from "../../schema/bundle.js";
import type { Api, HttpOperation } from "../../schema/openapi/api.js";
import type { Resource, Traits } from "./route.js";
import type { Shapes } from "./shape.js";
import { isRelative, isVolatile, singular, snake } from "./words.js";

// What the descriptions in a document say.

export const proseOf = ({ summary = "", description = "", body }: HttpOperation): string =>
  `${summary}. ${description} ${body?.description ?? ""}`;

export const sentencesOf = (text = ""): string[] => text.split(/(?<=[.;!?])\s+|\n\s*[\n*-]/);

/** Whether some sentence matches all of the patterns. */
export const says = (text: string | undefined, ...patterns: RegExp[]): boolean =>
  sentencesOf(text).some((sentence) => patterns.every((pattern) => pattern.test(sentence)));

/** Whether a text has a name among its words, in the singular or the plural. */
export function mentions(text: string, name: string): boolean {
  const [words, one] = [`_${snake(text)}_`, singular(name)];
  return [snake(name), one, `${one}s`, `${one}es`, one.replace(/y$/, "ies")].some((it) => words.includes(`_${it}_`));
}

function descriptionsIn(shapes: Shapes, schema: Schema | undefined, depth: number): string[] {
  const { description = "", items } = shapes.of(schema);
  const inner = depth > 0 ? [...(items ? [items] : []), ...Object.values(shapes.fieldsOf(schema))] : [];
  return [description, ...inner.flatMap((part) => descriptionsIn(shapes, part, depth - 1))];
}

const RESPELT = /lower.?cas|upper.?cas|capitali[sz]|case.?fold|collaps/i;
const TIDIED = /trim|white ?space|sort|duplicat|UTC/i;
const REWRITTEN =
  /canonical|saniti[sz]|slugif|\bround(ed|s|ing)\b|truncat|shorten|\bcut\b|clamp|capped|renumber|escaped|masked|redact|rewrit|suffix|made unique|first \d+ char/i;
const VOLATILE =
  /(each|every|per) (read|request|response|time|call|view|get|fetch)|current time|time of (the|this) (read|request|response)|by itself|over time|at any time|asynchron|background|eventually|\bnow\b/i;
const RELATIVE =
  /(only|at most|exactly) one\b|any other|the others|all other|previous(ly)? \w+ (is|stops|loses)|shift/i;

/** What the document says of one field, in its own descriptions and in any sentence that names it. */
export function traitsOf(api: Api, shapes: Shapes, { routes }: Resource, field: string): Traits {
  const schemas = new Set(routes.flatMap(({ sent, shown }) => [sent[field], shown[field]]));
  const own = [...schemas].flatMap((schema) => descriptionsIn(shapes, schema, 2)).join(". ");
  const around = [api.description, ...routes.map(({ operation }) => proseOf(operation))].flatMap(sentencesOf);
  const said = [own, ...around.filter((sentence) => mentions(sentence, field))].join(". ");
  const isUnexplained = /normali[sz]|convert|strip/i.test(said) && !RESPELT.test(said) && !TIDIED.test(said);
  return {
    normalised: REWRITTEN.test(said) || isUnexplained ? "freely" : RESPELT.test(said) ? "in spelling" : undefined,
    isVolatile: isVolatile(field) || VOLATILE.test(said),
    isRelative: isRelative(field) || RELATIVE.test(said),
    ignoresNull: says(
      [own, ...around].join(". "),
      /\bnull\b[^,]*(ignored|unchanged|as (absent|omitted|not given|left out)|keeps|no effect)/i,
    ),
  };
}
