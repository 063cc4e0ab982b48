import { setImmediate as nextTurn } from "node:timers/promises";
import type { RpcResponse } from "../../generated/assay/index.js";
import { AssayError } from "../io/error.js";
import { jsonText } from "../json/text.js";
import { preview } from "../json/value.js";
import { type Child, type Command, startChild } from "./child.js";
import { messagesOf } from "./messages.js";
import { readResponse } from "./response.js";
import type { Request, Transport } from "./rpc.js";
import { missedDeadline, NoReply, startDeadline, TOO_LARGE, Undecidable } from "./target.js";

const NAME_THE_KILL = `Name the command that kills it without warning, as in --kill 'docker kill "$ASSAY_INSTANCE"'.`;

interface Connection {
  child: Child;
  /** False once a caller has been told of its end. */
  readonly alive: boolean;
  send(request: Request, timeoutMs: number): Promise<RpcResponse>;
  /** Fails the requests that are open, and any later one. */
  end(error: Error): void;
}

function connect(child: Child, label: string): Connection {
  const pending = new Map<unknown, { resolve(response: RpcResponse): void; reject(error: Error): void }>();
  let ending: Error | undefined;
  let alive = true;

  function fail(error: Error): void {
    ending ??= error;
    for (const { reject } of pending.values()) reject(ending);
  }

  async function receive(): Promise<void> {
    for await (const { text, line } of messagesOf(child.stdout)) {
      if (text === undefined) return fail(new AssayError(`${label} wrote a line of ${TOO_LARGE}.`));
      const reading = readResponse(text, (id) => pending.has(id));
      if (!("response" in reading)) {
        const { fault, hint = "Write logs to stderr." } = reading;
        const shown = preview(text.slice(0, 200), 200);
        return fail(new AssayError(`${label}: line ${line} of its stdout ${fault}: ${shown}. ${hint}`.trimEnd()));
      }
      pending.get(reading.response.id)?.resolve(reading.response);
      pending.delete(reading.response.id);
    }
  }

  // Its last replies count, so they are read first. Reading fails only when the pipe is destroyed.
  void receive()
    .catch(() => {})
    .then(async () => fail(new NoReply(await child.ended, false, child.log())));

  return {
    child,
    get alive() {
      return alive;
    },
    async send(request, timeoutMs) {
      const hang = (): void => fail(new NoReply(missedDeadline(request.method, timeoutMs), true, child.log()));
      const timer = startDeadline(timeoutMs, hang);
      try {
        if (ending) throw ending;
        child.stdin.write(`${jsonText(request)}\n`);
        return await new Promise<RpcResponse>((resolve, reject) => pending.set(request.id, { resolve, reject }));
      } catch (error) {
        alive = false;
        throw error;
      } finally {
        clearTimeout(timer);
        pending.delete(request.id);
      }
    },
    end(error) {
      alive = false;
      fail(error);
    },
  };
}

/** A command that speaks JSON-RPC on stdin and stdout, one message a line. `kill` is the user's way to crash it. */
export function stdioTransport(command: Command, label: string, kill?: string): Transport {
  let connection = connect(startChild(command, kill), label);
  let greeted: Child | undefined;
  let closed = false;
  /** Why a kill would prove nothing. Once that is known, none is tried. */
  let doubt: string | undefined;
  return {
    label,
    get alive() {
      return connection.alive;
    },
    async send(request, timeoutMs) {
      // Only a greeting starts it again: a call must not land in a process that has not been reset.
      if (!connection.alive && request.method === "assay.hello") {
        await connection.child.stop(false);
        if (!closed) connection = connect(startChild(command, kill), label);
      }
      if (closed) throw new NoReply("It was stopped.", true);
      const { child } = connection;
      const response = await connection.send(request, timeoutMs);
      if (request.method === "assay.hello" && child !== greeted) (greeted = child).findGroups();
      return response;
    },
    async inspect(ask) {
      // A program that Assay names itself is the implementation.
      if (kill === undefined && typeof command === "string") doubt = await connection.child.doubt(ask);
    },
    async kill(timeoutMs) {
      if (doubt === undefined) {
        doubt = await connection.child.crash(timeoutMs);
        await nextTurn();
        connection.end(new NoReply("It was killed.", false));
      }
      if (doubt === undefined) return;
      const advice = kill === undefined && typeof command === "string" ? ` ${NAME_THE_KILL}` : "";
      throw new Undecidable(`Assay cannot tell that a kill ends the implementation at once: ${doubt}.${advice}`);
    },
    close() {
      closed = true;
      connection.end(new NoReply("It was stopped.", true));
      return connection.child.stop(true);
    },
  };
}
