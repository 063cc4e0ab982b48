import { compileBundle, type CompiledBundle } from "../codegen/validators/compile.js";
import { AssayError } from "../io/error.js";
import { resourceOf } from "../schema/site.js";
import { compareApis } from "./api/compare.js";
import { hasOperations } from "./api/load.js";
import { createGraph } from "./changes/graph.js";
import { code, definitionOf } from "./changes/place.js";
import { formulaOf } from "./changes/view.js";
import { listOf } from "./changes/words.js";
import { isAmong, shapeSubjects, sharedSubjects, subjectOf, unsharedKeys, unsharedSubjects } from "./definitions.js";
import { changeOf, listChanges, type Listing } from "./listing.js";
import { TRUE, withFormulas } from "./formula/formula.js";
import { meaningsOf } from "./formula/meaning.js";
import type { Translator } from "./formula/translate.js";
import { namesakesOf, renamingOf } from "./namesakes.js";
import { notesOn } from "./notes.js";
import { operationSubjects, withMovedParams } from "./operations.js";
import { type Diff, type Direction, worstOf } from "./result.js";
import { createSolver } from "./solve/solver.js";
import type { SchemaPair, JudgedSide, DocumentKind } from "./subject.js";
import type { Version } from "./version.js";

export interface VersionDiff extends Listing {
  notes: string[];
  api?: Diff["api"];
}

function sideOf(version: Version, translator: Translator, latestKey: JudgedSide["latestKey"]): JudgedSide {
  let compiled: CompiledBundle | undefined;
  const accepts: JudgedSide["accepts"] = (key, value) => (compiled ??= compileBundle(version.bundle)).is(key)(value);
  return { ...version, ...translator, accepts, latestKey };
}

/** A client meets the schemas of an OpenAPI document only through its operations. */
function withoutComponents(version: Version): Version {
  return { ...version, named: version.named.filter(({ site }) => !resourceOf(site).dialect.isOpenApi) };
}

export function compareVersions(...versions: [Version, Version]): VersionDiff {
  const isApi = versions.some(hasOperations);
  if (isApi && versions.some(({ bundle }) => bundle.root !== undefined))
    throw new AssayError("Only one version is an OpenAPI document. Name a schema of it, as in file#Definition.");
  const [before, after] = isApi ? [withoutComponents(versions[0]), withoutComponents(versions[1])] : versions;
  return withFormulas(() => {
    const [was, is] = meaningsOf([before.bundle, after.bundle]);
    const sides = [sideOf(before, was!, renamingOf(before, after)), sideOf(after, is!, (key) => key)] as const;
    const solve = createSolver();
    const comparison = { sides, solve, namesakes: namesakesOf(before, after), graph: createGraph(sides, solve) };
    const shared = sharedSubjects(comparison);
    const { subjects, notes } = subjectsOf(comparison, shared);
    // Against a plain schema, only the definitions that the two share are compared.
    const shapes = before.operations && after.operations ? shapeSubjects(comparison) : [];
    comparison.graph.finish();
    const listed = withShapes(listChanges(subjects, solve), listChanges(shapes, solve));
    const listing = withMovedParams(comparison, withLoneRoot(comparison, listed));
    const ofSchemas = { ...listing, notes: [...notes, ...notesOn(comparison, shared, listing)] };
    if (!isApi) return ofSchemas;
    const ofApis = compareApis(comparison);
    return {
      backward: worstOf([ofApis.backward, listing.backward]),
      forward: worstOf([ofApis.forward, listing.forward]),
      changes: [...ofApis.changes, ...listing.changes],
      notes: ofSchemas.notes,
      api: { versions: [before.apis[0]?.version ?? "", after.apis[0]?.version ?? ""] },
    };
  });
}

function subjectsOf(comparison: SchemaPair, shared: DocumentKind[]): { subjects: DocumentKind[]; notes: string[] } {
  const [before, after] = comparison.sides;
  const [was, is] = [before.bundle.root, after.bundle.root];
  if (was !== undefined && is !== undefined) return { subjects: subjectOf(comparison, was, is), notes: [] };
  if (before.operations && after.operations) return { subjects: operationSubjects(comparison), notes: [] };
  if ((was ?? is ?? before.operations ?? after.operations) === undefined)
    return { subjects: [...shared, ...unsharedSubjects(comparison)], notes: [] };

  const what = (was ?? is) === undefined ? "operations" : "a root schema";
  const lone = unsharedKeys(comparison).map((keys, index) =>
    keys.map((key) => code(definitionOf(comparison.sides[index]!, key).place.name)),
  );
  if (comparison.namesakes.length === 0)
    throw new AssayError(
      `Only one version has ${what}, and they share no definition. Name one in each, as in file#Definition.`,
    );
  const left = lone.flatMap((names, index) =>
    names.length === 0
      ? []
      : [`Not compared, as only the ${index ? "new" : "old"} version has it: ${listOf(names, "and")}.`],
  );
  const note = `Only one version has ${what}, so the definitions that they share were compared.`;
  return { subjects: shared, notes: [note, ...left] };
}

/** A change to `x-root` counts where no operation meets it. An operation knows which way its values flow. */
function withShapes(listing: Listing, shapes: Listing): Listing {
  const met = new Set(listing.changes.map(({ path }) => path));
  const changes = shapes.changes.filter(({ path }) => !met.has(path));
  const answer = (direction: Direction): Listing[Direction] =>
    changes.some(({ breaks, unknown }) => breaks?.includes(direction) || unknown?.[direction])
      ? worstOf([
          listing[direction],
          changes.some(({ breaks }) => breaks?.includes(direction)) ? "breaking" : "unknown",
        ])
      : listing[direction];
  return { backward: answer("backward"), forward: answer("forward"), changes: [...listing.changes, ...changes] };
}

/**
 * Read as a schema, a file of definitions accepts anything, though it is seldom meant so. Against a root that none of
 * its definitions equals, one direction therefore stays open.
 */
function withLoneRoot({ sides, solve }: SchemaPair, listing: Listing): Listing {
  const [rooted, ...others] = sides.filter(({ bundle }) => bundle.root !== undefined);
  if (!rooted || others.length > 0) return listing;
  const [other, direction] = rooted === sides[0] ? [sides[1], "forward" as const] : [sides[0], "backward" as const];
  const root = definitionOf(rooted, rooted.bundle.root!);
  const meanings = other.named.map(({ key }) => formulaOf([definitionOf(other, key)]));
  if (isAmong(formulaOf([root]), [TRUE, ...meanings], solve)) return listing;
  const message = direction === "forward" ? "The root schema is gone." : "There is now a root schema.";
  const unknown = { [direction]: "the other version has only definitions, and none of them is the same" };
  const changes = [...listing.changes, { ...changeOf(root.place, message), unknown }];
  return { ...listing, [direction]: worstOf([listing[direction], "unknown"]), changes };
}
