import { Random } from "../../json/random.js";
import type { Json } from "../../json/value.js";
import type { Bundle, Schema } from "../../schema/bundle.js";
import { allOf, type Alternative, requiredKeys, schemasAtKey } from "../../logic/alternative.js";
import { ARRAY, OBJECT, STRING } from "../../logic/kinds.js";
import { memoised } from "../../json/memo.js";
import { type WeightedBranch, spaceOf } from "../../logic/space.js";
import { DISPUTED_VALID, INVALID, VALID } from "../../logic/verdict.js";
import { arrayDraw } from "./array.js";
import { type ValueDraw, SMALLEST } from "./draw.js";
import { numberDraw } from "./number.js";
import { objectDraw } from "./object.js";
import { stringDraw } from "./string.js";

/** Gives a draw that always finds a value, or never does. What it draws depends on the random numbers alone. */
export type Sampler = (schemas: readonly Schema[], search?: keyof typeof DEAD_ENDS) => ValueDraw;

/** What has been worked out about one alternative. */
interface AlternativeState {
  alternative: Alternative;
  /** A small value, which proves that there is one and stands in when a draw fails. Null when none was found. */
  witness?: { value: Json } | null;
  /** Its depth in the search for a witness, while that is under way. */
  searching?: number;
  draw?: ValueDraw;
}

const PARTS_OF_A_VALUE = 250;
const PARTS_OF_A_WITNESS = 30;
const TRIES_FOR_A_WITNESS = 60;
const TRIES_FOR_A_VALUE = 12;
/** How many dead ends a search may meet. Many goals and faults are out of reach, so a search for one gives up sooner. */
const DEAD_ENDS = { thorough: 4000, brief: 200 };

function copyOf(value: Json): Json {
  return typeof value === "object" ? structuredClone(value) : value === 0 ? 0 : value;
}

export const samplerOf = memoised((bundle: Bundle): Sampler => {
  const { of, split, judge } = spaceOf(bundle);
  const nodeOf = memoised((alternative: Alternative): AlternativeState => ({
    alternative,
    witness: undefined,
    searching: undefined,
    draw: undefined,
  }));
  const budget = { parts: 0 };
  let depth = 0;
  let shallowestCycle = Infinity;
  let deadEnds = 0;
  let patience = DEAD_ENDS.thorough;

  function witnessOf(node: AlternativeState): AlternativeState["witness"] {
    if (node.witness !== undefined) return node.witness;
    if (depth === 0) deadEnds = 0;
    if (node.searching !== undefined || deadEnds > patience) {
      shallowestCycle = Math.min(shallowestCycle, node.searching ?? 0);
      return null;
    }
    const outerCycle = shallowestCycle;
    shallowestCycle = Infinity;
    node.searching = depth++;
    const { parts } = budget;
    const value = search(node);
    budget.parts = parts;
    node.searching = undefined;
    const witness = value === undefined ? null : { value };
    // A result that was cut short by a search further out holds only within that search.
    if (shallowestCycle >= --depth) node.witness = witness;
    if (!node.witness) deadEnds++;
    shallowestCycle = depth === 0 ? Infinity : Math.min(outerCycle, shallowestCycle);
    return witness;
  }

  function search(node: AlternativeState): Json | undefined {
    const { alternative } = node;
    const branches = split(alternative);
    const lacksValue = (key: string): boolean => {
      const member = of(schemasAtKey(alternative, key));
      return !member || !witnessOf(nodeOf(member));
    };
    if (alternative.kinds === OBJECT && !alternative.values && requiredKeys(alternative).some(lacksValue))
      return undefined;
    if (branches) {
      for (const branch of branches) {
        const next = branch.alternative();
        const witness = next && witnessOf(nodeOf(next));
        if (witness) return witness.value;
      }
      return undefined;
    }
    const random = new Random(0);
    const draw = (node.draw ??= leafDraw(alternative));
    for (let attempt = 0; attempt < TRIES_FOR_A_WITNESS && deadEnds <= patience; attempt++) {
      budget.parts = PARTS_OF_A_WITNESS;
      const value = draw(random, attempt === 0 ? SMALLEST : Math.min(attempt >> 1, 2));
      if (value !== undefined) return value;
      deadEnds += 0.2;
    }
    if (deadEnds > patience) shallowestCycle = 0;
    return undefined;
  }

  function leafDraw(alternative: Alternative): ValueDraw {
    const { values, kinds, origin, unless } = alternative;
    if (values) {
      const atLeast = (level: number): Json[] =>
        values.filter((value) => origin.every((it) => judge(it, value) >= level));
      const agreed = atLeast(VALID);
      const usable = agreed.length > 0 ? agreed : atLeast(DISPUTED_VALID);
      if (usable.length === 0) return () => undefined;
      return (random, size) =>
        copyOf(size <= SMALLEST || usable.length === 1 ? (usable[0] as Json) : random.pick(usable));
    }
    const draw = typeDraw(alternative);
    const steps =
      kinds & (STRING | ARRAY | OBJECT) ? [] : allOf(alternative, "multipleOf").map((multipleOf) => ({ multipleOf }));
    const repeatsItem = unless.some((it) => it.uniqueItems);
    const checked = repeatsItem ? origin : steps;
    if (unless.length + checked.length === 0) return draw;
    return (random, size) => {
      const value = draw(random, size);
      if (value === undefined || unless.some((it) => judge(it, value) !== INVALID)) return undefined;
      return checked.every((it) => judge(it, value) === VALID) ? value : undefined;
    };
  }

  function typeDraw(alternative: Alternative): ValueDraw {
    if (alternative.kinds === STRING) return stringDraw(alternative);
    if (alternative.kinds === ARRAY) return arrayDraw(alternative, { drawOf, budget });
    return alternative.kinds === OBJECT ? objectDraw(alternative, drawOf, judge) : numberDraw(alternative);
  }

  /** A branch that has a value, by weight. */
  function chosen(branches: readonly WeightedBranch[], random: Random): AlternativeState | undefined {
    for (let left = branches; left.length > 0;) {
      let roll = random.fraction() * left.reduce((sum, { weight }) => sum + weight, 0);
      const at = left.findIndex(({ weight }) => (roll -= weight) < 0);
      const next = left.at(at)?.alternative();
      const node = next && nodeOf(next);
      if (node && witnessOf(node)) return node;
      left = left.toSpliced(at, 1);
    }
    return undefined;
  }

  function drawFrom(node: AlternativeState, random: Random, size: number): Json | undefined {
    const witness = witnessOf(node);
    if (!witness) return undefined;
    if (size <= SMALLEST) return copyOf(witness.value);
    const branches = node.draw ? undefined : split(node.alternative);
    if (branches) {
      const next = chosen(branches, random);
      return next ? drawFrom(next, random, size) : copyOf(witness.value);
    }
    const draw = (node.draw ??= leafDraw(node.alternative));
    for (let attempt = 0; attempt < TRIES_FOR_A_VALUE && (attempt < 2 || budget.parts > -1000); attempt++) {
      const value = draw(random, --budget.parts > 0 ? size : Math.min(size, 0));
      if (value !== undefined) return value;
    }
    return copyOf(witness.value);
  }

  function drawOf(schemas: readonly Schema[]): ValueDraw {
    const alternative = of(schemas);
    if (!alternative) return () => undefined;
    const node = nodeOf(alternative);
    return (random, size) => drawFrom(node, random, size);
  }

  return (schemas, effort = "thorough") => {
    const draw = drawOf(schemas);
    return (random, size) => {
      patience = DEAD_ENDS[effort];
      budget.parts = PARTS_OF_A_VALUE;
      return draw(random, size);
    };
  };
});
