import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { AssayError, messageOf } from "../io/error.js";
import { type Handler, TOO_LARGE_ANSWER } from "./handler.js";
import type { Server } from "./served.js";
import { readBody } from "./http-client.js";
import { messagesOf } from "./messages.js";

export function serveStdio(handle: Handler, write: (text: string) => unknown): Server {
  const answer = (line: string | undefined): void => void (line !== undefined && write(`${line}\n`));
  async function receive(): Promise<void> {
    for await (const { text } of messagesOf(process.stdin)) {
      if (text === undefined) answer(TOO_LARGE_ANSWER);
      else void handle(text).then(answer);
    }
  }
  // Reading fails only when it is closed.
  receive().catch(() => {});
  return { close: async () => void process.stdin.destroy() };
}

export function serveHttp(handle: Handler, port: number): Promise<Server> {
  return listenOn(port, async (request, response) => {
    if (request.method !== "POST")
      return void response.writeHead(405, { allow: "POST" }).end("Send JSON-RPC 2.0 by POST.\n");
    const body = await readBody(request).catch(() => undefined);
    const answer = body === undefined ? TOO_LARGE_ANSWER : await handle(body);
    response.statusCode = body === undefined ? 413 : answer === undefined ? 204 : 200;
    response.setHeader("content-type", "application/json").end(answer);
  });
}

/** Listens on loopback only. */
export async function listenOn(port: number, listener: RequestListener): Promise<Server> {
  const server = createServer(listener);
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
