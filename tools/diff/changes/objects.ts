import { OBJECT } from "../../logic/kinds.js";
import { remembered } from "../../json/memo.js";
import { regExpOf } from "../../logic/regex/compiled.js";
import type { Schema, SchemaObject } from "../../schema/bundle.js";
import {
  among,
  and,
  any,
  at,
  FALSE,
  type Formula,
  matching,
  not,
  ofKinds,
  or,
  some,
  TRUE,
} from "../formula/formula.js";
import { code, inside, type Located, type SchemaPlace, withKey, withSuffix } from "./place.js";
import { child, formulaOf, meaningOf, type SchemaPart, placeOfChange, type ViewPair, type View } from "./view.js";
import { schemaText, spellingOf } from "./words.js";

/** What one version says of its keys. */
interface DeclaredKeys {
  view: View;
  declared: Map<string, SchemaPart>;
  required: Map<string, SchemaPart>;
  patterns: Map<string, SchemaPart>;
  /** The objects that an `unevaluatedProperties` here or further out refuses. */
  unevaluated: Formula;
}

function keysOf(view: View): DeclaredKeys {
  const holders = (names: (schema: SchemaObject) => string[]): Map<string, SchemaPart> =>
    new Map(view.parts.flatMap((part) => names(part.schema).map((name) => [name, part] as const)));
  return {
    view,
    declared: holders(({ properties = {} }) => Object.keys(properties)),
    required: holders(({ required = [] }) => required),
    patterns: holders(({ patternProperties = {} }) => Object.keys(patternProperties)),
    unevaluated: not(meaningOf([...view.parts, ...view.outer], "unevaluatedProperties")),
  };
}

const declares = ({ schema }: SchemaPart, key: string): boolean => Object.hasOwn(schema.properties ?? {}, key);

/** The schemas for the value at a key, those that name it first. */
function membersAt({ parts }: View, key: string, counts: (pattern: string) => boolean = () => true): Located[] {
  const [named, others]: [Located[], Located[]] = [[], []];
  for (const part of parts) {
    const { properties, patternProperties = {}, additionalProperties } = part.schema;
    const patterns = Object.keys(patternProperties).filter((pattern) => regExpOf(pattern).test(key));
    if (declares(part, key))
      named.push({ schema: properties![key]!, place: withKey(inside(part.place, "properties", key), key) });
    others.push(...patterns.filter(counts).map((pattern) => patternMember(part, pattern)));
    if (additionalProperties !== undefined && patterns.length === 0 && !declares(part, key))
      others.push({ schema: additionalProperties, place: withKey(inside(part.place, "additionalProperties"), key) });
  }
  return [...named, ...others];
}

/** A pattern that came or went is a change of its own, and is not listed again for each property that it matches. */
function membersToCompare(before: DeclaredKeys, after: DeclaredKeys, key: string): [Located[], Located[]] {
  const own = ({ view }: DeclaredKeys, { patterns }: DeclaredKeys): Located[] =>
    membersAt(view, key, (pattern) => patterns.has(pattern));
  const isSame = formulaOf(own(before, after)) === formulaOf(own(after, before));
  return isSame ? [[], []] : [membersAt(before.view, key), membersAt(after.view, key)];
}

function patternMember({ schema, place }: SchemaPart, pattern: string): Located {
  const member = schema.patternProperties![pattern]!;
  return { schema: member, place: withSuffix(inside(place, "patternProperties", pattern), `[/${pattern}/]`) };
}

function restOf({ parts }: View): Located[] {
  const isEvaluated = parts.some(({ schema }) => schema.additionalProperties !== undefined);
  const keyword = isEvaluated ? "additionalProperties" : "unevaluatedProperties";
  return parts.flatMap(({ schema, place }) =>
    schema[keyword] === undefined ? [] : [{ schema: schema[keyword], place: withSuffix(inside(place, keyword), ".*") }],
  );
}

const lacking = (key: string): Formula => and(ofKinds(OBJECT), not(at(key)));

/** The objects that a version refuses on account of one key. */
function faultAt({ view, declared, required, unevaluated }: DeclaredKeys, key: string): Formula {
  return or(
    at(key, not(formulaOf(membersAt(view, key)))),
    required.has(key) ? lacking(key) : FALSE,
    declared.has(key) ? FALSE : and(at(key), unevaluated),
  );
}

export function compareObjects(scene: ViewPair): void {
  const [before, after] = [keysOf(scene.before), keysOf(scene.after)];
  const [removed, added]: [string[], string[]] = [[], []];
  const outer = [...scene.before.outer, ...scene.after.outer];
  for (const key of new Set([before, after].flatMap((it) => [...it.declared.keys(), ...it.required.keys()]))) {
    const [was, is] = [before.declared.has(key), after.declared.has(key)];
    if (was !== is && !outer.some((part) => declares(part, key))) {
      (was ? removed : added).push(key);
      continue;
    }
    const holder = after.required.get(key) ?? before.required.get(key);
    if (holder && before.required.has(key) !== after.required.has(key)) {
      const predicate = after.required.has(key) ? "is now required" : "is no longer required";
      const place = declares(holder, key) ? inside(holder.place, "properties", key) : inside(holder.place, "required");
      scene.report(withKey(place, key), predicate, lacking(key), lacking(key));
    }
    if (was || is) scene.descend(...membersToCompare(before, after, key), (it) => at(key, it));
  }
  reportKeys(scene, before, after, removed, added);
  compareUndeclared(scene, before, after);
  const names = ({ parts }: View): Located[] =>
    parts.flatMap((part) => {
      const { schema, place } = child(part, part.schema.propertyNames ?? true, "propertyNames");
      return schema === true ? [] : [{ schema, place: { ...place, lead: "a key of" } }];
    });
  scene.descend(names(before.view), names(after.view), (name) => some(name, TRUE));
}

function reportKeys(
  scene: ViewPair,
  before: DeclaredKeys,
  after: DeclaredKeys,
  removed: string[],
  added: string[],
): void {
  const placeOf = ({ declared }: DeclaredKeys, key: string): SchemaPlace =>
    inside(declared.get(key)!.place, "properties", key);
  const noun = ({ required }: DeclaredKeys, key: string): string =>
    `${required.has(key) ? "required" : "optional"} property ${code(key)}`;
  const report = (place: SchemaPlace, predicate: string, ...keys: string[]): void =>
    scene.report(
      place,
      predicate,
      any(keys.map((it) => faultAt(after, it))),
      any(keys.map((it) => faultAt(before, it))),
    );
  const memberOf = ({ view }: DeclaredKeys, key: string): Formula => formulaOf(membersAt(view, key));

  // One key gone and one come, alike in all else, read as one change.
  const alike = new Map<string, [gone: string[], come: string[]]>();
  const spellings = [removed, added].map((keys) => new Set(keys.map(spellingOf)));
  for (const [index, keys] of [before, after].entries())
    for (const key of [removed, added][index]!) {
      const respelled = spellings.every((it) => it.has(spellingOf(key))) ? spellingOf(key) : "";
      const likeness = `${memberOf(keys, key).id} ${keys.required.has(key)} ${respelled}`;
      remembered(alike, likeness, (): [string[], string[]] => [[], []])[index]!.push(key);
    }
  for (const [gone, come] of alike.values()) {
    if (gone.length === 1 && come.length === 1 && memberOf(after, come[0]!) !== FALSE) {
      const predicate = `has the ${noun(after, come[0]!)} in place of ${code(gone[0]!)}`;
      report(placeOf(after, come[0]!), `now ${predicate}`, gone[0]!, come[0]!);
      continue;
    }
    for (const key of gone) {
      const isOpen = memberOf(after, key) === TRUE && after.unevaluated === FALSE;
      const loss = after.required.has(key) ? `declares ${code(key)}, but requires it` : `has the ${noun(before, key)}`;
      const predicate = `no longer ${loss}${isOpen ? ", so that key may hold anything" : ""}`;
      report(placeOf(before, key), memberOf(before, key) === FALSE ? `now allows ${code(key)}` : predicate, key);
    }
    for (const key of come) {
      const wasOpen = memberOf(before, key) === TRUE && before.unevaluated === FALSE && !after.required.has(key);
      const predicate = `has a new ${noun(after, key)}${wasOpen ? ", a key that could hold anything before" : ""}`;
      report(placeOf(after, key), memberOf(after, key) === FALSE ? `no longer allows ${code(key)}` : predicate, key);
    }
  }
}

/** The keys that these parts, their branches and their conditions declare. */
function keysUnder({ side, parts }: View): string[] {
  const schemas = new Set<Schema | undefined>(parts.map(({ schema }) => schema));
  const keys: string[] = [];
  for (const schema of schemas) {
    if (typeof schema !== "object") continue;
    const { $ref, allOf = [], anyOf = [], oneOf = [], dependentSchemas = {}, properties = {} } = schema;
    const inner = [...allOf, ...anyOf, ...oneOf, ...Object.values(dependentSchemas), schema.if, schema.then];
    for (const it of [...inner, schema.else, side.bundle.definitions[$ref ?? ""]]) schemas.add(it);
    for (const key of Object.keys(properties)) keys.push(key);
  }
  return keys;
}

function patternText(pattern: string, now: Located[], old: Located[]): string {
  const [keys, is, was] = [`properties whose keys match ${code(pattern)}`, formulaOf(now), formulaOf(old)];
  if (is === FALSE || was === FALSE) return `${is === FALSE ? "no longer" : "now"} allows ${keys}`;
  if (is === TRUE) return `now lets ${keys} hold anything`;
  return `now requires ${keys} to be ${schemaText(now[0]!)}${was === TRUE ? "" : ` (was ${schemaText(old[0]!)})`}`;
}

function compareUndeclared(scene: ViewPair, before: DeclaredKeys, after: DeclaredKeys): void {
  const both = [before, after];
  const declared = (it: DeclaredKeys): string[] =>
    it.unevaluated === FALSE ? [...it.declared.keys()] : keysUnder(it.view);
  const undeclared = not(among(both.flatMap(declared)));
  const membersFor = ({ view, patterns }: DeclaredKeys, pattern: string): Located[] =>
    patterns.has(pattern)
      ? view.parts.flatMap((part) =>
          Object.hasOwn(part.schema.patternProperties ?? {}, pattern) ? [patternMember(part, pattern)] : [],
        )
      : [];
  const patterns = [...new Set(both.flatMap((it) => [...it.patterns.keys()]))];
  const [gone = [], come = []] = [after, before].map((keys) => patterns.filter((it) => !keys.patterns.has(it)));
  for (const pattern of patterns.filter((it) => before.patterns.has(it) && after.patterns.has(it)))
    scene.descend(membersFor(before, pattern), membersFor(after, pattern), (it) => some(matching(pattern), it));

  function reportPatterns(place: SchemaPlace, predicate: string, ...changed: string[]): void {
    const name = any(changed.map(matching));
    const fault = (keys: DeclaredKeys): Formula => {
      const unmatched = and(name, undeclared, not(any([...keys.patterns.keys()].map(matching))));
      const own = changed.map((it) => some(matching(it), not(formulaOf(membersFor(keys, it)))));
      return or(...own, some(unmatched, not(formulaOf(restOf(keys.view)))));
    };
    scene.report(place, predicate, fault(after), fault(before));
  }
  const placeOf = (keys: DeclaredKeys, pattern: string): SchemaPlace =>
    inside(keys.patterns.get(pattern)!.place, "patternProperties", pattern);
  const isRespelled =
    gone.length === 1 &&
    come.length === 1 &&
    formulaOf(membersFor(before, gone[0]!)) === formulaOf(membersFor(after, come[0]!));
  if (isRespelled) {
    const predicate = `now describes the keys that match ${code(come[0]!)} (was ${code(gone[0]!)})`;
    reportPatterns(placeOf(after, come[0]!), predicate, gone[0]!, come[0]!);
  } else {
    for (const it of gone)
      reportPatterns(placeOf(before, it), patternText(it, restOf(after.view), membersFor(before, it)), it);
    for (const it of come)
      reportPatterns(placeOf(after, it), patternText(it, membersFor(after, it), restOf(before.view)), it);
  }

  const others = and(undeclared, not(any(patterns.map(matching))));
  const [was, is] = [restOf(before.view), restOf(after.view)];
  if ((formulaOf(was) === FALSE) === (formulaOf(is) === FALSE)) return scene.descend(was, is, (it) => some(others, it));
  const predicate = `${formulaOf(is) === FALSE ? "no longer" : "now"} allows properties that it does not declare`;
  const place = placeOfChange(scene, "additionalProperties", "unevaluatedProperties");
  // A key that only another branch declares is undeclared too.
  const fault = (rest: Located[], own: DeclaredKeys, other: DeclaredKeys): Formula =>
    or(some(others, not(formulaOf(rest))), other.unevaluated === FALSE ? own.unevaluated : FALSE);
  scene.report(place, predicate, fault(is, after, before), fault(was, before, after));
}
