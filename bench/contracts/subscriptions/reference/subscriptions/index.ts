// Metered subscriptions, billed in arrears by the calendar month. Ids are UUIDs, and a malformed call throws.
import { defineReference, refuse, type Rule, rule } from "assay-contracts";
import type { Implementation, Invoice, Plan, Rejection, Subscription } from "../../generated/subscriptions/index.js";

type Usage = { units: number; cycle: number; voided: boolean };
type Bill = Omit<Invoice, "dueAt"> & { dueAt: number };
type Row = {
  customer: string;
  plan: Plan;
  nextPlan: Plan | null;
  renews: boolean;
  ended: boolean;
  cap: number | null;
  rebate: number;
  /** Cycle 0 is the trial, which ends at the anchor. Cycle n ends n months after it. */
  cycle: number;
  anchor: number;
  events: Record<string, Usage>;
  bills: Bill[];
};
type State = { plans: Record<string, Plan>; subscriptions: Record<string, Row>; credit: Record<string, number> };
type Present = { state: State; now: number };

const DAY = 86_400_000;
const BLOCK = 100;

const uuid = (group: string) => ({
  example: (n: number) => `00000000-0000-4000-${group}-${String(n).padStart(12, "0")}`,
});
const own = <Value>(map: Record<string, Value>, key: string) => (Object.hasOwn(map, key) ? map[key] : undefined);
const sub = (state: State, id: string) => state.subscriptions[id]!;
const rowsOf = (state: State, customer: string) =>
  Object.values(state.subscriptions).filter((row) => row.customer === customer);
const creditOf = (state: State, customer: string) => own(state.credit, customer) ?? 0;
const addCredit = (state: State, customer: string, amount: number): State => ({
  ...state,
  credit: { ...state.credit, [customer]: creditOf(state, customer) + amount },
});
const patch = (state: State, id: string, change: Partial<Row>): State => ({
  ...state,
  subscriptions: { ...state.subscriptions, [id]: { ...sub(state, id), ...change } },
});
const billOf = (state: State, id: string) =>
  Object.values(state.subscriptions)
    .flatMap((row) => row.bills)
    .find((bill) => bill.id === id)!;
const saveBill = (state: State, bill: Bill) =>
  patch(state, bill.subscription, { bills: sub(state, bill.subscription).bills.with(bill.number - 1, bill) });

/** A day that the month lacks becomes its last. */
function monthsAfter(instant: number, months: number): number {
  const date = new Date(instant);
  const [year, month] = [date.getUTCFullYear(), date.getUTCMonth() + months];
  const lastDay = new Date(Date.UTC(year, month + 1, 0)).getUTCDate();
  return Date.UTC(year, month, Math.min(date.getUTCDate(), lastDay)) + (instant % DAY);
}
const periodEnd = (row: Row) => monthsAfter(row.anchor, row.cycle);
const used = (row: Row) =>
  Object.values(row.events).reduce((sum, each) => sum + (each.cycle === row.cycle && !each.voided ? each.units : 0), 0);
const owed = (bill: Bill) => bill.fee + bill.overage - bill.credit - bill.paid;
const isPastDue = (row: Row, now: number) => row.bills.some((bill) => owed(bill) > 0 && now >= bill.dueAt);
const invoice = (bill: Bill): Invoice => ({ ...bill, dueAt: new Date(bill.dueAt).toISOString() });

function shown(state: State, now: number, id: string): [Subscription, State] {
  const row = sub(state, id);
  const status = row.ended ? "ended" : isPastDue(row, now) ? "past_due" : row.cycle === 0 ? "trial" : "active";
  return [
    {
      id,
      status,
      plan: row.plan.code,
      nextPlan: row.nextPlan?.code ?? null,
      renews: row.renews,
      cap: row.cap,
      used: used(row),
      periodEnd: new Date(periodEnd(row)).toISOString(),
    },
    state,
  ];
}

const reject = <Args extends unknown[], Reply>(
  id: string,
  sentence: string,
  rejected: Rejection["rejected"],
  holds: NoInfer<(present: Present, ...args: Args) => boolean>,
): Rule<State, Args, Reply | Rejection> =>
  refuse(id, sentence, (context, ...args) => holds(context, ...args) && context.reply({ rejected }));
const notLive = ({ state }: Present, id: string) => own(state.subscriptions, id)?.ended !== false;
const unknown = ({ state }: Present, id: string) => !own(state.subscriptions, id);
const periodOver = ({ state, now }: Present, id: string) => now >= periodEnd(sub(state, id));

export default defineReference<Implementation, State>({
  initial: { plans: {}, subscriptions: {}, credit: {} },
  malformed: refuse("malformed", "A call that breaks its schemas throws.", ({ throws }) => throws()),
  operations: {
    createPlan: [
      reject("plan.exists", "A plan's code is used once.", "conflict", ({ state }, { code }) =>
        Object.hasOwn(state.plans, code),
      ),
      rule("plan.created", "The plan is stored.", ({ state, reply }, plan) =>
        reply(plan, { ...state, plans: { ...state.plans, [plan.code]: plan } }),
      ),
    ],
    subscribe: [
      reject(
        "subscribe.no-plan",
        "A subscription needs a plan.",
        "not_found",
        ({ state }, _, tier) => !own(state.plans, tier),
      ),
      reject("subscribe.already", "A customer has one live subscription.", "conflict", ({ state }, customer) =>
        rowsOf(state, customer).some((row) => !row.ended),
      ),
      rule(
        "subscribe.started",
        "Only a customer's first subscription has the plan's trial.",
        ({ state, now, fresh, reply }, customer, tier) => {
          const plan = state.plans[tier]!;
          const trialDays = rowsOf(state, customer).length === 0 ? (plan.trialDays ?? 0) : 0;
          const id = fresh("subscription", uuid("8000"));
          const row: Row = {
            customer,
            plan,
            nextPlan: null,
            renews: true,
            ended: false,
            cap: null,
            rebate: 0,
            cycle: trialDays > 0 ? 0 : 1,
            anchor: now + trialDays * DAY,
            events: {},
            bills: [],
          };
          return reply(...shown(patch(state, id, row), now, id));
        },
      ),
    ],
    recordUsage: [
      reject("usage.not-live", "Usage needs a live subscription.", "not_found", notLive),
      refuse(
        "usage.replayed",
        "An event counts once in a subscription's life.",
        ({ state, now, reply }, id, eventId) => own(sub(state, id).events, eventId) && reply(shown(state, now, id)[0]),
      ),
      reject("usage.period-over", "A period that is over takes no usage.", "wrong_period", periodOver),
      reject("usage.past-due", "Nor does a subscription with an overdue invoice.", "past_due", ({ state, now }, id) =>
        isPastDue(sub(state, id), now),
      ),
      reject(
        "usage.capped",
        "A period's usage stays within the cap.",
        "over_limit",
        ({ state }, id, _, units) => used(sub(state, id)) + units > (sub(state, id).cap ?? Infinity),
      ),
      rule("usage.recorded", "The units count in this period.", ({ state, now, reply }, id, eventId, units) => {
        const { events, cycle } = sub(state, id);
        return reply(
          ...shown(patch(state, id, { events: { ...events, [eventId]: { units, cycle, voided: false } } }), now, id),
        );
      }),
    ],
    voidUsage: [
      reject(
        "void.unknown",
        "It needs an event of a live subscription, not yet voided.",
        "not_found",
        (present, id, reference) =>
          notLive(present, id) || own(sub(present.state, id).events, reference)?.voided !== false,
      ),
      reject(
        "void.billed",
        "Usage that has been billed stands.",
        "wrong_period",
        ({ state }, id, reference) => sub(state, id).events[reference]!.cycle < sub(state, id).cycle,
      ),
      rule("void.voided", "Its units no longer count.", ({ state, now, reply }, id, reference) => {
        const { events } = sub(state, id);
        return reply(
          ...shown(
            patch(state, id, { events: { ...events, [reference]: { ...events[reference]!, voided: true } } }),
            now,
            id,
          ),
        );
      }),
    ],
    configure: [
      reject("configure.not-live", "Settings need a live subscription.", "not_found", notLive),
      reject(
        "configure.cap-too-low",
        "A cap is no less than what is used.",
        "over_limit",
        ({ state }, id, { cap }) => (cap ?? Infinity) < used(sub(state, id)),
      ),
      rule("configure.set", "The settings that are given change.", ({ state, now, reply }, id, settings) =>
        reply(...shown(patch(state, id, settings), now, id)),
      ),
    ],
    changePlan: [
      reject(
        "change.unknown",
        "It needs a live subscription and a plan.",
        "not_found",
        (present, id, tier) => notLive(present, id) || !own(present.state.plans, tier),
      ),
      reject("change.period-over", "A period that is over must be billed first.", "wrong_period", periodOver),
      rule(
        "change.upgraded",
        "A dearer plan starts now, and the time gone by is charged at the old fee.",
        ({ state, now, reply }, id, tier) => {
          const [row, plan] = [sub(state, id), state.plans[tier]!];
          if (plan.fee <= row.plan.fee) return false;
          const start = monthsAfter(row.anchor, row.cycle - 1);
          const rebate =
            row.cycle === 0
              ? 0
              : row.rebate + Math.floor(((plan.fee - row.plan.fee) * (now - start)) / (periodEnd(row) - start));
          return reply(...shown(patch(state, id, { plan, rebate, nextPlan: null }), now, id));
        },
      ),
      rule(
        "change.scheduled",
        "Any other starts with the next period; the present plan calls a change off.",
        ({ state, now, reply }, id, tier) =>
          reply(
            ...shown(
              patch(state, id, { nextPlan: tier === sub(state, id).plan.code ? null : state.plans[tier]! }),
              now,
              id,
            ),
          ),
      ),
    ],
    closePeriod: [
      reject("close.not-live", "Billing needs a live subscription.", "not_found", notLive),
      reject("close.early", "The period must be over.", "wrong_period", (present, id) => !periodOver(present, id)),
      rule(
        "close.billed",
        "The fee and each block begun past the allowance are billed, credit first. A trial is free.",
        ({ state, now, fresh, reply }, id) => {
          const row = sub(state, id);
          const blocks = Math.ceil(Math.max(0, used(row) - row.plan.included) / BLOCK);
          const [fee, overage] = row.cycle === 0 ? [0, 0] : [row.plan.fee - row.rebate, blocks * row.plan.blockPrice];
          const credit = Math.min(creditOf(state, row.customer), fee + overage);
          const bill: Bill = {
            id: fresh("invoice", uuid("9000")),
            subscription: id,
            number: row.bills.length + 1,
            fee,
            overage,
            credit,
            paid: 0,
            refunded: 0,
            dueAt: now + 7 * DAY,
          };
          const onward = row.renews
            ? { cycle: row.cycle + 1, plan: row.nextPlan ?? row.plan, nextPlan: null, rebate: 0 }
            : { ended: true };
          return reply(
            invoice(bill),
            patch(addCredit(state, row.customer, -credit), id, { ...onward, bills: [...row.bills, bill] }),
          );
        },
      ),
    ],
    pay: [
      reject("pay.unknown", "A payment needs an invoice.", "not_found", ({ state }, bill) => !billOf(state, bill)),
      reject(
        "pay.too-much",
        "No more is paid than is owed.",
        "over_limit",
        ({ state }, bill, amount) => amount > owed(billOf(state, bill)),
      ),
      rule("pay.paid", "Payments add up.", ({ state, reply }, id, amount) => {
        const bill = { ...billOf(state, id), paid: billOf(state, id).paid + amount };
        return reply(invoice(bill), saveBill(state, bill));
      }),
    ],
    refund: [
      reject("refund.unknown", "A refund needs an invoice.", "not_found", ({ state }, bill) => !billOf(state, bill)),
      reject(
        "refund.unsettled",
        "The invoice must be settled.",
        "conflict",
        ({ state }, bill) => owed(billOf(state, bill)) > 0,
      ),
      reject(
        "refund.too-much",
        "Refunds add up to no more than was paid in money.",
        "over_limit",
        ({ state }, bill, amount) => billOf(state, bill).refunded + amount > billOf(state, bill).paid,
      ),
      rule("refund.credited", "The amount becomes the customer's credit.", ({ state, reply }, id, amount) => {
        const bill = { ...billOf(state, id), refunded: billOf(state, id).refunded + amount };
        return reply(invoice(bill), addCredit(saveBill(state, bill), sub(state, bill.subscription).customer, amount));
      }),
    ],
    grantCredit: [
      rule("credit.granted", "Credit adds up, and the balance is the reply.", ({ state, reply }, customer, amount) =>
        reply(creditOf(state, customer) + amount, addCredit(state, customer, amount)),
      ),
    ],
    getSubscription: [
      reject("get.unknown", "No other subscription is found.", "not_found", unknown),
      rule("get.found", "It is past due while an invoice is unsettled after seven days.", ({ state, now, reply }, id) =>
        reply(shown(state, now, id)[0]),
      ),
    ],
    listInvoices: [
      reject("invoices.unknown", "A list needs a subscription.", "not_found", unknown),
      rule(
        "invoices.page",
        "Invoices come newest first, from below the given number.",
        ({ state, reply }, id, before, limit) =>
          reply(
            sub(state, id)
              .bills.filter(({ number }) => before === null || number < before)
              .reverse()
              .slice(0, limit)
              .map(invoice),
          ),
      ),
    ],
  },
});
