import { DEFAULT_START } from "../cases/case.js";
import type { Contract } from "../contract/contract.js";
import type { Plan } from "../fuzz/plan.js";
import type { PlanKind } from "../fuzz/search/search.js";
import type { Simulator } from "../fuzz/search/simulator.js";
import { drawNearMiss } from "../fuzz/shapes.js";
import { PlanStream, PureStream } from "../fuzz/stream.js";
import { drawValid } from "../fuzz/values/hints.js";
import { memoised } from "../json/memo.js";
import type { Random } from "../json/random.js";
import { freeze } from "../model/freeze.js";
import type { Call } from "../model/model.js";
import type { Operation } from "../schema/manifest.js";
import { longestWaitOf } from "./plans.js";
import { runsASearch } from "./properties.js";
import type { Harness } from "./session.js";
import type { Batch } from "./unit.js";

/** A slow kind of run may lag a search behind the others. */
const SEARCHES_KEPT = 2;
const CORPUS_SIZE = 400;

/** A thread keeps its searches between batches only to save time: one that is made again gives the same plans. */
const streamsOf = memoised((_contract: Contract) => new Map<string, Map<string, PlanStream | PureStream>>());

const planOf = (call: Call): Plan => ({
  start: DEFAULT_START,
  steps: [{ kind: "call", call, now: DEFAULT_START, rule: "", shows: [] }],
});

function streamFor(harness: Harness, simulator: Simulator, batch: Batch, again: boolean): PlanStream | PureStream {
  const { contract, target } = harness;
  const { property, seed, lane, first, written, inherited } = batch;
  const names = property.searched ?? property.operations;
  const family = `${names.join()} ${target.hello.durable} ${longestWaitOf(harness)}`;
  const streams = streamsOf(contract).get(family) ?? new Map<string, PlanStream | PureStream>();
  streamsOf(contract).set(family, streams);
  const label = `${property.kind === "pure" ? property.id : "search"} ${lane} ${Math.floor(first / runsASearch(property))}`;
  const key = `${seed} ${label} ${written.length}`;
  let stream = again ? undefined : streams.get(key);
  if (!stream) {
    const operations = names.map((name) => contract.operations.get(name) as Operation);
    const options = {
      seed,
      label,
      operations,
      world: freeze(batch.world),
      written,
      inherited,
      longestWaitMs: longestWaitOf(harness),
    };
    const isRaced = operations.some(({ profile }) => contract.model.reference.profiles?.[profile] !== "sequential");
    const kinds = ["history", isRaced && "race", target.hello.durable && "crash"].filter(Boolean) as PlanKind[];
    stream = property.kind === "pure" ? new PureStream(simulator, options) : new PlanStream(simulator, options, kinds);
  }
  streams.delete(key);
  streams.set(key, stream);
  for (const old of [...streams.keys()].slice(0, -SEARCHES_KEPT)) streams.delete(old);
  return stream;
}

/** One run of a batch. It depends on the batch and its own number alone. */
export function generatePlan(
  harness: Harness,
  simulator: Simulator,
  batch: Batch,
  index: number,
  random: Random,
): Plan {
  const { contract } = harness;
  const { kind, calls, operations } = batch.property;
  if (kind === "samples") return planOf(calls?.[index] as Call);
  if (kind === "valid" || kind === "near-miss") {
    const root = contract.manifest.bundle.root as string;
    const value = kind === "valid" ? drawValid(contract, random, root) : drawNearMiss(contract, random, index);
    return planOf({ operation: operations[0] as string, args: [value] });
  }
  const take = (again: boolean): Plan | undefined =>
    streamFor(harness, simulator, batch, again).take(
      kind as PlanKind,
      index % runsASearch(batch.property),
      harness.target.keepAlive,
    );
  return take(false) ?? (take(true) as Plan);
}

/** What the batch's search has found so far. */
export function corpusOf(harness: Harness, simulator: Simulator, batch: Batch): Batch["inherited"] {
  const stream = streamFor(harness, simulator, batch, false);
  return stream instanceof PlanStream ? stream.search.corpus(CORPUS_SIZE) : undefined;
}
