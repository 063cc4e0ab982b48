// The shop's peer. It has two products, customers and coupons, mostly pays an order's real total, and waits for the
// contract's own deadlines.
import fc from "fast-check";
import { call, type Made, madeBy, sequencesOf, wait } from "./peer.js";

const [MINUTE, DAY] = [60_000, 86_400_000];
const item = fc.constantFrom("a", "a", "b");
const customer = fc.constantFrom("ada", "ada", "bo");
const code = fc.constantFrom("x", "x", "y");
const units = fc.integer({ min: 1, max: 3 });
const order = madeBy("checkout");

const plain = (operation: string, fields: Record<string, fc.Arbitrary<unknown>>, keep?: Parameters<typeof call>[2]) =>
  call(
    operation,
    fc.record(fields, { noNullPrototype: true }).map((request) => () => [request]),
    keep,
  );

function onOrder(
  operation: string,
  fields: Record<string, fc.Arbitrary<unknown>> = {},
  keep?: Parameters<typeof call>[2],
) {
  const drawn = fc.tuple(order, fc.record(fields)).map(
    ([find, rest]) =>
      (made: Made) =>
        find(made) && [{ orderId: find(made)?.id, ...rest }],
  );
  return call(operation, drawn, keep);
}

const payment = fc
  .tuple(order, fc.constantFrom(0, 0, 0, 1), fc.boolean())
  .map(([find, excess, isSplit]) => (made: Made) => {
    const found = find(made) as { id: string; totals: { total: number } } | undefined;
    const sum = (found?.totals.total ?? 0) + excess;
    const tenders = (isSplit ? [1, sum - 1] : [sum]).map((cents) => ({ method: "card", cents }));
    return found && [{ orderId: found.id, tenders }];
  });
const closing = fc.tuple(madeBy("requestReturn"), fc.constantFrom("restock", "scrap", "reject")).map(
  ([find, outcome]) =>
    (made: Made) =>
      find(made) && [{ label: find(made)?.rma, outcome }],
);

export const commands = sequencesOf([
  plain("putProduct", { sku: item, price: fc.constantFrom(100, 333, 2500, 5000) }),
  plain("adjustStock", { item, change: fc.constantFrom(-1, 1, 3, 10, 10) }),
  plain("createCoupon", {
    code,
    percent: fc.constantFrom(10, 50),
    minSubtotal: fc.constantFrom(0, 0, 2500),
    maxUses: fc.constantFrom(1, 2),
  }),
  plain("setCartLine", { customer, item, quantity: fc.nat(3) }),
  plain("applyCoupon", { customer, voucher: code }),
  plain("checkout", { customer }, (reply) => reply.order),
  call("pay", payment),
  onOrder("cancel"),
  onOrder("ship", { item, units }),
  onOrder("requestReturn", { item, units }, (reply) => reply.rma !== undefined && reply),
  call("closeReturn", closing),
  onOrder("getOrder"),
  plain("getStock", { item }),
  wait(1, 1000, 15 * MINUTE, 7 * DAY, 14 * DAY),
]);
