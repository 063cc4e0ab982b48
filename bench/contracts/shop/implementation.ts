import type { Factory } from "assay-contracts";
import { roundTrip, withLock } from "../planted.js";
import type { faults } from "./faults.js";
import type { Coupon, Failure, Implementation, Line, Order, Totals } from "./generated/shop/index.js";

type Shelf = { price: number; onHand: number; available: number };
type Promotion = Coupon & { users: string[] };
type Basket = { items: Map<string, number>; promotion?: Promotion };
type Sale = { order: Order; buyer: string; promotion?: Promotion; returning: Map<string, number>; returnBy?: number };

const no = (reason: Failure["reason"]): Failure => ({ ok: false, reason });

export const create =
  (fault?: keyof typeof faults): Factory<Implementation> =>
  ({ clock }) => {
    const has = (name: keyof typeof faults): boolean => fault === name;
    const shelves = new Map<string, Shelf>();
    const promotions = new Map<string, Promotion>();
    const baskets = new Map<string, Basket>();
    const sales = new Map<string, Sale>();
    const parcels = new Map<string, { sale: Sale; line: Line; units: number; closed: boolean }>();

    const basketOf = (buyer: string): Basket =>
      baskets.get(buyer) ?? baskets.set(buyer, { items: new Map() }).get(buyer)!;
    function price({ items, promotion }: Basket): Totals {
      let subtotal = 0;
      for (const [sku, count] of items) subtotal += count * shelves.get(sku)!.price;
      const discount = promotion ? Math.trunc((promotion.percent * subtotal) / 100) : 0;
      const goods = has("postage-before-discount") ? subtotal : subtotal - discount;
      const postage = (has("postage-at-threshold") ? goods <= 5000 : goods < 5000) ? 499 : 0;
      return { subtotal, discount, postage, total: subtotal + postage - discount };
    }
    function freeStock({ order }: Sale): void {
      for (const line of order.lines) shelves.get(line.sku)!.available += line.quantity;
    }
    function freeCoupon({ promotion, buyer }: Sale): void {
      promotion?.users.splice(promotion.users.indexOf(buyer), 1);
    }
    function expireOrders(): void {
      for (const sale of sales.values()) {
        const { order } = sale;
        if (order.status !== "unpaid" || (has("pay-at-deadline") ? clock() <= order.payBy : clock() < order.payBy))
          continue;
        order.status = "expired";
        if (!has("expiry-keeps-stock")) freeStock(sale);
        if (!has("expiry-keeps-coupon")) freeCoupon(sale);
      }
    }
    function load<Row>(table: Map<string, Row>, key: string): Row | undefined {
      expireOrders();
      return table.get(key);
    }
    function accepts({ expiresAt, minSubtotal, maxUses, users }: Promotion, buyer: string, subtotal: number): boolean {
      if (expiresAt !== undefined && expiresAt <= clock()) return false;
      if (has("minimum-is-exclusive") ? subtotal <= minSubtotal : subtotal < minSubtotal) return false;
      if (users.includes(buyer) && !has("coupon-twice-for-one")) return false;
      return has("coupon-use-too-many") ? users.length <= maxUses : users.length < maxUses;
    }

    const shop: Implementation = {
      putProduct({ sku, price }) {
        const shelf = shelves.get(sku);
        if (shelf && !has("repricing-clears-stock")) shelf.price = price;
        else shelves.set(sku, { price, onHand: 0, available: 0 });
        return { ok: true };
      },
      adjustStock({ item, change }) {
        const shelf = load(shelves, item);
        if (!shelf) return no("unknown");
        if (-change > (has("write-off-takes-reserved") ? shelf.onHand : shelf.available)) return no("out-of-stock");
        shelf.onHand += change;
        shelf.available += change;
        return { ok: true, onHand: shelf.onHand, available: shelf.available };
      },
      createCoupon(coupon) {
        if (promotions.has(coupon.code)) return no("exists");
        promotions.set(coupon.code, { ...coupon, users: [] });
        return { ok: true };
      },
      setCartLine({ customer, item, quantity }) {
        if (!shelves.has(item)) return no("unknown");
        const basket = basketOf(customer);
        if (quantity > 0) basket.items.set(item, quantity + ((has("cart-line-adds") && basket.items.get(item)) || 0));
        else basket.items.delete(item);
        return { ok: true, totals: price(basket) };
      },
      applyCoupon({ customer, voucher }) {
        if (voucher !== null && !promotions.has(voucher)) return no("unknown");
        const basket = basketOf(customer);
        basket.promotion = voucher === null ? undefined : promotions.get(voucher);
        return { ok: true, totals: price(basket) };
      },
      async checkout({ customer }) {
        const basket = load(baskets, customer);
        if (!basket?.items.size) return no("empty-cart");
        const { items, promotion } = basket;
        const lines = [...items.keys()]
          .sort()
          .map((sku) => ({ sku, quantity: items.get(sku)!, price: shelves.get(sku)!.price, shipped: 0 }));
        const reserve = ({ sku, quantity }: Line): unknown => (shelves.get(sku)!.available -= quantity);
        for (const [index, line] of lines.entries()) {
          const left = shelves.get(line.sku)!.available - line.quantity;
          if (has("last-unit-unsold") ? left > 0 : left >= 0) continue;
          if (has("refused-checkout-reserves")) lines.slice(0, index).forEach(reserve);
          return no("out-of-stock");
        }
        const totals = price(basket);
        if (promotion && !accepts(promotion, customer, totals.subtotal)) return no("coupon");
        await roundTrip();
        lines.forEach(reserve);
        promotion?.users.push(customer);
        const order: Order = {
          id: `SO-${7001 + sales.size}`,
          status: "unpaid",
          lines,
          totals,
          refunded: 0,
          payBy: clock() + 900_000,
        };
        sales.set(order.id, { order, buyer: customer, promotion, returning: new Map() });
        baskets.set(customer, { items: new Map(), promotion: has("coupon-stays-in-cart") ? promotion : undefined });
        return { ok: true, order };
      },
      async pay({ orderId, tenders }) {
        const order = load(sales, orderId)?.order;
        if (!order) return no("unknown");
        if (order.status !== "unpaid") return no("wrong-status");
        let owed = order.totals.total;
        for (const { cents } of has("only-first-tender") ? tenders.slice(0, 1) : tenders) owed -= cents;
        if (owed !== 0) return no("wrong-amount");
        await roundTrip();
        order.status = "paid";
        return { ok: true, order };
      },
      cancel({ orderId }) {
        const sale = load(sales, orderId);
        if (!sale) return no("unknown");
        const { order } = sale;
        if (order.status !== "unpaid" && order.status !== "paid") return no("wrong-status");
        if (sale.returnBy !== undefined && !has("cancel-partly-shipped")) return no("wrong-status");
        if (order.status === "paid")
          order.refunded = order.totals.total - (has("cancel-keeps-postage") ? order.totals.postage : 0);
        order.status = "cancelled";
        freeStock(sale);
        freeCoupon(sale);
        return { ok: true, order };
      },
      async ship({ orderId, item, units }) {
        const sale = sales.get(orderId);
        if (!sale) return no("unknown");
        const { order } = sale;
        if (order.status !== "paid") return no("wrong-status");
        const line = order.lines.find(({ sku }) => sku === item);
        if (!line || units > line.quantity - line.shipped) return no("wrong-amount");
        await roundTrip();
        line.shipped += units;
        shelves.get(item)!.onHand -= units;
        if (sale.returnBy === undefined || !has("window-from-first-shipment")) sale.returnBy = clock() + 1_209_600_000;
        if (!(has("one-line-ships-order") ? [line] : order.lines).some((each) => each.shipped < each.quantity))
          order.status = "shipped";
        return { ok: true, order };
      },
      requestReturn({ orderId, item, units }) {
        const sale = sales.get(orderId);
        if (!sale) return no("unknown");
        const line = sale.order.lines.find(({ sku }) => sku === item);
        const returning = units + (sale.returning.get(item) ?? 0);
        if (!line?.shipped || returning > (has("return-counts-ordered") ? line.quantity : line.shipped))
          return no("wrong-amount");
        if (has("return-at-deadline") ? clock() > sale.returnBy! : clock() >= sale.returnBy!) return no("too-late");
        if (!has("open-returns-uncounted")) sale.returning.set(item, returning);
        const rma = `RMA-${parcels.size + 1}`;
        parcels.set(rma, { sale, line, units, closed: false });
        return { ok: true, rma };
      },
      async closeReturn({ label, outcome }) {
        const parcel = parcels.get(label);
        if (!parcel) return no("unknown");
        if (parcel.closed) return no("wrong-status");
        await roundTrip();
        parcel.closed = true;
        const { sale, line, units } = parcel;
        const count = (change: number): unknown =>
          sale.returning.set(line.sku, (sale.returning.get(line.sku) ?? 0) + change);
        if (has("open-returns-uncounted")) count(units);
        if (outcome === "reject") {
          if (!has("rejected-return-counts")) count(-units);
          return { ok: true, refund: 0 };
        }
        const shelf = shelves.get(line.sku)!;
        if (outcome === "restock" || has("scrap-is-restocked")) {
          shelf.onHand += units;
          shelf.available += units;
        }
        const full = units * (has("refund-at-new-price") ? shelf.price : line.price);
        const refund =
          full -
          (sale.promotion && !has("refund-ignores-coupon") ? Math.ceil((full * sale.promotion.percent) / 100) : 0);
        sale.order.refunded += refund;
        return { ok: true, refund };
      },
      getOrder({ orderId }) {
        const sale = load(sales, orderId);
        return sale ? { ok: true, order: sale.order } : no("unknown");
      },
      getStock({ item }) {
        const shelf = load(shelves, item);
        return shelf ? { ok: true, onHand: shelf.onHand, available: shelf.available } : no("unknown");
      },
    };
    return withLock(shop, {
      checkout: has("checkout-locks-customer") && (({ customer }) => customer),
      ship: has("ship-unlocked"),
      closeReturn: has("close-return-unlocked"),
      pay: has("pay-unlocked"),
    });
  };
