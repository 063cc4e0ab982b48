import { existsSync, readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { contractsIn, installedContracts, locateContract, packageRoot } from "../contract/locate.js";
import { AssayError } from "../io/error.js";
import { parseJsonText } from "../json/text.js";
import type { Manifest } from "../schema/manifest.js";

const fileOf = (workspace: string, name: string): string => join(workspace, "generated", name, "contract.json");
const read = (file: string): Manifest => parseJsonText(new TextDecoder().decode(readFileSync(file))) as Manifest;

function projectOf(path: string): string[] {
  if (existsSync(join(path, "package.json"))) return [path];
  return dirname(path) === path ? [] : projectOf(dirname(path));
}

/**
 * The manifest of the contract named or, for a caller that names none, of each that this program may implement. A
 * service is often started from another folder than its own, so its script's project counts too.
 */
export function manifestsFor(contract?: string): Manifest[] {
  const here = process.cwd();
  if (contract !== undefined) {
    const { name, workspace } = locateContract(contract, here);
    const file = fileOf(workspace, name);
    if (!existsSync(file)) throw new AssayError(`${file} is missing. Run \`assay gen\`.`);
    return [read(file)];
  }
  const projects = [...new Set([here, ...projectOf(here), ...projectOf(resolve(here, process.argv[1] ?? ""))])];
  const packages = projects.flatMap(installedContracts).map(({ folder }) => folder);
  // As in `locateContract`, a workspace's own contract hides a bundled one of its name.
  const bundled = contractsIn(packageRoot).filter((name) => !contractsIn(here).includes(name));
  const files = [...projects, ...packages].flatMap((folder) => contractsIn(folder).map((name) => fileOf(folder, name)));
  return [...new Set([...files, ...bundled.map((name) => fileOf(packageRoot, name))])].filter(existsSync).map(read);
}
