import { and, counting, type Formula, item, not, TRUE } from "../formula/formula.js";
import { inside, type Located, withSuffix } from "./place.js";
import { child, meaningOf, type SchemaPart, placeOfChange, type ViewPair, type View } from "./view.js";
import { countText, listOf, numberText, schemaText } from "./words.js";

/** The schemas for one item, or without an index for those past every prefix. */
function membersAt({ parts }: View, index = Infinity): Located[] {
  const suffix = `[${index}]`;
  const given = (keyword: "items" | "unevaluatedItems"): Located[] =>
    parts.flatMap(({ schema, place }) => {
      const own = schema.prefixItems?.[index];
      if (own !== undefined) return [{ schema: own, place: withSuffix(inside(place, "prefixItems", index), suffix) }];
      const rest = schema[keyword];
      const past = schema.prefixItems?.length;
      const isOne = index !== Infinity && (typeof rest === "boolean" || past !== undefined);
      return rest === undefined
        ? []
        : [{ schema: rest, place: withSuffix(inside(place, keyword), isOne ? suffix : past ? `[${past}…]` : "[]") }];
    });
  const evaluated = given("items");
  return evaluated.length > 0 ? evaluated : given("unevaluatedItems");
}

function quotaText(part: SchemaPart): string {
  const { contains, minContains = 1, maxContains } = part.schema;
  const count =
    maxContains === undefined
      ? `at least ${countText(minContains, "item")}`
      : `${minContains === maxContains ? "exactly" : `${numberText(minContains)} to`} ${countText(maxContains, "item")}`;
  return `${count} that ${(maxContains ?? minContains) === 1 ? "is" : "are"} ${schemaText(child(part, contains!))}`;
}

export function compareArrays(scene: ViewPair): void {
  const { before, after } = scene;
  const prefix = Math.max(0, ...[...before.parts, ...after.parts].map(({ schema }) => schema.prefixItems?.length ?? 0));
  for (let index = 0; index < prefix; index++)
    scene.descend(membersAt(before, index), membersAt(after, index), (member) => item(index, member));
  scene.descend(membersAt(before), membersAt(after), (member) => counting(prefix, member));

  const [was, is] = [meaningOf(before.parts, "contains"), meaningOf(after.parts, "contains")];
  if (was === is) return;
  const changed = (view: View, other: View): SchemaPart[] =>
    view.parts.filter((part) => {
      const meaning = meaningOf([part], "contains");
      return meaning !== TRUE && !other.parts.some((it) => meaningOf([it], "contains") === meaning);
    });
  const [gone, come] = [changed(before, after), changed(after, before)];
  const floors = [...gone, ...come].map(({ schema }) =>
    schema.maxContains === undefined ? (schema.minContains ?? 1) : NaN,
  );
  if (gone.length === 1 && come.length === 1 && floors[0] === floors[1]) {
    const member = ({ schema, place }: SchemaPart): Located[] => [
      { schema: schema.contains!, place: { ...inside(place, "contains"), lead: "the item that must be in" } },
    ];
    const missedBy = (quota: Formula) => (it: Formula) => and(counting(0, it), not(quota));
    return scene.descend(member(gone[0]!), member(come[0]!), missedBy(is), missedBy(was));
  }
  const text = (parts: SchemaPart[]): string => listOf(parts.map(quotaText), "and");
  const predicate =
    come.length === 0
      ? `no longer needs to contain ${text(gone)}`
      : `must now contain ${text(come)}${gone.length === 0 ? "" : ` (was ${text(gone)})`}`;
  scene.report(placeOfChange(scene, "contains"), predicate, not(is), not(was));
}
