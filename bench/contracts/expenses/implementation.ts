import type { Factory } from "assay-contracts";
import { roundTrip, withLock } from "../planted.js";
import type { faults } from "./faults.js";
import type { Advance, Budget, Claim, Implementation, Line, Problem } from "./generated/expenses/index.js";

type Loan = { id: string; owner: string; lent: number; owed: number; dueDay: number };
type Person = { email: string; boss: Person | null; limit: number; loans: Loan[]; sheets: Sheet[] };
type Pot = { code: string; size: number; reserved: number; paid: number };
type Item = { kind: Line["category"]; date: string; value: number; receipt: string | null };
type Transfer = { key: string; at: number; cash: number; settled: Map<Loan, number> };
type Sheet = {
  id: string;
  title: string;
  owner: Person;
  pot: Pot;
  stage: Claim["status"];
  items: Map<number, Item>;
  counter: number;
  value: number;
  next: Person | null;
  signers: string[];
  transfer: Transfer | null;
};

const MS_PER_DAY = 86_400_000;

class Refusal extends Error {
  readonly code: Problem["error"];
  constructor(code: Problem["error"]) {
    super(code);
    this.code = code;
  }
}

function check(condition: unknown, code: Problem["error"]): asserts condition {
  if (!condition) throw new Refusal(code);
}

function lookUp<Value>(table: Map<string, Value>, key: string): Value {
  const value = table.get(key);
  check(value, "not_found");
  return value;
}

async function handle<Reply>(work: () => Reply | Promise<Reply>): Promise<Reply | Problem> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof Refusal) return { error: error.code };
    throw error;
  }
}

const parse = (text: string): number => Math.round(parseFloat(text) * 100);
const dayNumber = (date: string): number => new Date(`${date}T00:00:00Z`).getTime() / MS_PER_DAY;

export const create =
  (fault?: keyof typeof faults): Factory<Implementation> =>
  ({ clock }) => {
    const has = (name: keyof typeof faults): boolean => fault === name;
    const people = new Map<string, Person>();
    const pots = new Map<string, Pot>();
    const sheets = new Map<string, Sheet>();
    const loans = new Map<string, Loan>();
    const receipts = new Set<string>();
    const keys = new Set<string>();
    let serial = 36 ** 9;

    const newId = (prefix: string): string => `${prefix}_${(serial += 7919).toString(36)}`;
    const today = (): number => Math.floor(clock() / MS_PER_DAY);
    function money(value: number): string {
      const minor = String(value % 100);
      return `${Math.trunc(value / 100)}.${has("cents-not-padded") ? minor.padEnd(2, "0") : minor.padStart(2, "0")}`;
    }
    const potView = (pot: Pot): Budget => ({
      costCentre: pot.code,
      amount: money(pot.size),
      committed: money(pot.reserved),
      spent: money(pot.paid),
    });
    const loanView = (loan: Loan): Advance => ({
      id: loan.id,
      employee: loan.owner,
      amount: money(loan.lent),
      outstanding: money(loan.owed),
      dueOn: new Date(loan.dueDay * MS_PER_DAY).toISOString().replace(/T.*/, ""),
    });
    const view = ({ transfer, ...sheet }: Sheet): Claim => ({
      id: sheet.id,
      claimant: sheet.owner.email,
      costCentre: sheet.pot.code,
      title: sheet.title,
      status: sheet.stage,
      lines: [...sheet.items].map(([lineNo, item]) => ({
        lineNo,
        category: item.kind,
        spentOn: item.date,
        amount: money(item.value),
        receipt: item.receipt,
      })),
      total: money(sheet.value),
      awaiting: sheet.next?.email ?? null,
      signedBy: [...sheet.signers],
      payment: transfer && {
        idempotencyKey: transfer.key,
        transferred: money(transfer.cash),
        offset: money(sheet.value - transfer.cash),
        paidAt: new Date(transfer.at).toISOString(),
      },
    });
    function open(id: string, stage: Sheet["stage"]): Sheet {
      const sheet = lookUp(sheets, id);
      check(sheet.stage === stage, "wrong_status");
      return sheet;
    }
    function append(sheet: Sheet, item: Item): Claim {
      sheet.items.set(has("line-number-reused") ? sheet.items.size + 1 : ++sheet.counter, item);
      sheet.value += item.value;
      if (item.receipt) receipts.add(item.receipt);
      return view(sheet);
    }
    function eaten(sheet: Sheet, date: string): number {
      let value = 0;
      for (const other of has("meal-cap-per-claim") ? [sheet] : sheet.owner.sheets) {
        if (other.stage === "rejected") continue;
        for (const item of other.items.values()) if (item.kind === "meals" && item.date === date) value += item.value;
      }
      return value;
    }
    const cost = (sheet: Sheet, transfer: Transfer): number => (has("offset-not-spent") ? transfer.cash : sheet.value);

    const office: Implementation = {
      putEmployee: (request) =>
        handle(() => {
          const { email, manager } = request;
          const boss =
            manager === null ? null : has("unknown-manager") ? (people.get(manager) ?? null) : lookUp(people, manager);
          let steps = has("indirect-cycle") ? 2 : Infinity;
          for (let above = boss; above && steps-- > 0; above = above.boss) check(above.email !== email, "invalid");
          const record: Person = people.get(email) ?? { email, boss, limit: 0, loans: [], sheets: [] };
          people.set(email, Object.assign(record, { boss, limit: parse(request.approvalLimit) }));
          return request;
        }),
      setBudget: ({ costCentre, amount }) =>
        handle(() => {
          const pot = pots.get(costCentre) ?? { code: costCentre, size: 0, reserved: 0, paid: 0 };
          check(pot.reserved + pot.paid <= parse(amount), "over_budget");
          pot.size = parse(amount);
          if (has("budget-change-resets-spent")) pot.paid = 0;
          pots.set(costCentre, pot);
          return potView(pot);
        }),
      createClaim: ({ claimant, costCentre, title }) =>
        handle(() => {
          const owner = lookUp(people, claimant);
          const pot = lookUp(pots, costCentre);
          const sheet: Sheet = {
            id: newId("clm"),
            title,
            owner,
            pot,
            stage: "draft",
            items: new Map(),
            counter: 0,
            value: 0,
            next: null,
            signers: [],
            transfer: null,
          };
          sheets.set(sheet.id, sheet);
          owner.sheets.push(sheet);
          return view(sheet);
        }),
      addExpense: ({ claimId, category, spentOn, amount, receipt }) =>
        handle(async () => {
          const sheet = open(claimId, "draft");
          const value = parse(amount);
          check(dayNumber(spentOn) <= today() && value > 0, "invalid");
          if (receipt) check(!receipts.has(receipt), "duplicate");
          else check(has("receipt-at-threshold") ? value < 2500 : value <= 2500, "invalid");
          if (category === "meals") {
            const room = 6000 - eaten(sheet, spentOn);
            check(has("meal-cap-exclusive") ? value < room : value <= room, "over_limit");
          }
          await roundTrip();
          return append(sheet, { kind: category, date: spentOn, value, receipt: receipt ?? null });
        }),
      addMileage: ({ claimId, spentOn, km }) =>
        handle(() => {
          const sheet = open(claimId, "draft");
          check(dayNumber(spentOn) <= today(), "invalid");
          const value = Math.trunc((km * 275 + (has("mileage-half-down") ? 0 : 5)) / 10);
          return append(sheet, { kind: "mileage", date: spentOn, value, receipt: null });
        }),
      removeLine: ({ claimId, lineNo }) =>
        handle(() => {
          const sheet = open(claimId, "draft");
          const item = sheet.items.get(lineNo);
          check(item, "not_found");
          sheet.items.delete(lineNo);
          sheet.value -= item.value;
          if (item.receipt && !has("removed-line-keeps-receipt")) receipts.delete(item.receipt);
          return view(sheet);
        }),
      submit: ({ claimId }) =>
        handle(async () => {
          const sheet = open(claimId, "draft");
          const { pot, owner } = sheet;
          check(sheet.items.size > 0 || has("empty-claim-submitted"), "invalid");
          for (const item of sheet.items.values()) {
            const age = today() - dayNumber(item.date);
            check(has("ninetieth-day-late") ? age < 90 : age <= 90, "too_late");
          }
          check(owner.boss, "forbidden");
          const room = pot.size - pot.reserved - (has("submit-forgets-spent") ? 0 : pot.paid);
          check(has("last-cent-of-budget") ? sheet.value < room : sheet.value <= room, "over_budget");
          await roundTrip();
          pot.reserved += sheet.value;
          sheet.stage = "submitted";
          sheet.next = owner.boss;
          return view(sheet);
        }),
      withdraw: ({ claimId }) =>
        handle(() => {
          const sheet = lookUp(sheets, claimId);
          check(sheet.stage === "submitted" || sheet.stage === "approved", "wrong_status");
          if (sheet.stage === "submitted" || !has("withdraw-approved-keeps-funds")) sheet.pot.reserved -= sheet.value;
          if (!has("withdraw-keeps-signatures")) sheet.signers = [];
          sheet.stage = "draft";
          sheet.next = null;
          return view(sheet);
        }),
      approve: ({ claimId, approver }) =>
        handle(() => {
          const sheet = open(claimId, "submitted");
          const signer = sheet.next;
          check(signer?.email === approver, "forbidden");
          if (has("limit-exclusive") ? sheet.value < signer.limit : sheet.value <= signer.limit) {
            sheet.stage = "approved";
            sheet.next = null;
          } else {
            check(signer.boss && signer.boss !== sheet.owner, "over_limit");
            sheet.next = has("escalates-to-same-manager") ? (sheet.owner.boss?.boss ?? signer.boss) : signer.boss;
          }
          sheet.signers.push(approver);
          return view(sheet);
        }),
      reject: ({ claimId, approver }) =>
        handle(() => {
          const sheet = open(claimId, "submitted");
          check(
            sheet.next?.email === approver || (has("past-signer-rejects") && sheet.signers.includes(approver)),
            "forbidden",
          );
          sheet.pot.reserved -= sheet.value;
          for (const { receipt } of sheet.items.values())
            if (receipt && !has("rejected-keeps-receipts")) receipts.delete(receipt);
          sheet.stage = "rejected";
          sheet.next = null;
          return view(sheet);
        }),
      issueAdvance: ({ employee, amount }) =>
        handle(async () => {
          const debtor = lookUp(people, employee);
          const lent = parse(amount);
          const date = today();
          check(lent > 0, "invalid");
          let debt = lent;
          for (const { owed, dueDay } of debtor.loans) {
            check(owed === 0 || (has("overdue-on-due-day") ? date < dueDay : date <= dueDay), "forbidden");
            debt += owed;
          }
          check(debt <= 50_000, "over_limit");
          await roundTrip();
          const loan: Loan = { id: newId("adv"), owner: employee, lent, owed: lent, dueDay: date + 30 };
          debtor.loans.push(loan);
          loans.set(loan.id, loan);
          return loanView(loan);
        }),
      repayAdvance: ({ advanceId, amount }) =>
        handle(() => {
          const loan = lookUp(loans, advanceId);
          const value = parse(amount);
          check(value > 0 && value <= loan.owed, "invalid");
          loan.owed -= value;
          return loanView(loan);
        }),
      reimburse: ({ claimId, idempotencyKey: key }) =>
        handle(async () => {
          const sheet = lookUp(sheets, claimId);
          if (sheet.transfer?.key === key) return view(sheet);
          check(!keys.has(key), "duplicate");
          check(sheet.stage === "approved", "wrong_status");
          const transfer: Transfer = { key, at: clock(), cash: sheet.value, settled: new Map() };
          await roundTrip();
          for (const loan of has("newest-advance-first") ? sheet.owner.loans.toReversed() : sheet.owner.loans) {
            const taken = loan.owed < transfer.cash ? loan.owed : transfer.cash;
            if (taken === 0) continue;
            loan.owed -= taken;
            transfer.cash -= taken;
            transfer.settled.set(loan, taken);
          }
          keys.add(key);
          sheet.pot.reserved -= sheet.value;
          sheet.pot.paid += cost(sheet, transfer);
          sheet.stage = "paid";
          sheet.transfer = transfer;
          return view(sheet);
        }),
      reversePayment: ({ claimId }) =>
        handle(() => {
          const sheet = lookUp(sheets, claimId);
          const { transfer } = sheet;
          check(transfer, "wrong_status");
          const hours = (clock() - transfer.at) / 3_600_000;
          check(has("reversal-at-deadline") ? hours <= 72 : hours < 72, "too_late");
          for (const [loan, taken] of transfer.settled)
            loan.owed = has("reversal-restores-whole-advance") ? loan.lent : loan.owed + taken;
          if (has("reversal-frees-key")) keys.delete(transfer.key);
          sheet.pot.paid -= cost(sheet, transfer);
          sheet.pot.reserved += sheet.value;
          sheet.stage = "approved";
          sheet.transfer = null;
          return view(sheet);
        }),
      getClaim: ({ claimId }) => handle(() => view(lookUp(sheets, claimId))),
      getBudget: ({ costCentre }) => handle(() => potView(lookUp(pots, costCentre))),
      getAccount: ({ employee }) =>
        handle(() => ({ employee, advances: lookUp(people, employee).loans.map(loanView) })),
    };
    return withLock(office, {
      submit: has("submit-locks-claim") && (({ claimId }) => claimId),
      addExpense: has("expense-locks-claim") && (({ claimId }) => claimId),
      reimburse: has("reimburse-locks-key") && (({ idempotencyKey }) => idempotencyKey),
      issueAdvance: has("advance-unlocked"),
    });
  };
