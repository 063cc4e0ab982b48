import { type Hello, type RpcResponse, validateHello } from "../../generated/assay/index.js";
import { describeIssue, type Issue } from "../contract/contract.js";
import { AssayError } from "../io/error.js";
import { preview } from "../json/value.js";
import { DEFAULT_TIMEOUT_MS, NoReply, startTimeout, type Target } from "./target.js";

export interface Request {
  jsonrpc: "2.0";
  id: number;
  method: string;
  params: unknown[];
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

export async function rpcTarget(transport: Transport, timeoutMs: number): Promise<Target> {
  let lastId = 0;
  const send = (method: string, params: unknown[], deadline = timeoutMs): Promise<RpcResponse> =>
    transport.send({ jsonrpc: "2.0", id: ++lastId, method, params }, deadline);

  const adapterFault = (method: string, { code, message }: { code: number; message: string }): AssayError =>
    new AssayError(
      `${transport.label} answered ${method} with error ${code}, ${preview(message, 300)}. ` +
        `That is the adapter's own fault: an operation's throw has code ${THROW_CODE}.`,
    );

  async function control(method: string, params: unknown[], deadline?: number): Promise<unknown> {
    const { result, error } = await send(method, params, deadline);
    if (error?.code === THROW_CODE) throw new NoReply(`${method} threw: ${error.message}`, false);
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

  const setClock = async (now: number): Promise<void> => void (await control("assay.setClock", [now]));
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
    async reset(now, dataDir) {
      if (!transport.alive) await greet();
      await transport.betweenCases?.(greet);
      await control("assay.reset", [dataDir()]);
      await setClock(now);
    },
    setClock,
    async call({ operation, args }) {
      const { result, error } = await send(operation, args);
      if (!error) return { response: { kind: "reply", value: result } };
      if (error.code === THROW_CODE) return { response: { kind: "throw", message: error.message } };
      throw adapterFault(operation, error);
    },
    kill: async () => transport.kill?.(Math.max(timeoutMs, DEFAULT_TIMEOUT_MS)),
    async reopen(now, dataDir) {
      await greet();
      // Recovery may stamp what it changes. An adapter that keeps its clock in its store can refuse this first one.
      await send("assay.setClock", [now]);
      await control("assay.reopen", [dataDir()]);
      await setClock(now);
    },
    close: () => transport.close(),
  };
}
