import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { contractsIn, locateContract, packageRoot } from "../contract/locate.js";
import { AssayError } from "../io/error.js";
import { parseJsonText } from "../json/text.js";
import type { Manifest } from "../schema/manifest.js";

/** The manifest of the contract named or, for a caller that names none, of each in this workspace and each bundled. */
export function manifestsFor(contract?: string): Manifest[] {
  const names =
    contract === undefined ? [...new Set([...contractsIn(process.cwd()), ...contractsIn(packageRoot)])] : [contract];
  return names.flatMap((each) => {
    const { name, workspace } = locateContract(each, process.cwd());
    const file = join(workspace, "generated", name, "contract.json");
    if (existsSync(file)) return [parseJsonText(new TextDecoder().decode(readFileSync(file))) as Manifest];
    if (contract === undefined) return [];
    throw new AssayError(`${file} is missing. Run \`assay gen\`.`);
  });
}
