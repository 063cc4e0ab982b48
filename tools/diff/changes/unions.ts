import { ANY } from "../../logic/kinds.js";
import { all, among, and, any, at, conjunctsOf, FALSE, type Formula, not, ofKinds } from "../formula/formula.js";
import { holds } from "../formula/holds.js";
import { areApart } from "../formula/project.js";
import { type UnionBranch, branchOf, paired, tellingKeys } from "./branches.js";
import { declaredContainers } from "./causes.js";
import { code, inside, type Located, type SchemaPlace, under } from "./place.js";
import { kindsIn } from "./values.js";
import {
  child,
  formulaOf,
  meaningOf,
  opened,
  type SchemaPart,
  type ViewPair,
  unshared,
  type View,
  viewsOf,
} from "./view.js";
import { conditionText, listOf, nameOf, schemaText } from "./words.js";

interface Union {
  part: SchemaPart;
  keyword: "anyOf" | "oneOf";
  formula: Formula;
}

function unionsIn(parts: readonly SchemaPart[]): Union[] {
  return parts.flatMap((part) =>
    (["anyOf", "oneOf"] as const)
      .filter((keyword) => (part.schema[keyword]?.length ?? 0) > 1)
      .map((keyword) => ({ part, keyword, formula: meaningOf([part], keyword) })),
  );
}

/** The branches, with those of a branch that is only a union lifted out, so that regrouping them is no change. */
function leavesOf({ part, keyword }: Union, seen = new Set<object>()): Located[] {
  if (seen.size === seen.add(part.schema[keyword]!).size) return [];
  return part.schema[keyword]!.flatMap((schema, index) => {
    const branch = child(part, schema, keyword, index);
    const inner = unionsIn(opened([branch]).parts).find(({ formula }) => formula === formulaOf([branch]));
    return inner ? leavesOf(inner, seen) : [branch];
  });
}

/** The parts with their unions left out. `unevaluated*` still sees them, through `outer`. */
function withoutUnions({ parts }: View): SchemaPart[] {
  return parts.map(({ schema, place }) => {
    const { anyOf: _, oneOf: __, ...rest } = schema;
    return { schema: rest, place };
  });
}

const hasKeys = ({ parts }: View): boolean => parts.some(({ schema }) => schema.properties ?? schema.required);

/** Compares the unions that differ. True if all the other keywords were compared with them, branch by branch. */
export function compareUnions(scene: ViewPair): boolean {
  const [gone, come] = unshared(unionsIn(scene.before.parts), unionsIn(scene.after.parts), ({ formula }) => formula);
  if (gone.length + come.length === 1) {
    const [was, is] = [gone[0], come[0]];
    const holder = was ? scene.before : scene.after;
    const declaresKeys = leavesOf((was ?? is)!).every((it) =>
      opened([it]).parts.some(({ schema }) => schema.properties),
    );
    if (!hasKeys(holder) || declaresKeys) return compareBranches(scene, was, is, true);
  }
  let isDone = false;
  for (let index = 0; index < Math.max(gone.length, come.length); index++) {
    const [was, is] = [gone[index], come[index]];
    if (was && is) isDone = compareBranches(scene, was, is, gone.length + come.length === 2);
    else reportWhole(scene, was, is);
  }
  return isDone;
}

function reportWhole(scene: ViewPair, was: Union | undefined, is: Union | undefined): void {
  const union = (was ?? is)!;
  const choices = leavesOf(union).map((it) => schemaText(it));
  const text =
    new Set(choices).size < choices.length
      ? `fit ${union.keyword === "oneOf" ? "exactly " : ""}one of the ${choices.length} branches of its "${union.keyword}"`
      : `be ${union.keyword === "oneOf" ? "exactly one of: " : ""}${listOf(choices, "or")}`;
  const [place, broken] = [inside(union.part.place, union.keyword), and(ofKinds(scene.kinds), not(union.formula))];
  if (is) scene.report(place, `must now ${text}`, broken, FALSE);
  else scene.report(place, `no longer needs to ${text}`, FALSE, broken);
}

/** A version without the union counts as having one branch, which is all that it says. */
function compareBranches(scene: ViewPair, was: Union | undefined, is: Union | undefined, maySpread: boolean): boolean {
  const branchesOf = (view: View, union: Union | undefined): UnionBranch[] =>
    (union ? leavesOf(union).map((it) => [it]) : [[...view.parts]])
      .map((schemas) => {
        const kinds = kindsIn(formulaOf(schemas), scene.kinds, scene.solve);
        return branchOf(schemas, kinds || declaredContainers(schemas) & scene.kinds);
      })
      .filter(({ kinds }) => kinds !== 0);
  const [before, after] = [branchesOf(scene.before, was), branchesOf(scene.after, is)];
  const isTelling = tellingKeys(before, after);
  const [gone, come] = was && is ? unshared(before, after, ({ formula }) => formula) : [before, after];
  const pairs = paired(gone, come, isTelling);
  const baseOf = (view: View, union: Union | undefined): Formula =>
    all(conjunctsOf(view.formula).filter((it) => !union || !conjunctsOf(union.formula).includes(it)));
  // When every branch changed and so did what stands beside them, a keyword may only have moved from one to the other.
  const isMoved = gone.length === before.length && baseOf(scene.before, was) !== baseOf(scene.after, is);
  const spreads = !was || !is || (maySpread && pairs.length > 0 && isMoved);

  const anyOf = (branches: UnionBranch[]): Formula => any(branches.map(({ formula }) => formula));
  const concerned = ofKinds(scene.kinds);
  const partners = new Map<UnionBranch, number>();
  for (const branch of pairs.flat()) partners.set(branch, (partners.get(branch) ?? 0) + 1);
  for (const [old, now] of pairs) {
    const views = viewsOf([scene.before.side, scene.after.side], [old.schemas, now.schemas]);
    const clause = (branch: UnionBranch): string | undefined => {
      const siblings = branch === old ? before : after;
      const isAlone = siblings.every((it) => it === branch || !(it.kinds & branch.kinds));
      if (isAlone) return undefined;
      const name = nameOf(branch.schemas[0]!);
      const taken = name === "" ? `branch ${siblings.indexOf(branch) + 1}` : `the branch ${code(name)}`;
      return conditionText(branch.schemas[0]!, isTelling) ?? `it takes ${taken}`;
    };
    const view = (whole: View, own: View, branch: UnionBranch, union: Union | undefined): View => {
      const condition = clause(union ? branch : branch === old ? now : old);
      if (!union)
        return {
          ...whole,
          parts: withoutUnions(whole).map((it) => ({
            ...it,
            place: it.place.name === whole.place.name ? under(it.place, condition) : it.place,
          })),
        };
      const isInline = ({ place }: SchemaPart): boolean => place.name === own.place.name;
      const parts = own.parts.map((it) => (isInline(it) ? { ...it, place: under(it.place, condition) } : it));
      return {
        ...own,
        parts: spreads ? [...withoutUnions(whole), ...parts] : parts,
        outer: spreads ? whole.outer : [...whole.outer, ...whole.parts],
        formula: and(baseOf(whole, union), branch.formula),
      };
    };
    const only = (branch: UnionBranch, partner: UnionBranch, rivals: UnionBranch[]): Formula =>
      and(branch.formula, not(anyOf(rivals.filter((it) => it !== partner))), not(claimed(branch, partner, rivals)));
    scene.within(
      view(scene.before, views[0], old, was),
      view(scene.after, views[1], now, is),
      was && is && partners.get(old) === 1 && partners.get(now) === 1
        ? scene.kinds
        : scene.kinds & old.kinds & now.kinds,
      only(old, now, after),
      only(now, old, before),
    );
  }

  const placeOf = (branch: UnionBranch): SchemaPlace => branch.schemas[0]?.place ?? scene.after.place;
  const text = ({ schemas, kinds }: UnionBranch): string =>
    schemas.length === 1 ? schemaText(schemas[0]!, isTelling) : `what it ${kinds === ANY ? "was" : "could be"} before`;

  for (const it of gone.filter((branch) => !partners.has(branch)))
    scene.report(placeOf(it), `may no longer be ${text(it)}`, and(concerned, it.formula, not(anyOf(after))), FALSE);
  for (const it of come.filter((branch) => !partners.has(branch)))
    scene.report(placeOf(it), `may now also be ${text(it)}`, FALSE, and(concerned, it.formula, not(anyOf(before))));

  for (const [union, branches, other] of [
    [is, after, scene.before],
    [was, before, scene.after],
  ] as const) {
    const overlap = union ? and(concerned, anyOf(branches), not(union.formula)) : FALSE;
    const shown = scene.solve(and(overlap, other.formula));
    if (!union || shown.is === "empty") continue;
    const both = shown.is === "found" ? branches.filter(({ formula }) => holds(formula, shown.value)) : [];
    const what = both.length > 1 ? `both ${text(both[0]!)} and ${text(both[1]!)}` : "two of its branches";
    const place = inside(union.part.place, union.keyword);
    if (union === is)
      scene.report(place, `now rejects a value that fits ${what}, as "oneOf" allows one`, overlap, FALSE);
    else scene.report(place, `now accepts a value that "oneOf" rejected for fitting ${what}`, FALSE, overlap);
  }
  return spreads;
}

/** The values of a branch whose tag has gone to another branch than its partner. */
function claimed(branch: UnionBranch, partner: UnionBranch, rivals: UnionBranch[]): Formula {
  const claims = [...partner.tags].flatMap(([key, kept]) => {
    const own = branch.tags.get(key);
    if (!own || [...own].every((value) => kept.has(value))) return [];
    const others = rivals.flatMap(({ tags }) => (areApart(tags.get(key), kept) ? [...tags.get(key)!] : []));
    return areApart(own, kept) ? [] : [at(key, among(others))];
  });
  return any(claims);
}
