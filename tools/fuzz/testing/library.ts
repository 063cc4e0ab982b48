import { method, ref, result, workspaceOf } from "./workspace.js";

// A lending library with no hints and no cases. No parameter is named after the field that its values come from.

const COUNT = { type: "integer", minimum: 0 };

const DOCUMENT = {
  openrpc: "1.3.2",
  info: { title: "library", version: "1" },
  methods: [
    method("join", { nickname: { type: "string", minLength: 1, maxLength: 40 } }, result({ card: ref("Card") })),
    method("borrow", { reader: ref("Card"), title: { type: "string" } }, result({ slip: ref("Slip"), version: COUNT })),
    method("renew", { loan: ref("Slip"), expected: COUNT }, result({ version: COUNT })),
    method("giveBack", { loan: ref("Slip") }, result({ fine: COUNT })),
    method("pay", { payer: ref("Card"), cents: { type: "integer", minimum: 1 } }, result({ receipt: ref("Receipt") })),
    method("refund", { payment: ref("Receipt"), cents: { type: "integer", minimum: 1 } }, result({})),
    method("owed", { by: ref("Card") }, result({ total: COUNT })),
    method(
      "loans",
      { of: ref("Card"), from: { type: "string" } },
      result({ titles: { type: "array" }, more: { type: ["string", "null"] } }),
      ["from"],
    ),
  ],
  components: { schemas: { Card: { type: "string" }, Slip: { type: "string" }, Receipt: { type: "integer" } } },
};

const REFERENCE = `
import { defineReference, refuse, rule } from "assay-contracts";
const DAY = 86_400_000;
const deny = (id, holds) => refuse(id, "It is refused.", (context, ...args) => holds(context, ...args) && context.reply({ error: id }));
const member = (state, card) => state.members.find((each) => each.card === card);
const loan = (state, slip) => state.loans.find((each) => each.slip === slip);
const open = (state, card) => state.loans.filter((each) => each.card === card && !each.back);
const payment = (state, receipt) => state.payments.find((each) => each.receipt === receipt);
const put = (rows, old, row) => rows.map((each) => (each === old ? row : each));
const charge = (state, card, cents) => put(state.members, member(state, card), { card, debt: member(state, card).debt + cents });
const stranger = deny("unknown-card", ({ state }, card) => !member(state, card));
const closed = deny("no-loan", ({ state }, slip) => loan(state, slip)?.back !== false);
export default defineReference({
  initial: { members: [], loans: [], payments: [], cursors: [] },
  malformed: refuse("malformed", "It throws.", ({ throws }) => throws()),
  operations: {
    join: [rule("joined", "A card is issued.", ({ state, fresh, reply }) => {
      const card = fresh("card");
      return reply({ card }, { ...state, members: [...state.members, { card, debt: 0 }].sort((a, b) => (a.card < b.card ? -1 : 1)) });
    })],
    borrow: [
      stranger,
      deny("in-debt", ({ state }, card) => member(state, card).debt > 0),
      deny("too-many", ({ state }, card) => open(state, card).length >= 6),
      deny("lent", ({ state }, _, title) => state.loans.some((each) => each.title === title && !each.back)),
      rule("borrowed", "It is lent.", ({ state, now, fresh, reply }, card, title) => {
        const slip = fresh("slip");
        return reply({ slip, version: 0 }, { ...state, loans: [...state.loans, { slip, card, title, since: now, version: 0, back: false }] });
      }),
    ],
    renew: [
      closed,
      deny("stale", ({ state }, slip, expected) => loan(state, slip).version !== expected),
      deny("renewed-out", ({ state }, slip) => loan(state, slip).version >= 3),
      deny("overdue", ({ state, now }, slip) => now - loan(state, slip).since > 14 * DAY),
      rule("renewed", "The loan starts again.", ({ state, now, reply }, slip, version) =>
        reply({ version: version + 1 }, { ...state, loans: put(state.loans, loan(state, slip), { ...loan(state, slip), since: now, version: version + 1 }) })),
    ],
    giveBack: [closed, rule("returned", "A late loan is fined.", ({ state, now, reply }, slip) => {
      const old = loan(state, slip);
      const fine = now - old.since > 14 * DAY ? 137 + 11 * old.version : 0;
      return reply({ fine }, { ...state, members: charge(state, old.card, fine), loans: put(state.loans, old, { ...old, back: true }) });
    })],
    pay: [
      stranger,
      deny("wrong-amount", ({ state }, card, cents) => cents !== member(state, card).debt + 25),
      rule("paid", "The debt and a fee are paid.", ({ state, fresh, reply }, card, cents) => {
        const receipt = fresh("receipt", { example: (serial) => serial });
        return reply({ receipt }, { ...state, members: charge(state, card, 25 - cents), payments: [...state.payments, { receipt, left: cents - 25 }] });
      }),
    ],
    refund: [
      deny("no-payment", ({ state }, receipt) => !payment(state, receipt)),
      deny("too-much", ({ state }, receipt, cents) => cents > payment(state, receipt).left),
      rule("refunded", "Part of a fine is given back.", ({ state, reply }, receipt, cents) => {
        const old = payment(state, receipt);
        return reply({}, { ...state, payments: put(state.payments, old, { receipt, left: old.left - cents }) });
      }),
    ],
    owed: [stranger, rule("owed", "The debt is shown.", ({ state, reply }, card) => reply({ total: member(state, card).debt }))],
    loans: [
      stranger,
      deny("bad-cursor", ({ state }, _, from) => from !== undefined && !state.cursors.some((each) => each.text === from)),
      rule("page", "Two titles, in order.", ({ state, observed, reply }, card, from) => {
        const after = state.cursors.findLast((each) => each.text === from)?.title;
        const all = open(state, card).map((each) => each.title).filter((title) => after === undefined || title > after).sort();
        if (all.length <= 2) return reply({ titles: all, more: null });
        const text = observed?.more ?? "page-" + state.cursors.length;
        return reply({ titles: all.slice(0, 2), more: text }, { ...state, cursors: [...state.cursors, { text, title: all[1] }] });
      }),
    ],
  },
});`;

export const libraryWorkspace = () => workspaceOf(DOCUMENT, REFERENCE);

const FORTNIGHT = 14 * 86_400_000;

/** An implementation, with the named fault. `onCall` sees every call. */
export const library =
  (fault?: string, onCall?: (operation: string, args: unknown[]) => void) =>
  ({ clock }) => {
    const [debts, loans, payments, cursors] = [new Map(), new Map(), new Map(), new Map()];
    let serial = 5000;
    const isText = (value) => typeof value === "string";
    const isFrom = (least) => (value) => Number.isInteger(value) && value >= least;
    const titlesOf = (card) =>
      [...loans.values()]
        .filter((loan) => loan.card === card)
        .map(({ title }) => title)
        .sort();
    const operations = {
      join: [
        [(name) => isText(name) && name !== "" && [...name].length <= (fault === "long-name" ? 41 : 40)],
        () => {
          debts.set(`C${++serial}x`, 0);
          return { card: `C${serial}x` };
        },
      ],
      borrow: [
        [isText, isText],
        (card, title) => {
          if (!debts.has(card)) return { error: "unknown-card" };
          if (debts.get(card) > 0) return { error: "in-debt" };
          if (titlesOf(card).length >= (fault === "one-loan-more" ? 7 : 6)) return { error: "too-many" };
          if ([...loans.values()].some((loan) => loan.title === title)) return { error: "lent" };
          loans.set(`S${++serial}x`, { card, title, due: clock() + FORTNIGHT, version: 0 });
          return { slip: `S${serial}x`, version: 0 };
        },
      ],
      renew: [
        [isText, isFrom(0)],
        (slip, expected) => {
          const loan = loans.get(slip);
          if (!loan) return { error: "no-loan" };
          if (loan.version !== expected) return { error: "stale" };
          if (loan.version >= 3) return { error: "renewed-out" };
          if (clock() > loan.due - (fault === "due-early-once-renewed" && loan.version > 0 ? 1 : 0))
            return { error: "overdue" };
          loan.due = clock() + FORTNIGHT;
          return { version: ++loan.version };
        },
      ],
      giveBack: [
        [isText],
        (slip) => {
          const loan = loans.get(slip);
          if (!loan) return { error: "no-loan" };
          const fine = clock() > loan.due ? 137 + 11 * loan.version : 0;
          debts.set(loan.card, fault === "fines-do-not-add-up" && fine > 0 ? fine : debts.get(loan.card) + fine);
          loans.delete(slip);
          return { fine };
        },
      ],
      pay: [
        [isText, isFrom(1)],
        (card, cents) => {
          if (!debts.has(card)) return { error: "unknown-card" };
          if (cents !== debts.get(card) + 25) return { error: "wrong-amount" };
          payments.set(++serial, { paid: cents - 25, refunded: 0 });
          debts.set(card, 0);
          return { receipt: serial };
        },
      ],
      refund: [
        [Number.isInteger, isFrom(1)],
        (receipt, cents) => {
          const payment = payments.get(receipt);
          if (!payment) return { error: "no-payment" };
          if (payment.refunded + cents > payment.paid) return { error: "too-much" };
          const record = () => (
            (payment.refunded = cents + (fault === "only-last-refund-counts" ? 0 : payment.refunded)),
            {}
          );
          return fault === "refund-race" ? Promise.resolve().then(record) : record();
        },
      ],
      owed: [[isText], (card) => (debts.has(card) ? { total: debts.get(card) } : { error: "unknown-card" })],
      loans: [
        [isText, (from) => from === undefined || isText(from)],
        (card, from) => {
          if (!debts.has(card)) return { error: "unknown-card" };
          if (from !== undefined && !cursors.has(from)) return { error: "bad-cursor" };
          const { title, offset = 0, owner } = cursors.get(from) ?? {};
          const byOffset = fault === "pages-by-offset" && owner === card;
          const all = titlesOf(card).filter((each, i) =>
            byOffset ? i >= offset : title === undefined || each > title,
          );
          if (all.length <= 2) return { titles: all, more: null };
          cursors.set(`P${++serial}x`, { title: all[1], offset: titlesOf(card).indexOf(all[2]), owner: card });
          return { titles: all.slice(0, 2), more: `P${serial}x` };
        },
      ],
    };
    const checked =
      (name, [checks, act]) =>
      (...args) => {
        onCall?.(name, structuredClone(args));
        if (args.length > checks.length || !checks.every((check, i) => check(args[i]))) throw new Error("malformed");
        return act(...args);
      };
    return Object.fromEntries(Object.entries(operations).map(([name, each]) => [name, checked(name, each)]));
  };
