import { copy, equal } from "../../examples/proposals-memory/json.js";
import { MemoryStore } from "../../examples/proposals-memory/store.js";
import type {
  ActionProposal as Proposal,
  ActionProposalDecisionCommand as Decide,
  ActionProposalMutationResult as Mutation,
  ActionProposalScope as Scope,
  ClaimActionProposal as Claim,
  CreateActionProposal as Payload,
  CreateActionProposalResult as Creation,
  ExtendActionProposalLease as Extend,
  ListActionProposals as Query,
  SettleActionProposal as Settle,
  SupersedeActionProposal as Supersede,
} from "../../generated/action-proposals/index.js";
import type { Takes } from "./choices.js";

/** The memory store, with the contract's "also permitted" column and its ways to show expiry. */
export class ChoosyStore extends MemoryStore {
  readonly #clock: () => number;
  readonly #takes: Takes;
  #claims = 0;

  constructor(clock: () => number, takes: Takes) {
    super({ clock });
    this.#clock = clock;
    this.#takes = takes;
  }

  override createActionProposal(input: Payload): Creation {
    return this.#created(input, () => super.createActionProposal(input));
  }

  override createReplacingActionProposal(input: Payload): Creation {
    return this.#created(input, () => super.createReplacingActionProposal(input));
  }

  override getActionProposal(scope: Scope, id: string): Proposal | null {
    const row = this.find(scope, id);
    return this.#read(scope, row ? [row] : [], () => super.getActionProposal(scope, id));
  }

  override listActionProposals(scope: Scope, query?: Query): Proposal[] {
    // Throws for a bad limit before anything expires: a refusal changes nothing.
    super.listActionProposals(scope, query);
    return this.#read(scope, this.rowsOf(scope), () => super.listActionProposals(scope, query));
  }

  override decideActionProposal(scope: Scope, id: string, command: Decide): Mutation {
    return this.#mutate(scope, id, (row) => {
      const hadExpired = row?.decision === "expired";
      const { status } = super.decideActionProposal(scope, id, command);
      return hadExpired && status === "expired" && this.#takes("decide-expired-conflicts") ? "conflict" : status;
    });
  }

  override claimActionProposal(scope: Scope, id: string, command: Claim): Mutation {
    return this.#mutate(scope, id, (row) => {
      const { status } = super.claimActionProposal(scope, id, command);
      const lease = row?.execution?.lease;
      if (status === "applied" && lease) {
        this.#claims++;
        if (this.#takes("token-is-generation")) lease.token = `${lease.generation}`;
        else if (this.#takes("counted-tokens")) lease.token = `p${this.#claims}`;
        else if (this.#takes("odd-tokens")) lease.token = ` "$é😀\\%${"x".repeat(200)}${this.#claims} `;
      }
      return row && (row.decision === "expired" || this.#isDue(row)) && this.#takes("claim-expired")
        ? "expired"
        : status;
    });
  }

  override extendActionProposalLease(scope: Scope, id: string, command: Extend): Mutation {
    return this.#mutate(scope, id, (row) => {
      const { status } = super.extendActionProposalLease(scope, id, command);
      if (status === "applied" && this.#takes("extend-exactly"))
        row!.execution!.lease!.expiresAt = this.#clock() + command.leaseMs;
      return status === "expired" && this.#takes("lease-over-conflicts") ? "conflict" : status;
    });
  }

  override settleActionProposal(scope: Scope, id: string, command: Settle): Mutation {
    return this.#mutate(scope, id, (row) => {
      const { token, ui, text, ...settlement } = command;
      if (equal(row?.execution, { ...settlement, lease: null }) && this.#takes("settle-repeat-unchanged"))
        return "unchanged";
      const { status } = super.settleActionProposal(scope, id, command);
      return status === "expired" && this.#takes("lease-over-conflicts") ? "conflict" : status;
    });
  }

  override supersedeActionProposal(scope: Scope, id: string, command: Supersede): Mutation {
    return this.#mutate(scope, id, (row) => {
      const next = this.find(scope, command.replacementProposalId);
      if (!row) return "not_found";
      if (!next) return this.#takes("missing-replacement-conflicts") ? "conflict" : "not_found";
      const sharesKey = row.replacementKey !== undefined && row.replacementKey === next.replacementKey;
      if (row === next || row.toolName !== next.toolName || !sharesKey) return "conflict";
      if (row.decision === "expired" && this.#takes("supersede-expired")) return "expired";
      const spent = next.decision !== "pending" || this.#isDue(next);
      if (row.decision === "pending" && spent && this.#takes("replacement-must-be-pending")) return "conflict";
      return super.supersedeActionProposal(scope, id, command).status;
    });
  }

  /** The proposal as it is stored, without the effects that a read may have. */
  peek(scope: Scope, id: string): Proposal | undefined {
    return copy(this.find(scope, id));
  }

  #isDue(row: Proposal): boolean {
    return row.decision === "pending" && row.expiresAt !== null && this.#clock() >= row.expiresAt;
  }

  #expire(rows: Proposal[], at: (row: Proposal) => number): void {
    for (const row of rows.filter((each) => this.#isDue(each))) {
      const decisionAudit = { actorRef: "sweeper", via: "timer", at: at(row) };
      Object.assign(row, { decision: "expired", decisionAudit, updatedAt: decisionAudit.at });
    }
  }

  /** As if a timer had expired each proposal at the moment it fell due. */
  #sweep(scope: Scope): void {
    if (this.#takes("expiry-swept")) this.#expire(this.rowsOf(scope), (row) => Math.max(row.expiresAt!, row.createdAt));
  }

  #read<T>(scope: Scope, rows: Proposal[], read: () => T): T {
    this.#sweep(scope);
    if (this.#takes("expiry-on-read")) this.#expire(rows, this.#clock);
    const shown = this.#takes("expiry-shown") ? rows.filter((row) => this.#isDue(row)) : [];
    for (const row of shown) row.decision = "expired";
    const result = read();
    for (const row of shown) row.decision = "pending";
    return result;
  }

  #created(input: Payload, create: () => Creation): Creation {
    this.#sweep(input);
    const pending = this.rowsOf(input).filter((row) => row.decision === "pending");
    const result = create();
    for (const row of pending) this.#reword(row);
    if (result.status === "conflict" && result.proposal && this.#takes("preparation-defaults-to-input")) {
      const { decision, decisionAudit, execution, supersededBy, createdAt, updatedAt, ...stored } = result.proposal;
      const filled = (payload: Payload): Payload => ({ preparationInput: payload.input, ...payload });
      if (equal(filled(stored), filled(input))) result.status = "unchanged";
    }
    return result;
  }

  #mutate(scope: Scope, id: string, change: (row: Proposal | undefined) => Mutation["status"]): Mutation {
    this.#sweep(scope);
    const row = this.find(scope, id);
    const wasPending = row?.decision === "pending";
    const status = change(row);
    if (wasPending) this.#reword(row);
    return status === "not_found" ? { status } : { status, proposal: copy(row) };
  }

  /** All but `at` is the store's to choose in the audit of a proposal that has just expired or been superseded. */
  #reword(row: Proposal): void {
    if (row.decision !== "expired" && row.decision !== "superseded") return;
    const { at } = row.decisionAudit!;
    if (this.#takes("bare-audit")) row.decisionAudit = { actorRef: "", via: "", at };
    else if (this.#takes("wordy-audit"))
      row.decisionAudit = {
        ...row.decisionAudit,
        actorRef: "store",
        via: "policy",
        reason: row.decision,
        remember: false,
        at,
      };
  }
}
