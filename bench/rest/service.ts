import type { Document } from "./openapi.js";

export const KINDS = [
  "response",
  "input",
  "auth",
  "create",
  "update",
  "delete",
  "paging",
  "etag",
  "idempotency",
  "race",
] as const;
export type Faults = Record<string, readonly [kind: (typeof KINDS)[number], description: string]>;

export interface Running {
  url: string;
  close(): Promise<void>;
  /** A copy of every stored item, by its path. */
  snapshot(): Record<string, unknown>;
}

export interface Service {
  document: Document;
  /** The credentials. */
  headers: Record<string, string>;
  /** Written without sight of how Assay infers rules. Each breaks the document or HTTP. */
  faults: Faults;
  /** Other behaviour that the document allows. */
  variants: Record<string, string>;
  /** With no name, the clean service. */
  start(name?: string): Promise<Running>;
}

/** The test of whether a service was started as a given fault or variant. */
export function startedAs<Table extends object>(table: Table, chosen?: string): (name: keyof Table) => boolean {
  if (chosen !== undefined && !Object.hasOwn(table, chosen))
    throw new Error(`There is no fault or variant "${chosen}".`);
  return (name) => name === chosen;
}
