import { buildContract } from "./build.js";
import type { BuiltContract } from "./built.js";
import { type Contract, openContract } from "./contract.js";
import { locateContract } from "./locate.js";

export async function loadContract(name: string, workspace: string = process.cwd()): Promise<Contract> {
  return openContract(await buildContract(locateContract(name, workspace)));
}

/** The part of a contract that can be sent to a worker. */
export function builtOf({
  name,
  workspace,
  manifest,
  digest,
  referenceFile,
  code,
  sourceMap,
}: BuiltContract): BuiltContract {
  return { name, workspace, manifest, digest, referenceFile, code, sourceMap };
}
