import type { Factory } from "assay-contracts";
import { roundTrip, withLock } from "../planted.js";
import type { faults } from "./faults.js";
import type { Claim, ErrorCode, Failure, Implementation, Policy, QuoteRequest } from "./generated/insurance/index.js";

// Days are counted from the epoch, and become text only in a reply.
type Proposal = { risk: QuoteRequest; bps: number; price: number; validUntil: number; taken: boolean };
type Bill = { due: number; charged: number; open: number };
type Revision = { day: number; limit: number; price: number };
type Account = {
  number: string;
  proposal: Proposal;
  signed: number;
  inception: number;
  expiry: number;
  revision: Revision;
  superseded: Revision[];
  bills: Bill[];
  received: number;
  returned: number;
  suspendedSince: number | null;
  gaps: [from: number, to: number][];
  closure: { day: number; refund: number } | null;
  eroded: number;
  files: File[];
};
type File = { account: Account; day: number; record: Claim };

const MS_PER_DAY = 86_400_000;

class Rejection extends Error {
  readonly code: ErrorCode;
  constructor(code: ErrorCode) {
    super(code);
    this.code = code;
  }
}

function ensure(condition: unknown, code: ErrorCode): asserts condition {
  if (!condition) throw new Rejection(code);
}

const endpoint =
  <Request, Reply>(work: (request: Request) => Reply | Promise<Reply>) =>
  async (request: Request): Promise<Reply | Failure> => {
    try {
      return await work(request);
    } catch (error) {
      if (error instanceof Rejection) return { code: error.code };
      throw error;
    }
  };

const toDay = (text: string): number => new Date(`${text}T00:00:00Z`).getTime() / MS_PER_DAY;
const toText = (day: number): string => new Date(day * MS_PER_DAY).toISOString().split("T")[0]!;
const divideUp = (dividend: number, divisor: number): number => Math.trunc((dividend + divisor - 1) / divisor);

function priceOf(limit: number, bps: number): number {
  const price = divideUp(limit * bps, 10_000);
  return price < 6000 ? 6000 : price;
}

const byDueDay = (account: Account): Bill[] => account.bills.toSorted((a, b) => a.due - b.due);

function owed(account: Account, by = Infinity): number {
  let amount = 0;
  for (const bill of account.bills) if (bill.due <= by) amount += bill.open;
  return amount;
}

function revisionOn(account: Account, day: number): Revision {
  let found = account.revision;
  for (let index = account.superseded.length - 1; found.day > day && index >= 0; index--)
    found = account.superseded[index]!;
  return found;
}

export const create =
  (fault?: keyof typeof faults): Factory<Implementation> =>
  ({ clock }) => {
    const has = (name: keyof typeof faults): boolean => fault === name;
    const proposals = new Map<string, Proposal>();
    const accounts = new Map<string, Account>();
    const files = new Map<string, File>();
    const transfers = new Map<string, { account: Account; amount: number }>();
    const claimants = new Set<string>();
    let sequence = 40_018_200;

    const today = (): number => Math.floor(clock() / MS_PER_DAY);

    function addMonths(day: number, months: number): number {
      const date = new Date(day * MS_PER_DAY);
      const dayOfMonth = date.getUTCDate();
      date.setUTCMonth(date.getUTCMonth() + months);
      if (date.getUTCDate() !== dayOfMonth && !has("month-end-overflows")) date.setUTCDate(0);
      return date.getTime() / MS_PER_DAY;
    }

    /** Does for one account what a nightly dunning job would have done by now. */
    function dun(account: Account): Account {
      if (account.suspendedSince !== null) return account;
      for (const bill of byDueDay(account)) {
        const cutOff = bill.due + (has("grace-day-short") ? 14 : 15);
        if (bill.open > 0 && cutOff <= today() && cutOff < account.expiry) {
          account.suspendedSince = cutOff;
          break;
        }
      }
      return account;
    }

    function standing(account: Account): Policy["status"] {
      if (account.closure) return "cancelled";
      const { suspendedSince } = dun(account);
      if (suspendedSince !== null) return today() - suspendedSince >= 30 ? "terminated" : "lapsed";
      if (today() >= account.expiry) return "expired";
      return today() >= account.inception ? "active" : "scheduled";
    }

    function loadAccount(number: string): Account {
      const account = accounts.get(number);
      ensure(account, "NOT_FOUND");
      return dun(account);
    }

    function loadLiveAccount(number: string): Account {
      const account = loadAccount(number);
      ensure(!account.closure && account.suspendedSince === null && today() < account.expiry, "NOT_IN_FORCE");
      return account;
    }

    function loadFile(number: string, allowed?: Claim["status"][]): File {
      const file = files.get(number);
      ensure(file, "NOT_FOUND");
      ensure(allowed?.includes(file.record.status) ?? true, "INVALID_STATUS");
      return file;
    }

    function post(account: Account, amount: number): void {
      account.received += amount;
      let left = amount;
      for (const bill of has("endorsement-invoice-paid-last") ? account.bills : byDueDay(account)) {
        const part = Math.min(left, bill.open);
        bill.open -= part;
        left -= part;
      }
    }

    function insuredOn(account: Account, day: number): boolean {
      if (day < account.inception || day >= account.expiry) return false;
      if (account.closure && day >= account.closure.day) return false;
      if (account.suspendedSince !== null && day >= account.suspendedSince) return false;
      return has("reinstatement-covers-gap") || account.gaps.every(([from, to]) => day < from || day >= to);
    }

    const view = (account: Account): Policy => ({
      ...account.proposal.risk,
      policyNumber: account.number,
      version: account.superseded.length + 1,
      status: standing(account),
      sumInsured: account.revision.limit,
      annualPremium: account.revision.price,
      endDate: toText(account.expiry),
      invoices: byDueDay(account).map((bill) => ({
        dueOn: toText(bill.due),
        amount: bill.charged,
        paid: bill.charged - bill.open,
      })),
      outstanding: owed(account),
      refunded: account.returned,
      lapses: account.gaps.map(([from, to]) => ({ lapsedOn: toText(from), reinstatedOn: toText(to) })),
      cancellation: account.closure && { effectiveOn: toText(account.closure.day), refund: account.closure.refund },
    });

    const insurer: Implementation = {
      requestQuote: endpoint((risk) => {
        const lead = toDay(risk.startDate) - today();
        ensure((lead >= 0 || has("backdated-quote")) && lead <= 60, "INVALID_DATE");
        ensure(risk.sumInsured <= 25_000_000, "RISK_DECLINED");
        let bps = 45;
        if (risk.deductible === 50_000) bps -= 5;
        if (risk.deductible === 100_000) bps -= 11;
        if (risk.floodCover && !has("flood-not-priced")) bps += 15;
        if (claimants.has(risk.customerId)) bps += 10;
        const quoteId = `${(++sequence * 97).toString(16).slice(-8)}-5c1e-4b7a-9d42-7e3f60a1c8b5`;
        const price = priceOf(risk.sumInsured, bps);
        const validUntil = clock() + 168 * 3_600_000;
        proposals.set(quoteId, { risk, bps, price, validUntil, taken: false });
        return { ...risk, quoteId, annualPremium: price, expiresAt: new Date(validUntil).toISOString() };
      }),

      bindQuote: endpoint(async ({ quoteId }) => {
        const proposal = proposals.get(quoteId);
        ensure(proposal, "NOT_FOUND");
        ensure(!proposal.taken, "ALREADY_BOUND");
        ensure(has("bind-at-expiry") ? clock() <= proposal.validUntil : clock() < proposal.validUntil, "QUOTE_EXPIRED");
        const { risk, price } = proposal;
        const inception = toDay(risk.startDate);
        const expiry = addMonths(inception, 12);
        ensure(inception >= today(), "INVALID_DATE");
        for (const other of accounts.values()) {
          if (other.proposal.risk.propertyRef !== risk.propertyRef || other.closure) continue;
          if (standing(other) === "terminated" && !has("terminated-blocks-property")) continue;
          ensure(other.expiry <= inception || expiry <= other.inception, "ALREADY_INSURED");
        }
        await roundTrip();
        const count = risk.plan === "quarterly" ? 4 : 1;
        const each = Math.trunc(price / count);
        const first = has("odd-pence-dropped") ? each : price - each * (count - 1);
        const bills = [{ due: inception, charged: first, open: first }];
        while (bills.length < count)
          bills.push({ due: addMonths(inception, 3 * bills.length), charged: each, open: each });
        const account: Account = {
          number: `HOM-${++sequence}`,
          proposal,
          signed: today(),
          inception,
          expiry,
          revision: { day: inception, limit: risk.sumInsured, price },
          superseded: [],
          bills,
          received: 0,
          returned: 0,
          suspendedSince: null,
          gaps: [],
          closure: null,
          eroded: 0,
          files: [],
        };
        proposal.taken = true;
        accounts.set(account.number, account);
        return view(account);
      }),

      payPremium: endpoint(async ({ policyNumber, amount, reference }) => {
        const account = loadAccount(policyNumber);
        const earlier = transfers.get(reference);
        if (earlier) {
          ensure(earlier.account === account && earlier.amount === amount, "REFERENCE_REUSED");
          return view(account);
        }
        ensure(!account.closure && standing(account) !== "terminated", "NOT_IN_FORCE");
        ensure(amount <= owed(account) || has("overpayment-swallowed"), "AMOUNT_TOO_HIGH");
        const since = account.suspendedSince;
        if (since !== null) ensure(amount >= owed(account, today()), "PREMIUM_IN_ARREARS");
        await roundTrip();
        transfers.set(reference, { account, amount });
        post(account, amount);
        if (since !== null) account.gaps.push([since, today()]);
        account.suspendedSince = null;
        return view(account);
      }),

      endorsePolicy: endpoint(({ policyNumber, expectedVersion, sumInsured }) => {
        const account = loadLiveAccount(policyNumber);
        ensure(expectedVersion === account.superseded.length + 1, "VERSION_CONFLICT");
        ensure(sumInsured <= 25_000_000 || has("endorsement-skips-underwriting"), "RISK_DECLINED");
        const day = Math.max(today(), account.inception);
        const price = priceOf(sumInsured, account.proposal.bps);
        const before = has("endorsement-from-original") ? account.proposal.price : account.revision.price;
        const remaining = account.expiry - day;
        const term = account.expiry - account.inception;
        if (price > before) {
          const charged = divideUp((price - before) * remaining, term);
          account.bills.push({ due: day, charged, open: charged });
        } else {
          let credit = Math.trunc(((before - price) * remaining) / term);
          for (const bill of byDueDay(account).toReversed()) {
            const part = Math.min(credit, bill.open);
            bill.open -= part;
            bill.charged -= part;
            credit -= part;
          }
          account.returned += credit;
        }
        account.superseded.push(account.revision);
        account.revision = { day, limit: sumInsured, price };
        return view(account);
      }),

      cancelPolicy: endpoint(({ policyNumber }) => {
        const account = loadLiveAccount(policyNumber);
        const harmless = has("denied-claim-forfeits-refund") ? ["closed"] : ["closed", "denied"];
        const age = today() - account.signed;
        let day = Math.max(today(), account.inception);
        let refund = account.received - (has("refund-repeats-credit") ? 0 : account.returned);
        if (!account.files.every(({ record }) => harmless.includes(record.status))) {
          refund = 0;
        } else if (has("cooling-off-day-short") ? age < 14 : age <= 14) {
          day = account.inception;
        } else {
          let accrued = 0;
          for (let past = account.inception; past < day; past++) accrued += revisionOn(account, past).price;
          const kept = divideUp(accrued, account.expiry - account.inception) + 2500;
          refund = refund > kept ? refund - kept : 0;
        }
        for (const bill of account.bills) {
          bill.charged -= bill.open;
          bill.open = 0;
        }
        account.returned += refund;
        account.closure = { day, refund };
        return view(account);
      }),

      getPolicy: endpoint(({ policyNumber }) => view(loadAccount(policyNumber))),

      fileClaim: endpoint((notice) => {
        const account = loadAccount(notice.policyNumber);
        const day = toDay(notice.lossDate);
        ensure(day <= today() || has("future-loss"), "INVALID_DATE");
        ensure(insuredOn(account, day), "NOT_COVERED");
        if (notice.peril === "flood")
          ensure(account.proposal.risk.floodCover && day - account.inception >= 30, "NOT_COVERED");
        ensure(today() - day <= 60, "REPORTED_LATE");
        for (const other of account.files)
          if (other.day === day && other.record.peril === notice.peril)
            ensure(other.record.status === "denied", "DUPLICATE_CLAIM");
        const record: Claim = {
          claimNumber: `CLM-${++sequence}`,
          ...notice,
          status: "filed",
          assessment: null,
          approvedBy: [],
          settlement: null,
          denialReason: null,
          payout: null,
          recoveredForCustomer: 0,
          recoveredForInsurer: 0,
        };
        const file = { account, day, record };
        account.files.push(file);
        files.set(record.claimNumber, file);
        return record;
      }),

      assessClaim: endpoint(({ claimNumber, adjuster, assessedLoss }) => {
        const { account, record } = loadFile(claimNumber, ["filed", "assessed"]);
        ensure(assessedLoss <= record.claimedLoss || has("assessed-above-claimed"), "AMOUNT_TOO_HIGH");
        const net = assessedLoss - account.proposal.risk.deductible;
        record.status = (has("loss-at-deductible") ? net >= 0 : net > 0) ? "assessed" : "closed";
        record.assessment = { adjuster, assessedLoss };
        if (!has("reassessment-keeps-approval")) record.approvedBy = [];
        return record;
      }),

      approveClaim: endpoint(async ({ claimNumber, approver }) => {
        const { account, day, record } = loadFile(claimNumber, ["assessed"]);
        const { adjuster, assessedLoss } = record.assessment!;
        ensure(approver !== adjuster || has("adjuster-approves"), "SAME_HANDLER");
        ensure(approver !== record.approvedBy[0], "SAME_HANDLER");
        const { limit } = has("limit-as-of-today") ? account.revision : revisionOn(account, day);
        const room = limit - account.eroded;
        ensure(room > 0, "LIMIT_EXHAUSTED");
        const { deductible } = account.proposal.risk;
        let amount = assessedLoss - deductible;
        if (record.peril === "theft") {
          const cap = Math.trunc((limit * 20) / 100);
          amount = has("theft-cap-before-deductible")
            ? Math.min(assessedLoss, cap) - deductible
            : Math.min(amount, cap);
        }
        if (amount > room) amount = room;
        const large = has("second-approver-at-limit") ? amount >= 1_000_000 : amount > 1_000_000;
        await roundTrip();
        record.approvedBy.push(approver);
        if (record.approvedBy.length >= (large ? 2 : 1)) {
          record.status = "approved";
          record.settlement = amount;
          account.eroded += amount;
        }
        return record;
      }),

      denyClaim: endpoint(({ claimNumber, reason }) => {
        const { account, record } = loadFile(claimNumber, ["filed", "assessed", "approved"]);
        if (record.settlement !== null && !has("denial-keeps-reserve")) account.eroded -= record.settlement;
        record.status = "denied";
        record.denialReason = reason;
        record.settlement = null;
        return record;
      }),

      payClaim: endpoint(async ({ claimNumber }) => {
        const { account, record } = loadFile(claimNumber, ["approved"]);
        const state = standing(account);
        ensure(state !== "lapsed", "PREMIUM_IN_ARREARS");
        const gross = record.settlement!;
        const withheld = state === "terminated" ? 0 : Math.min(gross, owed(account, today()));
        await roundTrip();
        if (!has("set-off-not-posted")) post(account, withheld);
        claimants.add(account.proposal.risk.customerId);
        record.status = "paid";
        record.payout = { paidOn: toText(today()), transferred: gross - withheld, premiumSetOff: withheld };
        return record;
      }),

      recordRecovery: endpoint(({ claimNumber, amount }) => {
        const { account, record } = loadFile(claimNumber, ["paid"]);
        const { deductible } = account.proposal.risk;
        const borne = deductible - record.recoveredForCustomer;
        ensure(amount <= borne + record.settlement! - record.recoveredForInsurer, "AMOUNT_TOO_HIGH");
        const theirs = Math.min(amount, has("deductible-returned-twice") ? deductible : borne);
        record.recoveredForCustomer += theirs;
        record.recoveredForInsurer += amount - theirs;
        account.eroded -= amount - theirs;
        return record;
      }),

      getClaim: endpoint(({ claimNumber }) => loadFile(claimNumber).record),
    };
    return withLock(insurer, {
      bindQuote: has("bind-locks-quote") && (({ quoteId }) => quoteId),
      payPremium: has("premium-unlocked"),
      approveClaim: has("approval-locks-claim") && (({ claimNumber }) => claimNumber),
      payClaim: has("payout-unlocked"),
    });
  };
