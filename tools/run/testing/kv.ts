import { UnknownOutcome } from "../../targets/unknown.js";

/** The register and append profiles of kv, on a map that outlives each instance. `around` may change any call. */
export function kvStore(around = (_name, run, _args) => run(), rows = new Map<string, string>()) {
  const operations = {
    get: (key) => rows.get(key) ?? null,
    put: (key, value) => void rows.set(key, value),
    delete: (key) => rows.delete(key),
    cas: (key, expected, value) => (rows.get(key) ?? null) === expected && !!rows.set(key, value),
    append: (key, value) => void rows.set(key, (rows.get(key) ?? "") + value),
  };
  return () =>
    Object.fromEntries(
      Object.entries(operations).map(([name, run]) => [
        name,
        async (...args) => around(name, () => run(...args), args),
      ]),
    );
}

export function lose(): never {
  throw new UnknownOutcome("The reply was lost.");
}
