import { setTimeout as sleep } from "node:timers/promises";
import { afterWrites, type Fault, twentieth } from "./fault.js";

export const read: Record<string, Fault> = {
  "rehash-hides-key": {
    about: "One get in twenty looks in the wrong half of a table that is being resized, and finds nothing.",
    plant: (data) => ({ get: (key) => (twentieth() ? null : data.get(key)) }),
  },
  "append-leaves-miss-cached": {
    about: "That a key is absent is cached, and every write but append clears the cache.",
    plant(data) {
      const misses = new Set<string>();
      return {
        ...afterWrites(data, (key) => misses.delete(key)),
        append: data.append,
        get(key) {
          const value = misses.has(key) ? null : data.get(key);
          if (value === null) misses.add(key);
          return value;
        },
      };
    },
  },
  "gets-coalesced": {
    about: "A get takes 2 ms, and shares the answer of one already under way, which may have read before a write.",
    plant(data) {
      const underWay = new Map<string, Promise<string | null>>();
      return {
        get(key) {
          const answer = underWay.get(key) ?? sleep(2, data.get(key)).finally(() => underWay.delete(key));
          underWay.set(key, answer);
          return answer;
        },
      };
    },
  },
  "length-in-characters": {
    about: "A get sends as many bytes as the value has characters, which cuts short a value that is not ASCII.",
    plant: (data) => ({
      get(key) {
        const value = data.get(key);
        return value && Buffer.from(value).toString("utf8", 0, value.length);
      },
    }),
  },
};
