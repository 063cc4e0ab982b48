// The desk's state, and what is worked out from it.
import type { Agent, Priority, Sla, Ticket } from "../../generated/helpdesk/index.js";

export type AgentRow = Pick<Agent, "id" | "email" | "status" | "maxLoad">;
export type TicketRow = Omit<Ticket, "status" | "createdAt" | "resolvedAt" | "sla"> & {
  status: "open" | "pending" | "resolved" | "merged";
  createdAt: number;
  respondedAt: number | null;
  /** When it took its status. */
  since: number;
  /** Time spent open before that. */
  spent: number;
};
export type State = { agents: AgentRow[]; tickets: TicketRow[] };

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
export const REOPEN_WINDOW = 72 * HOUR;
export const RATING_WINDOW = 7 * 24 * HOUR;
export const MAX_TAGS = 6;
export const MAX_REOPENS = 2;
export const MAX_ACTIVE_PER_REQUESTER = 5;

export const MOST_URGENT_FIRST: Priority[] = ["urgent", "high", "normal", "low"];
const TARGETS: Record<Priority, { response: number; resolution: number }> = {
  urgent: { response: 15 * MINUTE, resolution: 4 * HOUR },
  high: { response: HOUR, resolution: 8 * HOUR },
  normal: { response: 4 * HOUR, resolution: 24 * HOUR },
  low: { response: 8 * HOUR, resolution: 48 * HOUR },
};

export const iso = (time: number): string => new Date(time).toISOString();
export const union = (...lists: string[][]): string[] => [...new Set(lists.flat())].toSorted();

export const findAgent = (state: State, id: string | null): AgentRow | undefined =>
  state.agents.find((agent) => agent.id === id);
export const findTicket = (state: State, number: number): TicketRow | undefined =>
  state.tickets.find((ticket) => ticket.number === number);

export const isActive = ({ status }: TicketRow): boolean => status === "open" || status === "pending";
export const isClosed = (ticket: TicketRow, now: number): boolean =>
  ticket.status === "resolved" && now >= ticket.since + REOPEN_WINDOW;
export const loadOf = (state: State, id: string): number =>
  state.tickets.filter((ticket) => ticket.assigneeId === id && isActive(ticket)).length;
export const isFull = (state: State, agent: AgentRow): boolean => loadOf(state, agent.id) >= agent.maxLoad;

/** Active tickets, by priority and then in the order of their creation. */
export const queueOf = (state: State): TicketRow[] =>
  MOST_URGENT_FIRST.flatMap((priority) =>
    state.tickets.filter((ticket) => ticket.priority === priority && isActive(ticket)),
  );

const timeOpen = ({ status, spent, since }: TicketRow, now: number): number =>
  status === "open" ? spent + now - since : spent;

export const withStatus = (ticket: TicketRow, status: TicketRow["status"], now: number): TicketRow => ({
  ...ticket,
  status,
  since: now,
  spent: timeOpen(ticket, now),
});

/** Stores these tickets, each as its next version. */
export const save = (state: State, ...changed: TicketRow[]): State => ({
  ...state,
  tickets: state.tickets.map((old) => {
    const next = changed.find(({ number }) => number === old.number);
    return next ? { ...next, version: old.version + 1 } : old;
  }),
});

export function slaOf(ticket: TicketRow, now: number): Sla {
  const { response, resolution } = TARGETS[ticket.priority];
  return {
    firstResponseDueAt: iso(ticket.createdAt + response),
    firstRespondedAt: ticket.respondedAt === null ? null : iso(ticket.respondedAt),
    firstResponseBreached: (ticket.respondedAt ?? now) > ticket.createdAt + response,
    resolutionDueAt: ticket.status === "open" ? iso(ticket.since + resolution - ticket.spent) : null,
    resolutionBreached: timeOpen(ticket, now) > resolution,
  };
}

export function showTicket(ticket: TicketRow, now: number): Ticket {
  const { respondedAt: _respondedAt, spent: _spent, since, ...shown } = ticket;
  return {
    ...shown,
    status: isClosed(ticket, now) ? "closed" : ticket.status,
    createdAt: iso(ticket.createdAt),
    resolvedAt: ticket.status === "resolved" ? iso(since) : null,
    sla: ticket.status === "merged" ? null : slaOf(ticket, now),
  };
}

export function showAgent(state: State, agent: AgentRow): Agent {
  const scores = state.tickets.flatMap(({ assigneeId, rating }) =>
    assigneeId === agent.id && rating !== null ? [rating] : [],
  );
  const sum = scores.reduce((total, score) => total + score, 0);
  return {
    ...agent,
    load: loadOf(state, agent.id),
    ratings: scores.length,
    satisfaction: scores.length === 0 ? null : Math.round((10 * sum) / scores.length) / 10,
  };
}
