import { memoised } from "../../json/memo.js";
import { Random } from "../../json/random.js";
import { allOf } from "../../logic/alternative.js";
import type { Sampler } from "../../sample/draw/sampler.js";
import type { Field, Variant } from "./fields.js";

const POOL = 4;
const NUMBERS = /\b\d+\b/g;

export const schemasOf = memoised(({ alternative }: Variant) => alternative.parts.map(({ schema }) => schema));

/** The texts that a schema gives as examples or as its default. */
export const examplesOf = memoised(({ alternative }: Variant): unknown[] =>
  [...allOf(alternative, "examples").flat(), ...allOf(alternative, "default")].filter((it) => typeof it === "string"),
);

/** The text with other numbers in it, at their width if the field needs that. As it was if the field takes neither. */
function withNumbers(field: Field, text: string, change: (number: number, place: number) => number): string {
  const numbers = (text.match(NUMBERS) ?? []).map((digits, place) => String(change(Number(digits), place)));
  const forms = [false, true].map((isPadded) => {
    let place = 0;
    return text.replace(NUMBERS, (digits) => (numbers[place++] as string).padStart(isPadded ? digits.length : 0, "0"));
  });
  return forms.find((form) => field.accepts(form)) ?? text;
}

/** The numbers of a text that has several, as a version has, made small so that it lies near others of its kind. */
const withSmallNumbers = (field: Field, text: string, small: () => number): string =>
  (text.match(NUMBERS)?.length ?? 0) > 1 ? withNumbers(field, text, small) : text;

const poolOf = memoised((_: Variant): string[] => []);

/** One of the same few texts each time, so that calls meet, or a neighbour in which one number is one more or less. */
export function pooledText(sampler: Sampler, random: Random, field: Field, variant: Variant): string {
  const pool = poolOf(variant);
  const fixed = pool.length === 0 ? new Random(0, field.name) : undefined;
  for (let tries = 0; fixed && pool.length < POOL && tries < 4 * POOL; tries++) {
    const text = withSmallNumbers(field, sampler(schemasOf(variant))(fixed, 1) as string, () =>
      fixed.pick([1, 1, 1, 2]),
    );
    if (!pool.includes(text)) pool.push(text);
  }
  // The plainest is the likeliest.
  if (fixed) pool.sort((a, b) => a.length - b.length);
  const text = pool[random.below(random.integer(1, pool.length))] as string;
  const count = random.chance(0.3) ? (text.match(NUMBERS)?.length ?? 0) : 0;
  if (count === 0) return text;
  const [chosen, step] = [random.below(count), random.pick([-1, 1])];
  return withNumbers(field, text, (number, place) => (place === chosen ? number + step : number));
}

/** A text that is most likely new. */
export function sampledText(sampler: Sampler, random: Random, field: Field, variant: Variant): string {
  const text = sampler(schemasOf(variant))(random, 2) as string;
  return random.chance(0.7) ? withSmallNumbers(field, text, () => random.below(4)) : text;
}
