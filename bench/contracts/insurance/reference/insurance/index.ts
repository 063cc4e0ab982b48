// Home contents insurance. The server issues numbers, money is whole pence, cover runs by UTC day, and a refusal is `{ code }`.
import { defineReference, refuse, rule, type Rule } from "assay-contracts";
import type {
  Claim,
  ClaimStatus,
  ErrorCode,
  Failure,
  Implementation,
  Invoice,
  Policy,
  PolicyStatus,
  PremiumPayment,
  Quote,
  QuoteRequest,
} from "../../generated/insurance/index.js";

type Offer = { quote: Quote; rate: number; bound: boolean };
/** The sum insured from a day on, until the next entry. */
type Cover = { from: string; sumInsured: number };
type Row = Omit<Policy, "version" | "status" | "sumInsured" | "annualPremium" | "outstanding"> & {
  rate: number;
  boundOn: string;
  covers: Cover[];
};
type State = { offers: Offer[]; policies: Row[]; claims: Claim[]; payments: PremiumPayment[] };
type OnPolicy = { policyNumber: string };
type OnClaim = { claimNumber: string };
type Guard<Request, Reply> = Rule<State, [request: Request], Reply | Failure>;

const DAY = 86_400_000;
const QUOTE_VALID_MS = 7 * DAY;
const MAX_LEAD_DAYS = 60;
const GRACE_DAYS = 14;
const REINSTATEMENT_DAYS = 30;
const COOLING_OFF_DAYS = 14;
const FLOOD_WAIT_DAYS = 30;
const NOTICE_DAYS = 60;
const MAX_SUM_INSURED = 25_000_000;
const MIN_PREMIUM = 6000;
const CANCELLATION_FEE = 2500;
const SINGLE_APPROVAL_LIMIT = 1_000_000;
/** Basis points of the sum insured, by deductible. */
const BASE_RATE = { 25_000: 45, 50_000: 40, 100_000: 34 };
const FLOOD_RATE = 15;
const CLAIMS_RATE = 10;

const dateOf = (ms: number): string => new Date(ms).toISOString().slice(0, 10);
const plusDays = (date: string, days: number): string => dateOf(Date.parse(date) + days * DAY);
const daysBetween = (from: string, to: string): number => (Date.parse(to) - Date.parse(from)) / DAY;
const total = (amounts: number[]): number => amounts.reduce((all, amount) => all + amount, 0);
const digits = (serial: number, width: number): string => String(serial).padStart(width, "0");

/** The same day of a later month, or that month's last day if it is shorter. */
function plusMonths(date: string, months: number): string {
  const [year, month, day] = date.split("-").map(Number) as [number, number, number];
  return dateOf(Math.min(Date.UTC(year, month - 1 + months, day), Date.UTC(year, month + months, 0)));
}

const offer = (state: State, id: string): Offer | undefined => state.offers.find(({ quote }) => quote.quoteId === id);
const policy = (state: State, { policyNumber }: OnPolicy): Row | undefined =>
  state.policies.find((row) => row.policyNumber === policyNumber);
const claim = (state: State, { claimNumber }: OnClaim): Claim | undefined =>
  state.claims.find((one) => one.claimNumber === claimNumber);
const policyOfClaim = (state: State, request: OnClaim): Row => policy(state, claim(state, request)!)!;
const claimsOn = (state: State, { policyNumber }: OnPolicy): Claim[] =>
  state.claims.filter((one) => one.policyNumber === policyNumber);

function rateFor(state: State, { customerId, deductible, floodCover }: QuoteRequest): number {
  const hasClaimed = state.claims.some((one) => one.status === "paid" && policy(state, one)!.customerId === customerId);
  return BASE_RATE[deductible] + (floodCover ? FLOOD_RATE : 0) + (hasClaimed ? CLAIMS_RATE : 0);
}

const premium = (sumInsured: number, rate: number): number =>
  Math.max(MIN_PREMIUM, Math.ceil((sumInsured * rate) / 10_000));

function instalments({ plan, startDate, annualPremium }: Quote): Invoice[] {
  const months = plan === "annual" ? [0] : [0, 3, 6, 9];
  const share = Math.floor(annualPremium / months.length);
  return months.map((month) => ({
    dueOn: plusMonths(startDate, month),
    amount: month === 0 ? share + (annualPremium % months.length) : share,
    paid: 0,
  }));
}

const unpaid = (invoices: Invoice[]): number => total(invoices.map(({ amount, paid }) => amount - paid));
const arrears = (row: Row, now: number): number => unpaid(row.invoices.filter(({ dueOn }) => dueOn <= dateOf(now)));
const held = (row: Row): number => total(row.invoices.map(({ paid }) => paid)) - row.refunded;
const termDays = (row: Row): number => daysBetween(row.startDate, row.endDate);
const effectiveDay = (row: Row, now: number): string => (dateOf(now) < row.startDate ? row.startDate : dateOf(now));

/** The invoices after a payment, which settles them in the order that they fall due. */
const settled = (invoices: Invoice[], amount: number): Invoice[] =>
  invoices.map((invoice, index) => {
    const left = Math.max(0, amount - unpaid(invoices.slice(0, index)));
    return { ...invoice, paid: Math.min(invoice.amount, invoice.paid + left) };
  });

/** The invoices after a credit, which comes off what is unpaid, from the last one back. */
const credited = (invoices: Invoice[], credit: number): Invoice[] =>
  invoices.map((invoice, index) => {
    const left = Math.max(0, credit - unpaid(invoices.slice(index + 1)));
    return { ...invoice, amount: Math.max(invoice.paid, invoice.amount - left) };
  });

/** The day within the term on which the policy lapses, or lapsed, if nothing more is paid. */
function lapseDay(row: Row): string | undefined {
  const oldest = row.invoices.find(({ amount, paid }) => paid < amount);
  const day = oldest && plusDays(oldest.dueOn, GRACE_DAYS + 1);
  return day !== undefined && day < row.endDate ? day : undefined;
}

function status(row: Row, now: number): PolicyStatus {
  const today = dateOf(now);
  const lapse = lapseDay(row);
  if (row.cancellation) return "cancelled";
  if (lapse !== undefined && today >= lapse)
    return today < plusDays(lapse, REINSTATEMENT_DAYS) ? "lapsed" : "terminated";
  if (today < row.startDate) return "scheduled";
  return today < row.endDate ? "active" : "expired";
}

const endedEarly = (row: Row, now: number): boolean => ["cancelled", "terminated"].includes(status(row, now));

const coveredOn = (row: Row, day: string): boolean =>
  day >= row.startDate &&
  day < (row.cancellation?.effectiveOn ?? lapseDay(row) ?? row.endDate) &&
  !row.lapses.some(({ lapsedOn, reinstatedOn }) => day >= lapsedOn && day < reinstatedOn);

/** What a new sum insured costs for the rest of the term, rounded in the insurer's favour. */
function adjustment(row: Row, sumInsured: number, now: number): number {
  const yearly = premium(sumInsured, row.rate) - premium(row.covers.at(-1)!.sumInsured, row.rate);
  return Math.ceil((yearly * daysBetween(effectiveDay(row, now), row.endDate)) / termDays(row));
}

function earned(row: Row, until: string): number {
  const parts = row.covers.map(
    ({ from, sumInsured }, index) =>
      premium(sumInsured, row.rate) * daysBetween(from, row.covers[index + 1]?.from ?? until),
  );
  return Math.ceil(total(parts) / termDays(row));
}

/** What an assessed claim would be settled for now. It is not positive once the sum insured is used up. */
function payable(state: State, request: OnClaim): number {
  const { assessment, lossDate, peril } = claim(state, request)!;
  const row = policyOfClaim(state, request);
  const { sumInsured } = row.covers.findLast(({ from }) => from <= lossDate)!;
  const used = total(claimsOn(state, row).map((one) => (one.settlement ?? 0) - one.recoveredForInsurer));
  const perilLimit = peril === "theft" ? Math.floor(sumInsured / 5) : sumInsured;
  return Math.min(assessment!.assessedLoss - row.deductible, perilLimit, sumInsured - used);
}

function shown(row: Row, now: number): Policy {
  const { rate, boundOn, covers, ...rest } = row;
  const { sumInsured } = covers.at(-1)!;
  return {
    ...rest,
    version: covers.length,
    status: status(row, now),
    sumInsured,
    annualPremium: premium(sumInsured, rate),
    outstanding: unpaid(row.invoices),
  };
}

/** The reply and next state of a change to a policy. */
function withPolicy(state: State, old: Row, change: Partial<Row>, now: number): [Policy, State] {
  const row = { ...old, ...change };
  const policies = state.policies.map((one) => (one.policyNumber === row.policyNumber ? row : one));
  return [shown(row, now), { ...state, policies }];
}

/** The reply and next state of a change to a claim. */
function withClaim(state: State, request: OnClaim, change: Partial<Claim>): [Claim, State] {
  const next = { ...claim(state, request)!, ...change };
  return [next, { ...state, claims: state.claims.map((one) => (one.claimNumber === next.claimNumber ? next : one)) }];
}

function withPayment(state: State, payment: PremiumPayment, change: Partial<Row>, now: number): [Policy, State] {
  const row = policy(state, payment)!;
  const invoices = settled(row.invoices, payment.amount);
  return withPolicy({ ...state, payments: [...state.payments, payment] }, row, { ...change, invoices }, now);
}

function cancelled(state: State, row: Row, effectiveOn: string, refund: number, now: number): [Policy, State] {
  const invoices = row.invoices.map((invoice) => ({ ...invoice, amount: invoice.paid }));
  return withPolicy(
    state,
    row,
    { invoices, refunded: row.refunded + refund, cancellation: { effectiveOn, refund } },
    now,
  );
}

/** Refuses with this code when the test holds. */
const fail = <Request, Reply>(
  id: string,
  sentence: string,
  code: ErrorCode,
  test: (state: State, request: Request, now: number) => boolean,
): Guard<Request, Reply> =>
  refuse(id, sentence, ({ state, now, reply }, request) => test(state, request, now) && reply({ code }));

const withinAppetite = <Request extends { sumInsured: number }, Reply>(): Guard<Request, Reply> =>
  fail(
    "risk.declined",
    "No more than £250,000 is insured.",
    "RISK_DECLINED",
    (_state, { sumInsured }) => sumInsured > MAX_SUM_INSURED,
  );

const policyExists = <Request extends OnPolicy, Reply>(): Guard<Request, Reply> =>
  fail("policy.not-found", "The policy must exist.", "NOT_FOUND", (state, request) => !policy(state, request));

const policyInForce = <Request extends OnPolicy>(): Guard<Request, Policy> =>
  fail(
    "policy.not-in-force",
    "Only a scheduled or active policy is endorsed or cancelled.",
    "NOT_IN_FORCE",
    (state, request, now) => !["scheduled", "active"].includes(status(policy(state, request)!, now)),
  );

const claimExists = <Request extends OnClaim>(): Guard<Request, Claim> =>
  fail("claim.not-found", "The claim must exist.", "NOT_FOUND", (state, request) => !claim(state, request));

const claimIs = <Request extends OnClaim>(name: string, ...statuses: ClaimStatus[]): Guard<Request, Claim> =>
  fail(
    `${name}.invalid-status`,
    `The claim must be ${statuses.join(" or ")}.`,
    "INVALID_STATUS",
    (state, request) => !statuses.includes(claim(state, request)!.status),
  );

export default defineReference<Implementation, State>({
  initial: { offers: [], policies: [], claims: [], payments: [] },
  operations: {
    requestQuote: [
      fail(
        "quote.start-date",
        "Cover starts today or within sixty days.",
        "INVALID_DATE",
        (_state, { startDate }, now) => startDate < dateOf(now) || startDate > plusDays(dateOf(now), MAX_LEAD_DAYS),
      ),
      withinAppetite(),
      rule(
        "quote.issued",
        "The price follows the deductible, flood cover and the customer's paid claims, and holds for seven days.",
        ({ state, now, fresh, reply }, request) => {
          const rate = rateFor(state, request);
          const quote: Quote = {
            ...request,
            quoteId: fresh("quote", { example: (serial) => `00000000-0000-4000-8000-${digits(serial, 12)}` }),
            annualPremium: premium(request.sumInsured, rate),
            expiresAt: new Date(now + QUOTE_VALID_MS).toISOString(),
          };
          return reply(quote, { ...state, offers: [...state.offers, { quote, rate, bound: false }] });
        },
      ),
    ],
    bindQuote: [
      fail("bind.not-found", "The quote must exist.", "NOT_FOUND", (state, { quoteId }) => !offer(state, quoteId)),
      fail(
        "bind.already-bound",
        "A quote is bound once.",
        "ALREADY_BOUND",
        (state, { quoteId }) => offer(state, quoteId)!.bound,
      ),
      fail(
        "bind.expired",
        "A quote is bound before it expires.",
        "QUOTE_EXPIRED",
        (state, { quoteId }, now) => now >= Date.parse(offer(state, quoteId)!.quote.expiresAt),
      ),
      fail(
        "bind.backdated",
        "A quote is not bound after its start date.",
        "INVALID_DATE",
        (state, { quoteId }, now) => offer(state, quoteId)!.quote.startDate < dateOf(now),
      ),
      fail(
        "bind.already-insured",
        "The terms of a property's policies do not overlap, cancelled and terminated ones aside.",
        "ALREADY_INSURED",
        (state, { quoteId }, now) => {
          const { propertyRef, startDate } = offer(state, quoteId)!.quote;
          return state.policies.some(
            (row) =>
              row.propertyRef === propertyRef &&
              !endedEarly(row, now) &&
              startDate < row.endDate &&
              row.startDate < plusMonths(startDate, 12),
          );
        },
      ),
      rule(
        "bind.bound",
        "The policy runs for a year. Its first instalment is due at the start, and carries the odd pence.",
        ({ state, now, fresh, reply }, request) => {
          const { quote, rate } = offer(state, request.quoteId)!;
          const { quoteId, expiresAt, annualPremium, sumInsured, ...terms } = quote;
          const row: Row = {
            ...terms,
            policyNumber: fresh("policy", { example: (serial) => `HOM-${digits(serial, 8)}` }),
            endDate: plusMonths(quote.startDate, 12),
            invoices: instalments(quote),
            refunded: 0,
            lapses: [],
            cancellation: null,
            rate,
            boundOn: dateOf(now),
            covers: [{ from: quote.startDate, sumInsured }],
          };
          const offers = state.offers.map((one) => (one.quote.quoteId === quoteId ? { ...one, bound: true } : one));
          return reply(shown(row, now), { ...state, offers, policies: [...state.policies, row] });
        },
      ),
    ],
    payPremium: [
      policyExists(),
      refuse(
        "premium.replayed",
        "A payment that is sent again shows the policy, and is not taken twice.",
        ({ state, now, reply }, request) =>
          state.payments.some(
            ({ policyNumber, amount, reference }) =>
              reference === request.reference && policyNumber === request.policyNumber && amount === request.amount,
          ) && reply(shown(policy(state, request)!, now)),
      ),
      fail(
        "premium.reference-reused",
        "A bank reference belongs to one payment, across all policies.",
        "REFERENCE_REUSED",
        (state, { reference }) => state.payments.some((one) => one.reference === reference),
      ),
      fail(
        "premium.policy-ended",
        "A policy that is cancelled, or has been lapsed for thirty days, takes no payment.",
        "NOT_IN_FORCE",
        (state, request, now) => endedEarly(policy(state, request)!, now),
      ),
      fail(
        "premium.overpaid",
        "A payment is at most what is outstanding.",
        "AMOUNT_TOO_HIGH",
        (state, request) => request.amount > unpaid(policy(state, request)!.invoices),
      ),
      fail(
        "premium.short-of-arrears",
        "A lapsed policy takes no less than all that has fallen due.",
        "PREMIUM_IN_ARREARS",
        (state, request, now) => {
          const row = policy(state, request)!;
          return status(row, now) === "lapsed" && request.amount < arrears(row, now);
        },
      ),
      rule(
        "premium.reinstated",
        "Paying the arrears restores cover from today, and not for the days of the lapse.",
        ({ state, now, reply }, request) => {
          const row = policy(state, request)!;
          if (status(row, now) !== "lapsed") return false;
          const lapses = [...row.lapses, { lapsedOn: lapseDay(row)!, reinstatedOn: dateOf(now) }];
          return reply(...withPayment(state, request, { lapses }, now));
        },
      ),
      rule(
        "premium.applied",
        "A payment settles invoices in the order that they fall due.",
        ({ state, now, reply }, request) => reply(...withPayment(state, request, {}, now)),
      ),
    ],
    endorsePolicy: [
      policyExists(),
      policyInForce(),
      fail(
        "endorse.stale-version",
        "An endorsement names the policy's current version.",
        "VERSION_CONFLICT",
        (state, request) => request.expectedVersion !== policy(state, request)!.covers.length,
      ),
      withinAppetite(),
      rule(
        "endorse.charged",
        "More cover is invoiced at once, at the policy's own rate, for the days that are left.",
        ({ state, now, reply }, request) => {
          const row = policy(state, request)!;
          const amount = adjustment(row, request.sumInsured, now);
          if (amount <= 0) return false;
          const from = effectiveDay(row, now);
          const invoices = [
            ...row.invoices.filter(({ dueOn }) => dueOn <= from),
            { dueOn: from, amount, paid: 0 },
            ...row.invoices.filter(({ dueOn }) => dueOn > from),
          ];
          const covers = [...row.covers, { from, sumInsured: request.sumInsured }];
          return reply(...withPolicy(state, row, { covers, invoices }, now));
        },
      ),
      rule(
        "endorse.credited",
        "Any saving comes off the unpaid invoices, last first, and the rest is refunded.",
        ({ state, now, reply }, request) => {
          const row = policy(state, request)!;
          const credit = Math.abs(adjustment(row, request.sumInsured, now));
          const change = {
            covers: [...row.covers, { from: effectiveDay(row, now), sumInsured: request.sumInsured }],
            invoices: credited(row.invoices, credit),
            refunded: row.refunded + Math.max(0, credit - unpaid(row.invoices)),
          };
          return reply(...withPolicy(state, row, change, now));
        },
      ),
    ],
    cancelPolicy: [
      policyExists(),
      policyInForce(),
      rule(
        "cancel.after-claim",
        "Nothing is refunded after a claim, unless it was denied or closed.",
        ({ state, now, reply }, request) =>
          claimsOn(state, request).some((one) => one.status !== "denied" && one.status !== "closed") &&
          reply(...cancelled(state, policy(state, request)!, dateOf(now), 0, now)),
      ),
      rule(
        "cancel.cooling-off",
        "Up to the fourteenth day after binding, the policy is void from its start and all is refunded.",
        ({ state, now, reply }, request) => {
          const row = policy(state, request)!;
          return (
            dateOf(now) <= plusDays(row.boundOn, COOLING_OFF_DAYS) &&
            reply(...cancelled(state, row, row.startDate, held(row), now))
          );
        },
      ),
      rule(
        "cancel.pro-rata",
        "Later, the insurer keeps the premium for the days gone by and a fee of £25, and asks for no more.",
        ({ state, now, reply }, request) => {
          const row = policy(state, request)!;
          const day = effectiveDay(row, now);
          return reply(
            ...cancelled(state, row, day, Math.max(0, held(row) - earned(row, day) - CANCELLATION_FEE), now),
          );
        },
      ),
    ],
    getPolicy: [
      policyExists(),
      rule(
        "policy.shown",
        "A policy lapses when an invoice is unpaid fourteen days after its due day, and terminates thirty days later.",
        ({ state, now, reply }, request) => reply(shown(policy(state, request)!, now)),
      ),
    ],
    fileClaim: [
      policyExists(),
      fail(
        "file.future-loss",
        "A loss is not dated after today.",
        "INVALID_DATE",
        (_state, { lossDate }, now) => lossDate > dateOf(now),
      ),
      fail(
        "file.no-cover",
        "The policy must have been in force on the day of the loss.",
        "NOT_COVERED",
        (state, request) => !coveredOn(policy(state, request)!, request.lossDate),
      ),
      fail(
        "file.flood-excluded",
        "A flood needs flood cover, which starts thirty days into the term.",
        "NOT_COVERED",
        (state, request) => {
          const { floodCover, startDate } = policy(state, request)!;
          return request.peril === "flood" && (!floodCover || request.lossDate < plusDays(startDate, FLOOD_WAIT_DAYS));
        },
      ),
      fail(
        "file.late",
        "A loss is reported within sixty days.",
        "REPORTED_LATE",
        (_state, { lossDate }, now) => dateOf(now) > plusDays(lossDate, NOTICE_DAYS),
      ),
      fail(
        "file.duplicate",
        "A policy has one claim for a peril and a day, denied ones aside.",
        "DUPLICATE_CLAIM",
        (state, request) =>
          claimsOn(state, request).some(
            (one) => one.status !== "denied" && one.peril === request.peril && one.lossDate === request.lossDate,
          ),
      ),
      rule("file.filed", "The claim awaits an assessment.", ({ state, fresh, reply }, request) => {
        const filed: Claim = {
          ...request,
          claimNumber: fresh("claim", { example: (serial) => `CLM-${digits(serial, 8)}` }),
          status: "filed",
          assessment: null,
          approvedBy: [],
          settlement: null,
          denialReason: null,
          payout: null,
          recoveredForCustomer: 0,
          recoveredForInsurer: 0,
        };
        return reply(filed, { ...state, claims: [...state.claims, filed] });
      }),
    ],
    assessClaim: [
      claimExists(),
      claimIs("assess", "filed", "assessed"),
      fail(
        "assess.above-claimed",
        "A loss is assessed at no more than was claimed.",
        "AMOUNT_TOO_HIGH",
        (state, request) => request.assessedLoss > claim(state, request)!.claimedLoss,
      ),
      rule(
        "assess.within-deductible",
        "A loss of no more than the deductible closes the claim.",
        ({ state, reply }, { claimNumber, ...assessment }) =>
          assessment.assessedLoss <= policyOfClaim(state, { claimNumber }).deductible &&
          reply(...withClaim(state, { claimNumber }, { status: "closed", assessment, approvedBy: [] })),
      ),
      rule(
        "assess.assessed",
        "The assessment replaces any earlier one, and voids its approval.",
        ({ state, reply }, { claimNumber, ...assessment }) =>
          reply(...withClaim(state, { claimNumber }, { status: "assessed", assessment, approvedBy: [] })),
      ),
    ],
    approveClaim: [
      claimExists(),
      claimIs("approve", "assessed"),
      fail(
        "approve.same-handler",
        "An approver is neither the adjuster nor the earlier approver.",
        "SAME_HANDLER",
        (state, request) => {
          const { assessment, approvedBy } = claim(state, request)!;
          return [assessment!.adjuster, ...approvedBy].includes(request.approver);
        },
      ),
      fail(
        "approve.limit-exhausted",
        "Settlements, less what the insurer has recovered, use up the sum insured.",
        "LIMIT_EXHAUSTED",
        (state, request) => payable(state, request) <= 0,
      ),
      rule(
        "approve.first-of-two",
        "A settlement of more than £10,000 waits for a second approver.",
        ({ state, reply }, request) =>
          payable(state, request) > SINGLE_APPROVAL_LIMIT &&
          claim(state, request)!.approvedBy.length === 0 &&
          reply(...withClaim(state, request, { approvedBy: [request.approver] })),
      ),
      rule(
        "approve.approved",
        "The settlement is the loss less the deductible, up to what is left of the sum insured on the day of the loss, and for theft up to a fifth of that sum.",
        ({ state, reply }, request) => {
          const approvedBy = [...claim(state, request)!.approvedBy, request.approver];
          return reply(
            ...withClaim(state, request, { status: "approved", approvedBy, settlement: payable(state, request) }),
          );
        },
      ),
    ],
    denyClaim: [
      claimExists(),
      claimIs("deny", "filed", "assessed", "approved"),
      rule(
        "deny.denied",
        "The claim ends, and its settlement no longer counts against the sum insured.",
        ({ state, reply }, request) =>
          reply(...withClaim(state, request, { status: "denied", denialReason: request.reason, settlement: null })),
      ),
    ],
    payClaim: [
      claimExists(),
      claimIs("payout", "approved"),
      fail(
        "payout.held",
        "A payout is held while the policy is lapsed.",
        "PREMIUM_IN_ARREARS",
        (state, request, now) => status(policyOfClaim(state, request), now) === "lapsed",
      ),
      rule(
        "payout.paid",
        "Premium that has fallen due is paid from the settlement, unless the policy has ended early. The rest is transferred.",
        ({ state, now, reply }, request) => {
          const row = policyOfClaim(state, request);
          const settlement = claim(state, request)!.settlement!;
          const premiumSetOff = endedEarly(row, now) ? 0 : Math.min(settlement, arrears(row, now));
          const [, next] = withPolicy(state, row, { invoices: settled(row.invoices, premiumSetOff) }, now);
          const payout = { paidOn: dateOf(now), transferred: settlement - premiumSetOff, premiumSetOff };
          return reply(...withClaim(next, request, { status: "paid", payout }));
        },
      ),
    ],
    recordRecovery: [
      claimExists(),
      claimIs("recovery", "paid"),
      fail(
        "recovery.too-much",
        "Recoveries add up to at most the settlement and the deductible.",
        "AMOUNT_TOO_HIGH",
        (state, request) => {
          const { settlement, recoveredForCustomer, recoveredForInsurer } = claim(state, request)!;
          return (
            recoveredForCustomer + recoveredForInsurer + request.amount >
            settlement! + policyOfClaim(state, request).deductible
          );
        },
      ),
      rule(
        "recovery.recorded",
        "The customer gets the deductible back first. The rest is the insurer's, and restores the sum insured.",
        ({ state, reply }, request) => {
          const before = claim(state, request)!;
          const all = before.recoveredForCustomer + before.recoveredForInsurer + request.amount;
          const recoveredForCustomer = Math.min(all, policyOfClaim(state, request).deductible);
          return reply(
            ...withClaim(state, request, { recoveredForCustomer, recoveredForInsurer: all - recoveredForCustomer }),
          );
        },
      ),
    ],
    getClaim: [
      claimExists(),
      rule("claim.shown", "The claim is shown as it stands.", ({ state, reply }, request) =>
        reply(claim(state, request)!),
      ),
    ],
  },
});
