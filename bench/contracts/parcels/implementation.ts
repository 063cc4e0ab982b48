// A carrier's back end, with indexes and running totals. It is correct unless it is given a fault.
import type { Factory } from "assay-contracts";
import { roundTrip, withLock } from "../planted.js";
import type { faults } from "./faults.js";
import type {
  Address,
  ClaimType,
  Compartment,
  Container,
  ErrorCode,
  Failure,
  Implementation,
  Scan,
  Shipment,
  ShipmentRequest,
  Status,
} from "./generated/parcels/index.js";

interface Consignment {
  id: string;
  order: ShipmentRequest;
  status: Status;
  returning: boolean;
  quote: number;
  charged: number;
  liability: number;
  weight: number;
  barcode?: string;
  labelUntil: number;
  cage?: Container;
  misses: number;
  missedAt?: number;
  box?: { door: string; pin: string; triesLeft: number; lastDay: number };
  pickupDay: number;
  offerDay?: number;
  deliveryDay: number;
  seenAt: number;
  history: Scan[];
  paid: Set<ClaimType>;
}

const HOURS_24 = 24 * 60 * 60 * 1000;
const SIZES: [size: Compartment, low: number, middle: number][] = [
  ["small", 8, 38],
  ["medium", 19, 38],
  ["large", 38, 41],
];

const reject = (code: ErrorCode): Failure => ({ error: { code } });
const dayNumber = (time: number): number => Math.floor(time / HOURS_24);
const parseMoney = (text: string): number => Math.round(parseFloat(text) * 100);
const formatMoney = (value: number): string => `${Math.trunc(value / 100)}.${`0${value % 100}`.slice(-2)}`;
const underWay = ({ status }: Consignment): boolean =>
  status === "at_depot" || status === "sorted" || status === "out_for_delivery";

function measure({ parcel: { lengthCm: a, widthCm: b, heightCm: c } }: ShipmentRequest) {
  const low = Math.min(a, b, c);
  const high = Math.max(a, b, c);
  return { low, middle: a + b + c - low - high, high, volume: a * b * c };
}

function fingerprint({ service, sender, recipient, parcel, insuredValue }: ShipmentRequest): string {
  const line = ({ name, postcode }: Address): string[] => [name, postcode];
  const size = [parcel.weightGrams, parcel.lengthCm, parcel.widthCm, parcel.heightCm];
  return JSON.stringify([service, line(sender), line(recipient), size, insuredValue]);
}

const present = (item: Consignment): Shipment => ({
  id: item.id,
  account: item.order.account,
  reference: item.order.reference,
  sender: item.order.sender,
  recipient: item.order.recipient,
  status: item.status,
  returning: item.returning,
  price: formatMoney(item.quote),
  billed: formatMoney(item.charged),
  label: item.barcode ? { trackingNumber: item.barcode, expiresAt: new Date(item.labelUntil).toISOString() } : null,
  failedAttempts: item.misses,
});

export const create =
  (fault?: keyof typeof faults): Factory<Implementation> =>
  ({ clock }) => {
    const has = (name: keyof typeof faults): boolean => fault === name;
    const byId = new Map<string, Consignment>();
    const byBarcode = new Map<string, Consignment>();
    const byReference = new Map<string, Consignment>();
    const byAccount = new Map<string, Consignment[]>();
    const cages = new Map<string, Container>();
    const takenDoors = new Set<string>();
    let serial = 0;
    let pin = 418_207;

    const today = (): number => dayNumber(clock());
    const referenceKey = (order: ShipmentRequest): string => `${order.account}/${order.reference}`;
    const loadOf = (item: Consignment): number =>
      has("load-by-declared-weight") ? item.order.parcel.weightGrams : item.weight;

    function tariff(order: ShipmentRequest, weight: number): number {
      const grams = has("volume-ignored") ? weight : Math.max(weight, measure(order).volume / 5);
      const above = (kilos: number): boolean =>
        has("band-limit-exclusive") ? grams >= kilos * 1000 : grams > kilos * 1000;
      if (above(20)) return 2399;
      if (above(10)) return 1899;
      if (above(5)) return 1049;
      return above(2) ? 699 : 549;
    }

    function scan(item: Consignment, code: Scan["code"], status = item.status): void {
      item.status = status;
      item.seenAt = clock();
      item.history.push({ code, at: new Date(item.seenAt).toISOString() });
    }

    function unload(item: Consignment): void {
      const { cage } = item;
      if (!cage) return;
      cage.manifest = cage.manifest.filter((barcode) => barcode !== item.barcode);
      if (!has("recall-keeps-load")) cage.loadGrams -= loadOf(item);
      item.cage = undefined;
    }

    function sendBack(item: Consignment): void {
      unload(item);
      if (item.box && !has("return-keeps-compartment")) takenDoors.delete(item.box.door);
      item.box = undefined;
      item.returning = true;
      item.missedAt = undefined;
      if (!has("return-keeps-attempts")) item.misses = 0;
      const weight = has("return-fee-by-declared-weight") ? item.order.parcel.weightGrams : item.weight;
      item.charged += tariff(item.order, weight);
      scan(item, "turned_back", "at_depot");
    }

    function claimObstacle(item: Consignment, type: ClaimType): ErrorCode | undefined {
      if (item.paid.has(type)) return "already_claimed";
      if (type === "loss") {
        if (!underWay(item)) return "not_claimable";
        return clock() - item.seenAt < 21 * HOURS_24 ? "claim_too_early" : undefined;
      }
      if (item.status !== "delivered") return "not_claimable";
      if (type === "delay") {
        const transitDays = (item.offerDay ?? item.deliveryDay) - item.pickupDay;
        if (item.order.service !== "express" || transitDays < 2) return "not_claimable";
      }
      return today() - item.deliveryDay > (has("eighth-day-claim") ? 8 : 7) ? "claim_too_late" : undefined;
    }

    const carrier: Implementation = {
      async createShipment(order) {
        if (measure(order).middle > 60) return reject("oversize");
        const insured = parseMoney(order.insuredValue ?? "0");
        if (insured > 25_000_00) return reject("value_too_high");
        const earlier = byReference.get(referenceKey(order));
        if (earlier)
          return fingerprint(earlier.order) === fingerprint(order) ? present(earlier) : reject("reference_in_use");
        let quote = tariff(order, order.parcel.weightGrams);
        if (order.service === "express") quote += 9_00;
        if (insured > 500_00) quote += Math.trunc((insured - 500_00 + 99) / 100);
        const item: Consignment = {
          id: `shp_${(36 ** 5 + ++serial).toString(36)}k7q2mx`,
          order,
          status: "draft",
          returning: false,
          quote,
          charged: 0,
          liability: insured > 500_00 ? insured : 500_00,
          weight: order.parcel.weightGrams,
          labelUntil: Infinity,
          misses: 0,
          pickupDay: 0,
          deliveryDay: 0,
          seenAt: 0,
          history: [],
          paid: new Set(),
        };
        byId.set(item.id, item);
        byReference.set(referenceKey(order), item);
        byAccount.set(order.account, [item, ...(byAccount.get(order.account) ?? [])]);
        return present(item);
      },

      async buyLabel(id) {
        const item = byId.get(id);
        if (!item) return reject("not_found");
        if (has("cancelled-draft-labelled") ? item.barcode : item.status !== "draft") return reject("wrong_status");
        item.barcode = `CP${473_100_000 + ++serial}DE`;
        item.labelUntil = clock() + 14 * HOURS_24;
        item.status = "labelled";
        item.charged = item.quote;
        byBarcode.set(item.barcode, item);
        return present(item);
      },

      async cancelShipment(id) {
        const item = byId.get(id);
        if (!item) return reject("not_found");
        if (item.status !== "draft" && item.status !== "labelled") return reject("wrong_status");
        await roundTrip();
        if (clock() < item.labelUntil) item.charged = 0;
        item.status = "cancelled";
        byReference.delete(referenceKey(item.order));
        return present(item);
      },

      async recordPickup(barcode, measured) {
        const item = byBarcode.get(barcode);
        if (!item) return reject("not_found");
        if (item.status !== "labelled") return reject("wrong_status");
        const left = item.labelUntil - clock();
        if (has("label-valid-at-expiry") ? left < 0 : left <= 0) return reject("label_expired");
        const difference = tariff(item.order, measured) - tariff(item.order, item.weight);
        if (difference > 0 || has("lighter-parcel-credited")) item.charged += difference;
        item.weight = measured;
        item.pickupDay = today();
        scan(item, "picked_up", "at_depot");
        return present(item);
      },

      async openContainer(spec) {
        const cage: Container = {
          ...spec,
          id: `RC${20_400_000 + ++serial}`,
          status: "open",
          loadGrams: 0,
          manifest: [],
        };
        cages.set(cage.id, cage);
        return cage;
      },

      async sortParcel(id, barcode) {
        const cage = cages.get(id);
        if (!cage) return reject("not_found");
        if (cage.status === "dispatched") return reject("container_dispatched");
        const item = byBarcode.get(barcode);
        if (!item) return reject("not_found");
        if (item.status !== "at_depot") return reject("wrong_status");
        const to = item.order[item.returning && !has("return-routed-outbound") ? "sender" : "recipient"];
        if (!to.postcode.startsWith(cage.region)) return reject("wrong_region");
        if (cage.manifest.length >= cage.maxParcels) return reject("container_full");
        const spare = cage.maxLoadGrams - cage.loadGrams - loadOf(item);
        if (has("exact-load-refused") ? spare <= 0 : spare < 0) return reject("container_overweight");
        await roundTrip();
        cage.manifest.push(barcode);
        cage.loadGrams += loadOf(item);
        item.cage = cage;
        scan(item, "sorted", "sorted");
        return cage;
      },

      async dispatchContainer(id) {
        const cage = cages.get(id);
        if (!cage) return reject("not_found");
        if (cage.status === "dispatched") return reject("container_dispatched");
        if (cage.manifest.length === 0 && !has("empty-container-leaves")) return reject("container_empty");
        cage.status = "dispatched";
        for (const item of byBarcode.values()) {
          if (item.cage !== cage) continue;
          item.cage = undefined;
          scan(item, "dispatched", "out_for_delivery");
        }
        return cage;
      },

      async recordAttempt(barcode, outcome) {
        const item = byBarcode.get(barcode);
        if (!item) return reject("not_found");
        if (item.status !== "out_for_delivery") return reject("wrong_status");
        if (item.missedAt !== undefined) {
          const tooSoon = has("attempt-waits-24-hours")
            ? clock() - item.missedAt < HOURS_24
            : dayNumber(item.missedAt) === today();
          if (tooSoon) return reject("already_attempted_today");
        }
        if (outcome === "handed_over") {
          item.deliveryDay = today();
          scan(item, "handed_over", item.returning ? "returned" : "delivered");
          return present(item);
        }
        if (!has("delay-ignores-failed-attempt")) item.offerDay ??= today();
        item.misses += 1;
        item.missedAt = clock();
        scan(item, "attempted");
        if (outcome === "refused") {
          if (!item.returning || has("return-turned-back-again")) sendBack(item);
        } else if (item.misses >= 3 && !item.returning) sendBack(item);
        return present(item);
      },

      async depositInLocker(barcode, lockerId) {
        const item = byBarcode.get(barcode);
        if (!item) return reject("not_found");
        if (item.status !== "out_for_delivery") return reject("wrong_status");
        if (item.returning && !has("return-left-in-locker")) return reject("locker_not_allowed");
        if (item.liability > 500_00) return reject("locker_not_allowed");
        const sides = measure(item.order);
        let compartment: Compartment | undefined;
        for (const [size, low, middle] of SIZES) {
          if (sides.high > 64 || sides.middle > middle) continue;
          if (has("exact-fit-refused") ? sides.low >= low : sides.low > low) continue;
          if (!takenDoors.has(`${lockerId}/${size}`)) compartment = size;
          if (compartment || has("no-larger-compartment")) break;
        }
        if (!compartment) return reject("no_compartment");
        await roundTrip();
        // The step shares no factor with a million, so codes do not repeat.
        pin = (pin + 387_419) % 1_000_000;
        const box = {
          door: `${lockerId}/${compartment}`,
          pin: `${pin}`.padStart(6, "0"),
          triesLeft: 3,
          lastDay: today() + 3,
        };
        takenDoors.add(box.door);
        item.box = box;
        item.offerDay ??= today();
        if (has("claim-window-from-deposit")) item.deliveryDay = today();
        scan(item, "deposited", "in_locker");
        const lastDay = new Date(box.lastDay * HOURS_24).toISOString().replace(/T.*/, "");
        return { trackingNumber: barcode, lockerId, compartment, pickupCode: box.pin, lastDay };
      },

      async collectFromLocker(barcode, code) {
        const item = byBarcode.get(barcode);
        if (!item) return reject("not_found");
        const { box } = item;
        if (!box) return reject("wrong_status");
        if (has("last-day-excluded") ? today() >= box.lastDay : today() > box.lastDay)
          return reject("collection_expired");
        const right = code === box.pin;
        if (box.triesLeft === 0 && !(right && has("right-code-beats-block"))) return reject("compartment_blocked");
        if (!right) {
          box.triesLeft -= 1;
          return reject("wrong_code");
        }
        takenDoors.delete(box.door);
        item.box = undefined;
        if (!has("claim-window-from-deposit")) item.deliveryDay = today();
        scan(item, "collected", "delivered");
        return present(item);
      },

      async returnToSender(barcode) {
        const item = byBarcode.get(barcode);
        if (!item) return reject("not_found");
        if (item.returning || !(item.box || underWay(item))) return reject("wrong_status");
        if (item.box && item.box.triesLeft > 0 && today() <= item.box.lastDay) return reject("awaiting_collection");
        sendBack(item);
        return present(item);
      },

      async fileClaim(barcode, claim) {
        const item = byBarcode.get(barcode);
        if (!item) return reject("not_found");
        const obstacle = claimObstacle(item, claim.type);
        if (obstacle) return reject(obstacle);
        await roundTrip();
        let payout = "amount" in claim ? Math.min(item.liability, parseMoney(claim.amount)) : 9_00;
        if (claim.type === "loss") {
          payout += has("loss-refunds-label-only") ? item.quote : item.charged;
          if (!has("lost-stays-on-manifest")) unload(item);
          item.status = "lost";
        }
        item.paid.add(claim.type);
        const claimNumber = `CLM-${3_050_000 + ++serial}`;
        return { claimNumber, trackingNumber: barcode, type: claim.type, payout: formatMoney(payout) };
      },

      async track(barcode) {
        const item = byBarcode.get(barcode);
        return item ? { status: item.status, returning: item.returning, scans: item.history } : reject("not_found");
      },

      async listShipments(query) {
        const size = query.limit ?? 20;
        const found: Shipment[] = [];
        let started = query.startingAfter === undefined;
        for (const item of byAccount.get(query.account) ?? []) {
          if (!started) started = item.id === query.startingAfter;
          else if (!query.status || item.status === query.status) found.push(present(item));
          if (found.length > size) break;
        }
        if (!started) return reject("invalid_cursor");
        const data = found.splice(0, size);
        return { data, hasMore: has("full-last-page-has-more") ? data.length === size : found.length > 0 };
      },
    };
    return withLock(carrier, {
      cancelShipment: has("cancel-unlocked"),
      sortParcel: has("sort-locks-parcel") && ((_id, barcode) => barcode),
      depositInLocker: has("deposit-locks-parcel") && ((barcode) => barcode),
      fileClaim: has("claim-unlocked"),
    });
  };
