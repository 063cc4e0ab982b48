import http, { type IncomingMessage } from "node:http";
import https from "node:https";
import type { RpcResponse } from "../../generated/assay/index.js";
import { AssayError } from "../io/error.js";
import { preview } from "../json/value.js";
import { parseResponse, type Request, type Transport } from "./rpc.js";
import { hiding } from "./secrets.js";
import { MAX_MESSAGE_BYTES, NoReply } from "./target.js";

/** The URL without the parts that may hold a secret. */
export function publicUrl(url: string): string {
  const parsed = URL.canParse(url) ? new URL(url) : undefined;
  if (parsed?.protocol === "http:" || parsed?.protocol === "https:") return parsed.origin + parsed.pathname;
  throw new AssayError("--url must start with http:// or https://, as in http://127.0.0.1:8080/.");
}

function hintFor(status: number): string {
  if (status >= 300 && status < 400) return " Redirects are not followed: give the final URL.";
  return status === 401 || status === 403 ? " Pass credentials with --header." : "";
}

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

/** JSON-RPC by POST. Redirects are not followed, so the headers go nowhere else. */
export function httpTransport(url: string, headers: Record<string, string>): Transport {
  const label = `--url ${publicUrl(url)}`;
  const client = url.toLowerCase().startsWith("https:") ? https : http;
  const agent = new client.Agent({ keepAlive: true });
  const redact = hiding(url, headers);

  async function post(request: Request, signal: AbortSignal): Promise<RpcResponse> {
    const options = { method: "POST", agent, signal, headers: { "content-type": "application/json", ...headers } };
    const message = await new Promise<IncomingMessage>((resolve, reject) =>
      client.request(url, options, resolve).on("error", reject).end(JSON.stringify(request)),
    );
    const body = await readBody(message);
    const fault = (what: string, hint = ""): AssayError =>
      new AssayError(`${label} answered ${request.method} with ${redact(what)}.${hint}`);
    if (body === undefined) throw fault(`more than ${MAX_MESSAGE_BYTES / 2 ** 20} MB, the limit for a message`);
    const response = parseResponse(body);
    if (response?.error) response.error.message = redact(response.error.message);
    if (response?.id === request.id) return response;
    const status = message.statusCode ?? 0;
    const what = status >= 300 ? `HTTP ${status} ${message.statusMessage}` : "a body that is not its JSON-RPC response";
    throw fault(body === "" ? what : `${what}: ${preview(redact(body), 200)}`, hintFor(status));
  }

  return {
    label,
    alive: true,
    async send(request, timeoutMs) {
      const deadline = new AbortController();
      const timer = setTimeout(() => deadline.abort(), timeoutMs);
      try {
        return await post(request, deadline.signal);
      } catch (error) {
        if (error instanceof AssayError) throw error;
        if (deadline.signal.aborted)
          throw new NoReply(`It did not answer ${request.method} within ${timeoutMs / 1000} s.`, true);
        const { code, message } = error as NodeJS.ErrnoException;
        if (code === "ECONNREFUSED") throw new NoReply("The connection was refused. Is the server running?", true);
        if (code === "ECONNRESET")
          throw new NoReply(`The server closed the connection before it had answered ${request.method}.`, true);
        throw new NoReply(`The request for ${request.method} failed: ${message || code}.`, true);
      } finally {
        clearTimeout(timer);
      }
    },
    close: async () => agent.destroy(),
  };
}
