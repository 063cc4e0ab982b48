import type { Contract } from "../contract/contract.js";
import { AssayError } from "../io/error.js";
import { createDataDirs } from "../targets/data-dirs.js";
import type { TargetOptions } from "../targets/options.js";
import { DEFAULT_TIMEOUT_MS } from "../targets/target.js";
import { type Executor, localExecutor, referenceExecutor } from "./executor.js";

/** `threaded` gives the reference a thread of its own too, so that several executors use several cores. */
export async function openExecutor(
  contract: Contract,
  options: TargetOptions,
  scratch: string,
  threaded: boolean,
): Promise<Executor> {
  const { module, cmd, url, headers = {}, timeoutMs = DEFAULT_TIMEOUT_MS } = options;
  const given = [module, cmd, url].filter((each) => each !== undefined);
  if (given.length > 1) throw new AssayError("Give only one of --module, --cmd and --url.");
  if (given.some((each) => each.trim() === ""))
    throw new AssayError("--module, --cmd or --url was given an empty value.");
  if (url === undefined && Object.keys(headers).length > 0) throw new AssayError("--header goes with --url.");
  if (cmd === undefined && url === undefined) {
    if (module === undefined && !threaded) return referenceExecutor(contract, scratch);
    return (await import("./watchdog.js")).workerExecutor(contract, module, scratch, timeoutMs);
  }
  const { rpcTarget } = await import("../targets/rpc.js");
  const transport =
    url === undefined
      ? (await import("../targets/stdio.js")).stdioTransport(cmd as string)
      : (await import("../targets/http.js")).httpTransport(url, headers);
  return localExecutor(contract, await rpcTarget(transport, timeoutMs), createDataDirs(scratch));
}
