// Expense claims. The server issues ids, money is a decimal string, people are emails, and a refusal is `{ error }`.
import { defineReference, refuse, rule, type Rule } from "assay-contracts";
import type {
  Advance,
  Budget,
  Claim,
  Employee,
  Implementation,
  Line,
  Problem,
} from "../../generated/expenses/index.js";

type Offset = { advanceId: string; cents: number };
type Row = Omit<Claim, "total"> & { linesAdded: number; offsets: Offset[] };
type Allowance = { costCentre: string; amount: string };
type State = { staff: Employee[]; budgets: Allowance[]; claims: Row[]; advances: Advance[]; keys: string[] };
type OnClaim = { claimId: string };
type Dated = OnClaim & { spentOn: string };

const DAY = 86_400_000;
const RECEIPT_FREE = 2500;
const MEALS_PER_DAY = 6000;
const ADVANCE_CEILING = 50_000;

const cents = (amount: string): number => Number(amount.replace(".", ""));
const euros = (count: number): string => (count / 100).toFixed(2);
const sum = (amounts: string[]): number => amounts.reduce((all, amount) => all + cents(amount), 0);
const day = (ms: number): string => new Date(ms).toISOString().slice(0, 10);
const issued =
  (prefix: string) =>
  (serial: number): string =>
    `${prefix}_${String(serial).padStart(8, "0")}`;

const person = (state: State, email: string | null): Employee | undefined =>
  state.staff.find((one) => one.email === email);
const allowance = (state: State, code: string): Allowance | undefined =>
  state.budgets.find((one) => one.costCentre === code);
const claim = (state: State, id: string): Row | undefined => state.claims.find((row) => row.id === id);
const advance = (state: State, id: string): Advance | undefined => state.advances.find((one) => one.id === id);
const advancesOf = (state: State, email: string): Advance[] => state.advances.filter((one) => one.employee === email);
const total = (row: Row): number => sum(row.lines.map((line) => line.amount));
const standing = (state: State): Row[] => state.claims.filter((row) => row.status !== "rejected");
const chain = (state: State, email: string | null): string[] =>
  email === null ? [] : [email, ...chain(state, person(state, email)!.manager)];
const charged = (state: State, code: string, ...statuses: Row["status"][]): number =>
  state.claims
    .filter((row) => row.costCentre === code && statuses.includes(row.status))
    .reduce((all, row) => all + total(row), 0);
const used = (state: State, code: string): number => charged(state, code, "submitted", "approved", "paid");

function budget(state: State, given: Allowance): Budget {
  const committed = euros(charged(state, given.costCentre, "submitted", "approved"));
  return { ...given, committed, spent: euros(charged(state, given.costCentre, "paid")) };
}

function shown(row: Row): Claim {
  const { linesAdded, offsets, ...rest } = row;
  return { ...rest, total: euros(total(row)) };
}

/** The reply and next state of a change to a claim. */
function changed(state: State, id: string, change: Partial<Row>): [Claim, State] {
  const row = { ...claim(state, id)!, ...change };
  return [shown(row), { ...state, claims: state.claims.map((old) => (old.id === id ? row : old)) }];
}

function withLine(state: State, id: string, line: Omit<Line, "lineNo">): [Claim, State] {
  const { lines, linesAdded } = claim(state, id)!;
  return changed(state, id, { lines: [...lines, { ...line, lineNo: linesAdded + 1 }], linesAdded: linesAdded + 1 });
}

function shifted(state: State, offsets: Offset[], sign: 1 | -1): State {
  const advances = state.advances.map((one) => {
    const part = offsets.find((offset) => offset.advanceId === one.id)?.cents ?? 0;
    return { ...one, outstanding: euros(cents(one.outstanding) + sign * part) };
  });
  return { ...state, advances };
}

/** Refuses with this error when the test holds. */
const deny = <Request, Reply>(
  id: string,
  sentence: string,
  error: Problem["error"],
  test: (state: State, request: Request, now: number) => boolean,
): Rule<State, [request: Request], Reply | Problem> =>
  refuse(id, sentence, ({ state, now, reply }, request) => test(state, request, now) && reply({ error }));

const needsClaim = <Request extends OnClaim>(name: string): Rule<State, [request: Request], Claim | Problem> =>
  deny(`${name}.no-claim`, "The claim must exist.", "not_found", (state, { claimId }) => !claim(state, claimId));

const needsStatus = <Request extends OnClaim>(
  name: string,
  ...statuses: Row["status"][]
): Rule<State, [request: Request], Claim | Problem> =>
  deny(
    `${name}.wrong-status`,
    `The claim must be ${statuses.join(" or ")}.`,
    "wrong_status",
    (state, { claimId }) => !statuses.includes(claim(state, claimId)!.status),
  );

const needsPastDay = <Request extends Dated>(name: string): Rule<State, [request: Request], Claim | Problem> =>
  deny(
    `${name}.future`,
    "A line is not dated after today.",
    "invalid",
    (_state, { spentOn }, now) => spentOn > day(now),
  );

const needsTurn = <Request extends OnClaim & { approver: string }>(
  name: string,
): Rule<State, [request: Request], Claim | Problem> =>
  deny(
    `${name}.not-theirs`,
    "Only the person whom the claim awaits decides.",
    "forbidden",
    (state, { claimId, approver }) => claim(state, claimId)!.awaiting !== approver,
  );

export default defineReference<Implementation, State>({
  initial: { staff: [], budgets: [], claims: [], advances: [], keys: [] },
  operations: {
    putEmployee: [
      deny(
        "employee.no-manager",
        "A manager must be an employee.",
        "not_found",
        (state, { manager }) => manager !== null && !person(state, manager),
      ),
      deny("employee.cycle", "Nobody is above themselves.", "invalid", (state, { email, manager }) =>
        chain(state, manager).includes(email),
      ),
      rule("employee.saved", "The employee is added or replaced.", ({ state, reply }, employee) =>
        reply(employee, { ...state, staff: [...state.staff.filter((one) => one.email !== employee.email), employee] }),
      ),
    ],
    setBudget: [
      deny(
        "budget.below-used",
        "A budget covers what is committed and spent.",
        "over_budget",
        (state, { costCentre, amount }) => cents(amount) < used(state, costCentre),
      ),
      rule("budget.set", "The amount is set, and nothing else changes.", ({ state, reply }, given) =>
        reply(budget(state, given), {
          ...state,
          budgets: [...state.budgets.filter((one) => one.costCentre !== given.costCentre), given],
        }),
      ),
    ],
    createClaim: [
      deny(
        "create.unknown",
        "The claimant and the budget must exist.",
        "not_found",
        (state, { claimant, costCentre }) => !person(state, claimant) || !allowance(state, costCentre),
      ),
      rule("create.drafted", "A claim starts as an empty draft.", ({ state, fresh, reply }, request) => {
        const id = fresh("claim", { example: issued("clm") });
        const row: Row = {
          ...request,
          id,
          status: "draft",
          lines: [],
          awaiting: null,
          signedBy: [],
          payment: null,
          linesAdded: 0,
          offsets: [],
        };
        return reply(shown(row), { ...state, claims: [...state.claims, row] });
      }),
    ],
    addExpense: [
      needsClaim("expense"),
      needsStatus("expense", "draft"),
      needsPastDay("expense"),
      deny("expense.zero", "An expense is more than nothing.", "invalid", (_state, { amount }) => cents(amount) === 0),
      deny(
        "expense.no-receipt",
        "More than 25.00 needs a receipt.",
        "invalid",
        (_state, { amount, receipt }) => receipt === undefined && cents(amount) > RECEIPT_FREE,
      ),
      deny(
        "expense.receipt-used",
        "A receipt is on one line, rejected claims aside.",
        "duplicate",
        (state, { receipt }) => standing(state).some((row) => row.lines.some((line) => line.receipt === receipt)),
      ),
      deny(
        "expense.meal-cap",
        "A person's meals of one day cost at most 60.00, rejected claims aside.",
        "over_limit",
        (state, { claimId, category, spentOn, amount }) => {
          const meals = standing(state)
            .filter((row) => row.claimant === claim(state, claimId)!.claimant)
            .flatMap((row) => row.lines)
            .filter((line) => line.category === "meals" && line.spentOn === spentOn);
          return category === "meals" && sum(meals.map((line) => line.amount)) + cents(amount) > MEALS_PER_DAY;
        },
      ),
      rule(
        "expense.added",
        "The line gets a number that the claim has never used.",
        ({ state, reply }, { claimId, receipt, ...line }) =>
          reply(...withLine(state, claimId, { ...line, receipt: receipt ?? null })),
      ),
    ],
    addMileage: [
      needsClaim("mileage"),
      needsStatus("mileage", "draft"),
      needsPastDay("mileage"),
      rule(
        "mileage.added",
        "A kilometre is worth 0.275, and half a cent rounds up.",
        ({ state, reply }, { claimId, spentOn, km }) =>
          reply(
            ...withLine(state, claimId, {
              category: "mileage",
              spentOn,
              amount: euros(Math.round(km * 27.5)),
              receipt: null,
            }),
          ),
      ),
    ],
    removeLine: [
      needsClaim("remove"),
      needsStatus("remove", "draft"),
      deny(
        "remove.no-line",
        "The line must exist.",
        "not_found",
        (state, { claimId, lineNo }) => !claim(state, claimId)!.lines.some((line) => line.lineNo === lineNo),
      ),
      rule("remove.removed", "The other lines keep their numbers.", ({ state, reply }, { claimId, lineNo }) =>
        reply(
          ...changed(state, claimId, { lines: claim(state, claimId)!.lines.filter((line) => line.lineNo !== lineNo) }),
        ),
      ),
    ],
    submit: [
      needsClaim("submit"),
      needsStatus("submit", "draft"),
      deny(
        "submit.empty",
        "A claim needs a line.",
        "invalid",
        (state, { claimId }) => claim(state, claimId)!.lines.length === 0,
      ),
      deny("submit.stale", "No line is more than ninety days old.", "too_late", (state, { claimId }, now) =>
        claim(state, claimId)!.lines.some((line) => now >= Date.parse(line.spentOn) + 91 * DAY),
      ),
      deny(
        "submit.no-manager",
        "The claimant needs a manager.",
        "forbidden",
        (state, { claimId }) => person(state, claim(state, claimId)!.claimant)!.manager === null,
      ),
      deny(
        "submit.over-budget",
        "The claim must fit in what is left of its budget.",
        "over_budget",
        (state, { claimId }) => {
          const row = claim(state, claimId)!;
          return used(state, row.costCentre) + total(row) > cents(allowance(state, row.costCentre)!.amount);
        },
      ),
      rule(
        "submit.submitted",
        "Its funds are committed, and it awaits the claimant's manager.",
        ({ state, reply }, { claimId }) =>
          reply(
            ...changed(state, claimId, {
              status: "submitted",
              awaiting: person(state, claim(state, claimId)!.claimant)!.manager,
            }),
          ),
      ),
    ],
    withdraw: [
      needsClaim("withdraw"),
      needsStatus("withdraw", "submitted", "approved"),
      rule(
        "withdraw.withdrawn",
        "It is an unsigned draft again, and its funds are free.",
        ({ state, reply }, { claimId }) =>
          reply(...changed(state, claimId, { status: "draft", awaiting: null, signedBy: [] })),
      ),
    ],
    approve: [
      needsClaim("approve"),
      needsStatus("approve", "submitted"),
      needsTurn("approve"),
      rule(
        "approve.approved",
        "A claim within the approver's limit is approved.",
        ({ state, reply }, { claimId, approver }) => {
          const row = claim(state, claimId)!;
          return (
            total(row) <= cents(person(state, approver)!.approvalLimit) &&
            reply(
              ...changed(state, claimId, { status: "approved", awaiting: null, signedBy: [...row.signedBy, approver] }),
            )
          );
        },
      ),
      deny(
        "approve.nobody-above",
        "A larger one needs someone above, other than the claimant.",
        "over_limit",
        (state, { claimId, approver }) =>
          [null, claim(state, claimId)!.claimant].includes(person(state, approver)!.manager),
      ),
      rule(
        "approve.escalated",
        "It is signed, and awaits the approver's manager.",
        ({ state, reply }, { claimId, approver }) =>
          reply(
            ...changed(state, claimId, {
              awaiting: person(state, approver)!.manager,
              signedBy: [...claim(state, claimId)!.signedBy, approver],
            }),
          ),
      ),
    ],
    reject: [
      needsClaim("reject"),
      needsStatus("reject", "submitted"),
      needsTurn("reject"),
      rule("reject.rejected", "The claim ends, and frees its funds and receipts.", ({ state, reply }, { claimId }) =>
        reply(...changed(state, claimId, { status: "rejected", awaiting: null })),
      ),
    ],
    issueAdvance: [
      deny(
        "advance.no-employee",
        "The employee must exist.",
        "not_found",
        (state, { employee }) => !person(state, employee),
      ),
      deny("advance.zero", "An advance is more than nothing.", "invalid", (_state, { amount }) => cents(amount) === 0),
      deny(
        "advance.overdue",
        "An advance unsettled after its due day bars another.",
        "forbidden",
        (state, { employee }, now) =>
          advancesOf(state, employee).some((one) => cents(one.outstanding) > 0 && now >= Date.parse(one.dueOn) + DAY),
      ),
      deny(
        "advance.ceiling",
        "No advance takes a person's debt over 500.00.",
        "over_limit",
        (state, { employee, amount }) =>
          sum(advancesOf(state, employee).map((one) => one.outstanding)) + cents(amount) > ADVANCE_CEILING,
      ),
      rule("advance.issued", "It is due in thirty days.", ({ state, now, fresh, reply }, request) => {
        const id = fresh("advance", { example: issued("adv") });
        const made: Advance = { ...request, id, outstanding: request.amount, dueOn: day(now + 30 * DAY) };
        return reply(made, { ...state, advances: [...state.advances, made] });
      }),
    ],
    repayAdvance: [
      deny(
        "repay.no-advance",
        "The advance must exist.",
        "not_found",
        (state, { advanceId }) => !advance(state, advanceId),
      ),
      deny(
        "repay.bad-amount",
        "A repayment is more than nothing, and at most what is outstanding.",
        "invalid",
        (state, { advanceId, amount }) =>
          cents(amount) === 0 || cents(amount) > cents(advance(state, advanceId)!.outstanding),
      ),
      rule("repay.repaid", "That much less is outstanding.", ({ state, reply }, { advanceId, amount }) => {
        const next = shifted(state, [{ advanceId, cents: cents(amount) }], -1);
        return reply(advance(next, advanceId)!, next);
      }),
    ],
    reimburse: [
      needsClaim("reimburse"),
      refuse(
        "reimburse.replayed",
        "The key of the claim's payment gives the claim again.",
        ({ state, reply }, { claimId, idempotencyKey }) => {
          const row = claim(state, claimId)!;
          return row.payment?.idempotencyKey === idempotencyKey && reply(shown(row));
        },
      ),
      deny(
        "reimburse.key-used",
        "A key pays once, even if that payment was reversed.",
        "duplicate",
        (state, { idempotencyKey }) => state.keys.includes(idempotencyKey),
      ),
      needsStatus("reimburse", "approved"),
      rule(
        "reimburse.paid",
        "Advances are settled, oldest first, and the rest is transferred.",
        ({ state, now, reply }, { claimId, idempotencyKey }) => {
          const row = claim(state, claimId)!;
          let left = total(row);
          const offsets = advancesOf(state, row.claimant).map((one): Offset => {
            const part = Math.min(left, cents(one.outstanding));
            left -= part;
            return { advanceId: one.id, cents: part };
          });
          const payment = {
            idempotencyKey,
            transferred: euros(left),
            offset: euros(total(row) - left),
            paidAt: new Date(now).toISOString(),
          };
          const next = { ...shifted(state, offsets, -1), keys: [...state.keys, idempotencyKey] };
          return reply(...changed(next, claimId, { status: "paid", payment, offsets }));
        },
      ),
    ],
    reversePayment: [
      needsClaim("reverse"),
      needsStatus("reverse", "paid"),
      deny(
        "reverse.too-late",
        "A payment is final after 72 hours.",
        "too_late",
        (state, { claimId }, now) => now >= Date.parse(claim(state, claimId)!.payment!.paidAt) + 3 * DAY,
      ),
      rule(
        "reverse.reversed",
        "The claim is approved again, and what it settled is owed again.",
        ({ state, reply }, { claimId }) =>
          reply(
            ...changed(shifted(state, claim(state, claimId)!.offsets, 1), claimId, {
              status: "approved",
              payment: null,
              offsets: [],
            }),
          ),
      ),
    ],
    getClaim: [
      needsClaim("claim"),
      rule("claim.shown", "The total is the sum of the lines.", ({ state, reply }, { claimId }) =>
        reply(shown(claim(state, claimId)!)),
      ),
    ],
    getBudget: [
      deny(
        "budget.unknown",
        "The budget must exist.",
        "not_found",
        (state, { costCentre }) => !allowance(state, costCentre),
      ),
      rule(
        "budget.shown",
        "Submitted and approved claims are committed, and paid ones spent.",
        ({ state, reply }, { costCentre }) => reply(budget(state, allowance(state, costCentre)!)),
      ),
    ],
    getAccount: [
      deny(
        "account.unknown",
        "The employee must exist.",
        "not_found",
        (state, { employee }) => !person(state, employee),
      ),
      rule("account.shown", "Advances are listed oldest first.", ({ state, reply }, { employee }) =>
        reply({ employee, advances: advancesOf(state, employee) }),
      ),
    ],
  },
});
