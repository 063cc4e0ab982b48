import { existsSync, readdirSync, statSync } from "node:fs";
import { basename, join, relative } from "node:path";
import { documentsOfFolder } from "../../schema/manifest.js";

export const isFolder = (path: string): boolean => statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;
export const schemaFilesIn = (folder: string): string[] => (isFolder(folder) ? documentsOfFolder(folder) : []);

const isContract = (folder: string): boolean => existsSync(join(folder, "openrpc.json"));

function foldersIn(folder: string): string[] {
  const names = isFolder(folder) ? readdirSync(folder) : [];
  return names.filter((name) => !name.startsWith(".") && schemaFilesIn(join(folder, name)).length > 0);
}

/** Of a workspace, only `schemas/` holds schemas. */
export function isWorkspace(folder: string): boolean {
  const schemas = join(folder, "schemas");
  if (!isFolder(folder) || isContract(folder) || schemaFilesIn(schemas).length === 0) return false;
  return foldersIn(schemas).length > 0 || existsSync(join(folder, "package.json"));
}

/** Whether there are contracts further down, each of which needs a comparison of its own. */
export function holdsContracts(folder: string): boolean {
  return !isContract(folder) && schemaFilesIn(folder).some((file) => basename(file) === "openrpc.json");
}

/** What is compared as one: a folder, and the files in it that count. */
export interface SchemaFolder {
  folder: string;
  files: string[];
}

/** Two folders, split into each folder that either holds, and the files that stand beside those. */
export function unitsOf(folders: string[]): SchemaFolder[][] {
  const loose = folders.map((folder) => ({
    folder,
    files: schemaFilesIn(folder).filter((file) => relative(folder, file) === basename(file)),
  }));
  const inner = [...new Set(folders.flatMap(foldersIn))].sort().flatMap((name) => {
    const pair = folders.map((it) => join(it, name));
    if (pair.some(holdsContracts) && !pair.some(isContract)) return unitsOf(pair);
    return [pair.map((folder) => ({ folder, files: schemaFilesIn(folder) }))];
  });
  return loose.some(({ files }) => files.length > 0) ? [loose, ...inner] : inner;
}
