import type {
  ActionProposal as Row,
  ActionProposalCursor as Cursor,
  ActionProposalDecisionCommand as Decide,
  ActionProposalLease as Lease,
  ActionProposalMutationResult as Mutation,
  ActionProposalScope as Scope,
  ClaimActionProposal as Claim,
  CreateActionProposal as Payload,
  ListActionProposals as Query,
  SettleActionProposal as Settle,
} from "../../generated/action-proposals/index.js";
import { Store } from "./correct.js";
import type { Fault } from "./fault.js";
import type { Change, Fence } from "./transitions.js";

const fault = (name: string, breaks: string, Planted: typeof Store): Fault => ({ name, breaks, Store: Planted });

/** The commonest kinds of mistake, chosen by the generator's author. */
export const sighted: Fault[] = [
  fault(
    "tenant-empty-is-null",
    "A scope is exact, but an empty tenant finds the rows of no tenant.",
    class extends Store {
      override inScope(row: Scope, scope: Scope): boolean {
        return super.inScope(
          { ...row, tenantRef: row.tenantRef || null },
          { ...scope, tenantRef: scope.tenantRef || null },
        );
      }
    },
  ),
  fault(
    "actor-ignores-case",
    "A scope is exact, but the actor is compared without case.",
    class extends Store {
      override inScope(row: Scope, scope: Scope): boolean {
        return (
          row.actorRef.toLowerCase() === scope.actorRef.toLowerCase() &&
          super.inScope(row, { ...scope, actorRef: row.actorRef })
        );
      }
    },
  ),
  fault(
    "payload-compared-as-text",
    "Key order does not count, but payloads are compared as text.",
    class extends Store {
      override samePayload(stored: Payload, given: Payload): boolean {
        return super.samePayload(stored, given) && JSON.stringify(stored.input) === JSON.stringify(given.input);
      }
    },
  ),
  fault(
    "origin-not-compared",
    "Another payload is a conflict, but originMessageId is left out.",
    class extends Store {
      override samePayload(stored: Payload, given: Payload): boolean {
        return super.samePayload(stored, { ...given, originMessageId: stored.originMessageId });
      }
    },
  ),
  fault(
    "length-in-code-points",
    "The limit is 255 UTF-16 units, but code points are counted.",
    class extends Store {
      override isTooLong(name: string): boolean {
        return [...name].length > 255;
      }
    },
  ),
  fault(
    "order-by-locale",
    "Ties are ordered by UTF-16 unit, but localeCompare is used.",
    class extends Store {
      override compare(one: Cursor, other: Cursor): number {
        return one.createdAt - other.createdAt || one.id.localeCompare(other.id, "en");
      }
    },
  ),
  fault(
    "cursor-by-time-alone",
    "A page starts after the cursor, but rows of the same instant are skipped.",
    class extends Store {
      override matches(row: Row, query: Query): boolean {
        return super.matches(row, query) && row.createdAt !== query.after?.createdAt;
      }
    },
  ),
  fault(
    "no-default-limit",
    "The limit is 100 by default, but here it is 1,000.",
    class extends Store {
      override limitOf(query: Query): number {
        return super.limitOf({ limit: 1000, ...query });
      }
    },
  ),
  fault(
    "limit-before-filter",
    "The limit comes last, but the decision is filtered after it.",
    class extends Store {
      override async listActionProposals(scope: Scope, { decision, ...query }: Query = {}): Promise<Row[]> {
        return (await super.listActionProposals(scope, query)).filter((row) => !decision || row.decision === decision);
      }
    },
  ),
  fault(
    "lease-lasts-a-tick-more",
    "A lease is over at its deadline, but here only after it.",
    class extends Store {
      override isOver(lease: Lease): boolean {
        return this.clock() > lease.expiresAt;
      }
    },
  ),
  fault(
    "generation-not-checked",
    "A fence is the token and the generation, but only the token is.",
    class extends Store {
      override fenced(row: Row, fence: Fence, change: (lease: Lease) => Row["execution"]): Change {
        return super.fenced(row, { ...fence, generation: row.execution?.generation ?? 0 }, change);
      }
    },
  ),
  fault(
    "generation-has-one-digit",
    "Each claim raises the generation, but the tenth wraps round.",
    class extends Store {
      override claim(row: Row, command: Claim): Change {
        const wrapped =
          row.execution?.generation === 9 ? { ...row, execution: { ...row.execution, generation: 0 } } : row;
        return super.claim(wrapped as Row, command);
      }
    },
  ),
  fault(
    "own-worker-reclaims",
    "A live lease keeps out every claim, but not its own worker's.",
    class extends Store {
      override claim(row: Row, command: Claim): Change {
        const lease = row.execution?.lease;
        if (lease?.workerId !== command.workerId) return super.claim(row, command);
        return super.claim(
          { ...row, execution: { ...row.execution, lease: { ...lease, expiresAt: 0 } } } as Row,
          command,
        );
      }
    },
  ),
  fault(
    "falsy-result-dropped",
    "A settlement stores its result, but not 0, false, null or an empty string.",
    class extends Store {
      override settle(row: Row, command: Settle): Change {
        return super.settle(row, "result" in command && !command.result ? { ...command, result: undefined } : command);
      }
    },
  ),
  fault(
    "repeat-rewrites-audit",
    "The first audit is final, but behind unchanged a repeat replaces it.",
    class extends Store {
      override decide(row: Row, command: Decide): Change {
        const { decision, ...audit } = command;
        if (row.decision !== decision || decision === "expired") return super.decide(row, command);
        this.table.rows.set(row.id, { ...row, decisionAudit: { ...audit, at: this.clock() } });
        return { status: "unchanged" };
      }
    },
  ),
  fault(
    "keyless-are-rivals",
    "Only an equal replacementKey supersedes, but two absent ones are equal.",
    class extends Store {
      override replaces(one: Pick<Row, "toolName" | "replacementKey">, other: Row): boolean {
        return one.toolName === other.toolName && one.replacementKey === other.replacementKey;
      }
    },
  ),
  fault(
    "replaces-only-the-first",
    "Every pending sibling is superseded, but here only one.",
    class extends Store {
      override async siblings(payload: Payload): Promise<Row[]> {
        return (await super.siblings(payload)).slice(0, 1);
      }
    },
  ),
  fault(
    "get-hands-out-the-row",
    "A store hands out no object that it keeps, but a read does.",
    class extends Store {
      override async getActionProposal(scope: Scope, id: string): Promise<Row | null> {
        return (await super.getActionProposal(scope, id)) && this.table.rows.get(id)!;
      }
    },
  ),
  {
    race: true,
    ...fault(
      "race-claim-unlocked",
      "One claim wins, but a claim takes no lock.",
      class extends Store {
        override async claimActionProposal(scope: Scope, id: string, command: Claim): Promise<Mutation> {
          this.checkLeaseMs(command.leaseMs);
          return this.readAndWrite(scope, id, (row) => this.claim(row, command));
        }
      },
    ),
  },
  {
    race: true,
    ...fault(
      "race-decide-unlocked",
      "The first decision wins, but a decision takes no lock.",
      class extends Store {
        override decideActionProposal(scope: Scope, id: string, command: Decide): Promise<Mutation> {
          return this.readAndWrite(scope, id, (row) => this.decide(row, command));
        }
      },
    ),
  },
];
