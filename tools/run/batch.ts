import { DEFAULT_START } from "../cases/case.js";
import type { Operation } from "../schema/manifest.js";
import { Misjudged } from "../fuzz/chooser.js";
import { playCrashes } from "../fuzz/crash.js";
import { createDice } from "../fuzz/dice.js";
import type { Run } from "../fuzz/drawer.js";
import { playHistory } from "../fuzz/history.js";
import { createMemory } from "../fuzz/memory.js";
import { playPureCall, playShape } from "../fuzz/pure.js";
import { playRaces } from "../fuzz/race.js";
import { freeze } from "../model/freeze.js";
import type { Call } from "../model/model.js";
import { caseOf, findingOf } from "./finding.js";
import { EFFORT, type Property } from "./properties.js";
import { type Harness, Session } from "./session.js";
import { shrink } from "./shrink/shrink.js";
import type { Batch, UnitResult } from "./unit.js";

const PLAYS: Record<Property["kind"], (run: Run, index: number, property: Property) => Promise<unknown>> = {
  valid: (run) => playShape(run, true),
  "near-miss": (run) => playShape(run, false),
  pure: playPureCall,
  samples: ({ driver }, index, { calls }) => driver.call(calls?.[index] as Call),
  history: playHistory,
  race: playRaces,
  crash: playCrashes,
};

/** Freezing states and changing a module's objects cost much, and some batches are enough to show what they show. */
const freezesIn = (batch: number): boolean => batch % (batch < 20 ? 2 : 20) === 0;

export async function runBatch(given: Harness, batch: Batch, result: UnitResult): Promise<void> {
  const { property, seed, first, count, budgetMs = Infinity } = batch;
  const freezes = freezesIn(first / EFFORT[property.kind].batch);
  const contract = freezes ? given.contract : { ...given.contract, model: given.contract.fastModel };
  const harness = { ...given, contract };
  const world = freeze(batch.world);
  const operations = property.operations.map((name) => contract.operations.get(name) as Operation);
  const memory = createMemory();
  const known = new Set(batch.known);
  const until = performance.now() + budgetMs;
  for (let index = first; index < first + count && (index === first || performance.now() < until); index++) {
    const driver = await Session.open(harness, DEFAULT_START, result.tally);
    const run = { contract, operations, world, dice: createDice(seed, `${property.id} ${index}`), driver, memory };
    await PLAYS[property.kind](run, index, property).catch(async (error) => {
      if (error instanceof Misjudged) await driver.call(error.call);
      driver.fail(error instanceof Misjudged ? error.fault : error);
    });
    result.runs++;
    const { stop } = driver;
    if (!stop) continue;
    if (stop.kind === "undecided") result.undecided = stop.reason;
    else if (known.has(stop.signature)) result.known.push(stop.signature);
    else {
      const started = performance.now();
      const shrunk = await shrink(driver, world);
      const id = stop.kind === "violation" ? stop.rule : property.id;
      const finding = await findingOf(shrunk, caseOf(shrunk, id, world), world);
      if (shrunk.entries.length < driver.entries.length) finding.failure.shrunkFrom = driver.entries.length;
      result.findings.push(finding);
      result.shrinkMs += performance.now() - started;
      known.add(stop.signature);
      if (!batch.exhaustive) return;
    }
    if (stop.kind === "violation" && stop.stuck) return;
  }
}
