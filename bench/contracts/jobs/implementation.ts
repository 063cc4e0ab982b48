import type { Factory } from "assay-contracts";
import { roundTrip, withLock } from "../planted.js";
import type { faults } from "./faults.js";
import type { Implementation, Job, QueueOptions } from "./generated/jobs/index.js";

type Line = { options: QueueOptions; paused: boolean; slotsUsed: number; tasks: Set<Task> };
type Task = Job & {
  line: Line;
  priority: number;
  key?: string;
  children: Task[];
  receipt: string;
  deadline: number;
  ended: number;
};

export const create =
  (fault?: keyof typeof faults): Factory<Implementation> =>
  ({ clock }) => {
    const has = (name: keyof typeof faults): boolean => fault === name;
    const lines = new Map<string, Line>();
    const tasks = new Map<number, Task>();
    const receipts = new Map<string, Task>();
    let lastId = 1000;

    const waiting = (task: Task): boolean => ["blocked", "delayed", "ready"].includes(task.stage);
    const open = (task: Task): boolean => waiting(task) || task.stage === "running";
    const view = ({ id, queue, payload, attempts, runAt, stage }: Task): Job => ({
      id,
      queue,
      payload,
      attempts,
      runAt,
      stage,
    });
    function schedule(task: Task): void {
      task.stage = task.runAt > clock() ? "delayed" : "ready";
    }
    /** Brings every task up to the present. Each call begins with it. */
    function sweep(): void {
      const now = clock();
      for (const task of tasks.values()) {
        if (task.stage === "delayed" && (has("due-instant-missed") ? task.runAt < now : task.runAt <= now))
          task.stage = "ready";
        if (task.stage !== "running" || (has("lease-outlives-deadline") ? task.deadline >= now : task.deadline > now))
          continue;
        task.stage = task.attempts < task.line.options.maxAttempts || has("expiry-never-kills") ? "ready" : "dead";
        if (!has("expiry-keeps-slot")) task.line.slotsUsed--;
      }
    }
    function lineOf(name: string): Line | undefined {
      sweep();
      return lines.get(name);
    }
    function taskOf(id: number): Task | undefined {
      sweep();
      return tasks.get(id);
    }
    function holder(receipt: string): Task | undefined {
      sweep();
      const task = receipts.get(receipt);
      return task?.stage === "running" && (task.receipt === receipt || has("receipt-outlives-lease"))
        ? task
        : undefined;
    }
    function keyHolder(line: Line, key: string | undefined): Task | undefined {
      if (key === undefined) return undefined;
      const candidates = [...(has("key-shared-by-queues") ? tasks : line.tasks).values()];
      return candidates.find((task) => task.key === key && (has("key-freed-by-claim") ? waiting(task) : open(task)));
    }
    function unblock(parent: Task): void {
      for (const child of has("only-first-child-unblocked") ? parent.children.slice(0, 1) : parent.children) {
        if (child.stage === "blocked" || has("unblock-revives-cancelled")) schedule(child);
      }
    }

    const broker: Implementation = {
      createQueue(name, options) {
        if (lines.has(name)) return "exists";
        lines.set(name, { options, paused: false, slotsUsed: 0, tasks: new Set() });
        return "ok";
      },
      setPaused(name, paused) {
        const line = lines.get(name);
        if (!line) return "no-queue";
        line.paused = paused;
        return "ok";
      },
      async enqueue(queue, payload, { priority, delayMs, dedupeKey, after }) {
        const line = lineOf(queue);
        if (!line) return "no-queue";
        const existing = keyHolder(line, dedupeKey);
        if (existing) return { jobId: existing.id, created: false };
        const parent = after === undefined ? undefined : tasks.get(after);
        if (after !== undefined && !parent && !has("unknown-parent-ignored")) return "no-job";
        if (parent?.stage === "dead" || parent?.stage === "cancelled") return "no-job";
        const size = [...line.tasks].filter(has("size-forgets-running") ? waiting : open).length;
        if (size >= line.options.maxSize || (line.paused && has("paused-refuses-jobs"))) return "full";
        await roundTrip();
        const task: Task = {
          id: ++lastId,
          queue,
          payload,
          line,
          attempts: 0,
          runAt: clock() + (delayMs ?? 0),
          stage: "blocked",
          priority: priority ?? 0,
          key: dedupeKey,
          children: [],
          receipt: "",
          deadline: 0,
          ended: 0,
        };
        if (parent && (parent.stage !== "done" || has("done-parent-blocks"))) parent.children.push(task);
        else schedule(task);
        tasks.set(task.id, task);
        line.tasks.add(task);
        return { jobId: task.id, created: true };
      },
      async claim(queue, leaseMs) {
        const line = lineOf(queue);
        if (!line) return "no-queue";
        if (line.paused || line.slotsUsed >= line.options.concurrency) return null;
        const [task] = [...line.tasks]
          .filter(({ stage }) => stage === "ready")
          .sort((a, b) => b.priority - a.priority || (has("ties-by-id") ? 0 : a.runAt - b.runAt) || a.id - b.id);
        if (!task) return null;
        await roundTrip();
        line.slotsUsed++;
        task.attempts++;
        task.stage = "running";
        task.receipt = `rcpt.${task.id}.${receipts.size}`;
        task.deadline = clock() + leaseMs;
        receipts.set(task.receipt, task);
        return { receipt: task.receipt, until: task.deadline, job: view(task) };
      },
      heartbeat(receipt, leaseMs) {
        const task = holder(receipt);
        if (!task) return "lost";
        if (clock() + leaseMs > task.deadline || has("heartbeat-shortens")) task.deadline = clock() + leaseMs;
        return task.deadline;
      },
      async complete(receipt) {
        const task = holder(receipt);
        if (!task) return "lost";
        await roundTrip();
        task.line.slotsUsed--;
        task.stage = "done";
        task.ended = clock();
        unblock(task);
        return "ok";
      },
      async fail(receipt) {
        const task = holder(receipt);
        if (!task) return "lost";
        await roundTrip();
        task.line.slotsUsed--;
        const left = task.line.options.maxAttempts - task.attempts;
        if (has("one-attempt-too-many") ? left < 0 : left <= 0) {
          task.stage = "dead";
          task.ended = clock();
          if (has("death-unblocks-children")) unblock(task);
          return "dead";
        }
        if (has("retry-loses-priority")) task.priority = 0;
        task.runAt = clock() + (has("backoff-is-linear") ? 1000 * task.attempts : 500 << task.attempts);
        schedule(task);
        return task.runAt;
      },
      async cancel(id) {
        const root = taskOf(id);
        if (!root) return "no-job";
        if (!waiting(root)) return "wrong-stage";
        await roundTrip();
        const doomed = [root];
        for (const task of doomed) {
          task.stage = "cancelled";
          task.ended = clock();
          if (task === root || !has("cancel-skips-grandchildren")) doomed.push(...task.children.filter(waiting));
        }
        return doomed.length;
      },
      revive(id) {
        const task = taskOf(id);
        if (!task) return "no-job";
        if (task.stage !== "dead") return "wrong-stage";
        if (keyHolder(task.line, task.key) && !has("revive-ignores-key")) return "exists";
        if (!has("revive-keeps-attempts")) task.attempts = 0;
        task.runAt = clock();
        schedule(task);
        return "ok";
      },
      purge(queue, ageMs) {
        const line = lineOf(queue);
        if (!line) return "no-queue";
        const before = line.tasks.size;
        for (const task of line.tasks) {
          if (open(task) || (task.stage === "dead" && !has("purge-removes-dead"))) continue;
          const since = has("purge-by-due-time") ? task.runAt : task.ended;
          if (has("purge-spares-exact-age") ? since >= clock() - ageMs : since > clock() - ageMs) continue;
          line.tasks.delete(task);
          tasks.delete(task.id);
        }
        return before - line.tasks.size;
      },
      getJob(id) {
        const task = taskOf(id);
        return task ? view(task) : "no-job";
      },
      stats(queue) {
        const line = lineOf(queue);
        if (!line) return "no-queue";
        const n = (stage: Job["stage"]): number => [...line.tasks].filter((task) => task.stage === stage).length;
        return {
          blocked: n("blocked"),
          delayed: n("delayed"),
          ready: n("ready"),
          running: n("running"),
          done: n("done"),
          dead: n("dead"),
          cancelled: n("cancelled"),
        };
      },
    };
    return withLock(broker, {
      claim: has("claim-unlocked"),
      enqueue: has("enqueue-unlocked"),
      cancel: has("cancel-unlocked"),
      fail: has("settle-locks-differ") && ((receipt) => receipt),
    });
  };
