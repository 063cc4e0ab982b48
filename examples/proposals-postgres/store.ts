import { randomUUID } from "node:crypto";
import type { Pool, PoolClient } from "pg";
import type {
  ActionProposal as Proposal,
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
import * as table from "./table.js";

interface Verdict {
  status: Mutation["status"];
  change?: Partial<table.Progress>;
}

export class PostgresStore implements Implementation {
  readonly name = "proposals-postgres";
  readonly #pool: Pool;
  readonly #clock: () => number;

  constructor(pool: Pool, clock: () => number = Date.now) {
    this.#pool = pool;
    this.#clock = clock;
  }

  createActionProposal(input: Payload): Promise<Creation> {
    return this.#create(input, { replacing: false });
  }

  createReplacingActionProposal(input: Payload): Promise<Creation> {
    return this.#create(input, { replacing: true });
  }

  async getActionProposal(scope: Scope, id: string): Promise<Proposal | null> {
    checkText([scope, id]);
    return (await table.find(this.#pool, scope, id)) ?? null;
  }

  async listActionProposals(scope: Scope, { limit = 100, ...query }: Query = {}): Promise<Proposal[]> {
    checkText([scope, query]);
    checkCount("limit", limit, 1000);
    return table.page(this.#pool, scope, { ...query, limit });
  }

  async decideActionProposal(scope: Scope, id: string, command: Decide): Promise<Mutation> {
    const { decision, ...audit } = command;
    return this.#mutate(scope, id, command, (proposal, now) => {
      if (proposal.decision === decision) return { status: "unchanged" };
      if (proposal.decision === "expired") return { status: "expired" };
      if (proposal.decision !== "pending") return { status: "conflict" };
      const due = isDue(proposal, now);
      if (due !== (decision === "expired")) return due ? expiry(now) : { status: "conflict" };
      const execution = decision === "approved" ? ({ status: "queued", generation: 0, lease: null } as const) : null;
      return applied(now, { decision, decisionAudit: { ...audit, at: now }, execution });
    });
  }

  async claimActionProposal(scope: Scope, id: string, command: Claim): Promise<Mutation> {
    checkCount("leaseMs", command.leaseMs, Number.MAX_SAFE_INTEGER);
    return this.#mutate(scope, id, command, ({ execution }, now) => {
      const abandoned = execution?.lease && now >= execution.lease.expiresAt;
      if (!execution || !(execution.status === "queued" || abandoned)) return { status: "conflict" };
      const generation = execution.generation + 1;
      const lease = { token: randomUUID(), generation, workerId: command.workerId, expiresAt: now + command.leaseMs };
      return applied(now, { execution: { status: "executing", generation, lease } });
    });
  }

  async extendActionProposalLease(scope: Scope, id: string, command: Extend): Promise<Mutation> {
    checkCount("leaseMs", command.leaseMs, Number.MAX_SAFE_INTEGER);
    return this.#asHolder(scope, id, command, (lease, now) => ({
      status: "executing",
      generation: lease.generation,
      lease: { ...lease, expiresAt: Math.max(lease.expiresAt, now + command.leaseMs) },
    }));
  }

  async settleActionProposal(scope: Scope, id: string, command: Settle): Promise<Mutation> {
    const { token, ui, text, ...settlement } = command;
    return this.#asHolder(scope, id, command, () => ({ ...settlement, lease: null }));
  }

  async supersedeActionProposal(scope: Scope, id: string, command: Supersede): Promise<Mutation> {
    return this.#mutate(scope, id, command, async (proposal, now, db) => {
      // Only its payload matters, which never changes, so it needs no lock.
      const next = await table.find(db, scope, command.replacementProposalId);
      if (!next) return { status: "not_found" };
      const sharesKey = next.replacementKey !== undefined && next.replacementKey === proposal.replacementKey;
      if (next.id === id || next.toolName !== proposal.toolName || !sharesKey) return { status: "conflict" };
      if (proposal.supersededBy === next.id) return { status: "unchanged" };
      return proposal.decision === "pending" ? supersession(proposal, command, now) : { status: "conflict" };
    });
  }

  async #create(input: Payload, { replacing }: { replacing: boolean }): Promise<Creation> {
    checkText(input);
    if ([input.id, input.tenantRef, input.actorRef, input.threadId].some((name) => name && name.length > 255))
      throw new RangeError("An id or scope string has at most 255 UTF-16 units");
    return table.transaction(this.#pool, async (db) => {
      const hasKey = input.replacementKey !== undefined;
      if (hasKey) await table.lockReplacementKey(db, input);
      const now = this.#clock();
      const progress = { decision: "pending", decisionAudit: null, execution: null, updatedAt: now } as const;
      if (!(await table.insert(db, input, progress))) {
        if (!(await table.hasPayload(db, input))) return { status: "conflict" };
        return { status: "unchanged", proposal: await table.find(db, input, input.id) };
      }
      const command = { replacementProposalId: input.id, actorRef: input.actorRef, via: "replacement" };
      for (const rival of replacing && hasKey ? await table.lockPendingRivals(db, input) : [])
        await table.update(db, rival.id, supersession(rival, command, now).change);
      return { status: "created", proposal: { ...input, ...progress, createdAt: now } };
    });
  }

  /** Judges a command against the locked row, and writes what it changes. */
  #mutate(
    scope: Scope,
    id: string,
    command: object,
    judge: (proposal: Proposal, now: number, db: PoolClient) => Verdict | Promise<Verdict>,
  ): Promise<Mutation> {
    checkText([scope, id, command]);
    return table.transaction(this.#pool, async (db) => {
      const proposal = await table.findAndLock(db, scope, id);
      if (!proposal) return { status: "not_found" };
      const { status, change } = await judge(proposal, this.#clock(), db);
      if (change) await table.update(db, id, change);
      return status === "not_found" ? { status } : { status, proposal: { ...proposal, ...change } };
    });
  }

  #asHolder(
    scope: Scope,
    id: string,
    command: Extend | Settle,
    next: (lease: Lease, now: number) => Proposal["execution"],
  ): Promise<Mutation> {
    return this.#mutate(scope, id, command, ({ execution }, now) => {
      const lease = execution?.lease;
      if (lease?.token !== command.token || lease.generation !== command.generation) return { status: "conflict" };
      return now >= lease.expiresAt ? { status: "expired" } : applied(now, { execution: next(lease, now) });
    });
  }
}

function checkCount(name: string, value: number, most: number): void {
  if (!Number.isInteger(value) || value < 1 || value > most)
    throw new RangeError(`${name} must be an integer from 1 to ${most}`);
}

/** PostgreSQL holds no NUL, and the driver would silently turn a lone surrogate into U+FFFD. */
function checkText(value: unknown): void {
  if (typeof value === "string" && (value.includes("\0") || /\p{Surrogate}/u.test(value)))
    throw new RangeError("Text may hold neither NUL nor a lone surrogate");
  if (typeof value === "object" && value !== null) Object.entries(value).flat().forEach(checkText);
}

const isDue = ({ expiresAt }: Proposal, now: number): boolean => expiresAt !== null && now >= expiresAt;

const applied = (now: number, change: Partial<table.Progress>): Required<Verdict> => ({
  status: "applied",
  change: { ...change, updatedAt: now },
});

const expiry = (now: number): Required<Verdict> => ({
  status: "expired",
  change: { decision: "expired", decisionAudit: { actorRef: "system", via: "expiry", at: now }, updatedAt: now },
});

function supersession(proposal: Proposal, command: Supersede, now: number): Required<Verdict> {
  if (isDue(proposal, now)) return expiry(now);
  const supersededBy = command.replacementProposalId;
  return applied(now, { decision: "superseded", supersededBy, decisionAudit: { ...command, at: now } });
}
