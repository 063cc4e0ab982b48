import { remembered } from "../../json/memo.js";
import type { Random } from "../../json/random.js";
import { jsonEqual, type Json, type JsonObject } from "../../json/value.js";
import type { ValueDraw } from "../../sample/draw/draw.js";
import { samplerOf } from "../../sample/draw/sampler.js";
import type { Schema } from "../../schema/bundle.js";
import type { Shape, Shapes } from "./shape.js";
import { hasWord, isCoded, isIdName, isProse, isServerSet } from "./words.js";

/** How to choose everyday values, which a real service takes where it would refuse an arbitrary valid one. */
export interface ValueStyle {
  random: Random;
  mark(): string;
  uuid(): string;
  /** The chance that an optional field is there. */
  fullness: number;
  /** Take the document's examples wherever it has one. */
  prefersExamples?: boolean;
  /** Days from now, around which dates lie. */
  day: number;
  now: number;
  /** The id for a field that names another item: null if there is none to give, undefined if it is no such field. */
  idFor?(name: string, schema: Schema, isRequired: boolean): Json | undefined;
}

const DAY_MS = 86_400_000;
const DEEPEST_OPTIONAL = 3;
const DEEPEST = 8;
const isUpperEnd = hasWord(
  "end until to due expire expiry out finish max maximum deadline before stock capacity balance",
);
const isPast = hasWord("birth birthday born dob published since after founded");
const isSmall = hasWord("quantity qty min minimum seat guest count");
const isOwnName = hasWord("slug username login handle key sku code isbn password");

const draws = new WeakMap<Shapes, Map<Schema, ValueDraw>>();

/** Any valid value, of modest size. */
export function sampled(shapes: Shapes, schema: Schema, random: Random): Json | undefined {
  const known = remembered(draws, shapes, () => new Map());
  return remembered(known, schema, () => samplerOf(shapes.bundle)([schema], "brief"))(random, 1);
}

export function textOfLength(mark: string, length: number, filler = "x"): string {
  return length < mark.length ? `k${mark.slice(2)}`.slice(0, length) : mark + filler.repeat(length - mark.length);
}

function textsFor(shape: Shape, name: string, style: ValueStyle): Json[] {
  const { minLength = 0, maxLength = Infinity, examples = [] } = shape;
  const { random, day } = style;
  const format = shape.format ?? shape.unassertedFormat ?? "";
  const days = isPast(name) ? -9000 - day : day + (isUpperEnd(name) ? 2 : 0);
  const time = new Date((Math.floor(style.now / DAY_MS) + days + 0.5) * DAY_MS).toISOString().replace(".000", "");
  const mark = style.mark();
  if (format.startsWith("date")) return [format === "date" ? time.slice(0, 10) : time];
  if (format === "uuid") return [style.uuid()];
  if (format === "byte") return [Buffer.from(mark).toString("base64")];
  // The domain is reserved, so a service that calls back or sends mail reaches nobody.
  if (/email/.test(format || name.toLowerCase())) return [`${mark}@assay.example`];
  if (/^(ur[il]|iri)/.test(format) || /(url|uri|website)$/i.test(name)) return [`https://assay.example/${mark}`];
  const known = isCoded(name) && !isOwnName(name) ? [...examples, shape.default ?? []].flat() : [];
  const letters = Array.from({ length: Math.min(maxLength, 8) }, () => random.pick("abcdefghijklmnopqrstuvwxy"));
  const fitted = maxLength < mark.length ? letters.join("") : textOfLength(mark, Math.max(mark.length, minLength));
  return [...known, ...(isProse(name) ? [`Note ${mark}`] : []), fitted];
}

function numbersFor(shape: Shape, name: string, { random }: ValueStyle): Json[] {
  const step = Number(shape.multipleOf ?? 1);
  const low = Number(shape.minimum ?? Number(shape.exclusiveMinimum ?? -Infinity) + step);
  const high = Number(shape.maximum ?? Number(shape.exclusiveMaximum ?? Infinity) - step);
  // An id that Assay makes up must be nobody's.
  const [from, to] = isIdName(name) ? [1e9, 2e9] : isSmall(name) ? [1, 3] : isUpperEnd(name) ? [500, 900] : [4, 99];
  const [least, most] =
    from > high ? [Math.max(low, high / 2), high] : [Math.max(low, from), Math.min(high, Math.max(to, low + 50))];
  const whole = random.integer(Math.ceil(least), Math.floor(most));
  return [
    ...(shape.type === "number" && random.chance(0.7) ? [whole + 0.25] : []),
    whole,
    Math.ceil(whole / step) * step,
  ];
}

function objectFor(shapes: Shapes, shape: Shape, style: ValueStyle, depth: number): JsonObject {
  const entries: [string, Json][] = [];
  for (const key of new Set([...Object.keys(shape.properties), ...shape.required])) {
    const schema = shape.properties[key] ?? true;
    const isRequired = shape.required.includes(key);
    if (schema === false) continue;
    if (!isRequired && (depth > DEEPEST_OPTIONAL || !style.random.chance(style.fullness))) continue;
    if (!isRequired && style.idFor && (isServerSet(key) || shapes.of(schema).deprecated)) continue;
    const value = everydayValue(shapes, schema, key, style, depth + 1, isRequired);
    if (value !== undefined) entries.push([key, value]);
  }
  const { additionalProperties: rest } = shape;
  const extra = typeof rest === "object" && entries.length === 0 && everydayValue(shapes, rest, "", style, depth + 1);
  return Object.fromEntries(extra ? [["key", extra]] : entries);
}

/** A valid value for a field or a parameter. An optional one is left out if it would have to name an unknown item. */
export function everydayValue(
  shapes: Shapes,
  schema: Schema,
  name: string,
  style: ValueStyle,
  depth = 0,
  isRequired = true,
): Json | undefined {
  const { random } = style;
  const shape = shapes.of(schema);
  const id = style.idFor?.(name, schema, isRequired);
  if (id === null && !isRequired) return undefined;

  function candidates(): (Json | undefined)[] {
    if (shape.const !== undefined) return [shape.const];
    if (shape.enum) return random.shuffled(shape.enum.filter((value) => value !== null));
    if (depth > DEEPEST) return [];
    if (shape.branches.length > 0) {
      const { properties, required } = shape;
      const branch = {
        allOf: [random.pick(shape.branches), ...(shape.type === "object" ? [{ properties, required }] : [])],
      };
      return [everydayValue(shapes, branch, name, style, depth + 1)];
    }
    if (shape.type === "object") return [objectFor(shapes, shape, style, depth)];
    if (shape.type === "boolean") return [random.chance(0.5)];
    if (shape.type === "integer" || shape.type === "number") return numbersFor(shape, name, style);
    if (shape.type !== "array") return textsFor(shape, name, style);
    const length = Math.max(
      shape.minItems ?? 0,
      Math.min(shape.maxItems ?? 2, depth > 2 ? 1 : style.fullness === 1 ? 2 : random.integer(1, 2)),
    );
    const items = Array.from({ length }, () =>
      everydayValue(shapes, shape.items ?? true, name, style, depth + 1, isRequired),
    );
    const distinct = items.filter(
      (item, i) => item !== undefined && items.findIndex((it) => jsonEqual(it, item)) === i,
    );
    return [distinct as Json[]];
  }

  const isScalar = shape.type !== "object" && shape.type !== "array";
  const examples = style.prefersExamples && isScalar && !isIdName(name) ? (shape.examples ?? []) : [];
  const wanted = [...(id === undefined || id === null ? [] : [id, String(id)]), ...examples, ...candidates()];
  const found = wanted.find((value) => value !== undefined && !shapes.rejects(schema, value));
  if (found !== undefined || (!isRequired && !isScalar)) return found;
  // Of a pattern's values, a long one is least likely to be taken, and a plain one to be trimmed.
  const tries = Array.from({ length: shape.pattern ? 6 : 1 }, () => sampled(shapes, schema, random));
  const worth = (value: unknown): number =>
    /^[!-~]+$/.test(String(value)) && value !== null ? Math.min(String(value).length, 12) : 0;
  return tries.sort((a, b) => worth(b) - worth(a))[0];
}
