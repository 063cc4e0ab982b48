// A connection that drops inside a transaction fails that transaction, and not the process.
import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";

const example = resolve("examples/proposals-postgres/table.ts");
const { transaction } = await import(pathToFileURL(example).href);
const pool = new (createRequire(example)("pg").Pool)();
type Database = { query(sql: string): Promise<unknown> };

await assert.rejects(
  transaction(pool, async (db: Database) => {
    await db.query("SELECT pg_terminate_backend(pg_backend_pid())").catch(() => {});
    await db.query("SELECT 1");
  }),
);
await transaction(pool, (db: Database) => db.query("SELECT 1"));
await pool.end();
console.log("A dropped connection fails only its transaction.");
