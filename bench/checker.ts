// The checker beside a search written for one model, and on logs of growing length. Run: npx tsx bench/checker.ts
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { trace } from "assay-contracts";
import { kvHistory } from "./checker/histories.js";
import { isLinearizableRegister } from "./checker/register.js";
import { scratch } from "./process.js";

const FOLDER = "../shared/data/histories";

async function cpuMs(work: () => unknown): Promise<number> {
  const before = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(before);
  return Math.round((user + system) / 1000);
}

const verdicts: Record<string, boolean> = JSON.parse(readFileSync(`${FOLDER}/linearizable.json`, "utf8"));

function onEtcd(isLinearizable: (file: string) => boolean | Promise<boolean>): Promise<number> {
  return cpuMs(async () => {
    for (const [name, expected] of Object.entries(verdicts).filter(([each]) => each.startsWith("etcd")))
      if ((await isLinearizable(`${FOLDER}/${name}.jsonl`)) !== expected) throw new Error(`${name} was misjudged.`);
  });
}

const ours = await onEtcd(async (file) => (await trace("kv", file)).verdict === "conforms");
const peers = await onEtcd((file) => isLinearizableRegister(readFileSync(file, "utf8")));
console.log(`102 etcd histories: ${ours} ms of CPU, the plain search ${peers} ms, ratio ${(ours / peers).toFixed(2)}`);

const file = join(scratch, "kv.jsonl");
for (const [name, kind] of Object.entries({
  "distinct values": {},
  "five values": { values: 5 },
  appends: { appends: true },
})) {
  for (const wrong of [false, true]) {
    const shown: string[] = [];
    for (const calls of [4000, 40_000]) {
      writeFileSync(file, kvHistory({ calls, clients: 20, keys: 40, lost: 0.04, wrong, ...kind }));
      let verdict = "";
      const ms = await cpuMs(async () => ({ verdict } = await trace("kv", file)));
      shown.push(`${calls} calls ${verdict} in ${ms} ms`);
    }
    console.log(`${name}, ${wrong ? "wrong" : "right"}: ${shown.join("; ")}`);
  }
}
