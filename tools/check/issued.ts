import { fingerprint, mixed } from "../json/fingerprint.js";
import { groupOf } from "../model/placeholder.js";
import type { Binding } from "./match.js";

/** How far back a chosen value is compared with earlier ones, at least. It bounds the memory of a long log. */
const REMEMBERED_VALUES = 50_000;

/** The values that the implementation has chosen along one order of calls, latest first. Orders share their past. */
export interface Issued {
  /** The value, with the group in which it must be new. */
  readonly name: string;
  readonly placeholder: string;
  readonly value: Binding["value"];
  readonly serial: number;
  /** Of all the names so far, in any order. */
  readonly hash: number;
  previous: Issued | undefined;
}

const nameOf = ({ placeholder, value }: Binding): string =>
  `${groupOf(placeholder)} ${typeof value === "string" ? '"' : ""}${value}`;

/** Every value that any order has bound, so that a value which is new to all of them costs one look-up. */
export class IssuedValues {
  private serial = 0;
  private recent = new Map<string, { serial: number; owner: unknown }>();
  private older = this.recent;
  private links: Issued[] = [];
  /** Whose calls are being judged, where keys are judged apart. */
  owner: unknown;
  /** Another owner that has bound a value which this one has too. */
  rival: unknown;

  /** The first binding whose value is not new in its group. */
  reusedAmong(bindings: readonly Binding[], issued: Issued | undefined): Binding | undefined {
    const names = new Map<string, string>();
    return bindings.find((binding) => {
      const name = nameOf(binding);
      if ((names.get(name) ?? binding.placeholder) !== binding.placeholder) return true;
      names.set(name, binding.placeholder);
      const since = this.firstOf(name)?.serial ?? Infinity;
      for (let link = issued; link && link.serial >= since; link = link.previous)
        if (link.name === name && link.placeholder !== binding.placeholder) return true;
      return false;
    });
  }

  extend(issued: Issued | undefined, binding: Binding): Issued {
    const name = nameOf(binding);
    const serial = ++this.serial;
    const first = this.firstOf(name) ?? { serial, owner: this.owner };
    if (first.owner !== this.owner) this.rival = first.owner;
    if (this.recent.set(name, first).size > REMEMBERED_VALUES) this.forgetOlder();
    const hash = ((issued?.hash ?? 0) + mixed(fingerprint(name))) | 0;
    const link = { name, placeholder: binding.placeholder, value: binding.value, serial, hash, previous: issued };
    if (serial % 64 === 0) this.links.push(link);
    return link;
  }

  private firstOf(name: string): { serial: number; owner: unknown } | undefined {
    return this.recent.get(name) ?? this.older.get(name);
  }

  /** Cutting a list here and there is enough to let its old part go. */
  private forgetOlder(): void {
    const [oldest] = this.older === this.recent ? [] : this.recent.values();
    const kept = this.links.findIndex(({ serial }) => serial >= (oldest?.serial ?? 0));
    for (const link of this.links.splice(0, kept)) link.previous = undefined;
    [this.older, this.recent] = [this.recent, new Map()];
  }
}

/** The placeholders that were bound after `earlier`, with their values. */
export function boundSince(issued: Issued | undefined, earlier: Issued | undefined): [string, unknown][] {
  const bound: [string, unknown][] = [];
  for (let link = issued; link && link !== earlier; link = link.previous) bound.push([link.placeholder, link.value]);
  return bound;
}
