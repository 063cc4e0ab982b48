import type { Factory } from "assay-contracts";
import { roundTrip, withLock } from "../planted.js";
import type { faults } from "./faults.js";
import type { Implementation, Invoice, Lot, Member, Refusal } from "./generated/auctions/index.js";

type Account = {
  id: string;
  credit: number;
  owed: number;
  /** The leading bid on each lot that this member leads. */
  pledges: Map<Listing, number>;
  strikeEnds: number[];
  retractions: number[];
  earnings: { amount: number; clearsAt: number }[];
};
type Offer = { listing: Listing; account: Account; max: number; time: number; gone: boolean };
type Listing = {
  id: string;
  number: number;
  seller: Account;
  start: number;
  reserve: number;
  firstReserve: number;
  buyNow: number | null;
  phase: Lot["status"];
  endsAt: number;
  hardEnd: number;
  offers: Offer[];
  top?: Offer;
  price: number;
  sales: Sale[];
  successor?: Listing;
};
type Sale = { invoice: Invoice; listing: Listing; buyer: Account; firstPaidAt?: number };

const DAY_MS = 86_400_000;
const no = (error: Refusal["error"]): Refusal => ({ error });

export const create =
  (fault?: keyof typeof faults): Factory<Implementation> =>
  ({ clock }) => {
    const has = (name: keyof typeof faults): boolean => fault === name;
    const accounts = new Map<string, Account>();
    const listings = new Map<string, Listing>();
    const offers = new Map<string, Offer>();
    const sales = new Map<string, Sale>();
    let serial = 0;

    const running = (listing: Listing): boolean => listing.phase === "open" && listing.endsAt > clock();
    const met = ({ top, reserve }: Listing): boolean => top !== undefined && top.max >= reserve;
    const liveStrikes = (account: Account): number => account.strikeEnds.filter((end) => end > clock()).length;
    const barred = (account: Account): boolean => liveStrikes(account) > 1;
    const full = (seller: Account): boolean =>
      [...listings.values()].filter((each) => each.seller === seller && running(each)).length > 2;
    function exposure(account: Account, apartFrom?: Listing): number {
      let total = account.owed;
      for (const [listing, max] of account.pledges) if (listing !== apartFrom) total += max;
      return total;
    }
    function cleared(account: Account): number {
      let total = 0;
      for (const { amount, clearsAt } of account.earnings) if (clearsAt <= clock()) total += amount;
      return total;
    }
    function stepUp(amount: number): number {
      if (has("increment-at-thousand") ? amount > 1000 : amount >= 1000) return amount + 100;
      return amount + (amount >= 100 ? 25 : 5);
    }
    function gross(hammer: number): number {
      const exact = (hammer * 3) / 20;
      const toEven = has("premium-half-to-even") && exact % 2 === 0.5;
      return hammer + (toEven ? Math.floor(exact) : Math.round(exact));
    }
    function best(candidates: Offer[]): Offer | undefined {
      let winner: Offer | undefined;
      for (const offer of candidates) {
        if (!winner || offer.max > winner.max || (has("tie-goes-to-later") && offer.max === winner.max)) winner = offer;
      }
      return winner;
    }
    const freeLeader = (listing: Listing): void => void listing.top?.account.pledges.delete(listing);
    function reprice(listing: Listing, pledge = true): void {
      const standing = listing.offers.filter((offer) => !offer.gone);
      const top = best(standing);
      if (top !== listing.top) {
        freeLeader(listing);
        if (pledge) top?.account.pledges.set(listing, top.max);
        listing.top = top;
      }
      listing.price = met(listing) && listing.reserve > listing.start ? listing.reserve : listing.start;
      for (const offer of standing) {
        if (offer.account !== top!.account)
          listing.price = Math.max(listing.price, Math.min(stepUp(offer.max), top!.max));
      }
    }
    function open(seller: Account, start: number, reserve: number, buyNow: number | null, ms: number): Listing {
      const endsAt = clock() + ms;
      const listing: Listing = {
        id: `lot_${++serial}`,
        number: listings.size + 1,
        seller,
        start,
        reserve,
        firstReserve: reserve,
        buyNow,
        phase: "open",
        endsAt,
        hardEnd: endsAt + 600_000,
        offers: [],
        price: start,
        sales: [],
      };
      listings.set(listing.id, listing);
      return listing;
    }
    function bill(listing: Listing, buyer: Account, hammer: number): Invoice {
      const invoice: Invoice = {
        id: `inv_${++serial}`,
        lot: listing.id,
        buyer: buyer.id,
        hammer,
        total: gross(hammer),
        paid: 0,
        dueAt: clock() + 2 * DAY_MS,
        status: "due",
      };
      const sale = { invoice, listing, buyer };
      sales.set(invoice.id, sale);
      listing.sales.push(sale);
      listing.phase = "sold";
      buyer.owed += invoice.total;
      return invoice;
    }
    const memberView = (account: Account): Member => ({
      id: account.id,
      credit: account.credit,
      committed: exposure(account),
      proceeds: cleared(account),
      strikes: liveStrikes(account),
    });
    const lotView = (listing: Listing): Lot => ({
      id: listing.id,
      number: listing.number,
      seller: listing.seller.id,
      status: listing.phase === "open" && !running(listing) ? "ended" : listing.phase,
      price: listing.price,
      leader: listing.top?.account.id ?? null,
      minimumBid: listing.top ? stepUp(listing.price) : listing.start,
      reserveMet: met(listing),
      endsAt: listing.endsAt,
      invoice: listing.sales.at(-1)?.invoice.id ?? null,
    });

    const house: Implementation = {
      register(credit) {
        const account: Account = {
          id: `mem_${++serial}`,
          credit,
          owed: 0,
          pledges: new Map(),
          strikeEnds: [],
          retractions: [],
          earnings: [],
        };
        accounts.set(account.id, account);
        return memberView(account);
      },
      setCredit(id, credit) {
        const account = accounts.get(id);
        if (!account) return no("not_found");
        if (exposure(account) > credit) return no("credit");
        account.credit = credit;
        return memberView(account);
      },
      listLot(id, start, reserve, buyNow, ms) {
        const seller = accounts.get(id);
        if (!seller) return no("not_found");
        if (barred(seller)) return no("suspended");
        if (buyNow !== null && (buyNow < start || (buyNow < reserve && !has("buy-now-under-reserve"))))
          return no("invalid");
        return full(seller) ? no("limit") : lotView(open(seller, start, reserve, buyNow, ms));
      },
      lowerReserve(id, reserve) {
        const listing = listings.get(id);
        if (!listing) return no("not_found");
        if (!running(listing)) return no("wrong_status");
        if (listing.reserve <= reserve) return no("invalid");
        listing.reserve = reserve;
        if (!has("lower-reserve-keeps-price")) reprice(listing);
        return lotView(listing);
      },
      withdrawLot(id) {
        const listing = listings.get(id);
        if (!listing) return no("not_found");
        if (!running(listing)) return no("wrong_status");
        if (met(listing)) return no("too_late");
        listing.phase = "withdrawn";
        freeLeader(listing);
        return lotView(listing);
      },
      relist(id, ms) {
        const old = listings.get(id);
        if (!old) return no("not_found");
        if (old.successor || old.phase === "open" || old.phase === "sold") return no("wrong_status");
        if (barred(old.seller)) return no("suspended");
        if (full(old.seller) && !has("relist-skips-limit")) return no("limit");
        const reserve = has("relist-first-reserve") ? old.firstReserve : old.reserve;
        old.successor = open(old.seller, old.start, reserve, old.buyNow, ms);
        return lotView(old.successor);
      },
      async bid(id, bidder, max) {
        const [listing, account] = [listings.get(id), accounts.get(bidder)];
        if (!listing || !account) return no("not_found");
        if (has("bid-at-end") ? listing.phase !== "open" || clock() > listing.endsAt : !running(listing))
          return no("wrong_status");
        if (account === listing.seller) return no("own_lot");
        if (barred(account)) return no("suspended");
        const raising = listing.top?.account === account;
        if (max < (raising ? listing.top!.max + 1 : lotView(listing).minimumBid)) return no("too_low");
        const room = account.credit - exposure(account, has("raise-counts-twice") ? undefined : listing);
        if (has("exact-credit-refused") ? max >= room : max > room) return no("credit");
        await roundTrip();
        const [bidId, offer] = [`bid_${++serial}`, { listing, account, max, time: clock(), gone: false }];
        offers.set(bidId, offer);
        listing.offers.push(offer);
        reprice(listing);
        if (!raising && listing.endsAt - clock() < 300_000) {
          const latest = has("extension-has-no-end") ? listing.endsAt + 600_000 : listing.hardEnd;
          listing.endsAt = Math.min(clock() + 300_000, latest);
        }
        return { id: bidId, lot: lotView(listing) };
      },
      retractBid(id) {
        const offer = offers.get(id);
        if (!offer) return no("not_found");
        const { listing, account } = offer;
        if (offer.gone || !running(listing)) return no("wrong_status");
        const age = clock() - offer.time;
        if (has("retract-at-ten-minutes") ? age > 600_000 : age >= 600_000) return no("too_late");
        const recent = account.retractions.filter((time) => clock() - time < DAY_MS).length;
        if (has("third-retraction") ? recent > 2 : recent >= 2) return no("limit");
        account.retractions.push(clock());
        offer.gone = true;
        if (has("retract-drops-earlier-bids")) {
          for (const other of listing.offers.slice(0, listing.offers.indexOf(offer)))
            other.gone ||= other.account === account;
        }
        reprice(listing, !has("restored-leader-uncommitted"));
        return lotView(listing);
      },
      async buyNow(id, buyerId) {
        const [listing, buyer] = [listings.get(id), accounts.get(buyerId)];
        if (!listing || !buyer) return no("not_found");
        if (!running(listing)) return no("wrong_status");
        if (buyer === listing.seller && !has("seller-buys-own-lot")) return no("own_lot");
        if (barred(buyer) && !has("suspended-buys-now")) return no("suspended");
        if (listing.buyNow === null || met(listing)) return no("unavailable");
        if (gross(listing.buyNow) > buyer.credit - exposure(buyer, listing)) return no("credit");
        await roundTrip();
        if (has("buy-now-keeps-leader")) buyer.pledges.delete(listing);
        else freeLeader(listing);
        return bill(listing, buyer, listing.buyNow);
      },
      closeLot(id) {
        const listing = listings.get(id);
        if (!listing) return no("not_found");
        if (listing.phase !== "open") return no("wrong_status");
        const { top } = listing;
        if (running(listing) && (top || !has("close-early-without-bids"))) return no("too_early");
        freeLeader(listing);
        if (top && (has("exact-reserve-unsold") ? top.max > listing.reserve : met(listing)))
          bill(listing, top.account, listing.price);
        else listing.phase = "unsold";
        return lotView(listing);
      },
      pay(id, amount) {
        const sale = sales.get(id);
        if (!sale) return no("not_found");
        const { invoice } = sale;
        if (invoice.status !== "due") return no("wrong_status");
        if (amount > invoice.total - invoice.paid) return no("too_much");
        invoice.paid += amount;
        sale.buyer.owed -= amount;
        sale.firstPaidAt ??= clock();
        if (invoice.paid === invoice.total) {
          invoice.status = "paid";
          const from = has("clears-from-first-payment") ? sale.firstPaidAt : clock();
          sale.listing.seller.earnings.push({ amount: invoice.hammer, clearsAt: from + DAY_MS });
        }
        return invoice;
      },
      async cancelSale(id) {
        const sale = sales.get(id);
        if (!sale) return no("not_found");
        const { invoice, buyer } = sale;
        if (invoice.status !== "due") return no("wrong_status");
        if (invoice.dueAt > clock()) return no("too_early");
        await roundTrip();
        invoice.status = "cancelled";
        sale.listing.phase = "defaulted";
        buyer.owed -= has("cancel-frees-whole-total") ? invoice.total : invoice.total - invoice.paid;
        buyer.strikeEnds.push((has("strike-from-due-date") ? invoice.dueAt : clock()) + 30 * DAY_MS);
        return invoice;
      },
      sellToRunnerUp(id) {
        const listing = listings.get(id);
        if (!listing) return no("not_found");
        if (listing.phase !== "defaulted" || listing.successor) return no("wrong_status");
        const defaulters = new Set(listing.sales.map((sale) => sale.buyer));
        const next = best(
          listing.offers.filter(
            (offer) => (!offer.gone || has("runner-up-retracted")) && !defaulters.has(offer.account),
          ),
        );
        if (!next || next.max < listing.reserve) return no("unavailable");
        if (gross(next.max) > next.account.credit - exposure(next.account)) return no("credit");
        return bill(
          listing,
          next.account,
          has("runner-up-pays-old-price") ? listing.sales.at(-1)!.invoice.hammer : next.max,
        );
      },
      async payOut(id, amount) {
        const account = accounts.get(id);
        if (!account) return no("not_found");
        if (cleared(account) < amount) return no("too_much");
        await roundTrip();
        account.earnings.push({ amount: -amount, clearsAt: -Infinity });
        return memberView(account);
      },
      getMember: (id) => (accounts.has(id) ? memberView(accounts.get(id)!) : no("not_found")),
      getLot: (id) => (listings.has(id) ? lotView(listings.get(id)!) : no("not_found")),
      getInvoice: (id) => sales.get(id)?.invoice ?? no("not_found"),
      browse(after, limit) {
        if (after !== null && !listings.has(after)) return no("not_found");
        const all = [...listings.values()].filter((each) => !has("closed-cursor-restarts") || running(each));
        const rest = all.slice(all.findIndex((each) => each.id === after) + 1).filter(running);
        const page = rest.splice(0, limit);
        return { lots: page.map(lotView), next: rest.length > 0 ? page.at(-1)!.id : null };
      },
    };
    return withLock(house, {
      bid: has("bid-locks-lot") && ((lot) => lot),
      buyNow: has("buy-now-locks-buyer") && ((_, buyer) => buyer),
      cancelSale: has("cancel-unlocked"),
      payOut: has("payout-unlocked"),
    });
  };
