// The scheme's state, and how points move through it.
import type { Batch, Line, Purchase, Reward, Tier, Voucher } from "../../generated/loyalty/index.js";

/** `batches` are soonest first, one for each day. A member with a negative balance has none. */
export type Account = { memberNumber: string; email: string; balance: number; batches: Batch[]; lines: Line[] };
export type Card = {
  cardNumber: string;
  pin: string;
  balance: number;
  validThrough: string;
  wrongPins: number;
  lockedUntil: number;
};
export type Bought = {
  purchase: Purchase;
  memberNumber: string;
  cardNumber: string | null;
  day: string;
  tier: Tier;
  refunded: number;
};
export type Held = { voucher: Voucher; batches: Batch[] };
export type State = { accounts: Account[]; cards: Card[]; sales: Bought[]; rewards: Reward[]; held: Held[] };

export const HOUR = 3_600_000;
export const DAY = 24 * HOUR;

export const instant = (time: number): string => new Date(time).toISOString();
export const dayOf = (time: number): string => instant(time).slice(0, 10);
export const yearOf = (text: string): number => Number(text.slice(0, 4));

/** The last day of the month that is `months` after that of `day`. */
export const monthEnd = (day: string, months: number): string =>
  dayOf(Date.UTC(yearOf(day), Number(day.slice(5, 7)) + months, 0));

export const sum = (numbers: number[]): number => numbers.reduce((total, each) => total + each, 0);
const pointsIn = (batches: Batch[]): number => sum(batches.map(({ points }) => points));

export const swap = <Row>(rows: Row[], old: Row, next: Row): Row[] => rows.map((row) => (row === old ? next : row));

export const accountOf = (state: State, memberNumber: string): Account | undefined =>
  state.accounts.find((account) => account.memberNumber === memberNumber);

export const withAccount = (state: State, next: Account): State => ({
  ...state,
  accounts: state.accounts.map((account) => (account.memberNumber === next.memberNumber ? next : account)),
});

export const withStock = (state: State, sku: string, change: number): State => ({
  ...state,
  rewards: state.rewards.map((row) => (row.sku === sku ? { ...row, available: row.available + change } : row)),
});

/** One batch for each day, soonest first, and none that is empty. */
const merged = (batches: Batch[]): Batch[] =>
  [...new Set(batches.map(({ validThrough }) => validThrough))]
    .sort()
    .map((day) => ({ points: pointsIn(batches.filter(({ validThrough }) => validThrough === day)), validThrough: day }))
    .filter(({ points }) => points > 0);

/** The first `points` of the batches in the order given, and the rest. */
export function split(batches: Batch[], points: number): { taken: Batch[]; left: Batch[] } {
  const share = (batch: Batch, index: number): number =>
    Math.max(0, Math.min(batch.points, points - pointsIn(batches.slice(0, index))));
  return {
    taken: merged(batches.map((batch, index) => ({ ...batch, points: share(batch, index) }))),
    left: merged(batches.map((batch, index) => ({ ...batch, points: batch.points - share(batch, index) }))),
  };
}

/** Writes a statement line, unless no points move, and leaves the member with these batches. */
export function post(account: Account, kind: Line["kind"], points: number, batches: Batch[], time: number): Account {
  if (points === 0) return account;
  const balance = account.balance + points;
  return {
    ...account,
    balance,
    batches,
    lines: [...account.lines, { postedAt: instant(time), kind, points, balance }],
  };
}

/** Incoming points pay off a negative balance, oldest first. Those already past their day expire at once. */
export function credit(account: Account, kind: Line["kind"], batches: Batch[], time: number): Account {
  const live = batches.filter(({ validThrough }) => validThrough >= dayOf(time));
  const kept = merged([...account.batches, ...split(live, Math.max(0, -account.balance)).left]);
  const credited = post(account, kind, pointsIn(batches), kept, time);
  return post(credited, "expired", pointsIn(live) - pointsIn(batches), kept, time);
}

/** Closes a voucher, and gives back its points and its unit of stock. */
export function release(state: State, held: Held, status: "cancelled" | "lapsed", time: number): State {
  const { memberNumber, sku } = held.voucher;
  return {
    ...withStock(state, sku, 1),
    accounts: state.accounts.map((account) =>
      account.memberNumber === memberNumber ? credit(account, "released", held.batches, time) : account,
    ),
    held: swap(state.held, held, { ...held, voucher: { ...held.voucher, status } }),
  };
}

function expire(account: Account, time: number): Account {
  const [first, ...rest] = account.batches;
  if (!first) return account;
  const end = Date.parse(first.validThrough) + DAY;
  return end <= time ? expire(post(account, "expired", -first.points, rest, end), time) : account;
}

/** The state once everything due by `now` has happened. At one instant, points expire before vouchers lapse. */
export function asOf(state: State, now: number): State {
  const due = state.held.find(({ voucher }) => voucher.status === "reserved" && Date.parse(voucher.lapsesAt) <= now);
  const time = due ? Date.parse(due.voucher.lapsesAt) : now;
  const aged = { ...state, accounts: state.accounts.map((account) => expire(account, time)) };
  return due ? asOf(release(aged, due, "lapsed", time), now) : aged;
}
