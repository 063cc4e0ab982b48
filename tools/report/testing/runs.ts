import { join } from "node:path";
import type { Certificate } from "../../../generated/assay/index.js";
import type { Factory } from "../../targets/module.js";
import { folderWith } from "../../testing/assay.js";
import { readBaseline } from "../../certificate/baseline.js";
import type { SuiteOptions } from "../../commands/suite.js";
import { certifyCounter, counterWith } from "../../run/testing/counter.js";
import { shardRecord } from "../../certificate/shard.js";

export const CORRECT = counterWith();
export const LATE_EXPIRY = counterWith(["clock() < lease", "clock() <= lease"]);
export const RACY = counterWith(["/* between check and write */", "await null;"]);

export const fileWith = (content: unknown, name = "file.json") => join(folderWith({ [name]: content }), name);

/** A certificate as it would be read from its file. */
export async function certified(factory: Factory, options: SuiteOptions = {}): Promise<Certificate> {
  const { certificate } = await certifyCounter(factory, { runs: 60, ...options });
  const entries = options.baseline === undefined ? undefined : readBaseline(options.baseline, "counter");
  if (options.shard) certificate.shard = shardRecord(certificate, options.shard, options, entries);
  return JSON.parse(JSON.stringify(certificate));
}

export async function shardsOf(factory: Factory, options: SuiteOptions = {}, count = 3): Promise<Certificate[]> {
  const shards = [];
  for (let index = 1; index <= count; index++)
    shards.push(await certified(factory, { ...options, shard: { index, count } }));
  return shards;
}
