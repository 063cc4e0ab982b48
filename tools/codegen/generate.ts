import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { digestOfFolder, documentsOfFolder, type Manifest } from "../schema/manifest.js";
import { AssayError } from "../io/error.js";
import { suggest } from "../io/suggest.js";
import { jsonText } from "../json/text.js";
import { loadSchemas, type LoadedBundle } from "../schema/load.js";
import type { OutputOptions } from "./config.js";
import { define } from "./define.js";
import { outputOf } from "./emit.js";
import { interfacesOf } from "./implementation.js";
import { readOpenRpc, slotsOf, type OpenRpc, type Slot } from "./openrpc.js";
import { bears, namesIn, noticeOf, settle, type Generated, type Output } from "./output.js";

export interface WorkspaceOptions extends Pick<OutputOptions, "map" | "indexSignatures"> {
  /** Write nothing, and only report the drift. */
  check?: boolean;
}

/** `schemas/<name>/` to `generated/<name>/`. */
export async function generateContract(
  workspace: string,
  name: string,
  options: WorkspaceOptions = {},
): Promise<Generated> {
  const known = schemaFolders(workspace);
  if (!known.includes(name))
    throw new AssayError(`There are no schemas in ${join(workspace, "schemas", name)}.${suggest(name, known)}`);
  return settle([await folderOutput(workspace, name, options)], options.check ?? false);
}

/** Every folder of `schemas/`. What was generated from a folder that has gone is left over. */
export async function generateWorkspace(workspace: string, options: WorkspaceOptions = {}): Promise<Generated> {
  const names = schemaFolders(workspace);
  if (names.length === 0)
    throw new AssayError("There is no schemas/<name>/ folder here. Name the files: assay gen <schema>… --out DIR.");
  const outputs: Output[] = [];
  for (const name of names) outputs.push(await folderOutput(workspace, name, options));
  for (const name of namesIn(join(workspace, "generated"))) {
    const folder = join(workspace, "generated", name);
    const isOrphan = (file: string): boolean => bears(join(folder, file), noticeOf(`schemas/${name}`));
    if (!names.includes(name) && namesIn(folder).some(isOrphan))
      outputs.push({ folder, files: new Map(), isExclusive: false, warnings: [] });
  }
  const generated = settle(outputs, options.check ?? false);
  return { ...generated, inputs: [join(workspace, "schemas"), ...generated.inputs] };
}

function schemaFolders(workspace: string): string[] {
  const schemas = join(workspace, "schemas");
  const holdsSchemas = (folder: string): boolean => namesIn(folder).length > 0 && documentsOfFolder(folder).length > 0;
  return namesIn(schemas).filter((name) => holdsSchemas(join(schemas, name)));
}

async function folderOutput(
  workspace: string,
  name: string,
  { map, indexSignatures }: WorkspaceOptions,
): Promise<Output> {
  const [source, folder] = [join(workspace, "schemas", name), join(workspace, "generated", name)];
  const file = join(source, "openrpc.json");
  const notice = noticeOf(`schemas/${name}`);
  const openRpc = existsSync(file) ? readOpenRpc(file, name) : undefined;
  const slots = openRpc ? slotsOf(openRpc) : [];
  const files = documentsOfFolder(source);
  const loaded = loadSchemas(files, { map, also: slots.map((slot) => ({ ...slot, file })) });
  const nothing = openRpc?.methods.some(({ result }) => !result)
    ? define(loaded.bundle, "NoResult", { type: ["null"] })
    : undefined;
  const output = await outputOf(files, loaded, { out: folder, indexSignatures }, notice);
  output.isExclusive = true;
  output.inputs = [...loaded.files, source, ...loaded.files.map((each) => dirname(each))];
  if (!openRpc) return output;

  const keys = new Map(slots.map((slot, index) => [slot, loaded.also[index]!]));
  const keyOf = (slot: Slot): string => keys.get(slot)!;
  const interfaces = interfacesOf(openRpc, keyOf);
  const taken = [...interfaces.keys()].find((key) => Object.hasOwn(loaded.bundle.definitions, key));
  if (taken !== undefined)
    throw new AssayError(`${loaded.placeOf(taken)}: ${taken} is the name of an interface from ${file}. Rename one.`);
  const manifest = manifestOf(openRpc, keyOf, loaded, digestOfFolder(source), nothing);
  output.files.set("index.d.ts", [output.files.get("index.d.ts"), ...interfaces.values()].join("\n"));
  output.files.set("contract.json", `${jsonText({ $comment: notice, ...manifest })}\n`);
  return output;
}

function manifestOf(
  openRpc: OpenRpc,
  keyOf: (slot: Slot) => string,
  loaded: LoadedBundle,
  digest: string,
  nothing?: string,
): Manifest {
  const { version, methods, root, samples } = openRpc;
  return {
    version,
    schemasDigest: digest,
    operations: methods.map(({ params, result, ...operation }) => ({
      ...operation,
      params: params.map(({ name, schema, required }) => ({ name, definition: keyOf(schema), required })),
      ...(result ? { result: keyOf(result.schema) } : { result: nothing!, notification: true }),
    })),
    samples: Object.fromEntries(samples.map(([list, slot]) => [list, keyOf(slot)])),
    bundle: { ...loaded.bundle, root: root && keyOf(root) },
  };
}
