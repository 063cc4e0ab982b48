/** Which definition of the new version is which of the old. */
import { remembered } from "../json/memo.js";
import { partsOf } from "../json/walk.js";
import { pascalCase } from "../schema/names.js";
import type { NamedDefinition, Version } from "./version.js";

/** From the surest to the loosest, so that `a.json#Id` is not taken for `b.json#Id`, nor `user_id` for `userId`. */
const IDENTITIES: ((named: NamedDefinition, version: Version) => string)[] = [
  ({ name, site }, { pathOf }) => pathOf({ ...site, pointer: "" }) + (site.pointer === "" ? "" : ` ${name}`),
  ({ name }) => name,
  ({ name }) => pascalCase(name),
];

/** The old and the new key of each definition that both versions give one name, in the new version's order. */
export function namesakesOf(before: Version, after: Version): [was: string, is: string][] {
  const left = new Set(before.named);
  const found = new Map<NamedDefinition, string>();
  for (const identity of IDENTITIES) {
    const olds = new Map([...left].reverse().map((it) => [identity(it, before), it]));
    for (const named of after.named) {
      const old = found.has(named) ? undefined : olds.get(identity(named, after));
      if (old && left.delete(old)) found.set(named, old.key);
    }
  }
  return after.named.flatMap((it) => (found.has(it) ? [[found.get(it)!, it.key]] : []));
}

interface Sketch {
  key: string;
  /** Each scalar in it, with its path. */
  leaves: Set<string>;
  tags: Map<string, unknown>;
  /** The paths that refer to it. A place in a list says nothing, as branches can be reordered. */
  uses: Set<string>;
}

/** Of each definition that the other version lacks. */
function sketchesOf({ bundle }: Version, other: Version): Sketch[] {
  const keys = Object.keys(bundle.definitions).filter((key) => !other.sites.has(key));
  const sketches = new Map<unknown, Sketch>(
    keys.map((key) => [key, { key, leaves: new Set(), tags: new Map(), uses: new Set() }]),
  );
  for (const [key, schema] of keys.length > 0 ? Object.entries(bundle.definitions) : [])
    for (const { path, value } of partsOf(schema)) {
      const route = path.filter((it) => typeof it === "string");
      if (path.at(-1) === "$ref") {
        if (route.length === path.length) sketches.get(value)?.uses.add(route.join("/"));
      } else if (typeof value !== "object") sketches.get(key)?.leaves.add(`${route.join("/")}=${String(value)}`);
      if (path.length === 3 && path[2] === "const") sketches.get(key)?.tags.set(route.join("/"), value);
    }
  return [...sketches.values()];
}

function likeness(a: Sketch, b: Sketch): number {
  let shared = 0;
  for (const leaf of a.leaves) if (b.leaves.has(leaf)) shared++;
  if (shared === 0) return 0;
  const share = shared / Math.max(a.leaves.size, b.leaves.size);
  for (const use of a.uses) if (b.uses.has(use)) return 1 + share;
  for (const [path, tag] of a.tags) if (b.tags.has(path) && b.tags.get(path) !== tag) return 0;
  return share;
}

/** The new key of a definition that seems to have been renamed. A wrong guess costs only clarity. */
export function renamingOf(before: Version, after: Version): (key: string) => string {
  let sketches: [Sketch[], Sketch[]] | undefined;
  const likest = (sketch: Sketch, others: Sketch[]): Sketch | undefined =>
    others
      .map((other) => ({ other, score: likeness(sketch, other) }))
      .reduce<{ other?: Sketch; score: number }>((a, b) => (b.score > a.score ? b : a), { score: 0.49 }).other;
  const keys = new Map<string, string>();
  return (key) =>
    remembered(keys, key, () => {
      if (after.sites.has(key)) return key;
      const [gone, come] = (sketches ??= [sketchesOf(before, after), sketchesOf(after, before)]);
      const was = gone.find((it) => it.key === key)!;
      const is = likest(was, come);
      return is && likest(is, gone) === was ? is.key : key;
    });
}
