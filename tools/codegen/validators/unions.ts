import { _, type Code, type CodeGen } from "ajv/dist/compile/codegen/index.js";
import type { Schema } from "../../schema/bundle.js";
import { any, exactlyOne, has, isAmong, isOfType, negate, property, VALUE, type Emitter } from "./code.js";
import { factsOf, type SchemaFacts, type Scalar } from "./facts.js";

interface Branch {
  facts: SchemaFacts;
  test: Code;
}

/** A cheap question about an object, with the branches that can still hold after each answer. */
interface Split {
  cases: [when: () => Code, branches: Branch[]][];
  otherwise: Branch[];
}

/** Asking which keys are present sheds one branch at a time, so the search for it is kept to small unions. */
const MAX_BRANCHES_BY_KEY = 64;

/** Tests only the branches that a value's tag or keys leave possible. The others would fail, so the verdict is exact. */
export function unionCondition(emitter: Emitter, keyword: "anyOf" | "oneOf", schemas: Schema[], data: Code): Code {
  const combine = keyword === "anyOf" ? any : exactlyOne;
  const facts = schemas.map((schema) => factsOf(schema, emitter.definition));
  if (facts.filter(({ mayBeObject }) => mayBeObject).length < 2)
    return combine(schemas.map((schema) => emitter.test(schema, data)));

  const choose = emitter.declare([keyword, schemas], (gen) => {
    const branches = schemas.map((schema, index) => ({ facts: facts[index]!, test: emitter.test(schema, VALUE) }));
    const verdict = (left: Branch[]): Code => combine(left.map(({ test }) => test));
    const others = branches.filter((branch) => branch.facts.mayBeOther);
    gen.if(negate(isOfType("object", VALUE)), () => gen.return(verdict(others)));
    const objects = branches.filter((branch) => branch.facts.mayBeObject);
    dispatch(emitter, gen, objects, verdict, { repeats: 2 * branches.length });
  });
  return _`${choose}(${data})`;
}

/** A branch that survives several answers is written once for each. `budget` bounds those repeats. */
function dispatch(
  emitter: Emitter,
  gen: CodeGen,
  branches: Branch[],
  verdict: (left: Branch[]) => Code,
  budget: { repeats: number },
): void {
  const sizesOf = ({ cases, otherwise }: Split): number[] => [
    ...cases.map(([, left]) => left.length),
    otherwise.length,
  ];
  const sum = (numbers: number[]): number => numbers.reduce((total, number) => total + number, 0);
  const repeatsOf = (split: Split): number => Math.max(0, sum(sizesOf(split)) - branches.length);
  const costOf = (split: Split): number => sum(sizesOf(split).map((size) => size ** 2));
  const [best] = (branches.length < 2 ? [] : splitsOf(emitter, branches))
    .filter((split) => sizesOf(split).every((size) => size < branches.length) && repeatsOf(split) <= budget.repeats)
    .sort((a, b) => costOf(a) - costOf(b));
  if (!best) return void gen.return(verdict(branches));
  budget.repeats -= repeatsOf(best);
  for (const [when, left] of best.cases) gen.if(when(), () => dispatch(emitter, gen, left, verdict, budget));
  dispatch(emitter, gen, best.otherwise, verdict, budget);
}

function splitsOf(emitter: Emitter, branches: Branch[]): Split[] {
  const isSmall = branches.length <= MAX_BRANCHES_BY_KEY;
  const sampled = branches.slice(0, MAX_BRANCHES_BY_KEY);
  const tags = new Set(sampled.flatMap(({ facts }) => [...facts.tags.keys()]));
  const required = new Set(isSmall ? branches.flatMap(({ facts }) => facts.required) : []);
  return [
    ...[...tags].map((key) => byTag(emitter, branches, key)),
    ...[...required].map((key) => byKey(branches, key)),
  ];
}

function byTag(emitter: Emitter, branches: Branch[], key: string): Split {
  const takers = new Map<Scalar, number[]>();
  branches.forEach(({ facts }, index) => {
    for (const value of new Set(facts.tags.get(key))) takers.set(value, [...(takers.get(value) ?? []), index]);
  });
  const groups = new Map<string, Scalar[]>();
  for (const [value, indexes] of takers) groups.set(`${indexes}`, [...(groups.get(`${indexes}`) ?? []), value]);
  const untagged = branches.filter(({ facts }) => !facts.tags.has(key) && (facts.keys?.includes(key) ?? true));
  return {
    cases: [...groups.values()].map((values) => [
      () => isAmong(emitter, property(VALUE, key), values),
      [...takers.get(values[0]!)!.map((index) => branches[index]!), ...untagged],
    ]),
    otherwise: branches.filter(({ facts }) => !facts.tags.has(key) || !facts.required.includes(key)),
  };
}

function byKey(branches: Branch[], key: string): Split {
  return {
    cases: [[() => has(VALUE, key), branches.filter(({ facts }) => facts.keys?.includes(key) ?? true)]],
    otherwise: branches.filter(({ facts }) => !facts.required.includes(key)),
  };
}
