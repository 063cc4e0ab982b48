import { caught, COMMIT_ON_NEXT_MESSAGE, TWO_TRANSACTIONS } from "../../bench/stores/faults.js";
import { certify, patchedCopy, sqlite, SQLITE_FOLDER } from "../../bench/stores/targets.js";

const FAULTS = { "A reply before the commit": COMMIT_ON_NEXT_MESSAGE, "Two transactions": TWO_TRANSACTIONS };

for (const [fault, edits] of Object.entries(FAULTS)) {
  const target = sqlite(patchedCopy(SQLITE_FOLDER, edits));
  caught(fault, certify([...target, "--only", "crash", ...process.argv.slice(2)]), "crash");
}
