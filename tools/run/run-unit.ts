import { type Case, caseFileOf, operationsOf } from "../cases/case.js";
import { failureOf } from "../failure/failure.js";
import { hasOwnClock, isLive } from "../targets/mode.js";
import { canShare, wasTooSlow, whyNotLive } from "./applies.js";
import { openSideBySide } from "./side-by-side.js";
import { findingOf } from "./finding.js";
import { isAgainstCase, judgeShape, playRepeatedly } from "./play.js";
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

const UNCHECKED = "an outcome was unknown, so what the case expects need not hold";
const TOO_SLOW = "its calls took too long for what it expects";

const emptyResult = (): UnitResult => ({ tally: createTally(), runs: 0, findings: [], known: [], shrinkMs: 0 });

/** Plays a written case. What is left to do may play it again, so that waits until the other cases have ended. */
async function playWritten(harness: Harness, written: Case): Promise<() => Promise<UnitResult>> {
  const { contract, target } = harness;
  const result: UnitResult = { ...emptyResult(), runs: 1 };
  const violation = written.layer === "shape" ? judgeShape(contract, written) : undefined;
  if (violation)
    result.findings.push({ failure: failureOf(violation), repro: caseFileOf(contract.name, written), stuck: false });
  if (isLive(target.mode)) result.skipped = await whyNotLive(harness, written);
  if (violation || result.skipped || operationsOf(contract, written).length === 0) return async () => result;
  const session = await playRepeatedly(harness, written, result.tally);
  return async () => {
    session.catchUp();
    const { stop } = session;
    if (await wasTooSlow(session, written)) result.skipped = TOO_SLOW;
    else if (stop?.kind === "undecided") result[stop.skips ? "skipped" : "undecided"] = stop.reason;
    else if (stop) {
      const finding = await findingOf(session, written, written.layer === "state" ? written.world : undefined);
      finding.failure.signature += particularsOf(session, written);
      // The contract permits the reply, and the case's own demand was missed only at some speeds.
      if (finding.failure.flaky && isAgainstCase(stop) && hasOwnClock(target.mode)) result.skipped = TOO_SLOW;
      else result.findings.push(finding);
    } else if (session.isUnchecked) result.skipped = UNCHECKED;
    return result;
  };
}

/** Runs cases side by side, so that their waits overlap. One that needs the implementation to itself gets it afterwards. */
async function runTogether(harness: Harness, cases: readonly Case[]): Promise<UnitResult[]> {
  const sideBySide = await openSideBySide(harness);
  const played = await Promise.all(
    cases.map(async (each) => sideBySide && (await canShare(harness, each)) && playWritten(sideBySide, each)),
  );
  const results: UnitResult[] = [];
  for (const [i, each] of cases.entries()) results.push(await (played[i] || (await playWritten(harness, each)))());
  return results;
}

export async function runUnit(given: Harness, unit: Unit): Promise<UnitResult> {
  const harness = { ...given, sharing: unit.sharing };
  if ("written" in unit) return (await playWritten(harness, unit.written))();
  if ("together" in unit) return { ...emptyResult(), each: await runTogether(harness, unit.together) };
  const result = emptyResult();
  // Loading the generators takes longer than all the written cases of a contract do.
  await (await import("./batch.js")).runBatch(harness, unit.batch, result);
  return result;
}
