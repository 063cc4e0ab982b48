import { Random } from "../json/random.js";
import { AssayError } from "../io/error.js";
import { preview } from "../json/value.js";
import type { Bundle, Schema } from "../schema/bundle.js";
import { SMALLEST } from "./draw/draw.js";
import { samplerOf } from "./draw/sampler.js";
import { requiredKeys, schemasAtIndex, schemasAtKey, sizeRange } from "../logic/alternative.js";
import { ARRAY, OBJECT } from "../logic/kinds.js";
import { spaceOf } from "../logic/space.js";

export type PlaceOf = (key: string) => string;

/** Follows the required keys and items that can have no value, to the innermost one. */
export function noValueError(bundle: Bundle, key: string, placeOf: PlaceOf): AssayError {
  const { of } = spaceOf(bundle);
  const isEmpty = (schemas: Schema[]): boolean => samplerOf(bundle)(schemas)(new Random(0), SMALLEST) === undefined;
  const seen = new Set<unknown>();
  let [schemas, path, definition] = [[bundle.definitions[key] as Schema], "", key];
  for (;;) {
    for (const schema of schemas) if (typeof schema === "object") definition = schema.$ref ?? definition;
    const where = `${placeOf(definition)}: found no valid value${path && ` for ${path}`}`;
    const alternative = of(schemas);
    if (seen.has(alternative)) return new AssayError(`${where}, which must contain itself without end.`);
    seen.add(alternative);
    const members: [string | number, Schema[]][] = [];
    if (alternative?.kinds === OBJECT)
      for (const name of requiredKeys(alternative)) members.push([name, schemasAtKey(alternative, name)]);
    if (alternative?.kinds === ARRAY && sizeRange(alternative, "Items").min > 0)
      members.push([0, schemasAtIndex(alternative, 0)]);
    const empty = members.find(([, member]) => isEmpty(member));
    if (!empty) {
      const shown = schemas.map((it) => (typeof it === "object" && it.$ref ? bundle.definitions[it.$ref] : it));
      return new AssayError(
        `${where}. It may be unsatisfiable, past a limit, or met only by values on which validators disagree: ${shown.map((it) => preview(it, 200)).join(" and ")}`,
      );
    }
    [schemas, path] = [empty[1], `${path}/${empty[0]}`];
  }
}
