import type { Bundle, Schema } from "../schema/bundle.js";

/** `name`, or if that is taken, `name_2`, `name_3` and so on. */
export function freeName(name: string, isTaken: (name: string) => boolean): string {
  let free = name;
  for (let copy = 2; isTaken(free); copy++) free = `${name}_${copy}`;
  return free;
}

/** Adds an exported definition to the bundle, and gives its key. */
export function define(bundle: Bundle, name: string, schema: Schema): string {
  const key = freeName(name, (each) => Object.hasOwn(bundle.definitions, each));
  bundle.definitions[key] = schema;
  bundle.exported.push(key);
  return key;
}
