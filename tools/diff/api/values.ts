/** The changes to the schemas of parameters, headers and bodies, and what each does to each message. */
import { BOOLEAN, NULL, NUMBER, STRING } from "../../logic/kinds.js";
import { remembered } from "../../json/memo.js";
import type { Schema } from "../../schema/bundle.js";
import { givenName } from "../../schema/names.js";
import { conjunctsOf } from "../../schema/parts.js";
import { WAYS, type Pair } from "../changes/graph.js";
import { definitionOf, type Located, type SchemaPlace, sentence } from "../changes/place.js";
import { all, among, and, at, not, ofKinds, or, TRUE, type Formula } from "../formula/formula.js";
import { findingsUnder, messageOf } from "../listing.js";
import type { SchemaPair } from "../subject.js";
import { acceptedAsText } from "./as-text.js";
import { createDeclaredOnly } from "./declared.js";
import { emptyValues } from "./example.js";
import {
  AGES,
  both,
  isShown,
  otherThan,
  type Age,
  type ApiChange,
  type Incompatibility,
  type ValueSlot,
} from "./exchange.js";
import { effectsIn, searchFor, type Differing } from "./search.js";

export function locatedOf({ exchange: { sides }, holders, name, lead }: ValueSlot, age: Age): Located {
  const [side, { at: address, schema: key }] = [sides[age], holders[age]];
  if (key === undefined) return { schema: true, place: { side, site: side.siteAt(address), name, lead, when: [] } };
  if (givenName(side.sites.get(key)!) !== undefined) return definitionOf(side, key);
  const { schema, place } = definitionOf(side, key, name);
  return { schema, place: { ...place, lead } };
}

/** What is true of an open object's keys in a schema is beside the point between programs. */
const OF_OPEN_OBJECTS = /, (so that key may hold anything|a key that could hold anything before)\.$/;

const OPTIONAL_IN_OPEN_OBJECT = /^(has a new|no longer has the) optional property .*hold anything( before)?$/;

export function compareValues(comparison: SchemaPair, slots: ValueSlot[]): void {
  const { sides, graph } = comparison;
  const declaredOnly = both((age) => createDeclaredOnly(sides[age], sides[otherThan(age)]));
  const differing = slots.flatMap((slot): Differing[] => {
    const located = both((age) => locatedOf(slot, age));
    const pair = graph.pairOf([located[0]], [located[1]]);
    if (!pair) return [];
    const sent = both((age) => {
      const [own, other] = [located[age].schema, located[otherThan(age)].schema];
      return and(sides[age].formulaOf(own), declaredOnly[age]([own], [other]), onTheWire(slot, age, own, other));
    });
    return [{ slot, pair, sent, effects: [] }];
  });
  graph.finish();

  const byPair = new Map<Pair, Differing[]>();
  for (const it of differing) remembered(byPair, it.pair, () => []).push(it);
  const { findings, parents } = findingsUnder(differing);
  for (const [identity, places] of findings) {
    const { place, predicate } = places[0]![1];
    const message = messageOf(places.map(([, finding]) => finding)).replace(OF_OPEN_OBJECTS, ".");
    // `declaredOnly` rules these out, and a proof for each would cost more than all the rest.
    const isHarmless = places.every(([, finding]) => OPTIONAL_IN_OPEN_OBJECT.test(finding.predicate));
    const searches = isHarmless ? [] : AGES.map((age) => searchFor(places, parents, age));
    const above = new Set(places.map(([pair]) => pair));
    for (const pair of above) for (const [parent] of parents.get(pair) ?? []) above.add(parent);
    for (const it of [...above].flatMap((pair) => byPair.get(pair) ?? [])) {
      const effects = searches.flatMap((search) => search(it));
      it.effects.push(...effects);
      report(it, place, { identity, message, effects: [...effects, ...ifRenamed(predicate, it.slot)] });
    }
  }

  // The verdict rests on the whole set, whether or not a difference above has a name for it.
  for (const it of differing)
    for (const age of AGES) {
      const known = it.effects.filter((effect) => effect.age === age);
      if (known.some(isShown)) continue;
      const effects = effectsIn(it.pair[WAYS[age]], it, age).filter((effect) => isShown(effect) || known.length === 0);
      const predicate = age === 0 ? "may now reject values that it accepted" : "may now accept values that it rejected";
      if (effects.length > 0) report(it, it.pair.place, { message: sentence(it.pair.place, predicate), effects });
    }
}

function report({ slot }: Differing, { side, site }: SchemaPlace, change: Omit<ApiChange, "where">): void {
  slot.exchange.report({ ...change, where: [side === slot.exchange.sides[0] ? 0 : 1, site], in: slot.in });
}

/** The values that the receiver cannot tell from others are left out, and so are those that cannot be sent. */
function onTheWire({ wire, exchange: { sides, solve } }: ValueSlot, age: Age, own: Schema, other: Schema): Formula {
  const receiver = sides[otherThan(age)];
  if (wire === "typed" || wire === "xml") return TRUE;
  if (wire === "form") {
    const fields = conjunctsOf(other, receiver.bundle.definitions).flatMap(({ properties = {} }) =>
      Object.entries(properties),
    );
    const misread = (field: Schema): Formula =>
      and(not(receiver.formulaOf(field)), or(ofKinds(NULL), acceptedAsText([field], receiver, solve)));
    return all(fields.map(([key, field]) => not(at(key, misread(field)))));
  }
  const unsent = wire === "path" ? emptyValues() : and(emptyValues(), not(among([""])));
  const kinds = sides[age].formulaOf(own) === TRUE ? ofKinds(STRING | NUMBER | BOOLEAN) : TRUE;
  return and(kinds, not(unsent), not(acceptedAsText([other], receiver, solve)));
}

/** No message is refused, but what is sent under the old name is lost. */
function ifRenamed(predicate: string, { sender }: ValueSlot): Incompatibility[] {
  if (!/^now has the optional property .* in place of /.test(predicate)) return [];
  return AGES.map((age) => ({ sender, age, doubt: RENAMED }));
}

export const RENAMED = "it seems to be renamed, and a value under the other name would be ignored";
