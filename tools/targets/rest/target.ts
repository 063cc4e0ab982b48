import { setTimeout as sleep } from "node:timers/promises";
import { DEFAULT_SKEW_MS } from "../../check/entry.js";
import type { RestReply, RestRequest } from "../../contract/openapi/message.js";
import { isWrite, type Route, type Service } from "../../contract/openapi/route.js";
import { AssayError } from "../../io/error.js";
import { shellWord } from "../../io/shell.js";
import type { Call } from "../../model/model.js";
import { curlWords, publicUrl } from "../flags.js";
import { createHttpClient, type HttpRequest, type HttpResponse } from "../http-client.js";
import type { TargetOptions } from "../options.js";
import { DEFAULT_TIMEOUT_MS, NoReply, PROTOCOL, type Target, Undecidable } from "../target.js";
import { type Access, createAccess } from "./access.js";
import { createCredentials, credentialsIn, withWrongCredentials } from "./credentials.js";
import { createOwnership, NotOwned } from "./owned.js";
import { httpRequestOf, replyOf } from "./wire.js";

const MOST_RETRIES = 5;
const LONGEST_RETRY_MS = 60_000;

export interface RestTarget extends Target {
  /** Deletes what the last case made, and gives the paths of all that the run could not delete. */
  finish(): Promise<string[]>;
  access: Access;
}

/** How long a response asks the client to wait before it sends the same request again. */
function retryDelay({ status, headers }: HttpResponse, attempt: number): number | undefined {
  const after = headers["retry-after"];
  if (status !== 429 && !(status === 503 && after !== undefined)) return undefined;
  const ms = Number.isNaN(Number(after)) ? Date.parse(after ?? "") - Date.now() : Number(after) * 1000;
  return Number.isNaN(ms) ? 100 * 2 ** attempt : Math.max(ms, 10 * attempt);
}

/** `secrets` gets the credentials that are learned on the way, for reports to hide. */
export async function restTarget(
  service: Service,
  options: TargetOptions,
  mayTidyWith: (route: Route) => boolean,
  secrets: string[],
): Promise<RestTarget> {
  const { url: address = "", timeoutMs = DEFAULT_TIMEOUT_MS, rate, readOnly, skewMs = DEFAULT_SKEW_MS } = options;
  const { origin, pathname } = new URL(address);
  const [base, label] = [pathname.replace(/\/+$/, ""), `--url ${publicUrl(address)}`];
  const client = await createHttpClient(new URL(origin), label, true);
  const credentials = await createCredentials(service, options, secrets);
  let [nextTurn, hasAnswered] = [0, false];

  const shown = new Set<string>();

  async function transmit(request: HttpRequest): Promise<HttpResponse> {
    const wait = nextTurn - performance.now();
    if (rate) nextTurn = Math.max(nextTurn, performance.now()) + 1000 / rate;
    if (wait > 0) await sleep(wait);
    const { body, path, headers } = request;
    const sized = body === undefined ? headers : { ...headers, "content-length": String(Buffer.byteLength(body)) };
    try {
      const response = await client.send({ ...request, path: base + path, headers: sized }, timeoutMs);
      hasAnswered = true;
      for (const secret of credentialsIn(response.body))
        if (!shown.has(secret) && shown.add(secret)) secrets.push(secret);
      return response;
    } catch (error) {
      throw !hasAnswered && error instanceof NoReply
        ? new AssayError(`${label} does not answer. ${error.message}`)
        : error;
    }
  }

  async function send(route: Route, request: RestRequest): Promise<RestReply> {
    const plain = httpRequestOf(service, route, request);
    for (let [attempt, hasRenewed] = [0, false]; ; attempt++) {
      const whole = credentials.apply(route, plain, request);
      const response = await transmit(whole);
      const delay = retryDelay(response, attempt);
      if (delay !== undefined && response.status === 429 && (attempt >= MOST_RETRIES || delay > LONGEST_RETRY_MS))
        throw new Undecidable(`the service keeps answering 429. Slow the run with --rate`);
      if (delay !== undefined && attempt < MOST_RETRIES && delay <= LONGEST_RETRY_MS)
        nextTurn = Math.max(nextTurn, performance.now() + delay);
      else if (!request.credentials && !hasRenewed && (await credentials.renew(route, response))) hasRenewed = true;
      else return replyOf(route, response);
    }
  }

  const ownership = createOwnership(service, send, mayTidyWith);
  const access = createAccess();
  const inFlight = new Set<Promise<unknown>>();
  let isFinished = false;
  const partsOf = ({ operation, args }: Call): [Route, RestRequest] => [
    service.routes.get(operation) as Route,
    args[0] as RestRequest,
  ];

  async function answer(route: Route, request: RestRequest): Promise<RestReply> {
    if (isFinished) throw new NotOwned("the run has ended");
    if (readOnly && isWrite(route)) throw new NotOwned(`${route.name} writes, and the run is --read-only`);
    await ownership.permit(route, request);
    const reply = await send(route, request);
    ownership.note(route, request, reply);
    if (!request.credentials) access.note(route, reply);
    return reply;
  }

  function tracked<Value>(work: Promise<Value>): Promise<Value> {
    inFlight.add(work);
    return work.finally(() => inFlight.delete(work));
  }

  async function finish(): Promise<string[]> {
    isFinished = true;
    await Promise.allSettled(inFlight);
    await ownership.cleanUp();
    return ownership.leftBehind;
  }

  const cannotKill = (): Promise<never> => Promise.reject(new Undecidable("a REST service cannot be killed"));
  return {
    hello: { protocol: PROTOCOL, name: publicUrl(address), operations: [...service.routes.keys()] },
    // Each case starts with none of Assay's items, which is all that the inferred reference asks of a reset.
    mode: { skewMs, resets: true },
    reset: () => tracked(ownership.cleanUp()),
    async setClock() {},
    call: async (call) => ({ response: { kind: "reply", value: await tracked(answer(...partsOf(call))) } }),
    curl(call) {
      const [route, request] = partsOf(call);
      const plain = httpRequestOf(service, route, request);
      const { method, path, headers, body } =
        request.credentials === "wrong" ? withWrongCredentials(service, route, plain, request) : plain;
      const given = credentials.optionsFor(request);
      const own = Object.entries(headers).filter(
        ([name]) => !Object.hasOwn(given.headers ?? {}, name) || name === "cookie",
      );
      return [
        `curl -i${/[[\]{}]/.test(path) ? "g" : ""}${method === "GET" ? "" : method === "HEAD" ? "I" : ` -X ${shellWord(method)}`}`,
        ...curlWords(given, path),
        ...own
          .filter(([name, value]) => name !== "accept" || !/^(application\/json|\*)/.test(value))
          .map(([name, value]) => `-H ${shellWord(`${name}: ${value}`)}`),
        ...(body === undefined
          ? []
          : [
              `--data-raw ${/[\r\n]/.test(body) ? `$'${body.replace(/[\\']/g, "\\$&").replaceAll("\r", "\\r").replaceAll("\n", "\\n")}'` : shellWord(body)}`,
            ]),
      ].join(" ");
    },
    kill: cannotKill,
    reopen: cannotKill,
    finish,
    access,
    async close() {
      await finish();
      client.close();
    },
  };
}
