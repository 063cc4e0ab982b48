// A job queue with leases, retries and dependencies. Ids are numbers from the server, and a refusal is a bare string.
import { defineReference, refuse, rule } from "assay-contracts";
import type { Implementation, Job, QueueOptions } from "../../generated/jobs/index.js";

type Queue = QueueOptions & { name: string; paused: boolean };
type Row = {
  id: number;
  queue: string;
  payload: string;
  priority: number;
  key: string | null;
  blockedBy: number | null;
  phase: "pending" | "running" | "done" | "dead" | "cancelled";
  attempts: number;
  runAt: number;
  lease: { receipt: string; until: number } | null;
  endedAt: number | null;
};
type State = { queues: Queue[]; jobs: Row[] };

const BACKOFF_MS = 1000;

const queueNamed = (state: State, name: string) => state.queues.find((each) => each.name === name);
const isUnfinished = (job: Row) => job.phase === "pending" || job.phase === "running";
const isSpent = (state: State, job: Row) => job.attempts >= queueNamed(state, job.queue)!.maxAttempts;

/** The jobs, with every lease that has run out taken back. */
const jobsAt = (state: State, now: number): Row[] =>
  state.jobs.map((job) =>
    job.lease && job.lease.until <= now
      ? { ...job, lease: null, phase: isSpent(state, job) ? "dead" : "pending" }
      : job,
  );
const jobsIn = (state: State, now: number, queue: string) => jobsAt(state, now).filter((job) => job.queue === queue);
const jobAt = (state: State, now: number, id: number) => jobsAt(state, now).find((job) => job.id === id);
const leased = (state: State, now: number, receipt: string) =>
  jobsAt(state, now).find((job) => job.lease?.receipt === receipt);
const twin = (state: State, now: number, queue: string, key?: string | null) =>
  key ? jobsIn(state, now, queue).find((job) => isUnfinished(job) && job.key === key) : undefined;

function stage(job: Row, now: number): Job["stage"] {
  if (job.phase !== "pending") return job.phase;
  return job.blockedBy !== null ? "blocked" : now < job.runAt ? "delayed" : "ready";
}
const shown = (job: Row, now: number): Job => ({
  id: job.id,
  queue: job.queue,
  payload: job.payload,
  attempts: job.attempts,
  runAt: job.runAt,
  stage: stage(job, now),
});
const family = (jobs: Row[], id: number): number[] => [
  id,
  ...jobs.filter((job) => job.blockedBy === id && job.phase === "pending").flatMap((job) => family(jobs, job.id)),
];

// Rows are sorted, so that racing calls leave one state whatever their order.
const withJob = (state: State, job: Row): State => ({
  ...state,
  jobs: [...state.jobs.filter((each) => each.id !== job.id), job].sort((a, b) =>
    String(a.id) < String(b.id) ? -1 : 1,
  ),
});
const withQueue = (state: State, queue: Queue): State => ({
  ...state,
  queues: [...state.queues.filter((each) => each.name !== queue.name), queue].sort((a, b) =>
    a.name < b.name ? -1 : 1,
  ),
});

export default defineReference<Implementation, State>({
  initial: { queues: [], jobs: [] },
  operations: {
    createQueue: [
      refuse(
        "create.exists",
        "A queue's name is used once.",
        ({ state, reply }, name) => queueNamed(state, name) && reply("exists"),
      ),
      rule("create.created", "A new queue is empty and running.", ({ state, reply }, name, options) =>
        reply("ok", withQueue(state, { ...options, name, paused: false })),
      ),
    ],
    setPaused: [
      refuse(
        "pause.no-queue",
        "Pausing needs a queue.",
        ({ state, reply }, name) => !queueNamed(state, name) && reply("no-queue"),
      ),
      rule("pause.set", "The queue is paused or resumed.", ({ state, reply }, name, paused) =>
        reply("ok", withQueue(state, { ...queueNamed(state, name)!, paused })),
      ),
    ],
    enqueue: [
      refuse(
        "enqueue.no-queue",
        "A job needs a queue.",
        ({ state, reply }, queue) => !queueNamed(state, queue) && reply("no-queue"),
      ),
      refuse(
        "enqueue.duplicate",
        "A key gives the queue's unfinished job that has it.",
        ({ state, now, reply }, queue, _, { dedupeKey }) => {
          const first = twin(state, now, queue, dedupeKey);
          return first && reply({ jobId: first.id, created: false });
        },
      ),
      refuse(
        "enqueue.bad-parent",
        "A job can follow only one that is unfinished or done.",
        ({ state, now, reply }, _queue, _, { after }) => {
          const parent = after === undefined ? undefined : jobAt(state, now, after);
          return (
            after !== undefined && !(parent && (isUnfinished(parent) || parent.phase === "done")) && reply("no-job")
          );
        },
      ),
      refuse(
        "enqueue.full",
        "A queue holds only so many unfinished jobs.",
        ({ state, now, reply }, queue) =>
          jobsIn(state, now, queue).filter(isUnfinished).length >= queueNamed(state, queue)!.maxSize && reply("full"),
      ),
      rule(
        "enqueue.added",
        "The job waits for its delay and its parent.",
        ({ state, now, fresh, reply }, queue, payload, options) => {
          const { priority = 0, delayMs = 0, dedupeKey, after } = options;
          const id = fresh<number>("job", { example: (serial) => serial });
          const blockedBy = after !== undefined && jobAt(state, now, after)!.phase !== "done" ? after : null;
          const job: Row = {
            id,
            queue,
            payload,
            priority,
            blockedBy,
            key: dedupeKey ?? null,
            phase: "pending",
            attempts: 0,
            runAt: now + delayMs,
            lease: null,
            endedAt: null,
          };
          return reply({ jobId: id, created: true }, withJob(state, job));
        },
      ),
    ],
    claim: [
      refuse(
        "claim.no-queue",
        "A claim needs a queue.",
        ({ state, reply }, queue) => !queueNamed(state, queue) && reply("no-queue"),
      ),
      refuse(
        "claim.paused",
        "A paused queue gives nothing out.",
        ({ state, reply }, queue) => queueNamed(state, queue)!.paused && reply(null),
      ),
      refuse(
        "claim.busy",
        "Only so many of a queue's jobs run at once.",
        ({ state, now, reply }, queue) =>
          jobsIn(state, now, queue).filter((job) => job.lease).length >= queueNamed(state, queue)!.concurrency &&
          reply(null),
      ),
      rule(
        "claim.leased",
        "The highest priority goes first, then the earliest due; a tie may go either way.",
        ({ state, now, fresh, reply }, queue, leaseMs) => {
          const ready = jobsIn(state, now, queue).filter((job) => stage(job, now) === "ready");
          const beats = (a: Row, b: Row) => a.priority > b.priority || (a.priority === b.priority && a.runAt < b.runAt);
          const first = ready.filter((job) => !ready.some((other) => beats(other, job)));
          if (first.length === 0) return false;
          const lease = { receipt: fresh("receipt"), until: now + leaseMs };
          return first.map((job) => {
            const running: Row = { ...job, lease, phase: "running", attempts: job.attempts + 1 };
            return reply({ ...lease, job: shown(running, now) }, withJob(state, running));
          });
        },
      ),
      refuse("claim.empty", "With no job ready, there is nothing to claim.", ({ reply }) => reply(null)),
    ],
    heartbeat: [
      refuse(
        "heartbeat.lost",
        "A heartbeat needs a live lease.",
        ({ state, now, reply }, handle) => !leased(state, now, handle) && reply("lost"),
      ),
      rule(
        "heartbeat.renewed",
        "The lease runs from now, but is never shortened.",
        ({ state, now, reply }, handle, leaseMs) => {
          const job = leased(state, now, handle)!;
          const until = Math.max(job.lease!.until, now + leaseMs);
          return reply(until, withJob(state, { ...job, lease: { receipt: handle, until } }));
        },
      ),
    ],
    complete: [
      refuse(
        "complete.lost",
        "Completing needs a live lease.",
        ({ state, now, reply }, handle) => !leased(state, now, handle) && reply("lost"),
      ),
      rule(
        "complete.done",
        "The job is done, and those that follow it are unblocked.",
        ({ state, now, reply }, handle) => {
          const job = leased(state, now, handle)!;
          const jobs = state.jobs.map((each) => (each.blockedBy === job.id ? { ...each, blockedBy: null } : each));
          return reply("ok", withJob({ ...state, jobs }, { ...job, phase: "done", lease: null, endedAt: now }));
        },
      ),
    ],
    fail: [
      refuse(
        "fail.lost",
        "Failing needs a live lease.",
        ({ state, now, reply }, handle) => !leased(state, now, handle) && reply("lost"),
      ),
      rule("fail.dead", "A job that fails its last attempt is dead.", ({ state, now, reply }, handle) => {
        const job = leased(state, now, handle)!;
        return isSpent(state, job) && reply("dead", withJob(state, { ...job, phase: "dead", lease: null }));
      }),
      rule("fail.retried", "Any other waits a second, doubled with each attempt.", ({ state, now, reply }, handle) => {
        const job = leased(state, now, handle)!;
        const runAt = now + BACKOFF_MS * 2 ** (job.attempts - 1);
        return reply(runAt, withJob(state, { ...job, phase: "pending", lease: null, runAt }));
      }),
    ],
    cancel: [
      refuse(
        "cancel.no-job",
        "Cancelling needs a job.",
        ({ state, now, reply }, id) => !jobAt(state, now, id) && reply("no-job"),
      ),
      refuse(
        "cancel.started",
        "A running or finished job cannot be cancelled.",
        ({ state, now, reply }, id) => jobAt(state, now, id)!.phase !== "pending" && reply("wrong-stage"),
      ),
      rule(
        "cancel.cancelled",
        "The job is cancelled with all that wait on it, and they are counted.",
        ({ state, now, reply }, id) => {
          const ids = family(state.jobs, id);
          const jobs = state.jobs.map((job): Row =>
            ids.includes(job.id) ? { ...job, phase: "cancelled", lease: null, endedAt: now } : job,
          );
          return reply(ids.length, { ...state, jobs });
        },
      ),
    ],
    revive: [
      refuse(
        "revive.no-job",
        "Reviving needs a job.",
        ({ state, now, reply }, id) => !jobAt(state, now, id) && reply("no-job"),
      ),
      refuse(
        "revive.not-dead",
        "Only a dead job is revived.",
        ({ state, now, reply }, id) => jobAt(state, now, id)!.phase !== "dead" && reply("wrong-stage"),
      ),
      refuse("revive.duplicate", "Its key must still be free.", ({ state, now, reply }, id) => {
        const { queue, key } = jobAt(state, now, id)!;
        return twin(state, now, queue, key) && reply("exists");
      }),
      rule("revive.revived", "It is due now, with no attempts, even in a full queue.", ({ state, now, reply }, id) =>
        reply("ok", withJob(state, { ...jobAt(state, now, id)!, phase: "pending", attempts: 0, runAt: now })),
      ),
    ],
    purge: [
      refuse(
        "purge.no-queue",
        "A purge needs a queue.",
        ({ state, reply }, queue) => !queueNamed(state, queue) && reply("no-queue"),
      ),
      rule(
        "purge.purged",
        "Jobs done or cancelled at least that long ago are removed, and counted.",
        ({ state, now, reply }, queue, ageMs) => {
          const jobs = state.jobs.filter(
            (job) => !(job.queue === queue && job.endedAt !== null && now - job.endedAt >= ageMs),
          );
          return reply(state.jobs.length - jobs.length, { ...state, jobs });
        },
      ),
    ],
    getJob: [
      refuse(
        "get.no-job",
        "No other job is found.",
        ({ state, now, reply }, id) => !jobAt(state, now, id) && reply("no-job"),
      ),
      rule(
        "get.found",
        "A job whose lease ran out is ready again, or dead after its last attempt.",
        ({ state, now, reply }, id) => reply(shown(jobAt(state, now, id)!, now)),
      ),
    ],
    stats: [
      refuse(
        "stats.no-queue",
        "Counts need a queue.",
        ({ state, reply }, queue) => !queueNamed(state, queue) && reply("no-queue"),
      ),
      rule("stats.counted", "The queue's jobs are counted by stage.", ({ state, now, reply }, queue) => {
        const counts = { blocked: 0, delayed: 0, ready: 0, running: 0, done: 0, dead: 0, cancelled: 0 };
        for (const job of jobsIn(state, now, queue)) counts[stage(job, now)]++;
        return reply(counts);
      }),
    ],
  },
});
