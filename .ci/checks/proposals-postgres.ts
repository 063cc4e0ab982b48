import { caught, NO_ROW_LOCK } from "../../bench/stores/faults.js";
import { certify, patchedCopy, POSTGRES_FOLDER, withPostgres } from "../../bench/stores/targets.js";

await withPostgres(patchedCopy(POSTGRES_FOLDER, NO_ROW_LOCK), (target) =>
  caught("No row lock", certify([...target, "--only", "concurrency", ...process.argv.slice(2)]), "concurrency"),
);
