import type { Factory } from "assay-contracts";
import { roundTrip, withLock } from "../planted.js";
import type { faults } from "./faults.js";
import type { Allowance, Implementation, Leave, Refusal } from "./generated/leave/index.js";

type Department = { minimum: number };
type Posting = { month: string; days: number; sale: boolean };
type Worker = {
  name: string;
  home: Department;
  manages: Department | null;
  hired: string;
  /** Accrual rates, by the month in which they were set, oldest first. */
  rates: { month: string; days: number }[];
  ledger: Posting[];
  ill: Set<string>;
  /** By date: their own leave, or the one that they stand in for. */
  diary: Map<string, Booking>;
  bookings: Booking[];
};
type Booking = { data: Leave; owner: Worker; department: Department; deputy: Worker | null };

const no = (error: Refusal["error"]): Refusal => ({ error });

function addDays(date: string, days: number): string {
  const moved = new Date(date);
  moved.setUTCDate(moved.getUTCDate() + days);
  return moved.toISOString().slice(0, 10);
}

function datesIn({ from, to }: { from: string; to: string }): string[] {
  const dates: string[] = [];
  for (let date = from; date <= to; date = addDays(date, 1)) dates.push(date);
  return dates;
}

const nextMonth = (month: string): string => addDays(`${month}-28`, 4).slice(0, 7);

export const create =
  (fault?: keyof typeof faults): Factory<Implementation> =>
  ({ clock }) => {
    const has = (name: keyof typeof faults): boolean => fault === name;
    const departments = new Map<string, Department>();
    const workers = new Map<string, Worker>();
    const bookings = new Map<string, Booking>();

    const currentDate = (): string => new Date(clock()).toISOString().slice(0, 10);
    const currentMonth = (): string => currentDate().slice(0, 7);
    function isWorkday(date: string): boolean {
      const weekday = new Date(date).getUTCDay();
      return weekday !== 0 && (weekday !== 6 || has("saturday-charged"));
    }
    const cost = (worker: Worker, dates: string[]): number =>
      dates.filter((date) => isWorkday(date) && !worker.ill.has(date)).length;
    function post(worker: Worker, days: number, sale = false): void {
      worker.ledger.push({ month: currentMonth(), days, sale });
    }
    function statement(worker: Worker): Allowance {
      const total: Allowance = { available: 0, soldThisYear: 0 };
      const end = currentMonth();
      for (let month = worker.hired; month <= end; month = nextMonth(month)) {
        if (month !== worker.hired) {
          const rate = worker.rates.findLast((set) => set.month < month || has("rate-backdated"))!.days;
          total.available += rate;
          if (month.endsWith("-01")) {
            const ceiling = has("january-accrual-capped") ? 5 : 5 + rate;
            if (total.available > ceiling) total.available = ceiling;
            if (!has("sales-never-reset")) total.soldThisYear = 0;
          }
        }
        for (const posting of worker.ledger) {
          if (posting.month !== month) continue;
          total.available += posting.days;
          if (posting.sale) total.soldThisYear -= posting.days;
        }
      }
      return total;
    }
    function isBusy(worker: Worker, dates: string[]): boolean {
      const probed = has("enclosing-leave-missed") ? [dates[0]!, dates.at(-1)!] : dates;
      return probed.some((date) => worker.diary.has(date));
    }
    function present(department: Department, date: string, approving = false): Worker[] {
      return [...workers.values()].filter((worker) => {
        if (worker.ill.has(date) && !(approving && has("cover-ignores-sickness"))) return false;
        const entry = worker.diary.get(date);
        const atHome = worker.home === department;
        if (!entry) return atHome;
        if (entry.owner !== worker) return entry.department === department || (atHome && has("stand-in-on-both-rotas"));
        return atHome && entry.data.status === "pending" && !(approving && has("cover-counts-pending"));
      });
    }
    function canSpare(worker: Worker, leave: Leave, approving: boolean): boolean {
      const dates = datesIn(leave).filter(isWorkday);
      for (const date of approving && has("cover-first-day-only") ? dates.slice(0, 1) : dates) {
        const others = new Set(present(worker.home, date, approving));
        others.delete(worker);
        if (others.size < worker.home.minimum) return false;
      }
      return true;
    }
    function erase(worker: Worker | null, dates: string[]): void {
      for (const date of dates) worker?.diary.delete(date);
    }
    function close(booking: Booking, status: "rejected" | "cancelled", refund: number): Leave {
      const dates = datesIn(booking.data);
      post(booking.owner, refund);
      erase(booking.owner, dates);
      if (!(status === "rejected" && has("reject-keeps-stand-in"))) erase(booking.deputy, dates);
      booking.deputy = null;
      return Object.assign(booking.data, { status, charged: 0, standIn: null });
    }
    function toDecide(id: string, manager: string, allowOwn: boolean): Booking | Refusal {
      const booking = bookings.get(id);
      if (!booking) return no("not-found");
      if (booking.data.status !== "pending") return no("wrong-status");
      const decider = workers.get(manager);
      if (decider?.manages !== booking.department) return no("forbidden");
      return decider === booking.owner && !allowOwn ? no("forbidden") : booking;
    }
    const isClosed = ({ data }: Booking): boolean => data.status === "rejected" || data.status === "cancelled";

    const office: Implementation = {
      createTeam(team, minimum) {
        if (departments.has(team)) return no("exists");
        departments.set(team, { minimum });
        return null;
      },
      setCover(team, minimum) {
        const department = departments.get(team);
        if (!department) return no("not-found");
        department.minimum = minimum;
        return null;
      },
      hire({ id, team, role, openingDays, monthlyDays }) {
        if (workers.has(id) && !has("rehire-overwrites")) return no("exists");
        const home = departments.get(team);
        if (!home) return no("not-found");
        const month = currentMonth();
        workers.set(id, {
          name: id,
          home,
          manages: role === "manager" ? home : null,
          hired: month,
          rates: [{ month, days: monthlyDays }],
          ledger: [{ month, days: openingDays, sale: false }],
          ill: new Set(),
          diary: new Map(),
          bookings: [],
        });
        return null;
      },
      setAccrual(employee, days) {
        const worker = workers.get(employee);
        if (!worker) return no("not-found");
        worker.rates.push({ month: currentMonth(), days });
        return null;
      },
      transfer(employee, team) {
        const worker = workers.get(employee);
        const target = departments.get(team);
        if (!worker || !target) return no("not-found");
        if (worker.home === target) return no("same-team");
        const cutoff = addDays(currentDate(), has("transfer-on-last-day") ? 1 : 0);
        for (const [date, entry] of worker.diary) {
          const binding = entry.owner === worker ? entry.data.status === "approved" : !has("transfer-ignores-duty");
          if (binding && date >= cutoff) return no("clash");
        }
        for (const booking of worker.bookings)
          if (booking.data.status === "pending")
            close(booking, "cancelled", has("transfer-loses-days") ? 0 : booking.data.charged);
        worker.home = target;
        if (worker.manages && !has("old-manager-decides")) worker.manages = target;
        return null;
      },
      requestLeave(employee, from, to) {
        const owner = workers.get(employee);
        if (!owner) return no("not-found");
        const latest = addDays(currentDate(), has("horizon-exclusive") ? 179 : 180);
        if (from <= currentDate() || from > latest) return no("bad-dates");
        if (to < from || to > addDays(from, has("twenty-two-days") ? 21 : 20)) return no("bad-dates");
        const dates = datesIn({ from, to });
        if (isBusy(owner, dates)) return no("clash");
        const charged = cost(owner, dates);
        if (charged === 0) return no("no-working-days");
        const left = statement(owner).available - charged;
        if (has("last-day-unspendable") ? left <= 0 : left < 0) return no("insufficient");
        const data: Leave = {
          id: `lv-${bookings.size + 1}`,
          employee,
          from,
          to,
          status: "pending",
          charged,
          standIn: null,
        };
        const booking: Booking = { data, owner, department: owner.home, deputy: null };
        bookings.set(data.id, booking);
        owner.bookings.push(booking);
        for (const date of dates) owner.diary.set(date, booking);
        post(owner, -charged);
        return data;
      },
      async approve(leave, manager) {
        const booking = toDecide(leave, manager, has("self-approval"));
        if ("error" in booking) return booking;
        const { data, owner } = booking;
        if (has("approve-on-first-day") ? data.from < currentDate() : data.from <= currentDate()) return no("too-late");
        if (!canSpare(owner, data, true)) return no("short-staffed");
        await roundTrip();
        data.status = "approved";
        return data;
      },
      reject(leave, manager) {
        const booking = toDecide(leave, manager, false);
        return "error" in booking ? booking : close(booking, "rejected", booking.data.charged);
      },
      async cancel(leave) {
        const booking = bookings.get(leave);
        if (!booking) return no("not-found");
        if (isClosed(booking)) return no("wrong-status");
        const { data, owner } = booking;
        const date = currentDate();
        const begun = has("first-day-refunded") ? data.from < date : data.from <= date;
        if (data.status === "pending" || !begun) {
          const refund = has("cancel-refunds-sick-days") ? datesIn(data).filter(isWorkday).length : data.charged;
          await roundTrip();
          return close(booking, "cancelled", refund);
        }
        if (data.to <= date) return no("too-late");
        const rest = datesIn({ from: addDays(date, 1), to: data.to });
        const refund = cost(owner, rest);
        erase(owner, rest);
        if (!has("cut-short-keeps-stand-in")) erase(booking.deputy, rest);
        post(owner, refund);
        return Object.assign(data, { to: date, charged: data.charged - refund });
      },
      async assignStandIn(leave, standIn) {
        const booking = bookings.get(leave);
        const deputy = workers.get(standIn);
        if (!booking || !deputy) return no("not-found");
        if (isClosed(booking)) return no("wrong-status");
        if (booking.data.from <= currentDate()) return no("too-late");
        if (booking.deputy) return no("has-stand-in");
        if (deputy.home === booking.department) return no("same-team");
        const dates = datesIn(booking.data);
        if (isBusy(deputy, dates)) return no("clash");
        if (!canSpare(deputy, booking.data, false)) return no("short-staffed");
        await roundTrip();
        for (const date of dates) deputy.diary.set(date, booking);
        booking.deputy = deputy;
        return Object.assign(booking.data, { standIn });
      },
      reportSick(employee, days) {
        const worker = workers.get(employee);
        if (!worker) return no("not-found");
        const from = currentDate();
        for (const date of datesIn({ from, to: addDays(from, has("sick-day-extra") ? days : days - 1) })) {
          if (worker.ill.has(date) && !has("sick-refunded-twice")) continue;
          worker.ill.add(date);
          const entry = worker.diary.get(date);
          if (entry?.owner !== worker || !isWorkday(date)) continue;
          entry.data.charged--;
          post(worker, 1);
        }
        return null;
      },
      async sellDays(employee, days) {
        const worker = workers.get(employee);
        if (!worker) return no("not-found");
        const { available, soldThisYear } = statement(worker);
        if (days > 5 - soldThisYear) return no("over-limit");
        if (days > available) return no("insufficient");
        await roundTrip();
        post(worker, -days, true);
        return statement(worker);
      },
      getLeave: (leave) => bookings.get(leave)?.data ?? no("not-found"),
      allowance(employee) {
        const worker = workers.get(employee);
        return worker ? statement(worker) : no("not-found");
      },
      rota(team, day) {
        const department = departments.get(team);
        if (!department) return no("not-found");
        const names = present(department, day).map(({ name }) => name);
        return has("rota-unsorted") ? names : names.sort();
      },
    };
    return withLock(office, {
      sellDays: has("sale-unlocked"),
      approve: has("approve-locks-leave") && ((leave) => leave),
      cancel: has("cancel-unlocked"),
      assignStandIn: has("stand-in-locks-leave") && ((leave) => leave),
    });
  };
