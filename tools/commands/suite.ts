import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { BaselineEntry, Certificate, Layer, Result } from "../../generated/assay/index.js";
import { createScratch } from "../targets/data-dirs.js";
import { type Cases, loadCases } from "../cases/load.js";
import type { Contract } from "../contract/contract.js";
import { knownToProperties, markKnown, readBaseline, staleEntries } from "../certificate/baseline.js";
import { type Campaign, createCampaign } from "../run/campaign.js";
import { coverageOf } from "../certificate/coverage.js";
import { cut } from "../failure/brief.js";
import { namesOperation } from "../failure/signature.js";
import { AssayError, messageOf } from "../io/error.js";
import { openExecutor } from "../run/open.js";
import type { Executor } from "../run/executor.js";
import type { Finding } from "../run/finding.js";
import { createLedger } from "../run/ledger.js";
import { type CertifyOptions, checkOptions, narrowingOf } from "../run/options.js";
import { liveExecutor, sharingOf } from "../run/live.js";
import { readFaults } from "../run/faults.js";
import { overlapsWaits } from "../run/side-by-side.js";
import { isLive } from "../targets/mode.js";
import { targetFlags } from "../targets/flags.js";
import { profilesOf } from "../certificate/profiles.js";
import { DEFAULT_RUNS, effortOf, propertiesOf, type Property } from "../run/properties.js";
import { openCorpus } from "./corpus.js";
import { conclude } from "../certificate/verdict.js";
import { runWrittenCases, whyNoCrash } from "../run/written.js";

const PROGRESS_MS = 200;
const LONGEST_NAME = 200;
const LONGEST_ERROR = 8000;
/** After an interruption, an executor gets this long to hand in what it has found. */
const WIND_DOWN_MS = 1000;

export interface SuiteOptions extends CertifyOptions {
  jobs?: number;
  /** Go on after a property fails, to find other failures. */
  exhaustive?: boolean;
  /** Each search goes on from what earlier ones found, and from the file `corpus`. */
  inherits?: boolean;
  corpus?: string;
  /** Under a fault, clients play the written sequences in place of generated ones. */
  replays?: boolean;
  /** The command that chose the narrowing options, to be named in place of flags that the user never gave. */
  narrowedBy?: string;
  /** Told of each failure at once. A shorter case of it may follow. */
  onFinding?: (finding: Finding) => void;
  /** Given what there is when an error ends the run part way, before that error is thrown. */
  onUnfinished?: (suite: SuiteResult) => void;
  /** Those of `baseline`, where it has been read already. */
  entries?: readonly BaselineEntry[];
}

export interface SuiteResult {
  certificate: Certificate;
  findings: ReadonlyMap<Result, Finding>;
}

async function selectorOf({
  only,
  case: glob,
}: CertifyOptions): Promise<(each: { layer: Layer; id: string }) => boolean> {
  // An id is no path: a star matches slashes and dots too.
  const matches = glob
    ? (await import("picomatch")).default(glob, { bash: true, dot: true })
    : () => glob === undefined;
  return ({ layer, id }) => (only?.includes(layer) ?? true) && matches(id);
}

async function untilInterrupted(work: Promise<unknown>, signal?: AbortSignal): Promise<void> {
  const stop = new AbortController();
  const windDown = async (): Promise<void> => {
    await once(signal ?? new EventTarget(), "abort", { signal: stop.signal });
    await sleep(WIND_DOWN_MS, undefined, { signal: stop.signal });
  };
  await Promise.race([work, windDown()]).finally(() => stop.abort());
}

/** Runs a contract's cases and properties on executors that are already open. */
export async function runSuiteOn(
  contract: Contract,
  cases: Cases,
  opened: readonly [Executor, ...Executor[]],
  options: SuiteOptions,
): Promise<SuiteResult> {
  const { seed = 1, runs = DEFAULT_RUNS, timeMs, shard = { index: 1, count: 1 }, signal } = options;
  const [{ hello, mode }] = opened;
  const { service } = contract;
  const rest = service && { service, ...(await import("../run/rest/properties.js")) };
  const picked = rest?.pickedOperations(rest.service, options);
  const sharing = isLive(mode) && !service ? await sharingOf(contract) : undefined;
  const faults = options.faults === undefined ? [] : readFaults(options.faults);
  const live = sharing ? opened.map((executor) => liveExecutor(executor, sharing, faults, signal)) : [];
  const executors = sharing ? live : opened;
  const baseline =
    options.entries ?? (options.baseline === undefined ? undefined : readBaseline(options.baseline, contract.name));
  const profiles = profilesOf(contract, hello, options.require);
  const offered = [...contract.operations.values()].filter(({ profile }) => profiles.covered.includes(profile));
  const unjudged = offered.filter(({ name }) => mode?.resets === false && sharing?.shared.includes(name));
  const covered = offered.filter(
    (operation) => !unjudged.includes(operation) && (picked?.includes(operation.name) ?? true),
  );
  const isSelected = await selectorOf(options);
  const written = cases.written.filter(isSelected).filter((_, i) => i % shard.count === shard.index - 1);
  const everyProperty =
    rest?.restProperties(rest.service, picked ?? [], options) ??
    propertiesOf(contract, covered, cases.sampleLists, {
      sideBySide: overlapsWaits(mode, sharing),
      faults: faults.map(({ name }) => name),
      replays: options.replays && written.some(({ layer }) => layer === "sequence"),
    });
  const selected = everyProperty.filter(isSelected);
  const properties = selected.filter(({ kind }) => kind !== "crash" || !whyNoCrash(hello, mode));
  const runsOf = (property: Property): number =>
    Math.max(property.essential ?? 0, Math.ceil(runs * effortOf(property).runs * (property.scenarios ?? 1)));

  const corpus = options.inherits ? openCorpus(contract.name, options.corpus) : undefined;
  const ledger = createLedger(contract);
  let campaign: Campaign | undefined;
  async function work(): Promise<void> {
    await runWrittenCases(contract, executors[0] as Executor, written, ledger, signal);
    if (properties.length === 0) return;
    const known = knownToProperties(baseline ?? [], everyProperty);
    // An entry that names no operation is matched afterwards, against every distinct failure.
    const isLoose = (signature: string): boolean => !covered.some(({ name }) => namesOperation(signature, name));
    const exhaustive = options.exhaustive || [...known.keys()].some(isLoose);
    const running = createCampaign(
      properties,
      {
        seed,
        runsOf,
        timeMs,
        shard,
        world: cases.ownWorld(),
        written: cases.written,
        corpus,
        known,
        exhaustive,
        isLive: isLive(mode),
        signal,
      },
      ledger,
    );
    campaign = running;
    await Promise.all(executors.map(running.work));
  }
  const reporter = setInterval(() => {
    options.onProgress?.({
      stage: campaign ? "generated cases" : "written cases",
      done: campaign?.progress() ?? ledger.results.length / (written.length || 1),
      calls: ledger.tally.calls,
      failures: ledger.findings.size + (campaign?.failures() ?? 0),
    });
  }, PROGRESS_MS);
  const thrown: unknown[] = [];
  await untilInterrupted(work(), signal).catch((error) => thrown.push(error));
  for (const { healed } of live) await healed().catch((error) => thrown.push(error));
  const leftBehind = (await Promise.all(opened.map((executor) => executor.finish?.() ?? []))).flat();
  thrown.push(...opened.flatMap((executor) => executor.mistake?.() ?? []).map((text) => new AssayError(text)));
  clearInterval(reporter);
  campaign?.finish();
  for (const { layer, id } of selected.filter((each) => !properties.includes(each)))
    ledger.add({ layer, id, status: "skip", reason: whyNoCrash(hello, mode) });

  const narrowed = options.narrowedBy ? [options.narrowedBy] : narrowingOf(options);
  const interrupted = signal?.aborted || undefined;
  const error = thrown.length > 0 ? cut(messageOf(thrown[0]), LONGEST_ERROR) : undefined;
  const whole = narrowed.length === 0 && !interrupted && error === undefined;
  const sight = { loaded: [...cases.written, ...everyProperty], complete: !options.cases, whole };
  if (baseline) markKnown(baseline, ledger.results, everyProperty);
  const leftOut = [...unjudged.map(({ name }) => name), ...ledger.tally.withheld];
  const certificate = conclude({
    format: 1,
    contract: contract.name,
    contractVersion: contract.manifest.version,
    contractDigest: contract.digest,
    implementation: cut(hello.name, LONGEST_NAME),
    target: targetFlags(options),
    seed,
    evidence: hello.reference ? "reference-only" : "implementation",
    narrowed,
    profiles,
    ...(mode?.skewMs !== undefined && { clock: { skewMs: mode.skewMs } }),
    ...((mode?.resets === false || (mode && service)) && { reset: false }),
    ...(rest && { api: rest.apiFactsOf(rest.service, options, properties, ledger.results, leftBehind) }),
    ...(leftOut.length > 0 && { unjudged: leftOut }),
    ...coverageOf(contract, covered, ledger.tally, ledger.results),
    staleBaseline: baseline && staleEntries(baseline, ledger.results, sight),
    interrupted,
    error,
    results: [...ledger.results],
  });
  const suite = { certificate, findings: ledger.findings };
  if (error === undefined) return suite;
  options.onUnfinished?.(suite);
  throw thrown[0];
}

function observed(executor: Executor, options: SuiteOptions): Executor {
  const run: Executor["run"] = async (unit) => {
    const result = await executor.run(unit);
    for (const finding of (result.each ?? [result]).flatMap(({ findings }) => findings)) options.onFinding?.(finding);
    return result;
  };
  return { ...executor, run, close: () => executor.close() };
}

/** One whole run: it opens the implementation, and leaves nothing of it behind. */
export async function runSuite(contract: Contract, options: SuiteOptions): Promise<SuiteResult> {
  checkOptions(options);
  const { jobs = 1, url, faults } = options;
  if (faults !== undefined) readFaults(faults);
  if (faults !== undefined && jobs > 1)
    throw new AssayError("--faults takes one job: a fault would disturb the others.");
  if (url !== undefined && jobs > 1 && contract.service)
    throw new AssayError("An OpenAPI document takes one job: another's writes would shift the pages of a list.");
  if (url !== undefined && jobs > 1 && options.reset !== false)
    throw new AssayError("--url takes one job: each case resets the server, so two would disturb each other.");
  if (!Number.isInteger(jobs) || jobs < 1 || jobs > 256)
    throw new AssayError("--jobs must be a whole number from 1 to 256.");
  const cases = loadCases(contract, options.cases);
  const scratch = createScratch();
  const opening = Array.from({ length: jobs }, () => openExecutor(contract, options, scratch.folder, jobs > 1));
  try {
    const executors = (await Promise.all(opening)).map((executor) => observed(executor, options));
    return await runSuiteOn(contract, cases, executors as [Executor], options);
  } finally {
    await Promise.allSettled(opening.map(async (executor) => (await executor).close()));
    scratch.remove();
  }
}
