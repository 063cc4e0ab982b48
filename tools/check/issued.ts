import { fingerprint, mixed } from "../json/fingerprint.js";
import { demandOf, groupOf } from "../model/placeholder.js";
import type { Binding } from "./match.js";

/** How far back a chosen value is compared with earlier ones, at least. It bounds the memory of a long log. */
const REMEMBERED_VALUES = 10_000;

/** The values that the implementation has chosen along one order of calls, latest first. Orders share their past. */
export interface Issued {
  /** The value, with the group in which it must be new. */
  readonly name: string;
  readonly placeholder: string;
  /** Undefined for an increasing value that has been made and not yet shown. */
  readonly value: unknown;
  /** For an increasing value: its series, its place in it, and whether it was shown only after later ones were made. */
  readonly series: { name: string; rank: number; isLate: boolean } | undefined;
  readonly serial: number;
  /** How many come before it in its own list. */
  readonly depth: number;
  /** Of all the names so far, in any order. */
  readonly hash: number;
  previous: Issued | undefined;
}

/** Every value that any order has bound, so that a value which is new to all of them costs one look-up. */
export class IssuedValues {
  private serial = 0;
  private recent = new Map<string, { serial: number; owner: unknown }>();
  private older = this.recent;
  private readonly cuts: Issued[] = [];
  /** Whose calls are being judged, where keys are judged apart. */
  owner: unknown;
  /** Another owner that has bound a value which this one has too. */
  otherOwner: unknown;

  /** What has been issued after these too, or the first that cannot be. */
  bind(issued: Issued | undefined, bindings: readonly Binding[]): { issued?: Issued; refused?: Binding } {
    for (const binding of bindings) {
      const { placeholder, value } = binding;
      const demand = demandOf(placeholder);
      const text =
        typeof value === "object" ? `${fingerprint(value)}` : `${typeof value === "string" ? '"' : ""}${value}`;
      const name = `${demand === "new" ? groupOf(placeholder) : placeholder} ${text}`;
      const series = demand === "increasing" ? this.seriesOf(placeholder, issued) : undefined;
      for (const link of this.since(series?.name ?? name, issued)) {
        if (link.placeholder === placeholder) continue;
        if (demand === "new" && link.name === name) return { refused: binding };
        if (!series || link.series?.name !== series.name || link.value === undefined || value === undefined) continue;
        const [lower, higher] = (
          link.series.rank < series.rank ? [link.value, value] : [value, link.value]
        ) as number[];
        if (!((lower as number) < (higher as number))) return { refused: binding };
        if (link.series.rank < series.rank && !link.series.isLate) break;
      }
      issued = this.extend(issued, series ? `${name} ${series.rank}` : name, binding, series);
    }
    return { issued };
  }

  private seriesOf(placeholder: string, issued: Issued | undefined): NonNullable<Issued["series"]> {
    const name = `series ${groupOf(placeholder)}`;
    let rank: number | undefined;
    for (const link of this.since(name, issued)) {
      if (link.series && link.placeholder === placeholder) return { ...link.series, isLate: true };
      if (link.series?.name === name && !link.series.isLate) rank ??= link.series.rank + 1;
      if (rank !== undefined && !this.firstOf(placeholder)) break;
    }
    return { name, rank: rank ?? 0, isLate: false };
  }

  /** The links back to the first time that any order had this name. */
  private *since(name: string, issued: Issued | undefined): Iterable<Issued> {
    const first = this.firstOf(name)?.serial ?? Infinity;
    for (let link = issued; link && link.serial >= first; link = link.previous) yield link;
  }

  private extend(
    previous: Issued | undefined,
    name: string,
    { placeholder, value }: Binding,
    series: Issued["series"],
  ): Issued {
    const serial = ++this.serial;
    this.register(series?.name ?? name);
    if (value === undefined) this.register(placeholder);
    const hash = ((previous?.hash ?? 0) + mixed(fingerprint(name))) | 0;
    const link = { name, placeholder, value, series, serial, depth: (previous?.depth ?? -1) + 1, hash, previous };
    if (link.depth % 64 === 0) this.cuts.push(link);
    return link;
  }

  private register(name: string): void {
    const first = this.firstOf(name) ?? { serial: this.serial, owner: this.owner };
    if (first.owner !== this.owner) this.otherOwner = first.owner;
    if (this.recent.set(name, first).size <= REMEMBERED_VALUES) return;
    // Cutting a list here and there is enough to let its old part go.
    const isKept = ({ serial }: Issued): boolean => serial >= this.serial - 2 * REMEMBERED_VALUES;
    for (const link of this.cuts.splice(0, this.cuts.findIndex(isKept))) link.previous = undefined;
    [this.older, this.recent] = [this.recent, new Map()];
  }

  private firstOf(name: string): { serial: number; owner: unknown } | undefined {
    return this.recent.get(name) ?? this.older.get(name);
  }
}

/** The placeholders that were bound after `earlier`, with their values. */
export function boundSince(issued: Issued | undefined, earlier: Issued | undefined): [string, unknown][] {
  const bound: [string, unknown][] = [];
  for (let link = issued; link && link !== earlier; link = link.previous)
    if (link.value !== undefined) bound.push([link.placeholder, link.value]);
  return bound;
}
