import { remembered } from "../../json/memo.js";
import type { Random } from "../../json/random.js";
import { jsonEqual, type Json, type JsonObject } from "../../json/value.js";
import type { ValueDraw } from "../../sample/draw/draw.js";
import { samplerOf } from "../../sample/draw/sampler.js";
import type { Schema } from "../../schema/bundle.js";
import type { Shape, Shapes } from "./shape.js";
import { hasWord, isCoded, isIdName, isProse, isServerSet, nameWithin, snake } from "./words.js";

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
  /** How long after a start its end is. By default an hour, or two days for dates. */
  spanDays?: number;
  now: number;
  /** Amounts are as small as may be, so that none is more than a balance. */
  isModest?: boolean;
  /** A currency is any of those known. Otherwise it is always the first, since two items may have to agree in it. */
  isVaried?: boolean;
  /** The id for a field that names another item: null if there is none to give, undefined if it is no such field. */
  idFor?(name: string, schema: Schema, isRequired: boolean): Json | undefined;
}

const DAY_MS = 86_400_000;
const DEEPEST_OPTIONAL = 3;
const DEEPEST = 8;
const isUpperEnd = hasWord(
  "end until to due expire expiry out finish max maximum deadline before stock capacity balance " +
    "arrive arrival return dropoff close closing stop",
);
const isPast = hasWord("birth birthday born dob published since after founded");
const isRecent = hasWord("recorded measured observed occurred happened taken issued paid received timestamp");
const isSmall = hasWord("quantity qty min minimum seat guest count");
const isOwnName = hasWord("slug username login handle key sku code isbn password");

/** Values from the vocabularies that schemas seldom list. Addresses are those that are reserved for examples. */
const VOCABULARY: [RegExp, string[]][] = [
  [/currency/, ["USD", "EUR", "usd"]],
  [/country/, ["US", "DE", "us", "USA"]],
  [/locale/, ["en-US", "en_US", "en"]],
  [/lang/, ["en", "de", "en-US", "eng"]],
  [/time_?zone|(^|_)tz$/, ["UTC", "Europe/Berlin"]],
  [/colou?r/, ["#00aabb", "00aabb"]],
  [/cron/, ["0 3 1 1 *"]],
];

const draws = new WeakMap<Shapes, Map<Schema, ValueDraw>>();

/** Any valid value, of modest size. */
export function sampled(shapes: Shapes, schema: Schema, random: Random): Json | undefined {
  const known = remembered(draws, shapes, () => new Map());
  return remembered(known, schema, () => samplerOf(shapes.bundle)([schema], "brief"))(random, 1);
}

export function textOfLength(mark: string, length: number, filler = "x"): string {
  return length < mark.length ? `k${mark.slice(2)}`.slice(0, length) : mark + filler.repeat(length - mark.length);
}

/** A time in whole seconds, as milliseconds. An end comes `span` days after its start. */
function timeFor(name: string, { random, day, now, spanDays }: ValueStyle, span: number): number {
  const noon = (Math.floor(now / DAY_MS) + 0.5) * DAY_MS;
  if (isPast(name)) return noon - (9000 + day) * DAY_MS;
  if (isRecent(name)) return noon - (1 + (Math.abs(day) % 20)) * DAY_MS + 1000 * random.below(600);
  return noon + Math.round((day + (isUpperEnd(name) ? (spanDays ?? span) : 0)) * 86_400) * 1000;
}

function textsFor(shape: Shape, name: string, style: ValueStyle): Json[] {
  const { minLength = 0, maxLength = Infinity, examples = [] } = shape;
  const { random } = style;
  const format = shape.format ?? shape.unassertedFormat ?? "";
  const time = new Date(timeFor(name, style, format === "date" ? 2 : 1 / 24)).toISOString().replace(".000", "");
  const mark = style.mark();
  if (format.startsWith("date")) return [format === "date" ? time.slice(0, 10) : time];
  if (format === "uuid") return [style.uuid()];
  if (format === "byte") return [Buffer.from(mark).toString("base64")];
  // The domain is reserved, so a service that calls back or sends mail reaches nobody.
  if (/email/.test(format || name.toLowerCase())) return [`${mark}@assay.example`];
  if (/^(ur[il]|iri)/.test(format) || /(url|uri|website)$/i.test(name)) return [`https://assay.example/${mark}`];
  if (/hostname/.test(format) || /^(host|hostname|domain)$/.test(name)) return [`${mark}.assay.example`];
  if (format === "ipv4") return [`192.0.2.${random.integer(1, 254)}`];
  if (format === "ipv6") return [`2001:db8::${random.integer(1, 9999)}`];
  const [, usual = []] = VOCABULARY.find(([pattern]) => pattern.test(snake(name))) ?? [];
  const phone = /phone/i.test(name) ? [`+1${random.integer(201, 989)}55501${random.integer(10, 99)}`] : [];
  const stated = [examples, shape.default ?? [], usual].flat();
  const known =
    isCoded(name) && !isOwnName(name) ? [...phone, ...(style.isVaried ? random.shuffled(stated) : stated)] : [];
  const letters = Array.from({ length: Math.min(maxLength, 8) }, () => random.pick("abcdefghijklmnopqrstuvwxy"));
  const fitted = maxLength < mark.length ? letters.join("") : textOfLength(mark, Math.max(mark.length, minLength));
  return [...known, ...(isProse(name) ? [`Note ${mark}`] : []), fitted];
}

function numbersFor(shape: Shape, name: string, style: ValueStyle): Json[] {
  const { random, isModest } = style;
  const said = `${shape.unassertedFormat} ${shape.description}`;
  if (/unix|epoch/i.test(said)) return [timeFor(name, style, 1 / 24) / (/millis/i.test(said) ? 1 : 1000)];
  const step = Number(shape.multipleOf ?? 1);
  const low = Number(shape.minimum ?? Number(shape.exclusiveMinimum ?? -Infinity) + step);
  const high = Number(shape.maximum ?? Number(shape.exclusiveMaximum ?? Infinity) - step);
  // An id that Assay makes up must be nobody's.
  const [from, to] = isIdName(name)
    ? [1e9, 2e9]
    : isUpperEnd(name)
      ? [500, 900]
      : isModest
        ? [1, 1]
        : isSmall(name)
          ? [1, 3]
          : [4, 99];
  const [least, most] =
    from > high
      ? [Math.max(low, high / 2), high]
      : [Math.max(low, from), Math.min(high, Math.max(to, isModest || isSmall(name) ? low : low + 50))];
  const isSingle = shape.unassertedFormat === "float";
  const whole = random.integer(Math.ceil(least), Math.floor(most));
  return [
    ...(shape.type === "number" && !isModest && random.chance(0.8) ? [Number(`${whole}.${isSingle ? 25 : 37}`)] : []),
    whole,
    Math.ceil(whole / step) * step,
  ];
}

function objectFor(shapes: Shapes, shape: Shape, name: string, style: ValueStyle, depth: number): JsonObject {
  const entries: [string, Json][] = [];
  for (const key of new Set([...Object.keys(shape.properties), ...shape.required])) {
    const schema = shape.properties[key] ?? true;
    const isRequired = shape.required.includes(key);
    if (schema === false) continue;
    if (!isRequired && (depth > DEEPEST_OPTIONAL || !style.random.chance(style.fullness))) continue;
    if (!isRequired && style.idFor && (isServerSet(key) || shapes.of(schema).deprecated)) continue;
    const value = everydayValue(shapes, schema, nameWithin(name, key), style, depth + 1, isRequired);
    if (value !== undefined) entries.push([key, value]);
  }
  // A map gets entries. At the top of a body, an open object is more likely to be one whose fields are not described.
  const { additionalProperties: rest = depth > 0 && style.idFor !== undefined, maxProperties = 2 } = shape;
  const isMap = rest !== false && (typeof rest === "object" ? entries : Object.keys(shape.properties)).length === 0;
  for (const key of isMap ? ["key", "other"].slice(0, style.fullness === 1 ? maxProperties : 1) : []) {
    const value = everydayValue(shapes, rest, "", style, depth + 1);
    if (value !== undefined) entries.push([key, value]);
  }
  return Object.fromEntries(entries);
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
    const listed = shape.enum?.filter((value) => value !== null);
    if (listed) return /currency/i.test(name) && !style.isVaried ? listed : random.shuffled(listed);
    if (depth > DEEPEST) return [];
    if (shape.branches.length > 0) {
      const { properties, required } = shape;
      const branch = {
        allOf: [random.pick(shape.branches), ...(shape.type === "object" ? [{ properties, required }] : [])],
      };
      return [everydayValue(shapes, branch, name, style, depth + 1)];
    }
    if (shape.type === "object") return [objectFor(shapes, shape, name, style, depth)];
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
