import { type Hello, type RpcResponse, validateHello } from "../../generated/assay/index.js";
import { describeIssue, type Issue } from "../contract/contract.js";
import { AssayError } from "../io/error.js";
import { preview } from "../json/value.js";
import type { Manifest } from "../schema/manifest.js";
import { hasOwnClock, type Mode } from "./mode.js";
import { type Answer, DEFAULT_TIMEOUT_MS, NoReply, startTimeout, type Target, withDeadline } from "./target.js";

export interface Request {
  jsonrpc: "2.0";
  id: number;
  method: string;
  params: unknown[] | Record<string, unknown>;
}

/** One way of carrying JSON-RPC. It never sends a request twice. */
export interface Transport {
  /** How messages name the implementation. */
  readonly label: string;
  /** False once it has died or been killed. The next `assay.hello` then starts it again. */
  readonly alive: boolean;
  send(request: Request, timeoutMs: number): Promise<RpcResponse>;
  /** Absent where Assay does not own the process. */
  kill?(timeoutMs: number): Promise<void>;
  /** Finds out whether `kill` reaches what answers. `ask` sends a request that touches no data. */
  inspect?(ask: () => Promise<unknown>): Promise<void>;
  /** A moment in which nothing is in flight. */
  betweenCases?(ask: () => Promise<unknown>): Promise<void>;
  close(): Promise<void>;
}

export const THROW_CODE = 1;
export const UNKNOWN_CODE = 2;

/** What to do about an implementation that lacks one of the protocol's own methods. */
const WITHOUT: Record<string, string> = {
  "assay.reset": "If it cannot be emptied, use --no-reset.",
  "assay.setClock": "If it reads its own clock, use --clock own.",
};

/** `operations` say which methods take their parameters only by name. */
export async function rpcTarget(
  transport: Transport,
  timeoutMs: number,
  mode?: Mode,
  operations: Manifest["operations"] = [],
): Promise<Target> {
  let lastId = 0;
  const send = (method: string, params: Request["params"], deadline = timeoutMs): Promise<RpcResponse> =>
    transport.send({ jsonrpc: "2.0", id: ++lastId, method, params }, deadline);

  const adapterFault = (method: string, { code, message }: { code: number; message: string }): AssayError =>
    new AssayError(
      `${transport.label} answered ${method} with error ${code}, ${preview(message, 300)}. ` +
        (WITHOUT[method] ??
          `That is the adapter's own fault: an operation's throw has code ${THROW_CODE}, and an unknown outcome ${UNKNOWN_CODE}.`),
    );

  async function control(method: string, params: unknown[], deadline?: number): Promise<unknown> {
    const { result, error } = await send(method, params, deadline);
    if (error?.code === THROW_CODE)
      throw new NoReply([`${method} threw: ${error.message}`, WITHOUT[method] ?? []].flat().join("\n"), false);
    if (error) throw adapterFault(method, error);
    return result;
  }

  async function greet(): Promise<Hello> {
    const result = validateHello(await control("assay.hello", [], startTimeout(timeoutMs)));
    if (!result.issues) return result.value;
    const issue = describeIssue(result.issues[0] as Issue);
    throw new AssayError(
      `${transport.label}: assay.hello must give {protocol: 1, name, operations, durable}. ${issue}`,
    );
  }

  async function setClock(now: number): Promise<void> {
    if (!hasOwnClock(mode)) await control("assay.setClock", [now]);
  }

  function paramsOf(operation: string, args: unknown[]): Request["params"] {
    const method = operations.find(({ name, paramStructure }) => paramStructure === "by-name" && name === operation);
    return method ? Object.fromEntries(args.map((value, index) => [method.params[index]?.name ?? index, value])) : args;
  }

  async function exchange(operation: string, args: unknown[], deadline?: number): Promise<Answer> {
    const { result, error } = await send(operation, paramsOf(operation, args), deadline);
    if (!error) return { response: { kind: "reply", value: result } };
    if (error.code === THROW_CODE) return { response: { kind: "throw", message: error.message } };
    if (error.code === UNKNOWN_CODE) return { response: undefined };
    throw adapterFault(operation, error);
  }

  async function start(): Promise<Hello> {
    const hello = await greet();
    if (hello.durable) await transport.inspect?.(greet);
    return hello;
  }
  const hello = await start().catch(async (error: unknown) => {
    await transport.close();
    if (!(error instanceof NoReply)) throw error;
    const failed = transport.kill ? "did not start" : "cannot be reached";
    throw new AssayError(`${transport.label} ${failed}. ${error.message}${error.stderr && `\n${error.stderr}`}`);
  });

  return {
    hello: { ...hello, durable: hello.durable === true && transport.kill !== undefined },
    mode,
    async reset(now, dataDir) {
      if (!transport.alive) await greet();
      await transport.betweenCases?.(greet);
      if (mode?.resets !== false) await control("assay.reset", [dataDir()]);
      await setClock(now);
    },
    setClock,
    // A process that misses the transport's own deadline is ended.
    call: ({ operation, args }, mayHang) =>
      mayHang && transport.kill
        ? withDeadline(exchange(operation, args, Infinity), operation, timeoutMs)
        : exchange(operation, args),
    kill: async () => transport.kill?.(Math.max(timeoutMs, DEFAULT_TIMEOUT_MS)),
    async reopen(now, dataDir) {
      await greet();
      // Recovery may stamp what it changes. An adapter that keeps its clock in its store can refuse this first one.
      if (!hasOwnClock(mode)) await send("assay.setClock", [now]);
      await control("assay.reopen", [dataDir()]);
      await setClock(now);
    },
    close: () => transport.close(),
  };
}
