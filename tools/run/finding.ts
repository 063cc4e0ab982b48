import type { CaseFile, Failure, HistoryEvent } from "../../generated/assay/index.js";
import { referenceTarget } from "../targets/reference.js";
import type { Target } from "../targets/target.js";
import { type Case, caseFileOf } from "../cases/case.js";
import { patchesBetween } from "../cases/patch.js";
import { AssayError } from "../io/error.js";
import { copyJson } from "../json/copy.js";
import { jsonText } from "../json/text.js";
import { partsOf } from "../json/walk.js";
import { ReferenceFault } from "../model/fault.js";
import { replyOf } from "../model/model.js";
import { failureIn } from "../failure/failure.js";
import { calledIn, historyOf } from "../check/log.js";
import { isLive } from "../targets/mode.js";
import { cutHistory } from "./cut.js";
import { modeHints } from "./mode-hints.js";
import { playCase, playRepeatedly } from "./play.js";
import type { Harness, Session } from "./session.js";
import { showSteps } from "../failure/show.js";
import { attemptsFor, sequenceOf } from "./shrink/shrink.js";
import { sharedObjectViolation, type Violation } from "../failure/violation.js";
import { stepLines } from "../failure/table.js";

/** A failure, and the files that go with it. */
export interface Finding {
  failure: Failure;
  repro: CaseFile;
  /** For a failure that depends on timing or chance. */
  history?: HistoryEvent[];
  stuck: boolean;
}

/** A replay tries this many times harder than shrinking did. */
const REPLAY_EFFORT = 25;
/** A failure is played again this often, for at most this long, to see whether it recurs. */
const RECHECKS = 3;
const RECHECK_MS = 1000;
/** A history holds whole replies, so one of huge replies is not kept. */
const LONGEST_HISTORY = 2 ** 20;

const FLAKY =
  "Played again, these steps did not always fail. It depends on timing, chance, or what an earlier case left behind.";

const FLAKY_LIVE =
  "Played again, the case did not always fail. The history has the calls that matter, for `assay trace` to judge.";
const UNDER_A_FAULT =
  "A replay may miss it, since it depends on when the fault falls. The history has the calls that matter, for `assay trace` to judge.";
const THROWN_UNDER_A_FAULT =
  "If the fault caused this error, throw an UnknownOutcome in its place. An adapter answers error 2.";

function referenceFault(
  { harness: { contract }, log, entries }: Session,
  message: string,
  world: unknown,
): ReferenceFault {
  const last = entries.at(-1);
  const malformation = last && contract.malformation(last);
  const lines = stepLines(showSteps(contract, log, undefined, world)).map((line) => `  ${line}`);
  const aside = malformation ? ["", `  The last call's arguments break their schemas: ${malformation}`] : [];
  const inherited = partsOf(last?.args).find(({ value }) => typeof value === "string" && value in Object.prototype);
  if (inherited)
    aside.push(
      "",
      `  Every object inherits "${inherited.value}". Look a name up with Object.hasOwn, or keep the rows in a list.`,
    );
  return new ReferenceFault([message, "", ...lines, ...aside].join("\n"));
}

const CONTRADICTS_ITSELF =
  "it does not permit its own answer to the last call. A rule must give the same outcomes whenever it is asked: keep counters in the state, and take ids from fresh().";

const isUnexplained = ({ stop, log }: Session): boolean =>
  stop?.kind === "violation" && log.flatMap(calledIn).some(({ entry, effect }) => entry === stop.entry && !effect);

/** Whether a case fails only when the module's objects are changed. The change itself need not show in a reply. */
async function isDueToMutation(harness: Harness, written: Case): Promise<boolean> {
  const sparing: Target = {
    ...harness.target,
    call: async (call) => ({ ...(await harness.target.call(call)), objects: undefined }),
  };
  // Several rounds, so that an implementation which fails at random is not misjudged.
  for (let round = 0; round < 4; round++) {
    if (
      (await playCase({ ...harness, target: sparing }, written)).stopped ||
      !(await playCase(harness, written)).stopped
    )
      return false;
  }
  return true;
}

/** Whether a failed case passes when it is played again. A hang is not, since each costs a whole deadline. */
async function isFlaky(harness: Harness, written: Case, { stuck, rule }: Violation): Promise<boolean> {
  if (stuck || harness.target.hello.reference) return false;
  const again = written.layer === "sequence" ? { ...written, attempts: attemptsFor(written.steps) } : written;
  const until = performance.now() + RECHECK_MS;
  try {
    for (let left = rule === "assay.no-reply" ? 1 : RECHECKS; left > 0 && performance.now() < until; left--)
      if (!(await playRepeatedly(harness, again)).stopped) return true;
  } catch (error) {
    // The failure in hand must not be lost. What went wrong here, the next case meets too.
    if (!(error instanceof AssayError)) throw error;
  }
  return false;
}

/** Each call as a shell command, with the ids that it had. */
function curlNotes({ harness: { target }, entries }: Session): string[] {
  const lines = entries.flatMap((entry) => (target.curl ? [`  ${target.curl(entry)}  # ${entry.id}`] : []));
  return lines.length === 0
    ? []
    : ["As curl. Where a step uses the id of a new item, put in the one that you get:", ...lines];
}

/** What a stopped session found, where `written` replays it. A fault of the reference is thrown. */
export async function findingOf(session: Session, written: Case, world: unknown): Promise<Finding> {
  const { log, circumstances } = session;
  const harness = session.harness.alone ?? session.harness;
  const { contract } = harness;
  // A wrong reference would accuse a right implementation, so it must get through the same case first.
  // An inferred one judges the reply that it is shown, so its own answers say nothing of that.
  const own =
    session.stop?.kind === "reference" || contract.service
      ? session
      : await playCase({ contract, nextDataDir: harness.nextDataDir, target: referenceTarget(contract) }, written);
  if (own.stop?.kind === "reference") throw referenceFault(own, own.stop.signature, world);
  if (own !== session && isUnexplained(own))
    throw referenceFault(own, contract.model.fault(CONTRADICTS_ITSELF).message, world);
  const violation = session.stop as Violation;
  const timed = log.some(({ kind }) => kind === "race" || kind === "crash");
  const isShared =
    session.mutated &&
    !timed &&
    !session.harness.alone &&
    violation.rule !== "assay.no-reply" &&
    (await isDueToMutation(harness, written));
  const { entry, differences, signature } = violation;
  const blamed = isShared ? { ...sharedObjectViolation(entry, differences), signature } : violation;
  const { fault } = circumstances;
  const flaky = !fault && (await isFlaky(harness, written, violation));
  const isLiveRun = isLive(harness.target.mode);
  // Shrinking by playing again cannot be relied on for these.
  const isCut = entry && (flaky || isLiveRun) && !contract.service && isUnexplained(session);
  const shown = isCut ? cutHistory(contract.model, log, entry) : log;
  const played = {
    log: shown,
    start: session.start,
    fault,
    plainText: (text: string) => session.names?.plainText(text) ?? text,
  };
  const failure = failureIn(contract, played, blamed, world);
  if (contract.service) failure.notes.push(...curlNotes(session));
  else if (!session.harness.alone && !isShared)
    failure.notes.push(...(await modeHints(session, shown, written, violation)));
  if (flaky) Object.assign(failure, { flaky, notes: [...failure.notes, isLiveRun ? FLAKY_LIVE : FLAKY] });
  if (fault && entry?.response?.kind === "throw") failure.notes.push(THROWN_UNDER_A_FAULT);
  if (fault) failure.notes.push(UNDER_A_FAULT);
  const history = timed || flaky || isLiveRun ? historyOf(shown, circumstances) : undefined;
  const isTooLong = history !== undefined && jsonText(history).length > LONGEST_HISTORY;
  if (isTooLong) failure.notes.push("The history as it happened is over 1 MB, and is not kept.");
  const repro =
    flaky && written.layer === "sequence" ? { ...written, attempts: written.attempts ?? REPLAY_EFFORT } : written;
  return {
    failure,
    repro: caseFileOf(contract.document?.source ?? contract.name, repro),
    history: isTooLong ? undefined : history,
    stuck: violation.stuck === true,
  };
}

/** A generated session as the plainest kind of case that says the same. */
export function caseOf(session: Session, id: string, world: unknown): Case {
  const { contract } = session.harness;
  const [entry, second] = session.entries;
  const answers =
    entry && !second && session.stop?.kind === "violation" && contract.operations.get(entry.operation)?.answers;
  if (answers === "shapeCases" && entry) {
    return {
      layer: "shape",
      id,
      valid: contract.is(contract.manifest.bundle.root as string, entry.args[0]),
      value: entry.args[0],
    };
  }
  if (answers === "stateCases" && entry && world !== undefined) {
    const [patched, request, phase] = entry.args;
    const permitted = contract.model.step(contract.model.initial, entry, entry.now, {
      fresh: () => null,
      free: (example) => example,
    });
    const replies = permitted.map((outcome) => copyJson(replyOf(outcome)));
    const patches = patchesBetween(world, patched);
    if (permitted.every(({ throws }) => !throws) && patches.every(({ path }) => path !== "")) {
      return {
        layer: "state",
        world,
        id,
        patches,
        request,
        phase,
        expected: replies.length > 1 ? { $oneOf: replies } : replies[0],
      };
    }
  }
  const sequence = sequenceOf(session, id);
  const attempts = attemptsFor(sequence.steps);
  return attempts > 1 || sequence.steps.some(({ crash }) => crash)
    ? { ...sequence, attempts: attempts * REPLAY_EFFORT }
    : sequence;
}
