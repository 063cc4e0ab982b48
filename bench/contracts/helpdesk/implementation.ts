import { randomUUID } from "node:crypto";
import type { Factory } from "assay-contracts";
import { roundTrip, withLock } from "../planted.js";
import type { faults } from "./faults.js";
import type {
  Agent,
  Comment,
  Implementation,
  Priority,
  Problem,
  QueueRow,
  Sla,
  Ticket,
} from "./generated/helpdesk/index.js";

type Staff = Omit<Agent, "satisfaction"> & { points: number };
type Case = {
  number: number;
  version: number;
  subject: string;
  requester: string;
  cc: Set<string>;
  status: Exclude<Ticket["status"], "closed">;
  priority: Priority;
  owner: Staff | null;
  tags: Set<string>;
  comments: Comment[];
  created: number;
  responded: number | null;
  resolved: number | null;
  closes: number | null;
  /** The resolution deadline, which each pause pushes back when it ends. */
  due: number;
  paused: number | null;
  reopens: number;
  rating: number | null;
  parent: Case | null;
};

const MINUTE_MS = 60_000;
const DAY_MS = 86_400_000;
// Targets are in minutes.
const POLICY = {
  low: { rank: 0, respond: 480, resolve: 2880 },
  normal: { rank: 1, respond: 240, resolve: 1440 },
  high: { rank: 2, respond: 60, resolve: 480 },
  urgent: { rank: 3, respond: 15, resolve: 240 },
};

const fail = (code: Problem["code"]): Problem => ({ code });
const stamp = (ms: number): string => new Date(ms).toISOString();
const allowance = (priority: Priority): number => POLICY[priority].resolve * MINUTE_MS;
const live = (item: Case): item is Case & { status: QueueRow["status"] } => ["open", "pending"].includes(item.status);
const byUrgency = (a: Case, b: Case): number =>
  POLICY[b.priority].rank - POLICY[a.priority].rank || a.number - b.number;
const byPriorityName = (a: Case, b: Case): number => b.priority.localeCompare(a.priority) || a.number - b.number;

function agentDto({ points, ...agent }: Staff): Agent {
  return { ...agent, satisfaction: agent.ratings ? Math.round((points * 10) / agent.ratings) / 10 : null };
}

function handOver(item: Case, to: Staff | null): void {
  if (item.owner) item.owner.load--;
  if (to) to.load++;
  item.owner = to;
}

export const create =
  (fault?: keyof typeof faults): Factory<Implementation> =>
  ({ clock }) => {
    const has = (name: keyof typeof faults): boolean => fault === name;
    const staff = new Map<string, Staff>();
    const cases = new Map<number, Case>();
    let lastNumber = 48_200;

    const backlog = () => [...cases.values()].filter(live);

    function sla(item: Case): Sla {
      const respondBy = item.created + POLICY[item.priority].respond * MINUTE_MS;
      let late = (item.responded ?? clock()) > respondBy;
      if (has("response-on-time-breached") && item.responded !== null) late = item.responded >= respondBy;
      return {
        firstResponseDueAt: stamp(respondBy),
        firstRespondedAt: item.responded === null ? null : stamp(item.responded),
        firstResponseBreached: late,
        resolutionDueAt: item.paused === null ? stamp(item.due) : null,
        resolutionBreached: (item.paused ?? clock()) > item.due,
      };
    }

    function dto(item: Case): Ticket {
      return {
        number: item.number,
        version: item.version,
        subject: item.subject,
        requester: item.requester,
        cc: [...item.cc].toSorted(),
        status: item.status === "resolved" && clock() >= item.closes! ? "closed" : item.status,
        priority: item.priority,
        assigneeId: item.owner?.id ?? null,
        tags: [...item.tags].toSorted(),
        comments: item.comments,
        createdAt: stamp(item.created),
        resolvedAt: item.resolved === null ? null : stamp(item.resolved),
        reopenCount: item.reopens,
        rating: item.rating,
        mergedInto: item.parent?.number ?? null,
        sla: item.parent ? null : sla(item),
      };
    }

    function commit(item: Case): Ticket {
      item.version++;
      return dto(item);
    }

    function editable(number: number): Case | Problem {
      const item = cases.get(number);
      if (!item) return fail("ticket_not_found");
      return live(item) ? item : fail("ticket_not_active");
    }

    function resume(item: Case): void {
      if (has("second-pause-forgets-first")) item.due = item.created + allowance(item.priority);
      item.due += clock() - item.paused!;
      item.paused = null;
      item.status = "open";
    }

    function reprioritise(item: Case, priority: Priority): void {
      if (priority === item.priority) return;
      const start = has("priority-change-drops-pauses") ? item.created : item.due - allowance(item.priority);
      item.due = start + allowance(priority);
      item.priority = priority;
    }

    const desk: Implementation = {
      addAgent({ email: given, maxLoad }) {
        const email = given.toLowerCase();
        for (const other of staff.values()) if (other.email === email) return fail("email_taken");
        const agent: Staff = { id: randomUUID(), email, status: "available", maxLoad, load: 0, ratings: 0, points: 0 };
        staff.set(agent.id, agent);
        return agentDto(agent);
      },
      updateAgent(id, { status, maxLoad }) {
        const agent = staff.get(id);
        if (!agent) return fail("agent_not_found");
        if (agent.status === "deactivated") return fail("agent_deactivated");
        if (status === "deactivated") {
          for (const item of backlog()) {
            if (item.owner !== agent || (has("deactivation-keeps-pending") && item.status !== "open")) continue;
            handOver(item, null);
            item.version++;
          }
        } else if (maxLoad !== undefined) {
          const fits = has("limit-equal-to-load-refused") ? agent.load < maxLoad : agent.load <= maxLoad;
          if (!fits) return fail("limit_below_load");
        }
        agent.status = status ?? agent.status;
        agent.maxLoad = maxLoad ?? agent.maxLoad;
        return agentDto(agent);
      },
      getAgent(id) {
        const agent = staff.get(id);
        return agent ? agentDto(agent) : fail("agent_not_found");
      },
      createTicket({ requester: given, subject, priority = "normal", tags }) {
        const requester = given.toLowerCase();
        const held = backlog().filter((item) => item.requester === requester).length;
        if (has("sixth-ticket") ? held > 5 : held >= 5) return fail("too_many_tickets");
        const item: Case = {
          number: ++lastNumber,
          version: 0,
          subject,
          requester,
          cc: new Set(),
          status: "open",
          priority,
          owner: null,
          tags: new Set(tags),
          comments: [],
          created: clock(),
          responded: null,
          resolved: null,
          closes: null,
          due: clock() + allowance(priority),
          paused: null,
          reopens: 0,
          rating: null,
          parent: null,
        };
        cases.set(item.number, item);
        return commit(item);
      },
      getTicket(number) {
        const item = cases.get(number);
        return item ? dto(item) : fail("ticket_not_found");
      },
      async updateTicket(number, version, changes) {
        const item = editable(number);
        if ("code" in item) return item;
        if (item.version !== version) return fail("version_conflict");
        const tags = new Set(item.tags);
        for (const tag of changes.removeTags ?? []) tags.delete(tag);
        for (const tag of changes.addTags ?? []) tags.add(tag);
        if (tags.size > 6) return fail("too_many_tags");
        await roundTrip();
        item.tags = tags;
        if (changes.priority) reprioritise(item, changes.priority);
        return commit(item);
      },
      async assign(number, id) {
        const item = editable(number);
        if ("code" in item) return item;
        const agent = id === null ? null : staff.get(id);
        if (agent === undefined) return fail("agent_not_found");
        if (agent === item.owner) return dto(item);
        if (agent) {
          const out = has("assign-ignores-away") ? agent.status === "deactivated" : agent.status !== "available";
          if (out) return fail("agent_unavailable");
          if (agent.load >= agent.maxLoad) return fail("agent_at_capacity");
        }
        await roundTrip();
        handOver(item, agent);
        return commit(item);
      },
      async takeNext(id) {
        const agent = staff.get(id);
        if (!agent) return fail("agent_not_found");
        if (agent.status !== "available") return fail("agent_unavailable");
        if (agent.load >= agent.maxLoad) return fail("agent_at_capacity");
        const [item] = backlog()
          .filter(({ owner, status }) => !owner && (status === "open" || has("take-next-takes-pending")))
          .toSorted(byUrgency);
        if (!item) return fail("queue_empty");
        await roundTrip();
        handOver(item, agent);
        return commit(item);
      },
      reply(number, message) {
        const item = editable(number);
        if ("code" in item) return item;
        let author: string;
        if (message.kind === "customer") {
          author = message.from.toLowerCase();
          if (author !== item.requester && !item.cc.has(author)) return fail("not_participant");
          const wakes = author === item.requester || !has("cc-reply-stays-pending");
          if (item.status === "pending" && wakes) resume(item);
        } else {
          const agent = staff.get(message.agentId);
          if (!agent) return fail("agent_not_found");
          if (agent.status === "deactivated") return fail("agent_deactivated");
          author = agent.email;
          if (message.kind !== "note") {
            if (item.owner !== agent) return fail("not_assignee");
            item.responded ??= clock();
          }
          if (message.kind === "question") {
            if (item.paused === null || has("second-question-restarts-pause")) item.paused = clock();
            item.status = "pending";
          }
        }
        item.comments.push({ author, kind: message.kind, body: message.body, createdAt: stamp(clock()) });
        return commit(item);
      },
      async merge(from, into) {
        const source = editable(from);
        if ("code" in source) return source;
        if (from === into && !has("merge-into-self")) return fail("merge_into_self");
        const target = editable(into);
        if ("code" in target) return target;
        const tags = new Set([...source.tags, ...target.tags]);
        if (has("merge-refuses-six-tags") ? tags.size >= 6 : tags.size > 6) return fail("too_many_tags");
        await roundTrip();
        target.tags = tags;
        target.cc.add(source.requester);
        if (!has("merge-drops-cc")) for (const email of source.cc) target.cc.add(email);
        target.cc.delete(target.requester);
        target.comments.push(...source.comments.splice(0));
        if (POLICY[source.priority].rank > POLICY[target.priority].rank) reprioritise(target, source.priority);
        for (const child of cases.values()) {
          if (child.parent !== source || has("merge-leaves-chain")) continue;
          child.parent = target;
          child.version++;
        }
        if (has("merge-keeps-load")) source.owner = null;
        else handOver(source, null);
        source.status = "merged";
        source.parent = target;
        source.version++;
        return commit(target);
      },
      resolve(number, id) {
        const item = editable(number);
        if ("code" in item) return item;
        if (!item.owner || item.owner.id !== id) return fail("not_assignee");
        const answered = has("merged-answer-counts")
          ? item.comments.some(({ kind }) => kind === "answer" || kind === "question")
          : item.responded !== null;
        if (!answered) return fail("ticket_unanswered");
        item.owner.load--;
        item.status = "resolved";
        item.paused ??= clock();
        item.resolved = clock();
        if (item.closes === null || !has("window-from-first-resolution")) item.closes = clock() + 3 * DAY_MS;
        return commit(item);
      },
      reopen(number, email) {
        const item = cases.get(number);
        if (!item) return fail("ticket_not_found");
        if (email.toLowerCase() !== item.requester) return fail("not_requester");
        if (item.resolved === null) return fail("ticket_not_resolved");
        if (has("reopen-at-closing") ? clock() > item.closes! : clock() >= item.closes!) return fail("ticket_closed");
        if (has("third-reopen") ? item.reopens > 2 : item.reopens >= 2) return fail("reopen_limit");
        const agent = item.owner!;
        if (item.rating !== null && !has("reopen-keeps-agent-score")) {
          agent.ratings--;
          agent.points -= item.rating;
        }
        if (agent.status === "available" && (agent.load < agent.maxLoad || has("reopen-ignores-load"))) agent.load++;
        else item.owner = null;
        resume(item);
        if (has("reopen-counts-resolved-time")) item.due -= clock() - item.resolved;
        item.resolved = null;
        item.rating = null;
        item.reopens++;
        return commit(item);
      },
      rate(number, given, score) {
        const item = cases.get(number);
        if (!item) return fail("ticket_not_found");
        const email = given.toLowerCase();
        if (email !== item.requester && !(has("cc-can-rate") && item.cc.has(email))) return fail("not_requester");
        if (item.resolved === null) return fail("ticket_not_resolved");
        const days = (clock() - item.resolved) / DAY_MS;
        if (has("rating-at-survey-end") ? days > 7 : days >= 7) return fail("rating_window_over");
        if (item.rating !== null) return fail("already_rated");
        item.rating = score;
        item.owner!.ratings++;
        item.owner!.points += score;
        return commit(item);
      },
      listQueue({ assigneeId, status, tag, breached, page = 1, perPage = 25 }) {
        let rows = backlog();
        if (assigneeId !== undefined) {
          const owner = assigneeId === null ? null : staff.get(assigneeId);
          if (owner === undefined) return fail("agent_not_found");
          rows = rows.filter((item) => item.owner === owner);
        }
        if (status) rows = rows.filter((item) => item.status === status);
        if (tag) rows = rows.filter((item) => item.tags.has(tag));
        if (breached !== undefined) {
          rows = rows.filter((item) => {
            const { firstResponseBreached, resolutionBreached } = sla(item);
            return (firstResponseBreached || resolutionBreached) === breached;
          });
        }
        rows.sort(has("queue-sorts-priority-as-text") ? byPriorityName : byUrgency);
        const total = rows.length;
        const tickets = rows.splice((page - 1) * perPage, perPage).map((item) => ({
          number: item.number,
          subject: item.subject,
          status: item.status,
          priority: item.priority,
          assigneeId: item.owner?.id ?? null,
        }));
        const more = has("full-last-page-has-next") ? tickets.length === perPage : page < Math.ceil(total / perPage);
        return { tickets, total, nextPage: more ? page + 1 : null };
      },
    };
    return withLock(desk, {
      assign: has("assign-locks-ticket") && ((number) => String(number)),
      takeNext: has("take-next-locks-agent") && ((id) => id),
      updateTicket: has("update-unlocked"),
      merge: has("merge-locks-source") && ((source) => String(source)),
    });
  };
