import { isFreeText, nameAt } from "../../contract/openapi/bounds.js";
import { isWrite, type Route } from "../../contract/openapi/route.js";
import type { Shape } from "../../contract/openapi/shape.js";
import { sampled, textOfLength } from "../../contract/openapi/values.js";
import { isIdName } from "../../contract/openapi/words.js";
import { isObject, type Json, type Path } from "../../json/value.js";
import { sum } from "../../logic/decimal.js";
import type { Schema } from "../../schema/bundle.js";
import type { Client } from "./client.js";

// The values at and just past the edges of one schema.

/** Undefined leaves the value out. It is made anew for each use, as a name may be taken only once. */
export type Maker = () => Json | undefined;

const LONGEST_TEXT = { body: 70_000, other: 2000 };
/** Longer than the columns that a database is most often given. */
const LONG_TEXT = 1100;
const MOST_PROPERTIES = 200;
/** No lenient parser takes the first. The second has the right form. */
const MALFORMED: Record<string, string[]> = {
  date: ["not-a-date", "2031-02-30"],
  "date-time": ["not-a-time", "2031-13-45T25:61:00Z"],
  email: ["not-an-address", "no one@@assay.example"],
  uuid: ["not-a-uuid"],
  uri: ["not a uri"],
  ipv4: ["999.1.1"],
};

function textEdges(client: Client, route: Route, schema: Schema, path: Path, current: string): Maker[] {
  const { service, random } = client;
  const shape = service.shapes.of(schema);
  const { minLength = 0, maxLength = Infinity, pattern, format = "" } = shape;
  const mark = (): string => client.mark(route);
  const lengths = [minLength - 1, minLength, maxLength, maxLength + 1].filter(
    (length) => length >= 0 && length <= LONGEST_TEXT[path[0] === "body" ? "body" : "other"],
  );
  const ofLength = (length: number): Json | undefined => {
    if (format === "email")
      return (length > 24 && length < 78) || length > maxLength
        ? `${textOfLength(mark(), length - 14)}@assay.example`
        : undefined;
    if (format === "uri") return length > 30 ? textOfLength(`https://assay.example/${mark()}`, length) : undefined;
    const text = textOfLength(mark(), length);
    const exact = { type: ["string" as const], pattern, minLength: length, maxLength: length };
    return pattern === undefined || service.shapes.accepts(exact, text) ? text : sampled(service.shapes, exact, random);
  };
  const edges: Maker[] = (/^(|email|uri)$/.test(format) ? lengths : []).map((it) => () => ofLength(it) ?? current);
  const respelt = [
    `${current.slice(0, -1)}!`,
    `!${current.slice(1)}`,
    `${current} !`,
    current.toUpperCase(),
    current.toLowerCase(),
  ];
  const others = [...(pattern === undefined ? [] : respelt), ...(MALFORMED[format] ?? [])];
  edges.push(...others.filter((text) => service.shapes.rejects(schema, text)).map((text) => () => text));
  // The same instant in another zone.
  if (format === "date-time" && current.includes("T12:")) edges.push(() => current.replace(/T12(.*)Z/, "T14$1+02:00"));
  if (isFreeText(shape, nameAt(path)) && (path[0] === "body" || path[0] === "query")) {
    const fitted = (text: string): string =>
      [...text.padEnd(minLength, "é")].slice(-Math.min(maxLength, 1000)).join("").replace(/^ /, "é");
    edges.push(
      () => fitted(`${mark()} éßЖ漢ü${maxLength > 24 ? "😀" : ""}`),
      () => fitted(`${mark()} O'k "%_\\ a&b+C`),
    );
    // A limit counts characters and not bytes. Validators differ on those past U+FFFF.
    if (maxLength <= 1000) edges.push(() => textOfLength(mark(), maxLength, "漢"));
    if (maxLength === Infinity && path[0] === "body") edges.push(() => textOfLength(mark(), LONG_TEXT));
  }
  return edges;
}

function numberEdges(shape: Shape, current: number): Json[] {
  const { minimum, maximum, exclusiveMinimum, exclusiveMaximum, multipleOf, type } = shape;
  const isSmall = (bound: unknown): bound is number => typeof bound === "number" && Math.abs(bound) < 2 ** 52;
  const steps = multipleOf ? [Number(multipleOf)] : type === "integer" ? [1] : [1, 0.25];
  const around = (bounds: unknown[], sign: number): Json[] =>
    bounds.filter(isSmall).flatMap((bound) => [bound, ...steps.map((step) => sum(bound, sign * step) as Json)]);
  const isUnbounded = (maximum ?? exclusiveMaximum) === undefined && shape.unassertedFormat !== "float";
  return [
    ...around([minimum, exclusiveMaximum], -1),
    ...around([maximum, exclusiveMinimum], 1),
    ...(type === "integer" || multipleOf ? [current + Number(multipleOf ?? 1) / 2] : []),
    ...(Number(multipleOf) > 1 ? [current + 1] : []),
    // Too exact for a 32-bit float, and within a 32-bit integer.
    ...(isUnbounded ? [2 ** 31 - 1] : []),
    ...(isUnbounded && shape.unassertedFormat === "int64" ? [2 ** 32 + 5] : []),
    ...(shape.unassertedFormat === "double" ? [Number(`${Math.trunc(current)}.345678`)] : []),
    ...[0, -7].filter((value) => value > Number(minimum ?? exclusiveMinimum ?? -Infinity)),
  ];
}

/** Values of another type. In JSON, `"5"` is no number. */
function otherTypes({ type }: Shape, current: Json, isText: boolean): Json[] {
  if (isText) return type === "string" || type === "array" || type === "object" ? [] : ["abc", `${String(current)}x`];
  if (type === "string") return [1_987_654_321, { a: 1 }];
  return type === "object" ? ["abc", [1]] : type === "array" ? ["abc"] : [String(current), { a: 1 }];
}

function sizeEdges({ minProperties = 0, maxProperties = Infinity }: Shape, current: Record<string, Json>): Json[] {
  const entries = Object.entries(current);
  const sized = (size: number): Json =>
    Object.fromEntries(Array.from({ length: size }, (_, i) => entries[i] ?? [`key${i}`, entries[0]?.[1] ?? "x"]));
  return [minProperties - 1, maxProperties, maxProperties + 1]
    .filter((it) => it >= 0 && it < MOST_PROPERTIES)
    .map(sized);
}

/** `isText` says that the value is sent as text, as in a query or a form. */
export function edgeValues(
  client: Client,
  route: Route,
  schema: Schema,
  path: Path,
  current: Json,
  isText: boolean,
): Maker[] {
  const { service, random } = client;
  const [shape, name] = [service.shapes.of(schema), nameAt(path)];
  const values = otherTypes(shape, current, isText);
  // Another number in place of an id would name someone else's item.
  const isId = isIdName(name) || service.referredBy(name, schema, route) !== undefined;
  if (shape.enum) {
    const stray = typeof current === "number" ? [987_654] : ["not-listed", `${String(current)}x`];
    values.push(...random.shuffled(shape.enum).slice(0, 6), ...stray);
  } else if (typeof current === "boolean") values.push(true, false);
  else if (typeof current === "number" && (!isId || !isWrite(route))) values.push(...numberEdges(shape, current));
  else if (isObject(current)) values.push(...sizeEdges(shape, current as Record<string, Json>));
  else if (typeof current === "string" && shape.type === "string") {
    if (!isId || path[0] !== "body")
      return [...textEdges(client, route, schema, path, current), ...values.map((value) => () => value)];
    values.push(...(MALFORMED[shape.format ?? ""] ?? []));
  }
  return values.map((value) => () => value);
}
