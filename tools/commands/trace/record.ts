import { AsyncLocalStorage } from "node:async_hooks";
import type { HistoryEvent } from "../../../generated/assay/index.js";
import { messageOf } from "../../io/error.js";

export interface RecordOptions {
  /** Takes each line of the history, with its newline, in order. */
  write(line: string): unknown;
  /** The methods to record, where the implementation has others besides. */
  operations?: readonly string[];
}

/** While a call lasts, its clock stands still: a rule is judged at one instant, and the history must hold that one. */
const instant = new AsyncLocalStorage<{ now: number; open: boolean }>();

/** Wraps a factory so that every call of what it makes is written down for `assay trace`. */
export function record<Environment extends { clock: () => number }, Implementation extends object>(
  factory: (environment: Environment) => Implementation | Promise<Implementation>,
  { write, operations }: RecordOptions,
): (environment: Environment) => Promise<Implementation> {
  let lastId = 0;
  const note = (event: HistoryEvent): unknown => write(`${JSON.stringify(event)}\n`);

  function recorded(operation: string, given: unknown[], now: number, invoke: () => unknown): unknown {
    const [id, call] = [++lastId, { now, open: true }];
    const args = given.slice(0, given.findLastIndex((argument) => argument !== undefined) + 1);
    const returned = (reply: unknown): unknown => {
      call.open = false;
      note({ event: "return", id, reply: reply ?? null });
      return reply;
    };
    const threw = (error: unknown): never => {
      call.open = false;
      note({ event: "return", id, threw: messageOf(error) });
      throw error;
    };
    note({ event: "call", id, operation, args, now });
    let reply: unknown;
    try {
      reply = instant.run(call, invoke);
    } catch (error) {
      threw(error);
    }
    const isPending = typeof (reply as PromiseLike<unknown> | undefined)?.then === "function";
    return isPending ? Promise.resolve(reply).then(returned, threw) : returned(reply);
  }

  return async (environment) => {
    const clock = (): number => {
      const call = instant.getStore();
      return call?.open ? call.now : environment.clock();
    };
    const implementation = await factory({ ...environment, clock });
    // The proxy stands on an heir, since one on a frozen object could not answer with wrappers.
    return new Proxy(Object.create(implementation) as Implementation, {
      get(_, key) {
        const member: unknown = Reflect.get(implementation, key);
        if (typeof member !== "function") return member;
        if (typeof key !== "string" || !(operations?.includes(key) ?? !(key in Object.prototype)))
          return member.bind(implementation);
        return (...args: unknown[]) =>
          recorded(key, args, environment.clock(), () => member.apply(implementation, args));
      },
      set: (_, key, value) => Reflect.set(implementation, key, value),
    });
  };
}
