import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join, sep } from "node:path";
import { DOCUMENT_NAME } from "../io/document.js";
import { decode } from "../io/text.js";
import type { Bundle } from "./bundle.js";

export interface Parameter {
  name: string;
  /** The name of an exported definition, so `is<definition>` is in the generated code. */
  definition: string;
  required: boolean;
}

export interface Operation {
  name: string;
  profile: string;
  description?: string;
  params: Parameter[];
  /** The definition that a reply must satisfy. */
  result: string;
  /** Absent when parameters may go either way. */
  paramStructure?: "by-position" | "by-name";
  /** The method has no result. Its `result` is then a definition of null. */
  notification?: true;
  /** The method's `x-answers`: the written cases that are put to this operation. */
  answers?: "shapeCases" | "stateCases";
}

/** `generated/<contract>/contract.json`: what a run needs from the schemas, so that it compiles none of them. */
export interface Manifest {
  version: string;
  /** `digestOfFolder` of the schemas that it was generated from. */
  schemasDigest: string;
  operations: Operation[];
  /** The document's `x-samples`: the definition for a list of samples that the root schema does not judge. */
  samples: Record<string, string>;
  /** Its `root` is the document's `x-root`. */
  bundle: Bundle;
}

/** The documents and the code below a folder, the tests of the code aside, in an order that no platform changes. */
export function filesOfFolder(folder: string): string[] {
  return readdirSync(folder, { recursive: true, encoding: "utf8" })
    .map((name) => name.replaceAll(sep, "/"))
    .filter((name) => (DOCUMENT_NAME.test(name) || /(?<!\.test)\.[cm]?[jt]s$/i.test(name)) && !/(^|\/)\./.test(name))
    .sort();
}

/** The paths of the JSON and YAML files below a folder that may hold schemas. */
export function documentsOfFolder(folder: string): string[] {
  return filesOfFolder(folder).flatMap((name) =>
    /(?<!\.test)\.(jsonc?|ya?ml)$/i.test(name) ? [join(folder, name)] : [],
  );
}

/** The same for a checkout with CRLF or byte-order marks as for a clean one. */
export function digestOfFolder(folder: string): string {
  const hash = createHash("sha256");
  for (const name of filesOfFolder(folder)) {
    const text = decode(join(folder, name), readFileSync(join(folder, name)));
    hash.update(`${name}\0${text.replaceAll("\r\n", "\n")}\0`);
  }
  return hash.digest("hex");
}
