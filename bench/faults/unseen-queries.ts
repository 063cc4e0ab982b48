// The unseen faults that lie in how the table is queried: reads, caches and races.
import type {
  ActionProposal as Row,
  ActionProposalDecisionCommand as Decision,
  ActionProposalMutationResult as Mutation,
  ActionProposalScope as Scope,
  ClaimActionProposal as Claim,
  CreateActionProposal as Payload,
  CreateActionProposalResult as Creation,
  ListActionProposals as Query,
} from "../../generated/action-proposals/index.js";
import { Store } from "./correct.js";
import type { Fault } from "./fault.js";
import { copy } from "./table.js";

export const reads: Fault[] = [
  {
    name: "cursor-columns-apart",
    breaks: "A list gives the rows after its cursor: it asks for createdAt >= and id >, and loses later, lower ids.",
    Store: class extends Store {
      protected override matches(row: Row, query: Query): boolean {
        return super.matches(row, query) && (!query.after || row.id > query.after.id);
      }
    },
  },
  {
    name: "filter-lost-with-cursor",
    breaks: "A list applies both filter and cursor: the cursor's where clause overwrites the filter's.",
    Store: class extends Store {
      protected override matches(row: Row, query: Query): boolean {
        return super.matches(row, query.after ? { after: query.after } : query);
      }
    },
  },
  {
    name: "null-tenant-lists-all",
    breaks: "Every lookup uses the whole scope: a list passes a null tenant as undefined, which is no condition.",
    Store: class extends Store {
      override async listActionProposals(scope: Scope, query: Query = {}): Promise<Row[]> {
        const limit = this.limitOf(query);
        return this.table.select((rows) =>
          rows
            .filter((row) => this.inScope(row, { ...scope, tenantRef: scope.tenantRef ?? row.tenantRef }))
            .filter((row) => this.matches(row, query))
            .sort((one, other) => this.compare(one, other))
            .slice(0, limit),
        );
      }
    },
  },
  {
    name: "list-cache-misses-extension",
    breaks: "An extension moves the deadline: cached pages are dropped only when a row's state changes.",
    Store: class extends Store {
      #pages = new Map<string, Row[]>();
      override async listActionProposals(scope: Scope, query: Query = {}): Promise<Row[]> {
        this.limitOf(query);
        const pages = this.#pages;
        const key = JSON.stringify([scope, query]);
        const page = pages.get(key) ?? (await super.listActionProposals(scope, query));
        pages.set(key, page);
        return copy(page);
      }
      protected override async commit(rows: Row[]): Promise<void> {
        const state = (row?: Row) => [row?.decision, row?.execution?.status, row?.execution?.generation].join();
        const changed = rows.some((row) => state(row) !== state(this.table.rows.get(row.id)));
        await super.commit(rows);
        if (changed) this.#pages = new Map();
      }
    },
  },
  {
    name: "absence-outlives-replacing",
    breaks: "A created row is found: get remembers a miss, which create forgets and createReplacing does not.",
    Store: class extends Store {
      readonly #absent = new Set<string>();
      override async getActionProposal(scope: Scope, id: string): Promise<Row | null> {
        if (this.#absent.has(id)) return null;
        const row = await super.getActionProposal(scope, id);
        if (!this.table.rows.has(id)) this.#absent.add(id);
        return row;
      }
      override async createActionProposal(input: Payload): Promise<Creation> {
        const { id } = input;
        const reply = await super.createActionProposal(input);
        this.#absent.delete(id);
        return reply;
      }
    },
  },
];

export const races: Fault[] = [
  {
    name: "race-recovery-guarded-by-status",
    breaks: "A claim on a live lease is a conflict: the update is guarded by status alone, so two recoveries both win.",
    race: true,
    Store: class extends Store {
      override async claimActionProposal(scope: Scope, id: string, command: Claim): Promise<Mutation> {
        this.checkLeaseMs(command.leaseMs);
        const seen = await this.find(scope, id);
        if (!seen) return { status: "not_found" };
        const change = this.claim(seen, command);
        if (!change.next) return { status: change.status, proposal: seen };
        return this.mutate(scope, id, (row) =>
          row.execution?.status === seen.execution?.status ? change : { status: "conflict" },
        );
      }
    },
  },
  {
    name: "race-duplicate-key-is-unchanged",
    breaks: "Another payload or scope is a conflict: an insert that loses to the unique key is taken for a repeat.",
    race: true,
    Store: class extends Store {
      override async createActionProposal(input: Payload): Promise<Creation> {
        const payload = this.accept(input);
        const existing = await this.table.read(payload.id);
        if (existing) return this.repeat(existing, payload);
        const reply = await super.createActionProposal(payload);
        return reply.status === "created" ? reply : { status: "unchanged" };
      }
    },
  },
  {
    name: "race-lost-decision-is-conflict",
    breaks: "A decision already stored is unchanged: an update that matches no pending row is a conflict, unread.",
    race: true,
    Store: class extends Store {
      override async decideActionProposal(scope: Scope, id: string, command: Decision): Promise<Mutation> {
        const seen = await this.find(scope, id);
        if (!seen) return { status: "not_found" };
        return this.mutate(scope, id, (row) =>
          row.decision === seen.decision ? this.decide(row, command) : { status: "conflict" },
        );
      }
    },
  },
  {
    name: "race-query-builder-shared",
    breaks: "Every lookup uses its own scope: lists share one query builder, and run with the latest caller's scope.",
    race: true,
    Store: class extends Store {
      #where: Scope | undefined;
      override async listActionProposals(scope: Scope, query: Query = {}): Promise<Row[]> {
        const limit = this.limitOf(query);
        this.#where = scope;
        return this.table.select((rows) =>
          rows
            .filter((row) => this.inScope(row, this.#where ?? scope) && this.matches(row, query))
            .sort((one, other) => this.compare(one, other))
            .slice(0, limit),
        );
      }
    },
  },
];
