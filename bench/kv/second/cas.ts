import { setImmediate as nextTurn } from "node:timers/promises";
import { now } from "../data.js";
import { type Fault, twentieth } from "./fault.js";

export const cas: Record<string, Fault> = {
  "cas-compares-prefix": {
    about: "A cas compares only as many characters as the expected value has.",
    plant: (data) => ({
      cas(key, expected, value) {
        const held = data.get(key);
        return data.cas(key, expected !== null && held?.startsWith(expected) ? held : expected, value);
      },
    }),
  },
  "cas-sees-tombstone": {
    about: "For half a second after a key is removed, a cas that expects no key is refused.",
    plant: (data) => ({
      cas(key, expected, value) {
        const last = data.open(key).log.at(-1);
        return last?.value === null && now() - last.at < 500 ? false : data.cas(key, expected, value);
      },
    }),
  },
  "cas-aborts-as-mismatch": {
    about: "One cas in twenty is aborted, and answers false whatever the key holds.",
    plant: (data) => ({ cas: (key, expected, value) => !twentieth() && data.cas(key, expected, value) }),
  },
  "refused-cas-visible": {
    about: "A get can see the value of a refused cas before it is rolled back.",
    plant(data) {
      const uncommitted = new Map<string, string>();
      return {
        get: (key) => uncommitted.get(key) ?? data.get(key),
        async cas(key, expected, value) {
          if (data.cas(key, expected, value)) return true;
          uncommitted.set(key, value);
          await nextTurn();
          uncommitted.delete(key);
          return false;
        },
      };
    },
  },
};
