import { existsSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { join, relative, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { build, type BuildFailure, type Plugin } from "esbuild";
import { readDocument } from "../io/document.js";
import { AssayError } from "../io/error.js";
import { ReferenceFault } from "../model/fault.js";
import type { BuiltContract } from "./built.js";
import { impurityIn } from "./source.js";
import { type ContractLocation, digestOf, folderOf } from "./locate.js";
import { digestOfFolder, type Manifest } from "../schema/manifest.js";

// A reference gets the Assay that is running it, so it works in a CommonJS project and where Assay is not installed.
const runningAssay: Plugin = {
  name: "running-assay",
  setup(builder) {
    const path = pathToFileURL(createRequire(import.meta.url).resolve("assay-contracts")).href;
    builder.onResolve({ filter: /^assay-contracts$/ }, () => ({ path, external: true }));
  },
};

function readManifest(location: ContractLocation): Manifest {
  const file = join(folderOf(location, "generated"), "contract.json");
  const manifest = existsSync(file) ? (readDocument(file).value as Manifest) : undefined;
  if (manifest?.schemasDigest === digestOfFolder(folderOf(location, "schemas"))) return manifest;
  const state = manifest ? "is older than its schemas" : "is missing";
  throw new AssayError(`${relative(".", folderOf(location, "generated"))} ${state}. Run "assay gen".`);
}

const stampOf = (files: readonly string[]): string =>
  files.map((file) => statSync(file, { bigint: true, throwIfNoEntry: false })?.ctimeNs).join();

/** A program may judge many histories, and bundling takes far longer than most of them. */
let last: { built: BuiltContract; key: string; inputs: string[]; stamp: string } | undefined;

export async function buildContract(location: ContractLocation): Promise<BuiltContract> {
  const isRpc = existsSync(join(folderOf(location, "schemas"), "openrpc.json"));
  const hasReference = existsSync(folderOf(location, "reference"));
  const api = !isRpc && hasReference ? (await import("./openapi/build.js")).buildFromFolder(location) : undefined;
  if (!isRpc && !api) return (await import("./schemas-only.js")).buildFromSchemas(location);
  const manifest = api?.manifest ?? readManifest(location);
  const referenceFile = ["index.ts", "index.mts", "index.js", "index.mjs"]
    .map((name) => join(folderOf(location, "reference"), name))
    .find(existsSync);
  if (referenceFile === undefined && hasReference)
    throw new AssayError(`${relative(".", folderOf(location, "reference"))} has no index.ts to export the reference.`);
  const digest = digestOf(location, manifest.schemasDigest);
  const key = [process.cwd(), location.workspace, location.name, digest].join();
  if (last?.key === key && last.stamp === stampOf(last.inputs)) return { ...last.built, manifest };
  const entry = [
    api ? "" : `export * as validators from ${JSON.stringify(join(folderOf(location, "generated"), "index.js"))};`,
    referenceFile && `export * as reference from ${JSON.stringify(referenceFile)};`,
  ];
  const { outputFiles, metafile } = await build({
    stdin: { contents: entry.join("\n"), resolveDir: location.workspace },
    absWorkingDir: location.workspace,
    outfile: "contract.js",
    write: false,
    metafile: true,
    bundle: true,
    format: "esm",
    platform: "node",
    target: "node20",
    sourcemap: "external",
    sourcesContent: false,
    logLevel: "silent",
    plugins: [runningAssay],
  }).catch(({ errors: [error] }: BuildFailure) => {
    const at = error?.location;
    const place = at
      ? `${relative(".", join(location.workspace, at.file))}:${at.line}:${at.column + 1}`
      : location.name;
    throw new AssayError(`${place}: the reference does not compile: ${error?.text}`);
  });
  const textOf = (ending: string): string => outputFiles.find(({ path }) => path.endsWith(ending))?.text ?? "";
  const built = {
    ...location,
    document: api?.document,
    manifest,
    digest,
    referenceFile,
    code: textOf(".js"),
    sourceMap: textOf(".map"),
  };
  const impurity = impurityIn(built);
  if (!impurity) {
    const inputs = Object.keys(metafile.inputs).map((file) => resolve(location.workspace, file));
    last = { built, key, inputs, stamp: stampOf(inputs) };
    return built;
  }
  throw new ReferenceFault(
    `${impurity.place}: the reference calls ${impurity.call}, so no reply could be judged twice alike. Use the context's "now" for the time, and "fresh" for an id.`,
  );
}
