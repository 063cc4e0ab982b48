// A ledger with holds. The server chooses ids, parameters are positional, and a refusal is a reply with an `error`.
import { defineReference, refuse, type Rule, rule } from "assay-contracts";
import type { Account, Entry, Hold, Implementation, Refusal, Transfer } from "../../generated/ledger/index.js";

type AccountRow = Omit<Account, "balance" | "available"> & { entries: Entry[] };
type TransferRow = Transfer & { key: string; at: number };
type HoldRow = Hold & { placedAt: number };
type State = { accounts: AccountRow[]; transfers: TransferRow[]; holds: HoldRow[] };
type Moment = { state: State; now: number };

const HOUR = 3_600_000;
const DAY = 24 * HOUR;
const DAILY_LIMIT = 50_000;
const MAX_HOLDS = 3;

const sum = (amounts: number[]) => amounts.reduce((a, b) => a + b, 0);
// Sorted, so that racing calls leave one state whatever their order.
const put = <Row extends { id: string }>(rows: Row[], row: Row) =>
  [...rows.filter((each) => each.id !== row.id), row].sort((a, b) => (a.id < b.id ? -1 : 1));
const account = (state: State, id: string) => state.accounts.find((each) => each.id === id)!;
const transfer = (state: State, id: string) => state.transfers.find((each) => each.id === id)!;
const hold = (state: State, id: string) => state.holds.find((each) => each.id === id)!;
const isLive = (row: HoldRow, now: number) => row.status === "active" && now < row.expiresAt;
const holdsOn = ({ state, now }: Moment, id: string) =>
  state.holds.filter((each) => each.payer === id && isLive(each, now));
const balance = (state: State, id: string) => account(state, id).entries.at(-1)?.balance ?? 0;
const available = (at: Moment, id: string) =>
  balance(at.state, id) +
  account(at.state, id).overdraft -
  sum(holdsOn(at, id).map((each) => each.amount - each.captured));
const sentToday = ({ state, now }: Moment, id: string) =>
  sum(
    state.transfers
      .filter((each) => each.from === id && !each.reversed && now < each.at + DAY)
      .map((each) => each.amount),
  );
const byKey = ({ state, now }: Moment, key: string) =>
  state.transfers.find((each) => each.key === key && now < each.at + DAY);
const canPay = (state: State, payer: string, payee: string) =>
  account(state, payer).status === "open" && account(state, payee).status !== "closed";
const isPair = (state: State, a: string, b: string) =>
  a !== b && account(state, a).currency === account(state, b).currency;

function post(state: State, id: string, amount: number): State {
  const row = account(state, id);
  const entry = { seq: row.entries.length + 1, amount, balance: balance(state, id) + amount };
  return { ...state, accounts: put(state.accounts, { ...row, entries: [...row.entries, entry] }) };
}
const move = (state: State, from: string, to: string, amount: number) => post(post(state, from, -amount), to, amount);

function showAccount(at: Moment, id: string): Account {
  const { entries, ...row } = account(at.state, id);
  return { ...row, balance: balance(at.state, id), available: available(at, id) };
}
const showTransfer = ({ key, at, ...row }: TransferRow): Transfer => row;
const showHold = ({ placedAt, ...row }: HoldRow, now: number): Hold =>
  row.status === "active" && now >= row.expiresAt ? { ...row, status: "expired" } : row;

const deny = <Args extends unknown[], Reply>(
  id: string,
  sentence: string,
  error: Refusal["error"],
  holds: NoInfer<(at: Moment, ...args: Args) => boolean | undefined>,
): Rule<State, Args, Reply | Refusal> =>
  refuse(id, sentence, (context, ...args) => holds(context, ...args) && context.reply({ error }));
const noAccount = ({ state }: Moment, id: string) => !account(state, id);
const noHold = ({ state }: Moment, id: string) => !hold(state, id);
const isClosed = ({ state }: Moment, id: string) => account(state, id)?.status === "closed";
const holdEnded = ({ state, now }: Moment, id: string) => !isLive(hold(state, id), now);

export default defineReference<Implementation, State>({
  initial: { accounts: [], transfers: [], holds: [] },
  operations: {
    openAccount: [
      rule("open.opened", "A new account is empty.", ({ state, now, fresh, reply }, currency, overdraft) => {
        const row: AccountRow = { id: fresh("account"), currency, overdraft, status: "open", entries: [] };
        const next = { ...state, accounts: put(state.accounts, row) };
        return reply(showAccount({ state: next, now }, row.id), next);
      }),
    ],
    deposit: [
      deny("deposit.unknown", "A deposit needs an account.", "not_found", noAccount),
      deny("deposit.closed", "A closed account takes no money.", "inactive", isClosed),
      rule("deposit.made", "The amount is credited, even to a frozen account.", ({ state, now, reply }, id, amount) => {
        const next = post(state, id, amount);
        return reply(showAccount({ state: next, now }, id), next);
      }),
    ],
    transfer: [
      deny(
        "transfer.key-reused",
        "For a day, a key stands for one transfer.",
        "key_reused",
        (at, key, from, to, amount) => {
          const first = byKey(at, key);
          return first && (first.from !== from || first.to !== to || first.amount !== amount);
        },
      ),
      rule("transfer.replayed", "A retry gets the first transfer as it now stands.", (context, key) => {
        const first = byKey(context, key);
        return first && context.reply(showTransfer(first));
      }),
      deny(
        "transfer.unknown",
        "Both accounts must exist.",
        "not_found",
        (at, _, from, to) => noAccount(at, from) || noAccount(at, to),
      ),
      deny(
        "transfer.mismatch",
        "It needs two accounts of one currency.",
        "mismatch",
        ({ state }, _, from, to) => !isPair(state, from, to),
      ),
      deny(
        "transfer.inactive",
        "The payer must be open, and the payee not closed.",
        "inactive",
        ({ state }, _, from, to) => !canPay(state, from, to),
      ),
      deny(
        "transfer.insufficient",
        "Only what is available can be sent.",
        "insufficient",
        (at, _, from, _to, amount) => amount > available(at, from),
      ),
      deny(
        "transfer.limit",
        "At most 50,000 is sent in any 24 hours, reversals aside.",
        "limit",
        (at, _, from, _to, amount) => sentToday(at, from) + amount > DAILY_LIMIT,
      ),
      rule("transfer.made", "The amount moves.", ({ state, now, fresh, reply }, key, from, to, amount) => {
        const row = { id: fresh("transfer"), from, to, amount, reversed: false, key, at: now };
        return reply(showTransfer(row), { ...move(state, from, to, amount), transfers: put(state.transfers, row) });
      }),
    ],
    reverse: [
      deny("reverse.unknown", "A reversal needs a transfer.", "not_found", ({ state }, id) => !transfer(state, id)),
      deny("reverse.again", "A transfer is reversed once.", "ended", ({ state }, id) => transfer(state, id).reversed),
      deny(
        "reverse.late",
        "It must be under an hour old.",
        "too_late",
        ({ state, now }, id) => now >= transfer(state, id).at + HOUR,
      ),
      deny(
        "reverse.inactive",
        "The money goes back as a transfer would.",
        "inactive",
        ({ state }, id) => !canPay(state, transfer(state, id).to, transfer(state, id).from),
      ),
      deny(
        "reverse.spent",
        "The payee must have it available.",
        "insufficient",
        (at, id) => transfer(at.state, id).amount > available(at, transfer(at.state, id).to),
      ),
      rule("reverse.made", "The amount moves back.", ({ state, reply }, id) => {
        const row = { ...transfer(state, id), reversed: true };
        return reply(showTransfer(row), {
          ...move(state, row.to, row.from, row.amount),
          transfers: put(state.transfers, row),
        });
      }),
    ],
    placeHold: [
      deny(
        "hold.unknown",
        "Both accounts must exist.",
        "not_found",
        (at, payer, payee) => noAccount(at, payer) || noAccount(at, payee),
      ),
      deny(
        "hold.mismatch",
        "It needs two accounts of one currency.",
        "mismatch",
        ({ state }, payer, payee) => !isPair(state, payer, payee),
      ),
      deny(
        "hold.inactive",
        "The payer must be open, and the payee not closed.",
        "inactive",
        ({ state }, payer, payee) => !canPay(state, payer, payee),
      ),
      deny(
        "hold.too-many",
        "An account has at most three live holds.",
        "limit",
        (at, payer) => holdsOn(at, payer).length >= MAX_HOLDS,
      ),
      deny(
        "hold.insufficient",
        "Only what is available can be held.",
        "insufficient",
        (at, payer, _, amount) => amount > available(at, payer),
      ),
      rule("hold.placed", "The amount is set aside.", ({ state, now, fresh, reply }, payer, payee, amount, ttlMs) => {
        const row: HoldRow = {
          id: fresh("hold"),
          payer,
          payee,
          amount,
          captured: 0,
          status: "active",
          expiresAt: now + ttlMs,
          placedAt: now,
        };
        return reply(showHold(row, now), { ...state, holds: put(state.holds, row) });
      }),
    ],
    capture: [
      deny("capture.unknown", "A capture needs a hold.", "not_found", noHold),
      deny("capture.ended", "The hold must be live.", "ended", holdEnded),
      deny(
        "capture.too-much",
        "Captures add up to no more than the hold.",
        "insufficient",
        ({ state }, id, amount) => hold(state, id).captured + amount > hold(state, id).amount,
      ),
      rule(
        "capture.made",
        "The amount moves, even if frozen. A final or full capture ends the hold.",
        ({ state, now, reply }, id, amount, final) => {
          const before = hold(state, id);
          const captured = before.captured + amount;
          const row: HoldRow = {
            ...before,
            captured,
            status: final || captured === before.amount ? "captured" : "active",
          };
          return reply(showHold(row, now), {
            ...move(state, row.payer, row.payee, amount),
            holds: put(state.holds, row),
          });
        },
      ),
    ],
    release: [
      deny("release.unknown", "A release needs a hold.", "not_found", noHold),
      deny("release.ended", "The hold must be live.", "ended", holdEnded),
      rule("release.made", "What was not captured is available again.", ({ state, now, reply }, id) => {
        const row: HoldRow = { ...hold(state, id), status: "released" };
        return reply(showHold(row, now), { ...state, holds: put(state.holds, row) });
      }),
    ],
    extendHold: [
      deny("extend.unknown", "An extension needs a hold.", "not_found", noHold),
      deny("extend.ended", "The hold must be live.", "ended", holdEnded),
      deny(
        "extend.too-long",
        "A hold lasts at most two days in all.",
        "limit",
        ({ state }, id, byMs) => hold(state, id).expiresAt + byMs > hold(state, id).placedAt + 2 * DAY,
      ),
      rule("extend.made", "The deadline moves.", ({ state, now, reply }, id, byMs) => {
        const row = { ...hold(state, id), expiresAt: hold(state, id).expiresAt + byMs };
        return reply(showHold(row, now), { ...state, holds: put(state.holds, row) });
      }),
    ],
    setFrozen: [
      deny("freeze.unknown", "Freezing needs an account.", "not_found", noAccount),
      deny("freeze.closed", "A closed account stays closed.", "inactive", isClosed),
      rule("freeze.set", "The account is frozen or open, as asked.", ({ state, now, reply }, id, frozen) => {
        const next = {
          ...state,
          accounts: put<AccountRow>(state.accounts, { ...account(state, id), status: frozen ? "frozen" : "open" }),
        };
        return reply(showAccount({ state: next, now }, id), next);
      }),
    ],
    closeAccount: [
      deny("close.unknown", "Closing needs an account.", "not_found", noAccount),
      deny(
        "close.in-use",
        "It must be at zero, and party to no live hold.",
        "in_use",
        ({ state, now }, id) =>
          balance(state, id) !== 0 ||
          state.holds.some((each) => isLive(each, now) && (each.payer === id || each.payee === id)),
      ),
      rule("close.closed", "The account is closed.", ({ state, now, reply }, id) => {
        const next = {
          ...state,
          accounts: put<AccountRow>(state.accounts, { ...account(state, id), status: "closed" }),
        };
        return reply(showAccount({ state: next, now }, id), next);
      }),
    ],
    getAccount: [
      deny("account.unknown", "No other account is found.", "not_found", noAccount),
      rule("account.found", "Available is balance and overdraft, less live holds.", (context, id) =>
        context.reply(showAccount(context, id)),
      ),
    ],
    getHold: [
      deny("get-hold.unknown", "No other hold is found.", "not_found", noHold),
      rule("get-hold.found", "An active hold expires at its deadline.", ({ state, now, reply }, id) =>
        reply(showHold(hold(state, id), now)),
      ),
    ],
    statement: [
      deny("statement.unknown", "A statement needs an account.", "not_found", noAccount),
      rule(
        "statement.page",
        "Entries come oldest first, with `next` while more follow.",
        ({ state, reply }, id, after, limit) => {
          const rest = account(state, id).entries.filter((each) => each.seq > after);
          return reply({ entries: rest.slice(0, limit), next: rest.length > limit ? after + limit : null });
        },
      ),
    ],
  },
});
