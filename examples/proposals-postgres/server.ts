import { serve } from "assay-contracts";
import pg from "pg";
import { PostgresStore } from "./store.js";
import { SCHEMA } from "./table.js";

const pool = new pg.Pool({ max: 8 });
// An idle connection that breaks is replaced; unheard, its error would end the process.
pool.on("error", (error) => console.error(error.message));
await pool.query(SCHEMA);

const { url } = await serve(
  async ({ clock }) => {
    // Every case starts empty.
    await pool.query("DELETE FROM assay_proposals");
    return new PostgresStore(pool, clock);
  },
  { port: Number(process.argv[2] ?? 8080) },
);
console.log(url);
