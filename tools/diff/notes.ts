/** What the verdicts and the changes leave unsaid, and an author would want to know. */
import { childOf, valueAt } from "../json/value.js";
import { partsOf } from "../json/walk.js";
import { code, definitionOf } from "./changes/place.js";
import { formulaOf } from "./changes/view.js";
import { listOf } from "./changes/words.js";
import { findingsUnder, type Listing } from "./listing.js";
import { EMPTY } from "./solve/solution.js";
import type { SchemaPair, DocumentKind } from "./subject.js";

export function notesOn(comparison: SchemaPair, shared: DocumentKind[], listing: Listing): string[] {
  return [...emptied(comparison), ...unseenChanges(comparison, shared, listing), ...uncheckedFormats(comparison)];
}

/** The keys of the root and of each named definition, in the old version and the new. */
function counterparts({ sides: [before, after], namesakes }: SchemaPair): [string, string][] {
  const pairs = [[before.bundle.root, after.bundle.root], ...namesakes];
  return pairs.filter((pair): pair is [string, string] => !pair.includes(undefined));
}

/** Seldom meant: the usual cause is a required property that a closed object does not declare. */
function emptied(comparison: SchemaPair): string[] {
  const { sides, solve } = comparison;
  const names = counterparts(comparison).flatMap((keys) => {
    const [was, is] = [definitionOf(sides[0], keys[0]), definitionOf(sides[1], keys[1])];
    const [old, now] = [formulaOf([was]), formulaOf([is])];
    if (old === now || is.schema === false || solve(now) !== EMPTY || solve(old) === EMPTY) return [];
    return [is.place.name === "" ? "the document" : code(is.place.name)];
  });
  return names.length === 0 ? [] : [`No value at all is valid now for ${listOf([...new Set(names)], "and")}.`];
}

/** Definitions can change without effect: nothing uses them, or a wider branch beside them takes the same values. */
function unseenChanges({ sides }: SchemaPair, shared: DocumentKind[], { changes }: Listing): string[] {
  if (sides.some(({ bundle, sites }) => bundle.root !== undefined && sites.get(bundle.root)!.pointer !== "")) return [];
  const listed = changes.map(({ path }) => `${path}/`);
  const findings = [...findingsUnder(shared).findings.values()].map((places) => places[0]![1].place);
  const paths = findings.map(({ side, site }) => `${side.pathOf(site)}/`);
  const names = shared.flatMap(({ definition, pair: { place } }) => {
    const home = `${place.side.pathOf(place.site)}/`;
    const isInside = (path: string): boolean => path.startsWith(home);
    return paths.some(isInside) && !listed.some(isInside) ? [definition!] : [];
  });
  if (names.length === 0) return [];
  const hint = `To compare one by itself, add ${code(`#${names[0]}`)} to the name of each file.`;
  return [`Changed, but with no effect on a whole document: ${listOf(names.map(code), "and")}. ${hint}`];
}

/** `int64` to `int32` breaks generated clients, though it checks nothing here. */
function uncheckedFormats(comparison: SchemaPair): string[] {
  const [before, after] = comparison.sides;
  const edits = counterparts(comparison).flatMap(([was, is]) =>
    partsOf(after.bundle.definitions[is]).flatMap(({ path, value }) => {
      const now = childOf(value, "unassertedFormat");
      const old = now && childOf(valueAt(before.bundle.definitions[was], path), "unassertedFormat");
      return typeof now === "string" && typeof old === "string" && old !== now ? [`${code(old)} to ${code(now)}`] : [];
    }),
  );
  if (edits.length === 0) return [];
  return [`A format that checks nothing here has changed, from ${listOf([...new Set(edits)], "and")}.`];
}
