import type { Result } from "../../generated/assay/index.js";
import type { Case, CaseIn } from "../cases/case.js";
import { remembered } from "../json/memo.js";
import type { Executor } from "./executor.js";
import type { Finding } from "./finding.js";
import type { Ledger } from "./ledger.js";
import { effortOf, type Property, runsASearch } from "./properties.js";
import { addTally } from "./tally.js";
import type { Batch, UnitResult } from "./unit.js";

/** Shrinking can end in a long case where a short one exists, so a long one is looked for a few more times. */
const SHORT_CASE = 6;
const MOST_SHRINKS = 4;
/** A thoroughly broken implementation has no end of signatures. */
const MOST_FINDINGS = 100;
const LONGEST_BATCH_MS = 1000;
const LONGEST_SIDE_BY_SIDE_MS = 20_000;
/** A search hands in its corpus after this many runs, and towards the end of the time. */
const RUNS_A_CORPUS = 300;

export interface Shard {
  /** From 1. */
  index: number;
  count: number;
}

/** Sequences that lead to rare states. */
export interface Corpus {
  /** Those of an earlier run. */
  initial: readonly CaseIn<"sequence">[];
  /** Given the latest, when the run ends. */
  save(sequences: readonly CaseIn<"sequence">[]): void;
}

export interface CampaignOptions {
  seed: number;
  /** The runs of each property, unless `timeMs` is given. */
  runsOf(property: Property): number;
  /** The total for all properties, shrinking aside. */
  timeMs?: number;
  shard: Shard;
  world: unknown;
  written: readonly Case[];
  /** With it, each search goes on from what the earlier ones found, so the work depends on timing. */
  corpus?: Corpus;
  /** Baselined signatures, with their reasons. */
  known: ReadonlyMap<string, string>;
  /** Go on after a failure, to find others. */
  exhaustive: boolean;
  /** Shrinking takes real time, so a failure is shrunk once. */
  isLive?: boolean;
  signal?: AbortSignal;
}

/** How one property is getting on. */
interface Track {
  property: Property;
  firstBatch: number;
  /** By lane. */
  nextBatch: number[];
  runs: number;
  spentMs: number;
  findings: Map<string, { finding: Finding; shrinks: number }>;
  known: Set<string>;
  undecided?: string;
  ended: boolean;
}

export interface Campaign {
  /** Keeps one executor busy until there is no more to do. Several may work at once. */
  work(executor: Executor): Promise<void>;
  /** From 0 to 1. */
  progress(): number;
  failures(): number;
  /** Puts what there is into the ledger. */
  finish(): void;
}

const lengthOf = ({ failure }: Finding): number => failure.steps.filter(({ kind }) => kind !== "given").length;

/** The generated layers of a run: which batch comes next, and what each property has found. */
export function createCampaign(properties: readonly Property[], plan: CampaignOptions, ledger: Ledger): Campaign {
  const { timeMs, shard } = plan;
  const started = performance.now();
  const mostShrinks = plan.isLive ? 1 : MOST_SHRINKS;
  let shrinkMs = 0;
  let lanes = 0;
  /** By lane, the latest corpus, and what each of its searches inherited. */
  const corpora: Corpus["initial"][] = [];
  const inheritances: Map<number, Corpus["initial"]>[] = [];
  const tracks = properties.map(
    // Each property starts at another shard, so that those with one batch are spread out.
    (property, i): Track => ({
      property,
      firstBatch: (shard.index - 1 + i) % shard.count,
      nextBatch: [],
      runs: 0,
      spentMs: 0,
      findings: new Map(),
      known: new Set(),
      ended: false,
    }),
  );
  const isRest = properties.some(({ kind }) => kind === "requests");
  const elapsed = (): number => performance.now() - started - (plan.exhaustive || isRest ? 0 : shrinkMs);
  const limitOf = ({ property }: Track): number =>
    property.calls?.length ?? (timeMs === undefined ? plan.runsOf(property) : Infinity);
  const firstOf = ({ property, firstBatch, nextBatch }: Track, lane = 0): number =>
    (nextBatch[lane] ?? firstBatch) * effortOf(property).batch;
  const settled = ({ findings }: Track): string[] =>
    [...findings]
      .filter(([, { finding, shrinks }]) => finding.stuck || lengthOf(finding) <= SHORT_CASE || shrinks >= mostShrinks)
      .map(([signature]) => signature);

  function nextTrack(lane: number): Track | undefined {
    for (const track of tracks.filter(({ ended }) => !ended)) {
      const givenUp = ledger.givenUp(track.property.operations);
      if (givenUp !== undefined) [track.undecided, track.ended] = [givenUp, true];
    }
    const open = tracks.filter(
      (track) => !track.ended && firstOf(track, lane) < limitOf(track) && !(track.property.calls && lane > 0),
    );
    if (plan.signal?.aborted) return undefined;
    // Races and crashes come out of the search for histories, so they keep pace with it.
    const reach = (track: Track): number => firstOf(track, lane) / effortOf(track.property).runs;
    const histories = open.find(({ property }) => property.kind === "history");
    const leadOf = (track: Track): number =>
      histories && ["race", "crash"].includes(track.property.kind) ? reach(track) - reach(histories) : 0;
    if (timeMs === undefined) return open.find((track) => leadOf(track) < 0) ?? open[0];
    if (elapsed() >= timeMs) return isRest ? undefined : open.find(({ spentMs }) => spentMs === 0);
    // Of a REST service's scenarios, the essential ones come first, then the most telling, and then each other once.
    for (const count of ["essential", "telling", "scenarios"] as const) {
      const tried = (track: Track): number => firstOf(track, lane) / (track.property[count] ?? 0);
      const [least] = open.filter((track) => tried(track) < 1).sort((a, b) => tried(a) - tried(b));
      if (least) return least;
    }
    const share = ({ property, spentMs }: Track): number => spentMs / effortOf(property).time;
    return open.filter((track) => leadOf(track) <= 0).sort((a, b) => share(a) - share(b))[0];
  }

  function inheritedBy(lane: number, search: number): Corpus["initial"] | undefined {
    const { corpus } = plan;
    if (!corpus) return undefined;
    const given = (inheritances[lane] ??= new Map());
    given.delete(search - 3);
    const neighbour = corpora[(lane + 1 + search) % lanes] ?? [];
    return remembered(given, search, () => [...new Set([...(corpora[lane] ?? corpus.initial), ...neighbour])]);
  }

  function budgetOf(property: Property, totalMs: number, isFirst: boolean): number {
    const leftMs = totalMs - elapsed();
    if (isRest) return leftMs;
    if (!property.sideBySide) return Math.min(leftMs, totalMs / (2 * tracks.length), LONGEST_BATCH_MS);
    const shares = properties.reduce((sum, each) => sum + effortOf(each).time, 0);
    const shareMs = Math.min((totalMs * effortOf(property).time) / shares, LONGEST_SIDE_BY_SIDE_MS);
    // The first batch gets its share even if others have overrun, since its waits cannot be hurried.
    return isFirst ? shareMs : Math.min(leftMs, shareMs);
  }

  function takeBatch(track: Track, lane: number): Batch {
    const { property } = track;
    const first = firstOf(track, lane);
    const { batch } = effortOf(property);
    track.nextBatch[lane] = first / batch + shard.count;
    track.spentMs += Number.EPSILON;
    const timed = timeMs !== undefined && !property.calls;
    const isSearched = ["pure", "history", "race", "crash", "workload", "fault"].includes(property.kind);
    const isCorpusDue =
      (first + batch) % RUNS_A_CORPUS === 0 || (timeMs ?? Infinity) - elapsed() < 2 * LONGEST_BATCH_MS;
    return {
      property,
      seed: plan.seed,
      lane,
      first,
      count: Math.min(batch, limitOf(track) - first),
      budgetMs: timed ? budgetOf(property, timeMs, track.runs === 0) : undefined,
      known: [...plan.known.keys(), ...settled(track)],
      exhaustive: plan.exhaustive,
      world: plan.world,
      written: plan.written.filter(({ layer }) =>
        layer === "sequence" ? isSearched : layer === "state" && property.kind === "pure",
      ),
      inherited:
        isSearched && property.kind !== "pure"
          ? inheritedBy(lane, Math.floor(first / runsASearch(property)))
          : undefined,
      wantsCorpus: plan.corpus !== undefined && property.kind === "history" && isCorpusDue,
    };
  }

  function absorb(track: Track, result: UnitResult): void {
    addTally(ledger.tally, result.tally);
    shrinkMs += result.shrinkMs;
    track.runs += result.runs;
    track.undecided ??= result.undecided;
    for (const signature of result.known) if (plan.known.has(signature)) track.known.add(signature);
    for (const finding of result.findings) {
      // Ctrl-C may have reached the implementation as well.
      if (plan.signal?.aborted && finding.failure.rule === "assay.no-reply") continue;
      const { finding: earlier, shrinks = 0 } = track.findings.get(finding.failure.signature) ?? {};
      const shortest = earlier && lengthOf(earlier) <= lengthOf(finding) ? earlier : finding;
      track.findings.set(finding.failure.signature, { finding: shortest, shrinks: shrinks + 1 });
    }
    const hung = result.findings.some(({ stuck }) => stuck);
    ledger.noteLosses(track.property.operations, result.findings);
    const shrinks = [...track.findings.values()].reduce((sum, each) => sum + each.shrinks, 0);
    const enough = plan.exhaustive
      ? track.findings.size >= MOST_FINDINGS
      : settled(track).length > 0 || shrinks >= mostShrinks;
    track.ended ||= hung || enough;
  }

  function finish(): void {
    if (corpora.length > 0) plan.corpus?.save(corpora.flat());
    for (const { property, runs, findings, known, undecided } of tracks) {
      const result = (status: Result["status"], more?: Partial<Result>): Result => ({
        layer: property.layer,
        id: property.id,
        status,
        runs,
        ...more,
      });
      const found = [...findings.values()].map(({ finding }) => finding).sort((a, b) => lengthOf(a) - lengthOf(b));
      for (const finding of plan.exhaustive ? found : found.slice(0, 1)) ledger.add(result("fail"), finding);
      for (const signature of known) ledger.add(result("known", { signature, reason: plan.known.get(signature) }));
      if (undecided !== undefined && found.length === 0)
        ledger.add(result("skip", { reason: undecided, undecided: true }));
      else if (runs > 0 && found.length + known.size === 0) ledger.add(result("pass"));
    }
  }

  return {
    async work(executor) {
      const lane = lanes++;
      for (let track = nextTrack(lane); track; track = nextTrack(lane)) {
        const before = performance.now();
        const result = await executor.run({ batch: takeBatch(track, lane) });
        if (result.corpus) corpora[lane] = result.corpus;
        track.spentMs += performance.now() - before - result.shrinkMs;
        absorb(track, result);
      }
    },
    progress() {
      if (timeMs !== undefined) return Math.min(1, elapsed() / timeMs);
      return (
        tracks.reduce((sum, track) => sum + (track.ended ? 1 : Math.min(1, firstOf(track) / limitOf(track))), 0) /
        (tracks.length || 1)
      );
    },
    failures: () => tracks.reduce((sum, { findings }) => sum + findings.size, 0),
    finish,
  };
}
