/** Changes that no validator sees, and a client may: a default, a format that checks nothing, a property that moves. */
import { jsonEqual, preview, type Json } from "../../json/value.js";
import type { SchemaObject } from "../../schema/bundle.js";
import { code, sentence, type SchemaPlace } from "../changes/place.js";
import type { SchemaPart } from "../changes/view.js";
import { and, not } from "../formula/formula.js";
import type { SchemaPair } from "../subject.js";
import { counterpartsIn, partsOf, propertiesOf } from "./counterparts.js";
import { meaningAt } from "./example.js";
import { AGES, both, otherThan, type Age, type OldAndNew, type ValueSlot } from "./exchange.js";

interface Remark {
  place: SchemaPlace;
  predicate: string;
  kind?: "deprecated";
  /** Why a message from one of these versions may not be understood by the other. */
  doubt?: [why: string, ages: readonly Age[]];
  /** The slots in which it is listed, and those in which the doubt holds. By default, all. */
  isListedIn?(slot: ValueSlot): boolean;
  isDoubtedIn?(slot: ValueSlot): boolean;
}

type Parts = OldAndNew<SchemaPart[]>;

export function compareAnnotations(comparison: SchemaPair, slots: ValueSlot[]): void {
  for (const { parts, slots: holders } of counterpartsIn(slots)) {
    const remarks = [deprecations, defaults, formats, encodings, contents, moves].flatMap((of) =>
      of(parts, comparison),
    );
    for (const slot of remarks.length > 0 ? holders() : [])
      for (const { place, predicate, kind, doubt, isListedIn, isDoubtedIn } of remarks) {
        if (isListedIn?.(slot) === false) continue;
        const ages = isDoubtedIn?.(slot) === false ? [] : (doubt?.[1] ?? []);
        slot.exchange.report({
          message: sentence(place, predicate),
          where: [place.side === comparison.sides[0] ? 0 : 1, place.site],
          effects: ages.map((age) => ({ sender: slot.sender, age, doubt: doubt![0] })),
          kind,
          in: slot.in,
        });
      }
  }
}

/** Nothing if both versions say the same, and else the one difference. */
function changed<T extends Json>(
  parts: Parts,
  noun: string,
  read: (schema: SchemaObject) => T | undefined,
): (Remark & { values: OldAndNew<T | undefined> })[] {
  const [old, now] = parts.map((list) => list.find(({ schema }) => read(schema) !== undefined));
  const values = [old && read(old.schema), now && read(now.schema)] as const;
  if (jsonEqual(...values)) return [];
  const [was, is] = values.map((it) => code(typeof it === "string" && noun !== "default" ? it : preview(it)));
  const predicate = now ? `now has the ${noun} ${is}${old ? ` (was ${was})` : ""}` : `no longer has the ${noun} ${was}`;
  return [{ place: (now ?? old)!.place, predicate, values }];
}

function deprecations(parts: Parts): Remark[] {
  return changed(parts, "mark", ({ deprecated }) => deprecated || undefined).map(({ place, values: [, now] }) =>
    now ? { place, predicate: "is deprecated", kind: "deprecated" } : { place, predicate: "is no longer deprecated" },
  );
}

function defaults(parts: Parts): Remark[] {
  return changed(parts, "default", (schema) => schema.default).map((remark) => ({
    ...remark,
    doubt: ["a request that leaves it out is still valid, but may now mean something else", AGES],
    isDoubtedIn: (slot) => slot.in === "request" && !remark.values.includes(undefined),
  }));
}

/** Each format holds all that those before it do. */
const WIDENING = [
  ["int8", "int16", "int32", "int64"],
  ["uint8", "uint16", "uint32", "uint64"],
  ["float", "double"],
];

/** These rule out values that a schema with no format allows. The others, such as `password` or `int64`, hardly do. */
const RESTRICTING = /^(int(8|16|32)|uint\d+|byte|base64(url)?|binary)$/;

function formats(parts: Parts): Remark[] {
  return changed(parts, "format", (schema) => schema.unassertedFormat).map((remark) => {
    const { values } = remark;
    function fits(own: string | undefined, other: string | undefined): boolean {
      if (own === undefined || other === undefined) return !RESTRICTING.test(other ?? "");
      return WIDENING.some((list) => list.includes(own) && list.indexOf(own) < list.indexOf(other));
    }
    const why = "no validator checks this format, but a program may hold the value in a type that it chooses";
    return {
      ...remark,
      doubt: [why, AGES.filter((age) => !fits(values[age], values[otherThan(age)]))],
      // A whole body is bytes, whether or not its schema says so.
      isDoubtedIn: (slot) => !(slot.wire === "text" && values.includes("binary")),
    };
  });
}

function encodings(parts: Parts): Remark[] {
  const keywords = ["contentEncoding", "contentMediaType", "collectionFormat", "xml"] as const;
  return keywords.flatMap((keyword) =>
    changed(parts, code(keyword), (schema) => schema.encoding?.[keyword]).map((remark): Remark => ({
      ...remark,
      doubt: ["no validator checks this keyword, but it says how the value is written", AGES],
      isListedIn: (slot) => keyword !== "xml" || slot.wire === "xml",
      isDoubtedIn: (slot) => keyword !== "contentMediaType" || slot.wire !== "text",
    })),
  );
}

function contents(parts: Parts, comparison: SchemaPair): Remark[] {
  const holders = parts.map((list) => list.find(({ schema }) => schema.encoding?.contentSchema !== undefined));
  const meanings = both((age) => meaningAt(comparison, age, holders[age]?.schema.encoding!.contentSchema));
  if (meanings[0] === meanings[1]) return [];
  const ages = AGES.filter((age) => comparison.solve(and(meanings[age], not(meanings[otherThan(age)]))).is !== "empty");
  const { place } = (holders[1] ?? holders[0])!;
  const why = "the two differ, and no validator checks the document inside a string";
  return ages.length === 0 ? [] : [{ place, predicate: "has another `contentSchema`", doubt: [why, ages] }];
}

/** A property that only one version has, and that the other has inside an object of its own, as in an envelope. */
function moves(parts: Parts): Remark[] {
  const properties = both((age) => propertiesOf(parts[age]));
  const alone = both((age) => [...properties[age]].filter(([key]) => !properties[otherThan(age)].has(key)));
  return AGES.flatMap((age) =>
    alone[age].flatMap(([holder, located]): Remark[] => {
      const inner = propertiesOf(partsOf(located));
      const moved = alone[otherThan(age)].filter(([key]) => inner.has(key));
      return moved.map(([, { place }]) => ({
        place,
        predicate: `seems to have moved ${age === 1 ? "into" : "out of"} ${code(holder)}`,
        doubt: ["a value in the other place would be ignored", AGES],
      }));
    }),
  );
}
