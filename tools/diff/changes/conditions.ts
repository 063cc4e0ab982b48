import { and, at, FALSE, type Formula, implies, not } from "../formula/formula.js";
import { EMPTY } from "../solve/solution.js";
import { code, inside, type Located, type SchemaPlace, under, withKey } from "./place.js";
import { child, formulaOf, type ViewPair, unshared, type View, viewsOf } from "./view.js";
import { conditionText, membersText, negated, schemaText } from "./words.js";

/** A `then`, an `else` or a dependent schema. */
interface Conditional {
  condition: Formula;
  result: Located;
  /** The `if`, and how it reads. */
  test: { place: SchemaPlace; text: string };
}

function rulesOf({ parts }: View): Conditional[] {
  const rules: Conditional[] = [];
  const add = (test: Conditional["test"], condition: Formula, clause: string, { schema, place }: Located): unknown =>
    rules.push({ test, condition, result: { schema, place: under(place, clause) } });
  for (const part of parts) {
    const { schema, place } = part;
    for (const [key, dependent] of Object.entries(schema.dependentSchemas ?? {})) {
      const result = child(part, dependent, "dependentSchemas", key);
      const text = `${code(key)} is present`;
      add({ place: result.place, text }, at(key), text, result);
    }
    if (schema.if === undefined) continue;
    const tested = child(part, schema.if, "if");
    const text = conditionText(tested) ?? membersText(tested) ?? `it is ${schemaText(tested)}`;
    const [test, met] = [{ place: tested.place, text }, place.side.formulaOf(schema.if)];
    if (schema.then !== undefined) add(test, met, text, child(part, schema.then, "then"));
    if (schema.else !== undefined) add(test, not(met), negated(text), child(part, schema.else, "else"));
  }
  return rules;
}

/** Takes out of the list the first entry that fits. */
function take<T>(list: T[], fits: (entry: T) => boolean): T | undefined {
  const index = list.findIndex(fits);
  return index < 0 ? undefined : list.splice(index, 1)[0];
}

const resultOf = ({ result }: Conditional): Formula => formulaOf([result]);
const meaningOfRule = (rule: Conditional): Formula => implies(rule.condition, resultOf(rule));

export function compareConditions(scene: ViewPair): void {
  function compareResults(was: Conditional | undefined, is: Conditional | undefined): void {
    const { condition } = (is ?? was)!;
    const views = viewsOf([scene.before.side, scene.after.side], [was ? [was.result] : [], is ? [is.result] : []]);
    const [before, after] = [scene.before, scene.after].map((view, index) => ({
      ...views[index]!,
      outer: [...view.outer, ...view.parts],
      formula: and(views[index]!.formula, condition),
    }));
    scene.within(before!, after!, scene.kinds, condition, condition);
  }

  const [gone, come] = unshared(rulesOf(scene.before), rulesOf(scene.after), meaningOfRule);
  const rest = come.filter((is) => {
    const was = take(gone, ({ condition }) => condition === is.condition);
    if (was) compareResults(was, is);
    return !was;
  });
  for (const is of rest) {
    const was = take(gone, (it) => resultOf(it) === resultOf(is));
    if (!was) compareResults(undefined, is);
    else {
      const predicate =
        was.test.text === is.test.text
          ? `has a changed condition for its rule about when ${is.test.text}`
          : `has a rule that now depends on whether ${is.test.text} (was whether ${was.test.text})`;
      scene.report(is.test.place, predicate, not(meaningOfRule(is)), not(meaningOfRule(was)));
    }
  }
  for (const was of gone) compareResults(was, undefined);
  compareDependencies(scene);
  compareExclusions(scene);
}

function compareDependencies({ before, after, report }: ViewPair): void {
  const dependencies = ({ parts }: View): { place: SchemaPlace; broken: Formula }[] =>
    parts.flatMap(({ schema, place }) =>
      Object.entries(schema.dependentRequired ?? {}).flatMap(([key, others]) =>
        others.map((other) => ({
          place: under(withKey(inside(place, "dependentRequired", key), other), `${code(key)} is present`),
          broken: and(at(key), not(at(other))),
        })),
      ),
    );
  const [gone, come] = unshared(dependencies(before), dependencies(after), ({ broken }) => broken);
  for (const { place, broken } of gone) report(place, "is no longer required", FALSE, broken);
  for (const { place, broken } of come) report(place, "is now required", broken, FALSE);
}

function compareExclusions({ before, after, report, solve }: ViewPair): void {
  const exclusions = ({ parts }: View): Located[] =>
    parts.flatMap((part) => (part.schema.not === undefined ? [] : [child(part, part.schema.not, "not")]));
  const [gone, come] = unshared(exclusions(before), exclusions(after), (it) => formulaOf([it]));
  const [was, is] = [gone[0], come[0]];
  if (was && is && gone.length + come.length === 2) {
    const [old, now] = [schemaText(was), schemaText(is)];
    const isWithin = (a: Located, b: Located): boolean => solve(and(formulaOf([a]), not(formulaOf([b])))) === EMPTY;
    const extent = isWithin(was, is) ? "more" : isWithin(is, was) ? "fewer" : "other";
    const predicate = old === now ? `now excludes ${extent} values with its "not"` : `now excludes ${now} (was ${old})`;
    return report(is.place, predicate, formulaOf([is]), formulaOf([was]));
  }
  for (const it of gone) report(it.place, `may now be ${schemaText(it)}`, FALSE, formulaOf([it]));
  for (const it of come) report(it.place, `may no longer be ${schemaText(it)}`, formulaOf([it]), FALSE);
}
