// A loyalty scheme with gift cards. Money is in cents, and days and years are those of UTC.
import { defineReference, jsonEqual, refuse, rule } from "assay-contracts";
import type { Declined, Implementation, Member, Receipt, Tier, Voucher } from "../../generated/loyalty/index.js";
import {
  type Account,
  accountOf,
  asOf,
  type Bought,
  type Card,
  credit,
  DAY,
  dayOf,
  type Held,
  HOUR,
  instant,
  monthEnd,
  post,
  release,
  split,
  type State,
  sum,
  swap,
  withAccount,
  withStock,
  yearOf,
} from "./state.js";

const TIERS: Record<Tier, { spend: number; percent: number }> = {
  bronze: { spend: 0, percent: 100 },
  silver: { spend: 50_000, percent: 125 },
  gold: { spend: 150_000, percent: 150 },
};
const YEARLY_ALLOWANCE = 2000;

const declined = (reason: Declined["declined"]): Declined => ({ declined: reason });

const cardOf = (state: State, cardNumber: string | null | undefined): Card | undefined =>
  state.cards.find((card) => card.cardNumber === cardNumber);
const saleOf = (state: State, receipt: Receipt): Bought | undefined =>
  state.sales.find(({ purchase }) => jsonEqual(purchase.receipt, receipt));
const heldOf = (state: State, code: string): Held | undefined =>
  state.held.find(({ voucher }) => voucher.code === code);
const rewardOf = (state: State, sku: string) => state.rewards.find((reward) => reward.sku === sku);

const balanceOf = (state: State, memberNumber: string, now: number): number =>
  accountOf(asOf(state, now), memberNumber)?.balance ?? 0;
const isOpen = (voucher: Voucher | undefined, now: number): boolean =>
  voucher?.status === "reserved" && now < Date.parse(voucher.lapsesAt);

/** What the customer paid other than by gift card, and has not had back. */
const netSpend = ({ purchase, refunded }: Bought): number =>
  purchase.total - Math.max(purchase.paidByGiftCard, refunded);
const pointsFor = (cents: number, tier: Tier): number =>
  Math.floor((Math.floor(cents / 100) * TIERS[tier].percent) / 100);

const spendIn = (state: State, memberNumber: string, year: number): number =>
  sum(state.sales.filter((sale) => sale.memberNumber === memberNumber && yearOf(sale.day) === year).map(netSpend));

/** A tier lasts for the year in which it is reached, and the next. */
function tierOf(state: State, memberNumber: string, now: number): Tier {
  const year = yearOf(dayOf(now));
  const best = Math.max(spendIn(state, memberNumber, year), spendIn(state, memberNumber, year - 1));
  return best >= TIERS.gold.spend ? "gold" : best >= TIERS.silver.spend ? "silver" : "bronze";
}

const profile = (state: State, { memberNumber, email, balance, batches }: Account, now: number): Member => ({
  memberNumber,
  email,
  tier: tierOf(state, memberNumber, now),
  spendThisYear: spendIn(state, memberNumber, yearOf(dayOf(now))),
  balance,
  expiring: batches,
});

function allowanceOf(state: State, memberNumber: string, now: number): number {
  const lines = accountOf(state, memberNumber)?.lines ?? [];
  const sent = lines.filter(({ kind, postedAt }) => kind === "sent" && yearOf(postedAt) === yearOf(dayOf(now)));
  return YEARLY_ALLOWANCE + sum(sent.map(({ points }) => points));
}

const withCard = (state: State, card: Card, change: Partial<Card>): State => ({
  ...state,
  cards: swap(state.cards, card, { ...card, ...change }),
});

/** The third wrong PIN in a row locks the card for an hour, and the count starts again. */
const afterWrongPin = (state: State, card: Card, now: number): State =>
  withCard(
    state,
    card,
    card.wrongPins === 2 ? { wrongPins: 0, lockedUntil: now + HOUR } : { wrongPins: card.wrongPins + 1 },
  );

const exampleCode = (serial: number): string =>
  `VCHR-${String(serial)
    .padStart(4, "0")
    .replace(/\d/g, (digit) => "ABCDEFGHJK".charAt(Number(digit)))}`;

export default defineReference<Implementation, State>({
  initial: { accounts: [], cards: [], sales: [], rewards: [], held: [] },
  invariants: {
    "batches add up to a balance that is not negative": (_before, after) =>
      after.accounts.every(({ balance, batches }) => sum(batches.map(({ points }) => points)) === Math.max(0, balance)),
    "a statement adds up to the balance": (_before, after) =>
      after.accounts.every(({ balance, lines }) => sum(lines.map(({ points }) => points)) === balance),
  },
  operations: {
    enrol: [
      refuse("enrol.email-taken", "An address enrols once, whatever its case.", ({ state, reply }, email) => {
        const taken = state.accounts.some((account) => account.email.toLowerCase() === email.toLowerCase());
        return taken && reply(declined("EMAIL_TAKEN"));
      }),
      rule("enrol.enrolled", "A new member is bronze, and has no points.", ({ state, now, fresh, reply }, email) => {
        const memberNumber = fresh("member", { example: (serial) => String(7_000_000_000 + serial) });
        const account: Account = { memberNumber, email, balance: 0, batches: [], lines: [] };
        return reply(profile(state, account, now), { ...state, accounts: [...state.accounts, account] });
      }),
    ],

    getMember: [
      refuse("member.unknown", "The member must exist.", ({ state, reply }, memberNumber) => {
        return !accountOf(state, memberNumber) && reply(declined("UNKNOWN_MEMBER"));
      }),
      rule(
        "member.shown",
        "The tier follows from the net spend of this year or the last, whichever is more.",
        ({ state, now, reply }, memberNumber) => {
          const account = accountOf(asOf(state, now), memberNumber);
          return account && reply(profile(state, account, now));
        },
      ),
    ],

    issueGiftCard: [
      rule(
        "issue.issued",
        "A card is valid to the end of the 24th month after this one.",
        ({ state, now, fresh, chosen, reply }, value) => {
          const card = {
            cardNumber: fresh("card", { example: (serial) => `6035${String(serial).padStart(12, "0")}` }),
            pin: chosen("pin", String(1000 + ((4817 + 2713 * state.cards.length) % 9000))),
            balance: value,
            validThrough: monthEnd(dayOf(now), 24),
          };
          return reply(card, { ...state, cards: [...state.cards, { ...card, wrongPins: 0, lockedUntil: 0 }] });
        },
      ),
    ],

    checkGiftCard: [
      refuse("check.unknown-card", "The card must exist.", ({ state, reply }, cardNumber) => {
        return !cardOf(state, cardNumber) && reply(declined("UNKNOWN_CARD"));
      }),
      refuse("check.locked", "A locked card takes no PIN.", ({ state, now, reply }, cardNumber) => {
        const card = cardOf(state, cardNumber);
        return card && now < card.lockedUntil && reply(declined("CARD_LOCKED"));
      }),
      rule(
        "check.wrong-pin",
        "Three wrong PINs in a row lock the card for an hour.",
        ({ state, now, reply }, cardNumber, pin) => {
          const card = cardOf(state, cardNumber);
          return card && card.pin !== pin && reply(declined("WRONG_PIN"), afterWrongPin(state, card, now));
        },
      ),
      rule(
        "check.shown",
        "Even an expired card shows its balance. Wrong PINs are forgotten.",
        ({ state, reply }, cardNumber) => {
          const card = cardOf(state, cardNumber);
          return (
            card &&
            reply({ balance: card.balance, validThrough: card.validThrough }, withCard(state, card, { wrongPins: 0 }))
          );
        },
      ),
    ],

    recordPurchase: [
      refuse(
        "purchase.resent",
        "A till that sends a sale again gets the first reply. The PIN is not read.",
        ({ state, reply }, sale) => {
          const first = saleOf(state, sale.receipt);
          return (
            first?.memberNumber === sale.memberNumber &&
            first.purchase.total === sale.total &&
            first.cardNumber === (sale.giftCard?.cardNumber ?? null) &&
            first.purchase.paidByGiftCard === (sale.giftCard?.amount ?? 0) &&
            reply(first.purchase)
          );
        },
      ),
      refuse(
        "purchase.receipt-conflict",
        "A store's receipt number stands for one sale.",
        ({ state, reply }, { receipt }) => {
          return saleOf(state, receipt) && reply(declined("RECEIPT_CONFLICT"));
        },
      ),
      refuse("purchase.unknown-member", "The member must exist.", ({ state, reply }, { memberNumber }) => {
        return !accountOf(state, memberNumber) && reply(declined("UNKNOWN_MEMBER"));
      }),
      refuse(
        "purchase.tender-exceeds-total",
        "A gift card pays no more than the total.",
        ({ reply }, { total, giftCard }) => {
          return giftCard && giftCard.amount > total && reply(declined("TENDER_EXCEEDS_TOTAL"));
        },
      ),
      refuse("purchase.unknown-card", "The card must exist.", ({ state, reply }, { giftCard }) => {
        return giftCard && !cardOf(state, giftCard.cardNumber) && reply(declined("UNKNOWN_CARD"));
      }),
      refuse("purchase.card-locked", "A locked card cannot pay.", ({ state, now, reply }, { giftCard }) => {
        const card = cardOf(state, giftCard?.cardNumber);
        return card && now < card.lockedUntil && reply(declined("CARD_LOCKED"));
      }),
      rule(
        "purchase.wrong-pin",
        "A wrong PIN at the till counts towards the lock.",
        ({ state, now, reply }, { giftCard }) => {
          const card = cardOf(state, giftCard?.cardNumber);
          return card && card.pin !== giftCard?.pin && reply(declined("WRONG_PIN"), afterWrongPin(state, card, now));
        },
      ),
      refuse(
        "purchase.card-expired",
        "A card cannot pay after its last day.",
        ({ state, now, reply }, { giftCard }) => {
          const card = cardOf(state, giftCard?.cardNumber);
          return card && dayOf(now) > card.validThrough && reply(declined("CARD_EXPIRED"));
        },
      ),
      refuse(
        "purchase.insufficient-funds",
        "A card pays no more than its balance.",
        ({ state, reply }, { giftCard }) => {
          const card = cardOf(state, giftCard?.cardNumber);
          return giftCard && card && giftCard.amount > card.balance && reply(declined("INSUFFICIENT_FUNDS"));
        },
      ),
      rule(
        "purchase.recorded",
        "Whole dollars not paid by gift card earn at the tier held before, valid to the end of this month next year.",
        ({ state, now, reply }, { receipt, memberNumber, total, giftCard }) => {
          const current = asOf(state, now);
          const account = accountOf(current, memberNumber);
          if (!account) return false;
          const day = dayOf(now);
          const tier = tierOf(state, memberNumber, now);
          const paidByGiftCard = giftCard?.amount ?? 0;
          const pointsEarned = pointsFor(total - paidByGiftCard, tier);
          const purchase = { receipt, total, paidByGiftCard, pointsEarned, refundableThrough: dayOf(now + 30 * DAY) };
          const card = cardOf(current, giftCard?.cardNumber);
          const paid = card
            ? withCard(current, card, { balance: card.balance - paidByGiftCard, wrongPins: 0 })
            : current;
          const earned = credit(account, "earned", [{ points: pointsEarned, validThrough: monthEnd(day, 12) }], now);
          const sale = { purchase, memberNumber, cardNumber: card?.cardNumber ?? null, day, tier, refunded: 0 };
          return reply(purchase, { ...withAccount(paid, earned), sales: [...state.sales, sale] });
        },
      ),
    ],

    refundPurchase: [
      refuse("refund.unknown-receipt", "The sale must have been recorded.", ({ state, reply }, receipt) => {
        return !saleOf(state, receipt) && reply(declined("UNKNOWN_RECEIPT"));
      }),
      refuse("refund.too-late", "Refunds end with the 30th day after the sale.", ({ state, now, reply }, receipt) => {
        const sale = saleOf(state, receipt);
        return sale && dayOf(now) > sale.purchase.refundableThrough && reply(declined("REFUND_TOO_LATE"));
      }),
      refuse("refund.too-large", "Refunds add up to no more than the total.", ({ state, reply }, receipt, amount) => {
        const sale = saleOf(state, receipt);
        return sale && sale.refunded + amount > sale.purchase.total && reply(declined("REFUND_TOO_LARGE"));
      }),
      rule(
        "refund.refunded",
        "The gift card is repaid first. The member keeps the points that the rest would have earned, even if that leaves a debt.",
        ({ state, now, reply }, receipt, amount) => {
          const current = asOf(state, now);
          const sale = saleOf(current, receipt);
          const account = sale && accountOf(current, sale.memberNumber);
          if (!sale || !account) return false;
          const after = { ...sale, refunded: sale.refunded + amount };
          const toCustomer = netSpend(sale) - netSpend(after);
          const toGiftCard = amount - toCustomer;
          const pointsClawedBack = pointsFor(netSpend(sale), sale.tier) - pointsFor(netSpend(after), sale.tier);
          // The batch that the sale's points went into goes first, then the oldest.
          const own = account.batches.filter(({ validThrough }) => validThrough === monthEnd(sale.day, 12));
          const { left } = split(
            [...own, ...account.batches.filter((batch) => !own.includes(batch))],
            pointsClawedBack,
          );
          const card = cardOf(current, sale.cardNumber);
          const repaid = card ? withCard(current, card, { balance: card.balance + toGiftCard }) : current;
          return reply(
            { toGiftCard, toCustomer, pointsClawedBack, stillRefundable: sale.purchase.total - after.refunded },
            {
              ...withAccount(repaid, post(account, "clawed-back", -pointsClawedBack, left, now)),
              sales: swap(current.sales, sale, after),
            },
          );
        },
      ),
    ],

    stockReward: [
      rule(
        "stock.restocked",
        "A delivery adds to the stock and sets the price. The tier stays unless it is given.",
        ({ state, now, reply }, { sku, price, quantity, minimumTier }) => {
          const current = asOf(state, now);
          const old = rewardOf(current, sku);
          if (!old) return false;
          const reward = {
            sku,
            price,
            minimumTier: minimumTier ?? old.minimumTier,
            available: old.available + quantity,
          };
          return reply(reward, { ...current, rewards: swap(current.rewards, old, reward) });
        },
      ),
      rule(
        "stock.listed",
        "A new reward is open to every tier unless one is given.",
        ({ state, reply }, { sku, price, quantity, minimumTier = "bronze" }) => {
          const reward = { sku, price, minimumTier, available: quantity };
          return reply(reward, { ...state, rewards: [...state.rewards, reward] });
        },
      ),
    ],

    reserveVoucher: [
      refuse("reserve.unknown-member", "The member must exist.", ({ state, reply }, memberNumber) => {
        return !accountOf(state, memberNumber) && reply(declined("UNKNOWN_MEMBER"));
      }),
      refuse("reserve.unknown-reward", "The reward must be listed.", ({ state, reply }, _memberNumber, sku) => {
        return !rewardOf(state, sku) && reply(declined("UNKNOWN_REWARD"));
      }),
      refuse(
        "reserve.tier-too-low",
        "The member needs the reward's tier or a higher one.",
        ({ state, now, reply }, memberNumber, sku) => {
          const reward = rewardOf(state, sku);
          const tier = tierOf(state, memberNumber, now);
          return reward && TIERS[tier].spend < TIERS[reward.minimumTier].spend && reply(declined("TIER_TOO_LOW"));
        },
      ),
      refuse("reserve.too-many", "A member has at most three open vouchers.", ({ state, now, reply }, memberNumber) => {
        const open = state.held.filter(({ voucher }) => voucher.memberNumber === memberNumber && isOpen(voucher, now));
        return open.length >= 3 && reply(declined("TOO_MANY_VOUCHERS"));
      }),
      refuse("reserve.out-of-stock", "A unit must be available.", ({ state, now, reply }, _memberNumber, sku) => {
        return rewardOf(asOf(state, now), sku)?.available === 0 && reply(declined("OUT_OF_STOCK"));
      }),
      refuse(
        "reserve.insufficient-points",
        "The balance must cover the price.",
        ({ state, now, reply }, memberNumber, sku) => {
          const reward = rewardOf(state, sku);
          return reward && balanceOf(state, memberNumber, now) < reward.price && reply(declined("INSUFFICIENT_POINTS"));
        },
      ),
      rule(
        "reserve.reserved",
        "A voucher holds a unit and the oldest points for 72 hours, then lapses and returns them.",
        ({ state, now, fresh, reply }, memberNumber, sku) => {
          const current = asOf(state, now);
          const account = accountOf(current, memberNumber);
          const points = rewardOf(current, sku)?.price;
          if (!account || points === undefined) return false;
          const { taken, left } = split(account.batches, points);
          const code = fresh("voucher", { example: exampleCode });
          const voucher: Voucher = {
            code,
            memberNumber,
            sku,
            points,
            status: "reserved",
            lapsesAt: instant(now + 72 * HOUR),
          };
          return reply(voucher, {
            ...withAccount(withStock(current, sku, -1), post(account, "reserved", -points, left, now)),
            held: [...current.held, { voucher, batches: taken }],
          });
        },
      ),
    ],

    redeemVoucher: [
      refuse("redeem.unknown-voucher", "The voucher must exist.", ({ state, reply }, code) => {
        return !heldOf(state, code) && reply(declined("UNKNOWN_VOUCHER"));
      }),
      refuse(
        "redeem.wrong-member",
        "Only the member who reserved it can collect.",
        ({ state, reply }, code, memberNumber) => {
          return heldOf(state, code)?.voucher.memberNumber !== memberNumber && reply(declined("WRONG_MEMBER"));
        },
      ),
      refuse(
        "redeem.closed",
        "A voucher that is redeemed, cancelled or lapsed is void.",
        ({ state, now, reply }, code) => {
          return !isOpen(heldOf(state, code)?.voucher, now) && reply(declined("VOUCHER_CLOSED"));
        },
      ),
      rule("redeem.redeemed", "The points and the unit are gone for good.", ({ state, reply }, code) => {
        const held = heldOf(state, code);
        if (!held) return false;
        const voucher: Voucher = { ...held.voucher, status: "redeemed" };
        return reply(voucher, { ...state, held: swap(state.held, held, { ...held, voucher }) });
      }),
    ],

    cancelVoucher: [
      refuse("cancel.unknown-voucher", "The voucher must exist.", ({ state, reply }, code) => {
        return !heldOf(state, code) && reply(declined("UNKNOWN_VOUCHER"));
      }),
      refuse("cancel.closed", "Only an open voucher can be cancelled.", ({ state, now, reply }, code) => {
        return !isOpen(heldOf(state, code)?.voucher, now) && reply(declined("VOUCHER_CLOSED"));
      }),
      rule(
        "cancel.cancelled",
        "The unit goes back, and so do the points, with the last days that they had.",
        ({ state, now, reply }, code) => {
          const current = asOf(state, now);
          const held = heldOf(current, code);
          return held && reply({ ...held.voucher, status: "cancelled" }, release(current, held, "cancelled", now));
        },
      ),
    ],

    transferPoints: [
      refuse("transfer.unknown-member", "Both members must exist.", ({ state, reply }, sender, recipient) => {
        return !(accountOf(state, sender) && accountOf(state, recipient)) && reply(declined("UNKNOWN_MEMBER"));
      }),
      refuse("transfer.same-member", "The members must differ.", ({ reply }, sender, recipient) => {
        return sender === recipient && reply(declined("SAME_MEMBER"));
      }),
      refuse(
        "transfer.inactive",
        "Each must have made a purchase, even one since refunded.",
        ({ state, reply }, sender, recipient) => {
          const active = [sender, recipient].every((member) =>
            state.sales.some((sale) => sale.memberNumber === member),
          );
          return !active && reply(declined("MEMBER_INACTIVE"));
        },
      ),
      refuse(
        "transfer.allowance-exceeded",
        "A member sends at most 2,000 points in a calendar year.",
        ({ state, now, reply }, sender, _recipient, points) => {
          return points > allowanceOf(state, sender, now) && reply(declined("ALLOWANCE_EXCEEDED"));
        },
      ),
      refuse(
        "transfer.insufficient-points",
        "The sender's balance must cover the points.",
        ({ state, now, reply }, sender, _recipient, points) => {
          return points > balanceOf(state, sender, now) && reply(declined("INSUFFICIENT_POINTS"));
        },
      ),
      rule(
        "transfer.sent",
        "The oldest points move, and keep their last days.",
        ({ state, now, reply }, sender, recipient, points) => {
          const current = asOf(state, now);
          const from = accountOf(current, sender);
          const to = accountOf(current, recipient);
          if (!from || !to) return false;
          const { taken, left } = split(from.batches, points);
          return reply(
            { senderBalance: from.balance - points, allowanceLeft: allowanceOf(state, sender, now) - points },
            withAccount(
              withAccount(current, post(from, "sent", -points, left, now)),
              credit(to, "received", taken, now),
            ),
          );
        },
      ),
    ],

    getStatement: [
      refuse("statement.unknown-member", "The member must exist.", ({ state, reply }, memberNumber) => {
        return !accountOf(state, memberNumber) && reply(declined("UNKNOWN_MEMBER"));
      }),
      rule(
        "statement.page",
        "The lines of those days come newest first. A page past the last is empty.",
        ({ state, now, reply }, memberNumber, { from, to, page = 1, pageSize = 10 }) => {
          const lines = (accountOf(asOf(state, now), memberNumber)?.lines ?? [])
            .filter(({ postedAt }) => (!from || postedAt.slice(0, 10) >= from) && (!to || postedAt.slice(0, 10) <= to))
            .toReversed();
          return reply({
            lines: lines.slice((page - 1) * pageSize, page * pageSize),
            totalLines: lines.length,
            totalPages: Math.ceil(lines.length / pageSize),
          });
        },
      ),
    ],
  },
});
