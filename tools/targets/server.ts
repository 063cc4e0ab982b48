import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { isRpcRequest, type RpcResponse } from "../../generated/assay/index.js";
import { AssayError, messageOf } from "../io/error.js";
import { suggest } from "../io/suggest.js";
import type { Call } from "../model/model.js";
import { readBody } from "./http.js";
import { readLines } from "./lines.js";
import { THROW_CODE } from "./rpc.js";
import type { Target } from "./target.js";

export interface Server {
  /** Where it listens, unless it is on stdio. */
  url?: string;
  close(): Promise<void>;
}

/** Answers one message, or nothing for a notification. */
type Handler = (text: string) => Promise<string | undefined>;
type Result = { result: unknown } | { error: { code: number; message: string } };

const failure = (code: number, message: string): Result => ({ error: { code, message } });
const encode = (id: RpcResponse["id"], result: Result): string => JSON.stringify({ jsonrpc: "2.0", id, ...result });

/** `objection` says why a call's parameters cannot be taken. */
export function createHandler(target: Target, objection?: (call: Call) => string | undefined): Handler {
  let clock: number | undefined;
  // A client may send a call right behind a reset, without waiting for its answer.
  let ready: Promise<unknown> = Promise.resolve();
  const inTurn = async (run: () => Promise<void>): Promise<Result> => {
    const done = ready.then(run);
    ready = done.catch(() => {});
    await done;
    return { result: null };
  };

  async function dispatch(method: string, params: unknown[]): Promise<Result> {
    const [first] = params;
    if (method === "assay.hello") return { result: target.hello };
    if (method === "assay.reset") return inTurn(() => target.reset(clock ?? Date.now(), () => String(first)));
    if (method === "assay.reopen") return inTurn(() => target.reopen(clock ?? Date.now(), () => String(first)));
    if (method === "assay.setClock") {
      if (typeof first !== "number") return failure(-32602, "assay.setClock takes epoch milliseconds.");
      return inTurn(() => target.setClock((clock = first)));
    }
    const { operations } = target.hello;
    if (!operations.includes(method))
      return failure(-32601, `Unknown method "${method}".${suggest(method, operations)}`);
    const call = { operation: method, args: params };
    const problem = objection?.(call);
    if (problem !== undefined) return failure(-32602, problem);
    const { response } = await ready.then(() => {
      if (clock === undefined) void target.setClock(Date.now());
      return target.call(call);
    });
    return response.kind === "reply" ? { result: response.value } : failure(THROW_CODE, response.message);
  }

  return async (text) => {
    let request: unknown;
    try {
      request = JSON.parse(text);
    } catch (error) {
      return encode(null, failure(-32700, messageOf(error)));
    }
    if (!isRpcRequest(request))
      return encode(null, failure(-32600, "Send one JSON-RPC 2.0 request, with params as a list."));
    const result = await dispatch(request.method, request.params ?? []).catch((error) =>
      failure(-32603, messageOf(error)),
    );
    return request.id === undefined ? undefined : encode(request.id, result);
  };
}

export function serveStdio(handle: Handler): Server {
  const write = (line: string | undefined): void => void (line !== undefined && process.stdout.write(`${line}\n`));
  readLines(
    process.stdin,
    (line) => void handle(line).then(write),
    () => write(encode(null, failure(-32600, "The message is too long."))),
  );
  return { close: async () => void process.stdin.destroy() };
}

export async function serveHttp(handle: Handler, port: number): Promise<Server> {
  const server = createServer(async (request, response) => {
    if (request.method !== "POST")
      return void response.writeHead(405, { allow: "POST" }).end("Send JSON-RPC 2.0 by POST.\n");
    const body = await readBody(request).catch(() => undefined);
    if (body === undefined) return void response.writeHead(413).end();
    const answer = await handle(body);
    response.statusCode = answer === undefined ? 204 : 200;
    response.setHeader("content-type", "application/json").end(answer);
  });
  if (!(port >= 0 && port <= 65_535)) throw new AssayError(`There is no port ${port}: give one from 0 to 65535.`);
  await once(server.listen(port, "127.0.0.1"), "listening").catch((error: unknown) => {
    throw new AssayError(`Cannot listen on port ${port}: ${messageOf(error)}`);
  });
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`,
    async close() {
      server.closeAllConnections();
      await once(server.close(), "close");
    },
  };
}
