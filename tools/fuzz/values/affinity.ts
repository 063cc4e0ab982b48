import { memoised, remembered } from "../../json/memo.js";
import type { Field } from "./fields.js";

const UNRELATED = 0.002;

const wordsIn = (name: string): string[] =>
  (name.match(/[A-Z]?[a-z\d]+|[A-Z]+(?![a-z])/g) ?? []).map((word) => word.toLowerCase().replace(/s$/, ""));

const describe = memoised((field: Field) => {
  const around: string[] = [];
  for (let outer = field.parent; outer; outer = outer.parent)
    around.push(...[outer.name, ...outer.definitions].flatMap(wordsIn));
  return { words: wordsIn(field.name), around, definitions: field.definitions };
});

/** Before anything has been tried: a shared definition says most, and names are a guess. */
function guess(target: Field, source: Field): number {
  const [to, from] = [describe(target), describe(source)];
  const sameName = to.words.join() === from.words.join();
  if (to.definitions.some((name) => from.definitions.includes(name))) return sameName ? 2 : 1;
  if (sameName) return 1;
  // A field that takes any name is the caller's to fill, and seldom meant for an id that the implementation gave.
  const mayBeId = source.holdsFresh && target.inventions === 0;
  if (!to.words.some((word) => from.words.includes(word))) return mayBeId ? 0.1 : UNRELATED;
  // `orderId` fits the `id` of an order, and the other way round.
  const covers = (a: typeof to, b: typeof to): boolean =>
    a.words.every((word) => b.words.includes(word) || b.around.includes(word));
  return covers(to, from) && covers(from, to) ? 1 : mayBeId ? 0.15 : 0.05;
}

interface Row {
  weights: (number | undefined)[];
  guesses: Map<Field, number>;
  credits: Map<Field, number>;
  lessons: number;
}

/** How well the values of one field suit an argument: by their schemas at first, then by what has worked. */
export class Affinity {
  private readonly rows: Row[] = [];

  /** About 1 for a good source, and near 0 for an unlikely one. */
  of(target: Field, source: Field): number {
    return this.rows[target.id]?.weights[source.id] ?? this.weigh(target, source);
  }

  /** By the id of the source, those of `of` that are known. */
  weightsOf(target: Field): readonly (number | undefined)[] {
    return this.rowOf(target).weights;
  }

  private weigh(target: Field, source: Field): number {
    const { weights, guesses, credits, lessons } = this.rowOf(target);
    while (weights.length <= source.id) weights.push(undefined);
    const guessed = remembered(guesses, source, () => guess(target, source));
    const share = (credits.get(source) ?? 0) / (lessons + 1);
    return (weights[source.id] = guessed / (1 + Math.min(lessons, 16) / 4) + 3 * share * share);
  }

  /** A call's answer depended on an argument whose value these fields had held. */
  credit(target: Field, sources: Iterable<Field>): void {
    const row = this.rowOf(target);
    row.lessons++;
    if (row.lessons < 8 || row.lessons % 8 === 0) row.weights.fill(undefined);
    for (const source of sources) row.credits.set(source, (row.credits.get(source) ?? 0) + 1);
  }

  /** A call wrote with a value here that nothing had held. */
  noteInvented(target: Field): void {
    if (target.inventions++ > 0) return;
    const row = this.rowOf(target);
    row.guesses.clear();
    row.weights.fill(undefined);
  }

  private rowOf(target: Field): Row {
    return (this.rows[target.id] ??= { weights: [], guesses: new Map(), credits: new Map(), lessons: 0 });
  }
}
