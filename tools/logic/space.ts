/**
 * Turns schemas into a lazy tree of alternatives. `of` merges what must hold (allOf, $ref); `split` opens the next
 * choice (anyOf, oneOf, if, dependent*, not, type). A leaf is plain: a list of values, or one type with its keywords.
 *
 * Exact: the alternatives that a split gives, which may overlap, together hold the same values as their parent, and
 * one is dropped only on proof that it is empty. A leaf holds the values of its `kinds` that pass the keywords of its
 * `parts` (members by `schemasAtKey` and `schemasAtIndex`) and fail each of its `unless`.
 *
 * An over-approximation, so sound for proving a set empty but not for finding a value without judging it:
 * - an alternative that survives may still be empty, as only shallow contradictions are looked for;
 * - a leaf read without its `unless`, and any other alternative read without its `choices` and `excluded`;
 * - `values`, which keeps those whose verdict is disputed.
 */
import type { Json } from "../json/value.js";
import type { Bundle, Schema, SchemaObject } from "../schema/bundle.js";
import {
  type Alternative,
  allOf,
  type Disjunction,
  numberRange,
  type Conjunct,
  schemasAtKey,
  type Enclosing,
  sizeRange,
} from "./alternative.js";
import { acceptsAll, complementOf, type Option, without } from "./complement.js";
import { type SchemaJudge, judgeOf } from "./judge.js";
import { ANY, ARRAY, BOOLEAN, kindOf, type Kinds, kindsOf, NULL, NUMBER, OBJECT, STRING } from "./kinds.js";
import { memoised, remembered } from "../json/memo.js";
import { INVALID } from "./verdict.js";

export interface WeightedBranch {
  weight: number;
  /** Worked out on first use; undefined when it is proved empty. */
  alternative(): Alternative | undefined;
}

export interface Space {
  bundle: Bundle;
  judge: SchemaJudge;
  /** The values that pass all the schemas, the same object each time; undefined when there are plainly none. */
  of(schemas: readonly Schema[]): Alternative | undefined;
  /** Undefined for a leaf. */
  split(alternative: Alternative): readonly WeightedBranch[] | undefined;
}

/** Independent conditionals make a tree too large to keep, so past this many splits the rest are worked out anew. */
const SPLITS_KEPT = 50_000;

const TYPE_KEYWORDS: [Kinds, RegExp][] = [
  [STRING, /Length|pattern$|format/],
  [NUMBER, /imum|multipleOf/],
  [BOOLEAN, /^$/],
  [NULL, /^$/],
  [OBJECT, /ropert|equired/],
  [ARRAY, /tems|ontains/],
];

export const spaceOf = memoised((bundle: Bundle): Space => {
  const judge = judgeOf(bundle);
  const complement = memoised((schema: SchemaObject) => complementOf(schema, bundle.definitions));
  const isCatchAll = memoised((schema: SchemaObject) => acceptsAll(schema, bundle.definitions));
  const cannotFail = (schema: Schema): boolean => (typeof schema === "boolean" ? schema : isCatchAll(schema));
  let schemasSeen = 0;
  const idOf = memoised<SchemaObject, number>(() => schemasSeen++);
  const conjunctions = new Map<string, Alternative | null>();
  const splits = new Map<Alternative, readonly WeightedBranch[]>();

  /** The option's keywords merged in, with no look at whether they can hold together. */
  function merge(base: Alternative, option: Option, outer: Enclosing): Alternative | undefined {
    let kinds = base.kinds & (option.kinds ?? ANY);
    let values: readonly Json[] | undefined;
    const parts: Conjunct[] = [...base.parts];
    const [unions, conditions, excluded]: [Disjunction[], Disjunction[], Schema[]] = [[], [], [...base.excluded]];
    const add = (schema: Schema, enclosing: Enclosing): void => {
      if (schema === false) kinds = 0;
      if (typeof schema === "boolean" || kinds === 0) return;
      if (enclosing.length === 0 && parts.some((part) => part.schema === schema)) return;
      const opensScope = (schema.unevaluatedProperties ?? schema.unevaluatedItems) !== undefined;
      const scope = opensScope ? [...enclosing, schema] : enclosing;
      parts.push({ schema, scope });
      kinds &= kindsOf(schema.type);
      values = schema.const === undefined ? (values ?? schema.enum) : [schema.const];
      if (schema.not !== undefined && cannotFail(schema.not)) kinds = 0;
      if (schema.not !== undefined) excluded.push(schema.not);
      for (const options of unionsOf(schema)) unions.push({ options, scope });
      for (const options of conditionsOf(schema, scope)) conditions.push({ options, scope });
      if (schema.$ref !== undefined) add(bundle.definitions[schema.$ref] as Schema, scope);
      for (const part of schema.allOf ?? []) add(part, scope);
    };
    for (const schema of option.all ?? []) add(schema, outer);
    const none = option.none ?? [];
    if (kinds === 0 || option.unmet === true || none.some(cannotFail)) return undefined;
    // The failure of a condition comes next, as it rules out much. That of a union's other branches comes last.
    if (typeof option.unmet === "object") unions.unshift({ options: complement(option.unmet), scope: [] });
    excluded.push(...none);
    const unless = option.unless ? [...base.unless, option.unless] : base.unless;
    const choices = [...unions, ...base.choices, ...conditions];
    return { origin: base.origin, kinds, values, parts, unless, choices, excluded };
  }

  /** A list of values needs no further choices: each is judged. */
  function listed(alternative: Alternative | undefined): Alternative | undefined {
    if (!alternative?.values) return alternative;
    const { kinds, origin, values } = alternative;
    const kept = values.filter((value) => kindOf(value) & kinds && origin.every((it) => judge(it, value) > INVALID));
    return kept.length === 0 ? undefined : { ...alternative, values: kept, choices: [], excluded: [] };
  }

  function of(schemas: readonly Schema[]): Alternative | undefined {
    if (schemas.includes(false)) return undefined;
    const origin = [...new Set(schemas)].filter((schema) => typeof schema === "object");
    const whole = (): Alternative | null => {
      const start = { origin, kinds: ANY, values: undefined, parts: [], unless: [], choices: [], excluded: [] };
      return listed(merge(start, { all: origin }, [])) ?? null;
    };
    return remembered(conjunctions, origin.map(idOf).join(), whole) ?? undefined;
  }

  /** Drops the kinds whose bounds cross, or whose required keys can have no value. */
  function pruned(alternative: Alternative | undefined): Alternative | undefined {
    if (!alternative || alternative.values) return alternative;
    let { kinds } = alternative;
    const crossed = (size: "Length" | "Items" | "Properties"): boolean => {
      const { min, max } = sizeRange(alternative, size);
      return min > max;
    };
    if (kinds & NUMBER) {
      const { min, max, minExcluded, maxExcluded } = numberRange(alternative);
      if (min > max || (min === max && (minExcluded || maxExcluded))) kinds &= ~NUMBER;
    }
    if (kinds & STRING && crossed("Length")) kinds &= ~STRING;
    if (kinds & ARRAY && crossed("Items")) kinds &= ~ARRAY;
    const lacksValue = (key: string): boolean => !of(schemasAtKey(alternative, key));
    if (
      kinds & OBJECT &&
      (allOf(alternative, "required").some((keys) => keys.some(lacksValue)) || crossed("Properties"))
    )
      kinds &= ~OBJECT;
    return kinds === 0 ? undefined : kinds === alternative.kinds ? alternative : { ...alternative, kinds };
  }

  /** Whether no value of the alternative can take the option, going by a shallow look at each branch of its union. */
  function rulesOut(alternative: Alternative, option: Option, depth = 3): boolean {
    const both = pruned(merge(alternative, option, []));
    if (!both) return true;
    if (both.values) return both.values.every((value) => !(kindOf(value) & both.kinds));
    const [choice, ...choices] = both.choices;
    if (!choice || depth === 0 || choice.scope.length > 0) return false;
    return choice.options.every((next) => rulesOut({ ...both, choices }, next, depth - 1));
  }

  function branches(rest: Alternative, { options, scope }: Disjunction): WeightedBranch[] {
    return options.map((option) => {
      let known: Alternative | null | undefined;
      return {
        // A run of conditions on one tag is a union in disguise: "else" stands for all the conditions after this one.
        weight: option.unmet === undefined ? (option.weight ?? 1) : 1 + rest.choices.length,
        alternative: () =>
          (known === undefined ? (known = pruned(listed(merge(rest, option, scope))) ?? null) : known) ?? undefined,
      };
    });
  }

  function nextBranches(alternative: Alternative): WeightedBranch[] {
    const [choice, ...choices] = alternative.choices;
    if (choice) return branches({ ...alternative, choices }, choice);
    if (!isOneType(alternative.kinds)) return branches(alternative, { options: typesOf(alternative), scope: [] });
    const bare = { ...alternative, excluded: [] };
    const at = alternative.excluded.findIndex((schema) => !rulesOut(bare, { all: [schema] }));
    if (at < 0) return [{ weight: 1, alternative: () => bare }];
    const options = complement(alternative.excluded[at] as SchemaObject);
    return branches({ ...alternative, excluded: alternative.excluded.slice(at + 1) }, { options, scope: [] });
  }

  function split(alternative: Alternative): readonly WeightedBranch[] | undefined {
    const { values, choices, excluded, kinds } = alternative;
    if (values || (choices.length === 0 && excluded.length === 0 && isOneType(kinds))) return undefined;
    if (splits.size > SPLITS_KEPT) return splits.get(alternative) ?? nextBranches(alternative);
    return remembered(splits, alternative, nextBranches);
  }

  return { bundle, judge, of, split };
});

function isOneType(kinds: Kinds): boolean {
  return (kinds & ~NUMBER) === 0 || kinds === STRING || kinds === ARRAY || kinds === OBJECT;
}

/** A schema without `type` is mostly meant for the type that its keywords speak of. */
function typesOf(alternative: Alternative): Option[] {
  const keywords = alternative.parts.flatMap(({ schema }) => Object.keys(schema));
  return TYPE_KEYWORDS.filter(([kinds]) => kinds & alternative.kinds).map(([kinds, about]) => ({
    kinds,
    all: kinds === NULL ? [NULLS] : kinds === BOOLEAN ? [BOOLEANS] : [],
    weight: keywords.some((keyword) => about.test(keyword)) ? (alternative.kinds === ANY ? 40 : 3) : 1,
  }));
}

const NULLS: Schema = { const: null };
const BOOLEANS: Schema = { enum: [false, true] };

const unionsOf = memoised(({ anyOf, oneOf }: SchemaObject): Option[][] => {
  const unions: Option[][] = [];
  if (anyOf) unions.push(anyOf.map((branch) => ({ all: [branch] })));
  if (oneOf)
    unions.push(
      oneOf.map((branch, i) => ({
        all: [branch],
        get none(): Schema[] {
          return oneOf.toSpliced(i, 1);
        },
      })),
    );
  return unions;
});

function conditionsOf(schema: SchemaObject, scope: Enclosing): Option[][] {
  const conditions: Option[][] = [];
  if (schema.if !== undefined)
    conditions.push([{ all: [schema.if, schema.then ?? true] }, { all: [schema.else ?? true], unmet: schema.if }]);
  const dependents: [string, Schema][] = Object.entries(schema.dependentSchemas ?? {});
  for (const [key, required] of Object.entries(schema.dependentRequired ?? {})) dependents.push([key, { required }]);
  for (const [key, dependent] of dependents)
    conditions.push([{ all: [without(key)] }, { kinds: OBJECT, all: [{ required: [key] }, dependent] }]);
  // Every branch of an anyOf that passes evaluates its keys, and not only the one that was chosen.
  if (scope.length > 0) for (const branch of schema.anyOf ?? []) conditions.push([{}, { all: [branch] }]);
  return conditions;
}
