// Seat booking. The client chooses ids, a call takes one object, a refusal is a throw, and times are ISO strings.
import { defineReference, refuse, rule } from "assay-contracts";
import type { Implementation, Reservation } from "../../generated/seats/index.js";

type Show = { startsAt: string; capacity: number; price: number; cancelled: boolean };
type Row = Omit<Reservation, "total"> & { price: number; extended: boolean };
type State = { shows: Record<string, Show>; reservations: Record<string, Row> };

const MINUTE = 60_000;
const DAY = 24 * 60 * MINUTE;
const FEE = 150;
const SEATS_PER_CUSTOMER = 4;

const iso = (ms: number) => new Date(ms).toISOString();
const own = <Value>(map: Record<string, Value>, key: string) => (Object.hasOwn(map, key) ? map[key] : undefined);
const start = (state: State, show: string) => Date.parse(state.shows[show]!.startsAt);
const total = (row: Row) => row.price * row.seats.length + FEE;
const status = (row: Row, now: number) =>
  row.status === "held" && now >= Date.parse(row.heldUntil) ? "expired" : row.status;
const statusOf = (state: State, id: string, now: number) => {
  const row = own(state.reservations, id);
  return row && status(row, now);
};
const rowsOf = (state: State, show: string) => Object.values(state.reservations).filter((row) => row.showId === show);
const occupying = (state: State, show: string, now: number) =>
  rowsOf(state, show).filter((row) => ["held", "booked"].includes(status(row, now)));
const occupant = (state: State, show: string, seat: number, now: number) =>
  occupying(state, show, now).find((row) => row.seats.includes(seat));
const ascending = (seats: number[]) => seats.toSorted((a, b) => a - b);
const save = (state: State, row: Row): State => ({ ...state, reservations: { ...state.reservations, [row.id]: row } });
const saveShow = (state: State, id: string, show: Show): State => ({ ...state, shows: { ...state.shows, [id]: show } });

function shown(row: Row, now: number): Reservation {
  const { price, extended, ...rest } = row;
  return { ...rest, status: status(row, now), total: total(row) };
}

/** The reply and next state of a change to a reservation. Each change raises its version. */
function changed(state: State, now: number, id: string, change: Partial<Row>): [Reservation, State] {
  const before = state.reservations[id]!;
  const row = { ...before, ...change, version: before.version + 1 };
  return [shown(row, now), save(state, row)];
}

export default defineReference<Implementation, State>({
  initial: { shows: {}, reservations: {} },
  operations: {
    createShow: [
      refuse(
        "show.exists",
        "A show's id is used once.",
        ({ state, throws }, { id }) => own(state.shows, id) && throws(),
      ),
      rule("show.created", "A show starts within the coming year.", ({ state, now, reply }, { id, ...show }) => {
        const lead = Date.parse(show.startsAt) - now;
        return lead > 0 && lead <= 365 * DAY && reply(null, saveShow(state, id, { ...show, cancelled: false }));
      }),
      refuse("show.bad-start", "No other start is accepted.", ({ throws }) => throws()),
    ],
    setPrice: [
      refuse(
        "price.no-show",
        "A price needs a show.",
        ({ state, throws }, { show }) => !own(state.shows, show) && throws(),
      ),
      rule("price.set", "The price applies to later holds only.", ({ state, reply }, { show, price }) =>
        reply(null, saveShow(state, show, { ...state.shows[show]!, price })),
      ),
    ],
    hold: [
      refuse(
        "hold.id-used",
        "A reservation's id is used once.",
        ({ state, throws }, { id }) => own(state.reservations, id) && throws(),
      ),
      refuse(
        "hold.no-show",
        "The show must exist, and not be cancelled.",
        ({ state, throws }, { show }) => own(state.shows, show)?.cancelled !== false && throws(),
      ),
      refuse(
        "hold.started",
        "Sales end when the show starts.",
        ({ state, now, throws }, { show }) => now >= start(state, show) && throws(),
      ),
      refuse(
        "hold.no-seat",
        "Seats are numbered up to the capacity.",
        ({ state, throws }, { show, seats }) => seats.some((seat) => seat > state.shows[show]!.capacity) && throws(),
      ),
      refuse(
        "hold.taken",
        "Every seat must be free.",
        ({ state, now, throws }, { show, seats }) => seats.some((seat) => occupant(state, show, seat, now)) && throws(),
      ),
      refuse(
        "hold.too-many",
        "A customer has at most four seats at a show.",
        ({ state, now, throws }, { show, customer, seats }) => {
          const theirs = occupying(state, show, now).filter((row) => row.customer === customer);
          return theirs.flatMap((row) => row.seats).length + seats.length > SEATS_PER_CUSTOMER && throws();
        },
      ),
      rule(
        "hold.held",
        "The seats are held for ten minutes, or until the start.",
        ({ state, now, reply }, { id, show, customer, seats }) => {
          const row: Row = {
            id,
            showId: show,
            customer,
            seats: ascending(seats),
            admitted: [],
            status: "held",
            version: 1,
            refunded: 0,
            heldUntil: iso(Math.min(now + 10 * MINUTE, start(state, show))),
            price: state.shows[show]!.price,
            extended: false,
          };
          return reply(shown(row, now), save(state, row));
        },
      ),
    ],
    extend: [
      refuse(
        "extend.not-held",
        "Only a live hold is extended.",
        ({ state, now, throws }, { reservation }) => statusOf(state, reservation, now) !== "held" && throws(),
      ),
      refuse(
        "extend.again",
        "A hold is extended once.",
        ({ state, throws }, { reservation }) => state.reservations[reservation]!.extended && throws(),
      ),
      rule(
        "extend.extended",
        "It lasts five minutes longer, or until the start.",
        ({ state, now, reply }, { reservation }) => {
          const row = state.reservations[reservation]!;
          const heldUntil = iso(Math.min(Date.parse(row.heldUntil) + 5 * MINUTE, start(state, row.showId)));
          return reply(...changed(state, now, reservation, { heldUntil, extended: true }));
        },
      ),
    ],
    confirm: [
      refuse(
        "confirm.not-held",
        "Only a live hold is confirmed.",
        ({ state, now, throws }, { reservation }) => statusOf(state, reservation, now) !== "held" && throws(),
      ),
      refuse(
        "confirm.wrong-sum",
        "The payment is the seats at their held price, and the fee.",
        ({ state, throws }, { reservation, paid }) => paid !== total(state.reservations[reservation]!) && throws(),
      ),
      rule("confirm.booked", "The seats are booked.", ({ state, now, reply }, { reservation }) =>
        reply(...changed(state, now, reservation, { status: "booked" })),
      ),
    ],
    changeSeat: [
      refuse(
        "change.not-booked",
        "Only a booking changes seats.",
        ({ state, now, throws }, { booking }) => statusOf(state, booking, now) !== "booked" && throws(),
      ),
      refuse(
        "change.stale",
        "The version must be the present one.",
        ({ state, throws }, { booking, ifVersion }) => state.reservations[booking]!.version !== ifVersion && throws(),
      ),
      refuse(
        "change.not-theirs",
        "The old seat must be the booking's, and unused.",
        ({ state, throws }, { booking, from }) => {
          const { seats, admitted } = state.reservations[booking]!;
          return (!seats.includes(from) || admitted.includes(from)) && throws();
        },
      ),
      refuse(
        "change.unavailable",
        "The new seat must exist and be free.",
        ({ state, now, throws }, { booking, to }) => {
          const { showId } = state.reservations[booking]!;
          return (to > state.shows[showId]!.capacity || occupant(state, showId, to, now)) && throws();
        },
      ),
      rule(
        "change.changed",
        "The booking gives up one seat for the other.",
        ({ state, now, reply }, { booking, from, to }) => {
          const seats = ascending(state.reservations[booking]!.seats.map((seat) => (seat === from ? to : seat)));
          return reply(...changed(state, now, booking, { seats }));
        },
      ),
    ],
    cancel: [
      rule(
        "cancel.hold",
        "A live hold is given up for nothing.",
        ({ state, now, reply }, { reservation }) =>
          statusOf(state, reservation, now) === "held" &&
          reply(...changed(state, now, reservation, { status: "cancelled" })),
      ),
      refuse(
        "cancel.not-booked",
        "Anything else must be a booking.",
        ({ state, now, throws }, { reservation }) => statusOf(state, reservation, now) !== "booked" && throws(),
      ),
      refuse(
        "cancel.too-late",
        "It is too late once anyone is admitted, or the show starts.",
        ({ state, now, throws }, { reservation }) => {
          const row = state.reservations[reservation]!;
          return (row.admitted.length > 0 || now >= start(state, row.showId)) && throws();
        },
      ),
      rule(
        "cancel.early",
        "A day or more ahead, all but the fee is refunded.",
        ({ state, now, reply }, { reservation }) => {
          const row = state.reservations[reservation]!;
          return (
            start(state, row.showId) - now >= DAY &&
            reply(...changed(state, now, reservation, { status: "cancelled", refunded: total(row) - FEE }))
          );
        },
      ),
      rule("cancel.late", "Later, half of that is, rounded down.", ({ state, now, reply }, { reservation }) => {
        const refunded = Math.floor((total(state.reservations[reservation]!) - FEE) / 2);
        return reply(...changed(state, now, reservation, { status: "cancelled", refunded }));
      }),
    ],
    admit: [
      refuse(
        "admit.not-booked",
        "Admission needs a booking.",
        ({ state, now, throws }, { ticket }) => statusOf(state, ticket, now) !== "booked" && throws(),
      ),
      refuse(
        "admit.doors-shut",
        "Doors are open from an hour before the start until half an hour after.",
        ({ state, now, throws }, { ticket }) => {
          const late = now - start(state, state.reservations[ticket]!.showId);
          return (late < -60 * MINUTE || late >= 30 * MINUTE) && throws();
        },
      ),
      refuse(
        "admit.wrong-seat",
        "The seat must be the booking's.",
        ({ state, throws }, { ticket, seat }) => !state.reservations[ticket]!.seats.includes(seat) && throws(),
      ),
      refuse(
        "admit.again",
        "A seat admits one person.",
        ({ state, throws }, { ticket, seat }) => state.reservations[ticket]!.admitted.includes(seat) && throws(),
      ),
      rule("admit.admitted", "The seat is marked as used.", ({ state, now, reply }, { ticket, seat }) =>
        reply(...changed(state, now, ticket, { admitted: ascending([...state.reservations[ticket]!.admitted, seat]) })),
      ),
    ],
    cancelShow: [
      refuse(
        "call-off.no-show",
        "The show must exist, and not be cancelled.",
        ({ state, throws }, { show }) => own(state.shows, show)?.cancelled !== false && throws(),
      ),
      rule(
        "call-off.refunded",
        "Holds end, and bookings are refunded with their fee.",
        ({ state, now, reply }, { show }) => {
          let next = saveShow(state, show, { ...state.shows[show]!, cancelled: true });
          let sum = 0;
          for (const row of occupying(state, show, now)) {
            const refunded = row.status === "booked" ? total(row) : 0;
            sum += refunded;
            [, next] = changed(next, now, row.id, { status: "cancelled", refunded });
          }
          return reply(sum, next);
        },
      ),
    ],
    getReservation: [
      rule("get.found", "A hold expires at its deadline.", ({ state, now, reply }, { id }) => {
        const row = own(state.reservations, id);
        return row && reply(shown(row, now));
      }),
      refuse("get.unknown", "Any other id gives null.", ({ reply }) => reply(null)),
    ],
    seatMap: [
      refuse(
        "map.no-show",
        "A map needs a show.",
        ({ state, throws }, { show }) => !own(state.shows, show) && throws(),
      ),
      rule("map.shown", "Each seat is free, held or booked.", ({ state, now, reply }, { show }) =>
        reply(
          Array.from({ length: state.shows[show]!.capacity }, (_, index) => {
            const row = occupant(state, show, index + 1, now);
            return !row ? "free" : row.status === "held" ? "held" : "booked";
          }),
        ),
      ),
    ],
  },
});
