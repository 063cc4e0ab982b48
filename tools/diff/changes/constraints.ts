import { greatest, least } from "../../logic/decimal.js";
import { ARRAY, type Kinds, NUMBER, OBJECT, STRING } from "../../logic/kinds.js";
import type { SchemaObject } from "../../schema/bundle.js";
import { and, not, ofKinds, TRUE } from "../formula/formula.js";
import { EMPTY } from "../solve/solution.js";
import { code } from "./place.js";
import { editedParts, type KeywordName, meaningOf, type SchemaPart, placeOfChange, type ViewPair } from "./view.js";
import { countText, listOf, numberText, valuesText } from "./words.js";

/** Keywords that say one thing, and how it reads: "must", the verb, then the phrase. */
interface Constraint {
  kinds: Kinds;
  keywords: KeywordName[];
  verb: string;
  phrase(schemas: SchemaObject[]): string;
}

function each<K extends KeywordName>(schemas: SchemaObject[], keyword: K): Required<SchemaObject>[K][] {
  return [...new Set(schemas.map((schema) => schema[keyword]).filter((it) => it !== undefined))] as never;
}

function sizes(kinds: Kinds, of: "Length" | "Items" | "Properties", one: string, many?: string): Constraint[] {
  return (["min", "max"] as const).map((end) => ({
    kinds,
    keywords: [`${end}${of}`],
    verb: "have",
    phrase(schemas) {
      const count = Math[end === "min" ? "max" : "min"](...each(schemas, `${end}${of}`));
      return `at ${end === "min" ? "least" : "most"} ${countText(count, one, many)}`;
    },
  }));
}

const CONSTRAINTS: Constraint[] = [
  {
    kinds: NUMBER,
    keywords: ["minimum", "exclusiveMinimum"],
    verb: "be",
    phrase(schemas) {
      const [from, past] = [greatest(each(schemas, "minimum")), greatest(each(schemas, "exclusiveMinimum"))];
      return from > past ? `at least ${numberText(from)}` : `more than ${numberText(past)}`;
    },
  },
  {
    kinds: NUMBER,
    keywords: ["maximum", "exclusiveMaximum"],
    verb: "be",
    phrase(schemas) {
      const [upTo, below] = [least(each(schemas, "maximum")), least(each(schemas, "exclusiveMaximum"))];
      return upTo < below ? `at most ${numberText(upTo)}` : `less than ${numberText(below)}`;
    },
  },
  {
    kinds: NUMBER,
    keywords: ["multipleOf"],
    verb: "be",
    phrase: (schemas) => `a multiple of ${listOf(each(schemas, "multipleOf").map(numberText), "and")}`,
  },
  ...sizes(STRING, "Length", "character"),
  {
    kinds: STRING,
    keywords: ["pattern"],
    verb: "match",
    phrase: (schemas) => `the pattern ${listOf(each(schemas, "pattern").map(code), "and")}`,
  },
  {
    kinds: STRING,
    keywords: ["format"],
    verb: "have",
    phrase: (schemas) => `the format ${listOf(each(schemas, "format").map(code), "and")}`,
  },
  ...sizes(ARRAY, "Items", "item"),
  { kinds: ARRAY, keywords: ["uniqueItems"], verb: "have", phrase: () => "unique items" },
  ...sizes(OBJECT, "Properties", "property", "properties"),
  {
    kinds: ARRAY | OBJECT,
    keywords: ["const", "enum"],
    verb: "be",
    phrase: (schemas) => valuesText(each(schemas, "enum")[0] ?? each(schemas, "const")),
  },
];

export function compareConstraints(scene: ViewPair): void {
  for (const { kinds, keywords, verb, phrase } of CONSTRAINTS) {
    if (!(kinds & scene.kinds)) continue;
    const [before, after] = [meaningOf(scene.before.parts, ...keywords), meaningOf(scene.after.parts, ...keywords)];
    if (before === after) continue;
    // An edited keyword reads the same wherever its definition is used, whatever stands beside it there.
    const [was, is] = editedParts(scene, ...keywords) ?? [scene.before.parts, scene.after.parts];
    const text = (parts: readonly SchemaPart[]): string => phrase(parts.map(({ schema }) => schema));
    const concerned = ofKinds(kinds & scene.kinds);
    const [lost, gained] = [and(concerned, not(after)), and(concerned, not(before))];
    const shutOut = and(concerned, meaningOf(was, ...keywords), not(meaningOf(is, ...keywords)));
    const demand = scene.solve(shutOut) === EMPTY ? "now only needs to" : "must now";
    const predicate =
      after === TRUE
        ? `no longer needs to ${verb} ${text(was)}`
        : `${demand} ${verb} ${text(is)}${before === TRUE ? "" : ` (was ${text(was)})`}`;
    scene.report(placeOfChange(scene, ...keywords), predicate, lost, gained);
  }
}
