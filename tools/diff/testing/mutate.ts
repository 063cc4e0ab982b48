import type { Random } from "../../json/random.js";
import { isObject, type Path, withValueAt } from "../../json/value.js";

type RawSchema = Record<string, unknown>;

const SINGLE = /^(not|if|then|else|items|contains|propertyNames|(additional|unevaluated)(Properties|Items))$/;
const SEVERAL = /^(\$defs|properties|patternProperties|dependentSchemas|prefixItems|(all|any|one)Of)$/;
const TYPES = ["null", "boolean", "integer", "number", "string", "array", "object"];
const BOUNDS = {
  string: ["minLength", "maxLength"],
  array: ["minItems", "maxItems"],
  object: ["minProperties", "maxProperties"],
  integer: ["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"],
};

export function subschemasOf(schema: unknown, path: Path = []): [Path, RawSchema][] {
  if (!isObject(schema)) return [];
  const inner = Object.entries(schema).flatMap(([keyword, value]) => {
    if (SINGLE.test(keyword)) return subschemasOf(value, [...path, keyword]);
    const entries = SEVERAL.test(keyword) ? Object.entries(value as object) : [];
    return entries.flatMap(([key, it]) => subschemasOf(it, [...path, keyword, key]));
  });
  return [[path, schema], ...inner];
}

/** Each edit that an author might make to one subschema. */
function editsOf(node: RawSchema, random: Random): RawSchema[] {
  const edits: RawSchema[] = [];
  const set = (keyword: string, value: unknown): unknown =>
    edits.push(withValueAt(node, [keyword], value) as RawSchema);
  const types = [node.type ?? []].flat() as string[];
  for (const [keyword, value] of Object.entries(node)) {
    if (/^(\$|x-|title|description|default|examples|discriminator)/.test(keyword)) continue;
    set(keyword, undefined);
    if (typeof value === "number") set(keyword, Math.max(1, value + random.pick([-1, 1])));
    if (Array.isArray(value) && value.length > 1) set(keyword, value.toSpliced(random.below(value.length), 1));
    if (keyword === "enum") set(keyword, [...(value as unknown[]), "fresh"]);
    if (keyword === "const") set(keyword, "fresh");
    if (keyword === "pattern") set(keyword, (value as string).replace(/\$$|\+|^\^/, random.pick(["", "a"])));
    if (keyword === "anyOf" || keyword === "oneOf") {
      set(keyword, [...(value as unknown[]), random.pick([{ type: random.pick(TYPES) }, { required: ["fresh"] }])]);
      edits.push({ ...node, [keyword]: undefined, [keyword === "anyOf" ? "oneOf" : "anyOf"]: value });
    }
  }
  if (types.length > 0) set("type", random.pick([[...new Set([...types, random.pick(TYPES)])], random.pick(TYPES)]));
  for (const type of types) {
    const bounds = BOUNDS[(type === "number" ? "integer" : type) as keyof typeof BOUNDS];
    if (bounds) set(random.pick(bounds), random.integer(1, 40));
    if (type === "string") set("pattern", random.pick(["^[a-z]+$", "^\\S*$", "\\d", "^.{0,20}$"]));
    if (type === "string") set("format", random.pick(["uuid", "date-time", "date", "email", "uri", "hostname"]));
    if (type === "array") set("uniqueItems", true);
  }
  const keys = Object.keys(node.properties ?? {});
  if (keys.length > 0) {
    set("required", [...new Set([...((node.required as string[]) ?? []), random.pick(keys)])]);
    set("properties", withValueAt(node.properties, [random.pick(keys)], undefined));
    set("properties", { ...(node.properties as object), fresh: { type: random.pick(TYPES) } });
    set("additionalProperties", node.additionalProperties === false ? { type: "string" } : false);
    set("dependentRequired", { [random.pick(keys)]: [random.pick(keys)] });
  }
  return edits;
}

/** The schema with one edit somewhere under `within` if that has a subschema, and where. */
export function mutated(schema: unknown, random: Random, within: Path = []): { schema: object; path: Path } {
  const all = subschemasOf(schema);
  const inner = all.filter(([path]) => within.every((key, index) => path[index] === key));
  const nodes = inner.length > 0 ? inner : all;
  for (let attempt = 0; ; attempt++) {
    const [path, node] = random.pick(nodes);
    const edit = attempt < 50 ? random.pick(editsOf(node, random)) : { ...node, not: { const: 0 } };
    if (edit && JSON.stringify(edit) !== JSON.stringify(node))
      return { schema: JSON.parse(JSON.stringify(withValueAt(schema, path, edit))), path };
  }
}

/** The same meaning, with the definitions renamed and every list or map in another order. */
export function disguised(schema: object, random: Random): object {
  const names = random.shuffled(Object.keys((schema as RawSchema).$defs ?? {}));
  const renamed = (name: string): string => `SchemaPart${names.indexOf(name)}`;
  const copy = structuredClone(schema) as RawSchema;
  for (const [, node] of subschemasOf(copy)) {
    if (typeof node.$ref === "string")
      node.$ref = node.$ref.replace(/^#\/\$defs\/([^/]+)/, (_, name) => `#/$defs/${renamed(name)}`);
    for (const keyword of ["allOf", "anyOf", "oneOf", "enum", "required"])
      if (node[keyword]) node[keyword] = random.shuffled(node[keyword] as unknown[]);
    if (node.properties) node.properties = Object.fromEntries(random.shuffled(Object.entries(node.properties)));
  }
  return { ...copy, $defs: Object.fromEntries(names.map((name) => [renamed(name), (copy.$defs as RawSchema)[name]])) };
}
