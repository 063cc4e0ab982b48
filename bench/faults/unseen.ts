// Faults chosen from the contract's page alone, without sight of the generator or the cases.
import type {
  ActionProposal as Row,
  ActionProposalDecisionCommand as Decision,
  ActionProposalScope as Scope,
  ClaimActionProposal as Claim,
  CreateActionProposal as Payload,
  ExtendActionProposalLease as Extension,
  SettleActionProposal as Settlement,
  SupersedeActionProposal as Supersession,
} from "../../generated/action-proposals/index.js";
import { payloadOf, Store } from "./correct.js";
import type { Fault } from "./fault.js";
import { copy } from "./table.js";
import type { Change, Fence } from "./transitions.js";
import { races, reads } from "./unseen-queries.js";

/** As jsonb's `@>`, to which an array is a set. */
function contains(whole: unknown, part: unknown): boolean {
  if (Array.isArray(whole) || Array.isArray(part))
    return Array.isArray(whole) && Array.isArray(part) && part.every((item) => whole.some((it) => contains(it, item)));
  if (!whole || !part || typeof whole !== "object" || typeof part !== "object") return whole === part;
  const fields = new Map(Object.entries(whole));
  return Object.entries(part).every(([key, value]) => contains(fields.get(key), value));
}

const writes: Fault[] = [
  {
    name: "replay-ignores-context",
    breaks: "Another payload is a conflict: executionContext is left out of the comparison.",
    Store: class extends Store {
      protected override samePayload(stored: Payload, given: Payload): boolean {
        const compared = ({ executionContext: _context, ...rest }: Payload): Payload => rest;
        return super.samePayload(compared(stored), compared(given));
      }
    },
  },
  {
    name: "arrays-compared-as-sets",
    breaks: "Payloads are compared as JSON values: containment both ways misses an array's order and repeats.",
    Store: class extends Store {
      protected override samePayload(stored: Payload, given: Payload): boolean {
        return contains(stored, given) && contains(given, stored);
      }
    },
  },
  {
    name: "replay-revives-expired",
    breaks: "An equal payload is unchanged in any state: the upsert makes an expired row pending again.",
    Store: class extends Store {
      override async createActionProposal(input: Payload) {
        const reply = await super.createActionProposal(input);
        if (reply.status !== "unchanged" || reply.proposal?.decision !== "expired") return reply;
        const proposal = this.created(payloadOf(reply.proposal));
        await this.commit([proposal]);
        return { status: "created" as const, proposal };
      }
    },
  },
  {
    name: "remember-false-dropped",
    breaks: "The audit is the command and its time: remember is copied only when true.",
    Store: class extends Store {
      protected override decide(row: Row, { remember, ...command }: Decision): Change {
        return super.decide(row, remember ? { ...command, remember } : command);
      }
    },
  },
  {
    name: "deadline-before-decision",
    breaks: "A stored decision is unchanged on a repeat: past the deadline the answer is expired, whatever is stored.",
    Store: class extends Store {
      protected override decide(row: Row, command: Decision): Change {
        const late = row.expiresAt !== null && this.clock() >= row.expiresAt;
        if (late && row.decision !== "pending" && command.decision !== "expired") return { status: "expired" };
        return super.decide(row, command);
      }
    },
  },
  {
    name: "late-rejection-applied",
    breaks: "Approving or rejecting a due row expires it: only approval looks at the deadline.",
    Store: class extends Store {
      protected override decide(row: Row, command: Decision): Change {
        const { decision, ...audit } = command;
        if (decision !== "rejected" || !this.isDue(row)) return super.decide(row, command);
        const decisionAudit = { ...audit, at: this.clock() };
        return { status: "applied", next: this.updated(row, { decision, decisionAudit }) };
      }
    },
  },
  {
    name: "own-lease-reclaimed",
    breaks: "A claim on a live lease is a conflict: the worker that holds it is let in again.",
    Store: class extends Store {
      protected override claim(row: Row, command: Claim): Change {
        const { execution } = row;
        if (execution?.lease?.workerId !== command.workerId) return super.claim(row, command);
        return super.claim({ ...row, execution: { ...execution, status: "queued" } }, command);
      }
    },
  },
  {
    name: "lease-clamped-to-int",
    breaks: "The deadline is now + leaseMs: leaseMs is bound as a 32-bit integer, which saturates.",
    Store: class extends Store {
      protected override deadline(leaseMs: number): number {
        return super.deadline(Math.min(leaseMs, 2 ** 31 - 1));
      }
    },
  },
  {
    name: "extension-adds-to-deadline",
    breaks: "An extension counts from now: it is added to the old deadline.",
    Store: class extends Store {
      protected override extend(row: Row, command: Extension): Change {
        const left = (row.execution?.lease?.expiresAt ?? 0) - this.clock();
        return super.extend(row, { ...command, leaseMs: left + command.leaseMs });
      }
    },
  },
  {
    name: "lease-expiry-before-fence",
    breaks: "A wrong token or generation is a conflict first of all: on a lease that is over, the answer is expired.",
    Store: class extends Store {
      protected override fenced(row: Row, fence: Fence, change: Parameters<Store["fenced"]>[2]): Change {
        const lease = row.execution?.lease;
        return lease && this.isOver(lease) ? { status: "expired" } : super.fenced(row, fence, change);
      }
    },
  },
  {
    name: "settle-reads-first-deadline",
    breaks: "A live lease can settle: settlement checks a key whose time to live is set by claim and never renewed.",
    Store: class extends Store {
      readonly #deadlines = new Map<string, number>();
      protected override newToken(row: Row, command: Claim): string {
        const token = super.newToken(row, command);
        this.#deadlines.set(token, this.deadline(command.leaseMs));
        return token;
      }
      protected override settle(row: Row, command: Settlement): Change {
        const change = super.settle(row, command);
        return change.next && this.clock() >= (this.#deadlines.get(command.token) ?? 0)
          ? { status: "expired" }
          : change;
      }
    },
  },
  {
    name: "replacement-from-any-thread",
    breaks: "A replacement outside the scope is not found: its lookup leaves out the thread.",
    Store: class extends Store {
      override async supersedeActionProposal(scope: Scope, id: string, command: Supersession) {
        const replacement = await this.table.read(command.replacementProposalId);
        if (!replacement || !this.inScope(replacement, { ...scope, threadId: replacement.threadId }))
          return { status: "not_found" as const };
        return this.mutate(scope, id, (row) => this.supersede(row, replacement, command));
      }
    },
  },
  {
    name: "absent-keys-are-equal",
    breaks: "Supersession needs an equal replacementKey: two rows that have none pass the comparison.",
    Store: class extends Store {
      protected override replaces(one: Pick<Row, "toolName" | "replacementKey">, other: Row): boolean {
        return one.toolName === other.toolName && one.replacementKey === other.replacementKey;
      }
    },
  },
  {
    name: "replacing-skips-length-check",
    breaks: "Creation refuses an id or scope string that is too long: the path that replaces has no such check.",
    Store: class extends Store {
      override async createReplacingActionProposal(input: Payload) {
        if (input.replacementKey === undefined) return this.createActionProposal(input);
        const payload = copy(input);
        return this.lockFamily(payload, async () => this.insert(payload, await this.siblings(payload)));
      }
    },
  },
  {
    name: "bulk-update-keeps-timestamp",
    breaks: "A write sets updatedAt: the bulk update of replaced rows bypasses the hook that sets it.",
    Store: class extends Store {
      protected override replaced(row: Row, replacementProposalId: string): Row {
        return { ...super.replaced(row, replacementProposalId), updatedAt: row.updatedAt };
      }
    },
  },
];

export const unseen: Fault[] = [...writes, ...reads, ...races];
