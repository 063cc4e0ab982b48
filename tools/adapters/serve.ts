import { type Contract, isAnswerable } from "../contract/contract.js";
import type { Call } from "../model/model.js";
import { createDataDirs, createScratch } from "./data-dirs.js";
import { type Factory, moduleTarget } from "./module.js";
import { referenceTarget } from "./reference.js";
import { createHandler, type Server, serveHttp, serveStdio } from "./server.js";

export interface ServeOptions {
  /** Listen on this loopback port, or on a free one for 0, in place of stdio. */
  port?: number;
}

export async function serveImplementation(factory: Factory, { port }: ServeOptions): Promise<Server> {
  // The first instance only shows its methods, and serves a client that never resets.
  let scratch: (() => string) | undefined;
  const firstDataDir = (): string => (scratch ??= createDataDirs(createScratch().folder)())();
  const handle = createHandler(await moduleTarget(factory, "implementation", firstDataDir));
  return port === undefined ? serveStdio(handle) : serveHttp(handle, port);
}

export async function serveReference(contract: Contract, { port }: ServeOptions): Promise<Server> {
  const target = referenceTarget(contract);
  const objection = (call: Call): string | undefined =>
    isAnswerable(contract, call) ? undefined : contract.malformation(call);
  const handle = createHandler({ ...target, hello: { ...target.hello, durable: false } }, objection);
  return port === undefined ? serveStdio(handle) : serveHttp(handle, port);
}
