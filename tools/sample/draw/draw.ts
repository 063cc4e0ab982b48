import type { Random } from "../../json/random.js";
import type { Json } from "../../json/value.js";
import type { Schema } from "../../schema/bundle.js";

/**
 * One try at a value; undefined when it came to nothing. `size` falls by one at each level of nesting, and at zero or
 * below nothing optional is drawn.
 */
export type ValueDraw = (random: Random, size: number) => Json | undefined;

/** The size that asks for the plainest value. */
export const SMALLEST = -6;

/** What an array or an object needs to draw its members. */
export interface Members {
  drawOf(schemas: readonly Schema[]): ValueDraw;
  /** How many more parts the whole value may grow by. */
  budget: { parts: number };
}
