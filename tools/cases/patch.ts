import type { Patch } from "../../generated/assay/index.js";
import { suggest } from "../io/suggest.js";
import { childOf, isObject, jsonEqual, type Path, preview, valueAt, withValueAt } from "../json/value.js";
import { CaseMistake, within } from "./mistake.js";

export function pathOf(path: string | Path): Path {
  if (typeof path !== "string") return path;
  return path === "" ? [] : path.split(".");
}

/** Throws unless `path` exists in `value`. With `canAdd`, its last key need not. */
export function checkPath(value: unknown, path: Path, canAdd = false): void {
  let parent = value;
  for (const [depth, key] of path.entries()) {
    const child = childOf(parent, key);
    const isLast = depth === path.length - 1;
    const isNew = Array.isArray(parent) ? String(key) === String(parent.length) : canAdd && isObject(parent);
    if (child === undefined && !(isLast && isNew)) {
      const above = depth === 0 ? "the top level" : `"${path.slice(0, depth).join(".")}"`;
      let found = `is ${preview(parent, 40)}.`;
      if (Array.isArray(parent)) found = `is a list of ${parent.length}.`;
      else if (isObject(parent)) found = `has no key "${key}".${suggest(String(key), Object.keys(parent))}`;
      throw new CaseMistake(`the path "${path.join(".")}" does not exist: ${above} ${found}`);
    }
    parent = child;
  }
}

export function applyPatches(world: unknown, patches: readonly Patch[] = []): unknown {
  return patches.reduce((patched, patch, index) => {
    const path = pathOf(patch.path);
    within(["patches", index, "path"], () => checkPath(patched, path, patch.op === "add"));
    return withValueAt(patched, path, patch.op === "remove" ? undefined : patch.value);
  }, world);
}

/** Patches that turn `base` into `world`, each as deep as it can be. */
export function patchesBetween(base: unknown, world: unknown, path: Path = []): Patch[] {
  const [from, to] = [valueAt(base, path), valueAt(world, path)];
  if (jsonEqual(from, to)) return [];
  const grown = Array.isArray(from) && Array.isArray(to) && from.length <= to.length;
  if (grown || (isObject(from) && isObject(to))) {
    const keys = new Set([...Object.keys(from as object), ...Object.keys(to as object)]);
    return [...keys].flatMap((key) => patchesBetween(base, world, [...path, key]));
  }
  const written = path.some((key) => key === "" || String(key).includes(".")) ? [...path] : path.join(".");
  if (to === undefined) return [{ path: written, op: "remove" }] as Patch[];
  return [{ path: written, value: to, ...(from === undefined && { op: "add" }) }] as Patch[];
}
