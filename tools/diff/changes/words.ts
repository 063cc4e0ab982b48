import { isNumber, type JsonNumber } from "../../json/number.js";
import { shortest } from "../../logic/decimal.js";
import { ANY, ARRAY, BOOLEAN, FRACTION, INTEGER, type Kinds, kindsOf } from "../../logic/kinds.js";
import { NULL, NUMBER, OBJECT, STRING } from "../../logic/kinds.js";
import { type Json, preview } from "../../json/value.js";
import type { SchemaObject } from "../../schema/bundle.js";
import { TRUE } from "../formula/formula.js";
import { code, definitionOf, type Located } from "./place.js";
import { child, meaningOf, opened, type SchemaPart } from "./view.js";

const MOST_LISTED = 12;

export function listOf(words: readonly string[], conjunction: "and" | "or"): string {
  const rest = words.length - MOST_LISTED;
  const shown = rest > 1 ? [...words.slice(0, MOST_LISTED), `${rest} more`] : words;
  return shown.length < 2 ? shown.join("") : `${shown.slice(0, -1).join(", ")} ${conjunction} ${shown.at(-1)}`;
}

export function valuesText(values: Iterable<Json>, conjunction: "and" | "or" = "or"): string {
  return listOf(
    [...values].map((value) => code(preview(isNumber(value) ? shortest(value) : value))),
    conjunction,
  );
}

export function numberText(number: JsonNumber): string {
  return Number.isSafeInteger(number) ? number.toLocaleString("en") : String(shortest(number));
}

export function countText(count: number, one: string, many = `${one}s`): string {
  return `${numberText(count)} ${count === 1 ? one : many}`;
}

const KIND_NAMES: [Kinds, string][] = [
  [OBJECT, "an object"],
  [ARRAY, "an array"],
  [STRING, "a string"],
  [NUMBER, "a number"],
  [INTEGER, "an integer"],
  [FRACTION, "a number with a fraction"],
  [BOOLEAN, "a boolean"],
  [NULL, "null"],
];

export function kindsText(kinds: Kinds): string {
  if (kinds === ANY) return "anything";
  const names: string[] = [];
  for (const [kind, name] of KIND_NAMES)
    if ((kinds & kind) === kind) {
      names.push(name);
      kinds &= ~kind;
    }
  return listOf(names, "or");
}

function listedIn({ const: only, enum: values }: SchemaObject): Json[] | undefined {
  return only === undefined ? values : [only];
}

/** The properties that can hold only a few values, as in "`type` is `"say"`". */
function tagsText(parts: readonly SchemaPart[], isTelling: (key: string) => boolean): string[] {
  return parts.flatMap((part) =>
    Object.entries(part.schema.properties ?? {}).flatMap(([key, schema]) => {
      const values = opened([child(part, schema)]).parts.map((it) => listedIn(it.schema));
      const listed = isTelling(key) ? values.find(Boolean) : undefined;
      return listed ? [`${code(key)} is ${valuesText(listed)}`] : [];
    }),
  );
}

/** A clause for an `if`, or for a branch of a union, when its tags or its keys say enough. */
export function conditionText(schema: Located, isTelling: (key: string) => boolean = () => true): string | undefined {
  const { parts } = opened([schema]);
  const tags = tagsText(parts, isTelling);
  if (tags.length > 0) return tags.slice(0, 3).join(" and ");
  if (meaningOf(parts, "properties") !== TRUE) return undefined;
  const keys = parts.flatMap((it) => it.schema.required ?? []).map(code);
  return keys.length > 0 ? `${listOf(keys, "and")} ${keys.length > 1 ? "are" : "is"} present` : undefined;
}

/** A clause for an `if` that constrains some properties, as in "`age` is a value with `minimum: 18`". */
export function membersText(schema: Located): string | undefined {
  const clauses = opened([schema]).parts.flatMap((part) =>
    Object.entries(part.schema.properties ?? {}).map(([key, it]) => `${code(key)} is ${schemaText(child(part, it))}`),
  );
  return clauses.length > 0 ? listOf(clauses, "and") : undefined;
}

export function negated(clause: string): string {
  const isSimple = /^(`[^`]*`|it) is /.test(clause) && !clause.includes(" and ");
  return isSimple ? clause.replace(/^(`[^`]*`|it) is /, "$&not ") : `it is not so that ${clause}`;
}

/** What the author calls a schema: the definition that it is, or else its title. Empty if neither. */
export function nameOf(located: Located): string {
  const { schema, place } = located;
  if (typeof schema === "boolean") return "";
  const [key] = opened([located]).keys;
  const title = schema.$ref === undefined ? schema.title : undefined;
  const isExtended = schema.allOf !== undefined && (schema.allOf.length > 1 || schema.anyOf || schema.properties);
  if (key === undefined || (title !== undefined && isExtended)) return title ?? "";
  return definitionOf(place.side, key).place.name;
}

/** A noun for the values of a schema. */
export function schemaText(schema: Located, isTelling?: (key: string) => boolean): string {
  const { parts } = opened([schema]);
  const listed = parts.map((it) => listedIn(it.schema)).find(Boolean);
  if (listed) return valuesText(listed);
  const name = nameOf(schema);
  const condition = conditionText(schema, isTelling);
  if (name !== "") return condition === undefined ? code(name) : `${code(name)} (where ${condition})`;
  return condition === undefined ? partsText(parts) : `an object where ${condition}`;
}

/** A noun for what the parts say, by their keys or their keywords. */
export function partsText(parts: readonly SchemaPart[]): string {
  const schemas = parts.map((it) => it.schema);
  const properties = schemas.flatMap((it) => Object.keys(it.properties ?? {}));
  if (properties.length > 0) return `an object with ${listOf(properties.map(code), "and")}`;
  const kinds = schemas.reduce((left, { type }) => left & kindsOf(type), ANY);
  const others = schemas.flatMap(Object.entries).filter(([keyword]) => !UNSPOKEN.test(keyword));
  const noun = kinds !== ANY ? kindsText(kinds) : others.length > 0 ? "a value" : "anything";
  const details = others.map(([keyword, it]) => code(typeof it === "object" ? keyword : `${keyword}: ${it}`));
  return details.length === 0 ? noun : `${noun} with ${listOf(details, "and")}`;
}

const UNSPOKEN =
  /^(type|\$ref|allOf|title|description|default|examples|deprecated|readOnly|writeOnly|unassertedFormat|encoding)$/;

/** The same for `pageSize`, `page_size` and `X-Page-Size`. */
export function spellingOf(name: string): string {
  return name.toLowerCase().replace(/^x-|[-_]/g, "");
}
