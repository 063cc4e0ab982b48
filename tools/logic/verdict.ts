/**
 * A verdict that also says whether common validators agree on it. The four are ordered, so that "and" is the least of
 * two, "or" the greatest, and "not" the mirror image.
 */
export type Verdict = number;

export const INVALID = 0;
export const DISPUTED_INVALID = 1;
export const DISPUTED_VALID = 2;
export const VALID = 3;

export function surely(holds: boolean): Verdict {
  return holds ? VALID : INVALID;
}

export function disputably(holds: boolean): Verdict {
  return holds ? DISPUTED_VALID : DISPUTED_INVALID;
}

export function opposite(verdict: Verdict): Verdict {
  return VALID - verdict;
}

export function every<T>(items: readonly T[], verdictOn: (item: T, index: number) => Verdict): Verdict {
  let least = VALID;
  for (let i = 0; i < items.length && least > INVALID; i++) least = Math.min(least, verdictOn(items[i] as T, i));
  return least;
}

/** Whether the number of verdicts that hold is within bounds, however the disputed ones are read. */
export function counted(verdicts: readonly Verdict[], min: number, max: number): Verdict {
  const atLeast = (level: Verdict): number => verdicts.filter((verdict) => verdict >= level).length;
  const [fewest, count, most] = [atLeast(VALID), atLeast(DISPUTED_VALID), atLeast(DISPUTED_INVALID)];
  if (most < min || fewest > max) return INVALID;
  return fewest >= min && most <= max ? VALID : disputably(count >= min && count <= max);
}
