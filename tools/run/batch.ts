import { calledIn } from "../check/log.js";
import { alsoWrong } from "../failure/failure.js";
import { placesOf } from "../failure/signature.js";
import { generatedSignature, type Violation } from "../failure/violation.js";
import { playPlan } from "../fuzz/play.js";
import { simulatorOf } from "../fuzz/search/simulator.js";
import { isSkip } from "../failure/violation.js";
import { Random } from "../json/random.js";
import { caseOf, findingOf } from "./finding.js";
import { corpusOf, generatePlan } from "./generated.js";
import { withRealWaits } from "./plans.js";
import { EFFORT } from "./properties.js";
import { type Harness, Session } from "./session.js";
import { shrink } from "./shrink/shrink.js";
import { countGenerated } from "./tally.js";
import type { Batch, UnitResult } from "./unit.js";

/** Freezing states and changing a module's objects cost much, and some batches are enough to show what they show. */
const freezesIn = (batch: number): boolean => batch % (batch < 20 ? 2 : 20) === 0;

export async function runBatch(given: Harness, batch: Batch, result: UnitResult): Promise<void> {
  const { property, seed, lane, first, count, world, budgetMs = Infinity } = batch;
  const freezes = freezesIn(first / EFFORT[property.kind].batch);
  const contract = freezes ? given.contract : { ...given.contract, model: given.contract.fastModel };
  const harness = { ...given, contract };
  const simulator = await simulatorOf(given.contract);
  /** For each wrong place, a known signature that names it. */
  const known = new Map<string, string>();
  const learn = (signature: string): void => placesOf(signature).forEach((place) => known.set(place, signature));
  batch.known.forEach(learn);
  const until = performance.now() + budgetMs;
  for (let index = first; index < first + count && (index === first || performance.now() < until); index++) {
    const random = new Random(seed, `${property.id} ${lane} ${index}`);
    let plan = generatePlan(given, simulator, batch, index, random);
    const skewMs = given.target.mode?.skewMs;
    if (skewMs !== undefined) plan = withRealWaits(plan, skewMs, 400, random);
    const driver = await Session.open(harness, plan.start, result.tally);
    const written = await playPlan(simulator, plan, driver, random);
    for (const { entry, effect } of driver.log.flatMap(calledIn))
      if (effect && !written.has(entry)) countGenerated(result.tally, effect);
    if (plan.fault) driver.fail(plan.fault);
    result.runs++;
    const { stop } = driver;
    if (!stop || isSkip(stop)) continue;
    if (stop.kind === "undecided") result.undecided = stop.reason;
    for (const place of stop.kind === "undecided" ? [] : placesOf(generatedSignature(stop))) {
      if (known.has(place)) {
        result.known.push(known.get(place) as string);
        continue;
      }
      const started = performance.now();
      const shrunk = await shrink(driver, world, place);
      const id = stop.kind === "violation" ? stop.rule : property.id;
      const finding = await findingOf(shrunk, caseOf(shrunk, id, world), world);
      if (shrunk.entries.length < driver.entries.length) finding.failure.shrunkFrom = driver.entries.length;
      finding.failure.signature = generatedSignature(shrunk.stop as Violation);
      finding.failure.notes.unshift(...alsoWrong(shrunk.stop as Violation, place));
      result.findings.push(finding);
      result.shrinkMs += performance.now() - started;
      learn(finding.failure.signature);
      if (!batch.exhaustive) return;
    }
    if (stop.kind === "violation" && stop.stuck) return;
  }
  if (batch.wantsCorpus) result.corpus = corpusOf(given, simulator, batch);
}
