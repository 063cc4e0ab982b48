/** Pairs each schema of a message with the one that describes the same value in the other version. */
import { remembered } from "../../json/memo.js";
import { jsonEqual } from "../../json/value.js";
import type { Schema } from "../../schema/bundle.js";
import { withoutNull } from "../../schema/parts.js";
import { inside, withKey, withSuffix, type Located } from "../changes/place.js";
import { child, formulaOf, opened, type SchemaPart } from "../changes/view.js";
import { both, type OldAndNew, type ValueSlot } from "./exchange.js";
import { locatedOf } from "./values.js";

/** What each version says of one value. */
export interface Counterparts {
  parts: OldAndNew<SchemaPart[]>;
  /** The slots that hold such a value, at any depth. */
  slots(): ValueSlot[];
}

export function partsOf(located: Located): SchemaPart[] {
  const { parts } = opened([located]);
  const nullable = parts.filter(({ schema }) => withoutNull(schema) !== schema);
  return [...parts, ...opened(nullable.map(({ schema, place }) => ({ schema: withoutNull(schema), place }))).parts];
}

export function propertiesOf(parts: SchemaPart[]): Map<string, Located> {
  const entries = parts.flatMap(({ schema: { properties = {} }, place }) =>
    Object.entries(properties).map(([key, schema]): [string, Located] => [
      key,
      { schema, place: withKey(inside(place, "properties", key), key) },
    ]),
  );
  return new Map(entries.reverse());
}

/** The other schemas inside, but for branches, by what pairs them with the other version's. */
function innerOf(parts: SchemaPart[]): Map<string, Located> {
  const entries = parts.flatMap(({ schema: holder, place }) => {
    const under = (suffix: string, schema: Schema | undefined, ...path: (string | number)[]): [string, Located][] =>
      schema ? [[path.join(), { schema, place: withSuffix(inside(place, ...path), suffix) }]] : [];
    const { prefixItems = [], patternProperties = {}, dependentSchemas = {} } = holder;
    return [
      ...(["items", "contains", "unevaluatedItems"] as const).flatMap((it) => under("[]", holder[it], it)),
      ...(["additionalProperties", "unevaluatedProperties"] as const).flatMap((it) => under(".*", holder[it], it)),
      ...(["then", "else"] as const).flatMap((it) => under("", holder[it], it)),
      ...prefixItems.flatMap((it, index) => under(`[${index}]`, it, "prefixItems", index)),
      ...Object.entries(patternProperties).flatMap(([key, it]) => under(".*", it, "patternProperties", key)),
      ...Object.entries(dependentSchemas).flatMap(([key, it]) => under("", it, "dependentSchemas", key)),
    ];
  });
  return new Map(entries.reverse());
}

function branchesOf(parts: SchemaPart[]): Located[] {
  return parts
    .filter(({ schema }) => withoutNull(schema) === schema)
    .flatMap((part) =>
      (["anyOf", "oneOf"] as const).flatMap((keyword) =>
        (part.schema[keyword] ?? []).map((branch, index) => child(part, branch, keyword, index)),
      ),
    );
}

/** From the surest to the loosest. */
const LIKENESSES: ((old: Located, now: Located, left: OldAndNew<Set<Located>>) => boolean)[] = [
  (old, now) => jsonEqual(old.schema, now.schema),
  (old, now) => formulaOf([old]) === formulaOf([now]),
  (old, now) => jsonEqual(...both((age) => [...propertiesOf(partsOf([old, now][age]!)).keys()])) && hasKeys(old),
  (_old, _now, left) => left.every(({ size }) => size === 1),
];

const hasKeys = (located: Located): boolean => propertiesOf(partsOf(located)).size > 0;

function pairsInside(parts: OldAndNew<SchemaPart[]>): OldAndNew<Located>[] {
  const pairs = [propertiesOf, innerOf].flatMap((of) => {
    const olds = of(parts[0]);
    return [...of(parts[1])].flatMap(([key, now]) => (olds.has(key) ? [[olds.get(key)!, now] as const] : []));
  });
  const left = both((age) => new Set(branchesOf(parts[age])));
  for (const isAlike of LIKENESSES)
    for (const old of left[0]) {
      const now = [...left[1]].find((it) => isAlike(old, it, left));
      if (now && left[0].delete(old) && left[1].delete(now)) pairs.push([old, now]);
    }
  return pairs;
}

export function counterpartsIn(slots: ValueSlot[]): Counterparts[] {
  const known = new Map<Schema, Map<Schema, Counterparts>>();
  const parents = new Map<Counterparts, Counterparts[]>();
  const all: Counterparts[] = [];
  function slotsAbove(start: Counterparts): ValueSlot[] {
    const above = new Set([start]);
    for (const it of above) for (const parent of parents.get(it) ?? []) above.add(parent);
    return slots.filter((_, index) => above.has(tops[index]!));
  }
  function counterpartsOf(located: OldAndNew<Located>): Counterparts {
    const ofOld = remembered(known, located[0].schema, () => new Map<Schema, Counterparts>());
    return remembered(ofOld, located[1].schema, () => {
      const made: Counterparts = { parts: both((age) => partsOf(located[age])), slots: () => slotsAbove(made) };
      all.push(made);
      return made;
    });
  }
  const tops = slots.map((slot) => counterpartsOf(both((age) => locatedOf(slot, age))));
  for (const each of all)
    for (const pair of pairsInside(each.parts)) remembered(parents, counterpartsOf(pair), () => []).push(each);
  return all;
}
