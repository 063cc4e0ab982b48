// Faults that only a race or a crash shows, as edits to a copy of an example.
import assert from "node:assert/strict";
import type { Certificate } from "../../generated/assay/index.js";

export const NO_ROW_LOCK = [{ file: "table.ts", from: '"id = $4 FOR UPDATE"', to: '"id = $4"' }];

const NO_COMMIT = { file: "tables.py", from: "            self.db.commit()\n", to: "" };
const commitAfter = (from: string): typeof NO_COMMIT => ({
  file: "adapter.py",
  from,
  to: `${from}    if store:\n        store.tables.db.commit()\n`,
});

/** The commit follows the reply at once, so only a kill within a fraction of a millisecond shows the fault. */
export const REPLY_BEFORE_COMMIT = [NO_COMMIT, commitAfter("flush=True)\n")];

/** The same fault with a window that does not depend on the machine. */
export const COMMIT_ON_NEXT_MESSAGE = [NO_COMMIT, commitAfter("request = json.loads(line)\n")];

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
