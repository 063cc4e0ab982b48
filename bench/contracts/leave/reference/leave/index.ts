// Staff leave. Arguments are positional, a refusal is an error code, days are UTC dates, and the service issues leave ids.
import { defineReference, refuse, rule } from "assay-contracts";
import type { Allowance, Implementation, Leave } from "../../generated/leave/index.js";

type Team = { id: string; cover: number };
type Person = {
  id: string;
  team: string;
  manager: boolean;
  monthlyDays: number;
  /** The month up to which `available` and `sold` are settled. */
  month: number;
  available: number;
  sold: number;
  sick: number[];
};
type Row = Pick<Leave, "id" | "employee" | "status" | "standIn"> & {
  team: string;
  first: number;
  last: number;
  charged: number[];
};
type State = { teams: Team[]; people: Person[]; rows: Row[] };

const DAY = 86_400_000;
const HORIZON = 180;
const LONGEST = 21;
const CARRY_OVER = 5;
const SALE_LIMIT = 5;

const dayOf = (date: string): number => Date.parse(date) / DAY;
const dateOf = (day: number): string => new Date(day * DAY).toISOString().slice(0, 10);
const today = (now: number): number => Math.floor(now / DAY);
const monthOf = (now: number): number => new Date(now).getUTCFullYear() * 12 + new Date(now).getUTCMonth();
const span = (first: number, last: number): number[] => Array.from({ length: last - first + 1 }, (_, i) => first + i);
const weekdays = (first: number, last: number): number[] => span(first, last).filter((day) => (day + 3) % 7 < 5);

const teamOf = (state: State, id: string): Team | undefined => state.teams.find((team) => team.id === id);
const personOf = (state: State, id: string): Person | undefined => state.people.find((person) => person.id === id);
const rowOf = (state: State, id: string): Row | undefined => state.rows.find((row) => row.id === id);
const put = <Item extends { id: string }>(items: Item[], item: Item): Item[] =>
  items.some(({ id }) => id === item.id) ? items.map((old) => (old.id === item.id ? item : old)) : [...items, item];
const savePerson = (state: State, person: Person): State => ({ ...state, people: put(state.people, person) });
const live = (row: Row): boolean => row.status === "pending" || row.status === "approved";

/** Each month's first day adds the accrual. January first cuts the balance to the carry-over, and resets sales. */
function settled(state: State, id: string, now: number): Person {
  const person = personOf(state, id)!;
  let { month, available, sold } = person;
  while (month < monthOf(now)) {
    month++;
    if (month % 12 === 0) [available, sold] = [Math.min(available, CARRY_OVER), 0];
    available += person.monthlyDays;
  }
  return { ...person, month, available, sold };
}

/** Saves a leave, and moves the change in its charge to or from the present balance. */
function saveRow(state: State, now: number, row: Row): State {
  const person = settled(state, row.employee, now);
  const available = person.available + (rowOf(state, row.id)?.charged.length ?? 0) - row.charged.length;
  return { ...savePerson(state, { ...person, available }), rows: put(state.rows, row) };
}

function shown({ id, employee, first, last, status, charged, standIn }: Row): Leave {
  return { id, employee, from: dateOf(first), to: dateOf(last), status, charged: charged.length, standIn };
}

function changed(state: State, now: number, id: string, change: Partial<Row>): [Leave, State] {
  const row = { ...rowOf(state, id)!, ...change };
  return [shown(row), saveRow(state, now, row)];
}

const closed = (status: Row["status"]): Partial<Row> => ({ status, charged: [], standIn: null });
const allowanceOf = ({ available, sold }: Person): Allowance => ({ available, soldThisYear: sold });
const chargeable = (person: Person, first: number, last: number): number[] =>
  weekdays(first, last).filter((day) => !person.sick.includes(day));
/** A person's own live leaves, and those for which they stand in, that touch these days. */
const engagements = (state: State, id: string, first: number, last: number): Row[] =>
  state.rows.filter(
    (row) => live(row) && (row.employee === id || row.standIn === id) && row.first <= last && first <= row.last,
  );

function workplace(state: State, person: Person, day: number): string | null {
  const [row] = engagements(state, person.id, day, day);
  if (person.sick.includes(day)) return null;
  if (row?.standIn === person.id) return row.team;
  return row?.status === "approved" ? null : person.team;
}

const onDuty = (state: State, team: string, day: number): string[] =>
  state.people.filter((person) => workplace(state, person, day) === team).map(({ id }) => id);
/** Whether the team, without this person, is below its cover on a weekday of the leave. */
const short = (state: State, team: string, without: string, row: Row): boolean =>
  weekdays(row.first, row.last).some(
    (day) => onDuty(state, team, day).filter((id) => id !== without).length < teamOf(state, team)!.cover,
  );

function mayDecide(state: State, leave: string, manager: string): boolean {
  const [row, person] = [rowOf(state, leave)!, personOf(state, manager)];
  return person !== undefined && person.manager && person.team === row.team && manager !== row.employee;
}

export default defineReference<Implementation, State>({
  initial: { teams: [], people: [], rows: [] },
  operations: {
    createTeam: [
      refuse(
        "team.exists",
        "A team's id is used once.",
        ({ state, reply }, id) => teamOf(state, id) && reply({ error: "exists" }),
      ),
      rule("team.created", "A team starts with nobody in it.", ({ state, reply }, id, cover) =>
        reply(null, { ...state, teams: put(state.teams, { id, cover }) }),
      ),
    ],
    setCover: [
      refuse(
        "cover.unknown",
        "The team must exist.",
        ({ state, reply }, id) => !teamOf(state, id) && reply({ error: "not-found" }),
      ),
      rule("cover.set", "The minimum applies to later decisions.", ({ state, reply }, id, cover) =>
        reply(null, { ...state, teams: put(state.teams, { id, cover }) }),
      ),
    ],
    hire: [
      refuse(
        "hire.exists",
        "An employee's id is used once.",
        ({ state, reply }, { id }) => personOf(state, id) && reply({ error: "exists" }),
      ),
      refuse(
        "hire.unknown",
        "The team must exist.",
        ({ state, reply }, { team }) => !teamOf(state, team) && reply({ error: "not-found" }),
      ),
      rule("hire.hired", "Accrual starts next month.", ({ state, now, reply }, { role, openingDays, ...rest }) => {
        const person: Person = {
          ...rest,
          manager: role === "manager",
          month: monthOf(now),
          available: openingDays,
          sold: 0,
          sick: [],
        };
        return reply(null, savePerson(state, person));
      }),
    ],
    setAccrual: [
      refuse(
        "accrual.unknown",
        "The employee must exist.",
        ({ state, reply }, id) => !personOf(state, id) && reply({ error: "not-found" }),
      ),
      rule("accrual.set", "The rate applies from next month.", ({ state, now, reply }, id, monthlyDays) =>
        reply(null, savePerson(state, { ...settled(state, id, now), monthlyDays })),
      ),
    ],
    transfer: [
      refuse(
        "transfer.unknown",
        "The employee and the team must exist.",
        ({ state, reply }, id, team) => !(personOf(state, id) && teamOf(state, team)) && reply({ error: "not-found" }),
      ),
      refuse(
        "transfer.same-team",
        "The team must be another.",
        ({ state, reply }, id, team) => personOf(state, id)!.team === team && reply({ error: "same-team" }),
      ),
      refuse("transfer.clash", "Approved leave and stand-in duty must be over.", ({ state, now, reply }, id) => {
        const ahead = engagements(state, id, today(now), Infinity);
        return ahead.some((row) => row.status === "approved" || row.standIn === id) && reply({ error: "clash" });
      }),
      rule("transfer.moved", "The move cancels and refunds pending requests.", ({ state, now, reply }, id, team) => {
        const next = state.rows
          .filter((row) => row.employee === id && row.status === "pending")
          .reduce((sofar, row) => saveRow(sofar, now, { ...row, ...closed("cancelled") }), state);
        return reply(null, savePerson(next, { ...personOf(next, id)!, team }));
      }),
    ],
    requestLeave: [
      refuse(
        "request.unknown",
        "The employee must exist.",
        ({ state, reply }, id) => !personOf(state, id) && reply({ error: "not-found" }),
      ),
      refuse(
        "request.bad-dates",
        "Leave starts 1 to 180 days ahead, and lasts 1 to 21 days.",
        ({ now, reply }, _id, from, to) => {
          const [notice, length] = [dayOf(from) - today(now), dayOf(to) - dayOf(from) + 1];
          return (
            !(notice >= 1 && notice <= HORIZON && length >= 1 && length <= LONGEST) && reply({ error: "bad-dates" })
          );
        },
      ),
      refuse(
        "request.clash",
        "Leave overlaps no other live leave or stand-in duty.",
        ({ state, reply }, id, from, to) =>
          engagements(state, id, dayOf(from), dayOf(to)).length > 0 && reply({ error: "clash" }),
      ),
      refuse(
        "request.no-working-days",
        "Leave includes a weekday that is not a sick day.",
        ({ state, reply }, id, from, to) =>
          chargeable(personOf(state, id)!, dayOf(from), dayOf(to)).length === 0 && reply({ error: "no-working-days" }),
      ),
      refuse("request.insufficient", "The present balance must pay for it.", ({ state, now, reply }, id, from, to) => {
        const person = settled(state, id, now);
        return chargeable(person, dayOf(from), dayOf(to)).length > person.available && reply({ error: "insufficient" });
      }),
      rule(
        "request.pending",
        "Its working days are charged at once.",
        ({ state, now, fresh, reply }, employee, from, to) => {
          const [person, first, last] = [personOf(state, employee)!, dayOf(from), dayOf(to)];
          const charged = chargeable(person, first, last);
          const row: Row = {
            id: fresh("leave"),
            employee,
            team: person.team,
            first,
            last,
            status: "pending",
            charged,
            standIn: null,
          };
          return reply(shown(row), saveRow(state, now, row));
        },
      ),
    ],
    approve: [
      refuse(
        "approve.unknown",
        "The leave must exist.",
        ({ state, reply }, id) => !rowOf(state, id) && reply({ error: "not-found" }),
      ),
      refuse(
        "approve.not-pending",
        "Only a pending request is approved.",
        ({ state, reply }, id) => rowOf(state, id)!.status !== "pending" && reply({ error: "wrong-status" }),
      ),
      refuse(
        "approve.forbidden",
        "A manager of the team approves, and never their own leave.",
        ({ state, reply }, id, manager) => !mayDecide(state, id, manager) && reply({ error: "forbidden" }),
      ),
      refuse(
        "approve.too-late",
        "Approval comes before the first day.",
        ({ state, now, reply }, id) => today(now) >= rowOf(state, id)!.first && reply({ error: "too-late" }),
      ),
      refuse("approve.short-staffed", "The team keeps its cover on every weekday.", ({ state, reply }, id) => {
        const row = rowOf(state, id)!;
        return short(state, row.team, row.employee, row) && reply({ error: "short-staffed" });
      }),
      rule("approve.approved", "The employee is off the rota.", ({ state, now, reply }, id) =>
        reply(...changed(state, now, id, { status: "approved" })),
      ),
    ],
    reject: [
      refuse(
        "reject.unknown",
        "The leave must exist.",
        ({ state, reply }, id) => !rowOf(state, id) && reply({ error: "not-found" }),
      ),
      refuse(
        "reject.not-pending",
        "Only a pending request is rejected.",
        ({ state, reply }, id) => rowOf(state, id)!.status !== "pending" && reply({ error: "wrong-status" }),
      ),
      refuse(
        "reject.forbidden",
        "A manager of the team rejects, and never their own leave.",
        ({ state, reply }, id, manager) => !mayDecide(state, id, manager) && reply({ error: "forbidden" }),
      ),
      rule("reject.rejected", "The charge is refunded, and the stand-in released.", ({ state, now, reply }, id) =>
        reply(...changed(state, now, id, closed("rejected"))),
      ),
    ],
    cancel: [
      refuse(
        "cancel.unknown",
        "The leave must exist.",
        ({ state, reply }, id) => !rowOf(state, id) && reply({ error: "not-found" }),
      ),
      refuse(
        "cancel.not-live",
        "Only pending or approved leave is cancelled.",
        ({ state, reply }, id) => !live(rowOf(state, id)!) && reply({ error: "wrong-status" }),
      ),
      rule(
        "cancel.cancelled",
        "Leave that is pending or has not begun is refunded in full.",
        ({ state, now, reply }, id) => {
          const { status, first } = rowOf(state, id)!;
          return (status === "pending" || today(now) < first) && reply(...changed(state, now, id, closed("cancelled")));
        },
      ),
      refuse(
        "cancel.too-late",
        "From its last day, approved leave stands.",
        ({ state, now, reply }, id) => today(now) >= rowOf(state, id)!.last && reply({ error: "too-late" }),
      ),
      rule(
        "cancel.cut-short",
        "Leave under way ends today, and later days are refunded.",
        ({ state, now, reply }, id) => {
          const charged = rowOf(state, id)!.charged.filter((day) => day <= today(now));
          return reply(...changed(state, now, id, { last: today(now), charged }));
        },
      ),
    ],
    assignStandIn: [
      refuse(
        "stand-in.unknown",
        "The leave and the stand-in must exist.",
        ({ state, reply }, id, standIn) =>
          !(rowOf(state, id) && personOf(state, standIn)) && reply({ error: "not-found" }),
      ),
      refuse(
        "stand-in.not-live",
        "The leave is pending or approved.",
        ({ state, reply }, id) => !live(rowOf(state, id)!) && reply({ error: "wrong-status" }),
      ),
      refuse(
        "stand-in.too-late",
        "A stand-in is named before the first day.",
        ({ state, now, reply }, id) => today(now) >= rowOf(state, id)!.first && reply({ error: "too-late" }),
      ),
      refuse(
        "stand-in.second",
        "A leave has one stand-in.",
        ({ state, reply }, id) => rowOf(state, id)!.standIn !== null && reply({ error: "has-stand-in" }),
      ),
      refuse(
        "stand-in.same-team",
        "A stand-in comes from another team.",
        ({ state, reply }, id, standIn) =>
          personOf(state, standIn)!.team === rowOf(state, id)!.team && reply({ error: "same-team" }),
      ),
      refuse(
        "stand-in.clash",
        "They have no live leave or other duty on those days.",
        ({ state, reply }, id, standIn) => {
          const { first, last } = rowOf(state, id)!;
          return engagements(state, standIn, first, last).length > 0 && reply({ error: "clash" });
        },
      ),
      refuse(
        "stand-in.short-staffed",
        "Their own team keeps its cover on every weekday.",
        ({ state, reply }, id, standIn) =>
          short(state, personOf(state, standIn)!.team, standIn, rowOf(state, id)!) && reply({ error: "short-staffed" }),
      ),
      rule(
        "stand-in.assigned",
        "They change rota for those days, even while the leave is pending.",
        ({ state, now, reply }, id, standIn) => reply(...changed(state, now, id, { standIn })),
      ),
    ],
    reportSick: [
      refuse(
        "sick.unknown",
        "The employee must exist.",
        ({ state, reply }, id) => !personOf(state, id) && reply({ error: "not-found" }),
      ),
      rule(
        "sick.recorded",
        "Sick days run from today, and leave charged for them is refunded.",
        ({ state, now, reply }, id, days) => {
          const person = personOf(state, id)!;
          const sick = [...new Set([...person.sick, ...span(today(now), today(now) + days - 1)])];
          const next = state.rows
            .filter((row) => row.employee === id)
            .map((row) => ({ ...row, charged: row.charged.filter((day) => !sick.includes(day)) }))
            .reduce((sofar, row) => saveRow(sofar, now, row), savePerson(state, { ...person, sick }));
          return reply(null, next);
        },
      ),
    ],
    sellDays: [
      refuse(
        "sell.unknown",
        "The employee must exist.",
        ({ state, reply }, id) => !personOf(state, id) && reply({ error: "not-found" }),
      ),
      refuse(
        "sell.over-limit",
        "At most five days are sold in a calendar year.",
        ({ state, now, reply }, id, days) =>
          settled(state, id, now).sold + days > SALE_LIMIT && reply({ error: "over-limit" }),
      ),
      refuse(
        "sell.insufficient",
        "The balance must hold them.",
        ({ state, now, reply }, id, days) =>
          days > settled(state, id, now).available && reply({ error: "insufficient" }),
      ),
      rule("sell.sold", "The days leave the balance.", ({ state, now, reply }, id, days) => {
        const before = settled(state, id, now);
        const person = { ...before, available: before.available - days, sold: before.sold + days };
        return reply(allowanceOf(person), savePerson(state, person));
      }),
    ],
    getLeave: [
      refuse(
        "get.unknown",
        "The leave must exist.",
        ({ state, reply }, id) => !rowOf(state, id) && reply({ error: "not-found" }),
      ),
      rule("get.found", "The leave is shown as it stands.", ({ state, reply }, id) => reply(shown(rowOf(state, id)!))),
    ],
    allowance: [
      refuse(
        "allowance.unknown",
        "The employee must exist.",
        ({ state, reply }, id) => !personOf(state, id) && reply({ error: "not-found" }),
      ),
      rule(
        "allowance.shown",
        "Days accrue monthly, and at most five carry over into a new year.",
        ({ state, now, reply }, id) => reply(allowanceOf(settled(state, id, now))),
      ),
    ],
    rota: [
      refuse(
        "rota.unknown",
        "The team must exist.",
        ({ state, reply }, team) => !teamOf(state, team) && reply({ error: "not-found" }),
      ),
      rule(
        "rota.listed",
        "Present members and stand-ins who can work that day, sorted by id.",
        ({ state, reply }, team, date) => reply(onDuty(state, team, dayOf(date)).toSorted()),
      ),
    ],
  },
});
