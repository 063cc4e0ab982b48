import { readFileSync } from "node:fs";
import { join } from "node:path";
import { packageRoot } from "../../contract/locate.js";
import { filesOfFolder } from "../../schema/manifest.js";
import { readDocument } from "../../io/document.js";

/** A new contract's files, by their paths in the workspace. */
export type Files = Map<string, string>;

export const implementationPath = (name: string): string => `implementations/${name}.ts`;

/** The bundled contract that `templates/init.json` names, and its implementation, under another name. */
export function templateFiles(name: string): Files {
  const { contract } = readDocument(join(packageRoot, "templates", "init.json")).value as { contract: string };
  // In a path or as a whole string it is the contract's name. Anywhere else it is a word in a sentence.
  const asName = new RegExp(`(?<=["/])${contract}(?=["/.])`, "g");
  const renamed = (text: string): string => text.replace(asName, name);
  const read = (path: string): string => renamed(readFileSync(join(packageRoot, path), "utf8"));
  const paths = ["schemas", "reference", "cases"].flatMap((part) =>
    filesOfFolder(join(packageRoot, part, contract)).map((file) => `${part}/${contract}/${file}`),
  );
  return new Map([
    ...paths.map((path) => [renamed(path), read(path)] as const),
    [implementationPath(name), read(`templates/${contract}.ts`)],
  ]);
}
