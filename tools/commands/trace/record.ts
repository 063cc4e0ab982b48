import { AsyncLocalStorage } from "node:async_hooks";
import type { HistoryEvent } from "../../../generated/assay/index.js";
import { messageOf } from "../../io/error.js";
import { jsonText } from "../../json/text.js";
import { isUnknownOutcome } from "../../targets/unknown.js";
import type { CallCover } from "./secrets.js";

export interface RecordOptions {
  /** Takes each line of the history, with its newline, in order. */
  write(line: string): unknown;
  /** The methods to record, where the implementation has others besides. */
  operations?: readonly string[];
  /** The contract whose schemas say which values are secret. By default, every one of this project, of its dependencies and of Assay. */
  contract?: string;
  /** A secret of your own. Without it, whoever has the history can test guesses at a weak password. */
  key?: string;
}

/** While a call lasts, its clock stands still: a rule is judged at one instant, and the history must hold that one. */
const instant = new AsyncLocalStorage<{ now: number; open: boolean }>();

/** Wraps a factory so that every call of what it makes is written down for `assay trace`. */
export function record<Environment extends { clock: () => number }, Implementation extends object>(
  factory: (environment: Environment) => Implementation | Promise<Implementation>,
  { write, operations, contract, key = "assay" }: RecordOptions,
): (environment: Environment) => Promise<Implementation> {
  let lastId = 0;
  let coverOf: (operation: string, args: unknown[]) => CallCover;
  const note = (event: HistoryEvent): unknown => write(`${jsonText(event)}\n`);

  function recorded(operation: string, given: unknown[], now: number, invoke: () => unknown): unknown {
    const [id, call] = [++lastId, { now, open: true }];
    const args = given.slice(0, given.findLastIndex((argument) => argument !== undefined) + 1);
    const cover = coverOf(operation, args);
    const returned = (reply: unknown): unknown => {
      call.open = false;
      note({ event: "return", id, reply: cover.reply(reply ?? null) });
      return reply;
    };
    const threw = (error: unknown): never => {
      call.open = false;
      const outcome = isUnknownOutcome(error) ? { unknown: true as const } : { threw: cover.message(messageOf(error)) };
      note({ event: "return", id, ...outcome });
      throw error;
    };
    note({ event: "call", id, operation, args: cover.args, now });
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
    const { createCover } = await import("./secrets.js");
    coverOf ??= createCover(contract, key);
    const clock = (): number => {
      const call = instant.getStore();
      return call?.open ? call.now : environment.clock();
    };
    const implementation = await factory({ ...environment, clock });
    // A proxy of a frozen object may not replace its methods, so this is a proxy of an object that inherits them.
    return new Proxy(Object.create(implementation) as Implementation, {
      get(_, name) {
        const member: unknown = Reflect.get(implementation, name);
        if (typeof member !== "function") return member;
        if (typeof name !== "string" || !(operations?.includes(name) ?? !(name in Object.prototype)))
          return member.bind(implementation);
        return (...args: unknown[]) =>
          recorded(name, args, environment.clock(), () => member.apply(implementation, args));
      },
      set: (_, name, value) => Reflect.set(implementation, name, value),
    });
  };
}
