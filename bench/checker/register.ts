// The peer: Wing and Gong's search with Lowe's memo, for one register and nothing else.

interface Operation {
  name: string;
  args: (string | null)[];
  sent: number;
  /** Infinity if it never did. */
  returned: number;
  reply?: unknown;
}

const IMPOSSIBLE = Symbol("impossible");

function next(held: unknown, { name, args, returned, reply }: Operation): unknown {
  if (name === "put") return args[1];
  if (name === "get") return reply === held ? held : IMPOSSIBLE;
  const stores = held === args[1];
  if (returned !== Infinity && reply !== stores) return IMPOSSIBLE;
  return stores ? args[2] : held;
}

export function isLinearizableRegister(text: string): boolean {
  const byId = new Map<number, Operation>();
  for (const [index, line] of text.trim().split("\n").entries()) {
    const { event, id, operation, args, reply } = JSON.parse(line);
    if (event === "call") byId.set(id, { name: operation, args, sent: index, returned: Infinity });
    else Object.assign(byId.get(id) as Operation, { returned: index, reply });
  }
  const operations = [...byId.values()].filter(({ name, returned }) => name !== "get" || returned !== Infinity);
  const taken = new Uint16Array(Math.ceil(operations.length / 16));
  const visited = new Set<string>();

  function from(held: unknown): boolean {
    let firstReturn = Infinity;
    for (let i = 0; i < operations.length && operations[i]!.sent < firstReturn; i++) {
      if (taken[i >> 4]! & (1 << (i & 15))) continue;
      firstReturn = Math.min(firstReturn, operations[i]!.returned);
      const after = next(held, operations[i]!);
      if (after === IMPOSSIBLE) continue;
      taken[i >> 4]! ^= 1 << (i & 15);
      if (visited.size < visited.add(String.fromCharCode(...taken) + after).size && from(after)) return true;
      taken[i >> 4]! ^= 1 << (i & 15);
    }
    return firstReturn === Infinity;
  }
  return from(null);
}
