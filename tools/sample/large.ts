/** The most characters, items or keys that a sample is given just to stand on a bound, unless large ones are asked for. */
const SMALL = { string: 4096, array: 100, object: 100 };

export function isLargeBound(type: keyof typeof SMALL, bound: number): boolean {
  return bound > SMALL[type];
}
