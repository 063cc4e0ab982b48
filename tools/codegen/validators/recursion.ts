import type { Schema, SchemaObject } from "../../schema/bundle.js";
import { subschemasOf } from "../../schema/parts.js";

/** Past this many, a schema is taken to repeat without a further look. That costs a little speed, never a verdict. */
const MAX_PARTS = 1000;

/**
 * The recursive definitions that may check one part of a value twice: in two branches, or once more to learn what was
 * evaluated. Left alone, they would take twice as long for each level of nesting.
 */
export function repeatingDefinitions(schemas: Map<string, Schema>): Set<string> {
  const uses = [...schemas].flatMap(([key, schema]) =>
    subschemasOf(schema).flatMap(({ $ref }): RefEdge[] => ($ref === undefined ? [] : [[key, $ref]])),
  );
  const cycles = withoutDeadEnds(withoutDeadEnds(uses).map(([from, to]) => [to, from]));
  const recursive = [...new Set(cycles.map(([key]) => key))];
  return new Set(recursive.filter((key) => subschemasOf(schemas.get(key)!).some((part) => mayRepeat(part, schemas))));
}

type RefEdge = [from: string, to: string];

/** The edges from which a path goes on for ever. */
function withoutDeadEnds(edges: RefEdge[]): RefEdge[] {
  const nodes = new Map(edges.flat().map((key) => [key, { exits: 0, sources: [] as string[] }]));
  for (const [from, to] of edges) {
    nodes.get(from)!.exits++;
    nodes.get(to)!.sources.push(from);
  }
  const dead = [...nodes.values()].filter(({ exits }) => exits === 0);
  for (const { sources } of dead)
    for (const source of sources) if (--nodes.get(source)!.exits === 0) dead.push(nodes.get(source)!);
  return edges.filter(([, to]) => nodes.get(to)!.exits > 0);
}

/** Whether two of the schemas that judge the same value as `top` can both look inside it. */
function mayRepeat(top: SchemaObject, schemas: Map<string, Schema>): boolean {
  const parts: (Schema | undefined)[] = [top];
  let [objects, arrays] = [0, 0];
  for (const part of parts) {
    if (typeof part !== "object") continue;
    const { $ref, allOf = [], anyOf = [], oneOf = [], dependentSchemas = {}, patternProperties = {} } = part;
    const count = (...keywords: unknown[]): number => keywords.filter((each) => each !== undefined).length;
    objects += count(part.properties ?? part.additionalProperties, part.unevaluatedProperties);
    objects += Object.keys(patternProperties).length;
    arrays += count(part.prefixItems ?? part.items, part.contains, part.unevaluatedItems);
    if (objects > 1 || arrays > 1 || parts.length > MAX_PARTS) return true;
    const target = $ref === undefined ? undefined : schemas.get($ref);
    for (const group of [allOf, anyOf, oneOf, Object.values(dependentSchemas)])
      for (const each of group) parts.push(each);
    parts.push(target, part.not, part.if, part.then, part.else);
  }
  return false;
}
