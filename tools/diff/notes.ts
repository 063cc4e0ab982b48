/** Edits that no validator can see, but that a reader of "compatible" would want to know of. */
import { childOf, valueAt } from "../json/value.js";
import { partsOf } from "../json/walk.js";
import { code } from "./changes/place.js";
import { listOf } from "./changes/words.js";
import { findingsUnder, type Listing } from "./listing.js";
import type { Comparison, Subject } from "./subject.js";

export function notesOn(comparison: Comparison, shared: Subject[], listing: Listing): string[] {
  return [...unseenChanges(comparison, shared, listing), ...uncheckedFormats(comparison), ...movedParams(comparison)];
}

/** Definitions can change without effect: nothing uses them, or a wider branch beside them takes the same values. */
function unseenChanges({ sides }: Comparison, shared: Subject[], { changes }: Listing): string[] {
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
function uncheckedFormats({ sides: [before, after] }: Comparison): string[] {
  const keys = [...before.named].map(([name, key]) => [key, after.named.get(name)]);
  const edits = [[before.bundle.root, after.bundle.root], ...keys].flatMap(([was, is]) =>
    was === undefined || is === undefined
      ? []
      : partsOf(after.bundle.definitions[is]).flatMap(({ path, value }) => {
          const now = childOf(value, "unassertedFormat");
          const old = now && childOf(valueAt(before.bundle.definitions[was], path), "unassertedFormat");
          return typeof now === "string" && typeof old === "string" && old !== now
            ? [`${code(old)} to ${code(now)}`]
            : [];
        }),
  );
  if (edits.length === 0) return [];
  return [`A format that checks nothing here has changed, from ${listOf([...new Set(edits)], "and")}.`];
}

function movedParams({ sides: [before, after] }: Comparison): string[] {
  return [...(after.operations ?? [])].flatMap(([operation, { params }]) => {
    const names = before.operations?.get(operation)?.params.map(({ name }) => name) ?? [];
    const moved = params.flatMap(({ name }, index) => ([-1, index].includes(names.indexOf(name)) ? [] : [code(name)]));
    if (moved.length === 0) return [];
    const warning = "Parameters go by position, so an old caller's values now mean something else.";
    return [`In ${code(operation)}, ${listOf(moved, "and")} moved. ${warning}`];
  });
}
