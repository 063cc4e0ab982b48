import { closest, type Fault } from "./fault.js";

/** What one schema makes of one value. */
export interface BranchResult {
  faults: Fault[];
  /** The keys or indexes that the schema evaluated. */
  seen: Set<string | number>;
  /** The keys that it declares, present or not. */
  declared: string[];
  /** The patterns of the other keys that it allows. */
  patterns: string[];
  /** The keys whose values chose among its branches. */
  deciding: string[];
}

/** Of the branches that all failed, the one that the value was meant for. Equally likely ones are merged. */
export function likeliest(branches: BranchResult[], value: unknown): BranchResult {
  const isMismatch = ({ path, kind }: Fault): boolean => path.length === 0 && (kind === "type" || kind === "value");
  const fitting = branches.filter(({ faults }) => !faults.some(isMismatch));
  if (fitting.length === 0 || typeof value !== "object" || value === null) {
    const reasons = branches.map(({ faults }) => faults.find(isMismatch) ?? faults[0]!);
    // Where some branch takes values of this type, the other types are beside the point.
    const relevant = reasons.filter(({ kind }) => fitting.length === 0 || kind !== "type");
    return { ...branches[0]!, faults: [merge(relevant)] };
  }

  const scores = fitting.map((branch) => likelihood(branch, value));
  const top = scores.reduce((a, b) => Math.max(a, b));
  const tied = fitting.filter((_, index) => scores[index] === top);
  const best = tied[0]!;

  // A tag that no branch takes is the whole story: the other faults depend on what it should have been.
  for (const tag of best.faults.filter(({ kind }) => kind === "value")) {
    const rivals = fitting.map(({ faults }) => faults.filter((fault) => samePlace(fault, tag)));
    const merged = merge(rivals.flat().filter(({ kind }) => kind === "value"));
    if (rivals.every(({ length }) => length > 0) && merged.values!.length > tag.values!.length)
      return { ...best, faults: [merged], deciding: [String(tag.path[0])] };
  }

  if (tied.some(({ faults }) => faults.some((fault) => !samePlace(fault, faults[0]!)))) {
    // Where nothing tells the branches apart, only the keys that they all lack are sure to be wanted.
    const isShared = (fault: Fault): boolean =>
      fault.kind === "missing" && tied.every(({ faults }) => faults.some((other) => samePlace(other, fault)));
    const shared = best.faults.filter(isShared);
    const isUndecided = shared.length > 0 && best.faults.every(({ kind }) => kind === "missing");
    return tied.length > 1 && isUndecided ? { ...best, faults: shared } : best;
  }
  const lone = tied.map(({ faults }) => faults[0]!);
  if (lone.every((fault) => samePlace(fault, lone[0]!) && fault.kind === lone[0]!.kind))
    return { ...best, faults: [merge(lone)] };
  if (lone.every(({ kind, path }) => kind === "missing" && path.length === 1))
    return { ...best, faults: [{ ...merge(lone), path: [] }] };
  return best;
}

/** The keys that a branch knows count for it, even misspelt, and each wrong field against it: most of all a wrong constant. */
function likelihood({ faults, declared }: BranchResult, value: object): number {
  const costs = new Map<unknown, number>();
  let depth = 0;
  for (const { kind, path, values } of faults) {
    const cost = kind !== "value" || path.length > 1 ? 1 : values!.length === 1 ? 4 : 1.5;
    costs.set(path[0], Math.max(cost, costs.get(path[0]) ?? 0));
    depth = Math.max(depth, path.length);
  }
  const known = new Set(declared.filter((key) => Object.hasOwn(value, key))).size;
  const absent = declared.filter((key) => !Object.hasOwn(value, key));
  const strangers = Object.keys(value)
    .slice(0, 50)
    .filter((key) => !declared.includes(key));
  const misspelt = strangers.some((key) => closest(key, absent) !== undefined) ? 0.75 : 0;
  const cost = [...costs.values()].reduce((sum, part) => sum + part);
  return known + misspelt - cost - faults.length / 1e3 + depth / 1e6;
}

function samePlace(a: Fault, b: Fault): boolean {
  return a.path.length === b.path.length && a.path.every((key, index) => key === b.path[index]);
}

function merge(faults: Fault[]): Fault {
  const kind = faults.every((fault) => fault.kind === faults[0]!.kind) ? faults[0]!.kind : "other";
  return {
    ...faults[0]!,
    kind,
    expected: faults.flatMap(({ expected }) => expected),
    values: [...new Set(faults.flatMap(({ values }) => values ?? []))],
    when: faults.every(({ when }) => when === faults[0]!.when) ? faults[0]!.when : undefined,
    typed: faults.find(({ typed }) => typed !== undefined)?.typed,
  };
}
