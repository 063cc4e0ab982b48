import type { DiffInput, DiffOptions } from "./diff.js";
import type { Diff } from "./result.js";

/** Says whether a change to a schema or a contract breaks anyone, as `assay diff --json` does. */
export async function diff(before: DiffInput, after: DiffInput, options?: DiffOptions): Promise<Diff> {
  return (await import("./diff.js")).diffOf(before, after, options);
}
