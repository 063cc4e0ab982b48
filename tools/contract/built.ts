import type { Manifest } from "../schema/manifest.js";
import type { ContractLocation } from "./locate.js";

/** A contract's code as one ES module that exports `validators` and `reference`. Plain data, so workers can open it. */
export interface BuiltContract extends ContractLocation {
  manifest: Manifest;
  /** SHA-256 over its schemas, reference and cases. */
  digest: string;
  referenceFile?: string;
  code: string;
  sourceMap: string;
}
