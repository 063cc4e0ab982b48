import { type Contract, isAnswerable } from "../contract/contract.js";
import type { Operation } from "../schema/manifest.js";
import { createScratch } from "./data-dirs.js";
import { createHandler, type Served } from "./handler.js";
import { manifestsFor } from "./manifests.js";
import { type Factory, moduleTarget } from "./module.js";
import { referenceTarget } from "./reference.js";
import type { Server } from "./served.js";
import { serveHttp, serveStdio } from "./server.js";
import type { Target } from "./target.js";

export interface ServeOptions {
  /** Listen on this loopback port, or on a free one for 0, in place of stdio. */
  port?: number;
  /** The contract that names the parameters, for calls by name. By default, this workspace's or a bundled one. */
  contract?: string;
}

/**
 * The first instance only shows its methods, and serves a client that never resets. It and its folder go when the
 * first case starts, since a process that is then killed could not clear them away.
 */
export async function servedTarget(factory: Factory, expected?: readonly string[]): Promise<Target> {
  let scratch: ReturnType<typeof createScratch> | undefined;
  const target = await moduleTarget(factory, "implementation", () => (scratch ??= createScratch()).folder, expected);
  let retired: Promise<void> | undefined;
  const retiring =
    (start: Target["reset"]): Target["reset"] =>
    async (now, dataDir) => {
      if (!retired) await (retired = target.close().finally(() => scratch?.remove()));
      await start(now, dataDir);
    };
  return { ...target, reset: retiring(target.reset), reopen: retiring(target.reopen) };
}

/** Stdout is to carry the protocol alone, so from before `open` on, whatever else is written to it goes to stderr. */
export async function serveOnStdio(open: () => Promise<Served>): Promise<Server> {
  const write = process.stdout.write.bind(process.stdout);
  process.stdout.write = process.stderr.write.bind(process.stderr);
  return serveStdio(createHandler(await open()), write);
}

async function listen(open: () => Promise<Served>, port?: number): Promise<Server> {
  return port === undefined ? serveOnStdio(open) : serveHttp(createHandler(await open()), port);
}

export function serveImplementation(factory: Factory, { port, contract }: ServeOptions): Promise<Server> {
  return listen(async () => {
    const target = await servedTarget(factory);
    let lists: Operation[][] | undefined;
    const offered = (list: Operation[]): number =>
      list.filter(({ name }) => target.hello.operations.includes(name)).length;
    function operationOf(method: string): Operation | undefined {
      lists ??= manifestsFor(contract)
        .map(({ operations }) => operations)
        .sort((a, b) => offered(b) - offered(a));
      return lists[0]?.find(({ name }) => name === method);
    }
    return { target, operationOf };
  }, port);
}

export async function serveReference(contract: Contract, { port }: ServeOptions): Promise<Server> {
  if (contract.service) return (await import("./rest/serve.js")).serveRest(contract, contract.service, port ?? 0);
  const target = referenceTarget(contract);
  const served: Served = {
    target: { ...target, hello: { ...target.hello, durable: false } },
    operationOf: (name) => contract.operations.get(name),
    objection: (call) => (isAnswerable(contract, call) ? undefined : contract.malformation(call)),
  };
  return listen(async () => served, port);
}
