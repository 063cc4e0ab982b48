/** In a URL, a header or a form, `5` and `"5"` are the same text, and so are one value and a list of one. */
import { ARRAY, BOOLEAN, NUMBER, OBJECT, STRING } from "../../logic/kinds.js";
import type { Json } from "../../json/value.js";
import type { Schema, SchemaObject } from "../../schema/bundle.js";
import { scalarText } from "../../schema/openapi/serialise.js";
import { conjunctsOf, withoutNull } from "../../schema/parts.js";
import type { Side } from "../changes/place.js";
import {
  all,
  among,
  and,
  counting,
  FALSE,
  item as itemAt,
  sized,
  not,
  ofKinds,
  or,
  type Formula,
} from "../formula/formula.js";
import { holds } from "../formula/holds.js";
import { EMPTY } from "../solve/solution.js";
import type { Solve } from "../solve/solver.js";

/** What the text of a value could also be read as. */
export function readingsOf(value: Json): Json[] {
  if (Array.isArray(value))
    return [
      value.map(scalarText),
      value.map((item) => readingsOf(item)[1] ?? item),
      ...(value.length === 1 ? readingsOf(value[0]!) : []),
    ];
  if (typeof value === "object") return [];
  const text = scalarText(value);
  const parsed = /^(true|false|-?(0|[1-9]\d{0,14})(\.\d+)?)$/.test(text) ? (JSON.parse(text) as Json) : text;
  return [text, parsed, [text], [parsed]];
}

/** Values whose text the receiver is sure to accept. It may accept more, which `readingsOf` finds one by one. */
export function acceptedAsText(schemas: Schema[], side: Side, solve: Solve): Formula {
  const partsOf = (list: Schema[]): SchemaObject[] =>
    list.flatMap((it) => conjunctsOf(withoutNull(it), side.bundle.definitions));
  function withTwins(list: Schema[]): Formula {
    const meaning = all(list.map(side.formulaOf));
    const takesAnyText = solve(and(ofKinds(STRING), not(meaning))) === EMPTY;
    const listed = partsOf(list).flatMap((part) => part.enum ?? (part.const === undefined ? [] : [part.const]));
    const twins = listed.filter((value) => typeof value !== "object" && holds(meaning, value)).flatMap(readingsOf);
    return or(
      meaning,
      takesAnyText ? ofKinds(NUMBER | BOOLEAN) : FALSE,
      among(twins.filter((it) => typeof it !== "object")),
    );
  }
  const parts = partsOf(schemas);
  const isPlainList = parts.every(
    (it) => !(it.prefixItems ?? it.contains ?? it.enum ?? it.anyOf ?? it.oneOf ?? it.not),
  );
  if (!isPlainList || !parts.some(({ type }) => type?.includes("array"))) {
    const single = and(not(ofKinds(ARRAY | OBJECT)), withTwins(schemas));
    return or(withTwins(schemas), and(itemAt(0, single), not(sized(ARRAY, 2))));
  }
  const item = and(not(ofKinds(ARRAY | OBJECT)), withTwins(parts.flatMap(({ items }) => items ?? [])));
  const sizes = all(parts.flatMap((part) => SIZES.map((keyword) => side.keywordOf(part, keyword))));
  return or(
    withTwins(schemas),
    and(ofKinds(ARRAY), sizes, not(counting(0, not(item)))),
    holds(sizes, [0]) ? item : FALSE,
  );
}

const SIZES = ["minItems", "maxItems", "uniqueItems"] as const;
