import { randomUUID } from "node:crypto";
import type {
  ActionProposal as Proposal,
  ActionProposalCursor as Cursor,
  ActionProposalDecisionCommand as Decide,
  ActionProposalLease as Lease,
  ActionProposalMutationResult as Mutation,
  ActionProposalScope as Scope,
  ClaimActionProposal as Claim,
  CreateActionProposal as Payload,
  CreateActionProposalResult as Creation,
  ExtendActionProposalLease as Extend,
  Implementation,
  ListActionProposals as Query,
  SettleActionProposal as Settle,
  SupersedeActionProposal as Supersede,
} from "../../generated/action-proposals/index.js";
import { copy, equal } from "./json.js";

type Status = Mutation["status"];

/** Every method runs to its end without waiting, which is all the locking that one process needs. */
export class MemoryStore implements Implementation {
  readonly #clock: () => number;
  readonly #byId = new Map<string, Proposal>();
  /** Each scope's proposals, in list order. */
  readonly #byScope = new Map<string, Proposal[]>();

  constructor({ clock = Date.now }: { clock?: () => number } = {}) {
    this.#clock = clock;
  }

  createActionProposal(input: Payload): Creation {
    return this.#create(input, this.#clock());
  }

  createReplacingActionProposal(input: Payload): Creation {
    const now = this.#clock();
    const result = this.#create(input, now);
    if (result.status !== "created" || input.replacementKey === undefined) return result;
    const command = { replacementProposalId: input.id, actorRef: input.actorRef, via: "replacement" };
    for (const row of this.rowsOf(input)) {
      if (row.decision === "pending" && replaces(input, row)) supersede(row, command, now);
    }
    return result;
  }

  getActionProposal(scope: Scope, id: string): Proposal | null {
    return copy(this.find(scope, id) ?? null);
  }

  listActionProposals(scope: Scope, { limit = 100, decision, after }: Query = {}): Proposal[] {
    if (!Number.isInteger(limit) || limit < 1 || limit > 1000) throw new RangeError("limit must be from 1 to 1000");
    const rows = this.rowsOf(scope);
    const page: Proposal[] = [];
    for (let index = after ? indexAfter(rows, after) : 0; index < rows.length && page.length < limit; index++) {
      const row = rows[index]!;
      if (decision === undefined || row.decision === decision) page.push(copy(row));
    }
    return page;
  }

  decideActionProposal(scope: Scope, id: string, { decision, ...audit }: Decide): Mutation {
    return this.#change(scope, id, (row, now) => {
      if (row.decision === decision) return "unchanged";
      if (row.decision !== "pending") return row.decision === "expired" ? "expired" : "conflict";
      if (isDue(row, now) && decision !== "expired") return expire(row, now);
      if (!isDue(row, now) && decision === "expired") return "conflict";
      row.decision = decision;
      row.decisionAudit = { ...audit, at: now };
      if (decision === "approved") row.execution = { status: "queued", generation: 0, lease: null };
      return applied(row, now);
    });
  }

  claimActionProposal(scope: Scope, id: string, { workerId, leaseMs }: Claim): Mutation {
    checkLeaseMs(leaseMs);
    return this.#change(scope, id, (row, now) => {
      const work = row.execution;
      if (!work || !(work.lease ? now >= work.lease.expiresAt : work.status === "queued")) return "conflict";
      const generation = work.generation + 1;
      const lease = { token: randomUUID(), generation, workerId, expiresAt: now + leaseMs };
      row.execution = { status: "executing", generation, lease };
      return applied(row, now);
    });
  }

  extendActionProposalLease(scope: Scope, id: string, command: Extend): Mutation {
    checkLeaseMs(command.leaseMs);
    return this.#underLease(scope, id, command, (_row, lease, now) => {
      lease.expiresAt = Math.max(lease.expiresAt, now + command.leaseMs);
    });
  }

  settleActionProposal(scope: Scope, id: string, command: Settle): Mutation {
    return this.#underLease(scope, id, command, (row) => {
      const { token, ui, text, ...settlement } = command;
      row.execution = { ...copy(settlement), lease: null };
    });
  }

  supersedeActionProposal(scope: Scope, id: string, command: Supersede): Mutation {
    return this.#change(scope, id, (row, now) => {
      const replacement = this.find(scope, command.replacementProposalId);
      if (!replacement) return "not_found";
      if (!replaces(replacement, row)) return "conflict";
      if (row.supersededBy === replacement.id) return "unchanged";
      return row.decision === "pending" ? supersede(row, command, now) : "conflict";
    });
  }

  #create(input: Payload, now: number): Creation {
    for (const name of [input.id, input.tenantRef ?? "", input.actorRef, input.threadId]) {
      if (name.length > 255) throw new RangeError("An id or scope string has at most 255 UTF-16 units");
    }
    const existing = this.#byId.get(input.id);
    if (existing) {
      if (!inScope(existing, input)) return { status: "conflict" };
      return { status: equal(payloadOf(existing), input) ? "unchanged" : "conflict", proposal: copy(existing) };
    }
    const row: Proposal = {
      decision: "pending",
      decisionAudit: null,
      execution: null,
      createdAt: now,
      updatedAt: now,
      ...copy(input),
    };
    this.#byId.set(row.id, row);
    const key = scopeKey(row);
    const rows = this.#byScope.get(key);
    if (rows) rows.splice(indexAfter(rows, row), 0, row);
    else this.#byScope.set(key, [row]);
    return { status: "created", proposal: copy(row) };
  }

  protected find(scope: Scope, id: string): Proposal | undefined {
    const row = this.#byId.get(id);
    return row && inScope(row, scope) ? row : undefined;
  }

  protected rowsOf(scope: Scope): Proposal[] {
    return this.#byScope.get(scopeKey(scope)) ?? [];
  }

  #change(scope: Scope, id: string, change: (row: Proposal, now: number) => Status): Mutation {
    const row = this.find(scope, id);
    if (!row) return { status: "not_found" };
    const status = change(row, this.#clock());
    return status === "not_found" ? { status } : { status, proposal: copy(row) };
  }

  #underLease(
    scope: Scope,
    id: string,
    holder: Pick<Lease, "token" | "generation">,
    change: (row: Proposal, lease: Lease, now: number) => void,
  ): Mutation {
    return this.#change(scope, id, (row, now) => {
      const lease = row.execution?.lease;
      if (!lease || lease.token !== holder.token || lease.generation !== holder.generation) return "conflict";
      if (now >= lease.expiresAt) return "expired";
      change(row, lease, now);
      return applied(row, now);
    });
  }
}

function checkLeaseMs(leaseMs: number): void {
  if (!Number.isSafeInteger(leaseMs) || leaseMs < 1) throw new RangeError("leaseMs must be a positive safe integer");
}

const scopeKey = (scope: Scope): string => JSON.stringify([scope.tenantRef, scope.actorRef, scope.threadId]);

const inScope = (row: Scope, scope: Scope): boolean =>
  row.tenantRef === scope.tenantRef && row.actorRef === scope.actorRef && row.threadId === scope.threadId;

const isDue = (row: Proposal, now: number): boolean => row.expiresAt !== null && now >= row.expiresAt;

const replaces = (next: Payload, row: Payload): boolean =>
  next.id !== row.id &&
  next.toolName === row.toolName &&
  next.replacementKey !== undefined &&
  next.replacementKey === row.replacementKey;

function payloadOf(row: Proposal): Payload {
  const { decision, decisionAudit, execution, supersededBy, createdAt, updatedAt, ...payload } = row;
  return payload;
}

/** Where the rows that stand strictly after the cursor begin. `>` on strings compares UTF-16 units. */
function indexAfter(rows: Cursor[], cursor: Cursor): number {
  let [low, high] = [0, rows.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    const { createdAt, id } = rows[middle]!;
    if (createdAt === cursor.createdAt ? id > cursor.id : createdAt > cursor.createdAt) high = middle;
    else low = middle + 1;
  }
  return low;
}

function applied(row: Proposal, now: number): Status {
  row.updatedAt = now;
  return "applied";
}

function expire(row: Proposal, now: number): Status {
  row.decision = "expired";
  row.decisionAudit = { actorRef: "system", via: "expiry", at: now };
  row.updatedAt = now;
  return "expired";
}

function supersede(row: Proposal, command: Supersede, now: number): Status {
  if (isDue(row, now)) return expire(row, now);
  row.decision = "superseded";
  row.supersededBy = command.replacementProposalId;
  row.decisionAudit = { ...command, at: now };
  return applied(row, now);
}

export default ({ clock }: { clock: () => number }): MemoryStore => new MemoryStore({ clock });
