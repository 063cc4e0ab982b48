import { type Case, caseFileOf, operationsOf } from "../cases/case.js";
import { failureOf } from "./failure.js";
import { type Finding, findingOf } from "./finding.js";
import { judgeShape, playRepeatedly } from "./play.js";
import type { Property } from "./properties.js";
import type { Rig, Session } from "./session.js";
import { otherPlaces } from "./stop.js";
import { createTally, type Tally } from "./tally.js";

/** Some runs of one property. They share what they have reached, and nothing else. */
export interface Batch {
  property: Property;
  seed: number;
  first: number;
  count: number;
  /** Start no further run after this long. */
  budgetMs?: number;
  /** Signatures that need no shrinking, and do not end the batch. */
  known: string[];
  /** Go on after a new finding too. */
  exhaustive: boolean;
  world: unknown;
}

/** A piece of work that depends on no other, so any thread or shard can do it, or do it again. */
export type Unit = { written: Case } | { batch: Batch };

export interface UnitResult {
  tally: Tally;
  runs: number;
  findings: Finding[];
  /** The known signatures that came up. */
  known: string[];
  undecided?: string;
  shrinkMs: number;
}

/** For a baseline, the same rule broken at another place or step of a written case is another failure. */
function particularsOf({ stop, entries }: Session, { layer }: Case): string {
  if (stop?.kind !== "violation") return "";
  const places = otherPlaces(stop).map((place) => `, also at ${place}`);
  return places.join("") + (layer === "sequence" ? `, in step ${stop.entry?.id ?? entries.length}` : "");
}

async function runWritten(rig: Rig, written: Case, result: UnitResult): Promise<void> {
  const { contract } = rig;
  result.runs = 1;
  const violation = written.layer === "shape" ? judgeShape(contract, written) : undefined;
  if (violation)
    result.findings.push({ failure: failureOf(violation), repro: caseFileOf(contract.name, written), stuck: false });
  else if (operationsOf(contract, written).length > 0) {
    const session = await playRepeatedly(rig, written, result.tally);
    if (session.stop?.kind === "undecided") result.undecided = session.stop.reason;
    else if (session.stop) {
      const finding = await findingOf(session, written, written.layer === "state" ? written.world : undefined);
      finding.failure.signature += particularsOf(session, written);
      result.findings.push(finding);
    }
  }
}

export async function runUnit(rig: Rig, unit: Unit): Promise<UnitResult> {
  const result: UnitResult = { tally: createTally(), runs: 0, findings: [], known: [], shrinkMs: 0 };
  if ("written" in unit) await runWritten(rig, unit.written, result);
  // Loading the generators takes longer than all the written cases of a contract do.
  else await (await import("./batch.js")).runBatch(rig, unit.batch, result);
  return result;
}
