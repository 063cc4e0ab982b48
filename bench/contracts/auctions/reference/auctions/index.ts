// An auction house. A bid is the most that its bidder will pay, and the house bids for them up to it.
import { defineReference, refuse, type Rule, rule } from "assay-contracts";
import type { Implementation, Refusal } from "../../generated/auctions/index.js";
import {
  bid,
  committed,
  DAY,
  invoice,
  type InvoiceRow,
  isOpen,
  leading,
  lot,
  lotOfBid,
  type LotRow,
  member,
  minimumBid,
  MINUTE,
  type Moment,
  price,
  proceeds,
  putInvoice,
  putLot,
  putMember,
  reserveMet,
  retractionsToday,
  runnerUp,
  showInvoice,
  showLot,
  showMember,
  type State,
  strikes,
  type Terms,
  withPremium,
} from "./state.js";

const deny = <Args extends unknown[], Reply>(
  id: string,
  sentence: string,
  error: Refusal["error"],
  holds: NoInfer<(at: Moment, ...args: Args) => boolean>,
): Rule<State, Args, Reply | Refusal> =>
  refuse(id, sentence, (context, ...args) => holds(context, ...args) && context.reply({ error }));

const noMember = ({ state }: Moment, id: string) => !member(state, id);
const noLot = ({ state }: Moment, id: string) => !lot(state, id);
const noInvoice = ({ state }: Moment, id: string) => !invoice(state, id);
const noLotOrMember = (at: Moment, id: string, who: string) => noLot(at, id) || noMember(at, who);
const notOpen = ({ state, now }: Moment, id: string) => !isOpen(lot(state, id), now);
const notDue = ({ state }: Moment, id: string) => invoice(state, id).status !== "due";
const isSeller = ({ state }: Moment, id: string, who: string) => lot(state, id).seller === who;
const isSuspended = (at: Moment, id: string) => strikes(at, id) >= 2;
const hasThreeOpen = ({ state, now }: Moment, id: string) =>
  state.lots.filter((each) => each.seller === id && isOpen(each, now)).length >= 3;
const overCredit = ({ state }: Moment, id: string, who: string, amount: number) =>
  committed(state, who, id) + amount > member(state, who).credit;

const newLot = ({ state, now }: Moment, id: string, { seller, start, reserve, buyNow }: Terms, ms: number): LotRow => ({
  id,
  number: state.lots.length + 1,
  seller,
  start,
  reserve,
  buyNow,
  status: "open",
  endsAt: now + ms,
  scheduledEnd: now + ms,
  relisted: false,
  invoice: null,
  bids: [],
});

function sell({ state, now }: Moment, id: string, row: LotRow, buyer: string, hammer: number): State {
  const bill: InvoiceRow = {
    id,
    lot: row.id,
    buyer,
    hammer,
    total: withPremium(hammer),
    paid: 0,
    dueAt: now + 2 * DAY,
    status: "due",
    settledAt: null,
  };
  return putInvoice(putLot(state, { ...row, status: "sold", invoice: id }), bill);
}

export default defineReference<Implementation, State>({
  initial: { members: [], lots: [], invoices: [] },
  operations: {
    register: [
      rule("register.made", "A new member owes nothing.", ({ state, now, fresh, reply }, credit) => {
        const id = fresh("member");
        const next = putMember(state, { id, credit, paidOut: 0 });
        return reply(showMember({ state: next, now }, id), next);
      }),
    ],
    setCredit: [
      deny("credit.unknown", "Credit needs a member.", "not_found", noMember),
      deny(
        "credit.committed",
        "Credit must cover what is committed.",
        "credit",
        ({ state }, id, credit) => credit < committed(state, id),
      ),
      rule("credit.set", "The credit is as asked.", ({ state, now, reply }, id, credit) => {
        const next = putMember(state, { ...member(state, id), credit });
        return reply(showMember({ state: next, now }, id), next);
      }),
    ],
    listLot: [
      deny("list.unknown", "A lot needs a seller.", "not_found", noMember),
      deny("list.suspended", "Two strikes in 30 days stop a member selling.", "suspended", isSuspended),
      deny(
        "list.prices",
        "A buy-now price is at least the start and the reserve.",
        "invalid",
        (_at, _seller, start, reserve, buyNow) => buyNow !== null && buyNow < Math.max(start, reserve),
      ),
      deny("list.too-many", "A seller has at most three open lots.", "limit", hasThreeOpen),
      rule("list.listed", "The lot opens, with the next number.", (context, seller, start, reserve, buyNow, ms) => {
        const row = newLot(context, context.fresh("lot"), { seller, start, reserve, buyNow }, ms);
        return context.reply(showLot(row, context.now), putLot(context.state, row));
      }),
    ],
    lowerReserve: [
      deny("reserve.unknown", "A reserve needs a lot.", "not_found", noLot),
      deny("reserve.not-open", "The lot must be open.", "wrong_status", notOpen),
      deny(
        "reserve.not-lower",
        "A reserve only goes down.",
        "invalid",
        ({ state }, id, reserve) => reserve >= lot(state, id).reserve,
      ),
      rule("reserve.lowered", "The price follows the new reserve.", ({ state, now, reply }, id, reserve) => {
        const row = { ...lot(state, id), reserve };
        return reply(showLot(row, now), putLot(state, row));
      }),
    ],
    withdrawLot: [
      deny("withdraw.unknown", "A withdrawal needs a lot.", "not_found", noLot),
      deny("withdraw.not-open", "The lot must be open.", "wrong_status", notOpen),
      deny("withdraw.bound", "A bid that meets the reserve binds the seller.", "too_late", ({ state }, id) =>
        reserveMet(lot(state, id)),
      ),
      rule("withdraw.made", "The lot leaves the sale, and its leader is free.", ({ state, now, reply }, id) => {
        const row: LotRow = { ...lot(state, id), status: "withdrawn" };
        return reply(showLot(row, now), putLot(state, row));
      }),
    ],
    relist: [
      deny("relist.unknown", "Relisting needs a lot.", "not_found", noLot),
      deny(
        "relist.status",
        "A lot that closed without a sale is relisted once.",
        "wrong_status",
        ({ state }, id) => lot(state, id).relisted || ["open", "sold"].includes(lot(state, id).status),
      ),
      deny("relist.suspended", "Two strikes in 30 days stop a member selling.", "suspended", (at, id) =>
        isSuspended(at, lot(at.state, id).seller),
      ),
      deny("relist.too-many", "A seller has at most three open lots.", "limit", (at, id) =>
        hasThreeOpen(at, lot(at.state, id).seller),
      ),
      rule("relist.listed", "A new lot opens on the terms that the old one ended with.", (context, id, ms) => {
        const old = lot(context.state, id);
        const row = newLot(context, context.fresh("lot"), old, ms);
        return context.reply(showLot(row, context.now), putLot(putLot(context.state, { ...old, relisted: true }), row));
      }),
    ],
    bid: [
      deny("bid.unknown", "A bid needs a lot and a member.", "not_found", noLotOrMember),
      deny("bid.not-open", "The lot must be open.", "wrong_status", notOpen),
      deny("bid.own", "A seller cannot bid.", "own_lot", isSeller),
      deny("bid.suspended", "Two strikes in 30 days stop a member buying.", "suspended", (at, _, who) =>
        isSuspended(at, who),
      ),
      deny(
        "bid.too-low",
        "The leader must beat their own bid, and others reach the minimum.",
        "too_low",
        ({ state }, id, who, max) => {
          const first = leading(lot(state, id));
          return first?.bidder === who ? max <= first.max : max < minimumBid(lot(state, id));
        },
      ),
      deny("bid.credit", "With what is committed elsewhere, it must fit the bidder's credit.", "credit", overCredit),
      rule(
        "bid.placed",
        "The bid stands. Unless it is the leader's, it leaves five minutes to answer, up to ten past the scheduled end.",
        ({ state, now, fresh, reply }, id, bidder, max) => {
          const before = lot(state, id);
          const placed = { id: fresh("bid"), bidder, max, placedAt: now, retractedAt: null };
          const extended = Math.min(Math.max(before.endsAt, now + 5 * MINUTE), before.scheduledEnd + 10 * MINUTE);
          const endsAt = leading(before)?.bidder === bidder ? before.endsAt : extended;
          const row = { ...before, endsAt, bids: [...before.bids, placed] };
          return reply({ id: placed.id, lot: showLot(row, now) }, putLot(state, row));
        },
      ),
    ],
    retractBid: [
      deny("retract.unknown", "A retraction needs a bid.", "not_found", ({ state }, id) => !lotOfBid(state, id)),
      deny(
        "retract.status",
        "The bid must stand, on an open lot.",
        "wrong_status",
        ({ state, now }, id) => bid(state, id).retractedAt !== null || !isOpen(lotOfBid(state, id), now),
      ),
      deny(
        "retract.late",
        "It must be under ten minutes old.",
        "too_late",
        ({ state, now }, id) => now >= bid(state, id).placedAt + 10 * MINUTE,
      ),
      deny(
        "retract.too-many",
        "A member retracts at most two bids in 24 hours.",
        "limit",
        (at, id) => retractionsToday(at, bid(at.state, id).bidder) >= 2,
      ),
      rule("retract.made", "The other bids decide the leader and the price.", ({ state, now, reply }, id) => {
        const before = lotOfBid(state, id);
        const row = {
          ...before,
          bids: before.bids.map((each) => (each.id === id ? { ...each, retractedAt: now } : each)),
        };
        return reply(showLot(row, now), putLot(state, row));
      }),
    ],
    buyNow: [
      deny("buy.unknown", "A purchase needs a lot and a member.", "not_found", noLotOrMember),
      deny("buy.not-open", "The lot must be open.", "wrong_status", notOpen),
      deny("buy.own", "A seller cannot buy.", "own_lot", isSeller),
      deny("buy.suspended", "Two strikes in 30 days stop a member buying.", "suspended", (at, _, who) =>
        isSuspended(at, who),
      ),
      deny(
        "buy.unavailable",
        "It needs a buy-now price, and no bid that meets the reserve.",
        "unavailable",
        ({ state }, id) => lot(state, id).buyNow === null || reserveMet(lot(state, id)),
      ),
      deny("buy.credit", "The price and premium must fit the buyer's credit.", "credit", (at, id, who) =>
        overCredit(at, id, who, withPremium(lot(at.state, id).buyNow!)),
      ),
      rule("buy.bought", "The lot is sold, with two days to pay.", (context, id, buyer) => {
        const [row, bill] = [lot(context.state, id), context.fresh("invoice")];
        const next = sell(context, bill, row, buyer, row.buyNow!);
        return context.reply(showInvoice(invoice(next, bill)), next);
      }),
    ],
    closeLot: [
      deny("close.unknown", "Closing needs a lot.", "not_found", noLot),
      deny("close.again", "A lot closes once.", "wrong_status", ({ state }, id) => lot(state, id).status !== "open"),
      deny("close.early", "Bidding must have ended.", "too_early", ({ state, now }, id) => now < lot(state, id).endsAt),
      rule("close.unsold", "With no bid that meets the reserve, it is unsold.", ({ state, now, reply }, id) => {
        const row: LotRow = { ...lot(state, id), status: "unsold" };
        return !reserveMet(row) && reply(showLot(row, now), putLot(state, row));
      }),
      rule("close.sold", "The leader is invoiced at the price, with two days to pay.", (context, id) => {
        const row = lot(context.state, id);
        const next = sell(context, context.fresh("invoice"), row, leading(row)!.bidder, price(row));
        return context.reply(showLot(lot(next, id), context.now), next);
      }),
    ],
    pay: [
      deny("pay.unknown", "A payment needs an invoice.", "not_found", noInvoice),
      deny("pay.settled", "The invoice must be due.", "wrong_status", notDue),
      deny(
        "pay.too-much",
        "Payments add up to no more than the total.",
        "too_much",
        ({ state }, id, amount) => invoice(state, id).paid + amount > invoice(state, id).total,
      ),
      rule(
        "pay.made",
        "It is taken, even late. The last payment settles the invoice.",
        ({ state, now, reply }, id, amount) => {
          const part = { ...invoice(state, id), paid: invoice(state, id).paid + amount };
          const row: InvoiceRow = part.paid === part.total ? { ...part, status: "paid", settledAt: now } : part;
          return reply(showInvoice(row), putInvoice(state, row));
        },
      ),
    ],
    cancelSale: [
      deny("cancel.unknown", "Cancelling needs an invoice.", "not_found", noInvoice),
      deny("cancel.settled", "The invoice must be due.", "wrong_status", notDue),
      deny(
        "cancel.early",
        "The time to pay must be up.",
        "too_early",
        ({ state, now }, id) => now < invoice(state, id).dueAt,
      ),
      rule("cancel.made", "The buyer owes no more, and has a strike for 30 days.", ({ state, now, reply }, id) => {
        const row: InvoiceRow = { ...invoice(state, id), status: "cancelled", settledAt: now };
        return reply(showInvoice(row), putInvoice(putLot(state, { ...lot(state, row.lot), status: "defaulted" }), row));
      }),
    ],
    sellToRunnerUp: [
      deny("runner-up.unknown", "A sale needs a lot.", "not_found", noLot),
      deny(
        "runner-up.status",
        "Its buyer must have defaulted, and it must not be relisted.",
        "wrong_status",
        ({ state }, id) => lot(state, id).status !== "defaulted" || lot(state, id).relisted,
      ),
      deny(
        "runner-up.none",
        "It needs a standing bid that meets the reserve, from a member not yet invoiced for it.",
        "unavailable",
        ({ state }, id) => !runnerUp(state, lot(state, id)),
      ),
      deny("runner-up.credit", "The bid and premium must fit that member's credit.", "credit", (at, id) => {
        const { bidder, max } = runnerUp(at.state, lot(at.state, id))!;
        return overCredit(at, id, bidder, withPremium(max));
      }),
      rule("runner-up.sold", "The best such bidder is invoiced at their own bid.", (context, id) => {
        const [row, bill] = [lot(context.state, id), context.fresh("invoice")];
        const { bidder, max } = runnerUp(context.state, row)!;
        const next = sell(context, bill, row, bidder, max);
        return context.reply(showInvoice(invoice(next, bill)), next);
      }),
    ],
    payOut: [
      deny("payout.unknown", "A payout needs a member.", "not_found", noMember),
      deny(
        "payout.too-much",
        "Only sales paid in full a day ago are paid out.",
        "too_much",
        (at, id, amount) => amount > proceeds(at, id),
      ),
      rule("payout.made", "The proceeds fall by the amount.", ({ state, now, reply }, id, amount) => {
        const next = putMember(state, { ...member(state, id), paidOut: member(state, id).paidOut + amount });
        return reply(showMember({ state: next, now }, id), next);
      }),
    ],
    getMember: [
      deny("member.unknown", "No other member is found.", "not_found", noMember),
      rule("member.found", "Leading bids and unpaid invoices are committed.", (context, id) =>
        context.reply(showMember(context, id)),
      ),
    ],
    getLot: [
      deny("lot.unknown", "No other lot is found.", "not_found", noLot),
      rule("lot.found", "An open lot has ended once its time is up.", ({ state, now, reply }, id) =>
        reply(showLot(lot(state, id), now)),
      ),
    ],
    getInvoice: [
      deny("invoice.unknown", "No other invoice is found.", "not_found", noInvoice),
      rule("invoice.found", "The total is the hammer price and 15%.", ({ state, reply }, id) =>
        reply(showInvoice(invoice(state, id))),
      ),
    ],
    browse: [
      deny(
        "browse.unknown",
        "A cursor names a lot, open or not.",
        "not_found",
        (at, after) => after !== null && noLot(at, after),
      ),
      rule(
        "browse.page",
        "Open lots come by number, with `next` while more follow.",
        ({ state, now, reply }, after, limit) => {
          const from = after === null ? 0 : lot(state, after).number;
          const rest = state.lots
            .filter((each) => each.number > from && isOpen(each, now))
            .sort((a, b) => a.number - b.number);
          const lots = rest.slice(0, limit).map((each) => showLot(each, now));
          return reply({ lots, next: rest.length > limit ? lots.at(-1)!.id : null });
        },
      ),
    ],
  },
});
