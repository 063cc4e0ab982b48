import { AssayError, messageOf } from "../io/error.js";
import { copyJson } from "../json/copy.js";
import { MAX_DEPTH, TOO_DEEP } from "../json/text.js";
import type { Call } from "../model/model.js";
import { hasOwnClock, type Mode } from "./mode.js";
import { type Answer, NoReply, PROTOCOL, type Target } from "./target.js";
import { isUnknownOutcome } from "./unknown.js";

export interface Environment {
  /** Epoch milliseconds. Time moves only when a case says so, except under `--clock own`. */
  clock: () => number;
  /** An empty folder for this case. After a crash it is the same one. */
  readonly dataDir: string;
}

/** Makes an implementation that starts empty. Each operation is a method of the same name, sync or async. */
export type Factory<Implementation extends object = object> = (
  environment: Environment,
) => Implementation | Promise<Implementation>;

type Instance = Record<string | symbol, unknown>;

function methodsOf(instance: object): string[] {
  const names = new Set<string>();
  for (let level = instance; level !== null && level !== Object.prototype; level = Object.getPrototypeOf(level)) {
    for (const [name, { value }] of Object.entries(Object.getOwnPropertyDescriptors(level))) {
      if (typeof value === "function" && name !== "constructor") names.add(name);
    }
  }
  return [...names];
}

function isDeeperThan(levels: number, value: unknown): boolean {
  if (typeof value !== "object" || value === null) return false;
  if (levels === 0) return true;
  if (Array.isArray(value)) return value.some((item) => isDeeperThan(levels - 1, item));
  for (const key in value) if (isDeeperThan(levels - 1, (value as Instance)[key])) return true;
  return false;
}

const tooDeep = (operation: string): AssayError => new AssayError(`The reply to ${operation} is ${TOO_DEEP}.`);

/**
 * An object in this thread. It is durable if it says `durable: true`; its crash is to be dropped without disposal and
 * made again on the same folder. `expected` names operations to look for on an object that cannot list its own.
 */
export async function moduleTarget(
  factory: Factory,
  name: string,
  firstDataDir: () => string,
  expected: readonly string[] = [],
  mode?: Mode,
): Promise<Target> {
  let now = Date.now();
  let instance: Instance | undefined;
  let inFlight: Promise<unknown> | undefined;

  async function create(start: number, dataDir: () => string): Promise<Instance> {
    now = start;
    let made: unknown;
    try {
      made = await factory({
        clock: hasOwnClock(mode) ? Date.now : () => now,
        get dataDir() {
          return dataDir();
        },
      });
    } catch (error) {
      throw new NoReply(`The default export threw: ${messageOf(error)}`, false, (error as Error | undefined)?.stack);
    }
    if (typeof made !== "object" || made === null) throw new NoReply("The default export returned no object.", false);
    return (instance = made as Instance);
  }

  async function dispose(): Promise<void> {
    const last = instance;
    instance = undefined;
    const method = last?.[Symbol.asyncDispose] ?? last?.[Symbol.dispose];
    try {
      if (typeof method === "function") await method.call(last);
    } catch (error) {
      throw new NoReply(`Disposing of the last case's implementation threw: ${messageOf(error)}`, false);
    }
  }

  async function invoke({ operation, args: given }: Call): Promise<Answer> {
    // A call by name may leave out a parameter before the last.
    const args = given.map((argument) => copyJson(argument));
    let reply: unknown;
    let atOnce = true;
    try {
      reply = (instance as Record<string, (...args: unknown[]) => unknown>)[operation]?.(...args);
      atOnce = typeof (reply as PromiseLike<unknown> | undefined)?.then !== "function";
      if (!atOnce) reply = await reply;
    } catch (error) {
      if (isUnknownOutcome(error)) return { response: undefined };
      return { response: { kind: "throw", message: messageOf(error) }, atOnce };
    }
    let value: unknown;
    try {
      value = copyJson(reply) ?? null;
    } catch (error) {
      if (error instanceof RangeError && /stack|nested/.test(error.message)) throw tooDeep(operation);
      throw new NoReply(`The reply is not JSON: ${messageOf(error).split("\n", 1).join()}`, false);
    }
    if (isDeeperThan(MAX_DEPTH, value)) throw tooDeep(operation);
    return { response: { kind: "reply", value }, atOnce, objects: { args, reply } };
  }

  const first = await create(now, firstDataDir);
  return {
    hello: {
      protocol: PROTOCOL,
      name: typeof first.name === "string" ? first.name : name,
      operations: [...new Set([...methodsOf(first), ...expected.filter((each) => typeof first[each] === "function")])],
      durable: first.durable === true,
    },
    mode,
    async reset(start, dataDir) {
      now = start;
      if (mode?.resets === false) return;
      await dispose();
      await create(start, dataDir);
    },
    async setClock(instant) {
      now = instant;
    },
    call: (call) => (inFlight = invoke(call)),
    async kill() {
      // Nothing can stop a call in this thread half way.
      await inFlight?.catch(() => {});
    },
    reopen: async (start, dataDir) => void (await create(start, dataDir)),
    close: dispose,
  };
}
