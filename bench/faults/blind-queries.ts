import type {
  ActionProposal as Row,
  ActionProposalCursor as Cursor,
  ActionProposalScope as Scope,
  CreateActionProposal as Payload,
  ListActionProposals,
} from "../../generated/action-proposals/index.js";
import { Store } from "./correct.js";
import type { Fault } from "./fault.js";

/** Mistakes in finding, ordering and paging rows. */
export const queryFaults: Fault[] = [
  {
    name: "order-by-utf8",
    breaks: "Ties are ordered by UTF-16 unit, but UTF-8 bytes put an emoji after U+E000 to U+FFFF.",
    Store: class extends Store {
      override compare(one: Cursor, other: Cursor) {
        const bytes = Buffer.compare(Buffer.from(one.id), Buffer.from(other.id));
        return one.createdAt === other.createdAt && bytes !== 0 ? bytes : super.compare(one, other);
      }
    },
  },
  {
    name: "cursor-follows-row",
    breaks: "A page stands strictly after the cursor, but a cursor whose id names a row is given that row's time.",
    Store: class extends Store {
      override async listActionProposals(scope: Scope, query: ListActionProposals = {}) {
        const named = query.after && (await this.find(scope, query.after.id));
        return super.listActionProposals(scope, named ? { ...query, after: named } : query);
      }
    },
  },
  {
    name: "later-pages-unlimited",
    breaks: "The limit is 100 by default, but the query for a page after a cursor defaults to the maximum.",
    Store: class extends Store {
      override limitOf(query: ListActionProposals) {
        return super.limitOf(query.after ? { limit: 1000, ...query } : query);
      }
    },
  },
  {
    name: "replacing-sees-one-page",
    breaks: "A replacing creation supersedes every pending sibling, but looks only at the scope's first 100 pending.",
    Store: class extends Store {
      override async siblings(payload: Payload) {
        const page = await this.listActionProposals(payload, { decision: "pending" });
        return page.filter((row) => this.replaces(payload, row));
      }
    },
  },
  {
    name: "scope-joined-by-colon",
    breaks: "Every lookup uses the whole scope, but actor a:b with thread c has the key of actor a with thread b:c.",
    Store: class extends Store {
      override inScope(row: Scope, scope: Scope) {
        const key = ({ tenantRef, actorRef, threadId }: Scope) =>
          `${JSON.stringify(tenantRef)}:${actorRef}:${threadId}`;
        return key(row) === key(scope);
      }
    },
  },
  {
    name: "replacement-key-padded",
    breaks: "Only an equal replacementKey supersedes, but the column's collation ignores trailing spaces.",
    Store: class extends Store {
      override replaces(one: Payload, other: Row) {
        const unpadded = <Keyed extends Payload>(row: Keyed) => ({
          ...row,
          replacementKey: row.replacementKey?.replace(/ +$/, ""),
        });
        return super.replaces(unpadded(one), unpadded(other));
      }
    },
  },
  {
    name: "idempotency-key-unique",
    breaks: "A new id is created, but a unique index refuses a second row with one scope, tool and idempotencyKey.",
    Store: class extends Store {
      override async insert(payload: Payload, siblings: Row[]) {
        const twins = await this.table.select((rows) =>
          rows.filter(
            (row) =>
              row.id !== payload.id &&
              this.inScope(row, payload) &&
              row.toolName === payload.toolName &&
              row.idempotencyKey === payload.idempotencyKey,
          ),
        );
        return twins.length > 0 ? { status: "conflict" as const } : super.insert(payload, siblings);
      }
    },
  },
];
