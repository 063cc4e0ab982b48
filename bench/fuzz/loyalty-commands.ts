// The loyalty scheme's peer. It starts with two members and a reward, mostly gives the real PIN, owner and amount left,
// takes sums from near the contract's limits, and waits until the deadlines that the replies give.
import fc from "fast-check";
import { chooser, type Made, type Of, rarely, sequencesOf, times, wait, weighted } from "./peer.js";

type Row = Record<string, unknown>;
const [HOUR, DAY] = [3_600_000, 86_400_000];

const some = (of: Of, fields: Row) => Object.fromEntries(Object.entries(fields).filter(() => rarely(of, 3)));

/** Keeps each reply that is no refusal, with the call's first argument as `asked`. */
const step = (weight: number, operation: string, argsIn: (of: Of, made: Made, now: number) => unknown[], count = 1) =>
  weighted(weight, (dice) => ({
    check: (made) => !argsIn(chooser(dice), made, 0).includes(undefined),
    async run(made, session) {
      for (const args of times(count, argsIn(chooser(dice), made, session.now))) {
        const response = (await session.call({ operation, args }))?.entry.response;
        const reply = response?.kind === "reply" && (response.value as Row);
        if (reply && !reply.declined) (made[operation] ??= []).unshift({ ...reply, asked: args[0] });
      }
    },
  }));
const until = (weight: number, dues: (made: Made, now: Date) => number[]) =>
  weighted(weight, (dice) => ({
    check: () => true,
    async run(made, session) {
      const of = chooser(dice);
      const ms = of(...dues(made, new Date(session.now))) + of(-HOUR, -1, -1, 0, 0) - session.now;
      if (ms > 0) await session.advance(ms);
    },
  }));

/** One of the last things made, at times with an id that does not exist. */
const recent = (of: Of, rows: Row[] = [], unknown: Row = {}): Row | undefined =>
  rows[0] && { ...(rows[of(0, 0, 1, 2)] ?? rows[0]), ...(rarely(of, 40) && unknown) };
const member = (of: Of, made: Made) => (rarely(of, 40) ? "1999999999" : of(...(made.enrol ?? []))?.memberNumber);
const buyers = (made: Made) => (made.recordPurchase ?? []).map(({ asked }) => (asked as Row).memberNumber);
const buyer = (of: Of, made: Made, not?: unknown) =>
  rarely(of, 12) ? member(of, made) : of(...buyers(made).filter((each) => each !== not));
const card = (of: Of, made: Made) => recent(of, made.issueGiftCard, { cardNumber: "6035999999999999" });
const voucher = (of: Of, made: Made) => recent(of, made.reserveVoucher, { code: "ZZZZ-ZZZZ" });
const total = (of: Of) => of(99, 1050, 9999, 25_000, 33_333, 49_999, 50_000, 100_000, 149_999, 150_000, 250_000);
const dayOf = (time: number) => new Date(time).toISOString().slice(0, 10);
const endOf = (day: unknown) => Date.parse(String(day)) + DAY;
const month = (now: Date, ahead: number) => Date.UTC(now.getUTCFullYear(), now.getUTCMonth() + ahead);

function sale(of: Of, made: Made, count = made.recordPurchase?.length ?? 0) {
  const receipt = { store: `S00${count % 2}`, number: 1 + (count >> 1) };
  return { receipt, memberNumber: member(of, made), total: total(of) };
}
function byCard(of: Of, made: Made) {
  const { cardNumber, pin, balance } = card(of, made) ?? {};
  const amount = of(1, 250, 250, 500, 500, Number(balance), Number(balance) + of(0, 1));
  const giftCard = { cardNumber, pin: rarely(of, 8) ? "0000" : pin, amount };
  return [pin && { ...sale(of, made), total: amount + of(of(-1, 0, 0), total(of), total(of)) || 1, giftCard }];
}
function resent(of: Of, made: Made) {
  const first = recent(of, made.recordPurchase)?.asked as Row | undefined;
  const tender = first?.giftCard && { giftCard: { ...first.giftCard, ...of<Row>({ amount: 1 }, { pin: "0000" }) } };
  return [first && { ...first, ...of({}, tender as Row, of<Row>({ total: 500 }, { memberNumber: member(of, made) })) }];
}
function refund(of: Of, made: Made) {
  const { receipt, total } = recent(of, made.recordPurchase, { receipt: { store: "S999", number: 1 } }) ?? {};
  const last = made.refundPurchase?.find(({ asked }) => JSON.stringify(asked) === JSON.stringify(receipt));
  const left = Number(last?.stillRefundable ?? total);
  return [receipt, Math.max(1, of(1, 150, left >> 2, left >> 1, left >> 1, left, left, left + of(-1, 1)))];
}
function transfer(of: Of, made: Made) {
  const sender = buyer(of, made);
  const left = Number(made.transferPoints?.find(({ asked }) => asked === sender)?.allowanceLeft ?? 2000);
  return [sender, buyer(of, made, sender), Math.max(50, of(50, 50, 100, 100, 250, 500, 1000, left, left + 1))];
}
const redeem = (of: Of, it: Row | undefined, anyone: unknown) => [it?.code, rarely(of, 6) ? anyone : it?.memberNumber];
const check = (it: Row | undefined, isWrong: boolean) => [it?.cardNumber, isWrong ? "0000" : it?.pin];
const terms = (of: Of) => ({ price: of(1, 50, 100, 100, 250, 500), quantity: of(0, 1, 2, 5, 5, 5) });
const tier = (of: Of) => some(of, { minimumTier: of("bronze", "silver", "gold") });
const listed = (of: Of, made: Made) => (rarely(of, 30) ? "CUP-999" : of(...(made.stockReward ?? []))?.sku);
const days = (of: Of, now: number) => ({ from: dayOf(now - of(0, 1, 30) * DAY), to: dayOf(now - of(0, 1, 30) * DAY) });
const query = (of: Of, now: number) => some(of, { ...days(of, now), page: of(1, 2, 2), pageSize: of(1, 2, 3, 50) });
const lapse = (made: Made) => Date.parse(String(made.reserveVoucher?.[0]?.lapsesAt));
const batch = (made: Made) => (made.getMember?.[0]?.expiring as Row[] | undefined)?.[0];
const expiries = (made: Made) => [batch(made), made.issueGiftCard?.[0]].map((it) => endOf(it?.validThrough));

const stock = step(2, "stockReward", (of) => [{ sku: of("MUG-001", "HAT-002"), ...terms(of), ...tier(of) }]);
const steps = sequencesOf([
  ...stock,
  ...step(1, "enrol", (of) => [of("ADA@x.io", "bo@x.io", "cy@x.io", "Di@x.io")]),
  ...step(4, "getMember", (of, made) => [member(of, made)]),
  ...step(2, "issueGiftCard", (of) => [of(500, 2500, 10_000, 50_000)]),
  ...step(2, "checkGiftCard", (of, made) => check(card(of, made), rarely(of, 4))),
  ...step(1, "checkGiftCard", (of, made) => check(card(of, made), true), 2),
  ...step(7, "recordPurchase", (of, made) => [sale(of, made)]),
  ...step(4, "recordPurchase", byCard),
  ...step(1, "recordPurchase", resent),
  ...step(5, "refundPurchase", refund),
  ...step(7, "reserveVoucher", (of, made) => [buyer(of, made), listed(of, made)]),
  ...step(2, "redeemVoucher", (of, made) => redeem(of, voucher(of, made), member(of, made))),
  ...step(2, "cancelVoucher", (of, made) => [voucher(of, made)?.code]),
  ...step(4, "transferPoints", transfer),
  ...step(3, "getStatement", (of, made, now) => [member(of, made), query(of, now)]),
  ...times(2, wait(1, 1, HOUR - 1, HOUR, HOUR, DAY, 2 * DAY, 31 * DAY)),
  ...until(2, (made, now) => [lapse(made), endOf(made.recordPurchase?.[0]?.refundableThrough), month(now, 1)]),
  ...until(1, (made, now) => [...expiries(made), month(now, 13), month(now, 12 - now.getUTCMonth())]),
]);
const members = ["ada@x.io", "Bo@x.io"].flatMap((email) => step(1, "enrol", () => [email]));
export const commands = fc.tuple(fc.tuple(...members, stock[0]!), steps).map(([first, rest]) => [...first, ...rest]);
