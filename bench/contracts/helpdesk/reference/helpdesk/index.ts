// A support desk. A ticket is active while it is open or pending, and a refusal is a reply with a `code`.
import { defineReference, refuse, type Rule, rule } from "assay-contracts";
import type {
  Agent,
  Implementation,
  Message,
  Problem,
  QueueQuery,
  Ticket,
  TicketChanges,
} from "../../generated/helpdesk/index.js";
import {
  type AgentRow,
  findAgent,
  findTicket,
  isActive,
  isClosed,
  isFull,
  iso,
  loadOf,
  MAX_ACTIVE_PER_REQUESTER,
  MAX_REOPENS,
  MAX_TAGS,
  MOST_URGENT_FIRST,
  queueOf,
  RATING_WINDOW,
  save,
  showAgent,
  showTicket,
  slaOf,
  type State,
  type TicketRow,
  union,
  withStatus,
} from "./desk.js";

type Moment = { state: State; now: number };
type Guard<Args extends unknown[], Reply> = Rule<State, Args, Reply | Problem>;

const problem = (code: Problem["code"]): Problem => ({ code });
const uuid = (serial: number): string => `00000000-0000-4000-8000-${String(serial).padStart(12, "0")}`;

/** The reply and next state of a write. The reply shows the first ticket. */
function written({ state, now }: Moment, ticket: TicketRow, ...others: TicketRow[]): [Ticket, State] {
  const next = save(state, ticket, ...others);
  return [showTicket(findTicket(next, ticket.number)!, now), next];
}

function agentWritten(state: State, agent: AgentRow): [Agent, State] {
  const next = { ...state, agents: state.agents.map((old) => (old.id === agent.id ? agent : old)) };
  return [showAgent(next, agent), next];
}

const tagsAfter = (ticket: TicketRow, { addTags = [], removeTags = [] }: TicketChanges): string[] =>
  union(
    ticket.tags.filter((tag) => !removeTags.includes(tag)),
    addTags,
  );

function commented({ state, now }: Moment, number: number, message: Message): TicketRow {
  const ticket = findTicket(state, number)!;
  const author = message.kind === "customer" ? message.from.toLowerCase() : findAgent(state, message.agentId)!.email;
  const comment = { author, kind: message.kind, body: message.body, createdAt: iso(now) };
  return { ...ticket, comments: [...ticket.comments, comment] };
}

function reopened({ state, now }: Moment, number: number): TicketRow {
  const ticket = findTicket(state, number)!;
  return { ...withStatus(ticket, "open", now), rating: null, reopenCount: ticket.reopenCount + 1 };
}

const nextUp = (state: State): TicketRow | undefined =>
  queueOf(state).find(({ status, assigneeId }) => status === "open" && assigneeId === null);

function matches(ticket: TicketRow, { assigneeId, status, tag, breached }: QueueQuery, now: number): boolean {
  if (assigneeId !== undefined && ticket.assigneeId !== assigneeId) return false;
  if (status !== undefined && ticket.status !== status) return false;
  if (tag !== undefined && !ticket.tags.includes(tag)) return false;
  if (breached === undefined) return true;
  const sla = slaOf(ticket, now);
  return breached === (sla.firstResponseBreached || sla.resolutionBreached);
}

const ticketExists = <Rest extends unknown[], Reply>(): Guard<[number, ...Rest], Reply> =>
  refuse("ticket.unknown", "The ticket must exist.", ({ state, reply }, number, ..._rest) => {
    return !findTicket(state, number) && reply(problem("ticket_not_found"));
  });

const ticketActive = <Rest extends unknown[], Reply>(): Guard<[number, ...Rest], Reply> =>
  refuse("ticket.inactive", "The ticket must be open or pending.", ({ state, reply }, number, ..._rest) => {
    return !isActive(findTicket(state, number)!) && reply(problem("ticket_not_active"));
  });

const ticketResolved = <Rest extends unknown[], Reply>(): Guard<[number, ...Rest], Reply> =>
  refuse("ticket.unresolved", "The ticket must have been resolved.", ({ state, reply }, number, ..._rest) => {
    return findTicket(state, number)!.status !== "resolved" && reply(problem("ticket_not_resolved"));
  });

const byRequester = <Rest extends unknown[], Reply>(): Guard<[number, string, ...Rest], Reply> =>
  refuse(
    "ticket.not-requester",
    "Only the requester may do this, not someone in copy.",
    ({ state, reply }, number, email, ..._rest) => {
      return findTicket(state, number)!.requester !== email.toLowerCase() && reply(problem("not_requester"));
    },
  );

/** The guards on an agent are told where the arguments name it, if they do. */
type AgentIn<Args extends unknown[]> = (...args: Args) => string | null | undefined;

const agentExists = <Args extends unknown[], Reply>(agentIn: AgentIn<Args>): Guard<Args, Reply> =>
  refuse("agent.unknown", "The agent must exist.", ({ state, reply }, ...args) => {
    const id = agentIn(...args);
    return typeof id === "string" && !findAgent(state, id) && reply(problem("agent_not_found"));
  });

const agentNotDeactivated = <Args extends unknown[], Reply>(agentIn: AgentIn<Args>): Guard<Args, Reply> =>
  refuse("agent.deactivated", "A deactivated agent is gone for good.", ({ state, reply }, ...args) => {
    return findAgent(state, agentIn(...args) ?? null)?.status === "deactivated" && reply(problem("agent_deactivated"));
  });

const agentAvailable = <Args extends unknown[], Reply>(agentIn: AgentIn<Args>): Guard<Args, Reply> =>
  refuse("agent.unavailable", "Only an available agent is given work.", ({ state, reply }, ...args) => {
    const agent = findAgent(state, agentIn(...args) ?? null);
    return agent && agent.status !== "available" && reply(problem("agent_unavailable"));
  });

const agentHasRoom = <Args extends unknown[], Reply>(agentIn: AgentIn<Args>): Guard<Args, Reply> =>
  refuse("agent.full", "An agent holds at most maxLoad active tickets.", ({ state, reply }, ...args) => {
    const agent = findAgent(state, agentIn(...args) ?? null);
    return agent && isFull(state, agent) && reply(problem("agent_at_capacity"));
  });

const first = (id: string, ..._rest: unknown[]): string => id;
const second = (_ticket: number, id: string | null): string | null => id;
const sender = (_ticket: number, message: Message): string | null =>
  message.kind === "customer" ? null : message.agentId;

export default defineReference<Implementation, State>({
  initial: { agents: [], tickets: [] },
  operations: {
    addAgent: [
      refuse("addAgent.email-taken", "No two agents share an address.", ({ state, reply }, { email }) => {
        return state.agents.some((agent) => agent.email === email.toLowerCase()) && reply(problem("email_taken"));
      }),
      rule("addAgent.added", "A new agent is available.", ({ state, fresh, reply }, { email, maxLoad }) => {
        const agent: AgentRow = {
          id: fresh("agent", { example: uuid }),
          email: email.toLowerCase(),
          status: "available",
          maxLoad,
        };
        return reply(showAgent(state, agent), { ...state, agents: [...state.agents, agent] });
      }),
    ],
    updateAgent: [
      agentExists(first),
      agentNotDeactivated(first),
      rule(
        "updateAgent.deactivated",
        "Deactivation takes the agent off every active ticket.",
        ({ state, reply }, id, changes) => {
          if (changes.status !== "deactivated") return false;
          const held = state.tickets.filter((ticket) => ticket.assigneeId === id && isActive(ticket));
          const released = save(state, ...held.map((ticket) => ({ ...ticket, assigneeId: null })));
          return reply(...agentWritten(released, { ...findAgent(state, id)!, ...changes }));
        },
      ),
      refuse(
        "updateAgent.below-load",
        "The limit cannot be set below the load.",
        ({ state, reply }, id, { maxLoad }) => {
          return maxLoad !== undefined && maxLoad < loadOf(state, id) && reply(problem("limit_below_load"));
        },
      ),
      rule("updateAgent.updated", "The agent changes, and keeps their tickets.", ({ state, reply }, id, changes) => {
        return reply(...agentWritten(state, { ...findAgent(state, id)!, ...changes }));
      }),
    ],
    getAgent: [
      agentExists(first),
      rule(
        "getAgent.found",
        "An agent is shown with their load, and the ratings of what they resolved.",
        ({ state, reply }, id) => {
          return reply(showAgent(state, findAgent(state, id)!));
        },
      ),
    ],
    createTicket: [
      refuse(
        "createTicket.too-many",
        "A requester with five active tickets cannot create another.",
        ({ state, reply }, { requester }) => {
          const own = state.tickets.filter(
            (ticket) => ticket.requester === requester.toLowerCase() && isActive(ticket),
          );
          return own.length >= MAX_ACTIVE_PER_REQUESTER && reply(problem("too_many_tickets"));
        },
      ),
      rule(
        "createTicket.created",
        "A new ticket is open and unassigned, and its clocks start.",
        ({ state, now, fresh, reply }, given) => {
          const ticket: TicketRow = {
            number: fresh("ticket", { increasing: true, example: (serial) => 1000 + serial }),
            version: 1,
            subject: given.subject,
            requester: given.requester.toLowerCase(),
            cc: [],
            status: "open",
            priority: given.priority ?? "normal",
            assigneeId: null,
            tags: union(given.tags ?? []),
            comments: [],
            createdAt: now,
            respondedAt: null,
            since: now,
            spent: 0,
            reopenCount: 0,
            rating: null,
            mergedInto: null,
          };
          return reply(showTicket(ticket, now), { ...state, tickets: [...state.tickets, ticket] });
        },
      ),
    ],
    getTicket: [
      ticketExists(),
      rule("getTicket.found", "A ticket is shown with its clocks as they stand.", ({ state, now, reply }, number) => {
        return reply(showTicket(findTicket(state, number)!, now));
      }),
    ],
    updateTicket: [
      ticketExists(),
      ticketActive(),
      refuse("updateTicket.stale", "An edit names the current version.", ({ state, reply }, number, version) => {
        return findTicket(state, number)!.version !== version && reply(problem("version_conflict"));
      }),
      refuse(
        "updateTicket.too-many-tags",
        "A ticket has at most six tags.",
        ({ state, reply }, number, _version, changes) => {
          return tagsAfter(findTicket(state, number)!, changes).length > MAX_TAGS && reply(problem("too_many_tags"));
        },
      ),
      rule(
        "updateTicket.updated",
        "Tags are removed, then added. A priority moves the targets, not the time spent.",
        (context, number, _version, changes) => {
          const ticket = findTicket(context.state, number)!;
          const priority = changes.priority ?? ticket.priority;
          return context.reply(...written(context, { ...ticket, priority, tags: tagsAfter(ticket, changes) }));
        },
      ),
    ],
    assign: [
      ticketExists(),
      ticketActive(),
      agentExists(second),
      rule("assign.unchanged", "Naming the present assignee changes nothing.", ({ state, now, reply }, number, id) => {
        const ticket = findTicket(state, number)!;
        return ticket.assigneeId === id && reply(showTicket(ticket, now));
      }),
      rule("assign.released", "Null takes the ticket from its agent.", (context, number, id) => {
        return (
          id === null && context.reply(...written(context, { ...findTicket(context.state, number)!, assigneeId: null }))
        );
      }),
      agentAvailable(second),
      agentHasRoom(second),
      rule("assign.assigned", "The ticket passes to the agent.", (context, number, id) => {
        return context.reply(...written(context, { ...findTicket(context.state, number)!, assigneeId: id }));
      }),
    ],
    takeNext: [
      agentExists(first),
      agentAvailable(first),
      agentHasRoom(first),
      refuse("takeNext.empty", "There must be an open ticket that nobody has.", ({ state, reply }) => {
        return !nextUp(state) && reply(problem("queue_empty"));
      }),
      rule("takeNext.taken", "The agent gets the oldest of the most urgent.", (context, id) => {
        return context.reply(...written(context, { ...nextUp(context.state)!, assigneeId: id }));
      }),
    ],
    reply: [
      ticketExists(),
      ticketActive(),
      refuse("reply.stranger", "A customer must be the requester or in copy.", ({ state, reply }, number, message) => {
        const { requester, cc } = findTicket(state, number)!;
        return (
          message.kind === "customer" &&
          ![requester, ...cc].includes(message.from.toLowerCase()) &&
          reply(problem("not_participant"))
        );
      }),
      rule(
        "reply.resumed",
        "A customer's message opens a pending ticket, and its clock runs on.",
        (context, number, message) => {
          if (message.kind !== "customer" || findTicket(context.state, number)!.status !== "pending") return false;
          return context.reply(
            ...written(context, withStatus(commented(context, number, message), "open", context.now)),
          );
        },
      ),
      rule("reply.customer", "On an open ticket, a customer's message is only added.", (context, number, message) => {
        return message.kind === "customer" && context.reply(...written(context, commented(context, number, message)));
      }),
      agentExists(sender),
      agentNotDeactivated(sender),
      rule("reply.note", "Any agent may leave a note, which is no response.", (context, number, message) => {
        return message.kind === "note" && context.reply(...written(context, commented(context, number, message)));
      }),
      refuse("reply.not-assignee", "Only the assignee writes to the customer.", ({ state, reply }, number, message) => {
        return findTicket(state, number)!.assigneeId !== sender(number, message) && reply(problem("not_assignee"));
      }),
      rule(
        "reply.question",
        "A question is a response, and leaves the ticket pending with its clock paused.",
        (context, number, message) => {
          if (message.kind !== "question") return false;
          const ticket = withStatus(commented(context, number, message), "pending", context.now);
          return context.reply(...written(context, { ...ticket, respondedAt: ticket.respondedAt ?? context.now }));
        },
      ),
      rule("reply.answer", "An answer is a response, and leaves the status alone.", (context, number, message) => {
        const ticket = commented(context, number, message);
        return context.reply(...written(context, { ...ticket, respondedAt: ticket.respondedAt ?? context.now }));
      }),
    ],
    merge: [
      ticketExists(),
      ticketActive(),
      refuse("merge.self", "A ticket cannot be merged into itself.", ({ reply }, source, target) => {
        return source === target && reply(problem("merge_into_self"));
      }),
      refuse("merge.unknown-target", "The target must exist.", ({ state, reply }, _source, target) => {
        return !findTicket(state, target) && reply(problem("ticket_not_found"));
      }),
      refuse("merge.inactive-target", "The target must be open or pending.", ({ state, reply }, _source, target) => {
        return !isActive(findTicket(state, target)!) && reply(problem("ticket_not_active"));
      }),
      refuse(
        "merge.too-many-tags",
        "The two may have at most six tags between them.",
        ({ state, reply }, source, target) => {
          const tags = union(findTicket(state, source)!.tags, findTicket(state, target)!.tags);
          return tags.length > MAX_TAGS && reply(problem("too_many_tags"));
        },
      ),
      rule(
        "merge.merged",
        "The target gains the source's people, tags, comments and merged tickets, and the higher priority.",
        (context, from, into) => {
          const { state, now, reply } = context;
          const source = findTicket(state, from)!;
          const target = findTicket(state, into)!;
          const grown: TicketRow = {
            ...target,
            priority: MOST_URGENT_FIRST.find(
              (priority) => priority === source.priority || priority === target.priority,
            )!,
            cc: union(target.cc, source.cc, [source.requester]).filter((email) => email !== target.requester),
            tags: union(target.tags, source.tags),
            comments: [...target.comments, ...source.comments],
          };
          const emptied = { ...withStatus(source, "merged", now), assigneeId: null, comments: [], mergedInto: into };
          const earlier = state.tickets.filter(({ mergedInto }) => mergedInto === from);
          return reply(
            ...written(context, grown, emptied, ...earlier.map((ticket) => ({ ...ticket, mergedInto: into }))),
          );
        },
      ),
    ],
    resolve: [
      ticketExists(),
      ticketActive(),
      refuse("resolve.not-assignee", "Only the assignee resolves a ticket.", ({ state, reply }, number, id) => {
        return findTicket(state, number)!.assigneeId !== id && reply(problem("not_assignee"));
      }),
      refuse("resolve.unanswered", "The ticket itself must have had a response.", ({ state, reply }, number) => {
        return findTicket(state, number)!.respondedAt === null && reply(problem("ticket_unanswered"));
      }),
      rule("resolve.resolved", "The clock stops, and the ticket leaves the agent's load.", (context, number) => {
        return context.reply(
          ...written(context, withStatus(findTicket(context.state, number)!, "resolved", context.now)),
        );
      }),
    ],
    reopen: [
      ticketExists(),
      byRequester(),
      ticketResolved(),
      refuse(
        "reopen.closed",
        "A ticket is closed from 72 hours after it was last resolved.",
        ({ state, now, reply }, number) => {
          return isClosed(findTicket(state, number)!, now) && reply(problem("ticket_closed"));
        },
      ),
      refuse("reopen.limit", "A ticket is reopened at most twice.", ({ state, reply }, number) => {
        return findTicket(state, number)!.reopenCount >= MAX_REOPENS && reply(problem("reopen_limit"));
      }),
      rule(
        "reopen.to-agent",
        "It loses its rating, and its clock runs on, with its agent if they can take it.",
        (context, number) => {
          const ticket = reopened(context, number);
          const agent = findAgent(context.state, ticket.assigneeId)!;
          return (
            agent.status === "available" && !isFull(context.state, agent) && context.reply(...written(context, ticket))
          );
        },
      ),
      rule("reopen.to-queue", "Otherwise it is reopened with no agent.", (context, number) => {
        return context.reply(...written(context, { ...reopened(context, number), assigneeId: null }));
      }),
    ],
    rate: [
      ticketExists(),
      byRequester(),
      ticketResolved(),
      refuse(
        "rate.late",
        "The survey ends seven days after the ticket was last resolved.",
        ({ state, now, reply }, number) => {
          return now >= findTicket(state, number)!.since + RATING_WINDOW && reply(problem("rating_window_over"));
        },
      ),
      refuse("rate.again", "A resolution is rated once.", ({ state, reply }, number) => {
        return findTicket(state, number)!.rating !== null && reply(problem("already_rated"));
      }),
      rule(
        "rate.rated",
        "The score counts for the agent who resolved the ticket.",
        (context, number, _email, score) => {
          return context.reply(...written(context, { ...findTicket(context.state, number)!, rating: score }));
        },
      ),
    ],
    listQueue: [
      agentExists((query: QueueQuery) => query.assigneeId),
      rule(
        "listQueue.page",
        "The active tickets that match are paged, most urgent and then oldest first.",
        ({ state, now, reply }, query) => {
          const { page = 1, perPage = 25 } = query;
          const all = queueOf(state).filter((ticket) => matches(ticket, query, now));
          const tickets = all
            .slice((page - 1) * perPage, page * perPage)
            .map(({ number, subject, status, priority, assigneeId }) => {
              return { number, subject, status: status as "open" | "pending", priority, assigneeId };
            });
          return reply({ tickets, total: all.length, nextPage: page * perPage < all.length ? page + 1 : null });
        },
      ),
    ],
  },
  invariants: {
    "no agent is over their limit": (_before, after) =>
      after.agents.every(({ id, maxLoad }) => loadOf(after, id) <= maxLoad),
    "only a resolved ticket has a rating": (_before, after) =>
      after.tickets.every(({ status, rating }) => rating === null || status === "resolved"),
  },
});
