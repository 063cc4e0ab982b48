/** The changes to the schemas of parameters, headers and bodies, and what each does to each message. */
import { NULL, STRING, NUMBER, BOOLEAN } from "../../logic/kinds.js";
import { remembered } from "../../json/memo.js";
import type { Json } from "../../json/value.js";
import type { Schema } from "../../schema/bundle.js";
import { givenName } from "../../schema/names.js";
import type { Sender } from "../../schema/openapi/forms.js";
import { conjunctsOf } from "../../schema/parts.js";
import type { SchemaEdit, Pair } from "../changes/graph.js";
import { definitionOf, type Located, sentence } from "../changes/place.js";
import { all, among, and, at, listing, not, ofKinds, or, TRUE, type Formula } from "../formula/formula.js";
import { findingsUnder, messageOf } from "../listing.js";
import { unknown, type Solution } from "../solve/solution.js";
import type { Comparison } from "../subject.js";
import { setsShowing, witnessIn } from "../witness.js";
import { acceptedAsText, readingsOf } from "./as-text.js";
import { createDeclaredOnly } from "./declared.js";
import { emptyValues } from "./example.js";
import { AGES, both, otherThan, type Age, type ApiChange, type Both, type Effect, type Exchange } from "./exchange.js";

/** One place for a value in a message, in both versions. */
export interface ValueSlot {
  exchange: Exchange;
  sender: Sender;
  in: "request" | "response";
  holders: Both<{ at: string; schema?: string }>;
  /** What a sentence calls a schema that has no name of its own. */
  name: string;
  lead?: string;
  /** Whether the value is written as JSON or the like, as text, as part of a path, or as the fields of a form. */
  wire: "typed" | "text" | "path" | "form";
  /** The whole message of that version, with this value. */
  messageWith(age: Age, value: Json): Json;
}

export function locatedOf({ exchange: { sides }, holders, name, lead }: ValueSlot, age: Age): Located {
  const [side, { at: address, schema: key }] = [sides[age], holders[age]];
  if (key === undefined) return { schema: true, place: { side, site: side.siteAt(address), name, lead, when: [] } };
  if (givenName(side.sites.get(key)!) !== undefined) return definitionOf(side, key);
  const { schema, place } = definitionOf(side, key, name);
  return { schema, place: { ...place, lead } };
}

const WAYS = ["lost", "gained"] as const;
/** How many values to try whose text the receiver takes for another value. */
const MOST_READINGS = 16;

/** What is true of an open object's keys in a schema is beside the point between programs. */
const OF_OPEN_OBJECTS = /, (so that key may hold anything|a key that could hold anything before)\.$/;

interface Differing {
  slot: ValueSlot;
  pair: Pair;
  /** For each version, the values that its sender really sends and the other's receiver refuses. */
  refused: Both<Formula>;
}

export function compareValues(comparison: Comparison, slots: ValueSlot[]): void {
  const { sides, graph, solve } = comparison;
  const declaredOnly = both((age) => createDeclaredOnly(sides[age], sides[otherThan(age)]));
  const differing = slots.flatMap((slot): Differing[] => {
    const located = both((age) => locatedOf(slot, age));
    const pair = graph.pairOf([located[0]], [located[1]]);
    if (!pair) return [];
    const refused = both((age) => {
      const [own, other] = [located[age].schema, located[otherThan(age)].schema];
      return and(pair[WAYS[age]], declaredOnly[age]([own], [other]), onTheWire(slot, age, own, other));
    });
    return [{ slot, pair, refused }];
  });
  graph.finish();

  const byPair = new Map<Pair, Differing[]>();
  for (const it of differing) remembered(byPair, it.pair, () => []).push(it);
  const explained = both(() => new Map<Differing, Effect[]>());
  const { findings, parents } = findingsUnder(differing);
  for (const [identity, places] of findings) {
    const sets = both((age) => setsShowing(places, parents, WAYS[age]));
    const { place, predicate } = places[0]![1];
    const message = messageOf(places.map(([, finding]) => finding)).replace(OF_OPEN_OBJECTS, ".");
    for (const it of [...sets[0].keys()].flatMap((pair) => byPair.get(pair) ?? [])) {
      const effects = AGES.flatMap((age) => effectsIn(and(sets[age].get(it.pair)!, it.refused[age]), it, age));
      for (const effect of effects) remembered(explained[effect.age], it, () => []).push(effect);
      it.slot.exchange.report({
        ...changeAt(place, it),
        identity,
        message,
        effects: [...effects, ...ifRenamed(predicate, it.slot)],
      });
    }
  }

  // The verdict rests on the whole set, whether or not a difference above has a name for it.
  for (const it of differing)
    for (const age of AGES) {
      const known = explained[age].get(it) ?? [];
      if (known.some((effect) => "witness" in effect)) continue;
      const effects = effectsIn(it.refused[age], it, age).filter((effect) => "witness" in effect || known.length === 0);
      const predicate = age === 0 ? "may now reject values that it accepted" : "may now accept values that it rejected";
      if (effects.length > 0)
        it.slot.exchange.report({
          ...changeAt(it.pair.place, it),
          message: sentence(it.pair.place, predicate),
          effects,
        });
    }

  function changeAt({ side, site }: SchemaEdit["place"], { slot }: Differing): Pick<ApiChange, "where" | "in"> {
    return { where: [side === sides[0] ? 0 : 1, site], in: slot.in };
  }

  function onTheWire({ wire }: ValueSlot, age: Age, own: Schema, other: Schema): Formula {
    const receiver = sides[otherThan(age)];
    if (wire === "typed") return TRUE;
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

  function effectsIn(set: Formula, { slot, pair }: Differing, age: Age): Effect[] {
    const accepts = (by: Age, value: Json): boolean =>
      slot.holders[by].schema === undefined || sides[by].accepts(slot.holders[by].schema, value);
    const subject = { pair, judge: (value: Json): [boolean, boolean] => [accepts(0, value), accepts(1, value)] };
    const isText = slot.wire === "text" || slot.wire === "path";
    function search(isShown: boolean): Solution {
      // An empty string shows a break least well.
      let left = isText && solve(and(set, not(among([""])))).is === "found" ? and(set, not(among([""]))) : set;
      for (let tries = 0; tries < MOST_READINGS; tries++) {
        const solution = witnessIn(left, subject, WAYS[age], solve, isShown && !isText);
        if (solution.is !== "found" || !isText || !readingsOf(solution.value).some((it) => accepts(otherThan(age), it)))
          return solution;
        left = and(left, not(listing([solution.value])));
      }
      return unknown("the types differ, but every value that was tried has a text that both accept");
    }
    const solution = search(false);
    if (solution.is === "empty") return [];
    if (solution.is === "unknown") return [{ sender: slot.sender, age, doubt: solution.reason }];
    const witness = (): Json => {
      const smaller = search(true);
      return slot.messageWith(age, (smaller.is === "found" ? smaller : solution).value);
    };
    return [{ sender: slot.sender, age, witness }];
  }
}

/** No message is refused, but what is sent under the old name is lost. */
function ifRenamed(predicate: string, { sender }: ValueSlot): Effect[] {
  if (!/^now has the optional property .* in place of /.test(predicate)) return [];
  return AGES.map((age) => ({ sender, age, doubt: RENAMED }));
}

export const RENAMED = "it seems to be renamed, and a value under the other name would be ignored";
