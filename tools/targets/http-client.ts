import http, { type IncomingHttpHeaders, type IncomingMessage } from "node:http";
import https from "node:https";
import type { Socket } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { AssayError } from "../io/error.js";
import { proxyFor } from "./proxy.js";
import {
  IDLE_CLOSE,
  MAX_MESSAGE_BYTES,
  missedDeadline,
  NoReply,
  startDeadline,
  TOO_LARGE,
  Undecidable,
} from "./target.js";

export interface HttpRequest {
  /** How messages name it. */
  name: string;
  method: string;
  /** With its query. */
  path: string;
  headers: Record<string, string>;
  body?: string;
}

export interface HttpResponse {
  status: number;
  statusText: string;
  headers: IncomingHttpHeaders;
  body: string;
}

/** Sends requests to one origin. It follows no redirect, so headers go nowhere else, and it sends nothing twice. */
export interface HttpClient {
  send(request: HttpRequest, timeoutMs: number): Promise<HttpResponse>;
  /**
   * For a moment when nothing is in flight. Once enough has been sent for it to pay, this finds out whether connections
   * can be reused, with the harmless request that `ask` sends. Until then each request has a new connection.
   */
  considerReuse(ask: () => Promise<unknown>): Promise<void>;
  /** Fails the requests in flight, and any later one. */
  close(): void;
}

/**
 * A request that meets the closing of an idle connection may or may not have arrived. So a connection is reused only
 * well within the time for which this server has been seen to keep one.
 */
const PROBED_IDLE_MS = 300;
const REUSE_MS = PROBED_IDLE_MS / 2;
const REQUESTS_BEFORE_REUSE = 500;

/** Undefined if the body is longer than a message may be. */
export async function readBody(message: IncomingMessage): Promise<string | undefined> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of message as AsyncIterable<Buffer>) {
    if ((size += chunk.length) > MAX_MESSAGE_BYTES) return undefined;
    chunks.push(chunk);
  }
  return new TextDecoder().decode(Buffer.concat(chunks));
}

async function agentFor(url: URL, proxy: URL | undefined, keepAlive: boolean): Promise<http.Agent> {
  if (!proxy) return new (url.protocol === "https:" ? https : http).Agent({ keepAlive });
  return url.protocol === "https:"
    ? new (await import("https-proxy-agent")).HttpsProxyAgent(proxy, { keepAlive })
    : new (await import("http-proxy-agent")).HttpProxyAgent(proxy, { keepAlive });
}

/** `label` is how messages name the server. `reusesAtOnce` is for a caller that can start again after an idle close. */
export async function createHttpClient(url: URL, label: string, reusesAtOnce = false): Promise<HttpClient> {
  const proxy = proxyFor(url);
  const [fresh, pooled] = [await agentFor(url, proxy, false), await agentFor(url, proxy, true)];
  const lastSent = new WeakMap<object, number>();
  const open = new Set<AbortController>();
  let reuse: "unknown" | "probing" | "on" | "off" = reusesAtOnce ? "on" : "unknown";
  let [requests, closed] = [0, false];

  function failureOf({ code, message }: NodeJS.ErrnoException, name: string, mayBeIdleClose: boolean): Error {
    if (code === "ECONNREFUSED" && proxy) return new AssayError(`The proxy ${proxy.origin} refused the connection.`);
    if (code === "ECONNREFUSED") return new NoReply("The connection was refused. Is the server running?", true);
    if (code !== "ECONNRESET" && code !== "EPIPE")
      return new NoReply(`The request for ${name} failed: ${message || code}.`, true);
    if (!mayBeIdleClose) return new NoReply(`The server closed the connection before it had answered ${name}.`, true);
    // On new connections, a server that really drops calls is found out.
    reuse = "off";
    return new Undecidable(IDLE_CLOSE);
  }

  async function exchange(request: HttpRequest, timeoutMs: number, agent: http.Agent): Promise<HttpResponse> {
    const { name, method, path, headers, body } = request;
    if (closed) throw new NoReply("The connection was closed.", true);
    const stop = new AbortController();
    const timer = startDeadline(timeoutMs, () => stop.abort());
    open.add(stop);
    let mayBeIdleClose = false;
    try {
      const message = await new Promise<IncomingMessage>((resolve, reject) => {
        const options = { method, path, headers, agent, signal: stop.signal };
        const sent = (url.protocol === "https:" ? https : http).request(url, options, resolve);
        // A proxy's agent does not heed the signal while it connects.
        stop.signal.addEventListener("abort", reject);
        sent.on("error", reject).on("socket", (socket) => {
          mayBeIdleClose = lastSent.has(socket);
          lastSent.set(socket, performance.now());
        });
        sent.end(body);
      });
      mayBeIdleClose = false;
      const text = await readBody(message);
      if (text === undefined) throw new AssayError(`${label} answered ${name} with ${TOO_LARGE}.`);
      const { statusCode: status = 0, statusMessage: statusText = "" } = message;
      return { status, statusText, headers: message.headers, body: text };
    } catch (error) {
      if (error instanceof AssayError) throw error;
      if (stop.signal.aborted) throw new NoReply(missedDeadline(name, timeoutMs), true);
      throw failureOf(error as NodeJS.ErrnoException, name, mayBeIdleClose);
    } finally {
      clearTimeout(timer);
      open.delete(stop);
    }
  }

  const idleSockets = (): Socket[] => Object.values(pooled.freeSockets).flatMap((each) => each ?? []);

  return {
    send(request, timeoutMs) {
      requests++;
      for (const socket of reuse === "probing" ? [] : idleSockets())
        if (reuse === "off" || performance.now() - (lastSent.get(socket) ?? 0) > REUSE_MS) socket.destroy();
      return exchange(request, timeoutMs, reuse === "probing" || reuse === "on" ? pooled : fresh);
    },
    async considerReuse(ask) {
      if (reuse !== "unknown" || requests < REQUESTS_BEFORE_REUSE) return;
      reuse = "probing";
      const isKept = async (): Promise<boolean> => {
        await ask();
        await sleep(PROBED_IDLE_MS);
        return idleSockets().length > 0 && (await ask(), true);
      };
      reuse = (await isKept().catch(() => false)) ? "on" : "off";
    },
    close() {
      closed = true;
      for (const stop of open) stop.abort();
      for (const agent of [fresh, pooled]) agent.destroy();
    },
  };
}
