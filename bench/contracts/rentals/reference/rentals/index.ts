// A rental desk. The server chooses ids, arguments are positional, a refusal is a reply, and money is in cents.
import { defineReference, refuse, rule, type Rule } from "assay-contracts";
import type { Customer, Group, Implementation, Refusal, Rental, Vehicle } from "../../generated/rentals/index.js";

type Unit = Vehicle & { servicedAt: number };
type Row = Rental & { rate: number; driven: number; returnedAt: number | null; clean: boolean };
type State = { rates: Record<Group, number>; fleet: Unit[]; customers: Customer[]; rentals: Row[] };

const HOUR = 3_600_000;
const DAY = 24 * HOUR;
const DEPOSITS: Record<Group, number> = { car: 20_000, van: 50_000 };

const no = (error: Refusal["error"]): Refusal => ({ error });
const unitOf = (state: State, plate: string | null): Unit | undefined =>
  state.fleet.find((unit) => unit.plate === plate);
const customerOf = (state: State, id: string): Customer | undefined => state.customers.find((each) => each.id === id);
const rowOf = (state: State, id: string): Row | undefined => state.rentals.find((row) => row.id === id);
const statusOf = (row: Row, now: number): Rental["status"] =>
  row.status === "reserved" && now >= row.startsAt + 2 * HOUR ? "no-show" : row.status;
const open = (state: State, now: number): Row[] =>
  state.rentals.filter((row) => ["reserved", "out"].includes(statusOf(row, now)));
const shownUnit = ({ servicedAt, ...vehicle }: Unit): Vehicle => vehicle;

function shown(row: Row, now: number): Rental {
  const { rate, driven, returnedAt, clean, ...rental } = row;
  return { ...rental, status: statusOf(row, now) };
}

/** Each open rental that overlaps the period counts against one vehicle of the group. */
function soldOut(state: State, now: number, group: Group, from: number, to: number): boolean {
  const rivals = open(state, now).filter((row) => row.group === group && row.startsAt < to && from < row.dueAt);
  return rivals.length >= state.fleet.filter((unit) => unit.group === group && unit.status !== "workshop").length;
}

function canTake(state: State, id: string, plate: string): boolean {
  const unit = unitOf(state, plate);
  return unit?.status === "ready" && unit.group === rowOf(state, id)!.group;
}

const withUnit = (state: State, plate: string | null, change: Partial<Unit>): State => ({
  ...state,
  fleet: state.fleet.map((unit) => (unit.plate === plate ? { ...unit, ...change } : unit)),
});
const billed = (state: State, id: string, amount: number): State => ({
  ...state,
  customers: state.customers.map((each) => (each.id === id ? { ...each, owes: each.owes + amount } : each)),
});

function changed(state: State, now: number, id: string, change: Partial<Row>): [Rental, State] {
  const next = { ...rowOf(state, id)!, ...change };
  return [shown(next, now), { ...state, rentals: state.rentals.map((row) => (row.id === id ? next : row)) }];
}

function settled(state: State, now: number, id: string, damage: number): [Rental, State] {
  const row = rowOf(state, id)!;
  const unit = unitOf(state, row.plate)!;
  const charged = now - row.returnedAt! <= 2 * DAY ? Math.min(damage, row.deposit) : 0;
  const fees = row.fees + charged;
  const left = row.deposit - row.rent - fees;
  const status = damage > 0 || unit.odometer - unit.servicedAt >= 5000 ? "workshop" : "ready";
  const next = billed(withUnit(state, row.plate, { status }), row.customer, Math.max(0, -left));
  return changed(next, now, id, {
    status: "closed",
    fees,
    refund: Math.max(0, left),
    clean: row.clean && damage === 0,
  });
}

const needs = <Rest extends unknown[], Reply>(
  operation: string,
  status: Rental["status"],
): Rule<State, [id: string, ...Rest], Reply | Refusal> =>
  refuse(
    `${operation}.not-${status}`,
    `The rental must exist and be ${status}.`,
    ({ state, now, reply }, id, ..._rest) => {
      const row = rowOf(state, id);
      return row ? statusOf(row, now) !== status && reply(no("wrong-status")) : reply(no("unknown"));
    },
  );

export default defineReference<Implementation, State>({
  initial: { rates: { car: 4500, van: 7900 }, fleet: [], customers: [], rentals: [] },
  operations: {
    addVehicle: [
      refuse(
        "add.duplicate",
        "A plate is used once.",
        ({ state, reply }, plate) => unitOf(state, plate) && reply(no("duplicate")),
      ),
      rule(
        "add.added",
        "A new vehicle is ready, and counts as just serviced.",
        ({ state, reply }, plate, group, odometer) => {
          const unit: Unit = { plate, group, odometer, status: "ready", servicedAt: odometer };
          return reply(shownUnit(unit), { ...state, fleet: [...state.fleet, unit] });
        },
      ),
    ],
    setRate: [
      rule("rate.set", "The rate applies to days booked from now on.", ({ state, reply }, group, daily) =>
        reply(daily, { ...state, rates: { ...state.rates, [group]: daily } }),
      ),
    ],
    register: [
      rule("register.done", "A new customer owes nothing.", ({ state, fresh, reply }, age) => {
        const customer = { id: fresh("customer"), age, owes: 0 };
        return reply(customer, { ...state, customers: [...state.customers, customer] });
      }),
    ],
    reserve: [
      refuse(
        "reserve.unknown",
        "The customer must be registered.",
        ({ state, reply }, id) => !customerOf(state, id) && reply(no("unknown")),
      ),
      refuse(
        "reserve.in-debt",
        "A debt is paid first.",
        ({ state, reply }, id) => customerOf(state, id)!.owes > 0 && reply(no("in-debt")),
      ),
      refuse(
        "reserve.too-young",
        "A van's driver is 25 or older.",
        ({ state, reply }, id, group) => group === "van" && customerOf(state, id)!.age < 25 && reply(no("too-young")),
      ),
      refuse(
        "reserve.bad-start",
        "A rental starts now or within 90 days.",
        ({ now, reply }, _id, _group, startsAt) =>
          (startsAt < now || startsAt > now + 90 * DAY) && reply(no("bad-start")),
      ),
      refuse(
        "reserve.too-many",
        "A customer has at most two rentals reserved or out.",
        ({ state, now, reply }, id) =>
          open(state, now).filter((row) => row.customer === id).length >= 2 && reply(no("too-many")),
      ),
      refuse(
        "reserve.sold-out",
        "A vehicle outside the workshop must be left for the period.",
        ({ state, now, reply }, _id, group, startsAt, days) =>
          soldOut(state, now, group, startsAt, startsAt + days * DAY) && reply(no("sold-out")),
      ),
      rule(
        "reserve.reserved",
        "Every seventh day is free, and the deposit is halved after a punctual, undamaged rental.",
        ({ state, now, fresh, reply }, customer, group, startsAt, days) => {
          const rate = state.rates[group];
          const trusted = state.rentals.some(
            (row) => row.customer === customer && row.status === "closed" && row.clean,
          );
          const row: Row = {
            id: fresh("rental"),
            customer,
            group,
            status: "reserved",
            startsAt,
            dueAt: startsAt + days * DAY,
            plate: null,
            rent: rate * (days - Math.floor(days / 7)),
            deposit: DEPOSITS[group] / (trusted ? 2 : 1),
            fees: 0,
            refund: 0,
            rate,
            driven: 0,
            returnedAt: null,
            clean: true,
          };
          return reply(shown(row, now), { ...state, rentals: [...state.rentals, row] });
        },
      ),
    ],
    cancel: [
      needs("cancel", "reserved"),
      rule(
        "cancel.free",
        "A day or more ahead, cancelling is free.",
        ({ state, now, reply }, id) =>
          rowOf(state, id)!.startsAt - now >= DAY && reply(...changed(state, now, id, { status: "cancelled" })),
      ),
      rule("cancel.late", "Later, the customer owes a day at the reserved rate.", ({ state, now, reply }, id) => {
        const { customer, rate } = rowOf(state, id)!;
        return reply(...changed(billed(state, customer, rate), now, id, { status: "cancelled", fees: rate }));
      }),
    ],
    pickUp: [
      needs("pick-up", "reserved"),
      refuse(
        "pick-up.too-early",
        "Nothing leaves before the start.",
        ({ state, now, reply }, id) => now < rowOf(state, id)!.startsAt && reply(no("too-early")),
      ),
      refuse(
        "pick-up.in-debt",
        "A debt is paid first.",
        ({ state, reply }, id) => customerOf(state, rowOf(state, id)!.customer)!.owes > 0 && reply(no("in-debt")),
      ),
      refuse(
        "pick-up.unavailable",
        "The vehicle must be ready, and of the reserved group.",
        ({ state, reply }, id, plate) => !canTake(state, id, plate) && reply(no("unavailable")),
      ),
      refuse(
        "pick-up.wrong-amount",
        "The deposit is the one quoted.",
        ({ state, reply }, id, _plate, deposit) => deposit !== rowOf(state, id)!.deposit && reply(no("wrong-amount")),
      ),
      rule("pick-up.out", "The vehicle goes out.", ({ state, now, reply }, id, plate) =>
        reply(...changed(withUnit(state, plate, { status: "out" }), now, id, { status: "out", plate })),
      ),
    ],
    extend: [
      needs("extend", "out"),
      refuse(
        "extend.overdue",
        "An overdue rental is not extended.",
        ({ state, now, reply }, id) => now > rowOf(state, id)!.dueAt && reply(no("overdue")),
      ),
      refuse("extend.too-long", "A rental lasts at most 14 days in all.", ({ state, reply }, id, days) => {
        const { startsAt, dueAt } = rowOf(state, id)!;
        return (dueAt - startsAt) / DAY + days > 14 && reply(no("too-long"));
      }),
      refuse("extend.sold-out", "A vehicle must be left for the added days.", ({ state, now, reply }, id, days) => {
        const { group, dueAt } = rowOf(state, id)!;
        return soldOut(state, now, group, dueAt, dueAt + days * DAY) && reply(no("sold-out"));
      }),
      rule("extend.extended", "Each added day costs the present rate.", ({ state, now, reply }, id, days) => {
        const { group, dueAt, rent } = rowOf(state, id)!;
        return reply(...changed(state, now, id, { dueAt: dueAt + days * DAY, rent: rent + days * state.rates[group] }));
      }),
    ],
    swap: [
      needs("swap", "out"),
      refuse(
        "swap.bad-reading",
        "An odometer does not run backwards.",
        ({ state, reply }, id, odometer) =>
          odometer < unitOf(state, rowOf(state, id)!.plate)!.odometer && reply(no("bad-reading")),
      ),
      refuse(
        "swap.unavailable",
        "The replacement must be ready, and of the same group.",
        ({ state, reply }, id, _odometer, plate) => !canTake(state, id, plate) && reply(no("unavailable")),
      ),
      rule(
        "swap.swapped",
        "The old vehicle goes to the workshop, and its distance still counts.",
        ({ state, now, reply }, id, odometer, plate) => {
          const row = rowOf(state, id)!;
          const driven = row.driven + odometer - unitOf(state, row.plate)!.odometer;
          const next = withUnit(withUnit(state, row.plate, { status: "workshop", odometer }), plate, { status: "out" });
          return reply(...changed(next, now, id, { plate, driven }));
        },
      ),
    ],
    dropOff: [
      needs("drop-off", "out"),
      refuse(
        "drop-off.bad-reading",
        "An odometer does not run backwards.",
        ({ state, reply }, id, odometer) =>
          odometer < unitOf(state, rowOf(state, id)!.plate)!.odometer && reply(no("bad-reading")),
      ),
      rule(
        "drop-off.returned",
        "Fees are due for fuel, for distance over 200 km a day and, after half an hour's grace, for each late day begun.",
        ({ state, now, reply }, id, odometer, fuel) => {
          const row = rowOf(state, id)!;
          const lateDays = now - row.dueAt > HOUR / 2 ? Math.ceil((now - row.dueAt) / DAY) : 0;
          const driven = row.driven + odometer - unitOf(state, row.plate)!.odometer;
          const excess = Math.max(0, driven - (200 * (row.dueAt - row.startsAt)) / DAY);
          const fees = lateDays * 2 * row.rate + excess * 25 + (8 - fuel) * 900;
          const next = withUnit(state, row.plate, { status: "returned", odometer });
          return reply(
            ...changed(next, now, id, { status: "returned", fees, driven, returnedAt: now, clean: lateDays === 0 }),
          );
        },
      ),
    ],
    inspect: [
      needs("inspect", "returned"),
      rule(
        "inspect.sound",
        "The deposit pays the bill, and the rest is refunded or owed. A service is due every 5000 km.",
        ({ state, now, reply }, id, damage) => damage === 0 && reply(...settled(state, now, id, 0)),
      ),
      rule(
        "inspect.damaged",
        "Damage means the workshop. If found within two days it is charged, up to the deposit.",
        ({ state, now, reply }, id, damage) => reply(...settled(state, now, id, damage)),
      ),
    ],
    service: [
      refuse(
        "service.unknown",
        "The vehicle must exist.",
        ({ state, reply }, plate) => !unitOf(state, plate) && reply(no("unknown")),
      ),
      refuse(
        "service.not-in-workshop",
        "It must be in the workshop.",
        ({ state, reply }, plate) => unitOf(state, plate)!.status !== "workshop" && reply(no("wrong-status")),
      ),
      rule("service.done", "It is ready, and its next service is 5000 km away.", ({ state, reply }, plate) => {
        const next = withUnit(state, plate, { status: "ready", servicedAt: unitOf(state, plate)!.odometer });
        return reply(shownUnit(unitOf(next, plate)!), next);
      }),
    ],
    pay: [
      refuse(
        "pay.unknown",
        "The customer must be registered.",
        ({ state, reply }, id) => !customerOf(state, id) && reply(no("unknown")),
      ),
      refuse(
        "pay.wrong-amount",
        "A payment is some or all of the debt.",
        ({ state, reply }, id, amount) =>
          (amount === 0 || amount > customerOf(state, id)!.owes) && reply(no("wrong-amount")),
      ),
      rule("pay.paid", "The debt falls by the amount.", ({ state, reply }, id, amount) => {
        const next = billed(state, id, -amount);
        return reply(customerOf(next, id)!, next);
      }),
    ],
    getRental: [
      refuse(
        "rental.unknown",
        "The rental must exist.",
        ({ state, reply }, id) => !rowOf(state, id) && reply(no("unknown")),
      ),
      rule("rental.found", "A reservation is a no-show from two hours after its start.", ({ state, now, reply }, id) =>
        reply(shown(rowOf(state, id)!, now)),
      ),
    ],
    getCustomer: [
      refuse(
        "customer.unknown",
        "The customer must be registered.",
        ({ state, reply }, id) => !customerOf(state, id) && reply(no("unknown")),
      ),
      rule("customer.found", "A customer is shown with their debt.", ({ state, reply }, id) =>
        reply(customerOf(state, id)!),
      ),
    ],
    listFleet: [
      rule("fleet.listed", "Vehicles are listed by plate.", ({ state, reply }) =>
        reply(state.fleet.map(shownUnit).toSorted((a, b) => (a.plate < b.plate ? -1 : 1))),
      ),
    ],
  },
});
