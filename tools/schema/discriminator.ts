import { jsonEqual, type Json } from "../json/value.js";
import type { Schema, SchemaObject } from "./bundle.js";
import { extensionsIn, familyOf, soleReferenceIn } from "./family.js";
import { ANNOTATIONS } from "./keywords.js";
import { conjunctsOf, withoutNull } from "./parts.js";

/** OpenAPI's `discriminator`, with its references resolved to keys. */
export interface Discriminator {
  /** The schema that it is written in. */
  holder: SchemaObject;
  property: string;
  mapping: [tag: string, key: string][];
  /** OpenAPI 3.2's `defaultMapping`: the schema for a tag that is missing or unknown. */
  fallback?: string;
}

export interface Definitions {
  readonly definitions: Record<string, Schema>;
  /** What the author called each definition, which is its tag unless a mapping gives it another. */
  readonly names: ReadonlyMap<string, string>;
  /** Adds a definition that is made from another, and gives its key. */
  derive(from: string, suffix: string, schema: Schema): string;
}

const has = (tags: Json[], tag: Json): boolean => tags.some((other) => jsonEqual(other, tag));

/**
 * Rewrites discriminators as plain keywords, so that validators, types, samples and diffs need not know of them. Each
 * branch of a union demands its tag, and so does each child. A parent that has no union becomes that of its children.
 * What a parent says of all its kinds moves to a new definition, such as `PetBase`, which the children then extend.
 */
export function lowerDiscriminators(
  discriminators: Discriminator[],
  { definitions, names, derive }: Definitions,
): void {
  if (discriminators.length === 0) return;
  const { bodyOf, targetOf, descendantsOf } = familyOf(definitions);
  const keys = new Map(Object.keys(definitions).map((key) => [bodyOf(key), key]));
  const declared = new Map(discriminators.map((each) => [keys.get(each.holder), each]));
  const targetNames = new Map([...names].reverse().map(([key, name]) => [targetOf(key), name]));
  const bases = new Map<string, string>();

  /** None where the schema leaves no room for its tag, as when its own `enum` lacks it. It then stays as it is. */
  function tagsOf(key: string, { property, mapping }: Discriminator): Json[] {
    const mapped = mapping.filter(([, to]) => targetOf(to) === targetOf(key)).map(([tag]) => tag);
    const name = targetNames.get(targetOf(key));
    const wanted = mapped.length > 0 || name === undefined ? mapped : [names.get(key) ?? name];
    const listed = listedTags({ $ref: key }, property, definitions);
    const fold = (tag: Json): string => (mapped.length > 0 ? String(tag) : String(tag).toLowerCase());
    if (listed) return listed.filter((tag) => wanted.some((other) => fold(other) === fold(tag)));
    const parts = conjunctsOf(bodyOf(targetOf(key)), definitions);
    const schemas = parts.flatMap((part) => conjunctsOf(part.properties?.[property], definitions));
    if (schemas.length === 0 && parts.some((part) => part.additionalProperties === false)) return [];
    if (schemas.every(({ type }) => type?.includes("string") ?? true)) return wanted;
    return wanted.flatMap((text) => (/^(-?[1-9]\d{0,14}|0|true|false)$/.test(text) ? [JSON.parse(text) as Json] : []));
  }

  function baseOf(key: string): string {
    if (!bases.has(key)) {
      const base = { ...bodyOf(key) };
      if (declared.has(key)) delete base[base.oneOf ? "oneOf" : "anyOf"];
      bases.set(key, derive(key, "Base", base));
    }
    return bases.get(key)!;
  }

  /** Makes `heirs`, and what stands between them and `parent`, extend bases, which have no tag and no union. */
  function rebase(parent: string, heirs: string[]): void {
    const leadsToHeir = (key: string): boolean => [key, ...descendantsOf(key)].some((it) => heirs.includes(it));
    for (const key of descendantsOf(parent).filter(leadsToHeir))
      for (const body of [bodyOf(key), ...(bases.has(key) ? [definitions[bases.get(key)!] as SchemaObject] : [])])
        for (const link of extensionsIn(body)) {
          const target = targetOf(link.$ref!);
          if (target === parent || heirs.includes(target)) link.$ref = baseOf(target);
        }
  }

  /** Each plan reads the definitions as they were written, and gives the function that changes them. */
  function planUnion(discriminator: Discriminator, union: "oneOf" | "anyOf"): () => void {
    const { holder, property, fallback } = discriminator;
    const parent = keys.get(holder);
    const descendants = parent === undefined ? [] : descendantsOf(parent);
    const members = holder[union]!.map((branch) => {
      const key = soleReferenceIn(branch);
      if (key === undefined) return { branch, key, tags: [], isHeir: false };
      const isNested = declared.get(targetOf(key))?.property === property;
      const [tags, listed] = [tagsOf(key, discriminator), listedTags(branch, property, definitions)];
      const isRequired = conjunctsOf(branch, definitions).some(({ required }) => required?.includes(property));
      const isSaid = isNested || (isRequired && listed?.length === tags.length);
      const isHeir = descendants.includes(targetOf(key));
      return { branch, key: targetOf(key), tags: isSaid ? [] : tags, isHeir };
    });
    const isFallback = (key?: string): boolean => fallback !== undefined && key === targetOf(fallback);
    const others = members
      .filter(({ key }) => !isFallback(key))
      .flatMap(({ branch, tags }) => (tags.length > 0 ? tags : (listedTags(branch, property, definitions) ?? [])));
    return () => {
      const heirs = members.filter(({ isHeir }) => isHeir).map(({ key }) => key!);
      if (heirs.length > 0) rebase(parent!, heirs);
      const branches = members.map(({ branch, key, tags, isHeir }): Schema => {
        if (isFallback(key)) return { $ref: key, properties: { [property]: { not: { enum: others } } } };
        if (tags.length === 0) return branch;
        if (!isHeir) return { ...(branch as SchemaObject), ...demand(property, tags) };
        addConjunct(bodyOf(key!), demand(property, tags));
        return branch;
      });
      if (heirs.length === members.length) keepAnnotations(holder);
      holder[union] = branches;
    };
  }

  function planParent(own: Discriminator, parent: string): () => void {
    const { holder, property } = own;
    const isAbove = ([key, other]: [string | undefined, Discriminator]): boolean =>
      key !== undefined && other.property === property && descendantsOf(key).includes(parent);
    const mapping = [own, ...[...declared].filter(isAbove).map(([, other]) => other)].flatMap((it) => it.mapping);
    const isMapped = (key: string): boolean => mapping.some(([, to]) => targetOf(to) === key);
    const descendants = descendantsOf(parent, (key) => declared.has(key));
    // An unmapped extension of a mapped child, such as `NewCat`, is still of that child's kind.
    const variants = new Set(descendants.filter(isMapped).flatMap((key) => descendantsOf(key)));
    const heirs = descendants.filter((key) => isMapped(key) || (targetNames.has(key) && !variants.has(key)));
    const kin = new Set([parent, ...descendantsOf(parent)]);
    const isStranger = (key: string): boolean => !kin.has(key) && !descendantsOf(key).includes(parent);
    const strangers = [...new Set(own.mapping.map(([, to]) => targetOf(to)))].filter(isStranger);
    if (heirs.length + strangers.length === 0) return () => {};

    const tags = new Map([parent, ...heirs, ...strangers].map((key) => [key, tagsOf(key, { ...own, mapping })]));
    const taken = [...heirs, ...strangers].flatMap((key) => tags.get(key)!);
    const unclaimed = listedTags(holder, property, definitions)?.filter((tag) => !has(taken, tag));
    const ownTags = unclaimed ?? (own.mapping.length === 0 || isMapped(parent) ? tags.get(parent)! : []);
    /** A reference to each heir directly below `key`. */
    const kindsOf = (key: string): SchemaObject[] =>
      descendantsOf(key, (it) => heirs.includes(it))
        .filter((it) => heirs.includes(it))
        .map(($ref) => ({ $ref }));
    function makeUnion(key: string, itself: SchemaObject | undefined, more: SchemaObject[] = []): void {
      const $ref = baseOf(key);
      keepAnnotations(bodyOf(key)).anyOf = [...kindsOf(key), ...more, ...(itself ? [{ $ref, ...itself }] : [])];
    }
    return () => {
      rebase(parent, heirs);
      for (const key of heirs.filter((it) => declared.get(it)?.property !== property)) {
        const demanded = demand(property, tags.get(key)!);
        if (bases.has(key) && !declared.has(key)) makeUnion(key, demanded);
        else if (tags.get(key)!.length > 0) addConjunct(bodyOf(key), demanded);
      }
      const mapped = strangers.map(($ref) => ({
        $ref,
        allOf: [{ $ref: baseOf(parent) }],
        ...demand(property, tags.get($ref)!),
      }));
      const rest = own.fallback && { properties: { [property]: { not: { enum: taken } } } };
      makeUnion(parent, rest || (ownTags.length > 0 ? demand(property, ownTags) : undefined), mapped);
    };
  }

  const plans = discriminators.map((discriminator) => {
    const { holder } = discriminator;
    if (holder.oneOf ?? holder.anyOf) return planUnion(discriminator, holder.oneOf ? "oneOf" : "anyOf");
    return keys.has(holder) ? planParent(discriminator, keys.get(holder)!) : undefined;
  });
  for (const apply of plans) apply?.();
}

function demand(property: string, tags: Json[]): SchemaObject {
  return tags.length === 0 ? {} : { required: [property], properties: { [property]: { enum: tags } } };
}

function addConjunct(schema: SchemaObject, part: SchemaObject): void {
  schema.allOf = [...(schema.allOf ?? []), part];
}

function keepAnnotations(schema: SchemaObject): SchemaObject {
  for (const keyword of Object.keys(schema) as (keyof SchemaObject)[])
    if (!ANNOTATIONS.some((name) => name === keyword)) delete schema[keyword];
  return schema;
}

/** The values that a schema allows for a property, if it lists them, itself or in every branch of its union. */
function listedTags(
  schema: Schema,
  property: string,
  definitions: Record<string, Schema>,
  above: SchemaObject[] = [],
): Json[] | undefined {
  const body = withoutNull((typeof schema === "object" && definitions[soleReferenceIn(schema) ?? ""]) || schema);
  if (typeof body === "boolean" || above.includes(body)) return undefined;
  const tags = conjunctsOf(body, definitions).flatMap((part) => conjunctsOf(part.properties?.[property], definitions));
  const lists = tags.map((tag) => (tag.const === undefined ? tag.enum : [tag.const]));
  const below = (body.oneOf ?? body.anyOf)?.map((branch) =>
    listedTags(branch, property, definitions, [...above, body]),
  );
  if (below?.every((list) => list !== undefined)) lists.push(below.flat());
  const [first, ...others] = lists.filter((list) => list !== undefined);
  return first?.filter((tag) => others.every((list) => has(list, tag)));
}
