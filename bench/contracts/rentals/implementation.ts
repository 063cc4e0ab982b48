import type { Factory } from "assay-contracts";
import { roundTrip, withLock } from "../planted.js";
import type { faults } from "./faults.js";
import type { Customer, Group, Implementation, Rental, Vehicle } from "./generated/rentals/index.js";

type Car = { data: Vehicle; sinceService: number };
type Account = { data: Customer; trusted: boolean; active: Set<Agreement> };
type Pool = {
  daily: number;
  deposit: number;
  cars: Map<string, Car>;
  calendar: Map<Agreement, [from: number, to: number]>;
};
type Agreement = {
  data: Rental;
  account: Account;
  pool: Pool;
  car?: Car;
  daily: number;
  days: number;
  kmLeft: number;
  claimsUntil: number;
  late: boolean;
};

const DAY_MS = 86_400_000;

export const create =
  (fault?: keyof typeof faults): Factory<Implementation> =>
  ({ clock }) => {
    const has = (name: keyof typeof faults): boolean => fault === name;
    const pools: Record<Group, Pool> = {
      car: { daily: 4500, deposit: 20_000, cars: new Map(), calendar: new Map() },
      van: { daily: 7900, deposit: 50_000, cars: new Map(), calendar: new Map() },
    };
    const accounts = new Map<string, Account>();
    const agreements = new Map<string, Agreement>();
    let serial = 1000;

    const findCar = (plate: string): Car | undefined => pools.car.cars.get(plate) ?? pools.van.cars.get(plate);
    function release(agreement: Agreement): void {
      agreement.account.active.delete(agreement);
      agreement.pool.calendar.delete(agreement);
    }
    function sweep(): void {
      const cutoff = clock() - 7_200_000;
      for (const agreement of agreements.values()) {
        const { data } = agreement;
        if (data.status !== "reserved") continue;
        if (has("no-show-a-moment-late") ? data.startsAt >= cutoff : data.startsAt > cutoff) continue;
        data.status = "no-show";
        if (has("no-show-blocks-calendar")) agreement.account.active.delete(agreement);
        else release(agreement);
      }
    }
    function load(id: string): Agreement | undefined {
      sweep();
      return agreements.get(id);
    }
    function spare(pool: Pool, from: number, to: number, except?: Agreement): number {
      let count = 0;
      for (const { data } of pool.cars.values())
        if (data.status !== "workshop" || has("workshop-counts-as-stock")) count++;
      for (const [agreement, [begins, ends]] of pool.calendar) {
        if (agreement === except || begins >= to) continue;
        if (has("back-to-back-clash") ? ends >= from : ends > from) count--;
      }
      return count;
    }
    function handOver(agreement: Agreement, car: Car): void {
      car.data.status = "out";
      agreement.car = car;
      agreement.data.plate = car.data.plate;
    }
    /** Returns the distance since the last reading. */
    function takeBack(car: Car, reading: number, status: Vehicle["status"]): number {
      const km = reading - car.data.odometer;
      car.sinceService += km;
      car.data.odometer = reading;
      car.data.status = status;
      return km;
    }

    const desk: Implementation = {
      addVehicle(plate, group, odometer) {
        if (has("plate-unique-per-group") ? pools[group].cars.has(plate) : findCar(plate))
          return { error: "duplicate" };
        const data: Vehicle = { plate, group, odometer, status: "ready" };
        pools[group].cars.set(plate, { data, sinceService: 0 });
        return data;
      },
      setRate(group, daily) {
        pools[group].daily = daily;
        return daily;
      },
      register(age) {
        const data = { id: `C${++serial}`, age, owes: 0 };
        accounts.set(data.id, { data, trusted: false, active: new Set() });
        return data;
      },
      async reserve(customer, group, startsAt, days) {
        sweep();
        const account = accounts.get(customer);
        if (!account) return { error: "unknown" };
        if (account.data.owes) return { error: "in-debt" };
        if (group === "van" && account.data.age <= (has("van-needs-26") ? 25 : 24)) return { error: "too-young" };
        const lead = startsAt - clock();
        if ((lead < 0 && !has("past-start-accepted")) || lead > 90 * DAY_MS) return { error: "bad-start" };
        let held = 0;
        for (const { data } of account.active) if (data.status === "reserved" || !has("limit-forgets-out")) held++;
        if (held > 1) return { error: "too-many" };
        const pool = pools[group];
        const dueAt = startsAt + DAY_MS * days;
        if (spare(pool, startsAt, dueAt) < 1) return { error: "sold-out" };
        await roundTrip();
        let rent = 0;
        for (let day = 1; day <= days; day++)
          if (day % 7 !== 0 || (has("seventh-day-charged") && day === days)) rent += pool.daily;
        const data: Rental = {
          id: `R${++serial}`,
          customer,
          group,
          status: "reserved",
          startsAt,
          dueAt,
          plate: null,
          rent,
          deposit: account.trusted ? pool.deposit / 2 : pool.deposit,
          fees: 0,
          refund: 0,
        };
        const agreement = {
          data,
          account,
          pool,
          daily: pool.daily,
          days,
          kmLeft: days * 200,
          claimsUntil: 0,
          late: false,
        };
        agreements.set(data.id, agreement);
        account.active.add(agreement);
        pool.calendar.set(agreement, [startsAt, dueAt]);
        return data;
      },
      cancel(id) {
        const agreement = load(id);
        if (!agreement) return { error: "unknown" };
        const { data, account, pool } = agreement;
        if (data.status !== "reserved") return { error: "wrong-status" };
        const freeUntil = data.startsAt - DAY_MS;
        if (has("day-ahead-is-late") ? clock() >= freeUntil : clock() > freeUntil)
          data.fees = has("cancel-fee-at-new-rate") ? pool.daily : agreement.daily;
        account.data.owes += data.fees;
        data.status = "cancelled";
        release(agreement);
        return data;
      },
      async pickUp(id, plate, deposit) {
        const agreement = load(id);
        if (!agreement) return { error: "unknown" };
        const { data, account, pool } = agreement;
        if (data.status !== "reserved") return { error: "wrong-status" };
        if (data.startsAt > clock()) return { error: "too-early" };
        if (account.data.owes && !has("pick-up-ignores-debt")) return { error: "in-debt" };
        const car = pool.cars.get(plate);
        const onLot = car?.data.status === "ready" || (car?.data.status === "returned" && has("uninspected-goes-out"));
        if (!car || !onLot) return { error: "unavailable" };
        if (deposit !== data.deposit) return { error: "wrong-amount" };
        await roundTrip();
        handOver(agreement, car);
        data.status = "out";
        return data;
      },
      extend(id, days) {
        const agreement = load(id);
        if (!agreement) return { error: "unknown" };
        const { data, pool } = agreement;
        if (data.status !== "out") return { error: "wrong-status" };
        if (data.dueAt < clock()) return { error: "overdue" };
        if (agreement.days + days >= (has("fortnight-refused") ? 14 : 15)) return { error: "too-long" };
        const until = data.dueAt + DAY_MS * days;
        if (spare(pool, data.dueAt, until, agreement) < 1) return { error: "sold-out" };
        agreement.days += days;
        data.dueAt = until;
        data.rent += days * (has("extension-at-old-rate") ? agreement.daily : pool.daily);
        if (!has("allowance-not-extended")) agreement.kmLeft += days * 200;
        if (!has("extension-not-in-calendar")) pool.calendar.set(agreement, [data.startsAt, until]);
        return data;
      },
      swap(id, odometer, replacement) {
        const agreement = load(id);
        if (!agreement) return { error: "unknown" };
        const { data, car, pool } = agreement;
        if (data.status !== "out" || !car) return { error: "wrong-status" };
        if (car.data.odometer > odometer) return { error: "bad-reading" };
        const other = has("swap-any-group") ? findCar(replacement) : pool.cars.get(replacement);
        if (other?.data.status !== "ready") return { error: "unavailable" };
        const km = takeBack(car, odometer, "workshop");
        if (!has("swap-forgets-distance")) agreement.kmLeft -= km;
        handOver(agreement, other);
        return data;
      },
      dropOff(id, odometer, fuel) {
        const agreement = load(id);
        if (!agreement) return { error: "unknown" };
        const { data, car } = agreement;
        if (data.status !== "out" || !car) return { error: "wrong-status" };
        if (car.data.odometer > odometer) return { error: "bad-reading" };
        agreement.kmLeft -= takeBack(car, odometer, "returned");
        data.fees = 7200 - 900 * fuel;
        if (agreement.kmLeft < 0) data.fees -= 25 * agreement.kmLeft;
        const graceEnds = data.dueAt + 1_800_000;
        agreement.late = has("grace-ends-early") ? clock() >= graceEnds : clock() > graceEnds;
        if (agreement.late) data.fees -= Math.floor((data.dueAt - clock()) / DAY_MS) * agreement.daily * 2;
        agreement.claimsUntil = clock() + 2 * DAY_MS;
        data.status = "returned";
        release(agreement);
        return data;
      },
      async inspect(id, damage) {
        const agreement = load(id);
        if (!agreement) return { error: "unknown" };
        const { data, car, account, pool } = agreement;
        if (data.status !== "returned" || !car) return { error: "wrong-status" };
        const cap = has("damage-cap-ignores-discount") ? pool.deposit : data.deposit;
        const claimable = clock() <= agreement.claimsUntil;
        await roundTrip();
        if (claimable) data.fees += damage > cap ? cap : damage;
        const bill = data.rent + data.fees;
        if (bill <= data.deposit) data.refund = data.deposit - bill;
        else if (has("shortfall-replaces-debt")) account.data.owes = bill - data.deposit;
        else account.data.owes += bill - data.deposit;
        if (!damage && (!agreement.late || has("late-return-earns-trust"))) account.trusted = true;
        const worn = has("service-at-5001") ? car.sinceService > 5000 : car.sinceService >= 5000;
        car.data.status = damage || worn ? "workshop" : "ready";
        data.status = "closed";
        return data;
      },
      service(plate) {
        const car = findCar(plate);
        if (!car) return { error: "unknown" };
        if (car.data.status !== "workshop") return { error: "wrong-status" };
        if (!has("service-keeps-counter")) car.sinceService = 0;
        car.data.status = "ready";
        return car.data;
      },
      async pay(customer, amount) {
        const data = accounts.get(customer)?.data;
        if (!data) return { error: "unknown" };
        const rest = data.owes - amount;
        if (amount < 1 || rest < 0) return { error: "wrong-amount" };
        await roundTrip();
        data.owes = rest;
        return data;
      },
      getRental: (id) => load(id)?.data ?? { error: "unknown" },
      getCustomer: (id) => accounts.get(id)?.data ?? { error: "unknown" },
      listFleet() {
        const cars = [...pools.car.cars.values(), ...pools.van.cars.values()].map(({ data }) => data);
        return has("fleet-unsorted")
          ? cars
          : cars.sort((a, b) => Number(a.plate > b.plate) - Number(a.plate < b.plate));
      },
    };
    return withLock(desk, {
      reserve: has("reserve-locks-customer") && ((customer) => customer),
      pickUp: has("pick-up-locks-rental") && ((id) => id),
      inspect: has("inspect-unlocked"),
      pay: has("pay-unlocked"),
    });
  };
