import type { Schema, SchemaObject } from "../../schema/bundle.js";
import { meet, type Intersect } from "./meet.js";
import { ANY_ARRAY, ANY_OBJECT, anyOf, matching, partsInPlace, type ObjectShape, type Shape } from "./shape.js";

export interface Evaluation {
  definitions: Record<string, Schema>;
  both: Intersect;
  /** Whether one object can satisfy two of the branches. */
  overlap(branches: Schema[]): boolean;
}

/** Applies `unevaluatedProperties` and `unevaluatedItems` to the shapes that the rest of `schema` gives. */
export function closeShapes(shapes: Shape[], schema: SchemaObject, evaluation: Evaluation): Shape[] {
  const { unevaluatedProperties = true, unevaluatedItems = true, ...others } = schema;
  if (unevaluatedProperties === true && unevaluatedItems === true) return shapes;
  const parts = reach([others], evaluation);
  const takesAll = (...keywords: (keyof SchemaObject)[]): boolean =>
    parts.some((part) => keywords.some((keyword) => (part[keyword] ?? false) !== false));
  // A shape follows one branch of an `anyOf`, but the others may hold as well, and evaluate keys of their own.
  const overlapping = parts.flatMap(({ anyOf = [] }) => (evaluation.overlap(anyOf) ? anyOf : []));

  return shapes.flatMap((shape) => {
    if (shape.kind === "array" && !takesAll("items", "contains", "unevaluatedItems")) {
      const length = Math.max(0, ...parts.map(({ prefixItems = [] }) => prefixItems.length));
      const prefix = Array.from({ length }, () => true);
      return meet([shape], [{ ...ANY_ARRAY, prefix, rest: unevaluatedItems }], evaluation.both);
    }
    if (shape.kind !== "object" || takesAll("additionalProperties", "unevaluatedProperties")) return [shape];
    const unseen = declarations(reach([...overlapping, ...shape.deferred], evaluation));
    return meet([shape], [evaluated(shape, parts, unseen, unevaluatedProperties)], evaluation.both);
  });
}

/** The keys that can be evaluated beside `shape`: those on its own way through the branches, and the `unseen`. */
function evaluated(
  shape: ObjectShape,
  parts: SchemaObject[],
  unseen: Map<string, Schema[]>,
  rest: Schema,
): ObjectShape {
  const sources = new Set(parts.flatMap(({ patternProperties = {} }) => Object.keys(patternProperties)));
  const patterns = [...sources].map(
    (source): [string, Schema] => shape.patterns.find(([own]) => own === source) ?? [source, true],
  );
  const properties = new Map<string, Schema>();
  for (const [key, schemas] of declarations(parts)) {
    if (shape.properties.has(key)) properties.set(key, true);
    else if (unseen.has(key)) properties.set(key, matching(patterns, key).length > 0 || anyOf([...schemas, rest]));
  }
  return { ...ANY_OBJECT, properties, patterns, rest };
}

function declarations(parts: SchemaObject[]): Map<string, Schema[]> {
  const declared = new Map<string, Schema[]>();
  for (const [key, schema] of parts.flatMap(({ properties = {} }) => Object.entries(properties)))
    declared.set(key, [...(declared.get(key) ?? []), schema]);
  return declared;
}

/** The schemas, and all under them that can evaluate a part of the same value. */
function reach(schemas: Schema[], { definitions }: Evaluation): SchemaObject[] {
  const found = new Set(schemas);
  for (const schema of found) {
    if (typeof schema === "boolean") continue;
    if (schema.$ref !== undefined) found.add(definitions[schema.$ref]!);
    for (const part of partsInPlace(schema)) found.add(part);
  }
  return [...found].filter((schema) => typeof schema === "object");
}
