import { AssayError } from "../io/error.js";
import type { Json } from "../json/value.js";
import type { Bundle, Schema } from "../schema/bundle.js";
import type { Dice, Draw } from "./draw/dice.js";
import { drawerOf } from "./draw/drawer.js";
import { noValueError, type PlaceOf } from "./no-value.js";

const TRIES = 50;

/** Draws valid values of one definition, or throws with the place that has none. Nothing is worked out until then. */
export function validDraw(
  bundle: Bundle,
  key: string,
  is: (value: Json) => boolean,
  placeOf: PlaceOf = String,
): (dice: Dice) => Json {
  let draw: Draw | undefined;
  return (dice) => {
    draw ??= drawerOf(bundle)([bundle.definitions[key] as Schema]);
    for (let attempt = 0; attempt < TRIES; attempt++) {
      const value = draw(dice.refilled(), dice.between(2, 8));
      if (value === undefined) throw noValueError(bundle, key, placeOf);
      if (is(value)) return value;
    }
    throw new AssayError(`${placeOf(key)}: its validator refused ${TRIES} drawn values in a row.`);
  };
}
