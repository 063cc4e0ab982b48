import { Random } from "../json/random.js";
import { AssayError } from "../io/error.js";
import type { Json } from "../json/value.js";
import type { Schema } from "../schema/bundle.js";
import type { LoadedBundle } from "../schema/load.js";
import { samplerOf } from "./draw/sampler.js";
import { faultsOf } from "./faults.js";
import { type Goal, goalsOf, routesTo } from "./goals.js";
import { spaceOf } from "../logic/space.js";
import { INVALID } from "../logic/verdict.js";
import { validDraw } from "./valid-draw.js";

/** Yields the values, and then returns a sentence for each thing that they did not reach. */
export type Samples = Generator<Json, string[]>;

/** Valid values of the root. A goal that chance does not reach in time gets a value aimed at it. */
export function* validSamples({ bundle, placeOf }: LoadedBundle, count: number, seed: number, large = false): Samples {
  const key = bundle.root as string;
  const random = new Random(seed);
  const drawAny = validDraw(bundle, key, () => true, placeOf);
  drawAny(random); // A schema without values is reported before each of its goals is tried.
  const { unreached, strikeOff } = goalsOf(bundle, key);
  const tooLarge = large ? [] : [...unreached].filter((goal) => goal.isLarge);
  for (const goal of tooLarge) unreached.delete(goal);
  const goalCount = unreached.size;
  const hopeless: Goal[] = [];

  function aimed(): Json | undefined {
    for (const goal of unreached) {
      unreached.delete(goal);
      for (const { schema, depth } of routesTo(goal)) {
        const value = samplerOf(bundle)([schema], "brief")(random, depth + 3);
        if (value !== undefined) return value;
      }
      hopeless.push(goal);
    }
    return undefined;
  }

  for (let i = 0; i < count; i++) {
    // Chance reaches most goals at a fraction of the cost, so it goes first while enough values are left for the rest.
    const canWait = i < 2 * goalCount && count - i > unreached.size;
    let value = canWait ? undefined : aimed();
    if (value === undefined) value = drawAny(random);
    if (unreached.size > 0) strikeOff(value);
    yield value;
  }
  const named = ({ what, sites: [site] }: Goal): string =>
    `${what} at ${[site?.definition, ...(site?.pointer ?? [])].join("/")}`;
  return [
    ...hopeless.map((goal) => `${named(goal)}: found no value for it`),
    ...tooLarge.map((goal) => `${named(goal)}: try --large`),
    ...[...unreached].map((goal) => `${named(goal)}: try a larger -n`),
  ];
}

/** Near misses of the root: every fault once, in a shuffled order, before any comes again. */
export function* invalidSamples(
  { bundle, placeOf }: LoadedBundle,
  count: number,
  seed: number,
  large = false,
): Samples {
  const key = bundle.root as string;
  const random = new Random(seed);
  const { judge } = spaceOf(bundle);
  const all = faultsOf(bundle, key);
  const small = all.filter((fault) => !fault.isLarge);
  const faults = large || !small.some(({ resolve }) => resolve()) ? all : small;
  for (let made = 0, emptyRounds = 0; made < count; emptyRounds++) {
    if (emptyRounds > 50) throw new AssayError(`${placeOf(key)}: found no value that every validator refuses.`);
    // Recursion repeats each fault at every depth, and the copies would crowd out the others.
    for (const { path, resolve } of random.shuffled(faults).toSorted((a, b) => a.laps - b.laps)) {
      const value = resolve()?.draw(random, path.length + random.below(3));
      if (value === undefined || judge(bundle.definitions[key] as Schema, value) !== INVALID) continue;
      yield value;
      emptyRounds = 0;
      if (++made === count) break;
    }
  }
  const leftOut = faults === all ? [] : all.filter(({ isLarge, laps }) => isLarge && laps === 0);
  return [...new Set(leftOut.map(({ fault, path }) => `${fault} at /${path.join("/")}: try --large`))];
}
