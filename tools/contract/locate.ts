import { createHash } from "node:crypto";
import { existsSync, readdirSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { readDocument } from "../io/document.js";
import { AssayError } from "../io/error.js";
import { suggest } from "../io/suggest.js";
import { childOf } from "../json/value.js";
import { digestOfFolder } from "../schema/manifest.js";

/** A contract, and the folder that holds its `schemas`, `generated`, `reference` and `cases`. */
export interface ContractLocation {
  name: string;
  workspace: string;
}

export const packageRoot: string = fileURLToPath(new URL("../..", import.meta.url));

const isFolder = (path: string): boolean => existsSync(path) && statSync(path).isDirectory();

/** Whether a `<contract>` is the path of an OpenAPI document. */
export const isDocumentPath = (name: string, workspace: string): boolean =>
  /\.(json|ya?ml)$/i.test(name) && !isFolder(join(workspace, "schemas", name));

export function folderOf(location: ContractLocation, part: "schemas" | "generated" | "reference" | "cases"): string {
  return join(location.workspace, part, location.name);
}

export function digestOf(location: ContractLocation, schemasDigest: string): string {
  const folders = [folderOf(location, "reference"), folderOf(location, "cases")].filter(existsSync);
  return createHash("sha256")
    .update([schemasDigest, ...folders.map(digestOfFolder)].join())
    .digest("hex");
}

/** A folder of `schemas/` is a contract once it has operations, cases or a reference. Any other is only a source for `gen`. */
export function contractsIn(workspace: string): string[] {
  const schemas = join(workspace, "schemas");
  if (!isFolder(schemas)) return [];
  return readdirSync(schemas)
    .filter((name) => isFolder(join(schemas, name)) && !name.startsWith("."))
    .filter(
      (name) =>
        existsSync(join(schemas, name, "openrpc.json")) ||
        ["cases", "reference"].some((part) => existsSync(join(workspace, part, name))),
    )
    .sort();
}

/** Where Node would look for a package. A contract's need not export anything, so it cannot be resolved. */
export function placesOfPackage(packageName: string, workspace: string): string[] {
  const searched = createRequire(resolve(workspace, "package.json")).resolve.paths(packageName) ?? [];
  return searched.map((modules) => join(modules, packageName));
}

function packageFolder(packageName: string, workspace: string): string | undefined {
  return placesOfPackage(packageName, workspace).find((path) => contractsIn(path).length > 0);
}

export function dependenciesOf(workspace: string): string[] {
  const file = join(workspace, "package.json");
  const manifest = existsSync(file) ? readDocument(file).value : {};
  return [
    ...new Set(["dependencies", "devDependencies"].flatMap((list) => Object.keys(childOf(manifest, list) ?? {}))),
  ];
}

export function installedContracts(workspace: string): { dependency: string; contract: string; folder: string }[] {
  return dependenciesOf(workspace).flatMap((dependency) => {
    const folder = packageFolder(dependency, workspace);
    return folder === undefined ? [] : contractsIn(folder).map((contract) => ({ dependency, contract, folder }));
  });
}

/** `package` or `package/contract`, among the packages installed for the workspace. */
function inPackage(reference: string, workspace: string): ContractLocation | undefined {
  const [, packageName, name] = /^((?:@[^/]+\/)?[^/.][^/]*)(?:\/([^/]+))?$/.exec(reference) ?? [];
  if (packageName === undefined) return undefined;
  const folder = packageFolder(packageName, workspace);
  if (folder === undefined) return undefined;
  const names = contractsIn(folder);
  const chosen = name ?? (names.length === 1 ? names[0] : undefined);
  if (chosen !== undefined && names.includes(chosen)) return { name: chosen, workspace: folder };
  const choices = names.map((each) => `${packageName}/${each}`).join(", ");
  throw new AssayError(`Name one of the contracts in the package ${packageName}: ${choices}.`);
}

/** A contract of the workspace, else a bundled one, else that of an installed package. */
export function locateContract(name: string, workspace: string): ContractLocation {
  const home = [workspace, packageRoot].find((folder) => contractsIn(folder).includes(name));
  const location = home === undefined ? inPackage(name, workspace) : { name, workspace: home };
  if (location) return location;
  // Its cases may be elsewhere, for --cases.
  if (/^\w[^/\\]*$/.test(name) && isFolder(join(workspace, "schemas", name))) return { name, workspace };
  // A repro names its contract, and not the package that it came from.
  const installed = installedContracts(workspace);
  const [match, second] = installed.filter(({ contract }) => contract === name);
  if (match && second)
    throw new AssayError(
      `Two packages have this contract. Say ${match.dependency}/${name} or ${second.dependency}/${name}.`,
    );
  if (match) return { name, workspace: match.folder };
  const known = new Set([
    ...contractsIn(workspace),
    ...installed.map(({ contract }) => contract),
    ...contractsIn(packageRoot),
  ]);
  throw new AssayError(
    `Unknown contract "${name}": there is no schemas/${name}/ here, and no such bundled contract or package.${suggest(name, known)}`,
  );
}
