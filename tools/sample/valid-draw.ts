import type { Random } from "../json/random.js";
import { AssayError } from "../io/error.js";
import type { Json } from "../json/value.js";
import type { Bundle, Schema } from "../schema/bundle.js";
import type { ValueDraw } from "./draw/draw.js";
import { samplerOf } from "./draw/sampler.js";
import { noValueError, type PlaceOf } from "./no-value.js";

const TRIES = 50;

/** Draws valid values of one definition, or throws with the place that has none. Nothing is worked out until then. */
export function validDraw(
  bundle: Bundle,
  key: string,
  is: (value: Json) => boolean,
  placeOf: PlaceOf = String,
): (random: Random) => Json {
  let draw: ValueDraw | undefined;
  return (random) => {
    draw ??= samplerOf(bundle)([bundle.definitions[key] as Schema]);
    for (let attempt = 0; attempt < TRIES; attempt++) {
      const value = draw(random, random.integer(2, 8));
      if (value === undefined) throw noValueError(bundle, key, placeOf);
      if (is(value)) return value;
    }
    throw new AssayError(`${placeOf(key)}: its validator refused ${TRIES} drawn values in a row.`);
  };
}
