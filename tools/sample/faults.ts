import { isNumber } from "../json/number.js";
import { isSafe, sum } from "../logic/decimal.js";
import { Random } from "../json/random.js";
import { type Json, type Path, preview } from "../json/value.js";
import type { Bundle, Schema, SchemaObject, TypeName } from "../schema/bundle.js";
import { type ValueDraw, SMALLEST } from "./draw/draw.js";
import { samplerOf } from "./draw/sampler.js";
import { not, without } from "../logic/complement.js";
import { isInherited } from "../logic/judge.js";
import { FRACTION, KINDS, kindsOf } from "../logic/kinds.js";
import { isLargeBound } from "./large.js";
import { amended, type SchemaRoute, sitesOf, undeclaredKey } from "./sites.js";

export interface NearMiss {
  value: Json;
  /** Where the fault is. For a missing or an unexpected key, it ends with that key. */
  path: Path;
  fault: string;
}

/** One way to break one keyword, as schemas that keep all the others. The first that has a value is used. */
interface Breach {
  fault: string;
  key?: string;
  isLarge?: boolean;
  schemas: () => Schema[];
}

/** A fault at one place. The documents that have it and no other are the valid values of `schema`. */
export interface SchemaFault extends Omit<NearMiss, "value"> {
  /** How many times the route to it goes round a recursive schema. */
  laps: number;
  /** Only a large value has it. */
  isLarge?: boolean;
  /** Undefined when the rest of the schema leaves no room for this fault alone. */
  resolve(): { schema: Schema; draw: ValueDraw } | undefined;
}

const NUMBER_BOUNDS = [
  ["minimum", "below the minimum", -1],
  ["maximum", "above the maximum", 1],
  ["exclusiveMinimum", "not above", -1],
  ["exclusiveMaximum", "not below", 1],
] as const;

const SIZE_BOUNDS = [
  ["Length", "string", "characters"],
  ["Items", "array", "items"],
  ["Properties", "object", "keys"],
  ["Contains", "array", "matching items"],
] as const;

/** Values that a careless comparison takes for an allowed one. */
function lookalikes(value: Json): Json[] {
  if (typeof value === "string") return [value.toUpperCase(), value.toLowerCase(), `${value}x`, value.slice(0, -1)];
  if (isNumber(value)) return isSafe(value) ? [sum(value, 1), sum(value, -1), String(value)] : [String(value)];
  return typeof value === "boolean" ? [!value, String(value)] : [];
}

function* valueBreaches(schema: SchemaObject): Iterable<Breach> {
  const breach = (keyword: keyof SchemaObject, fault: string, ...ways: Schema[][]): Breach => ({
    fault,
    schemas: () => ways.map((way) => amended(schema, keyword, ...way)),
  });
  const only = (type: TypeName): Schema => ({ type: [type] });
  if (schema.type) {
    const expected = schema.type.join(" or ");
    const wrong = not({ type: schema.type });
    const allowed = kindsOf(schema.type);
    if (!(allowed & KINDS.null)) yield breach("type", `null in place of ${expected}`, [only("null")]);
    if (allowed & KINDS.integer && !(allowed & FRACTION))
      yield breach("type", "a fraction in place of integer", [only("number"), wrong]);
    yield breach("type", `another type in place of ${expected}`, [not({ type: [...schema.type, "null"] })]);
  }
  for (const keyword of ["const", "enum"] as const) {
    const values = keyword === "enum" ? schema.enum : schema.const === undefined ? undefined : [schema.const];
    if (!values) continue;
    const other = not({ enum: values });
    const fault = keyword === "const" ? `not ${preview(schema.const, 40)}` : "not one of the allowed values";
    yield breach(keyword, fault, [{ enum: values.slice(0, 20).flatMap(lookalikes) }, other], [other]);
  }
  for (const [keyword, phrase, direction] of NUMBER_BOUNDS) {
    const bound = schema[keyword];
    // Just past a larger bound, a validator that reads doubles would see the bound itself.
    if (bound === undefined || Math.abs(Number(bound)) >= Number.MAX_SAFE_INTEGER) continue;
    const past = [only("number"), not({ [keyword]: bound })];
    const within = (gap: number): Schema[] => [
      ...past,
      { [direction < 0 ? "minimum" : "maximum"]: Number(bound) + direction * gap },
    ];
    yield breach(
      keyword,
      `${phrase} ${bound}`,
      within(0),
      within(0.01),
      within(1),
      within(Number(schema.multipleOf ?? 1)),
      past,
    );
  }
  for (const [size, type, unit] of SIZE_BOUNDS) {
    if (size === "Contains" && schema.contains === undefined) continue;
    const [min = size === "Contains" ? 1 : 0, max] = [schema[`min${size}`], schema[`max${size}`]];
    const sized = (low: number, high?: number): Schema => ({
      ...amended(schema, undefined, only(type)),
      [`min${size}`]: low,
      [`max${size}`]: high,
    });
    if (min > 0)
      yield { fault: `fewer than ${min} ${unit}`, schemas: () => [sized(min - 1, min - 1), sized(0, min - 1)] };
    if (max !== undefined)
      yield {
        fault: `more than ${max} ${unit}`,
        isLarge: isLargeBound(type, max),
        schemas: () => [sized(max + 1, max + 1), sized(max + 1)],
      };
  }
  const { multipleOf, pattern, format } = schema;
  if (multipleOf !== undefined) yield breach("multipleOf", `not a multiple of ${multipleOf}`, [not({ multipleOf })]);
  if (pattern !== undefined) yield breach("pattern", "does not match the pattern", [not({ pattern })]);
  if (format !== undefined) yield breach("format", `not a valid ${format}`, [only("string"), not({ format })]);
  if (schema.uniqueItems) yield breach("uniqueItems", "a repeated item", [not({ uniqueItems: true })]);
  if (schema.not !== undefined) yield breach("not", "matches what is ruled out", [schema.not]);
  if (schema.oneOf && schema.oneOf.length > 1)
    yield breach("oneOf", "matches more than one branch", [{ anyOf: schema.oneOf }, not({ oneOf: schema.oneOf })]);
}

function* keyBreaches(bundle: Bundle, schema: SchemaObject): Iterable<Breach> {
  const { required = [], dependentRequired = {}, propertyNames } = schema;
  const lacking = (key: string, rest: SchemaObject, ...present: string[]): Breach => ({
    fault: `missing ${JSON.stringify(key)}`,
    key,
    schemas: () => [amended({ ...schema, ...rest }, undefined, { type: ["object"], required: present }, without(key))],
  });
  for (const key of required)
    if (!isInherited(key)) yield lacking(key, { required: required.filter((it) => it !== key) });
  for (const [trigger, keys] of Object.entries(dependentRequired))
    for (const key of keys.filter((it) => !isInherited(it)))
      yield lacking(
        key,
        { dependentRequired: { ...dependentRequired, [trigger]: keys.filter((it) => it !== key) } },
        trigger,
      );
  const key =
    propertyNames === undefined ? undefined : undeclaredKey(bundle, schema, { pattern: "." }, not(propertyNames));
  if (key === undefined) return;
  const names = { propertyNames: { anyOf: [propertyNames ?? true, { const: key }] } };
  yield {
    fault: "a key whose name is not allowed",
    key,
    schemas: () => [amended({ ...schema, ...names }, undefined, { type: ["object"], required: [key] })],
  };
}

function breachesAt(bundle: Bundle, { schema, pointer, path }: SchemaRoute): Breach[] {
  if (typeof schema === "object") return [...valueBreaches(schema), ...keyBreaches(bundle, schema)];
  if (schema) return [];
  const isMember = /properties|items/i.test(pointer.slice(-2).join());
  const fault = !isMember
    ? "a value where none is allowed"
    : typeof path.at(-1) === "number"
      ? "an item too many"
      : "an unexpected key";
  return [{ fault, schemas: () => [true] }];
}

/** Every fault that a document of the definition might have. Whether one can stand alone is worked out on demand. */
export function faultsOf(bundle: Bundle, key: string): SchemaFault[] {
  const drawOf = samplerOf(bundle);
  const hasValue = (schema: Schema): boolean => drawOf([schema], "brief")(new Random(0), SMALLEST) !== undefined;
  const faultAt = (site: SchemaRoute, { fault, key: member, isLarge, schemas }: Breach): SchemaFault => {
    let resolved: ReturnType<SchemaFault["resolve"]> | null;
    const firstWithAValue = (): typeof resolved => {
      for (const broken of schemas()) {
        const schema = hasValue(broken) && site.embed(broken);
        if (hasValue(schema)) return { schema, draw: drawOf([schema]) };
      }
      return null;
    };
    return {
      fault,
      isLarge,
      laps: site.entered.length - new Set(site.entered).size,
      path: member === undefined ? site.path : [...site.path, member],
      resolve: () => (resolved === undefined ? (resolved = firstWithAValue()) : resolved) ?? undefined,
    };
  };
  const sites = sitesOf(bundle, key, true);
  const faults = sites.flatMap((site) => breachesAt(bundle, site).map((breach) => faultAt(site, breach)));
  if (faults.some(({ resolve }) => resolve())) return faults;
  // Where keywords overlap, none can be broken alone.
  const root = sites[0] as SchemaRoute;
  return [faultAt(root, { fault: "not valid", schemas: () => [not(root.schema)] })];
}
