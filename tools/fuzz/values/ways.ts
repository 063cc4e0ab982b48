import type { Random } from "../../json/random.js";
import type { Field } from "./fields.js";

/** The ways in which an argument gets its value. */
export const Way = {
  /** From the run's own small pools. */
  Own: 0,
  /** From the calls that this one is about. */
  Related: 1,
  /** From any earlier call. */
  Earlier: 2,
  New: 3,
  Instant: 4,
  Example: 5,
  Null: 6,
  Absent: 7,
} as const;
export type Way = (typeof Way)[keyof typeof Way];
const WAYS = 8;

/** How often each way has led to success, for each field. An id that must be new is soon drawn new. */
export class Ways {
  private readonly counts: Float64Array[] = [];

  /** By the weights, and by each way's rate of success. That counts more for names: the safest amount is the dullest. */
  choose(random: Random, field: Field, weights: readonly number[]): Way {
    const counts = this.countsOf(field);
    let [chosen, total] = [0, 0];
    for (let way = 0; way < WAYS; way++) {
      if (weights[way] === 0) continue;
      const rate = ((counts[WAYS + way] as number) + 1) / ((counts[way] as number) + 2);
      const weight = (weights[way] as number) * (field.identifies ? rate * rate * rate : rate);
      if (random.fraction() * (total += weight) < weight) chosen = way;
    }
    return chosen as Way;
  }

  note(choices: readonly [Field, Way][], succeeded: boolean): void {
    for (const [field, way] of choices) {
      const counts = this.countsOf(field);
      (counts[way] as number)++;
      if (succeeded) (counts[WAYS + way] as number)++;
      // Old tries fade, since early ones were made before anything was learned.
      if ((counts[way] as number) < 200) continue;
      (counts[way] as number) /= 2;
      (counts[WAYS + way] as number) /= 2;
    }
  }

  private countsOf(field: Field): Float64Array {
    return (this.counts[field.id] ??= new Float64Array(2 * WAYS));
  }
}
