import { existsSync } from "node:fs";
import { join, relative } from "node:path";
import { validatorModule } from "../codegen/validators/module.js";
import { AssayError } from "../io/error.js";
import type { Schema } from "../schema/bundle.js";
import { loadSchemas } from "../schema/load.js";
import type { BuiltContract } from "./built.js";
import { type ContractLocation, digestOf, folderOf } from "./locate.js";
import { digestOfFolder, documentsOfFolder, type Manifest } from "../schema/manifest.js";
import { outermostOf } from "./outermost.js";

/** Its one operation is `validate(value)`, so that someone's own validator can be held to the schemas. */
function manifestOf(folder: string): Manifest {
  const { bundle, placeOf } = loadSchemas(documentsOfFolder(folder));
  if (bundle.exported.length === 0) throw new AssayError(`${folder}: there is no schema in it.`);
  const outermost = outermostOf(bundle, (key) => placeOf(key).endsWith("(#)"));
  function define(name: string, schema: Schema): string {
    if (Object.hasOwn(bundle.definitions, name)) return define(`${name}_`, schema);
    bundle.definitions[name] = schema;
    bundle.exported.push(name);
    return name;
  }
  const root = outermost.length === 1 ? outermost[0] : define("Root", { anyOf: outermost.map(($ref) => ({ $ref })) });
  const params = [{ name: "value", definition: define("ValidateValue", true), required: true }];
  const result = define("ValidateResult", { type: ["boolean"] });
  return {
    version: "0.0.0",
    schemasDigest: digestOfFolder(folder),
    operations: [{ name: "validate", profile: "shapes", params, result, answers: "shapeCases" }],
    samples: {},
    bundle: { ...bundle, root },
  };
}

/** A contract with no `openrpc.json`. `gen` writes it no manifest, so its schemas are compiled for each run. */
export function buildFromSchemas(location: ContractLocation): BuiltContract {
  const folder = (part: "schemas" | "reference"): string => relative(".", folderOf(location, part));
  if (existsSync(folder("reference"))) {
    const file = join(folder("schemas"), "openrpc.json");
    throw new AssayError(`${folder("reference")} is a reference, but there is no ${file} to list its operations.`);
  }
  const manifest = manifestOf(folder("schemas"));
  const validators = Buffer.from(validatorModule(manifest.bundle)).toString("base64");
  return {
    ...location,
    manifest,
    digest: digestOf(location, manifest.schemasDigest),
    code: `export * as validators from "data:text/javascript;base64,${validators}";`,
    sourceMap: "",
  };
}
