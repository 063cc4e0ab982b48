// A shop. Each call takes one object of inline schema, ids are plain strings, and a reply says whether it is `ok`.
import { defineReference, refuse, type Rule, rule } from "assay-contracts";
import type { Coupon, Failure, Implementation, Line, Order, Totals } from "../../generated/shop/index.js";

type Cart = { quantities: Record<string, number>; coupon: string | null };
type OrderRow = Order & { customer: string; coupon: string | null; percent: number; shippedAt: number };
type Return = { order: string; sku: string; quantity: number; status: "open" | "accepted" | "rejected" };
type State = {
  products: Record<string, { price: number; onHand: number }>;
  coupons: Record<string, Coupon>;
  carts: Record<string, Cart>;
  orders: Record<string, OrderRow>;
  returns: Record<string, Return>;
};
type View = { state: State; now: number };

const PAY_WITHIN_MS = 15 * 60_000;
const RETURN_WITHIN_MS = 14 * 86_400_000;
const [POSTAGE, FREE_POSTAGE_FROM] = [499, 5000];
const EMPTY: Cart = { quantities: {}, coupon: null };
const OK = { ok: true } as const;

const own = <Value>(map: Record<string, Value>, key: string) => (Object.hasOwn(map, key) ? map[key] : undefined);
const sum = <Item>(items: Item[], of: (item: Item) => number) => items.reduce((total, item) => total + of(item), 0);
const set = <Table extends keyof State>(
  state: State,
  table: Table,
  key: string,
  value: State[Table][string],
): State => ({ ...state, [table]: { ...state[table], [key]: value } });
const addStock = (state: State, sku: string, change: number) =>
  set(state, "products", sku, { ...state.products[sku]!, onHand: state.products[sku]!.onHand + change });

const statusOf = (order: OrderRow, now: number) =>
  order.status === "unpaid" && now >= order.payBy ? "expired" : order.status;
const standing = ({ state, now }: View) =>
  Object.values(state.orders).filter((order) => !["expired", "cancelled"].includes(statusOf(order, now)));
const reserved = (view: View, sku: string) =>
  sum(
    standing(view).flatMap((order) => order.lines),
    (line) => (line.sku === sku ? line.quantity - line.shipped : 0),
  );
const stock = (view: View, sku: string) => ({
  ...OK,
  onHand: view.state.products[sku]!.onHand,
  available: view.state.products[sku]!.onHand - reserved(view, sku),
});
const lineOf = (state: State, order: string, sku: string) =>
  state.orders[order]!.lines.find((line) => line.sku === sku);
const cartOf = (state: State, customer: string) => own(state.carts, customer) ?? EMPTY;
const couponOf = (state: State, customer: string) => own(state.coupons, cartOf(state, customer).coupon ?? "");
const linesOf = (state: State, customer: string): Line[] =>
  Object.entries(cartOf(state, customer).quantities)
    .map(([sku, quantity]) => ({ sku, quantity, price: state.products[sku]!.price, shipped: 0 }))
    .sort((a, b) => (a.sku < b.sku ? -1 : 1));

function totalsOf(state: State, customer: string): Totals {
  const subtotal = sum(linesOf(state, customer), (line) => line.price * line.quantity);
  const discount = Math.floor((subtotal * (couponOf(state, customer)?.percent ?? 0)) / 100);
  const postage = subtotal - discount >= FREE_POSTAGE_FROM ? 0 : POSTAGE;
  return { subtotal, discount, postage, total: subtotal - discount + postage };
}
function shown(row: OrderRow, now: number) {
  const { customer, coupon, percent, shippedAt, ...order } = row;
  return { ...OK, order: { ...order, status: statusOf(row, now) } };
}

const fails = <Request, Reply>(
  id: string,
  sentence: string,
  reason: Failure["reason"],
  holds: NoInfer<(view: View, request: Request) => boolean | undefined>,
): Rule<State, [Request], Reply | Failure> =>
  refuse(id, sentence, (context, request) => holds(context, request) && context.reply({ ok: false, reason }));
const noProduct = ({ state }: View, { item }: { item: string }) => !own(state.products, item);
const noOrder = ({ state }: View, { orderId }: { orderId: string }) => !own(state.orders, orderId);

export default defineReference<Implementation, State>({
  initial: { products: {}, coupons: {}, carts: {}, orders: {}, returns: {} },
  operations: {
    putProduct: [
      rule("product.put", "A product is added, or its price changed.", ({ state, reply }, { sku, price }) =>
        reply(OK, set(state, "products", sku, { price, onHand: own(state.products, sku)?.onHand ?? 0 })),
      ),
    ],
    adjustStock: [
      fails("adjust.unknown", "Stock needs a product.", "unknown", noProduct),
      fails(
        "adjust.reserved",
        "Only what is available can be written off.",
        "out-of-stock",
        (view, { item, change }) => stock(view, item).available + change < 0,
      ),
      rule("adjust.adjusted", "The stock on hand changes.", ({ state, now, reply }, { item, change }) => {
        const next = addStock(state, item, change);
        return reply(stock({ state: next, now }, item), next);
      }),
    ],
    createCoupon: [
      fails("coupon.exists", "A code is used once.", "exists", ({ state }, { code }) =>
        Object.hasOwn(state.coupons, code),
      ),
      rule("coupon.created", "The coupon is stored.", ({ state, reply }, coupon) =>
        reply(OK, set(state, "coupons", coupon.code, coupon)),
      ),
    ],
    setCartLine: [
      fails("cart.unknown", "A line needs a product.", "unknown", noProduct),
      rule(
        "cart.set",
        "The quantity replaces the earlier one, and zero removes the line.",
        ({ state, reply }, { customer, item, quantity }) => {
          const cart = cartOf(state, customer);
          const { [item]: _, ...others } = cart.quantities;
          const next = set(state, "carts", customer, {
            ...cart,
            quantities: quantity === 0 ? others : { ...others, [item]: quantity },
          });
          return reply({ ...OK, totals: totalsOf(next, customer) }, next);
        },
      ),
    ],
    applyCoupon: [
      fails(
        "apply.unknown",
        "The code must be a coupon's.",
        "unknown",
        ({ state }, { voucher }) => voucher !== null && !own(state.coupons, voucher),
      ),
      rule(
        "apply.applied",
        "It replaces the cart's coupon, and null removes that. Its terms wait for checkout.",
        ({ state, reply }, { customer, voucher }) => {
          const next = set(state, "carts", customer, { ...cartOf(state, customer), coupon: voucher });
          return reply({ ...OK, totals: totalsOf(next, customer) }, next);
        },
      ),
    ],
    checkout: [
      fails(
        "checkout.empty",
        "An order needs a line.",
        "empty-cart",
        ({ state }, { customer }) => linesOf(state, customer).length === 0,
      ),
      fails("checkout.out-of-stock", "Every line must be available.", "out-of-stock", (view, { customer }) =>
        linesOf(view.state, customer).some(({ sku, quantity }) => quantity > stock(view, sku).available),
      ),
      fails(
        "checkout.coupon-expired",
        "A coupon ends at its deadline.",
        "coupon",
        ({ state, now }, { customer }) => now >= (couponOf(state, customer)?.expiresAt ?? Infinity),
      ),
      fails(
        "checkout.below-minimum",
        "The subtotal must reach the coupon's minimum.",
        "coupon",
        ({ state }, { customer }) => totalsOf(state, customer).subtotal < (couponOf(state, customer)?.minSubtotal ?? 0),
      ),
      fails(
        "checkout.coupon-spent",
        "A coupon has so many uses, one for each customer; an order that falls through gives its use back.",
        "coupon",
        (view, { customer }) => {
          const coupon = couponOf(view.state, customer);
          const uses = standing(view).filter((order) => order.coupon === coupon?.code);
          return coupon && (uses.length >= coupon.maxUses || uses.some((order) => order.customer === customer));
        },
      ),
      rule(
        "checkout.ordered",
        "The cart becomes an order, which reserves its stock.",
        ({ state, now, fresh, reply }, { customer }) => {
          const coupon = couponOf(state, customer);
          const order: OrderRow = {
            id: fresh("order"),
            status: "unpaid",
            lines: linesOf(state, customer),
            totals: totalsOf(state, customer),
            refunded: 0,
            payBy: now + PAY_WITHIN_MS,
            customer,
            coupon: coupon?.code ?? null,
            percent: coupon?.percent ?? 0,
            shippedAt: 0,
          };
          return reply(shown(order, now), set(set(state, "orders", order.id, order), "carts", customer, EMPTY));
        },
      ),
    ],
    pay: [
      fails("pay.unknown", "A payment needs an order.", "unknown", noOrder),
      fails(
        "pay.not-due",
        "The order must be unpaid, and under 15 minutes old.",
        "wrong-status",
        ({ state, now }, { orderId }) => statusOf(state.orders[orderId]!, now) !== "unpaid",
      ),
      fails(
        "pay.wrong-sum",
        "The tenders add up to the total.",
        "wrong-amount",
        ({ state }, { orderId, tenders }) => sum(tenders, ({ cents }) => cents) !== state.orders[orderId]!.totals.total,
      ),
      rule("pay.paid", "The order is paid.", ({ state, now, reply }, { orderId }) => {
        const order: OrderRow = { ...state.orders[orderId]!, status: "paid" };
        return reply(shown(order, now), set(state, "orders", orderId, order));
      }),
    ],
    cancel: [
      fails("cancel.unknown", "Cancelling needs an order.", "unknown", noOrder),
      fails(
        "cancel.ended",
        "The order must be unpaid or paid.",
        "wrong-status",
        ({ state, now }, { orderId }) => !["unpaid", "paid"].includes(statusOf(state.orders[orderId]!, now)),
      ),
      fails("cancel.on-its-way", "Nothing may have been shipped.", "wrong-status", ({ state }, { orderId }) =>
        state.orders[orderId]!.lines.some((line) => line.shipped > 0),
      ),
      rule(
        "cancel.cancelled",
        "Its stock is freed, and what was paid is refunded.",
        ({ state, now, reply }, { orderId }) => {
          const before = state.orders[orderId]!;
          const order: OrderRow = {
            ...before,
            status: "cancelled",
            refunded: before.status === "paid" ? before.totals.total : 0,
          };
          return reply(shown(order, now), set(state, "orders", orderId, order));
        },
      ),
    ],
    ship: [
      fails("ship.unknown", "A shipment needs an order.", "unknown", noOrder),
      fails(
        "ship.not-paid",
        "The order must be paid, and not all shipped.",
        "wrong-status",
        ({ state }, { orderId }) => state.orders[orderId]!.status !== "paid",
      ),
      fails(
        "ship.too-many",
        "No more is shipped than was ordered.",
        "wrong-amount",
        ({ state }, { orderId, item, units }) => {
          const line = lineOf(state, orderId, item);
          return !line || line.shipped + units > line.quantity;
        },
      ),
      rule(
        "ship.shipped",
        "The units leave the stock. The last of all makes the order shipped.",
        ({ state, now, reply }, { orderId, item, units }) => {
          const before = state.orders[orderId]!;
          const lines = before.lines.map((line) =>
            line.sku === item ? { ...line, shipped: line.shipped + units } : line,
          );
          const order: OrderRow = {
            ...before,
            lines,
            shippedAt: now,
            status: lines.every((line) => line.shipped === line.quantity) ? "shipped" : "paid",
          };
          return reply(shown(order, now), set(addStock(state, item, -units), "orders", orderId, order));
        },
      ),
    ],
    requestReturn: [
      fails("return.unknown", "A return needs an order.", "unknown", noOrder),
      fails(
        "return.too-many",
        "No more comes back than was shipped, rejected returns aside.",
        "wrong-amount",
        ({ state }, { orderId, item, units }) => {
          const earlier = Object.values(state.returns).filter(
            ({ order, sku, status }) => order === orderId && sku === item && status !== "rejected",
          );
          return sum(earlier, ({ quantity }) => quantity) + units > (lineOf(state, orderId, item)?.shipped ?? 0);
        },
      ),
      fails(
        "return.late",
        "Returns end 14 days after the order's latest shipment.",
        "too-late",
        ({ state, now }, { orderId }) => now >= state.orders[orderId]!.shippedAt + RETURN_WITHIN_MS,
      ),
      rule("return.opened", "The return gets a number.", ({ state, fresh, reply }, { orderId, item, units }) => {
        const rma = fresh("return");
        return reply(
          { ...OK, rma },
          set(state, "returns", rma, { order: orderId, sku: item, quantity: units, status: "open" }),
        );
      }),
    ],
    closeReturn: [
      fails(
        "close.unknown",
        "Closing needs a return.",
        "unknown",
        ({ state }, { label }) => !own(state.returns, label),
      ),
      fails(
        "close.again",
        "A return is closed once.",
        "wrong-status",
        ({ state }, { label }) => state.returns[label]!.status !== "open",
      ),
      rule(
        "close.rejected",
        "A rejected return refunds nothing.",
        ({ state, reply }, { label, outcome }) =>
          outcome === "reject" &&
          reply({ ...OK, refund: 0 }, set(state, "returns", label, { ...state.returns[label]!, status: "rejected" })),
      ),
      rule(
        "close.accepted",
        "The ordered price less the discount is refunded, rounded down. Only `restock` adds stock.",
        ({ state, reply }, { label, outcome }) => {
          const { order: id, sku, quantity } = state.returns[label]!;
          const order = state.orders[id]!;
          const refund = Math.floor((lineOf(state, id, sku)!.price * quantity * (100 - order.percent)) / 100);
          const closed = set(addStock(state, sku, outcome === "restock" ? quantity : 0), "returns", label, {
            order: id,
            sku,
            quantity,
            status: "accepted",
          });
          return reply({ ...OK, refund }, set(closed, "orders", id, { ...order, refunded: order.refunded + refund }));
        },
      ),
    ],
    getOrder: [
      fails("order.unknown", "No other order is found.", "unknown", noOrder),
      rule("order.found", "An unpaid order expires at its deadline.", ({ state, now, reply }, { orderId }) =>
        reply(shown(state.orders[orderId]!, now)),
      ),
    ],
    getStock: [
      fails("stock.unknown", "No other product is found.", "unknown", noProduct),
      rule("stock.found", "Available is what is on hand, less what orders still wait for.", (context, { item }) =>
        context.reply(stock(context, item)),
      ),
    ],
  },
});
