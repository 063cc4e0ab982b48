import type {
  ActionProposal as Row,
  ActionProposalDecisionCommand,
  ActionProposalLease,
  ActionProposalMutationResult,
  ClaimActionProposal,
  ExtendActionProposalLease,
  SettleActionProposal,
  SupersedeActionProposal,
} from "../../generated/action-proposals/index.js";

/** What to answer, and the row to write, if any. */
export interface Change {
  status: ActionProposalMutationResult["status"];
  next?: Row;
}

export type Fence = Pick<ActionProposalLease, "token" | "generation">;

/** What each command does to one row. Nothing here waits or writes. */
export class Transitions {
  #tokens = 0;

  constructor(protected readonly clock: () => number) {}

  protected isDue(row: Row): boolean {
    return row.decision === "pending" && row.expiresAt !== null && this.clock() >= row.expiresAt;
  }

  protected isOver(lease: ActionProposalLease): boolean {
    return this.clock() >= lease.expiresAt;
  }

  protected newToken(_row: Row, _command: ClaimActionProposal): string {
    return `lease-${++this.#tokens}`;
  }

  protected deadline(leaseMs: number): number {
    return this.clock() + leaseMs;
  }

  protected updated(row: Row, fields: Partial<Row>): Row {
    return { ...row, ...fields, updatedAt: this.clock() };
  }

  protected expired(row: Row): Row {
    const decisionAudit = { actorRef: "system", via: "expiry", at: this.clock() };
    return this.updated(row, { decision: "expired", decisionAudit });
  }

  protected superseded(row: Row, command: SupersedeActionProposal): Row {
    const decisionAudit = { ...command, at: this.clock() };
    return this.updated(row, { decision: "superseded", supersededBy: command.replacementProposalId, decisionAudit });
  }

  /** What becomes of a pending row when another is created in its place. */
  protected replaced(row: Row, replacementProposalId: string): Row {
    if (this.isDue(row)) return this.expired(row);
    return this.superseded(row, { replacementProposalId, actorRef: row.actorRef, via: "replacement" });
  }

  protected replaces(one: Pick<Row, "toolName" | "replacementKey">, other: Row): boolean {
    return (
      one.toolName === other.toolName && one.replacementKey !== undefined && one.replacementKey === other.replacementKey
    );
  }

  protected decide(row: Row, { decision, ...audit }: ActionProposalDecisionCommand): Change {
    if (row.decision === decision) return { status: "unchanged" };
    if (row.decision !== "pending") return { status: row.decision === "expired" ? "expired" : "conflict" };
    if (this.isDue(row) && decision !== "expired") return { status: "expired", next: this.expired(row) };
    if (!this.isDue(row) && decision === "expired") return { status: "conflict" };
    const execution = decision === "approved" ? { status: "queued" as const, generation: 0, lease: null } : null;
    const decisionAudit = { ...audit, at: this.clock() };
    return { status: "applied", next: this.updated(row, { decision, decisionAudit, execution }) };
  }

  protected claim(row: Row, command: ClaimActionProposal): Change {
    const { execution } = row;
    const free = execution?.status === "queued" || (execution?.lease && this.isOver(execution.lease));
    if (!execution || !free) return { status: "conflict" };
    const generation = execution.generation + 1;
    const token = this.newToken(row, command);
    const lease = { token, generation, workerId: command.workerId, expiresAt: this.deadline(command.leaseMs) };
    return { status: "applied", next: this.updated(row, { execution: { status: "executing", generation, lease } }) };
  }

  protected fenced(row: Row, fence: Fence, change: (lease: ActionProposalLease) => Row["execution"]): Change {
    const lease = row.execution?.lease;
    if (!lease || lease.token !== fence.token || lease.generation !== fence.generation) return { status: "conflict" };
    if (this.isOver(lease)) return { status: "expired" };
    return { status: "applied", next: this.updated(row, { execution: change(lease) }) };
  }

  protected extend(row: Row, command: ExtendActionProposalLease): Change {
    return this.fenced(row, command, (lease) => ({
      status: "executing",
      generation: lease.generation,
      lease: { ...lease, expiresAt: Math.max(lease.expiresAt, this.deadline(command.leaseMs)) },
    }));
  }

  protected settle(row: Row, command: SettleActionProposal): Change {
    const { token: _token, ui: _ui, text: _text, ...outcome } = command;
    return this.fenced(row, command, () => ({ ...outcome, lease: null }));
  }

  protected supersede(row: Row, replacement: Row, command: SupersedeActionProposal): Change {
    if (row.id === replacement.id || !this.replaces(replacement, row)) return { status: "conflict" };
    if (row.supersededBy === replacement.id) return { status: "unchanged" };
    if (row.decision !== "pending") return { status: "conflict" };
    if (this.isDue(row)) return { status: "expired", next: this.expired(row) };
    return { status: "applied", next: this.superseded(row, command) };
  }
}
