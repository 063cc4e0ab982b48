import { Random } from "../json/random.js";
import type { Path } from "../json/value.js";
import type { Bundle, Schema, SchemaObject } from "../schema/bundle.js";
import { samplerOf } from "./draw/sampler.js";
import { PLAIN_KEY } from "./draw/object.js";
import { acceptsAll, not } from "../logic/complement.js";
import { KINDS, type Kinds, kindsIn } from "../logic/kinds.js";

/** A subschema, by one route from the root. */
export interface SchemaRoute {
  schema: Schema;
  /** Where in a document it applies on this route. */
  path: Path;
  /** The nearest definition around it, and the keywords that lead from there. */
  definition: string;
  pointer: Path;
  /** The definitions that the route has entered, in order. */
  entered: string[];
  /** The root schema with this subschema replaced, narrowed to the documents that take this route. */
  embed(replacement: Schema): Schema;
}

/** A definition is visited by its shortest route, and then by others until there are this many sites. */
const SITES_WITH_REPEATS = 2500;
const CONTAINERS = ["array", "object"] as const;

/** The schema without one keyword and with further conditions. */
export function amended(
  schema: SchemaObject,
  dropped: keyof SchemaObject | undefined,
  ...conditions: Schema[]
): SchemaObject {
  const result = { ...schema, allOf: [...conditions, ...(schema.allOf ?? [])] };
  if (dropped) delete (result as SchemaObject)[dropped];
  return result;
}

/** A name that fits `shape`, is allowed, and is not declared. */
export function undeclaredKey(bundle: Bundle, schema: SchemaObject, ...shape: Schema[]): string | undefined {
  const declared = not({ enum: Object.keys(schema.properties ?? {}) });
  const key = samplerOf(bundle)([{ type: ["string"] }, ...shape, declared])(new Random(1), 1);
  return typeof key === "string" ? key : undefined;
}

/** A name that only `additionalProperties` speaks of. */
function additionalKey(bundle: Bundle, schema: SchemaObject): string | undefined {
  const shape = [
    schema.propertyNames ?? true,
    ...Object.keys(schema.patternProperties ?? {}).map((pattern) => not({ pattern })),
  ];
  if (shape.length === 1 && shape[0] === true && !schema.properties?.["extra"]) return "extra";
  return (
    undeclaredKey(bundle, schema, PLAIN_KEY, ...shape) ?? undeclaredKey(bundle, schema, { pattern: "." }, ...shape)
  );
}

interface RouteStep {
  schema: Schema;
  pointer: Path;
  member?: string | number;
  /** The parent with the subschema replaced. */
  rebuild(replacement: Schema): Schema;
}

function* memberSteps(bundle: Bundle, parent: SchemaObject): Iterable<RouteStep> {
  const keyStep = (schema: Schema, pointer: Path, member: string, rest = parent): RouteStep => ({
    schema,
    pointer,
    member,
    rebuild: (it) => ({
      ...amended(rest, undefined, { type: ["object"], required: [member] }),
      properties: { ...rest.properties, [member]: it },
    }),
  });
  for (const [key, schema] of Object.entries(parent.properties ?? {})) yield keyStep(schema, ["properties", key], key);
  for (const [pattern, schema] of Object.entries(parent.patternProperties ?? {})) {
    const key = undeclaredKey(bundle, parent, { pattern }, parent.propertyNames ?? true);
    if (key === undefined) continue;
    const { [pattern]: _, ...others } = parent.patternProperties ?? {};
    yield keyStep(schema, ["patternProperties", pattern], key, {
      ...parent,
      patternProperties: others,
      maxProperties: Math.min(parent.maxProperties ?? Infinity, (parent.required?.length ?? 0) + 1),
    });
  }
  const rest = parent.additionalProperties === undefined ? "unevaluatedProperties" : "additionalProperties";
  const key = (parent[rest] ?? true) === true ? undefined : additionalKey(bundle, parent);
  if (key !== undefined) yield keyStep(parent[rest] as Schema, [rest], key);
}

function* itemSteps(parent: SchemaObject): Iterable<RouteStep> {
  const prefix = parent.prefixItems ?? [];
  const itemStep = (schema: Schema, pointer: Path, member: number, before: Schema[]): RouteStep => ({
    schema,
    pointer,
    member,
    rebuild: (it) => ({
      ...amended(parent, undefined, { type: ["array"], minItems: member + 1 }),
      prefixItems: before.toSpliced(member, 1, it),
    }),
  });
  for (const [index, schema] of prefix.entries()) yield itemStep(schema, ["prefixItems", index], index, prefix);
  const rest = parent.items === undefined ? "unevaluatedItems" : "items";
  const schema = parent[rest] ?? true;
  if (schema !== true) yield itemStep(schema, [rest], prefix.length, prefix);
}

function* logicSteps(bundle: Bundle, parent: SchemaObject, alone: boolean): Iterable<RouteStep> {
  const parts = parent.allOf ?? [];
  for (const [i, schema] of parts.entries())
    yield { schema, pointer: ["allOf", i], rebuild: (it) => ({ ...parent, allOf: parts.with(i, it) }) };
  for (const union of ["anyOf", "oneOf"] as const) {
    const branches = parent[union] ?? [];
    if (alone && union === "anyOf" && branches.some((it) => acceptsAll(it, bundle.definitions))) continue;
    const others = (i: number): Schema[] => (alone || union === "oneOf" ? branches.toSpliced(i, 1).map(not) : []);
    const kinds = alone ? branches.map((branch) => kindsIn(bundle)(branch)) : [];
    const taken = CONTAINERS.filter((type) => kinds.some((each) => each & KINDS[type]));
    for (const [i, schema] of branches.entries()) {
      // A list in place of a string would be read as a try at the branch for lists, with any number of faults.
      const foreign = taken.filter((type) => !((kinds[i] as Kinds) & KINDS[type]));
      const apart = foreign.length > 0 ? [not({ type: foreign })] : [];
      yield { schema, pointer: [union, i], rebuild: (it) => amended(parent, union, it, ...apart, ...others(i)) };
    }
  }
  for (const [key, schema] of Object.entries(parent.dependentSchemas ?? {})) {
    const present = amended(parent, undefined, { type: ["object"], required: [key] });
    const rebuild = (it: Schema): Schema => ({
      ...present,
      dependentSchemas: { ...parent.dependentSchemas, [key]: it },
    });
    yield { schema, pointer: ["dependentSchemas", key], rebuild };
  }
  const { if: condition, then = true, else: otherwise = true } = parent;
  if (condition === undefined) return;
  yield { schema: then, pointer: ["then"], rebuild: (it) => amended(parent, "if", condition, it) };
  yield { schema: otherwise, pointer: ["else"], rebuild: (it) => amended(parent, "if", not(condition), it) };
}

/**
 * The subschemas that a document of the definition can be held to, nearest first. With `alone`, a route through an
 * `anyOf` fails the other branches, so that breaking the subschema breaks the document.
 */
export function sitesOf(bundle: Bundle, key: string, alone: boolean): SchemaRoute[] {
  const root: SchemaRoute = {
    schema: bundle.definitions[key] as Schema,
    path: [],
    definition: key,
    pointer: [],
    entered: [key],
    embed: (it) => it,
  };
  const sites = [root];
  const repeats: SchemaRoute[] = [];
  const visited = new Set([key]);
  for (let next = 0, repeat = 0; next < sites.length; next++) {
    const { schema, path, definition, pointer, entered, embed } = sites[next] as SchemaRoute;
    if (typeof schema === "object") {
      for (const step of [...logicSteps(bundle, schema, alone), ...memberSteps(bundle, schema), ...itemSteps(schema)])
        sites.push({
          schema: step.schema,
          path: step.member === undefined ? path : [...path, step.member],
          definition,
          pointer: [...pointer, ...step.pointer],
          entered,
          embed: (it) => embed(step.rebuild(it)),
        });
      const target = schema.$ref;
      if (target !== undefined) {
        (visited.has(target) ? repeats : sites).push({
          schema: bundle.definitions[target] as Schema,
          path,
          definition: target,
          pointer: [],
          entered: [...entered, target],
          embed: (it) => embed(amended(schema, "$ref", it)),
        });
        visited.add(target);
      }
    }
    // Recursion has no end of routes, so repeats are limited in number and in depth.
    if (next === sites.length - 1 && sites.length < SITES_WITH_REPEATS) {
      while (repeats[repeat] && (repeats[repeat] as SchemaRoute).path.length > 8) repeat++;
      if (repeats[repeat]) sites.push(repeats[repeat++] as SchemaRoute);
    }
  }
  return sites;
}
