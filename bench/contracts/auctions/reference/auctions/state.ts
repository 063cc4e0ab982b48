// The house's records, and the prices and balances that follow from them.
import type { Invoice, Lot, Member } from "../../generated/auctions/index.js";

export type MemberRow = { id: string; credit: number; paidOut: number };
export type BidRow = { id: string; bidder: string; max: number; placedAt: number; retractedAt: number | null };
export type Terms = { seller: string; start: number; reserve: number; buyNow: number | null };
export type LotRow = Terms &
  Pick<Lot, "id" | "number" | "endsAt" | "invoice"> & {
    status: Exclude<Lot["status"], "ended">;
    scheduledEnd: number;
    relisted: boolean;
    bids: BidRow[];
  };
export type InvoiceRow = Invoice & { settledAt: number | null };
export type State = { members: MemberRow[]; lots: LotRow[]; invoices: InvoiceRow[] };
export type Moment = { state: State; now: number };

export const MINUTE = 60_000;
export const DAY = 1440 * MINUTE;

const sum = (amounts: number[]) => amounts.reduce((a, b) => a + b, 0);
const put = <Row extends { id: string }>(rows: Row[], row: Row) =>
  [...rows.filter((each) => each.id !== row.id), row].sort((a, b) => (a.id < b.id ? -1 : 1));
export const putMember = (state: State, row: MemberRow): State => ({ ...state, members: put(state.members, row) });
export const putLot = (state: State, row: LotRow): State => ({ ...state, lots: put(state.lots, row) });
export const putInvoice = (state: State, row: InvoiceRow): State => ({ ...state, invoices: put(state.invoices, row) });

export const member = (state: State, id: string) => state.members.find((each) => each.id === id)!;
export const lot = (state: State, id: string) => state.lots.find((each) => each.id === id)!;
export const invoice = (state: State, id: string) => state.invoices.find((each) => each.id === id)!;
export const lotOfBid = (state: State, id: string) =>
  state.lots.find((each) => each.bids.some((one) => one.id === id))!;
export const bid = (state: State, id: string) => lotOfBid(state, id).bids.find((each) => each.id === id)!;

export const isOpen = (row: LotRow, now: number) => row.status === "open" && now < row.endsAt;
/** Standing bids, highest first. Of two equal bids the earlier wins. */
const ranked = (row: LotRow) => row.bids.filter((each) => each.retractedAt === null).sort((a, b) => b.max - a.max);
export const leading = (row: LotRow) => ranked(row)[0];
export const reserveMet = (row: LotRow) => ranked(row).some((each) => each.max >= row.reserve);
const increment = (amount: number) => (amount < 100 ? 5 : amount < 1000 ? 25 : 100);

/** One increment over the best rival, as far as the leader will go, and no less than a reserve that is met. */
export function price(row: LotRow): number {
  const first = leading(row);
  if (!first) return row.start;
  const rival = ranked(row).find((each) => each.bidder !== first.bidder);
  const contested = rival ? Math.min(first.max, rival.max + increment(rival.max)) : row.start;
  return reserveMet(row) ? Math.max(contested, row.reserve) : contested;
}
export const minimumBid = (row: LotRow) => (leading(row) ? price(row) + increment(price(row)) : row.start);
/** The buyer's premium is 15%, with a half rounded up. */
export const withPremium = (hammer: number) => hammer + Math.floor((hammer * 15 + 50) / 100);

export const runnerUp = (state: State, row: LotRow) =>
  ranked(row).find(
    ({ bidder, max }) =>
      max >= row.reserve && !state.invoices.some((each) => each.lot === row.id && each.buyer === bidder),
  );

/** A member's leading bids on lots not yet closed, and what is left to pay on their invoices. */
export const committed = (state: State, id: string, exceptLot?: string) =>
  sum(
    state.lots
      .filter((each) => each.status === "open" && each.id !== exceptLot && leading(each)?.bidder === id)
      .map((each) => leading(each)!.max),
  ) +
  sum(
    state.invoices.filter((each) => each.buyer === id && each.status === "due").map((each) => each.total - each.paid),
  );

export const strikes = ({ state, now }: Moment, id: string) =>
  state.invoices.filter((each) => each.buyer === id && each.status === "cancelled" && now < each.settledAt! + 30 * DAY)
    .length;

export const retractionsToday = ({ state, now }: Moment, id: string) =>
  state.lots
    .flatMap((each) => each.bids)
    .filter((each) => each.bidder === id && each.retractedAt !== null && now < each.retractedAt + DAY).length;

/** A hammer price is the seller's a day after its invoice is paid in full. */
export const proceeds = ({ state, now }: Moment, id: string) =>
  sum(
    state.invoices
      .filter((each) => each.status === "paid" && lot(state, each.lot).seller === id && now >= each.settledAt! + DAY)
      .map((each) => each.hammer),
  ) - member(state, id).paidOut;

export const showMember = (at: Moment, id: string): Member => ({
  id,
  credit: member(at.state, id).credit,
  committed: committed(at.state, id),
  proceeds: proceeds(at, id),
  strikes: strikes(at, id),
});
export const showLot = (row: LotRow, now: number): Lot => ({
  id: row.id,
  number: row.number,
  seller: row.seller,
  status: row.status === "open" && now >= row.endsAt ? "ended" : row.status,
  price: price(row),
  leader: leading(row)?.bidder ?? null,
  minimumBid: minimumBid(row),
  reserveMet: reserveMet(row),
  endsAt: row.endsAt,
  invoice: row.invoice,
});
export const showInvoice = ({ settledAt, ...row }: InvoiceRow): Invoice => row;
