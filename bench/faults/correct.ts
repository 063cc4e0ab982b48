import { isDeepStrictEqual } from "node:util";
import type {
  ActionProposal as Row,
  ActionProposalCursor as Cursor,
  ActionProposalDecisionCommand,
  ActionProposalMutationResult as Mutation,
  ActionProposalScope as Scope,
  ClaimActionProposal,
  CreateActionProposal as Payload,
  CreateActionProposalResult as Creation,
  ExtendActionProposalLease,
  Implementation,
  ListActionProposals,
  SettleActionProposal,
  SupersedeActionProposal,
} from "../../generated/action-proposals/index.js";
import { copy, Locks, Table } from "./table.js";
import { type Change, Transitions } from "./transitions.js";

export function payloadOf(row: Row): Payload {
  const { decision, decisionAudit, execution, supersededBy, createdAt, updatedAt, ...payload } = row;
  return payload;
}

/** A correct store. Its steps are small methods, so that a fault is a subclass that gets one of them wrong. */
export class Store extends Transitions implements Implementation {
  protected readonly table = new Table();
  protected readonly locks = new Locks();

  async createActionProposal(input: Payload): Promise<Creation> {
    const payload = this.accept(input);
    return this.lockFamily(payload, () => this.insert(payload, []));
  }

  async createReplacingActionProposal(input: Payload): Promise<Creation> {
    const payload = this.accept(input);
    return this.lockFamily(payload, async () => this.insert(payload, await this.siblings(payload)));
  }

  async getActionProposal(scope: Scope, id: string): Promise<Row | null> {
    return (await this.find(scope, id)) ?? null;
  }

  async listActionProposals(scope: Scope, query: ListActionProposals = {}): Promise<Row[]> {
    const limit = this.limitOf(query);
    return this.table.select((rows) =>
      rows
        .filter((row) => this.inScope(row, scope) && this.matches(row, query))
        .sort((one, other) => this.compare(one, other))
        .slice(0, limit),
    );
  }

  async decideActionProposal(scope: Scope, id: string, command: ActionProposalDecisionCommand): Promise<Mutation> {
    return this.mutate(scope, id, (row) => this.decide(row, command));
  }

  async claimActionProposal(scope: Scope, id: string, command: ClaimActionProposal): Promise<Mutation> {
    this.checkLeaseMs(command.leaseMs);
    return this.mutate(scope, id, (row) => this.claim(row, command));
  }

  async extendActionProposalLease(scope: Scope, id: string, command: ExtendActionProposalLease): Promise<Mutation> {
    this.checkLeaseMs(command.leaseMs);
    return this.mutate(scope, id, (row) => this.extend(row, command));
  }

  async settleActionProposal(scope: Scope, id: string, command: SettleActionProposal): Promise<Mutation> {
    return this.mutate(scope, id, (row) => this.settle(row, command));
  }

  async supersedeActionProposal(scope: Scope, id: string, command: SupersedeActionProposal): Promise<Mutation> {
    // Only its payload matters, which never changes, so it needs no lock.
    const replacement = await this.find(scope, command.replacementProposalId);
    if (!replacement) return { status: "not_found" };
    return this.mutate(scope, id, (row) => this.supersede(row, replacement, command));
  }

  protected accept(input: Payload): Payload {
    if ([input.id, input.tenantRef ?? "", input.actorRef, input.threadId].some((name) => this.isTooLong(name)))
      throw new RangeError("An id or scope string has at most 255 units.");
    return copy(input);
  }

  protected isTooLong(name: string): boolean {
    return name.length > 255;
  }

  protected checkLeaseMs(leaseMs: number): void {
    if (!Number.isSafeInteger(leaseMs) || leaseMs < 1 || this.clock() + leaseMs > Number.MAX_SAFE_INTEGER)
      throw new RangeError("leaseMs must be a positive safe integer.");
  }

  protected limitOf({ limit = 100 }: ListActionProposals): number {
    if (!Number.isInteger(limit) || limit < 1 || limit > 1000) throw new RangeError("limit must be from 1 to 1000.");
    return limit;
  }

  protected inScope(row: Scope, scope: Scope): boolean {
    return row.tenantRef === scope.tenantRef && row.actorRef === scope.actorRef && row.threadId === scope.threadId;
  }

  protected samePayload(stored: Payload, given: Payload): boolean {
    return isDeepStrictEqual(stored, given);
  }

  protected compare(one: Cursor, other: Cursor): number {
    return one.createdAt - other.createdAt || Number(one.id > other.id) - Number(one.id < other.id);
  }

  protected matches(row: Row, { decision, after }: ListActionProposals): boolean {
    return (!decision || row.decision === decision) && (!after || this.compare(row, after) > 0);
  }

  protected async find(scope: Scope, id: string): Promise<Row | undefined> {
    const row = await this.table.read(id);
    return row && this.inScope(row, scope) ? row : undefined;
  }

  /** The pending rows that this payload would replace. */
  protected async siblings(payload: Payload): Promise<Row[]> {
    if (payload.replacementKey === undefined) return [];
    return this.table.select((rows) =>
      rows.filter((row) => row.decision === "pending" && this.inScope(row, payload) && this.replaces(payload, row)),
    );
  }

  /** Row locks cannot keep out a sibling that does not exist yet. */
  protected lockFamily(payload: Payload, work: () => Promise<Creation>): Promise<Creation> {
    const { tenantRef, actorRef, threadId, toolName, replacementKey } = payload;
    if (replacementKey === undefined) return work();
    return this.locks.hold(JSON.stringify([tenantRef, actorRef, threadId, toolName, replacementKey]), work);
  }

  protected lockName(_scope: Scope, id: string): string {
    return `row ${id}`;
  }

  protected insert(payload: Payload, siblings: Row[]): Promise<Creation> {
    const names = [payload, ...siblings].map(({ id }) => this.lockName(payload, id));
    return this.locks.holdAll(names, async () => {
      const existing = await this.table.read(payload.id);
      if (existing) return this.repeat(existing, payload);
      const replaced = (await this.stillPending(siblings)).map((row) => this.replaced(row, payload.id));
      const proposal = this.created(payload);
      await this.commit([proposal, ...replaced]);
      return { status: "created", proposal };
    });
  }

  protected created(payload: Payload): Row {
    const now = this.clock();
    return { ...payload, decision: "pending", decisionAudit: null, execution: null, createdAt: now, updatedAt: now };
  }

  protected repeat(existing: Row, payload: Payload): Creation {
    if (!this.inScope(existing, payload)) return { status: "conflict" };
    return { status: this.samePayload(payloadOf(existing), payload) ? "unchanged" : "conflict", proposal: existing };
  }

  /** They were found before they were locked. */
  protected async stillPending(siblings: Row[]): Promise<Row[]> {
    if (siblings.length === 0) return [];
    const ids = new Set(siblings.map(({ id }) => id));
    return this.table.select((rows) => rows.filter((row) => ids.has(row.id) && row.decision === "pending"));
  }

  protected mutate(scope: Scope, id: string, change: (row: Row) => Change): Promise<Mutation> {
    return this.locks.hold(this.lockName(scope, id), () => this.readAndWrite(scope, id, change));
  }

  protected async readAndWrite(scope: Scope, id: string, change: (row: Row) => Change): Promise<Mutation> {
    const row = await this.find(scope, id);
    if (!row) return { status: "not_found" };
    const { status, next } = change(row);
    if (next) await this.commit([next]);
    return { status, proposal: next ?? row };
  }

  protected commit(rows: Row[]): Promise<void> {
    return this.table.write(rows.map((row) => this.stored(row)));
  }

  /** The row as the table is to keep it. */
  protected stored(row: Row): Row {
    return copy(row);
  }
}
