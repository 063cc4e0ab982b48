import { readdirSync, readFileSync } from "node:fs";
import type { Profiler } from "node:inspector";
import { join } from "node:path";

/** A sample belongs to the first of these that is anywhere on its stack. */
const PARTS: [name: string, url: RegExp][] = [
  ["the checker, with the reference's step", /\/check\//],
  ["the store", /\/examples\//],
  ["copying arguments and replies", /\/adapters\//],
  ["choosing the call", /\/fuzz\/(chooser|drawer|clock)/],
  ["bookkeeping, garbage collection and the rest", /^/],
];

/** How the busiest thread's time divides, from the files that `node --cpu-prof` wrote. */
export function sharesOf(folder: string): [string, number][] {
  const tallies = readdirSync(folder).map((name) => {
    const { nodes, samples = [] }: Profiler.Profile = JSON.parse(readFileSync(join(folder, name), "utf8"));
    const byId = new Map(nodes.map((node) => [node.id, node]));
    const partOf = new Map<number, number>();
    function visit({ id, callFrame, children = [] }: Profiler.ProfileNode, above: number): void {
      const part = Math.min(
        above,
        PARTS.findIndex(([, url]) => url.test(callFrame.url)),
      );
      if (callFrame.functionName !== "(idle)") partOf.set(id, part);
      for (const child of children) visit(byId.get(child)!, part);
    }
    visit(nodes[0]!, PARTS.length);
    const counts = PARTS.map((_, part) => samples.filter((id) => partOf.get(id) === part).length);
    return { counts, total: counts.reduce((sum, count) => sum + count) };
  });
  const { counts, total } = tallies.reduce((a, b) => (a.total > b.total ? a : b));
  return PARTS.map(([name], part) => [name, counts[part]! / total]);
}
