import { createHash } from "node:crypto";
import { readFileSync, statSync } from "node:fs";
import type { BaselineEntry, Certificate, ShardRecord } from "../../generated/assay/index.js";
import { decode } from "../io/text.js";
import { keyOfEntry } from "./baseline.js";
import type { Shard } from "../run/campaign.js";
import type { CertifyOptions } from "../run/options.js";
import { DEFAULT_RUNS } from "../run/properties.js";

const digestOf = (texts: readonly string[]): string =>
  `sha256:${createHash("sha256").update(texts.join("\0")).digest("hex").slice(0, 16)}`;

/** Shards may run on checkouts with different line ends. */
const contentOf = (file: string): string => decode(file, readFileSync(file)).replaceAll("\r\n", "\n");

/** What a shard adds to its certificate, so that merging can tell whether it belongs with the others. */
export function shardRecord(
  { results }: Certificate,
  { index, count }: Shard,
  { runs = DEFAULT_RUNS, timeMs, cases, module }: CertifyOptions,
  baseline: BaselineEntry[] | undefined,
): ShardRecord {
  const settings = {
    ...(timeMs === undefined ? { "--runs": String(runs) } : { "--time": `${timeMs}ms` }),
    ...(cases && { "--cases": digestOf(cases.map(contentOf)) }),
    ...(module !== undefined && statSync(module).isFile() && { "--module": digestOf([contentOf(module)]) }),
    ...(baseline && { "--baseline": digestOf(baseline.map(keyOfEntry)) }),
  };
  return { index, count, results: results.length, settings, baseline };
}
