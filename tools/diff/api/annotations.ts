/** Changes that no validator sees, and a client may: a deprecation, a default, a format that checks nothing. */
import { remembered } from "../../json/memo.js";
import { jsonEqual, preview } from "../../json/value.js";
import type { Schema, SchemaObject } from "../../schema/bundle.js";
import { withoutNull } from "../../schema/parts.js";
import { code, inside, sentence, withKey, withSuffix, type Located } from "../changes/place.js";
import { child, opened, type SchemaPart } from "../changes/view.js";
import { AGES, both, type Both, type Effect, type ValueSlot } from "./exchange.js";
import { locatedOf } from "./values.js";

/** Each format holds all that those before it do. */
const WIDENING = [
  ["int8", "int16", "int32", "int64"],
  ["uint8", "uint16", "uint32", "uint64"],
  ["float", "double"],
];

/** What each version says of one value. */
interface Counterparts {
  parts: Both<SchemaPart[]>;
}

function partsOf(located: Located): SchemaPart[] {
  const { parts } = opened([located]);
  const nullable = parts.filter(({ schema }) => withoutNull(schema) !== schema);
  return [...parts, ...opened(nullable.map(({ schema, place }) => ({ schema: withoutNull(schema), place }))).parts];
}

/** The schemas inside, by what pairs them with the other version's. */
function innerOf(parts: SchemaPart[]): Map<string, Located> {
  const entries = parts.flatMap((part): [string, Located][] => {
    const { properties = {}, items, additionalProperties, anyOf = [], oneOf = [] } = part.schema;
    const under = (suffix: string, keyword: string, schema?: Schema): [string, Located][] =>
      schema ? [[suffix, { schema, place: withSuffix(inside(part.place, keyword), suffix) }]] : [];
    const branches = [...anyOf, ...oneOf].filter(
      (it): it is SchemaObject => typeof it === "object" && it.$ref !== undefined,
    );
    return [
      ...Object.entries(properties).map(([key, schema]): [string, Located] => [
        `/${key}`,
        { schema, place: withKey(inside(part.place, "properties", key), key) },
      ]),
      ...under("[]", "items", items),
      ...under(".*", "additionalProperties", additionalProperties),
      ...branches.map((branch): [string, Located] => [`#${branch.$ref}`, child(part, branch)]),
    ];
  });
  return new Map(entries.reverse());
}

export function compareAnnotations(slots: ValueSlot[]): void {
  const known = new Map<Schema, Map<Schema, Counterparts>>();
  const waiting: Counterparts[] = [];
  function counterpartsOf(located: Both<Located>): Counterparts {
    return remembered(
      remembered(known, located[0].schema, () => new Map()),
      located[1].schema,
      () => {
        waiting.push({ parts: both((age) => partsOf(located[age])) });
        return waiting.at(-1)!;
      },
    );
  }
  const tops = slots.map((slot) => counterpartsOf(both((age) => locatedOf(slot, age))));
  const parents = new Map<Counterparts, Counterparts[]>();
  for (const each of waiting) {
    const [olds, news] = each.parts.map(innerOf);
    for (const [key, now] of news!)
      if (olds!.has(key)) remembered(parents, counterpartsOf([olds!.get(key)!, now]), () => []).push(each);
  }
  for (const each of waiting.filter(({ parts }) => KEYWORDS.some((keyword) => differs(parts, keyword)))) {
    const above = new Set([each]);
    for (const it of above) for (const parent of parents.get(it) ?? []) above.add(parent);
    for (const [index, slot] of slots.entries()) if (above.has(tops[index]!)) report(each.parts, slot);
  }
}

const KEYWORDS = ["deprecated", "default", "unassertedFormat"] as const;
type KeywordName = (typeof KEYWORDS)[number];

function holderOf(parts: SchemaPart[], keyword: KeywordName): SchemaPart | undefined {
  return parts.find(({ schema }) => (keyword === "deprecated" ? schema.deprecated : schema[keyword] !== undefined));
}

function differs(parts: Both<SchemaPart[]>, keyword: KeywordName): boolean {
  const [was, is] = parts.map((it) => holderOf(it, keyword)?.schema[keyword]);
  return !jsonEqual(was, is);
}

function report(parts: Both<SchemaPart[]>, slot: ValueSlot): void {
  const { sender, exchange } = slot;
  for (const keyword of KEYWORDS.filter((it) => differs(parts, it))) {
    const [old, now] = parts.map((it) => holderOf(it, keyword));
    const { place } = (now ?? old)!;
    const say = (predicate: string, effects: Effect[] = [], kind?: "deprecated"): void =>
      exchange.report({
        message: sentence(place, predicate),
        where: [now ? 1 : 0, place.site],
        effects,
        kind,
        in: slot.in,
      });
    const [was, is] = [old, now].map(
      (it) => it && code(keyword === "default" ? preview(it.schema.default) : String(it.schema[keyword])),
    );
    const noun = keyword === "default" ? "default" : "format";
    if (keyword === "deprecated") say(now ? "is deprecated" : "is no longer deprecated", [], now && "deprecated");
    else if (keyword === "default" && slot.in === "response") continue;
    else if (!old || !now) say(now ? `now has the ${noun} ${is}` : `no longer has the ${noun} ${was}`);
    else if (keyword === "default") {
      const doubt = "a request that leaves it out is still valid, but may now mean something else";
      say(
        `now has the default ${is} (was ${was})`,
        AGES.map((age) => ({ sender, age, doubt })),
      );
    } else {
      const formats = [old, now].map(({ schema }) => schema.unassertedFormat!);
      const order = WIDENING.find((list) => formats.every((format) => list.includes(format)));
      const ages = AGES.filter((age) => !order || order.indexOf(formats[age]!) > order.indexOf(formats[1 - age]!));
      const doubt = "no validator checks these formats, but a program may hold the value in a type that they choose";
      say(
        `now has the format ${is} (was ${was})`,
        ages.map((age) => ({ sender, age, doubt })),
      );
    }
  }
}
