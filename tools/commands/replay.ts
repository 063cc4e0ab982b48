import { resolve } from "node:path";
import type { Certificate } from "../../generated/assay/index.js";
import { openCaseFile } from "../cases/file.js";
import { loadContract } from "../contract/load.js";
import { AssayError } from "../io/error.js";
import type { RunOptions } from "../run/options.js";
import { runSuite } from "./suite.js";

export interface ReplayOptions extends Omit<RunOptions, "seed" | "timeMs"> {
  /** For a file that does not name its contract. */
  contract?: string;
}

/** Runs the written cases of one file, and writes nothing. */
export async function replay(file: string, options: ReplayOptions = {}): Promise<Certificate> {
  const folder = /[\\/]cases[\\/]([^\\/]+)[\\/][^\\/]+$/.exec(resolve(file))?.[1];
  const name = options.contract ?? openCaseFile(file).content.contract ?? folder;
  if (name === undefined)
    throw new AssayError(`${file} does not say whose cases these are. Give it a "contract" key, or pass --contract.`);
  const { certificate } = await runSuite(await loadContract(name, undefined, options.map), {
    ...options,
    cases: [file],
    only: ["shape", "state", "sequence"],
    replays: true,
    narrowedBy: "assay replay",
  });
  for (const result of certificate.results) if (result.status === "fail") result.repro = file;
  return certificate;
}
