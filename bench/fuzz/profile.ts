import { readFileSync } from "node:fs";
import type { Profiler } from "node:inspector";

/** A sample belongs to the first of these that is anywhere on its stack. */
const PARTS: [name: string, url: RegExp][] = [
  ["the checker, with the reference's step", /\/check\//],
  ["the store", /\/examples\//],
  ["copying arguments and replies", /\/targets\//],
  ["searching the reference", /\/fuzz\/(search|moves|values|interleave)\//],
  ["bookkeeping, garbage collection and the rest", /^/],
];

/** How the time in a CPU profile divides. */
export function sharesOf(file: string): [string, number][] {
  const { nodes, samples = [] }: Profiler.Profile = JSON.parse(readFileSync(file, "utf8"));
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const partOf = new Map<number, number>();
  function visit({ id, callFrame, children = [] }: Profiler.ProfileNode, above: number): void {
    const own = PARTS.findIndex(([, url]) => url.test(callFrame.url));
    const part = Math.min(above, own);
    partOf.set(id, part);
    for (const child of children) visit(byId.get(child)!, part);
  }
  visit(nodes[0]!, PARTS.length);
  return PARTS.map(([name], part) => {
    const count = samples.filter((id) => partOf.get(id) === part).length;
    if (count === 0) throw new Error(`The profile has no sample of ${name}.`);
    return [name, count / samples.length];
  });
}
