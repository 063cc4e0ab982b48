import type { Case } from "../cases/case.js";
import { isPermitted } from "../check/apply.js";
import { calledIn, type Logged } from "../check/log.js";
import type { Violation } from "../failure/violation.js";
import { AssayError } from "../io/error.js";
import { timesIn } from "../json/time.js";
import { partsOf } from "../json/walk.js";
import { placeholders } from "../model/placeholder.js";
import { hasOwnClock } from "../targets/mode.js";
import { playCase } from "./play.js";
import type { Session } from "./session.js";

// A correct implementation fails if it is run as though it took Assay's clock, or could be emptied, and cannot.

const DAY_MS = 86_400_000;

const OWN_CLOCK = "If it reads its own clock, use --clock own.";
const LEFTOVERS =
  "This looks like data that an earlier case or run left behind. If the implementation is not emptied for each case, use --no-reset.";

function clockHint({ harness, log, start, state }: Session, { entry, differences }: Violation): string | undefined {
  const isPresent = (time: number): boolean => [time, time * 1000].some((ms) => Math.abs(ms - Date.now()) < DAY_MS);
  const showsPresent = (value: unknown): boolean => timesIn(value).some(isPresent);
  if (differences.some(({ expected, actual }) => showsPresent(actual) && !showsPresent(expected)))
    return `The reply holds the real time, and Assay's clock is virtual. ${OWN_CLOCK}`;
  if (!entry || entry.now - start < 2 || log.some(({ kind }) => kind === "race")) return undefined;
  const isRightAt = (now: number): boolean => isPermitted(harness.contract.model, state, { ...entry, now });
  // One that is a millisecond out has a fault of its own.
  return isRightAt(start) && !isRightAt(entry.now - 1)
    ? `It answers as if no time had passed. ${OWN_CLOCK}`
    : undefined;
}

async function leftoversHint(
  { harness }: Session,
  log: readonly Logged[],
  written: Case,
  violation: Violation,
): Promise<string | undefined> {
  const { target, contract } = harness;
  const { entry, inRead } = violation;
  const operation = entry && contract.operations.get(entry.operation);
  if (!operation || contract.isPure(operation) || log.some(({ kind }) => kind !== "call")) return undefined;
  // An odd name may be what it gets wrong.
  const isOdd = (value: unknown): boolean =>
    typeof value === "string" &&
    (!/^[a-z][a-z\d_-]{0,23}$/.test(value) || /^(null|undefined|constructor)$/.test(value));
  const calls = log.flatMap(calledIn);
  if (partsOf(entry.args).some(({ value, path }) => path.length === 1 && isOdd(value))) return undefined;
  if (calls.some(({ effect }) => effect && effect.outcome.next !== effect.before)) return undefined;
  const renamed = await playCase(
    { ...harness, target: { ...target, mode: { ...target.mode, resets: false } } },
    written,
  );
  if (renamed.names?.count) return renamed.stopped ? undefined : LEFTOVERS;
  // With no name to vary, the sign is that it answers as if the same call had been made before.
  const { model } = contract;
  const [{ next }] = model.step(model.initial, entry, entry.now, placeholders(0));
  return inRead || isPermitted(model, next, entry) ? LEFTOVERS : undefined;
}

/** For a case that had the implementation to itself. `log` has the calls that matter. */
export async function modeHints(
  session: Session,
  log: readonly Logged[],
  written: Case,
  violation: Violation,
): Promise<string[]> {
  const { hello, mode } = session.harness.target;
  if (hello.reference || violation.rule.startsWith("assay.") || violation.entry?.response?.kind !== "reply") return [];
  try {
    const clock = hasOwnClock(mode) ? undefined : clockHint(session, violation);
    const hint = clock ?? (mode?.resets === false ? undefined : await leftoversHint(session, log, written, violation));
    return hint === undefined ? [] : [hint];
  } catch (error) {
    // The failure in hand must not be lost for a hint.
    if (error instanceof AssayError) return [];
    throw error;
  }
}
