import type { Pool, PoolClient } from "pg";
import type {
  ActionProposal as Proposal,
  ActionProposalScope as Scope,
  CreateActionProposal as Payload,
  ListActionProposals as Query,
} from "../../generated/action-proposals/index.js";

/** What can happen to a proposal after its creation. */
export type Progress = Pick<Proposal, "decision" | "decisionAudit" | "execution" | "supersededBy" | "updatedAt">;
type Database = Pool | PoolClient;

export const SCHEMA = `
  CREATE TABLE IF NOT EXISTS assay_proposals (
    id bytea PRIMARY KEY,
    tenant_ref text,
    actor_ref text NOT NULL,
    thread_id text NOT NULL,
    created_at double precision NOT NULL,
    payload jsonb NOT NULL,
    progress jsonb NOT NULL
  );
  CREATE INDEX IF NOT EXISTS assay_proposals_in_order ON assay_proposals (thread_id, created_at, id)`;

const PROPOSAL = "payload || progress || jsonb_build_object('createdAt', created_at) AS proposal";
const IN_SCOPE = "tenant_ref IS NOT DISTINCT FROM $1 AND actor_ref = $2 AND thread_id = $3";

/** Big-endian UTF-16 sorts as the contract asks, which no collation does. */
const key = (id: string): Buffer => Buffer.from(id, "utf16le").swap16();
const scopeValues = (scope: Scope): unknown[] => [scope.tenantRef, scope.actorRef, scope.threadId];

async function select(db: Database, scope: Scope, rest: string, values: unknown[]): Promise<Proposal[]> {
  const sql = `SELECT ${PROPOSAL} FROM assay_proposals WHERE ${IN_SCOPE} AND ${rest}`;
  const { rows } = await db.query<{ proposal: Proposal }>(sql, [...scopeValues(scope), ...values]);
  return rows.map((row) => row.proposal);
}

export async function transaction<T>(pool: Pool, work: (db: PoolClient) => Promise<T>): Promise<T> {
  const db = await pool.connect();
  // The pool hears only idle connections, and an unheard error ends the process. The query in hand fails by itself.
  const ignore = (): void => {};
  db.on("error", ignore);
  try {
    await db.query("BEGIN");
    const result = await work(db);
    await db.query("COMMIT");
    db.off("error", ignore).release();
    return result;
  } catch (error) {
    // Closing the connection rolls back, whatever state it is in.
    db.release(true);
    throw error;
  }
}

export async function find(db: Database, scope: Scope, id: string): Promise<Proposal | undefined> {
  return (await select(db, scope, "id = $4", [key(id)]))[0];
}

/** The row lock: no one else changes this proposal until the transaction ends. */
export async function findAndLock(db: PoolClient, scope: Scope, id: string): Promise<Proposal | undefined> {
  return (await select(db, scope, "id = $4 FOR UPDATE", [key(id)]))[0];
}

export function page(db: Database, scope: Scope, { decision, after, limit }: Query): Promise<Proposal[]> {
  const rest = `($4::text IS NULL OR progress->>'decision' = $4)
    AND ($5::float8 IS NULL OR (created_at, id) > ($5, $6)) ORDER BY created_at, id LIMIT $7`;
  return select(db, scope, rest, [decision, after?.createdAt, after && key(after.id), limit]);
}

/** Row locks cannot cover a rival that is still being inserted, so rivals are created one at a time. */
export async function lockReplacementKey(db: PoolClient, payload: Payload): Promise<void> {
  const name = JSON.stringify([...scopeValues(payload), payload.toolName, payload.replacementKey]);
  await db.query("SELECT pg_advisory_xact_lock(hashtextextended($1, 0))", [name]);
}

export function lockPendingRivals(db: PoolClient, payload: Payload): Promise<Proposal[]> {
  const rest = `id <> $4 AND payload->>'toolName' = $5 AND payload->>'replacementKey' = $6
    AND progress->>'decision' = 'pending' FOR UPDATE`;
  return select(db, payload, rest, [key(payload.id), payload.toolName, payload.replacementKey]);
}

/** False if the id is taken. */
export async function insert(db: Database, payload: Payload, progress: Progress): Promise<boolean> {
  const { rowCount } = await db.query(
    "INSERT INTO assay_proposals VALUES ($4, $1, $2, $3, $5, $6, $7) ON CONFLICT DO NOTHING",
    [...scopeValues(payload), key(payload.id), progress.updatedAt, JSON.stringify(payload), JSON.stringify(progress)],
  );
  return rowCount === 1;
}

/** Equality of `jsonb` is the contract's: key order does not count. */
export async function hasPayload(db: Database, payload: Payload): Promise<boolean> {
  const rows = await select(db, payload, "id = $4 AND payload = $5", [key(payload.id), JSON.stringify(payload)]);
  return rows.length > 0;
}

export async function update(db: Database, id: string, change: Partial<Progress>): Promise<void> {
  const sql = "UPDATE assay_proposals SET progress = progress || $2 WHERE id = $1";
  await db.query(sql, [key(id), JSON.stringify(change)]);
}
