// A parcel carrier. A parcel is labelled, picked up, sorted into a container and dispatched, then handed over or left in
// a locker. One that is turned back travels the same way to its sender. Days are calendar days in UTC.
import { defineReference, jsonEqual, refuse, type Rule, rule } from "assay-contracts";
import type {
  ClaimType,
  Compartment,
  Container,
  ErrorCode,
  Failure,
  Implementation,
  Label,
  LockerNotice,
  Parcel,
  Scan,
  Shipment,
  ShipmentRequest,
  Status,
} from "../../generated/parcels/index.js";

type Row = {
  id: string;
  request: ShipmentRequest;
  status: Status;
  returning: boolean;
  billedCents: number;
  label: Label | null;
  /** As declared, until the pick-up weighs it. */
  grams: number;
  failedAttempts: number;
  notice: LockerNotice | null;
  wrongCodes: number;
  scans: { code: Scan["code"]; at: number }[];
  claimed: ClaimType[];
};
type ContainerRow = Omit<Container, "loadGrams">;
type State = { shipments: Row[]; containers: ContainerRow[] };

const DAY = 86_400_000;
const BANDS = [
  { upToGrams: 2000, cents: 549 },
  { upToGrams: 5000, cents: 699 },
  { upToGrams: 10_000, cents: 1049 },
  { upToGrams: 20_000, cents: 1899 },
];
const TOP_BAND_CENTS = 2399;
const EXPRESS_CENTS = 900;
const BASIC_COVER_CENTS = 50_000;
const MAX_COVER_CENTS = 2_500_000;
/** Inner sides in centimetres, shortest first. */
const COMPARTMENTS: { size: Compartment; sides: [number, number, number] }[] = [
  { size: "small", sides: [8, 38, 64] },
  { size: "medium", sides: [19, 38, 64] },
  { size: "large", sides: [38, 41, 64] },
];
const MOVING: Status[] = ["at_depot", "sorted", "out_for_delivery"];

const failure = (code: ErrorCode): Failure => ({ error: { code } });
const cents = (amount: string): number => Number(amount.replace(".", ""));
const euros = (amount: number): string => (amount / 100).toFixed(2);
const timestamp = (at: number): string => new Date(at).toISOString();
const digits = (serial: number, width: number): string => String(serial).padStart(width, "0");
/** The end of the day that comes so many days after that of `at`. */
const endOfDay = (at: number, days = 0): number => (Math.floor(at / DAY) + days + 1) * DAY;

const fits = ({ lengthCm, widthCm, heightCm }: Parcel, box: number[]): boolean =>
  [lengthCm, widthCm, heightCm].toSorted((a, b) => a - b).every((side, index) => side <= box[index]!);

/** By the greater of the weight and the volumetric weight, at 5,000 cubic centimetres to the kilogram. */
function postage({ lengthCm, widthCm, heightCm }: Parcel, grams: number): number {
  const chargeable = Math.max(grams, (lengthCm * widthCm * heightCm) / 5);
  return BANDS.find((band) => chargeable <= band.upToGrams)?.cents ?? TOP_BAND_CENTS;
}
const cover = ({ insuredValue = "0.00" }: ShipmentRequest): number => Math.max(BASIC_COVER_CENTS, cents(insuredValue));
const price = (request: ShipmentRequest): number =>
  postage(request.parcel, request.parcel.weightGrams) +
  (request.service === "express" ? EXPRESS_CENTS : 0) +
  Math.ceil((cover(request) - BASIC_COVER_CENTS) / 100);

const findShipment = (state: State, id: string) => state.shipments.find((row) => row.id === id);
const findParcel = (state: State, number: string) =>
  state.shipments.find((row) => row.label?.trackingNumber === number);
const findContainer = (state: State, id: string) => state.containers.find((row) => row.id === id);
// For rules that follow the one which refuses an unknown id.
const shipment = (state: State, id: string): Row => findShipment(state, id)!;
const parcel = (state: State, number: string): Row => findParcel(state, number)!;
const container = (state: State, id: string): ContainerRow => findContainer(state, id)!;

const holderOf = (state: State, { account, reference }: ShipmentRequest): Row | undefined =>
  state.shipments.find(
    ({ request, status }) => status !== "cancelled" && request.account === account && request.reference === reference,
  );
const load = (state: State, { manifest }: ContainerRow): number =>
  manifest.reduce((sum, number) => sum + parcel(state, number).grams, 0);
const firstScan = (row: Row, ...codes: Scan["code"][]): number =>
  row.scans.find(({ code }) => codes.includes(code))?.at ?? Infinity;
const labelExpired = ({ label }: Row, now: number): boolean => label !== null && now >= Date.parse(label.expiresAt);
const blocked = (row: Row): boolean => row.wrongCodes >= 3;
const overdue = (row: Row, now: number): boolean => now >= endOfDay(firstScan(row, "deposited"), 3);
const late = (row: Row): boolean =>
  firstScan(row, "attempted", "deposited", "handed_over") >= endOfDay(firstScan(row, "picked_up"), 1);
const freeCompartment = (state: State, row: Row, lockerId: string): Compartment | undefined =>
  COMPARTMENTS.find(
    ({ size, sides }) =>
      fits(row.request.parcel, sides) &&
      !state.shipments.some(({ notice }) => notice?.lockerId === lockerId && notice.compartment === size),
  )?.size;

const scanned = (row: Row, code: Scan["code"], at: number, changes: Partial<Row> = {}): Row => ({
  ...row,
  ...changes,
  scans: [...row.scans, { code, at }],
});
const turnedBack = (row: Row, now: number): Row =>
  scanned(row, "turned_back", now, {
    status: "at_depot",
    returning: true,
    failedAttempts: 0,
    notice: null,
    billedCents: row.billedCents + postage(row.request.parcel, row.grams),
  });

/** Stores the row. Unless it is sorted, it leaves any open container. */
const saved = (state: State, row: Row): State => ({
  shipments: state.shipments.map((other) => (other.id === row.id ? row : other)),
  containers: state.containers.map((other) =>
    other.status === "open" && row.status !== "sorted"
      ? { ...other, manifest: other.manifest.filter((number) => number !== row.label?.trackingNumber) }
      : other,
  ),
});
const savedContainer = (state: State, row: ContainerRow): State => ({
  ...state,
  containers: state.containers.map((other) => (other.id === row.id ? row : other)),
});

const shown = ({ id, request, status, returning, billedCents, label, failedAttempts }: Row): Shipment => ({
  id,
  account: request.account,
  reference: request.reference,
  sender: request.sender,
  recipient: request.recipient,
  status,
  returning,
  price: euros(price(request)),
  billed: euros(billedCents),
  label,
  failedAttempts,
});
const shownContainer = (state: State, row: ContainerRow): Container => ({ ...row, loadGrams: load(state, row) });
const updated = (state: State, row: Row): [Shipment, State] => [shown(row), saved(state, row)];

type Guard<Rest extends unknown[], Reply> = Rule<State, [id: string, ...Rest], Reply | Failure>;

const knownShipment = <Rest extends unknown[], Reply>(): Guard<Rest, Reply> =>
  refuse("shipment.unknown", "The shipment must exist.", ({ state, reply }, id, ..._rest) => {
    return !findShipment(state, id) && reply(failure("not_found"));
  });
const knownParcel = <Rest extends unknown[], Reply>(): Guard<Rest, Reply> =>
  refuse("parcel.unknown", "The tracking number must have been issued.", ({ state, reply }, number, ..._rest) => {
    return !findParcel(state, number) && reply(failure("not_found"));
  });
const outForDelivery = <Rest extends unknown[], Reply>(): Guard<Rest, Reply> =>
  refuse("parcel.not-out", "The parcel must be out for delivery.", ({ state, reply }, number, ..._rest) => {
    return parcel(state, number).status !== "out_for_delivery" && reply(failure("wrong_status"));
  });
const knownContainer = <Rest extends unknown[], Reply>(): Guard<Rest, Reply> =>
  refuse("container.unknown", "The container must exist.", ({ state, reply }, id, ..._rest) => {
    return !findContainer(state, id) && reply(failure("not_found"));
  });
const stillOpen = <Rest extends unknown[], Reply>(): Guard<Rest, Reply> =>
  refuse("container.dispatched", "The container must be open.", ({ state, reply }, id, ..._rest) => {
    return container(state, id).status !== "open" && reply(failure("container_dispatched"));
  });

export default defineReference<Implementation, State>({
  initial: { shipments: [], containers: [] },
  operations: {
    createShipment: [
      refuse("create.oversize", "A parcel must fit 120 by 60 by 60 cm, any way up.", ({ reply }, request) => {
        return !fits(request.parcel, [60, 60, 120]) && reply(failure("oversize"));
      }),
      refuse("create.value-too-high", "At most 25,000 euros can be insured.", ({ reply }, request) => {
        return cover(request) > MAX_COVER_CENTS && reply(failure("value_too_high"));
      }),
      refuse(
        "create.reference-used",
        "Until it is cancelled, an account's reference serves only to repeat its request.",
        ({ state, reply }, request) => {
          const holder = holderOf(state, request);
          return holder && reply(jsonEqual(holder.request, request) ? shown(holder) : failure("reference_in_use"));
        },
      ),
      rule(
        "create.drafted",
        "The price is the postage, 9 euros for express, and 1% of the cover above 500 euros, rounded up.",
        ({ state, fresh, reply }, request) => {
          const row: Row = {
            id: fresh("shipment", { example: (serial) => `shp_${digits(serial, 12)}` }),
            request,
            status: "draft",
            returning: false,
            billedCents: 0,
            label: null,
            grams: request.parcel.weightGrams,
            failedAttempts: 0,
            notice: null,
            wrongCodes: 0,
            scans: [],
            claimed: [],
          };
          return reply(shown(row), { ...state, shipments: [...state.shipments, row] });
        },
      ),
    ],
    buyLabel: [
      knownShipment(),
      refuse("label.not-draft", "Only a draft can be given a label.", ({ state, reply }, id) => {
        return shipment(state, id).status !== "draft" && reply(failure("wrong_status"));
      }),
      rule(
        "label.bought",
        "The price is billed, and the label lasts 14 times 24 hours.",
        ({ state, now, fresh, reply }, id) => {
          const row = shipment(state, id);
          const trackingNumber = fresh("tracking", { example: (serial) => `CP${digits(serial, 9)}DE` });
          const label = { trackingNumber, expiresAt: timestamp(now + 14 * DAY) };
          return reply(...updated(state, { ...row, status: "labelled", label, billedCents: price(row.request) }));
        },
      ),
    ],
    cancelShipment: [
      knownShipment(),
      refuse("cancel.too-late", "A shipment can be cancelled once, before its pick-up.", ({ state, reply }, id) => {
        return !["draft", "labelled"].includes(shipment(state, id).status) && reply(failure("wrong_status"));
      }),
      rule("cancel.forfeited", "An expired label is not refunded.", ({ state, now, reply }, id) => {
        const row = shipment(state, id);
        return labelExpired(row, now) && reply(...updated(state, { ...row, status: "cancelled" }));
      }),
      rule("cancel.refunded", "Otherwise nothing stays billed.", ({ state, reply }, id) => {
        return reply(...updated(state, { ...shipment(state, id), status: "cancelled", billedCents: 0 }));
      }),
    ],
    recordPickup: [
      knownParcel(),
      refuse(
        "pickup.not-labelled",
        "A parcel is picked up once, and not if it is cancelled.",
        ({ state, reply }, number) => {
          return parcel(state, number).status !== "labelled" && reply(failure("wrong_status"));
        },
      ),
      refuse("pickup.expired", "A label is void from its expiry on.", ({ state, now, reply }, number) => {
        return labelExpired(parcel(state, number), now) && reply(failure("label_expired"));
      }),
      rule(
        "pickup.weighed",
        "The measured weight counts from now on. More postage is billed; less is not refunded.",
        ({ state, now, reply }, number, grams) => {
          const row = parcel(state, number);
          const extra = Math.max(0, postage(row.request.parcel, grams) - postage(row.request.parcel, row.grams));
          const billedCents = row.billedCents + extra;
          return reply(...updated(state, scanned(row, "picked_up", now, { status: "at_depot", grams, billedCents })));
        },
      ),
    ],
    openContainer: [
      rule("open.opened", "A new container is open and empty.", ({ state, fresh, reply }, request) => {
        const id = fresh("container", { example: (serial) => `RC${digits(serial, 8)}` });
        const row: ContainerRow = { id, ...request, status: "open", manifest: [] };
        return reply(shownContainer(state, row), { ...state, containers: [...state.containers, row] });
      }),
    ],
    sortParcel: [
      knownContainer(),
      stillOpen(),
      refuse(
        "sort.not-at-depot",
        "The parcel must be known, and loose at the depot.",
        ({ state, reply }, _id, number) => {
          const row = findParcel(state, number);
          return row?.status !== "at_depot" && reply(failure(row ? "wrong_status" : "not_found"));
        },
      ),
      refuse(
        "sort.wrong-region",
        "The container must go to the recipient's region, or the sender's for a return.",
        ({ state, reply }, id, number) => {
          const { request, returning } = parcel(state, number);
          const { postcode } = returning ? request.sender : request.recipient;
          return postcode.slice(0, 2) !== container(state, id).region && reply(failure("wrong_region"));
        },
      ),
      refuse("sort.full", "A container takes no more than its number of parcels.", ({ state, reply }, id) => {
        const { manifest, maxParcels } = container(state, id);
        return manifest.length >= maxParcels && reply(failure("container_full"));
      }),
      refuse("sort.overweight", "The load may reach the limit but not pass it.", ({ state, reply }, id, number) => {
        const row = container(state, id);
        return (
          load(state, row) + parcel(state, number).grams > row.maxLoadGrams && reply(failure("container_overweight"))
        );
      }),
      rule("sort.loaded", "The parcel joins the manifest.", ({ state, now, reply }, id, number) => {
        const before = container(state, id);
        const row = { ...before, manifest: [...before.manifest, number] };
        const next = saved(state, scanned(parcel(state, number), "sorted", now, { status: "sorted" }));
        return reply(shownContainer(next, row), savedContainer(next, row));
      }),
    ],
    dispatchContainer: [
      knownContainer(),
      stillOpen(),
      refuse("dispatch.empty", "An empty container does not leave.", ({ state, reply }, id) => {
        return container(state, id).manifest.length === 0 && reply(failure("container_empty"));
      }),
      rule("dispatch.left", "Every parcel on the manifest goes out for delivery.", ({ state, now, reply }, id) => {
        const row: ContainerRow = { ...container(state, id), status: "dispatched" };
        const next = row.manifest.reduce(
          (soFar, number) =>
            saved(soFar, scanned(parcel(soFar, number), "dispatched", now, { status: "out_for_delivery" })),
          savedContainer(state, row),
        );
        return reply(shownContainer(next, row), next);
      }),
    ],
    recordAttempt: [
      knownParcel(),
      outForDelivery(),
      refuse(
        "attempt.same-day",
        "After a failed attempt, the next on that leg waits for another day.",
        ({ state, now, reply }, number) => {
          const last = parcel(state, number).scans.at(-1);
          return last?.code === "attempted" && now < endOfDay(last.at) && reply(failure("already_attempted_today"));
        },
      ),
      rule(
        "attempt.handed-over",
        "A hand-over ends the journey, as delivered or as returned.",
        ({ state, now, reply }, number, outcome) => {
          const row = parcel(state, number);
          const status = row.returning ? "returned" : "delivered";
          return outcome === "handed_over" && reply(...updated(state, scanned(row, "handed_over", now, { status })));
        },
      ),
      rule(
        "attempt.turned-back",
        "A refusal or a third failure turns an outbound parcel back, and its postage is billed again.",
        ({ state, now, reply }, number, outcome) => {
          const row = parcel(state, number);
          const final = !row.returning && (outcome === "refused" || row.failedAttempts === 2);
          return final && reply(...updated(state, turnedBack(scanned(row, "attempted", now), now)));
        },
      ),
      rule(
        "attempt.failed",
        "Any other failure is counted, and the parcel stays out.",
        ({ state, now, reply }, number) => {
          const row = parcel(state, number);
          return reply(...updated(state, scanned(row, "attempted", now, { failedAttempts: row.failedAttempts + 1 })));
        },
      ),
    ],
    depositInLocker: [
      knownParcel(),
      outForDelivery(),
      refuse(
        "deposit.not-allowed",
        "A return, or a parcel with more than basic cover, is handed over in person.",
        ({ state, reply }, number) => {
          const { returning, request } = parcel(state, number);
          return (returning || cover(request) > BASIC_COVER_CENTS) && reply(failure("locker_not_allowed"));
        },
      ),
      refuse(
        "deposit.no-compartment",
        "The parcel must fit a free compartment, any way up.",
        ({ state, reply }, number, lockerId) => {
          return !freeCompartment(state, parcel(state, number), lockerId) && reply(failure("no_compartment"));
        },
      ),
      rule(
        "deposit.stored",
        "It waits in the smallest such compartment, for the rest of the day and three more.",
        ({ state, now, fresh, reply }, number, lockerId) => {
          const row = parcel(state, number);
          const notice: LockerNotice = {
            trackingNumber: number,
            lockerId,
            compartment: freeCompartment(state, row, lockerId)!,
            pickupCode: fresh("code", { example: (serial) => digits(serial, 6) }),
            lastDay: timestamp(now + 3 * DAY).slice(0, 10),
          };
          return reply(notice, saved(state, scanned(row, "deposited", now, { status: "in_locker", notice })));
        },
      ),
    ],
    collectFromLocker: [
      knownParcel(),
      refuse("collect.not-in-locker", "The parcel must be in a locker.", ({ state, reply }, number) => {
        return parcel(state, number).status !== "in_locker" && reply(failure("wrong_status"));
      }),
      refuse("collect.expired", "No code works after the last day.", ({ state, now, reply }, number) => {
        return overdue(parcel(state, number), now) && reply(failure("collection_expired"));
      }),
      refuse("collect.blocked", "No code works after three wrong ones.", ({ state, reply }, number) => {
        return blocked(parcel(state, number)) && reply(failure("compartment_blocked"));
      }),
      rule("collect.wrong-code", "A wrong code is counted.", ({ state, reply }, number, code) => {
        const row = parcel(state, number);
        return (
          code !== row.notice?.pickupCode &&
          reply(failure("wrong_code"), saved(state, { ...row, wrongCodes: row.wrongCodes + 1 }))
        );
      }),
      rule(
        "collect.collected",
        "The right code delivers the parcel and frees its compartment.",
        ({ state, now, reply }, number) => {
          const row = scanned(parcel(state, number), "collected", now, { status: "delivered", notice: null });
          return reply(...updated(state, row));
        },
      ),
    ],
    returnToSender: [
      knownParcel(),
      refuse(
        "return.not-returnable",
        "Only an outbound parcel that the carrier holds can be turned back.",
        ({ state, reply }, number) => {
          const { status, returning } = parcel(state, number);
          return (returning || ![...MOVING, "in_locker"].includes(status)) && reply(failure("wrong_status"));
        },
      ),
      refuse(
        "return.awaiting-collection",
        "A parcel stays in its locker while it can be collected.",
        ({ state, now, reply }, number) => {
          const row = parcel(state, number);
          return (
            row.status === "in_locker" && !blocked(row) && !overdue(row, now) && reply(failure("awaiting_collection"))
          );
        },
      ),
      rule(
        "return.turned-back",
        "It leaves its container or compartment for the depot, and its postage is billed again.",
        ({ state, now, reply }, number) => {
          return reply(...updated(state, turnedBack(parcel(state, number), now)));
        },
      ),
    ],
    fileClaim: [
      knownParcel(),
      refuse("claim.repeated", "A parcel has at most one claim of each type.", ({ state, reply }, number, { type }) => {
        return parcel(state, number).claimed.includes(type) && reply(failure("already_claimed"));
      }),
      refuse(
        "claim.no-grounds",
        "Loss needs a parcel under way, and damage a delivered one. Delay needs a delivered express parcel that was not offered by the day after its pick-up.",
        ({ state, reply }, number, { type }) => {
          const row = parcel(state, number);
          const grounds =
            type === "loss"
              ? MOVING.includes(row.status)
              : row.status === "delivered" && (type === "damage" || (row.request.service === "express" && late(row)));
          return !grounds && reply(failure("not_claimable"));
        },
      ),
      refuse(
        "claim.too-early",
        "A parcel counts as lost after 21 times 24 hours without a scan.",
        ({ state, now, reply }, number, { type }) => {
          return (
            type === "loss" &&
            now < parcel(state, number).scans.at(-1)!.at + 21 * DAY &&
            reply(failure("claim_too_early"))
          );
        },
      ),
      refuse(
        "claim.too-late",
        "Damage and delay are claimed by the seventh day after delivery.",
        ({ state, now, reply }, number, { type }) => {
          const deliveredAt = firstScan(parcel(state, number), "handed_over", "collected");
          return type !== "loss" && now >= endOfDay(deliveredAt, 7) && reply(failure("claim_too_late"));
        },
      ),
      rule(
        "claim.paid",
        "Delay pays the express fee, and damage the amount up to the cover. Loss pays that and all that was billed, and writes the parcel off.",
        ({ state, fresh, reply }, number, claim) => {
          const row = parcel(state, number);
          const lost = claim.type === "loss";
          const due = claim.type === "delay" ? EXPRESS_CENTS : Math.min(cents(claim.amount), cover(row.request));
          const claimNumber = fresh("claim", { example: (serial) => `CLM-${digits(serial, 7)}` });
          return reply(
            {
              claimNumber,
              trackingNumber: number,
              type: claim.type,
              payout: euros(due + (lost ? row.billedCents : 0)),
            },
            saved(state, { ...row, status: lost ? "lost" : row.status, claimed: [...row.claimed, claim.type] }),
          );
        },
      ),
    ],
    track: [
      knownParcel(),
      rule("track.shown", "Tracking shows the status and every scan.", ({ state, reply }, number) => {
        const { status, returning, scans } = parcel(state, number);
        return reply({ status, returning, scans: scans.map(({ code, at }) => ({ code, at: timestamp(at) })) });
      }),
    ],
    listShipments: [
      refuse(
        "list.invalid-cursor",
        "A cursor is one of the account's shipments, in any status.",
        ({ state, reply }, { account, startingAfter }) => {
          return (
            startingAfter !== undefined &&
            findShipment(state, startingAfter)?.request.account !== account &&
            reply(failure("invalid_cursor"))
          );
        },
      ),
      rule(
        "list.page",
        "A page holds the matching shipments after the cursor, newest first.",
        ({ state, reply }, { account, status, limit = 20, startingAfter }) => {
          const newestFirst = state.shipments.toReversed();
          const rows = newestFirst
            .slice(newestFirst.findIndex((row) => row.id === startingAfter) + 1)
            .filter((row) => row.request.account === account && (status === undefined || row.status === status));
          return reply({ data: rows.slice(0, limit).map(shown), hasMore: rows.length > limit });
        },
      ),
    ],
  },
});
