// A `kv` store for --module: the way from a client to the data and back.
// KV_STORE names a variant or a planted fault, KV_MARKER the file of faults.yaml, and KV_SHARED=1 keeps the data between cases.
import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import { createData, oneIn } from "./data.js";
import { FAULTS, type Name, VARIANTS } from "./planted.js";
import type { Fault } from "./second/fault.js";
import { SECOND } from "./second/index.js";

const OTHER_PEOPLES_KEYS = ["a", "b", "c", "k", "x", "0", "1", "key", "k1", "k2", "foo", "config", "user:1"];
const lostReply = (): Error => Object.assign(new Error("No reply came."), { name: "UnknownOutcome" });

export function createStore(name: Name, marker?: string, fault?: Fault) {
  const data = createData(name, marker);
  const server = { ...data, ...fault?.plant(data) };
  const rarely = (fault: Name): boolean => name === fault && oneIn(20);
  const travel = () => (name === "slow" ? sleep(oneIn(100) ? 300 : Math.random() * 20) : nextTurn());
  if (name === "shared") for (const key of OTHER_PEOPLES_KEYS) data.put(key, "someone else's");

  function later(ms: number, apply: () => unknown): void {
    setTimeout(() => {
      data.underFault();
      apply();
    }, ms).unref();
  }

  async function call<Reply>(apply: () => Reply | Promise<Reply>): Promise<Reply> {
    await travel();
    const cutOff = server.underFault() && name === "partitioned" && oneIn(2);
    if (cutOff || (name === "loses-replies" && oneIn(10))) {
      if (oneIn(3)) await apply();
      else if (oneIn(2)) later(Math.random() * (cutOff ? 500 : 50), apply);
      if (cutOff) await sleep(20);
      throw lostReply();
    }
    const reply = await apply();
    await travel();
    return reply;
  }

  async function getThroughCache(key: string): Promise<string | null> {
    const entry = data.open(key);
    if (entry.cached !== undefined) return entry.cached;
    const { value } = entry;
    await nextTurn();
    return (entry.cached = value);
  }

  async function compareThenPut(key: string, expected: string | null, value: string): Promise<boolean> {
    if (data.get(key) !== expected) return false;
    await nextTurn();
    data.put(key, value);
    return true;
  }

  return {
    get: (key: string) => call(() => (name === "cache-fill-race" ? getThroughCache(key) : server.get(key))),
    put: (key: string, value: string) =>
      call(() => {
        if (rarely("hedged-put")) later(5, () => data.put(key, value));
        return server.put(key, value);
      }),
    delete: (key: string) => call(() => server.delete(key)),
    cas: (key: string, expected: string | null, value: string) =>
      call(() => {
        if (rarely("cas-retried")) data.cas(key, expected, value);
        return (name === "cas-not-atomic" ? compareThenPut : server.cas)(key, expected, value);
      }),
    append: (key: string, value: string) =>
      call(() => {
        if (rarely("append-retried")) data.append(key, value);
        return server.append(key, value);
      }),
    putFor: (key: string, value: string, ms: number) => call(() => server.putFor(key, value, ms)),
    watch: (key: string) => call(() => server.watch(key)),
    poll: (id: string) => call(() => server.poll(id)),
  };
}

type Store = ReturnType<typeof createStore>;
const kept = new Map<string, Store>();

export default function connect(): Store & { name: string } {
  const { KV_STORE: name = "plain", KV_MARKER: marker, KV_SHARED: shared } = process.env;
  const fault = SECOND.get(name);
  if (!fault && !Object.hasOwn({ ...VARIANTS, ...FAULTS }, name))
    throw new Error(`KV_STORE: there is no store "${name}".`);
  const store = kept.get(name) ?? createStore(fault ? "plain" : (name as Name), marker, fault);
  if (name === "shared" || shared === "1") kept.set(name, store);
  return { name: `kv (${name})`, ...store };
}
