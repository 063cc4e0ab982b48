import { now } from "../data.js";
import { afterWrites, type Fault, twentieth } from "./fault.js";

export const watch: Record<string, Fault> = {
  "watch-registers-late": {
    about: "A watch is acknowledged 5 ms before it starts to collect.",
    plant: (data) => ({
      watch(key) {
        const id = data.watch(key);
        const { queues } = data.open(key);
        const added = queues.splice(-1);
        setTimeout(() => queues.push(...added), 5).unref();
        return id;
      },
    }),
  },
  "changes-swapped": {
    about: "Of the polls that hand over several changes, one in twenty swaps the last two.",
    plant: (data) => ({
      poll(id) {
        const changes = data.poll(id);
        if (changes && changes.length > 1 && twentieth()) changes.push(...changes.splice(-2, 1));
        return changes;
      },
    }),
  },
  "slow-watcher-overflows": {
    about: "A watcher's buffer holds 16 changes, and drops the oldest without a word.",
    plant: (data) => ({ poll: (id) => data.poll(id)?.slice(-16) ?? null }),
  },
  "wake-up-missed": {
    about: "One write in twenty does not wake the key's watchers, who get it only after the key's next write.",
    plant(data) {
      const undelivered = new Map<string, { at: number }[]>();
      return afterWrites(data, (key) => {
        for (const change of undelivered.get(key) ?? []) change.at = now();
        const missed = twentieth() ? data.open(key).queues.flatMap((queue) => queue.slice(-1)) : [];
        for (const change of missed) change.at = Infinity;
        undelivered.set(key, missed);
      });
    },
  },
};
