import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join, relative, sep } from "node:path";
import { generateContract } from "../../codegen/generate.js";
import { markAsModule, namesIn, noticeOf } from "../../codegen/output.js";
import { operationAnswering } from "../../contract/contract.js";
import { loadContract } from "../../contract/load.js";
import type { UrlMap } from "../../schema/files.js";
import { documentsOfFolder } from "../../schema/manifest.js";
import { syntaxOf } from "../../io/document.js";
import { readText } from "../../io/text.js";
import { AssayError } from "../../io/error.js";
import { writeFiles } from "../../io/write.js";
import { preview } from "../../json/value.js";
import { partsOf } from "../../json/walk.js";
import { createFiles, refuseTaken } from "./create.js";
import { schemaFiles, validatorText } from "./from.js";
import { installationFor, testFor, withSchemaComment } from "./project.js";
import { shapeCasesText } from "./shapes.js";
import { isWithin, readSources } from "./sources.js";
import { type Files, implementationPath, templateFiles } from "./template.js";
import { extensionText, hasOperations } from "./api.js";

export interface InitOptions {
  /** A schema file, `file#Definition` or a folder. It is copied, with every file that it refers to. */
  from?: string;
  /** The folder that stands for each URL prefix in a `$ref` of `from`. */
  map?: UrlMap;
  /** By default, the current folder. */
  workspace?: string;
}

export interface Initialised {
  /** What was written, as paths in the workspace. */
  files: string[];
  /** The implementation, for `--module`. There is none for operations that have no reference yet. */
  module?: string;
  /** The command that runs its test. */
  test?: string;
  /** Its operations are those of an OpenAPI document, so its implementation is a service at a `url`. */
  isApi?: true;
  warnings: string[];
}

/** Shape cases, and a validator to replace, for the schemas that have been generated in `draft`. */
async function starterFiles(draft: string, name: string): Promise<Files> {
  const contract = await loadContract(name, draft);
  const files = new Map([[`cases/${name}/shapes.yaml`, shapeCasesText(contract)]]);
  const operation = operationAnswering(contract, "shapeCases");
  const { root, definitions } = contract.manifest.bundle;
  if (!operation || root === undefined) return files;
  // Without an openrpc.json, a root that is a union is not in the generated code. Its members are.
  const code = readFileSync(join(draft, "generated", name, "index.d.ts"), "utf8");
  const members = code.includes(`function is${root}(`) ? [root] : referencesIn(definitions[root]);
  return files.set(implementationPath(name), validatorText(name, operation.name, members));
}

const referencesIn = (schema: unknown): string[] =>
  partsOf(schema).flatMap(({ path, value }) => (path.at(-1) === "$ref" ? [String(value)] : []));

/** Adds to `files` all that follows from them. It works in a folder of its own, so a mistake leaves nothing behind. */
async function complete(files: Files, name: string, workspace: string, withStarters: boolean): Promise<string[]> {
  const draft = mkdtempSync(join(tmpdir(), "assay-init-"));
  const shown = (message: string): string =>
    message.replaceAll(relative(".", draft) + sep, "").replaceAll(draft + sep, "");
  try {
    writeFiles([...files, ["package.json", '{"type":"module"}']].map(([path, text]) => [join(draft, path!), text!]));
    const generated = await generateContract(draft, name);
    const output = {
      folder: join(workspace, "generated", name),
      files: new Map(generated.files.map((file) => [basename(file), readFileSync(file, "utf8")])),
      isExclusive: true,
      warnings: generated.warnings.map(shown),
    };
    markAsModule(output, noticeOf(`schemas/${name}`));
    for (const [file, text] of output.files) files.set(`generated/${name}/${file}`, text);
    if (withStarters) for (const [path, text] of await starterFiles(draft, name)) files.set(path, text);
    return output.warnings;
  } catch (error) {
    throw error instanceof AssayError ? new AssayError(shown(error.message)) : error;
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
}

/** Writes a new contract, generated and ready to certify, with an implementation and a test. */
export async function init(name: string, { from, map, workspace = "." }: InitOptions = {}): Promise<Initialised> {
  if (!/^[a-z\d][\w-]{0,99}$/i.test(name))
    throw new AssayError(
      `${preview(name)} cannot name a contract. Use ASCII letters, digits, - and _, as in rate-limiter.`,
    );
  const home = join(workspace, "schemas", name);
  const isApi = from !== undefined && hasOperations(from);
  const files = from === undefined ? templateFiles(name) : schemaFiles(name, readSources(from, home, map), !isApi);
  if (isApi) files.set(`reference/${name}/index.ts`, extensionText(from, map));
  // Schemas that already lie in the contract's folder stay as they are.
  const kept = from !== undefined && isWithin(home, from) ? documentsOfFolder(home) : [];
  const keptPaths = kept.map((file) => relative(workspace, file).replaceAll(sep, "/"));
  for (const path of keptPaths) files.set(path, readText(join(workspace, path), syntaxOf(path)));
  // Files that were there before would become part of the contract.
  const parts = [...(kept.length > 0 ? [] : ["schemas"]), "generated", "reference", "cases"];
  refuseTaken(
    workspace,
    parts.map((part) => `${part}/${name}`).filter((path) => namesIn(join(workspace, path)).length > 0),
  );

  const warnings = await complete(files, name, workspace, from !== undefined && !isApi);
  for (const path of keptPaths) files.delete(path);
  for (const [path, text] of files)
    if (path.startsWith("cases/")) files.set(path, withSchemaComment(text, workspace, name));
  const test = files.has(implementationPath(name)) ? testFor(workspace, name) : undefined;
  if (test) files.set(test.path, test.text);
  refuseTaken(workspace, files.keys());
  createFiles(workspace, files);
  if (installationFor(workspace) === undefined)
    warnings.push(
      "Assay is not installed in this project. First run: npm install --save-dev ./assay-contracts-0.1.0.tgz (npm pack makes it, in a clone of Assay)",
    );
  return {
    files: [...files.keys()],
    module: test && implementationPath(name),
    test: test?.command,
    ...(isApi && { isApi }),
    warnings,
  };
}
