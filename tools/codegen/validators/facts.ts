import { comparable } from "../../json/number.js";
import type { Json } from "../../json/value.js";
import type { Schema, SchemaObject } from "../../schema/bundle.js";

export type Scalar = string | number | bigint | boolean | null;

/** What is true of every value that a schema accepts. Knowing less is always safe. */
export interface SchemaFacts {
  mayBeObject: boolean;
  mayBeOther: boolean;
  // The rest hold when the value is an object.
  required: string[];
  /** The only keys that it can have. */
  keys?: string[];
  /** The only values that a key can hold. */
  tags: Map<string, Scalar[]>;
}

type DefinitionOf = (key: string) => Schema;

const UNKNOWN: SchemaFacts = { mayBeObject: true, mayBeOther: true, required: [], tags: new Map() };
const known = new WeakMap<SchemaObject, SchemaFacts>();

export function factsOf(schema: Schema, definition: DefinitionOf): SchemaFacts {
  if (typeof schema === "boolean") return { ...UNKNOWN, mayBeObject: schema, mayBeOther: schema };
  if (!known.has(schema)) {
    const of = (part: Schema): SchemaFacts => factsOf(part, definition);
    const parts = [...(schema.$ref === undefined ? [] : [definition(schema.$ref)]), ...(schema.allOf ?? [])];
    const unions = [schema.anyOf, schema.oneOf].flatMap((branches) => (branches ? [either(branches.map(of))] : []));
    known.set(schema, [...parts.map(of), ...unions].reduce(both, ownFacts(schema, definition)));
  }
  return known.get(schema)!;
}

function ownFacts(schema: SchemaObject, definition: DefinitionOf): SchemaFacts {
  const { type, properties = {}, required = [] } = schema;
  const tags = new Map<string, Scalar[]>();
  for (const [key, part] of Object.entries(properties)) {
    const values = scalarsOf(part, definition);
    if (values) tags.set(key, values);
  }
  return {
    mayBeObject: (type?.includes("object") ?? true) && !schema.enum?.every(isScalar),
    mayBeOther: type?.some((name) => name !== "object") ?? true,
    required,
    keys: schema.additionalProperties === false && !schema.patternProperties ? Object.keys(properties) : undefined,
    tags,
  };
}

function scalarsOf(schema: Schema, definition: DefinitionOf): Scalar[] | undefined {
  if (typeof schema === "boolean") return schema ? undefined : [];
  if (schema.enum?.every(isScalar)) return schema.enum.map(comparable);
  return schema.$ref === undefined ? undefined : scalarsOf(definition(schema.$ref), definition);
}

function isScalar(value: Json): value is Json & Scalar {
  return typeof value !== "object" || value === null;
}

function both(a: SchemaFacts, b: SchemaFacts): SchemaFacts {
  return {
    mayBeObject: a.mayBeObject && b.mayBeObject,
    mayBeOther: a.mayBeOther && b.mayBeOther,
    required: [...a.required, ...b.required],
    keys: a.keys ?? b.keys,
    tags: new Map([...b.tags, ...a.tags].sort(([, x], [, y]) => y.length - x.length)),
  };
}

function either(branches: SchemaFacts[]): SchemaFacts {
  const objects = branches.filter(({ mayBeObject }) => mayBeObject);
  const sharedTags = [...(objects[0]?.tags.keys() ?? [])].filter((key) => objects.every(({ tags }) => tags.has(key)));
  return {
    mayBeObject: objects.length > 0,
    mayBeOther: branches.some(({ mayBeOther }) => mayBeOther),
    required: objects[0]?.required.filter((key) => objects.every(({ required }) => required.includes(key))) ?? [],
    keys: objects.every(({ keys }) => keys) ? objects.flatMap(({ keys }) => keys!) : undefined,
    tags: new Map(sharedTags.map((key) => [key, [...new Set(objects.flatMap(({ tags }) => tags.get(key)!))]])),
  };
}
