import type { Factory } from "assay-contracts";
import { roundTrip, withLock } from "../planted.js";
import type { faults } from "./faults.js";
import type {
  Declined,
  Implementation,
  Line,
  Member,
  Purchase,
  Receipt,
  Reward,
  Tier,
  Voucher,
} from "./generated/loyalty/index.js";

/** `month` counts from year 0, and is the last in which the points can be spent. */
type Lot = { month: number; points: number };
type MemberRow = {
  number: string;
  email: string;
  lots: Map<number, number>;
  balance: number;
  journal: { time: number; kind: Line["kind"]; points: number; balance: number }[];
  spend: Map<number, number>;
  sent: Map<number, number>;
  active: boolean;
};
type CardRow = { pin: string; cents: number; month: number; strikes: number; lockedAt?: number };
type SaleRow = {
  reply: Purchase;
  member: MemberRow;
  card: CardRow | undefined;
  time: number;
  quarters: number;
  cardLeft: number;
  cashLeft: number;
};
type VoucherRow = {
  code: string;
  member: MemberRow;
  reward: Reward;
  points: number;
  lots: Lot[];
  status: Voucher["status"];
  deadline: number;
};

const DAY_MS = 86_400_000;
const LOCK_MS = 3_600_000;
const HOLD_MS = 3 * DAY_MS;
const ALLOWANCE = 2000;
const LADDER: Tier[] = ["bronze", "silver", "gold"];
const CODE_LETTERS = "23456789ABCDEFGHJKLMNPQRSTUVWXYZ";

const no = (declined: Declined["declined"]): Declined => ({ declined });
const iso = (time: number): string => new Date(time).toISOString();
const calendarYear = (time: number): number => new Date(time).getUTCFullYear();
const monthNumber = (time: number): number => calendarYear(time) * 12 + new Date(time).getUTCMonth();
const midnightAfter = (month: number): number => Date.UTC(Math.floor((month + 1) / 12), (month + 1) % 12, 1);
const lastDay = (month: number): string => iso(midnightAfter(month) - 1).slice(0, 10);
const dayNumber = (time: number): number => Math.floor(time / DAY_MS);
const monthsOf = (member: MemberRow): number[] => [...member.lots.keys()].sort((a, b) => a - b);

function bump(counts: Map<number, number>, key: number, by: number): void {
  const count = (counts.get(key) ?? 0) + by;
  if (count === 0) counts.delete(key);
  else counts.set(key, count);
}

function book(member: MemberRow, kind: Line["kind"], points: number, time: number): void {
  if (points === 0) return;
  member.balance += points;
  member.journal.push({ time, kind, points, balance: member.balance });
}

/** Removes up to `wanted` points from these months in turn. */
function withdraw(member: MemberRow, wanted: number, months: number[]): Lot[] {
  const lots: Lot[] = [];
  for (const month of months) {
    const points = Math.min(wanted, member.lots.get(month) ?? 0);
    if (points === 0) continue;
    bump(member.lots, month, -points);
    lots.push({ month, points });
    wanted -= points;
  }
  return lots;
}

function voucherCode(serial: number): string {
  const digits = ((serial * 2_654_435_761) % 2 ** 40).toString(32).padStart(8, "0");
  const letters = digits.replace(/./g, (digit) => CODE_LETTERS.charAt(Number.parseInt(digit, 32)));
  return `${letters.slice(0, 4)}-${letters.slice(4)}`;
}

const showVoucher = ({ code, member, reward, points, status, deadline }: VoucherRow): Voucher => ({
  code,
  memberNumber: member.number,
  sku: reward.sku,
  points,
  status,
  lapsesAt: iso(deadline),
});

export const create =
  (fault?: keyof typeof faults): Factory<Implementation> =>
  ({ clock }) => {
    const has = (name: keyof typeof faults): boolean => fault === name;
    const members = new Map<string, MemberRow>();
    const emails = new Set<string>();
    const cards = new Map<string, CardRow>();
    const sales = new Map<string, SaleRow>();
    const rewards = new Map<string, Reward>();
    const vouchers = new Map<string, VoucherRow>();
    const lapseQueue: VoucherRow[] = [];

    const receiptKey = ({ store, number }: Receipt): string =>
      has("receipt-ignores-store") ? String(number) : `${store}/${number}`;
    const expiresAt = (month: number): number => midnightAfter(month) - (has("points-lose-last-day") ? DAY_MS : 0);
    const renewed = (lots: Lot[], time: number): Lot[] =>
      lots.map((lot) => ({ ...lot, month: monthNumber(time) + 12 }));

    function rank(member: MemberRow, time: number, extraSpend = 0): number {
      const year = calendarYear(time);
      const spends = [(member.spend.get(year) ?? 0) + extraSpend, member.spend.get(year - 1) ?? 0];
      const reached = (limit: number): boolean =>
        spends.some((spend) => (has("tier-needs-a-cent-more") ? spend > limit : spend >= limit));
      return [50_000, 150_000].filter(reached).length;
    }

    /** A dollar earns 4, 5 or 6 quarters of a point. */
    function earn(cents: number, quarters: number): number {
      const dollars = has("dollars-rounded") ? Math.round(cents / 100) : Math.trunc(cents / 100);
      return (dollars * quarters) >> 2;
    }

    function deposit(member: MemberRow, kind: Line["kind"], lots: Lot[], time: number): void {
      let debt = kind === "received" && has("transfer-skips-debt") ? 0 : Math.max(-member.balance, 0);
      let total = 0;
      let stale = 0;
      for (const { month, points } of lots) {
        total += points;
        if (expiresAt(month) <= time) {
          stale += points;
          continue;
        }
        const repaid = Math.min(debt, points);
        debt -= repaid;
        bump(member.lots, month, points - repaid);
      }
      book(member, kind, total, time);
      book(member, "expired", -stale, time);
    }

    function dropExpired(member: MemberRow, time: number): void {
      for (const month of monthsOf(member)) {
        if (expiresAt(month) > time) break;
        book(member, "expired", -(member.lots.get(month) ?? 0), expiresAt(month));
        member.lots.delete(month);
      }
    }

    function giveBack(voucher: VoucherRow, status: "cancelled" | "lapsed", time: number): void {
      voucher.status = status;
      if (!(status === "lapsed" && has("lapse-keeps-stock"))) voucher.reward.available += 1;
      deposit(
        voucher.member,
        "released",
        has("release-renews-points") ? renewed(voucher.lots, time) : voucher.lots,
        time,
      );
    }

    /** Runs the jobs that are due, and gives the time. */
    function catchUp(): number {
      const now = clock();
      for (let next = lapseQueue[0]; next; next = lapseQueue[0]) {
        if (has("voucher-open-at-lapse") ? next.deadline >= now : next.deadline > now) break;
        lapseQueue.shift();
        const due = has("redeemed-voucher-lapses") ? next.status !== "cancelled" : next.status === "reserved";
        if (!due) continue;
        dropExpired(next.member, next.deadline);
        giveBack(next, "lapsed", next.deadline);
      }
      for (const member of members.values()) dropExpired(member, now);
      return now;
    }

    function authorise(cardNumber: string, pin: string, now: number): CardRow | Declined {
      const card = cards.get(cardNumber);
      if (!card) return no("UNKNOWN_CARD");
      if (card.lockedAt !== undefined && now - card.lockedAt < LOCK_MS) return no("CARD_LOCKED");
      if (pin === card.pin) return card;
      card.strikes = (card.strikes + 1) % 3;
      if (card.strikes === 0) card.lockedAt = now;
      return no("WRONG_PIN");
    }

    const showMember = (member: MemberRow, now: number): Member => ({
      memberNumber: member.number,
      email: member.email,
      tier: LADDER[rank(member, now)] ?? "bronze",
      spendThisYear: Math.max(member.spend.get(calendarYear(now)) ?? 0, 0),
      balance: member.balance,
      expiring: monthsOf(member).map((month) => ({
        points: member.lots.get(month) ?? 0,
        validThrough: lastDay(month),
      })),
    });

    const service: Implementation = {
      async enrol(email) {
        const key = has("email-case-sensitive") ? email : email.toUpperCase();
        if (emails.has(key)) return no("EMAIL_TAKEN");
        await roundTrip();
        emails.add(key);
        const member: MemberRow = {
          number: String(4_100_200_311 + members.size * 7919),
          email,
          lots: new Map(),
          balance: 0,
          journal: [],
          spend: new Map(),
          sent: new Map(),
          active: false,
        };
        members.set(member.number, member);
        return showMember(member, clock());
      },

      async getMember(memberNumber) {
        const now = catchUp();
        const member = members.get(memberNumber);
        return member ? showMember(member, now) : no("UNKNOWN_MEMBER");
      },

      async issueGiftCard(value) {
        const serial = cards.size + 1;
        const cardNumber = `6035${710_044_900_000 + serial * 104_729}`;
        const pin = String((serial * 6397) % 10_000).padStart(4, "0");
        const month = monthNumber(clock()) + 24;
        cards.set(cardNumber, { pin, cents: value, month, strikes: 0 });
        return { cardNumber, pin, balance: value, validThrough: lastDay(month) };
      },

      async checkGiftCard(cardNumber, pin) {
        const card = authorise(cardNumber, pin, clock());
        if ("declined" in card) return card;
        card.strikes = 0;
        return { balance: card.cents, validThrough: lastDay(card.month) };
      },

      async recordPurchase({ receipt, memberNumber, total, giftCard }) {
        const now = catchUp();
        const member = members.get(memberNumber);
        const byCard = giftCard ? giftCard.amount : 0;
        const earlier = sales.get(receiptKey(receipt));
        if (earlier) {
          const differs =
            earlier.member !== member ||
            earlier.card !== (giftCard && cards.get(giftCard.cardNumber)) ||
            earlier.reply.paidByGiftCard !== byCard ||
            (earlier.reply.total !== total && !has("resend-ignores-total"));
          return differs ? no("RECEIPT_CONFLICT") : earlier.reply;
        }
        if (!member) return no("UNKNOWN_MEMBER");
        const cash = total - byCard;
        if (cash < 0) return no("TENDER_EXCEEDS_TOTAL");
        const card = giftCard && authorise(giftCard.cardNumber, giftCard.pin, now);
        if (card && "declined" in card) return card;
        if (card && monthNumber(now) > card.month) return no("CARD_EXPIRED");
        if (card && card.cents < byCard) return no("INSUFFICIENT_FUNDS");
        await roundTrip();
        if (card) {
          card.cents -= byCard;
          if (!has("payment-keeps-wrong-pins")) card.strikes = 0;
        }
        const quarters = 4 + rank(member, now, has("earns-at-new-tier") ? cash : 0);
        const pointsEarned = earn(cash, quarters);
        deposit(member, "earned", [{ month: monthNumber(now) + 12, points: pointsEarned }], now);
        bump(member.spend, calendarYear(now), cash);
        member.active = true;
        const refundableThrough = iso((dayNumber(now) + 30) * DAY_MS).slice(0, 10);
        const reply = { receipt, total, paidByGiftCard: byCard, pointsEarned, refundableThrough };
        sales.set(receiptKey(receipt), { reply, member, card, time: now, quarters, cardLeft: byCard, cashLeft: cash });
        return reply;
      },

      async refundPurchase(receipt, amount) {
        const now = catchUp();
        const sale = sales.get(receiptKey(receipt));
        if (!sale) return no("UNKNOWN_RECEIPT");
        const days = has("refund-window-in-hours") ? (now - sale.time) / DAY_MS : dayNumber(now) - dayNumber(sale.time);
        if (days > 30) return no("REFUND_TOO_LATE");
        if (amount > sale.cardLeft + sale.cashLeft) return no("REFUND_TOO_LARGE");
        const { member, card } = sale;
        const toGiftCard = Math.min(amount, has("card-repaid-each-refund") ? sale.reply.paidByGiftCard : sale.cardLeft);
        const toCustomer = amount - toGiftCard;
        const quarters = has("clawback-at-current-tier") ? 4 + rank(member, now) : sale.quarters;
        let points = earn(sale.cashLeft, quarters) - earn(sale.cashLeft - toCustomer, quarters);
        if (has("clawback-stops-at-zero")) points = Math.min(points, member.balance);
        sale.cardLeft -= toGiftCard;
        sale.cashLeft -= toCustomer;
        if (card) card.cents += toGiftCard;
        withdraw(member, points, [monthNumber(sale.time) + 12, ...monthsOf(member)]);
        book(member, "clawed-back", -points, now);
        bump(member.spend, calendarYear(has("refund-in-wrong-year") ? now : sale.time), -toCustomer);
        return { toGiftCard, toCustomer, pointsClawedBack: points, stillRefundable: sale.cardLeft + sale.cashLeft };
      },

      async stockReward({ sku, price, quantity, minimumTier }) {
        catchUp();
        const reward: Reward = rewards.get(sku) ?? { sku, price, minimumTier: "bronze", available: 0 };
        rewards.set(sku, reward);
        reward.price = price;
        reward.available = has("delivery-replaces-stock") ? quantity : reward.available + quantity;
        if (minimumTier) reward.minimumTier = minimumTier;
        else if (has("delivery-resets-tier")) reward.minimumTier = "bronze";
        return { ...reward };
      },

      async reserveVoucher(memberNumber, sku) {
        const now = catchUp();
        const member = members.get(memberNumber);
        if (!member) return no("UNKNOWN_MEMBER");
        const reward = rewards.get(sku);
        if (!reward) return no("UNKNOWN_REWARD");
        if (rank(member, now) < LADDER.indexOf(reward.minimumTier)) return no("TIER_TOO_LOW");
        let open = 0;
        for (const { member: owner, status } of vouchers.values()) {
          const counts = status === "reserved" || (status === "redeemed" && has("limit-counts-redeemed"));
          if (owner === member && counts) open += 1;
        }
        if (open > 2) return no("TOO_MANY_VOUCHERS");
        if (reward.available < 1) return no("OUT_OF_STOCK");
        const points = reward.price;
        if (points > member.balance) return no("INSUFFICIENT_POINTS");
        await roundTrip();
        reward.available -= 1;
        const lots = withdraw(
          member,
          points,
          has("spends-newest-first") ? monthsOf(member).reverse() : monthsOf(member),
        );
        book(member, "reserved", -points, now);
        const code = voucherCode(vouchers.size + 1);
        const voucher: VoucherRow = { code, member, reward, points, lots, status: "reserved", deadline: now + HOLD_MS };
        vouchers.set(code, voucher);
        lapseQueue.push(voucher);
        return showVoucher(voucher);
      },

      async redeemVoucher(code, memberNumber) {
        catchUp();
        const voucher = vouchers.get(code);
        if (!voucher) return no("UNKNOWN_VOUCHER");
        if (voucher.member.number !== memberNumber) return no("WRONG_MEMBER");
        if (voucher.status !== "reserved") return no("VOUCHER_CLOSED");
        await roundTrip();
        voucher.status = "redeemed";
        return showVoucher(voucher);
      },

      async cancelVoucher(code) {
        const now = catchUp();
        const voucher = vouchers.get(code);
        if (!voucher) return no("UNKNOWN_VOUCHER");
        if (voucher.status !== "reserved") return no("VOUCHER_CLOSED");
        giveBack(voucher, "cancelled", now);
        return showVoucher(voucher);
      },

      async transferPoints(sender, recipient, points) {
        const now = catchUp();
        const from = members.get(sender);
        const to = members.get(recipient);
        if (!from || !to) return no("UNKNOWN_MEMBER");
        if (from === to) return no("SAME_MEMBER");
        if (!from.active || !to.active) return no("MEMBER_INACTIVE");
        const allowanceLeft = ALLOWANCE - (from.sent.get(calendarYear(now)) ?? 0) - points;
        if (has("allowance-exclusive") ? allowanceLeft <= 0 : allowanceLeft < 0) return no("ALLOWANCE_EXCEEDED");
        if (from.balance < points) return no("INSUFFICIENT_POINTS");
        const lots = withdraw(from, points, monthsOf(from));
        book(from, "sent", -points, now);
        bump(from.sent, calendarYear(now), points);
        deposit(to, "received", has("transfer-renews-points") ? renewed(lots, now) : lots, now);
        return { senderBalance: from.balance, allowanceLeft };
      },

      async getStatement(memberNumber, query) {
        catchUp();
        const member = members.get(memberNumber);
        if (!member) return no("UNKNOWN_MEMBER");
        const start = query.from === undefined ? -Infinity : Date.parse(query.from);
        const end = query.to === undefined ? Infinity : Date.parse(query.to) + DAY_MS;
        const rows = member.journal.filter(({ time }) => time >= start && time < end);
        if (!has("statement-oldest-first")) rows.reverse();
        const size = query.pageSize ?? 10;
        const totalLines = rows.length;
        const lastIndex = has("empty-last-page") ? totalLines : totalLines - 1;
        return {
          lines: rows
            .splice(((query.page ?? 1) - 1) * size, size)
            .map(({ time, ...line }) => ({ postedAt: iso(time), ...line })),
          totalLines,
          totalPages: totalLines === 0 ? 0 : Math.floor(lastIndex / size) + 1,
        };
      },
    };

    return withLock(service, {
      enrol: has("enrol-unlocked"),
      recordPurchase: has("purchase-locks-member") && (({ memberNumber }) => memberNumber),
      reserveVoucher: has("reserve-locks-member") && ((memberNumber) => memberNumber),
      redeemVoucher: has("redeem-unlocked"),
    });
  };
