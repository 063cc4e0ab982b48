import type {
  ActionProposal as Row,
  ActionProposalScope as Scope,
  CreateActionProposal as Payload,
  CreateActionProposalResult as Creation,
  ExtendActionProposalLease,
  ListActionProposals,
} from "../../generated/action-proposals/index.js";
import { Store } from "./correct.js";
import type { Fault } from "./fault.js";
import { copy, Locks } from "./table.js";

/** Each of these is right for one client at a time. */
export const raceFaults: Fault[] = [
  {
    name: "race-heartbeat-unlocked",
    breaks: "Each call is atomic, but an extension takes no lock, and can write its lease back over a settlement.",
    race: true,
    Store: class extends Store {
      override async extendActionProposalLease(scope: Scope, id: string, command: ExtendActionProposalLease) {
        this.checkLeaseMs(command.leaseMs);
        return this.readAndWrite(scope, id, (row) => this.extend(row, command));
      }
    },
  },
  {
    name: "race-phantom-sibling",
    breaks: "A replacing creation supersedes every pending sibling atomically, but two at once miss each other.",
    race: true,
    Store: class extends Store {
      override lockFamily(_payload: Payload, work: () => Promise<Creation>) {
        return work();
      }
    },
  },
  {
    name: "race-sibling-not-reread",
    breaks: "The first decision wins, but a sibling that is decided between the search and the lock is superseded.",
    race: true,
    Store: class extends Store {
      override async stillPending(siblings: Row[]) {
        return siblings;
      }
    },
  },
  {
    name: "race-replacing-in-two-commits",
    breaks:
      "Creating and superseding are one atomic step, but a reader can see the new row beside its pending sibling.",
    race: true,
    Store: class extends Store {
      override async commit(rows: Row[]) {
        await super.commit(rows.slice(0, 1));
        if (rows.length > 1) await super.commit(rows.slice(1));
      }
    },
  },
  {
    name: "race-lock-per-scope",
    breaks: "An id that exists in another scope is a conflict, but locks are per scope, so two scopes both create it.",
    race: true,
    Store: class extends Store {
      override lockName({ tenantRef, actorRef, threadId }: Scope, id: string) {
        return `row ${JSON.stringify([tenantRef, actorRef, threadId, id])}`;
      }
    },
  },
  {
    name: "race-lock-forgets-queue",
    breaks: "Each call is atomic, but a lock's entry goes at its first release, so a latecomer runs beside a waiter.",
    race: true,
    Store: class extends Store {
      override readonly locks: Locks = new (class extends Locks {
        override forget(name: string) {
          this.tails.delete(name);
        }
      })();
    },
  },
  {
    name: "race-cache-filled-late",
    breaks:
      "What was acknowledged is there, but a slow get puts the old row in the cache after a write has cleared it.",
    race: true,
    Store: class extends Store {
      readonly #cache = new Map<string, Row>();
      override async getActionProposal(scope: Scope, id: string) {
        const row = this.#cache.get(id) ?? (await this.table.read(id));
        if (row) this.#cache.set(id, row);
        return row && this.inScope(row, scope) ? copy(row) : null;
      }
      override async commit(rows: Row[]) {
        await super.commit(rows);
        for (const { id } of rows) this.#cache.delete(id);
      }
    },
  },
  {
    name: "race-list-in-two-queries",
    breaks: "A list holds only the decision asked for, but it finds ids first and loads the rows later.",
    race: true,
    Store: class extends Store {
      override async listActionProposals(scope: Scope, query?: ListActionProposals) {
        const ids = new Set((await super.listActionProposals(scope, query)).map(({ id }) => id));
        return this.table.select((rows) =>
          rows.filter(({ id }) => ids.has(id)).sort((one, other) => this.compare(one, other)),
        );
      }
    },
  },
];
