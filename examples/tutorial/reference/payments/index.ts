import { defineReference, refuse, rule } from "assay-contracts";
import type { Implementation } from "../../generated/payments/index.js";

type Payment = { id: string; key: string; keyExpiresAt: number; amount: number; refunded: number };
type State = Payment[];

const DAY = 24 * 60 * 60 * 1000;
const NOT_FOUND = { status: 404, error: "not_found" } as const;

const byId = (state: State, id: string) => state.find((each) => each.id === id);
const byKey = (state: State, key: string, now: number) =>
  state.find((each) => each.key === key && now < each.keyExpiresAt);
const shown = ({ id, amount, refunded }: Payment) => ({ status: 200, id, amount, refunded }) as const;

export default defineReference<Implementation, State>({
  initial: [],
  invariants: { "no refund exceeds its payment": (_, after) => after.every((each) => each.refunded <= each.amount) },
  operations: {
    charge: [
      refuse("charge.key-reused", "A live key is for one amount.", ({ state, now, reply }, key, amount) => {
        const first = byKey(state, key, now);
        return first && first.amount !== amount && reply({ status: 422, error: "key_reused" });
      }),
      rule("charge.replayed", "For a day, a retry gets the first payment.", ({ state, now, reply }, key) => {
        const first = byKey(state, key, now);
        return first && reply({ status: 200, id: first.id });
      }),
      rule("charge.created", "Any other key makes a payment.", ({ state, now, fresh, reply }, key, amount) => {
        const id = fresh("payment");
        return reply({ status: 201, id }, [...state, { id, key, keyExpiresAt: now + DAY, amount, refunded: 0 }]);
      }),
    ],
    refund: [
      refuse("refund.unknown", "A refund needs a payment.", ({ state, reply }, id) => {
        return !byId(state, id) && reply(NOT_FOUND);
      }),
      rule("refund.made", "Up to the rest of a payment can be refunded.", ({ state, reply }, id, amount) => {
        const before = byId(state, id)!;
        const after = { ...before, refunded: before.refunded + amount };
        return after.refunded <= after.amount && reply(shown(after), state.with(state.indexOf(before), after));
      }),
      refuse("refund.too-much", "No more than was paid can be refunded.", ({ reply }) => {
        return reply({ status: 409, error: "too_much" });
      }),
    ],
    get: [
      refuse("get.unknown", "No other id is found.", ({ state, reply }, id) => !byId(state, id) && reply(NOT_FOUND)),
      rule("get.found", "A payment shows its refunds.", ({ state, reply }, id) => reply(shown(byId(state, id)!))),
    ],
  },
});
