// Faults that only a race or a crash shows, as edits to a copy of an example.
import assert from "node:assert/strict";
import type { Certificate } from "../../generated/assay/index.js";

export const NO_ROW_LOCK = [{ file: "table.ts", from: '"id = $4 FOR UPDATE"', to: '"id = $4"' }];

export const REPLY_BEFORE_COMMIT = [
  { file: "tables.py", from: "            self.db.commit()\n", to: "" },
  { file: "adapter.py", from: "flush=True)\n", to: "flush=True)\n    if store:\n        store.tables.db.commit()\n" },
];

export const TWO_TRANSACTIONS = [
  {
    file: "store.py",
    from: '            if decision == "approved":\n',
    to: `            if decision == "approved":
                self.tables.db.commit()
                __import__("time").sleep(0.02)
                self.tables.db.execute("BEGIN IMMEDIATE")
`,
  },
];

/** Asserts that the generated cases of this layer failed, and says how. */
export function caught(fault: string, certificate: Certificate, layer: "concurrency" | "crash"): void {
  const result = certificate.results.find((each) => each.layer === layer && each.failure);
  assert(result?.failure && certificate.verdict === "fails", `${fault} was not caught in the ${layer} layer.`);
  console.log(`${fault}: ${result.failure.rule} fails in the ${layer} layer, in run ${result.runs}`);
}
