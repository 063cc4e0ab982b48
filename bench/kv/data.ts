// The store's data. Each function is atomic. Expiry is worked out when a key is touched, so no timer can be late.
import { randomUUID } from "node:crypto";
import { statSync } from "node:fs";
import type { Name } from "./planted.js";

type Value = string | null;
type Change = { value: Value; at: number };
type Entry = { value: Value; expiresAt: number; log: Change[]; queues: Change[][]; cached?: Value };

export const oneIn = (count: number): boolean => Math.random() * count < 1;
export const now = (): number => performance.timeOrigin + performance.now();

export function createData(name: Name, marker: string | undefined) {
  const entries = new Map<string, Entry>();
  const watchers = new Map<string, { key: string; queue: Change[] }>();
  const rarely = (fault: Name): boolean => name === fault && oneIn(20);
  const lag = (): number => (name === "late" ? Math.random() * 900 : 0);
  const valueAt = ({ log }: Entry, time: number): Value => log.findLast(({ at }) => at <= time)?.value ?? null;
  let faultSince: number | undefined;

  /** Whether a fault is in force. Also notices that one has healed. */
  function underFault(): boolean {
    const since = marker ? statSync(marker, { throwIfNoEntry: false })?.mtimeMs : undefined;
    if (faultSince !== undefined && since !== faultSince) {
      for (const entry of entries.values()) {
        if (name === "writes-rolled-back") entry.value = valueAt(entry, faultSince);
        if (name === "writes-rolled-back") entry.log = [{ value: entry.value, at: 0 }];
        if (name === "failover-forgets-expiry" && entry.expiresAt > now()) entry.expiresAt = Infinity;
      }
    }
    faultSince = since;
    return since !== undefined;
  }

  /** How far expiry and delivery have come. */
  const progress = (): number => (name === "partitioned" ? (faultSince ?? now()) : now());

  function write(entry: Entry, value: Value, expiresAt = Infinity, at = now(), announce = true): void {
    if (name === "same-value-not-announced" && value === entry.value) announce = false;
    if (name === "watch-gap" && faultSince !== undefined) announce = false;
    Object.assign(entry, { value, expiresAt, cached: undefined });
    entry.log.push({ value, at });
    if (entry.log.length > 2000) entry.log.splice(0, 1000);
    const queues = name === "watchers-share-a-queue" ? entry.queues.slice(-1) : entry.queues;
    if (announce) for (const queue of queues) queue.push({ value, at: at + lag() });
  }

  function open(key: string): Entry {
    if (name === "keys-ignore-case") key = key.toLowerCase();
    const entry = entries.get(key) ?? { value: null, expiresAt: Infinity, log: [], queues: [] };
    entries.set(key, entry);
    if (entry.expiresAt <= progress()) write(entry, null, Infinity, entry.expiresAt, name !== "expiry-not-announced");
    return entry;
  }

  return {
    underFault,
    open,
    get(key: string): Value {
      const entry = open(key);
      if (rarely("lagging-replica")) return valueAt(entry, now() - 50);
      if (name === "deposed-leader-reads" && faultSince !== undefined && oneIn(5)) return valueAt(entry, faultSince);
      return name === "empty-reads-as-absent" ? entry.value || null : entry.value;
    },
    put(key: string, value: string): null {
      if (!rarely("retries-run-out-silently")) write(open(key), value);
      return null;
    },
    delete(key: string): boolean {
      const entry = open(key);
      if (entry.value === null) return false;
      write(entry, null);
      return true;
    },
    cas(key: string, expected: Value, value: string): boolean {
      const entry = open(key);
      const held = rarely("cas-on-replica") ? valueAt(entry, now() - 50) : entry.value;
      if (held !== expected && !(name === "cas-null-matches-empty" && expected === null && held === "")) return false;
      write(entry, value, name === "cas-keeps-expiry" ? entry.expiresAt : Infinity);
      return name !== "cas-counts-changed-rows" || held !== value;
    },
    append(key: string, value: string): null {
      const entry = open(key);
      write(entry, (entry.value ?? "") + value, name === "append-ends-expiry" ? Infinity : entry.expiresAt);
      return null;
    },
    putFor(key: string, value: string, ms: number): null {
      const deadline = now() + ms + lag() + (rarely("sweep-skips-keys") ? 5000 : 0);
      write(open(key), value, name === "deadline-rounded-down" ? deadline - (deadline % 1000) : deadline);
      return null;
    },
    watch(key: string): string {
      const id = randomUUID();
      const queue: Change[] = [];
      open(key).queues.push(queue);
      watchers.set(id, { key, queue });
      return id;
    },
    poll(id: string): Value[] | null {
      const watcher = watchers.get(id);
      if (!watcher) return null;
      const { key, queue } = watcher;
      open(key);
      const until = progress();
      const waiting = queue.findIndex(({ at }) => at > until);
      const changes = queue.splice(0, waiting < 0 ? queue.length : waiting);
      if (rarely("poll-redelivers")) queue.unshift(...changes.slice(-1));
      return changes.map(({ value }) => value);
    },
  };
}
