import { placeOf, type Site } from "./site.js";

/** Each message once, with the first place that earned it. A large document repeats a habit hundreds of times. */
export interface Warnings {
  add(site: Site, message: string): void;
  list(): string[];
}

export function createWarnings(): Warnings {
  const places = new Map<string, { first: Site; all: Set<string> }>();
  return {
    add(site, message) {
      if (!places.has(message)) places.set(message, { first: site, all: new Set() });
      places.get(message)!.all.add(site.source.uri + site.pointer);
    },
    list: () =>
      [...places].map(([message, { first, all }]) => {
        const more = all.size === 1 ? "" : ` The same goes for ${all.size - 1} more place${all.size > 2 ? "s" : ""}.`;
        return `${placeOf(first, "key")}: ${message}${more}`;
      }),
  };
}
