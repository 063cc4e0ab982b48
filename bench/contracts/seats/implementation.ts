import type { Factory } from "assay-contracts";
import { roundTrip, withLock } from "../planted.js";
import type { faults } from "./faults.js";
import type { Implementation, Reservation } from "./generated/seats/index.js";

type Claim = { state: "held" | "booked"; until: number };
type Hall = { start: number; size: number; price: number; off: boolean; claims: Map<number, Claim>; orders: Order[] };
type Order = {
  data: Reservation;
  hall: Hall;
  deadline: number;
  firstSeats: number[];
  extended: boolean;
  paid: boolean;
};

function check(condition: unknown, message: string): asserts condition {
  if (!condition) throw new Error(message);
}

export const create =
  (fault?: keyof typeof faults): Factory<Implementation> =>
  ({ clock }) => {
    const has = (name: keyof typeof faults): boolean => fault === name;
    const halls = new Map<string, Hall>();
    const orders = new Map<string, Order>();

    const sorted = (seats: number[]): number[] =>
      has("seats-sorted-as-text") ? [...seats].sort() : [...seats].sort((a, b) => a - b);
    const lapsed = (order: Order): boolean => order.data.status === "held" && order.deadline <= clock();
    function seatState(hall: Hall, seat: number): "free" | "held" | "booked" {
      const claim = hall.claims.get(seat);
      return claim && claim.until > clock() ? claim.state : "free";
    }
    function claimSeats({ hall, data }: Order, state: Claim["state"], until: number): void {
      for (const seat of data.seats) hall.claims.set(seat, { state, until });
    }
    function find(id: string, status: "held" | "booked"): Order {
      const order = orders.get(id);
      check(order?.data.status === status && !lapsed(order), `no ${status} reservation ${id}`);
      return order;
    }
    function findHall(id: string): Hall {
      const hall = halls.get(id);
      check(hall, `no show ${id}`);
      return hall;
    }
    function update(order: Order, fields: Partial<Reservation>): Reservation {
      order.data.version++;
      return Object.assign(order.data, fields);
    }
    function end(order: Order, refunded: number): Reservation {
      for (const seat of has("cancel-frees-first-seats") ? order.firstSeats : order.data.seats)
        order.hall.claims.delete(seat);
      return update(order, { status: "cancelled", refunded });
    }

    const boxOffice: Implementation = {
      createShow({ id, startsAt, capacity, price }) {
        check(!halls.has(id) || has("show-overwritten"), "the show exists");
        const start = new Date(startsAt).getTime();
        check(start > clock() && start <= clock() + 31_536_000_000, "bad start");
        halls.set(id, { start, size: capacity, price, off: false, claims: new Map(), orders: [] });
        return null;
      },
      setPrice({ show, price }) {
        findHall(show).price = price;
        return null;
      },
      async hold({ id, show, customer, seats }) {
        const hall = findHall(show);
        check(!orders.has(id), "the id is used");
        check((!hall.off || has("cancelled-show-sells")) && clock() < hall.start, "not on sale");
        check(Math.max(...seats) <= (has("last-seat-unsold") ? hall.size - 1 : hall.size), "no such seat");
        let count = 0;
        for (const order of hall.orders) {
          if (order.data.customer !== customer || order.data.status === "cancelled") continue;
          if (lapsed(order) && !has("limit-counts-expired")) continue;
          if (!(order.paid && has("limit-forgets-bookings"))) count += order.data.seats.length;
        }
        check(count + seats.length <= (has("fifth-seat") ? 5 : 4), "too many seats");
        const deadline = Math.min(hall.start, clock() + 600_000);
        for (const seat of seats) {
          check(seatState(hall, seat) === "free", "taken");
          if (has("refused-hold-keeps-seats")) hall.claims.set(seat, { state: "held", until: deadline });
        }
        await roundTrip();
        const data: Reservation = {
          id,
          showId: show,
          customer,
          seats: sorted(seats),
          admitted: [],
          status: "held",
          version: 1,
          refunded: 0,
          total: 150 + seats.length * hall.price,
          heldUntil: new Date(deadline).toISOString(),
        };
        const order = { data, hall, deadline, firstSeats: seats, extended: false, paid: false };
        claimSeats(order, "held", deadline);
        hall.orders.push(order);
        orders.set(id, order);
        return data;
      },
      extend({ reservation }) {
        const order = find(reservation, "held");
        check(!order.extended, "already extended");
        order.extended = true;
        order.deadline += 300_000;
        if (order.deadline > order.hall.start && !has("extension-past-start")) order.deadline = order.hall.start;
        if (!has("extension-not-on-seats")) claimSeats(order, "held", order.deadline);
        return update(order, { heldUntil: new Date(order.deadline).toISOString() });
      },
      async confirm({ reservation, paid }) {
        const order = orders.get(reservation);
        check(order?.data.status === "held", "not held");
        check(has("confirm-at-deadline") ? clock() <= order.deadline : clock() < order.deadline, "expired");
        const due = has("confirm-at-new-price") ? 150 + order.data.seats.length * order.hall.price : order.data.total;
        check(has("overpayment-accepted") ? paid >= due : paid === due, "wrong sum");
        await roundTrip();
        order.paid = true;
        claimSeats(order, "booked", has("booked-seats-expire") ? order.deadline : Infinity);
        return update(order, { status: "booked" });
      },
      async changeSeat({ booking, from, to, ifVersion }) {
        const order = find(booking, "booked");
        const { data, hall } = order;
        check(data.version === ifVersion, "stale");
        check(
          data.seats.includes(from) && (!data.admitted.includes(from) || has("change-used-seat")),
          "not their seat",
        );
        const target = seatState(hall, to);
        check(
          to <= hall.size && (has("change-onto-held-seat") ? target !== "booked" : target === "free"),
          "unavailable",
        );
        await roundTrip();
        if (!has("changed-seat-not-freed")) hall.claims.delete(from);
        hall.claims.set(to, { state: "booked", until: Infinity });
        return update(order, { seats: sorted([to, ...data.seats.filter((seat) => seat !== from)]) });
      },
      cancel({ reservation }) {
        if (!orders.get(reservation)?.paid) return end(find(reservation, "held"), 0);
        const order = find(reservation, "booked");
        const { data, hall } = order;
        check(
          data.admitted.length < (has("cancel-partly-admitted") ? data.seats.length : 1) && clock() < hall.start,
          "too late",
        );
        const tickets = has("refund-at-new-price") ? hall.price * data.seats.length : data.total - 150;
        const cutoff = hall.start - 86_400_000;
        if (has("day-ahead-is-late") ? clock() < cutoff : clock() <= cutoff) return end(order, tickets);
        return end(order, has("half-rounds-up") ? Math.round(tickets / 2) : Math.trunc(tickets / 2));
      },
      async admit({ ticket, seat }) {
        const order = find(ticket, "booked");
        const opens = order.hall.start - 3_600_000;
        check(
          (has("doors-open-late") ? clock() > opens : clock() >= opens) && clock() < opens + 5_400_000,
          "doors shut",
        );
        check(order.data.seats.includes(seat) && !order.data.admitted.includes(seat), "no entry");
        await roundTrip();
        return update(order, { admitted: sorted([seat, ...order.data.admitted]) });
      },
      cancelShow({ show }) {
        const hall = findHall(show);
        check(!hall.off, "already cancelled");
        hall.off = true;
        let paidOut = 0;
        for (const order of hall.orders) {
          if (order.data.status === "booked" || (order.paid && has("call-off-refunds-twice")))
            paidOut += end(order, order.data.total).refunded;
          else if (order.data.status === "held" && !lapsed(order) && !has("call-off-leaves-holds")) end(order, 0);
        }
        return paidOut;
      },
      getReservation({ id }) {
        const order = orders.get(id);
        if (!order) return null;
        return lapsed(order) ? { ...order.data, status: "expired" } : order.data;
      },
      seatMap({ show }) {
        const hall = findHall(show);
        return [...Array(hall.size).keys()].map((index) => seatState(hall, index + 1));
      },
    };
    return withLock(boxOffice, {
      hold: has("hold-locks-customer") && (({ customer }) => customer),
      changeSeat: has("change-locks-booking") && (({ booking }) => booking),
      admit: has("admit-unlocked"),
      confirm: has("confirm-unlocked"),
    });
  };
