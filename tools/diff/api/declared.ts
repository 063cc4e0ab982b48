/**
 * An open object may hold any key, but a program sends the keys that its own version describes. So a property that
 * only the other version has breaks nothing, unless it is required there, or refused.
 */
import { OBJECT } from "../../logic/kinds.js";
import { regExpOf } from "../../logic/regex/compiled.js";
import { remembered } from "../../json/memo.js";
import type { Schema, SchemaObject } from "../../schema/bundle.js";
import { implyObject } from "../../schema/openapi/implied.js";
import { conjunctsOf } from "../../schema/parts.js";
import type { Side } from "../changes/place.js";
import {
  all,
  among,
  any,
  at,
  counting,
  item,
  matching,
  not,
  ofKinds,
  reference,
  some,
  TRUE,
  type Formula,
} from "../formula/formula.js";

/** Past this many ways through its unions, a schema counts as having the keys of all its branches. */
const MOST_VARIANTS = 256;

interface DeclaredVariant {
  /** What holds of a value that takes these branches. */
  parts: SchemaObject[];
  /** What may hold too: conditions, and unions that were not split. */
  perhaps: SchemaObject[];
  branches: Schema[];
}

/** Every schema that may describe the same value as these. */
function possibleParts(schemas: Schema[], { bundle }: Side): SchemaObject[] {
  const found = new Set<Schema | undefined>(schemas);
  for (const part of found) {
    if (typeof part !== "object") continue;
    const { $ref, allOf = [], anyOf = [], oneOf = [], dependentSchemas = {} } = part;
    const conditional = [part.if, part.then, part.else, ...Object.values(dependentSchemas)];
    for (const next of [bundle.definitions[$ref ?? ""], ...allOf, ...anyOf, ...oneOf, ...conditional]) found.add(next);
  }
  return [...found].filter((part) => typeof part === "object");
}

function variantsOf(schemas: Schema[], side: Side): DeclaredVariant[] {
  const variants: DeclaredVariant[] = [];
  let left = MOST_VARIANTS;
  function split(branches: Schema[], done: Schema[][]): void {
    const parts = [...new Set([...schemas, ...branches].flatMap((it) => conjunctsOf(it, side.bundle.definitions)))];
    const unions = parts
      .flatMap(({ anyOf, oneOf }) => [anyOf, oneOf])
      .filter((it) => it && !done.includes(it)) as Schema[][];
    const [union] = unions;
    if (union && (left -= union.length) >= 0)
      for (const branch of union) split([...branches, branch], [...done, union]);
    else {
      const conditional = parts.flatMap((it) => [
        it.if ?? true,
        it.then ?? true,
        it.else ?? true,
        ...Object.values(it.dependentSchemas ?? {}),
      ]);
      variants.push({ parts, branches, perhaps: possibleParts([...unions.flat(), ...conditional], side) });
    }
  }
  split([], []);
  return variants;
}

const keysIn = (parts: SchemaObject[]): string[] =>
  parts.flatMap(({ properties = {}, required = [] }) => [...Object.keys(properties), ...required]);

function membersAt(
  parts: SchemaObject[],
  key: string,
  keyword: "properties" | "patternProperties" = "properties",
): Schema[] {
  return parts.flatMap(({ [keyword]: members = {} }) => (Object.hasOwn(members, key) ? [members[key]!] : []));
}

/** Gives the values that have no key, at any depth, which the receiver or another branch names and the sender does not. */
export function createDeclaredOnly(sender: Side, receiver: Side): (own: Schema[], others: Schema[]) => Formula {
  const ids = new Map<Schema, number>();
  const known = new Map<string, Formula>();
  const possibles = new Map<Schema, Schema>();
  /** With no `if`, a `then` asks nothing of a value, and still counts among what may hold. */
  const asPossible = (schema: Schema): Schema =>
    remembered(possibles, schema, () => Object.fromEntries([["then", schema]]));
  const idsOf = (schemas: Schema[]): string => schemas.map((it) => remembered(ids, it, () => ids.size)).join();

  /** A map's schema for its values describes every key. */
  const isOfMap = (parts: SchemaObject[], key: string): boolean =>
    parts.some(
      ({ additionalProperties: rest = true, patternProperties = {} }) =>
        sender.formulaOf(rest) !== TRUE ||
        Object.keys(patternProperties).some((pattern) => regExpOf(pattern).test(key)),
    );

  function declaredOnly(own: Schema[], others: Schema[]): Formula {
    if (own.length === 0 && others.length === 0) return TRUE;
    if (all(own.map(sender.formulaOf)) === all(others.map(receiver.formulaOf))) return TRUE;
    const identity = `${idsOf(own)} ${idsOf(others)}`;
    if (known.has(identity)) return known.get(identity)!;
    const recursion = reference();
    known.set(identity, recursion);
    const theirs = possibleParts(others, receiver);
    const named = [...new Set(keysIn([...possibleParts(own, sender), ...theirs]))];

    function limitOf({ parts, perhaps, branches }: DeclaredVariant): Formula {
      const declared = new Set(keysIn([...parts, ...perhaps]));
      const unsent = named.filter((key) => !declared.has(key) && !isOfMap([...parts, ...perhaps], key));
      const below = (of: (parts: SchemaObject[]) => Schema[]): Formula =>
        declaredOnly([...of(parts), ...of(perhaps).map(asPossible)], of(theirs));
      const patterns = [...new Set(parts.flatMap(({ patternProperties = {} }) => Object.keys(patternProperties)))];
      const tupleLength = Math.max(0, ...parts.map(({ prefixItems = [] }) => prefixItems.length));
      const items = below((it) => it.flatMap(({ items: schema }) => schema ?? []));
      const values = below((it) => it.flatMap(({ additionalProperties: schema }) => schema || []));
      return all([
        implyObject([...parts, ...perhaps]) ? ofKinds(OBJECT) : TRUE,
        ...branches.map(sender.formulaOf),
        ...unsent.map((key) => not(at(key))),
        ...[...declared].map((key) => not(at(key, not(below((it) => membersAt(it, key)))))),
        ...patterns.map((key) => not(some(matching(key), not(below((it) => membersAt(it, key, "patternProperties")))))),
        ...Array.from({ length: tupleLength }, (_, index) =>
          not(item(index, not(below((it) => it.flatMap(({ prefixItems }) => prefixItems?.[index] ?? []))))),
        ),
        not(counting(tupleLength, not(items))),
        not(some(not(any([among(named), ...patterns.map(matching)])), not(values))),
      ]);
    }
    recursion.target = any(variantsOf(own, sender).map(limitOf));
    known.set(identity, recursion.target);
    return recursion.target;
  }
  return declaredOnly;
}
