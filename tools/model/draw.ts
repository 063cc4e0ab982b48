import type { Json } from "../json/value.js";

/** Seeded choices for aiming a call at the run so far. */
export interface Draw<State> {
  readonly state: State;
  readonly now: number;
  /** The `world` of the contract's own state cases, frozen. */
  readonly world: unknown;
  /** One of the items. If there is none, the draw is dropped and another is made. */
  readonly pick: <Item>(items: readonly Item[]) => Item;
  readonly chance: (probability: number) => boolean;
  /** From `min` to `max`, both included. */
  readonly integer: (min: number, max: number) => number;
  /** One of the limits or a number next to it. */
  readonly around: (...limits: number[]) => number;
  /** A name from the run's small pool for `kind`, so that calls meet. In many runs the pool's names are easily confused. */
  readonly name: (kind: string) => string;
  /** A name that this run has not used. */
  readonly newName: (kind: string) => string;
  /** Text of one UTF-16 unit less than `units`, exactly that or one more, in characters of varying width. */
  readonly textAround: (units: number) => string;
  /** Any JSON value, favouring those that storage loses or confuses. */
  readonly json: () => Json;
  /** A valid value of one of the contract's definitions, by its generated name. */
  readonly valid: <Value>(definition: string) => Value;
}
