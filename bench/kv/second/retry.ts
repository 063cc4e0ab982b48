import { now } from "../data.js";
import { afterWrites, type Fault, twentieth } from "./fault.js";

export const retry: Record<string, Fault> = {
  "equal-append-taken-for-retry": {
    about: "An append that repeats the key's last write within a second is taken for a retry, and dropped.",
    plant(data) {
      const appended = new Map<string, { value: string; at: number }>();
      return {
        ...afterWrites(data, (key) => appended.delete(key)),
        append(key, value) {
          const last = appended.get(key);
          if (last?.value === value && now() - last.at < 1000) return null;
          appended.set(key, { value, at: now() });
          return data.append(key, value);
        },
      };
    },
  },
  "retry-reads-earlier-reply": {
    about: "One get in twenty is retried on a connection that still holds the reply to the get before, of any key.",
    plant(data) {
      let latest: string | null | undefined;
      return {
        get(key) {
          const earlier = latest;
          latest = data.get(key);
          return twentieth() && earlier !== undefined ? earlier : latest;
        },
      };
    },
  },
  "poll-retried": {
    about: "One poll in twenty is retried after its reply was lost, and the changes in that reply are gone.",
    plant: (data) => ({
      poll(id) {
        if (twentieth()) data.poll(id);
        return data.poll(id);
      },
    }),
  },
  "delete-queued-for-retry": {
    about: "One delete in twenty is acknowledged while it waits for a retry, and lands 30 ms later.",
    plant: (data) => ({
      delete(key) {
        if (!twentieth()) return data.delete(key);
        setTimeout(() => data.delete(key), 30).unref();
        return data.get(key) !== null;
      },
    }),
  },
};
