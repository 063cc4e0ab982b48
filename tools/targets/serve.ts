import { Console } from "node:console";
import { type Contract, isAnswerable } from "../contract/contract.js";
import type { Call } from "../model/model.js";
import { createScratch } from "./data-dirs.js";
import { type Factory, moduleTarget } from "./module.js";
import { referenceTarget } from "./reference.js";
import { createHandler, type Server, serveHttp, serveStdio } from "./server.js";
import type { Target } from "./target.js";

export interface ServeOptions {
  /** Listen on this loopback port, or on a free one for 0, in place of stdio. */
  port?: number;
}

/** Stdout is to carry the protocol alone. */
const logToStderr = (): void => void (globalThis.console = new Console(process.stderr));

/**
 * The first instance only shows its methods, and serves a client that never resets. It and its folder go when the
 * first case starts, since a process that is then killed could not clear them away.
 */
async function servedTarget(factory: Factory): Promise<Target> {
  let scratch: ReturnType<typeof createScratch> | undefined;
  const target = await moduleTarget(factory, "implementation", () => (scratch ??= createScratch()).folder);
  let retired: Promise<void> | undefined;
  const retiring =
    (start: Target["reset"]): Target["reset"] =>
    async (now, dataDir) => {
      if (!retired) await (retired = target.close().finally(() => scratch?.remove()));
      await start(now, dataDir);
    };
  return { ...target, reset: retiring(target.reset), reopen: retiring(target.reopen) };
}

export async function serveImplementation(factory: Factory, { port }: ServeOptions): Promise<Server> {
  if (port === undefined) logToStderr();
  const handle = createHandler(await servedTarget(factory));
  return port === undefined ? serveStdio(handle) : serveHttp(handle, port);
}

export async function serveReference(contract: Contract, { port }: ServeOptions): Promise<Server> {
  if (port === undefined) logToStderr();
  const target = referenceTarget(contract);
  const objection = (call: Call): string | undefined =>
    isAnswerable(contract, call) ? undefined : contract.malformation(call);
  const handle = createHandler({ ...target, hello: { ...target.hello, durable: false } }, objection);
  return port === undefined ? serveStdio(handle) : serveHttp(handle, port);
}
