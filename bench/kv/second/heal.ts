import type { Data, Fault } from "./fault.js";

/** An `underFault` that runs `healed` before the first call after a fault. */
function onHeal(data: Data, healed: () => void): Data["underFault"] {
  let inForce = false;
  return () => {
    const was = inForce;
    inForce = data.underFault();
    if (was && !inForce) healed();
    return inForce;
  };
}

export const heal: Record<string, Fault> = {
  "recovery-replays-append": {
    about: "Each key's last append under a fault is applied again when it heals.",
    plant(data) {
      const journal = new Map<string, string>();
      return {
        underFault: onHeal(data, () => {
          for (const [key, value] of journal) data.append(key, value);
          journal.clear();
        }),
        append(key, value) {
          if (data.underFault()) journal.set(key, value);
          return data.append(key, value);
        },
      };
    },
  },
  "watch-resumes-one-early": {
    about: "When a fault heals, a watcher resumes at the last change that it was handed, and not after it.",
    plant(data) {
      const lastHanded = new Map<string, (string | null)[]>();
      let repeats: typeof lastHanded = new Map();
      return {
        underFault: onHeal(data, () => (repeats = new Map(lastHanded))),
        poll(id) {
          const changes = data.poll(id);
          changes?.unshift(...(repeats.get(id) ?? []));
          repeats.delete(id);
          if (changes?.length) lastHanded.set(id, changes.slice(-1));
          return changes;
        },
      };
    },
  },
  "watchers-not-reconnected": {
    about: "A watcher that lives through a fault gets no change made after it heals.",
    plant(data) {
      const watched = new Set<string>();
      return {
        underFault: onHeal(data, () => {
          for (const key of watched) data.open(key).queues = [];
          watched.clear();
        }),
        watch(key) {
          watched.add(key);
          return data.watch(key);
        },
      };
    },
  },
  "failover-revokes-leases": {
    about: "Keys that are waiting to expire when a fault heals are removed at once.",
    plant(data) {
      const leased = new Set<string>();
      return {
        underFault: onHeal(data, () => {
          for (const key of leased) if (data.open(key).expiresAt < Infinity) data.delete(key);
          leased.clear();
        }),
        putFor(key, value, ms) {
          leased.add(key);
          return data.putFor(key, value, ms);
        },
      };
    },
  },
};
