import { stringify } from "yaml";
import type { ShapeCase } from "../../../generated/assay/index.js";
import { invalidSamples, type Samples, validSamples } from "../../sample/sample.js";
import type { Contract } from "../../contract/contract.js";
import { AssayError } from "../../io/error.js";
import { jsonText } from "../../json/text.js";
import { isObject } from "../../json/value.js";
import type { LoadedBundle } from "../../schema/load.js";

const MOST_DEFINITIONS = 12;
const DRAWS = 12;

const sizeOf = (value: unknown): number => jsonText(value).length;

/** The shortest first. A definition that accepts everything, or nothing, has no values of one kind. */
function drawn(
  samples: (loaded: LoadedBundle, count: number, seed: number) => Samples,
  loaded: LoadedBundle,
): unknown[] {
  try {
    const distinct = new Map([...samples(loaded, DRAWS, 1)].map((value) => [jsonText(value), value]));
    return [...distinct.values()].sort((a, b) => sizeOf(a) - sizeOf(b));
  } catch (error) {
    if (error instanceof AssayError) return [];
    throw error;
  }
}

function casesOf(contract: Contract, key: string): ShapeCase[] {
  const { bundle } = contract.manifest;
  const loaded = { bundle: { ...bundle, root: key }, warnings: [], also: [], placeOf: String };
  const schema = bundle.definitions[key];
  const examples = (isObject(schema) && Array.isArray(schema.examples) ? schema.examples : []).filter((value) =>
    contract.is(key, value),
  );
  const judge = key === bundle.root ? {} : { definition: key };
  const valid = (examples.length > 0 ? examples : drawn(validSamples, loaded)).slice(0, 2);
  const placeIn = (value: unknown): string => contract.issuesOf(key, value)[0]?.path.join(".") ?? "";
  // One for each place, and a wrong field says more than a wrong type for the whole.
  const misses = [
    ...new Map(
      drawn(invalidSamples, loaded)
        .reverse()
        .map((value) => [placeIn(value), value]),
    ),
  ];
  const invalid = misses.sort(([a], [b]) => Number(a === "") - Number(b === "")).slice(0, 2);
  return [
    ...valid.map((value, i) => ({ id: `${key}-${i + 1}`, ...judge, valid: true, value })),
    ...invalid.map(([at, value], i) => ({
      id: `${key}-invalid-${i + 1}`,
      ...judge,
      valid: false,
      ...(at && { at }),
      value,
    })),
  ];
}

/** A validator can be held only to a root that accepts some values and refuses others. */
function checkRoot(loaded: LoadedBundle): void {
  validSamples(loaded, 1, 1).next();
  if (drawn(invalidSamples, loaded).length === 0)
    throw new AssayError("These schemas refuse no value. Name a definition that does, with --from file#Definition.");
}

/** A case file to start from: the schemas' own examples, or else drawn values, and near misses. */
export function shapeCasesText(contract: Contract): string {
  const { root, exported } = contract.manifest.bundle;
  const own = contract.manifest.operations
    .filter(({ answers }) => answers === "shapeCases")
    .flatMap(({ params, result }) => [result, ...params.map(({ definition }) => definition)]);
  const keys = [...new Set([...(root ? [root] : []), ...exported])].filter((key) => !own.includes(key));
  if (root !== undefined) checkRoot({ bundle: contract.manifest.bundle, warnings: [], also: [], placeOf: String });
  const shapeCases = keys.slice(0, MOST_DEFINITIONS).flatMap((key) => casesOf(contract, key));
  const note =
    "# These follow from the schemas, so they only show a change to them. Add real documents and past mistakes.";
  return `${note}\n${stringify({ shapeCases }, { aliasDuplicateObjects: false })}`;
}
