import type { Schema, SchemaObject } from "./bundle.js";
import { ANNOTATIONS } from "./keywords.js";
import { conjunctsOf, withoutNull } from "./parts.js";

/** Which definitions extend which, as they stood when it was made. */
export interface Family {
  /** The definition, or what it is when it is not null. */
  bodyOf(key: string): SchemaObject;
  /** The end of a chain of definitions that only refer to another. */
  targetOf(key: string): string;
  /** Those that extend `key`, at any remove. The search does not go on below one for which `isLast` holds. */
  descendantsOf(key: string, isLast?: (key: string) => boolean): string[];
}

/** The key, if the schema says no more than `$ref`, by itself or alone in an `allOf`. */
export function soleReferenceIn(schema: Schema): string | undefined {
  if (typeof schema === "boolean") return undefined;
  const keywords = Object.keys(schema).filter((keyword) => !ANNOTATIONS.some((name) => name === keyword));
  if (keywords.length !== 1) return undefined;
  return schema.allOf?.length === 1 ? soleReferenceIn(schema.allOf[0]!) : schema.$ref;
}

/** The parts of a schema that bring in a parent. */
export function extensionsIn(schema: SchemaObject): SchemaObject[] {
  return conjunctsOf(schema, {}).filter(({ $ref }) => $ref !== undefined);
}

export function familyOf(definitions: Record<string, Schema>): Family {
  const bodies = new Map(Object.entries(definitions).map(([key, schema]) => [key, withoutNull(schema)]));
  const bodyOf = (key: string): SchemaObject => Object(bodies.get(key)) as SchemaObject;
  // An `allOf` of one is a child that adds nothing, and not another name for its parent.
  const aliases = new Map([...bodies.keys()].map((key) => [key, bodyOf(key).$ref && soleReferenceIn(bodyOf(key))]));

  function targetOf(key: string): string {
    const chain = new Set([key]);
    for (const link of chain) if (aliases.get(link)) chain.add(aliases.get(link)!);
    return [...chain].at(-1)!;
  }

  const children = new Map([...bodies.keys()].map((key) => [key, [] as string[]]));
  for (const key of bodies.keys())
    if (!aliases.get(key)) for (const { $ref } of extensionsIn(bodyOf(key))) children.get(targetOf($ref!))!.push(key);

  function descendantsOf(key: string, isLast?: (key: string) => boolean): string[] {
    const found = new Set(children.get(key));
    for (const child of found) if (!isLast?.(child)) for (const next of children.get(child)!) found.add(next);
    return [...found].filter((other) => other !== key);
  }

  return { bodyOf, targetOf, descendantsOf };
}
