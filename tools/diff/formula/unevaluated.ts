/** `unevaluated*` as plain formulas: a member is exempt when one of the subschemas that would evaluate it applies. */
import { remembered } from "../../json/memo.js";
import { AssayError } from "../../io/error.js";
import type { Bundle, Schema, SchemaObject } from "../../schema/bundle.js";
import { all, among, and, any, at, counting, FALSE, type Formula, matching, not, or, some, TRUE } from "./formula.js";
import { holds } from "./holds.js";

interface Meanings {
  bundle: Bundle;
  formulaOf(schema: Schema): Formula;
  memberOf(schema: Schema): Formula;
}

const MOST_CONDITIONAL_SETS = 12;

/** Each subschema of the same value, with the condition under which it counts, given that `top` passes. */
function appliedIn({ bundle, formulaOf }: Meanings, top: SchemaObject): [SchemaObject, Formula][] {
  const found: [SchemaObject, Formula][] = [];
  function visit(schema: Schema | undefined, when: Formula): void {
    if (typeof schema !== "object") return;
    found.push([schema, when]);
    if (schema.$ref !== undefined) visit(bundle.definitions[schema.$ref], when);
    for (const part of schema.allOf ?? []) visit(part, when);
    for (const branch of [...(schema.anyOf ?? []), ...(schema.oneOf ?? [])])
      visit(branch, and(when, formulaOf(branch)));
    for (const [key, dependent] of Object.entries(schema.dependentSchemas ?? {})) visit(dependent, and(when, at(key)));
    if (schema.if === undefined) return;
    for (const met of [schema.if, schema.then]) visit(met, and(when, formulaOf(schema.if)));
    visit(schema.else, and(when, not(formulaOf(schema.if))));
  }
  visit(top, TRUE);
  return found;
}

function exempt<K>(exemptions: Map<K, Formula[]>, what: K, when: Formula): void {
  remembered(exemptions, what, () => []).push(when);
}

/** Whichever of the sets are exempt, no member outside them is at fault. */
function noFault(sets: Map<Formula, Formula[]>, faultOutside: (exempted: Formula) => Formula): Formula {
  let cases = [{ exempted: FALSE, otherApplies: FALSE }];
  for (const [set, conditions] of sets) {
    const when = any(conditions);
    cases = cases.flatMap(({ exempted, otherApplies }) => [
      { exempted: or(exempted, set), otherApplies },
      ...(when === TRUE ? [] : [{ exempted, otherApplies: or(otherApplies, when) }]),
    ]);
    if (cases.length > 2 ** MOST_CONDITIONAL_SETS)
      throw new AssayError(
        `An unevaluated keyword depends on more than the limit of ${MOST_CONDITIONAL_SETS} conditional "patternProperties" or "contains".`,
      );
  }
  return all(cases.map(({ exempted, otherApplies }) => or(otherApplies, not(faultOutside(exempted)))));
}

export function unevaluatedProperties(meanings: Meanings, top: SchemaObject, faulty: Formula): Formula {
  const keys = new Map<string, Formula[]>();
  const names = new Map<Formula, Formula[]>();
  for (const [schema, when] of appliedIn(meanings, top)) {
    for (const key of Object.keys(schema.properties ?? {})) exempt(keys, key, when);
    for (const pattern of Object.keys(schema.patternProperties ?? {})) exempt(names, matching(pattern), when);
    const rest = schema.additionalProperties ?? (schema === top ? undefined : schema.unevaluatedProperties);
    if (rest !== undefined) exempt(names, TRUE, when);
  }
  const declared = [...keys].map(([key, conditions]) => {
    const byName = [...names].flatMap(([name, when]) => (holds(name, key) ? when : []));
    return any([not(at(key, faulty)), ...conditions, ...byName]);
  });
  return all([...declared, noFault(names, (exempted) => some(not(or(among(keys.keys()), exempted)), faulty))]);
}

export function unevaluatedItems(meanings: Meanings, top: SchemaObject, faulty: Formula): Formula {
  const lengths = new Map<number, Formula[]>([[0, [TRUE]]]);
  const contained = new Map<Formula, Formula[]>();
  for (const [schema, when] of appliedIn(meanings, top)) {
    if (schema.prefixItems) exempt(lengths, schema.prefixItems.length, when);
    if (schema.contains !== undefined) exempt(contained, meanings.memberOf(schema.contains), when);
    const rest = schema.items ?? (schema === top ? undefined : schema.unevaluatedItems);
    if (rest !== undefined) exempt(contained, TRUE, when);
  }
  const pastPrefix = (from: number): Formula =>
    any([
      ...[...lengths].flatMap(([length, when]) => (length > from ? when : [])),
      noFault(contained, (exempted) => counting(from, and(faulty, not(exempted)))),
    ]);
  return all([...lengths.keys()].map(pastPrefix));
}
