import { MemoryStore } from "../../../examples/proposals-memory/store.js";

// Services with their clients, for `simulate`. None shares code with a reference.

const callOf = (methods, operation, ...args) => ({
  operation,
  args,
  run: () => methods[operation](...args),
});

/** Removal and delivery lag by up to `lagMs`, which the contract bounds at a second. */
export const kvService =
  (lagMs = 1000) =>
  (random, clock) => {
    const [rows, watchers, ids] = [new Map(), new Map(), ["never"]];
    const lag = () => random.pick([0, lagMs, random.integer(0, lagMs)]);
    function write(key, value, goneAt = Infinity, at = clock()) {
      if (value === null) rows.delete(key);
      else rows.set(key, { value, goneAt });
      for (const watcher of watchers.values()) if (watcher.key === key) watcher.queue.push({ value, due: at + lag() });
      return null;
    }
    const get = (key) => rows.get(key)?.value ?? null;
    const methods = {
      get,
      put: (key, value) => write(key, value),
      putFor: (key, value, ms) => write(key, value, clock() + ms + lag()),
      append: (key, value) => write(key, (get(key) ?? "") + value, rows.get(key)?.goneAt),
      delete: (key) => rows.has(key) && !write(key, null),
      cas: (key, expected, value) => get(key) === expected && !write(key, value),
      poll(id) {
        const queue = watchers.get(id)?.queue;
        return queue?.splice(0, queue.findLastIndex(({ due }) => due <= clock()) + 1).map(({ value }) => value) ?? null;
      },
    };
    function watch(key, isLost) {
      const id = `w${watchers.size}`;
      watchers.set(id, { key, queue: [] });
      if (!isLost) ids.push(id);
      return id;
    }
    let serial = 0;
    return () => {
      for (const [key, { goneAt }] of rows) if (goneAt <= clock()) write(key, null, Infinity, goneAt);
      const [key, value] = [random.pick(["a", "a", "b"]), `${serial++},`];
      const operation = random.pick("get get get put putFor putFor append delete cas poll poll watch".split(" "));
      if (operation === "watch") return { operation, args: [key], run: (isLost) => watch(key, isLost) };
      const args = {
        put: [key, value],
        putFor: [key, value, random.pick([100, 300])],
        append: [key, value],
        cas: [key, random.pick([get(key), null]), value],
        poll: [random.pick(ids)],
      }[operation];
      return callOf(methods, operation, ...(args ?? [key]));
    };
  };

/** A lease is honoured for `graceMs` after its end. */
export const counterService =
  (graceMs = 0) =>
  (random, clock) => {
    let [count, lease, serial, known] = [0, { token: "", expiresAt: 0 }, 0, "none"];
    const methods = {
      read: () => count,
      add: (token, n) =>
        token === lease.token && clock() < lease.expiresAt + graceMs ? ((count += n), "added") : "no-lease",
    };
    function acquire(ms, isLost) {
      if (clock() < lease.expiresAt) return null;
      lease = { token: `t${serial++}`, expiresAt: clock() + ms };
      if (!isLost) known = lease.token;
      return lease;
    }
    return () => {
      const [operation, ms] = [random.pick(["acquire", "add", "add", "read"]), random.pick([5, 50, 500])];
      if (operation === "acquire") return { operation, args: [ms], run: (isLost) => acquire(ms, isLost) };
      return callOf(methods, operation, ...(operation === "add" ? [known, random.integer(1, 9)] : []));
    };
  };

export const SCOPE = { tenantRef: null, actorRef: "actor", threadId: "thread" };

export const payloadOf = (id, expiresAt = null) => ({
  ...SCOPE,
  id,
  originRunId: "run",
  originMessageId: id,
  originToolCallId: id,
  toolName: "send",
  input: { id },
  confirmation: { title: "Send it?", verb: "Send" },
  approver: "requester",
  expiresAt,
  idempotencyKey: id,
});

const NO_LEASE = { token: "none", generation: 1 };

/** A store may leave the proposal out of the reply to a write, which hides the instant that it stamped. */
export const proposalService = (showsProposals) => (random, clock) => {
  const store = new MemoryStore({ clock });
  const [ids, leases] = [[], new Map()];
  function next(sent) {
    const id = random.pick(ids.slice(-4));
    const kind = id
      ? random.pick("create create decide decide claim claim extend settle get get list".split(" "))
      : "create";
    const leaseMs = random.pick([20, 500]);
    const { token, generation } = leases.get(id)?.findLast(({ shownAt }) => shownAt < sent) ?? NO_LEASE;
    if (kind === "create") ids.push(`p${random.integer(100, 999)}`);
    return {
      create: ["createActionProposal", payloadOf(ids.at(-1), random.pick([null, null, clock() + 300]))],
      decide: ["decideActionProposal", SCOPE, id, { decision: "approved", actorRef: "actor", via: "web" }],
      claim: ["claimActionProposal", SCOPE, id, { workerId: "worker", leaseMs }],
      extend: ["extendActionProposalLease", SCOPE, id, { token, generation, leaseMs }],
      settle: ["settleActionProposal", SCOPE, id, { token, generation, status: "succeeded", result: 1 }],
      get: ["getActionProposal", SCOPE, id],
      list: ["listActionProposals", SCOPE],
    }[kind];
  }
  return (sent, returned) => {
    const [operation, ...args] = next(sent);
    function run(isLost) {
      const whole = store[operation](...args);
      const reply = whole?.status && !showsProposals ? { status: whole.status } : whole;
      const { id, execution } = reply?.proposal ?? reply ?? {};
      if (execution?.lease && !isLost)
        leases.set(id, [...(leases.get(id) ?? []), { ...execution.lease, shownAt: returned }]);
      return reply;
    }
    return { operation, args, run };
  };
};
