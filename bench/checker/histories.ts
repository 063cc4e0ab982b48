import { Random } from "../../tools/json/random.js";

export interface Workload {
  calls: number;
  clients: number;
  keys: number;
  /** The share of calls whose reply is lost. Half of those take effect. */
  lost: number;
  /** How many values the writes choose from. With none, each write has its own. */
  values?: number;
  appends?: boolean;
  /** The last read gives a value that nobody wrote. */
  wrong?: boolean;
}

interface Open {
  id: number;
  operation: string;
  args: (string | null)[];
  isLost: boolean;
  /** Once it has taken effect. */
  result?: { reply: unknown };
}

/** The lines of a `kv` history, from clients that use a map at once. */
export function kvHistory({ calls, clients, keys, lost, values, appends, wrong }: Workload, seed = 1): string {
  const random = new Random(seed);
  const store = new Map<unknown, string>();
  const open: (Open | undefined)[] = [];
  const events: object[] = [];
  let sent = 0;

  function send(): Open {
    const id = ++sent;
    const key = `key${random.below(keys)}`;
    const value = (): string => `v${values ? random.below(values) : id}`;
    const operation = random.pick([
      "get",
      "get",
      "get",
      "put",
      "put",
      "cas",
      "delete",
      ...(appends ? ["append", "append"] : []),
    ]);
    const rest = operation === "cas" ? [random.chance(0.7) ? (store.get(key) ?? null) : value(), value()] : [value()];
    const args = operation === "get" || operation === "delete" ? [key] : [key, ...rest];
    events.push({ event: "call", id, operation, args, now: 0 });
    return { id, operation, args, isLost: random.chance(lost) };
  }

  function perform({ operation, args }: Open): unknown {
    const [key] = args;
    const [held, value] = [store.get(key) ?? null, args.at(-1) as string];
    if (operation === "get") return held;
    if (operation === "delete") return store.delete(key);
    if (operation === "cas" && held !== args[1]) return false;
    store.set(key, operation === "append" ? (held ?? "") + value : value);
    return operation === "cas" ? true : null;
  }

  while (sent < calls || open.some(Boolean)) {
    const client = random.below(clients);
    const call = open[client];
    if (!call) open[client] = sent < calls ? send() : undefined;
    else if (!call.result) call.result = { reply: call.isLost && random.chance(0.5) ? null : perform(call) };
    else {
      if (!call.isLost) events.push({ event: "return", id: call.id, ...call.result });
      open[client] = undefined;
    }
  }
  if (wrong)
    events.push(
      { event: "call", id: 0, operation: "get", args: ["key0"], now: 0 },
      { event: "return", id: 0, reply: "?" },
    );
  return events.map((event) => `${JSON.stringify(event)}\n`).join("");
}
