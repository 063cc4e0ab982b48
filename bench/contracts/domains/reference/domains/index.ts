// A registry of domain names. Registrars pay from prepaid credit, and a domain's registrar is its sponsor.
// A domain that is not renewed is expired for 30 days, in redemption for 30 more, and then free.
import { defineReference, refuse, type Rule, rule } from "assay-contracts";
import type { Domain, Implementation, Refusal, Registrar } from "../../generated/domains/index.js";

type RegistrarRow = Registrar & { refundedAt: number[] };
type DomainRow = Omit<Domain, "status"> & {
  createdAt: number;
  sponsoredAt: number;
  deletedAt: number | null;
  paid: number;
  code: { code: string; validUntil: number } | null;
  transfer: { to: string; dueAt: number } | null;
};
type State = { registrars: RegistrarRow[]; domains: DomainRow[] };
type Moment = { state: State; now: number };

const DAY = 86_400_000;
const YEAR = 365 * DAY;
const PRICE = 1000;
const RESTORE_FEE = 4000;
const MAX_CREDIT = 60_000;
const MAX_REFUNDS = 2;

const redemptionAt = (row: DomainRow) => row.deletedAt ?? row.expiresAt + 30 * DAY;
function statusOf(row: DomainRow, now: number): Domain["status"] {
  if (row.transfer) return "transferring";
  if (now >= redemptionAt(row)) return "redemption";
  return now >= row.expiresAt ? "expired" : "active";
}
const handOver = (row: DomainRow, at: number): DomainRow => ({
  ...row,
  sponsor: row.transfer!.to,
  sponsoredAt: at,
  expiresAt: Math.min(row.expiresAt + YEAR, at + 10 * YEAR),
  transfer: null,
});
const withoutLostHosts = (rows: DomainRow[]) =>
  rows.map((row) => (rows.some((each) => each.name === row.host) ? row : { ...row, host: null }));
/** The domains as time has left them: unanswered transfers are approved, and names past redemption are gone. */
const domains = ({ state, now }: Moment) =>
  withoutLostHosts(
    state.domains
      .map((row) => (row.transfer && now >= row.transfer.dueAt ? handOver(row, row.transfer.dueAt) : row))
      .filter((row) => now < redemptionAt(row) + 30 * DAY),
  );
const domain = (at: Moment, name: string) => domains(at).find((each) => each.name === name)!;
const status = (at: Moment, name: string) => statusOf(domain(at, name), at.now);
const registrar = ({ state }: Moment, id: string) => state.registrars.find((each) => each.id === id)!;
const recentRefunds = (at: Moment, id: string) =>
  registrar(at, id).refundedAt.filter((time) => at.now < time + 30 * DAY);
const isNew = (at: Moment, name: string) => at.now < domain(at, name).createdAt + 5 * DAY;

// Rows are sorted, so that racing calls leave one state whatever their order.
const withRegistrar = ({ registrars }: State, row: RegistrarRow) =>
  [...registrars.filter((each) => each.id !== row.id), row].sort((a, b) => (a.id < b.id ? -1 : 1));
const others = (at: Moment, name: string) => domains(at).filter((each) => each.name !== name);
function charge(at: Moment, id: string, amount: number): RegistrarRow {
  const row = registrar(at, id);
  return { ...row, credit: row.credit - amount };
}
const showRegistrar = ({ id, credit }: RegistrarRow): Registrar => ({ id, credit });
function showDomain(row: DomainRow, now: number): Domain {
  const { name, sponsor, expiresAt, locked, host } = row;
  return { name, sponsor, status: statusOf(row, now), expiresAt, locked, host };
}
const stored = (at: Moment, row: DomainRow, payer?: RegistrarRow): State => ({
  registrars: payer ? withRegistrar(at.state, payer) : at.state.registrars,
  domains: [...others(at, row.name), row].sort((a, b) => (a.name < b.name ? -1 : 1)),
});
const saved = (at: Moment, row: DomainRow, payer?: RegistrarRow): [Domain, State] => [
  showDomain(row, at.now),
  stored(at, row, payer),
];
const dropped = (at: Moment, name: string, sponsor: RegistrarRow): [Registrar, State] => [
  showRegistrar(sponsor),
  { registrars: withRegistrar(at.state, sponsor), domains: others(at, name) },
];

const deny = <Args extends unknown[], Reply>(
  id: string,
  sentence: string,
  error: Refusal["error"],
  holds: NoInfer<(at: Moment, ...args: Args) => boolean>,
): Rule<State, Args, Reply | Refusal> =>
  refuse(id, sentence, (context, ...args) => holds(context, ...args) && context.reply({ error }));
const noRegistrar = (at: Moment, id: string) => !registrar(at, id);
const notSponsor = (at: Moment, id: string, name: string) => domain(at, name)?.sponsor !== id;
const isBusy = (at: Moment, _id: string, name: string) => ["transferring", "redemption"].includes(status(at, name));
const isBusyOrLocked = (at: Moment, id: string, name: string) => isBusy(at, id, name) || domain(at, name).locked;
const cannotPayYears = (at: Moment, id: string, _name: string, years: number) =>
  registrar(at, id).credit < years * PRICE;

export default defineReference<Implementation, State>({
  initial: { registrars: [], domains: [] },
  operations: {
    addRegistrar: [
      rule("add.added", "A registrar starts with the credit that it pays in.", ({ state, fresh, reply }, credit) => {
        const row = { id: fresh("registrar"), credit, refundedAt: [] };
        return reply(showRegistrar(row), { ...state, registrars: withRegistrar(state, row) });
      }),
    ],
    topUp: [
      deny("top-up.unknown", "A top-up needs a registrar.", "not_found", noRegistrar),
      deny(
        "top-up.limit",
        "A top-up cannot take credit past 60,000.",
        "limit",
        (at, id, amount) => registrar(at, id).credit + amount > MAX_CREDIT,
      ),
      rule("top-up.credited", "The amount is added to the credit.", (at, id, amount) => {
        const row = charge(at, id, -amount);
        return at.reply(showRegistrar(row), { ...at.state, registrars: withRegistrar(at.state, row) });
      }),
    ],
    register: [
      deny("register.unknown", "Only a registrar can register.", "not_found", noRegistrar),
      deny(
        "register.taken",
        "A name is taken until its redemption ends.",
        "taken",
        (at, _id, name) => !!domain(at, name),
      ),
      deny("register.credit", "Each year costs 1,000.", "no_credit", cannotPayYears),
      rule("register.registered", "A new domain is unlocked, has no host and hosts nothing.", (at, id, name, years) => {
        const row: DomainRow = {
          name,
          sponsor: id,
          expiresAt: at.now + years * YEAR,
          locked: false,
          host: null,
          createdAt: at.now,
          sponsoredAt: at.now,
          deletedAt: null,
          paid: years * PRICE,
          code: null,
          transfer: null,
        };
        return at.reply(...saved(at, row, charge(at, id, row.paid)));
      }),
    ],
    renew: [
      deny("renew.sponsor", "Only the sponsor can renew.", "forbidden", notSponsor),
      deny("renew.busy", "There is no renewal in a transfer or in redemption.", "prohibited", isBusy),
      deny(
        "renew.limit",
        "A domain expires at most ten years from now.",
        "limit",
        (at, _id, name, years) => domain(at, name).expiresAt + years * YEAR > at.now + 10 * YEAR,
      ),
      deny("renew.credit", "Each year costs 1,000.", "no_credit", cannotPayYears),
      rule("renew.renewed", "The years are added to the expiry, even one that has passed.", (at, id, name, years) => {
        const row = domain(at, name);
        const next = { ...row, expiresAt: row.expiresAt + years * YEAR, paid: row.paid + years * PRICE };
        return at.reply(...saved(at, next, charge(at, id, years * PRICE)));
      }),
    ],
    setLock: [
      deny("lock.sponsor", "Only the sponsor can lock or unlock.", "forbidden", notSponsor),
      deny("lock.busy", "The lock cannot change in a transfer or in redemption.", "prohibited", isBusy),
      rule("lock.set", "The lock is as asked.", (at, _id, name, locked) =>
        at.reply(...saved(at, { ...domain(at, name), locked })),
      ),
    ],
    delegate: [
      deny("delegate.sponsor", "Only the sponsor can delegate.", "forbidden", notSponsor),
      deny("delegate.prohibited", "A lock, a transfer or redemption stops delegation.", "prohibited", isBusyOrLocked),
      deny(
        "delegate.host",
        "A host is another domain, of any sponsor, that is active.",
        "bad_host",
        (at, _id, name, host) => host !== null && (host === name || !domain(at, host) || status(at, host) !== "active"),
      ),
      rule("delegate.set", "The host replaces the last, and stays until its name is freed.", (at, _id, name, host) =>
        at.reply(...saved(at, { ...domain(at, name), host })),
      ),
    ],
    deleteDomain: [
      deny("delete.sponsor", "Only the sponsor can delete.", "forbidden", notSponsor),
      deny("delete.prohibited", "A lock, a transfer or redemption stops deletion.", "prohibited", isBusyOrLocked),
      deny("delete.in-use", "The host of another domain cannot be deleted.", "in_use", (at, _id, name) =>
        domains(at).some((each) => each.host === name),
      ),
      rule(
        "delete.unrefunded",
        "After two refunds in 30 days, a domain under five days old is freed with none.",
        (at, id, name) =>
          isNew(at, name) &&
          recentRefunds(at, id).length >= MAX_REFUNDS &&
          at.reply(...dropped(at, name, registrar(at, id))),
      ),
      rule(
        "delete.refunded",
        "A domain under five days old is freed, and all paid for it comes back.",
        (at, id, name) => {
          const sponsor = { ...charge(at, id, -domain(at, name).paid), refundedAt: [...recentRefunds(at, id), at.now] };
          return isNew(at, name) && at.reply(...dropped(at, name, sponsor));
        },
      ),
      rule(
        "delete.redemption",
        "An older one loses its host and code, and enters 30 days of redemption.",
        (at, id, name) => {
          const row = { ...domain(at, name), deletedAt: at.now, host: null, code: null };
          return at.reply(showRegistrar(registrar(at, id)), stored(at, row));
        },
      ),
    ],
    restore: [
      deny("restore.sponsor", "Only the sponsor can restore.", "forbidden", notSponsor),
      deny(
        "restore.status",
        "Only a domain in redemption can be restored.",
        "prohibited",
        (at, _id, name) => status(at, name) !== "redemption",
      ),
      deny("restore.credit", "Restoring costs 4,000.", "no_credit", (at, id) => registrar(at, id).credit < RESTORE_FEE),
      rule("restore.restored", "The domain is active, with a year added if its expiry has passed.", (at, id, name) => {
        const row = domain(at, name);
        const expiresAt = at.now < row.expiresAt ? row.expiresAt : row.expiresAt + YEAR;
        return at.reply(...saved(at, { ...row, expiresAt, deletedAt: null }, charge(at, id, RESTORE_FEE)));
      }),
    ],
    issueCode: [
      deny("code.sponsor", "Only the sponsor can get a transfer code.", "forbidden", notSponsor),
      deny("code.busy", "No code is issued in a transfer or in redemption.", "prohibited", isBusy),
      rule("code.issued", "A code replaces the last, and is good for 14 days.", (at, _id, name) => {
        const code = { code: at.fresh("code"), validUntil: at.now + 14 * DAY };
        return at.reply(code, stored(at, { ...domain(at, name), code }));
      }),
    ],
    requestTransfer: [
      deny(
        "request.unknown",
        "A transfer needs a registrar and a domain.",
        "not_found",
        (at, id, name) => !registrar(at, id) || !domain(at, name),
      ),
      deny(
        "request.code",
        "A transfer needs the domain's current, unused code.",
        "bad_code",
        (at, _id, name, given) => {
          const { code } = domain(at, name);
          return !code || code.code !== given || at.now >= code.validUntil;
        },
      ),
      deny(
        "request.prohibited",
        "The domain must be active, unlocked and another's.",
        "prohibited",
        (at, id, name) => status(at, name) !== "active" || domain(at, name).locked || !notSponsor(at, id, name),
      ),
      deny(
        "request.too-soon",
        "A domain stays 60 days with each sponsor.",
        "too_soon",
        (at, _id, name) => at.now < domain(at, name).sponsoredAt + 60 * DAY,
      ),
      deny("request.credit", "A transfer costs 1,000.", "no_credit", (at, id) => registrar(at, id).credit < PRICE),
      rule(
        "request.pending",
        "The fee is paid, the code is spent, and five days' silence approves.",
        (at, id, name) => {
          const row = { ...domain(at, name), code: null, transfer: { to: id, dueAt: at.now + 5 * DAY } };
          return at.reply(...saved(at, row, charge(at, id, PRICE)));
        },
      ),
    ],
    answerTransfer: [
      deny("answer.sponsor", "Only the sponsor can answer.", "forbidden", notSponsor),
      deny(
        "answer.none",
        "An answer needs a pending transfer.",
        "prohibited",
        (at, _id, name) => !domain(at, name).transfer,
      ),
      rule(
        "answer.approved",
        "Approval changes the sponsor and adds a year, up to ten from then.",
        (at, _id, name, approve) => approve && at.reply(...saved(at, handOver(domain(at, name), at.now))),
      ),
      rule("answer.rejected", "Rejection gives the fee back to the registrar that asked.", (at, _id, name) => {
        const row = domain(at, name);
        return at.reply(...saved(at, { ...row, transfer: null }, charge(at, row.transfer!.to, -PRICE)));
      }),
    ],
    getDomain: [
      deny("domain.unknown", "A free name has no domain.", "not_found", (at, name) => !domain(at, name)),
      rule("domain.shown", "A domain is shown as it is now.", (at, name) =>
        at.reply(showDomain(domain(at, name), at.now)),
      ),
    ],
    getRegistrar: [
      deny("registrar.unknown", "The registrar must exist.", "not_found", noRegistrar),
      rule("registrar.shown", "A registrar is shown with its credit.", (at, id) =>
        at.reply(showRegistrar(registrar(at, id))),
      ),
    ],
    listDomains: [
      deny("list.unknown", "The registrar must exist.", "not_found", noRegistrar),
      rule(
        "list.page",
        "A page has the sponsor's names in order, and `next` only if more follow.",
        (at, id, after, limit) => {
          const rest = domains(at).filter((each) => each.sponsor === id && (after === null || each.name > after));
          const names = rest.slice(0, limit).map((each) => each.name);
          return at.reply({ names, next: rest.length > limit ? names.at(-1)! : null });
        },
      ),
    ],
  },
});
