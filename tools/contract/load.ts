import { buildContract } from "./build.js";
import type { BuiltContract } from "./built.js";
import { type Contract, openContract } from "./contract.js";
import { isDocumentPath, locateContract } from "./locate.js";
import type { UrlMap } from "../schema/files.js";

export async function loadContract(name: string, workspace: string = process.cwd(), map?: UrlMap): Promise<Contract> {
  if (isDocumentPath(name, workspace))
    return openContract((await import("./openapi/build.js")).buildFromDocument(name, workspace, map));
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
  document,
}: BuiltContract): BuiltContract {
  return { name, workspace, manifest, digest, referenceFile, code, sourceMap, document };
}
