import { messageOf } from "../io/error.js";
import { suggest } from "../io/suggest.js";
import { isNumber } from "../json/number.js";
import { jsonText, parseJsonText } from "../json/text.js";
import { isObject } from "../json/value.js";
import type { Call } from "../model/model.js";
import type { Operation } from "../schema/manifest.js";
import { THROW_CODE, UNKNOWN_CODE } from "./rpc.js";
import { MAX_MESSAGE_VALUES, NoReply, type Target, TOO_LARGE } from "./target.js";

/** Answers one JSON-RPC message, which may be a batch. Notifications get no answer. */
export type Handler = (text: string) => Promise<string | undefined>;

export interface Served {
  target: Target;
  /** The contract's description of an operation, which names its parameters. */
  operationOf?(name: string): Operation | undefined;
  /** Why a call's parameters cannot be taken. */
  objection?(call: Call): string | undefined;
}

type RpcOutcome = { result: unknown } | { error: { code: number; message: string } };

const [PARSE_ERROR, INVALID_REQUEST, NO_METHOD, INVALID_PARAMS, INTERNAL] = [-32700, -32600, -32601, -32602, -32603];
const MAX_BATCH = 10_000;
const CONTROL_PARAMS = new Map([
  ["assay.hello", []],
  ["assay.reset", ["dataDir"]],
  ["assay.reopen", ["dataDir"]],
  ["assay.setClock", ["now"]],
]);

const failure = (code: number, message: string): RpcOutcome => ({ error: { code, message } });
const encode = (id: unknown, outcome: RpcOutcome): string => jsonText({ jsonrpc: "2.0", id, ...outcome });
export const TOO_LARGE_ANSWER: string = encode(null, failure(INVALID_REQUEST, `The request has ${TOO_LARGE}.`));

/** Parameters by name as a list, or why they make none. */
function positional(method: string, params: Record<string, unknown>, names?: string[]): unknown[] | string {
  const given = Object.keys(params);
  if (!names) return given.length === 0 ? [] : `${method} takes its parameters as a list.`;
  const unknown = given.find((name) => !names.includes(name));
  if (unknown !== undefined) return `${method} has no parameter "${unknown}".${suggest(unknown, names)}`;
  return names
    .slice(0, names.findLastIndex((name) => given.includes(name)) + 1)
    .map((name) => (given.includes(name) ? params[name] : undefined));
}

export function createHandler({ target, operationOf, objection }: Served): Handler {
  let clock: number | undefined;
  // A client may send a call right behind a reset, without waiting for its answer.
  let ready: Promise<unknown> = Promise.resolve();
  const inTurn = async (run: () => Promise<void>): Promise<RpcOutcome> => {
    const done = ready.then(run);
    ready = done.catch(() => {});
    await done;
    return { result: null };
  };

  function control(method: string, [first]: unknown[]): Promise<RpcOutcome> | RpcOutcome {
    if (method === "assay.hello") return { result: target.hello };
    if (method === "assay.reset") return inTurn(() => target.reset(clock ?? Date.now(), () => String(first)));
    if (method === "assay.reopen") return inTurn(() => target.reopen(clock ?? Date.now(), () => String(first)));
    if (typeof first !== "number") return failure(INVALID_PARAMS, "assay.setClock takes epoch milliseconds.");
    return inTurn(() => target.setClock((clock = first)));
  }

  function namesOf(method: string): string[] | undefined {
    const operation = CONTROL_PARAMS.has(method) ? undefined : operationOf?.(method);
    if (!operation) return CONTROL_PARAMS.get(method);
    return operation.paramStructure === "by-position" ? undefined : operation.params.map(({ name }) => name);
  }

  async function dispatch(method: string, params: unknown[] | Record<string, unknown>): Promise<RpcOutcome> {
    const { operations } = target.hello;
    if (!CONTROL_PARAMS.has(method) && !operations.includes(method))
      return failure(NO_METHOD, `Unknown method "${method}".${suggest(method, operations)}`);
    const args = Array.isArray(params) ? params : positional(method, params, namesOf(method));
    if (typeof args === "string") return failure(INVALID_PARAMS, args);
    if (CONTROL_PARAMS.has(method)) return control(method, args);
    const call = { operation: method, args };
    const problem = objection?.(call);
    if (problem !== undefined) return failure(INVALID_PARAMS, problem);
    const { response } = await ready.then(() => {
      if (clock === undefined) void target.setClock(Date.now());
      return target.call(call);
    });
    if (!response) return failure(UNKNOWN_CODE, "The outcome is unknown.");
    return response.kind === "reply" ? { result: response.value } : failure(THROW_CODE, response.message);
  }

  async function answer(request: unknown): Promise<string | undefined> {
    const { jsonrpc, id, method, params = [] } = isObject(request) ? request : ({} as Record<string, unknown>);
    const hasId = id === null || typeof id === "string" || isNumber(id);
    const hasParams = Array.isArray(params) || isObject(params);
    if (jsonrpc !== "2.0" || typeof method !== "string" || !hasParams || !(hasId || id === undefined)) {
      const form = 'A request is {"jsonrpc": "2.0", "id", "method", "params"}, with params as a list or an object.';
      return encode(hasId ? id : null, failure(INVALID_REQUEST, form));
    }
    // What an implementation throws as it starts is its own fault, as in a call, and not the adapter's.
    const outcome = await dispatch(method, params).catch((error: unknown) =>
      failure(error instanceof NoReply && CONTROL_PARAMS.has(method) ? THROW_CODE : INTERNAL, messageOf(error)),
    );
    return hasId ? encode(id, outcome) : undefined;
  }

  return async (text) => {
    let message: unknown;
    try {
      message = parseJsonText(text, MAX_MESSAGE_VALUES);
    } catch (error) {
      return encode(null, failure(PARSE_ERROR, messageOf(error)));
    }
    if (!Array.isArray(message) || message.length === 0) return answer(message);
    if (message.length > MAX_BATCH)
      return encode(null, failure(INVALID_REQUEST, `A batch holds at most ${MAX_BATCH} requests.`));
    const answers = (await Promise.all(message.map(answer))).filter((each) => each !== undefined);
    return answers.length === 0 ? undefined : `[${answers.join()}]`;
  };
}
