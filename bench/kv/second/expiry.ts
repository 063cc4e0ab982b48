import { now } from "../data.js";
import type { Fault } from "./fault.js";

const SWEEP_MS = 300;

export const expiry: Record<string, Fault> = {
  "renewal-keeps-old-timer": {
    about: "A putFor does not cancel the timer of the one before, so the sooner deadline removes the key.",
    plant: (data) => ({
      putFor(key, value, ms) {
        const entry = data.open(key);
        const earlier = entry.expiresAt;
        data.putFor(key, value, ms);
        entry.expiresAt = Math.min(earlier, entry.expiresAt);
        return null;
      },
    }),
  },
  "refused-cas-ends-expiry": {
    about: "A cas ends the expiry before it compares, so one that is refused makes the key permanent.",
    plant: (data) => ({
      cas(key, expected, value) {
        data.open(key).expiresAt = Infinity;
        return data.cas(key, expected, value);
      },
    }),
  },
  "append-revives-expired": {
    about: "An append that is the first call to touch an expired key builds on the old value, for good.",
    plant(data) {
      const expiring = new Map<string, { expiresAt: number }>();
      return {
        putFor(key, value, ms) {
          expiring.set(key, data.open(key));
          return data.putFor(key, value, ms);
        },
        append(key, value) {
          const entry = expiring.get(key);
          if (entry && entry.expiresAt <= now()) entry.expiresAt = Infinity;
          return data.append(key, value);
        },
      };
    },
  },
  "sweep-removes-rewritten-key": {
    about: `The sweep lists a key at its deadline and removes it ${SWEEP_MS} ms later, even if it was written between.`,
    plant: (data) => ({
      putFor(key, value, ms) {
        data.putFor(key, value, ms + SWEEP_MS);
        const entry = data.open(key);
        const { expiresAt } = entry;
        setTimeout(() => {
          if (entry.expiresAt === expiresAt) setTimeout(() => data.delete(key), SWEEP_MS).unref();
        }, ms).unref();
        return null;
      },
    }),
  },
};
