// `assay trace` on a short and a long log, beside only parsing them. Run: npx tsx bench/trace.ts
import { appendFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { record } from "assay-contracts";
import { MemoryStore } from "../examples/proposals-memory/store.js";
import { ASSAY, measure, scratch } from "./process.js";

const PROPOSALS = 100;
const scope = { tenantRef: null, actorRef: "actor", threadId: "thread" };

/** Workers take over each other's leases on a fixed set of proposals, so the log grows and the state does not. */
async function logOf(calls: number, clients = 1): Promise<string> {
  const file = join(scratch, `${calls}-${clients}.jsonl`);
  writeFileSync(file, "");
  let [now, lines] = [0, [] as string[]];
  // Sending each round's calls before any of them returns only widens their spans.
  const isCall = (line: string): boolean => line.startsWith('{"event":"call"');
  function flush(): void {
    let text = "";
    for (let i = 0; i < lines.length; i += 2 * clients) {
      const round = lines.slice(i, i + 2 * clients);
      text +=
        round.filter(isCall).join("") +
        round
          .filter((line) => !isCall(line))
          .reverse()
          .join("");
    }
    appendFileSync(file, text);
    lines = [];
  }
  const store = await record((environment: { clock: () => number }) => new MemoryStore(environment), {
    write: (line) => lines.push(line) === 8000 && flush(),
  })({ clock: () => now });
  for (let i = 0; i < PROPOSALS; i++) {
    const id = `p${i}`;
    const tool = { originRunId: "run", originMessageId: id, originToolCallId: id, toolName: "send" };
    const confirmation = { title: "Send it?", verb: "Send" };
    const rest = { input: { i }, confirmation, approver: "requester", expiresAt: null, idempotencyKey: id };
    store.createActionProposal({ ...scope, ...tool, ...rest, id });
    store.decideActionProposal(scope, id, { decision: "approved", actorRef: "actor", via: "web" });
  }
  for (let i = 2 * PROPOSALS; i < calls; i++, now += 7) {
    const id = `p${(i * 31) % PROPOSALS}`;
    if (i % 3 === 0) store.getActionProposal(scope, id);
    else store.claimActionProposal(scope, id, { workerId: `w${i % 5}`, leaseMs: 1000 });
  }
  flush();
  return file;
}

const PARSE = `for await (const line of (await import("node:readline")).createInterface(
  (await import("node:fs")).createReadStream(process.argv[1]))) JSON.parse(line);`;

const peaks: number[] = [];
for (const calls of [100_000, 1_000_000]) {
  const file = await logOf(calls);
  const { ms, peakMb } = measure([ASSAY, "trace", "action-proposals", file]);
  const parsing = measure(["--input-type=module", "-e", PARSE, file]);
  peaks.push(peakMb);
  console.log(
    `${calls} calls, ${(statSync(file).size / 2 ** 20).toFixed(0)} MB: ${(ms / 1000).toFixed(1)} s, ` +
      `${(ms / parsing.ms).toFixed(1)} times JSON.parse alone; peak ${peakMb.toFixed(0)} MB`,
  );
}
console.log(`peak memory, long against short: ${(peaks[1]! / peaks[0]!).toFixed(2)}`);

const [serial, overlapping] = [await logOf(100_000), await logOf(100_000, 8)].map(
  (file) => measure([ASSAY, "trace", "action-proposals", file]).ms,
);
console.log(`100000 calls from 8 clients: ${(overlapping! / serial!).toFixed(2)} times as long as from one`);
