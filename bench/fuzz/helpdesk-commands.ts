// The helpdesk's peer. It keeps the last reply about each ticket and agent, mostly picks a ticket that suits the call,
// names its real version, assignee and requester, and waits until the deadlines that the replies give.
import fc from "fast-check";
import { chooser, type Made, type Of, rarely, sequencesOf, times, wait, weighted } from "./peer.js";

type Row = Record<string, unknown>;
type Ticket = { number: number; version: number; requester: string; cc: string[]; sla: Row | null } & Row;
type Suits = (ticket: Ticket) => unknown;
const [HOUR, NOBODY] = [3_600_000, "99999999-9999-4999-8999-999999999999"];

const some = (of: Of, fields: Row) => Object.fromEntries(Object.entries(fields).filter(() => of(true, false)));

const step = (weight: number, operation: string, argsIn: (of: Of, made: Made) => unknown[]) =>
  weighted(weight, (dice) => ({
    check: (made) => !argsIn(chooser(dice), made).includes(undefined),
    async run(made, session) {
      const args = argsIn(chooser(dice), made);
      const response = (await session.call({ operation, args }))?.entry.response;
      const reply = (response?.kind === "reply" ? response.value : {}) as Row;
      const [list, key] = reply.id ? ["agents", "id"] : ["tickets", "number"];
      if (!reply[key]) return;
      const others = (made[list] ?? []).filter((old) => old[key] !== reply[key]);
      const isMerged = (old: Row) => operation === "merge" && old.number === args[0];
      made[list] = [reply, ...others.map((old) => (isMerged(old) ? { ...old, status: "merged" } : old))];
    },
  }));

const isActive: Suits = ({ status }) => status === "open" || status === "pending";
const isHeld: Suits = (ticket) => isActive(ticket) && ticket.assigneeId;
const isAnswered: Suits = (ticket) => isHeld(ticket) && ticket.sla?.firstRespondedAt;
const isResolved: Suits = (ticket) => ticket.resolvedAt;
/** Mostly a ticket that suits, often the one last seen. At times any ticket, or one that does not exist. */
function ticketThat(suits: Suits, of: Of, made: Made): Ticket | undefined {
  const all = ((made.tickets ?? []) as Ticket[]).filter(rarely(of, 12) ? Boolean : suits);
  const found = of(all[0], of(...all), of(...all));
  return found && rarely(of, 60) ? { ...found, number: 999_999 } : found;
}
const on = (weight: number, operation: string, suits: Suits, rest: (of: Of, ticket: Ticket, made: Made) => unknown[]) =>
  step(weight, operation, (of, made) => {
    const ticket = ticketThat(suits, of, made);
    return ticket ? [ticket.number, ...rest(of, ticket, made)] : [undefined];
  });
const deadline = weighted(2, (dice) => ({
  check: (made) => made.tickets !== undefined,
  async run(made, session) {
    const of = chooser(dice);
    const { resolvedAt, sla } = ticketThat(Boolean, of, made) as Ticket;
    const from = Date.parse(String(resolvedAt ?? of(sla?.firstResponseDueAt, sla?.resolutionDueAt)));
    const ms = from + (resolvedAt ? of(72, 72, 168) * HOUR : 0) + of(-1, 0, 1) - session.now;
    if (ms > 0) await session.advance(ms);
  },
}));

const agent = (of: Of, made: Made) => (rarely(of, 40) ? NOBODY : of(...(made.agents ?? []))?.id);
const assignee = (of: Of, ticket: Ticket, made: Made) => (!rarely(of, 12) && ticket.assigneeId) || agent(of, made);
const email = (of: Of) => of("ada@x.io", "ada@x.io", "ada@x.io", "Ada@X.io", "bo@x.io", "Cy@x.io");
const owner = (of: Of, { requester }: Ticket) => of(...times(7, requester), requester.toUpperCase(), email(of));
const tags = (of: Of) => [..."hagbfced"].slice(of(0, 1, 2, 3, 4, 5)).slice(0, of(0, 1, 2, 3, 4, 6));
const priority = (of: Of) => of("low", "normal", "high", "urgent");
const maxLoad = (of: Of) => of(1, 2, 2, 3, 3, 25);
const status = (of: Of) => of("available", "available", "away", "deactivated");
const changes = (of: Of, all: Row) => ({ ...Object.fromEntries([of(...Object.entries(all))]), ...some(of, all) });
const edit = (of: Of) => changes(of, { priority: priority(of), addTags: tags(of), removeTags: tags(of) });
const extras = (of: Of) => some(of, { priority: priority(of), tags: tags(of) });
const says = (of: Of, kind: string, sender: Row) => [{ kind, ...sender, body: of("x", "y", "z") }];
const paging = (of: Of) => of<Row>({}, {}, { perPage: of(1, 2) }, { page: of(2, 2, 3), perPage: of(1, 2) });
function query(of: Of, made: Made) {
  const filters = { assigneeId: of(null, agent(of, made)), status: of("open", "pending"), tag: of("a", "b") };
  return [{ ...some(of, some(of, filters)), ...some(of, { breached: of(true, false) }), ...paging(of) }];
}

const hire = step(2, "addAgent", (of) => [{ email: `${of(..."aABcde")}@x.io`, maxLoad: maxLoad(of) }]);
const create = step(5, "createTicket", (of) => [{ requester: email(of), subject: of("x", "y"), ...extras(of) }]);
const steps = sequencesOf([
  ...hire,
  ...create,
  ...step(2, "updateAgent", (of, made) => [agent(of, made), changes(of, { status: status(of), maxLoad: maxLoad(of) })]),
  ...step(2, "getAgent", (of, made) => [agent(of, made)]),
  ...on(3, "getTicket", Boolean, () => []),
  ...on(3, "updateTicket", isActive, (of, { version }) => [version + of(...times(10, 0), -1, 1) || 2, edit(of)]),
  ...on(3, "assign", isActive, (of, _, made) => [rarely(of, 7) ? null : agent(of, made)]),
  ...step(3, "takeNext", (of, made) => [agent(of, made)]),
  ...on(6, "reply", isHeld, (of, it, made) => says(of, of("answer", "question"), { agentId: assignee(of, it, made) })),
  ...on(2, "reply", isActive, (of, it) => says(of, "customer", { from: of(owner(of, it), ...it.cc) })),
  ...on(1, "reply", isActive, (of, _, made) => says(of, "note", { agentId: agent(of, made) })),
  ...on(2, "merge", isActive, (of, it, made) => [ticketThat((to) => to !== it && isActive(to), of, made)?.number]),
  ...on(7, "resolve", isAnswered, (of, it, made) => [assignee(of, it, made)]),
  ...on(4, "reopen", isResolved, (of, it) => [owner(of, it)]),
  ...on(4, "rate", isResolved, (of, it) => [owner(of, it), of(1, 2, 3, 4, 5)]),
  ...step(3, "listQueue", query),
  ...deadline,
  ...times(2, wait(1, 60_000, HOUR / 4, HOUR, 4 * HOUR, 24 * HOUR)),
]);
export const commands = fc.tuple(hire[0]!, create[0]!, steps).map(([one, two, rest]) => [one, two, ...rest]);
