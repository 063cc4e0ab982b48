import type { Manifest } from "../schema/manifest.js";
import type { ContractLocation } from "./locate.js";
import type { Bundle } from "../schema/bundle.js";
import type { Api } from "../schema/openapi/api.js";

/** A contract's code as one ES module that exports `validators` and `reference`. Plain data, so workers can open it. */
export interface BuiltContract extends ContractLocation {
  manifest: Manifest;
  /** SHA-256 over its schemas, reference and cases. */
  digest: string;
  referenceFile?: string;
  code: string;
  sourceMap: string;
  /** Present if its operations are those of an OpenAPI document. */
  document?: BuiltDocument;
}

export interface BuiltDocument {
  api: Api;
  bundle: Bundle;
  /** By operation, the rules that are turned off, each with its reason. */
  off: Record<string, Record<string, string>>;
  /** How a case file names the contract. */
  source: string;
}
