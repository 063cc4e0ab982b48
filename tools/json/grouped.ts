export type Group<Each> = [Each, ...Each[]];

/** Those with equal keys, in order of first appearance. Node 20 has no `Map.groupBy`. */
export function grouped<Each>(all: readonly Each[], keyOf: (each: Each) => unknown): Group<Each>[] {
  const groups = new Map<unknown, Group<Each>>();
  for (const each of all) {
    const key = keyOf(each);
    if (!groups.get(key)?.push(each)) groups.set(key, [each]);
  }
  return [...groups.values()];
}
