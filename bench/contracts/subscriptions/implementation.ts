import type { Factory } from "assay-contracts";
import { roundTrip, withLock } from "../planted.js";
import type { faults } from "./faults.js";
import * as schema from "./generated/subscriptions/index.js";
import type { Implementation, Invoice, Plan, Rejection, Subscription } from "./generated/subscriptions/index.js";

type Customer = { credit: number; latest?: Account };
type Account = {
  id: string;
  customer: Customer;
  plan: Plan;
  pending?: Plan;
  trial: boolean;
  over: boolean;
  renews: boolean;
  cap: number | null;
  anchor: Date;
  months: number;
  from: number;
  to: number;
  rebate: number;
  meter: number;
  seen: Map<string, "counted" | "voided">;
  unbilled: Map<string, number>;
  invoices: Invoice[];
};

const no = (rejected: Rejection["rejected"]): Rejection => ({ rejected });
const outstanding = ({ fee, overage, credit, paid }: Invoice): number => fee + overage - (credit + paid);
const isId = schema.isUuid;

/** Makes each method throw on arguments that its checks refuse. */
function validating(
  service: Implementation,
  checks: Record<keyof Implementation, ((value: unknown) => boolean)[]>,
): Implementation {
  const methods = Object.entries(checks).map(([name, tests]) => [
    name,
    (...args: unknown[]): unknown => {
      if (args.length !== tests.length || tests.some((test, index) => !test(args[index])))
        throw new TypeError(`bad call to ${name}`);
      return Reflect.apply(service[name as keyof Implementation], service, args);
    },
  ]);
  return Object.fromEntries(methods);
}

export const create =
  (fault?: keyof typeof faults): Factory<Implementation> =>
  ({ clock }) => {
    const has = (name: keyof typeof faults): boolean => fault === name;
    const plans = new Map<string, Plan>();
    const customers = new Map<string, Customer>();
    const accounts = new Map<string, Account>();
    const invoices = new Map<string, Invoice>();
    let serial = 0;

    const newId = (): string => `${(0xa1b2c3d4 + ++serial).toString(16)}-5e6f-4a7b-8c9d-0e1f2a3b4c5d`;
    const customerOf = (name: string): Customer => customers.get(name) ?? customers.set(name, { credit: 0 }).get(name)!;
    const live = (id: string): Account | undefined => (accounts.get(id)?.over ? undefined : accounts.get(id));
    function startPeriod(account: Account): void {
      const end = new Date(account.anchor);
      end.setUTCMonth(end.getUTCMonth() + ++account.months);
      if (end.getUTCDate() !== account.anchor.getUTCDate() && !has("short-month-overflows")) end.setUTCDate(0);
      Object.assign(account, { from: account.to, to: end.getTime(), trial: false, meter: 0, unbilled: new Map() });
    }
    function overdue(account: Account): boolean {
      return account.invoices.slice(has("only-latest-overdue") ? -1 : 0).some((invoice) => {
        if (outstanding(invoice) <= 0 || (invoice.paid > 0 && has("part-payment-clears-overdue"))) return false;
        return has("due-instant-not-overdue")
          ? Date.parse(invoice.dueAt) < clock()
          : Date.parse(invoice.dueAt) <= clock();
      });
    }
    function view(account: Account): Subscription {
      const { id, plan, pending, renews, cap, meter, to } = account;
      let status: Subscription["status"] = account.trial ? "trial" : "active";
      if (overdue(account)) status = "past_due";
      if (account.over) status = "ended";
      return {
        id,
        status,
        plan: plan.code,
        nextPlan: pending ? pending.code : null,
        renews,
        cap,
        used: meter,
        periodEnd: new Date(to).toJSON(),
      };
    }

    const billing: Implementation = {
      createPlan: (plan) => (plans.has(plan.code) ? no("conflict") : plans.set(plan.code, plan).get(plan.code)!),
      async subscribe(name, code) {
        const [plan, customer] = [plans.get(code), customerOf(name)];
        if (!plan) return no("not_found");
        const { latest } = customer;
        if (latest && !latest.over && !(latest.trial && has("second-live-subscription"))) return no("conflict");
        await roundTrip();
        const anchor = new Date(clock());
        if (plan.trialDays && (!latest || has("second-trial"))) anchor.setUTCDate(anchor.getUTCDate() + plan.trialDays);
        const account: Account = {
          id: newId(),
          customer,
          plan,
          trial: true,
          over: false,
          renews: true,
          cap: null,
          anchor,
          months: 0,
          from: clock(),
          to: anchor.getTime(),
          rebate: 0,
          meter: 0,
          seen: new Map(),
          unbilled: new Map(),
          invoices: [],
        };
        if (account.to === account.from) startPeriod(account);
        accounts.set(account.id, account);
        customer.latest = account;
        return view(account);
      },
      async recordUsage(id, eventId, units) {
        const account = live(id);
        if (!account) return no("not_found");
        if (account.seen.has(eventId)) return view(account);
        if (has("usage-at-period-end") ? clock() > account.to : clock() >= account.to) return no("wrong_period");
        if (overdue(account)) return no("past_due");
        if (has("refused-usage-keeps-id")) account.seen.set(eventId, "voided");
        const spare = account.cap === null ? Infinity : account.cap - account.meter;
        if (has("exact-cap-refused") ? units >= spare : units > spare) return no("over_limit");
        await roundTrip();
        account.seen.set(eventId, "counted");
        account.unbilled.set(eventId, units);
        account.meter += units;
        return view(account);
      },
      voidUsage(id, eventId) {
        const account = live(id);
        if (account?.seen.get(eventId) !== "counted") return no("not_found");
        if (!account.unbilled.has(eventId) && !has("void-billed-usage")) return no("wrong_period");
        account.meter -= account.unbilled.get(eventId) ?? 0;
        account.seen.set(eventId, "voided");
        if (has("void-frees-event-id")) account.seen.delete(eventId);
        return view(account);
      },
      configure(id, { cap, renews }) {
        const account = live(id);
        if (!account) return no("not_found");
        if (typeof cap === "number" && cap < account.meter) return no("over_limit");
        if (cap !== undefined && (cap !== null || !has("null-cap-ignored"))) account.cap = cap;
        account.renews = renews ?? account.renews;
        return view(account);
      },
      changePlan(id, code) {
        const [account, plan] = [live(id), plans.get(code)];
        if (!account || !plan) return no("not_found");
        if (clock() >= account.to) return no("wrong_period");
        const rise = plan.fee - account.plan.fee;
        if (has("equal-fee-is-upgrade") ? rise < 0 : rise <= 0) {
          account.pending = plan === account.plan ? undefined : plan;
          return view(account);
        }
        if (has("second-upgrade-drops-rebate")) account.rebate = 0;
        if (!account.trial)
          account.rebate += Number((BigInt(rise) * BigInt(clock() - account.from)) / BigInt(account.to - account.from));
        if (!has("upgrade-keeps-downgrade")) account.pending = undefined;
        account.plan = plan;
        return view(account);
      },
      async closePeriod(id) {
        const account = live(id);
        if (!account) return no("not_found");
        if (clock() < account.to) return no("wrong_period");
        await roundTrip();
        const { customer, trial } = account;
        const plan = (has("downgrade-billed-early") && account.pending) || account.plan;
        const excess = account.meter - plan.included;
        const blocks = excess > 0 ? Math.trunc((excess + (has("whole-block-counts-twice") ? 100 : 99)) / 100) : 0;
        const fee = trial ? 0 : plan.fee - account.rebate;
        const overage = trial && !has("trial-overage-billed") ? 0 : blocks * plan.blockPrice;
        const credit = customer.credit > fee + overage ? fee + overage : customer.credit;
        customer.credit = credit > 0 && has("credit-wiped") ? 0 : customer.credit - credit;
        const dueAt = new Date(clock() + 604_800_000).toJSON();
        const invoice = {
          id: newId(),
          subscription: id,
          number: account.invoices.length + 1,
          fee,
          overage,
          credit,
          paid: 0,
          refunded: 0,
          dueAt,
        };
        account.invoices.push(invoice);
        invoices.set(invoice.id, invoice);
        account.over = !account.renews;
        if (account.over) return invoice;
        if (account.pending) account.plan = account.pending;
        account.pending = undefined;
        if (!has("rebate-carried-over")) account.rebate = 0;
        if (has("events-forgotten-at-close")) account.seen.clear();
        if (has("period-from-closing")) Object.assign(account, { anchor: new Date(clock()), months: 0 });
        startPeriod(account);
        return invoice;
      },
      async pay(id, amount) {
        const invoice = invoices.get(id);
        if (!invoice) return no("not_found");
        if (outstanding(invoice) < amount) return no("over_limit");
        await roundTrip();
        invoice.paid += amount;
        return invoice;
      },
      refund(id, amount) {
        const invoice = invoices.get(id);
        if (!invoice) return no("not_found");
        if (outstanding(invoice) > 0) return no("conflict");
        const received = invoice.paid + (has("credit-is-refundable") ? invoice.credit : 0);
        if (amount > (has("refunds-not-summed") ? received : received - invoice.refunded)) return no("over_limit");
        invoice.refunded += amount;
        accounts.get(invoice.subscription)!.customer.credit += amount;
        return invoice;
      },
      grantCredit: (name, amount) => (customerOf(name).credit += amount),
      getSubscription: (id) => (accounts.has(id) ? view(accounts.get(id)!) : no("not_found")),
      listInvoices(id, before, limit) {
        const all = accounts.get(id)?.invoices;
        if (!all) return no("not_found");
        const end = before === null ? all.length : before - (has("page-includes-before") ? 0 : 1);
        return all.slice(0, end).slice(-limit).reverse();
      },
    };
    const isEventId = (value: unknown): boolean =>
      schema.isEventId(
        has("event-id-too-long") && typeof value === "string" && value.length === 37 ? value.slice(1) : value,
      );
    const locked = withLock(billing, {
      recordUsage: has("usage-locks-event") && ((_id, eventId) => eventId),
      closePeriod: has("close-unlocked"),
      pay: has("pay-unlocked"),
      subscribe: has("subscribe-unlocked"),
    });
    return validating(locked, {
      createPlan: [schema.isPlan],
      subscribe: [schema.isCustomer, schema.isPlanCode],
      recordUsage: [isId, isEventId, schema.isUnits],
      voidUsage: [isId, isEventId],
      configure: [isId, schema.isSettings],
      changePlan: [isId, schema.isPlanCode],
      closePeriod: [isId],
      pay: [isId, schema.isAmount],
      refund: [isId, schema.isAmount],
      grantCredit: [schema.isCustomer, schema.isAmount],
      getSubscription: [isId],
      listInvoices: [isId, schema.isBefore, schema.isPageSize],
    });
  };
