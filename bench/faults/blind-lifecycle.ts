import type {
  ActionProposal as Row,
  ActionProposalScope as Scope,
  ClaimActionProposal,
  CreateActionProposal as Payload,
  SettleActionProposal,
  SupersedeActionProposal,
} from "../../generated/action-proposals/index.js";
import { Store } from "./correct.js";
import type { Fault } from "./fault.js";
import type { Change } from "./transitions.js";

/** Mistakes in what a command does. */
export const lifecycleFaults: Fault[] = [
  {
    name: "deadline-zero-is-never",
    breaks: "Only a null expiresAt means no expiry, but 0 is falsy too.",
    Store: class extends Store {
      override isDue(row: Row) {
        return Boolean(row.expiresAt) && super.isDue(row);
      }
    },
  },
  {
    name: "late-settlement-requeues",
    breaks: "Settling under a lease that is over changes nothing, but behind the right reply the work is queued again.",
    Store: class extends Store {
      override async settleActionProposal(scope: Scope, id: string, command: SettleActionProposal) {
        const reply = await super.settleActionProposal(scope, id, command);
        if (reply.status !== "expired") return reply;
        await this.mutate(scope, id, (row) => {
          if (row.execution?.lease?.token !== command.token) return { status: "conflict" };
          return {
            status: "applied",
            next: { ...row, execution: { ...row.execution, status: "queued", lease: null } },
          };
        });
        return reply;
      }
    },
  },
  {
    name: "token-comes-back",
    breaks:
      "A claim gives a token that the proposal has not had, but a worker that returns after another gets its first.",
    Store: class extends Store {
      readonly #tokens = new Map<string, string>();
      override newToken(row: Row, command: ClaimActionProposal) {
        const key = JSON.stringify([row.id, command.workerId]);
        if (!this.#tokens.has(key) || row.execution?.lease?.workerId === command.workerId)
          this.#tokens.set(key, super.newToken(row, command));
        return this.#tokens.get(key)!;
      }
    },
  },
  {
    name: "five-attempts",
    breaks: "Work whose lease is over can be claimed, but a retry cap refuses the sixth claim.",
    Store: class extends Store {
      override claim(row: Row, command: ClaimActionProposal): Change {
        return (row.execution?.generation ?? 0) >= 5 ? { status: "conflict" } : super.claim(row, command);
      }
    },
  },
  {
    name: "recovery-minds-deadline",
    breaks: "A proposal's expiresAt does not matter after approval, but past it a lost lease cannot be taken over.",
    Store: class extends Store {
      override claim(row: Row, command: ClaimActionProposal): Change {
        const late = row.execution?.lease && row.expiresAt !== null && this.clock() >= row.expiresAt;
        return late ? { status: "conflict" } : super.claim(row, command);
      }
    },
  },
  {
    name: "repeat-replaces-again",
    breaks: "A repeat supersedes nothing, but a retried replacing creation that is still pending sweeps its siblings.",
    Store: class extends Store {
      override async insert(payload: Payload, siblings: Row[]) {
        const reply = await super.insert(payload, siblings);
        if (reply.status !== "unchanged" || reply.proposal?.decision !== "pending") return reply;
        for (const { id } of siblings.filter((row) => row.id !== payload.id)) {
          await this.mutate(payload, id, (row) => ({
            status: "applied",
            next: row.decision === "pending" ? this.replaced(row, payload.id) : undefined,
          }));
        }
        return reply;
      }
    },
  },
  {
    name: "sibling-due-a-tick-late",
    breaks: "A replacing creation expires a due sibling, but at the very instant of its deadline supersedes it.",
    Store: class extends Store {
      override replaced(row: Row, replacementProposalId: string) {
        if (row.expiresAt !== this.clock()) return super.replaced(row, replacementProposalId);
        return this.superseded(row, { replacementProposalId, actorRef: row.actorRef, via: "replacement" });
      }
    },
  },
  {
    name: "chain-repointed",
    breaks: "The first decision is final, but superseding B by C also points what B had superseded at C.",
    Store: class extends Store {
      override async supersedeActionProposal(scope: Scope, id: string, command: SupersedeActionProposal) {
        const reply = await super.supersedeActionProposal(scope, id, command);
        if (reply.status !== "applied") return reply;
        const earlier = await this.table.select((rows) => rows.filter((row) => row.supersededBy === id));
        await this.commit(earlier.map((row) => ({ ...row, supersededBy: command.replacementProposalId })));
        return reply;
      }
    },
  },
];
