import { type Case, caseFileOf, operationsOf } from "../cases/case.js";
import { failureOf } from "../failure/failure.js";
import { findingOf } from "./finding.js";
import { judgeShape, playRepeatedly } from "./play.js";
import type { Harness, Session } from "./session.js";
import { ALSO_AT } from "../failure/signature.js";
import { otherPlaces } from "../failure/violation.js";
import { createTally } from "./tally.js";
import type { Unit, UnitResult } from "./unit.js";

/** For a baseline, the same rule broken at another place or step of a written case is another failure. */
function particularsOf({ stop, entries }: Session, { layer }: Case): string {
  if (stop?.kind !== "violation") return "";
  const places = otherPlaces(stop).map((place) => ALSO_AT + place);
  return places.join("") + (layer === "sequence" ? `, in step ${stop.entry?.id ?? entries.length}` : "");
}

async function runWritten(harness: Harness, written: Case, result: UnitResult): Promise<void> {
  const { contract } = harness;
  result.runs = 1;
  const violation = written.layer === "shape" ? judgeShape(contract, written) : undefined;
  if (violation)
    result.findings.push({ failure: failureOf(violation), repro: caseFileOf(contract.name, written), stuck: false });
  else if (operationsOf(contract, written).length > 0) {
    const session = await playRepeatedly(harness, written, result.tally);
    if (session.stop?.kind === "undecided") result.undecided = session.stop.reason;
    else if (session.stop) {
      const finding = await findingOf(session, written, written.layer === "state" ? written.world : undefined);
      finding.failure.signature += particularsOf(session, written);
      result.findings.push(finding);
    }
  }
}

export async function runUnit(harness: Harness, unit: Unit): Promise<UnitResult> {
  const result: UnitResult = { tally: createTally(), runs: 0, findings: [], known: [], shrinkMs: 0 };
  if ("written" in unit) await runWritten(harness, unit.written, result);
  // Loading the generators takes longer than all the written cases of a contract do.
  else await (await import("./batch.js")).runBatch(harness, unit.batch, result);
  return result;
}
