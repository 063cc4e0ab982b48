import type { Factory } from "assay-contracts";
import { roundTrip, withLock } from "../planted.js";
import type { faults } from "./faults.js";
import type { Domain, Implementation, Refusal } from "./generated/domains/index.js";

type Account = { id: string; credit: number; refunds: number[]; names: Set<string> };
type Entry = {
  name: string;
  owner: Account;
  ends: number;
  locked: boolean;
  host?: Entry;
  dependants: Set<Entry>;
  born: number;
  acquired: number;
  payments: number[];
  deleted?: number;
  secret?: { text: string; ends: number; locked: boolean; spent: boolean };
  move?: { buyer: Account; asked: number };
};

const days = (count: number): number => count * 24 * 60 * 60 * 1000;
const no = (error: Refusal["error"]): Refusal => ({ error });

export const create =
  (fault?: keyof typeof faults): Factory<Implementation> =>
  ({ clock }) => {
    const has = (name: keyof typeof faults): boolean => fault === name;
    const accounts = new Map<string, Account>();
    const entries = new Map<string, Entry>();
    const lapsed = new Map<string, Entry[]>();
    let serial = 0;

    const over = (elapsed: number, span: number, late: keyof typeof faults): boolean =>
      has(late) ? elapsed > span : elapsed >= span;
    function phase(entry: Entry): Domain["status"] {
      if (entry.deleted !== undefined) return "redemption";
      if (entry.move) return "transferring";
      const overdue = clock() - entry.ends;
      if (overdue < 0) return "active";
      return overdue < days(30) ? "expired" : "redemption";
    }
    const editable = (entry: Entry): boolean => phase(entry) === "active" || phase(entry) === "expired";
    const view = (entry: Entry): Domain => ({
      name: entry.name,
      sponsor: entry.owner.id,
      status: phase(entry),
      expiresAt: entry.ends,
      locked: entry.locked,
      host: entry.host?.name ?? null,
    });
    function link(entry: Entry, host?: Entry): void {
      if (!(host && has("old-host-still-in-use"))) entry.host?.dependants.delete(entry);
      entry.host = host;
      host?.dependants.add(entry);
    }
    function purge(entry: Entry): void {
      link(entry);
      if (has("freed-host-keeps-links")) lapsed.set(entry.name, [...entry.dependants]);
      for (const each of entry.dependants) if (each.host === entry) link(each);
      for (const account of accounts.values()) account.names.delete(entry.name);
      entries.delete(entry.name);
    }
    function complete(entry: Entry, buyer: Account, time: number, reindex: boolean): void {
      if (reindex) {
        entry.owner.names.delete(entry.name);
        buyer.names.add(entry.name);
      }
      entry.owner = buyer;
      entry.ends += days(365);
      if (entry.ends - time > days(3650)) entry.ends = time + days(3650);
      if (!has("wait-from-registration")) entry.acquired = time;
      entry.move = undefined;
    }
    /** Does the work that fell due since the last call. */
    function sweep(): void {
      for (const entry of entries.values()) {
        const { move } = entry;
        if (move && over(clock() - move.asked, days(5), "pending-at-deadline")) {
          const time = has("silent-approval-dated-late") ? clock() : move.asked + days(5);
          complete(entry, move.buyer, time, !has("list-misses-silent-approval"));
        }
        const [since, span] = entry.deleted === undefined ? [entry.ends, days(60)] : [entry.deleted, days(30)];
        if (over(clock() - since, span, "held-at-deadline")) purge(entry);
      }
    }
    function find(name: string): Entry | undefined {
      sweep();
      return entries.get(name);
    }
    function owned(id: string, name: string): Entry | undefined {
      const entry = find(name);
      return entry?.owner.id === id ? entry : undefined;
    }

    const registry: Implementation = {
      addRegistrar(credit) {
        const id = `reg_${++serial}`;
        accounts.set(id, { id, credit, refunds: [], names: new Set() });
        return { id, credit };
      },
      topUp(id, amount) {
        const account = accounts.get(id);
        if (!account) return no("not_found");
        if (amount > 60_000 - account.credit) return no("limit");
        account.credit += amount;
        return { id, credit: account.credit };
      },
      async register(id, name, years) {
        const owner = accounts.get(id);
        if (!owner) return no("not_found");
        if (find(name)) return no("taken");
        if (years * 1000 > owner.credit) return no("no_credit");
        const now = clock();
        await roundTrip();
        const cost = has("register-charges-one-year") ? 1000 : years * 1000;
        const entry: Entry = {
          name,
          owner,
          ends: now + days(365 * years),
          locked: false,
          dependants: new Set(),
          born: now,
          acquired: now,
          payments: [cost],
        };
        owner.credit -= cost;
        owner.names.add(name);
        entries.set(name, entry);
        for (const each of lapsed.get(name) ?? []) if (!each.host) link(each, entry);
        return view(entry);
      },
      async renew(id, name, years) {
        const entry = owned(id, name);
        if (!entry) return no("forbidden");
        if (!editable(entry) && !(entry.move && has("renew-during-transfer"))) return no("prohibited");
        const room = days(365 * (10 - years)) - (entry.ends - clock());
        if (has("ten-years-refused") ? room <= 0 : room < 0) return no("limit");
        const cost = years * 1000;
        if (has("exact-credit-refused") ? cost >= entry.owner.credit : cost > entry.owner.credit)
          return no("no_credit");
        await roundTrip();
        entry.owner.credit -= cost;
        entry.payments.push(cost);
        entry.ends += days(365 * years);
        return view(entry);
      },
      setLock(id, name, locked) {
        const entry = has("lock-ignores-sponsor") ? find(name) : owned(id, name);
        if (!entry) return no("forbidden");
        if (!editable(entry)) return no("prohibited");
        entry.locked = locked;
        return view(entry);
      },
      delegate(id, name, hostName) {
        const entry = owned(id, name);
        if (!entry) return no("forbidden");
        if (entry.locked || !editable(entry)) return no("prohibited");
        const host = hostName === null ? undefined : entries.get(hostName);
        if (hostName !== null && (!host || phase(host) !== "active")) return no("bad_host");
        if (host === entry && !has("delegate-to-self")) return no("bad_host");
        link(entry, host);
        return view(entry);
      },
      async deleteDomain(id, name) {
        const entry = owned(id, name);
        if (!entry) return no("forbidden");
        if (entry.locked || !editable(entry)) return no("prohibited");
        const { owner } = entry;
        for (const each of entry.dependants)
          if (each.owner === owner || !has("in-use-sees-own-only")) return no("in_use");
        const now = clock();
        await roundTrip();
        if (over(now - entry.born, days(5), "refund-at-deadline")) {
          entry.deleted = now;
          link(entry);
          if (!has("code-survives-deletion")) entry.secret = undefined;
          return { id, credit: owner.credit };
        }
        const refunds = has("refund-quota-shared")
          ? [...accounts.values()].flatMap((each) => each.refunds)
          : owner.refunds;
        if (refunds.filter((time) => now - time < days(30)).length < (has("third-refund") ? 3 : 2)) {
          for (const cost of has("refund-omits-renewals") ? entry.payments.slice(0, 1) : entry.payments)
            owner.credit += cost;
          owner.refunds.push(now);
        }
        purge(entry);
        return { id, credit: owner.credit };
      },
      restore(id, name) {
        const entry = owned(id, name);
        if (!entry) return no("forbidden");
        if (phase(entry) !== "redemption") return no("prohibited");
        if (entry.owner.credit < 4000) return no("no_credit");
        entry.owner.credit -= 4000;
        entry.deleted = undefined;
        if (entry.ends <= clock()) entry.ends += days(365);
        if (has("restore-counts-as-new")) entry.born = clock();
        return view(entry);
      },
      issueCode(id, name) {
        const entry = owned(id, name);
        if (!entry) return no("forbidden");
        if (!editable(entry)) return no("prohibited");
        const old = entry.secret;
        const validUntil = clock() + days(14);
        const ends = has("reissue-keeps-deadline") && old && !old.spent && old.ends > clock() ? old.ends : validUntil;
        entry.secret = { text: `auth_${++serial}`, ends, locked: entry.locked, spent: false };
        return { code: entry.secret.text, validUntil };
      },
      requestTransfer(id, name, code) {
        const [buyer, entry] = [accounts.get(id), find(name)];
        if (!buyer || !entry) return no("not_found");
        const { secret } = entry;
        if (secret?.text !== code || secret.spent || over(clock(), secret.ends, "code-at-deadline"))
          return no("bad_code");
        const locked = has("lock-read-at-issue") ? secret.locked && entry.locked : entry.locked;
        if (locked || buyer === entry.owner || phase(entry) !== "active") return no("prohibited");
        if (clock() - entry.acquired < days(60)) return no("too_soon");
        if (buyer.credit < 1000) return no("no_credit");
        buyer.credit -= 1000;
        secret.spent = true;
        entry.move = { buyer, asked: clock() };
        return view(entry);
      },
      async answerTransfer(id, name, approve) {
        const entry = owned(id, name);
        if (!entry) return no("forbidden");
        const { move } = entry;
        if (!move) return no("prohibited");
        const now = clock();
        await roundTrip();
        if (approve) complete(entry, move.buyer, now, true);
        else {
          (has("rejection-refunds-sponsor") ? entry.owner : move.buyer).credit += 1000;
          if (entry.secret && has("code-survives-rejection")) entry.secret.spent = false;
          entry.move = undefined;
        }
        return view(entry);
      },
      getDomain(name) {
        const entry = find(name);
        return entry ? view(entry) : no("not_found");
      },
      getRegistrar(id) {
        const account = accounts.get(id);
        return account ? { id, credit: account.credit } : no("not_found");
      },
      listDomains(id, after, limit) {
        const account = accounts.get(id);
        if (!account) return no("not_found");
        sweep();
        const all = [...account.names].sort();
        let start = all.findIndex((name) => name > (after ?? ""));
        if (start < 0) start = has("cursor-past-end-restarts") ? 0 : all.length;
        const end = start + limit;
        return { names: all.slice(start, end), next: end < all.length ? all[end - 1]! : null };
      },
    };
    return withLock(registry, {
      register: has("register-locks-registrar") && ((id) => id),
      renew: has("renew-locks-name") && ((_id, name) => name),
      answerTransfer: has("answer-unlocked"),
      deleteDomain: has("delete-unlocked"),
    });
  };
