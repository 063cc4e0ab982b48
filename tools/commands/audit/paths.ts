import { caseFileOf } from "../../cases/case.js";
import type { Contract } from "../../contract/contract.js";
import { ReferenceFault } from "../../model/fault.js";
import type { Session } from "../../run/session.js";
import { showSteps } from "../../failure/show.js";
import { sequenceOf, shrink } from "../../run/shrink/shrink.js";
import { stepLines } from "../../failure/table.js";
import { reproFile } from "../output/repros.js";
import { alphabetOf } from "./alphabets.js";
import { explore, type FaultOnPath } from "./explore.js";
import { enforcing } from "./invariants.js";
import type { BrokenInvariant, Shown } from "./result.js";
import type { Survey } from "./survey.js";
import { faithful, movesOf, playTape, type Tape } from "./tape.js";

/** Shows a session, and adds its case file to `files`. */
export type Show = (session: Session, id: string) => Shown;

export function createShow(out: string, files: Map<string, string>): Show {
  return (session, id) => {
    const { contract } = session.harness;
    const [repro, text] = reproFile(caseFileOf(contract.name, sequenceOf(session, id)), id, out);
    files.set(repro, text);
    return { steps: showSteps(contract, session.log, undefined, undefined), repro };
  };
}

const replay = (contract: Contract, tape: Tape): Promise<Session> =>
  playTape(contract, tape, (choice) => faithful(enforcing(contract).model, choice));

const takesOtherOutcome = ({ moves }: Tape): boolean => moves.some(({ choice }) => choice);

/** Shrinks each breach that a case or run came upon, and then explores its calls in every order for a shorter one. */
export async function shortenBreaches(contract: Contract, survey: Survey, budget: number): Promise<void> {
  for (const [invariant, found] of survey.breaches) {
    let tape = found;
    if (!takesOtherOutcome(found)) {
      const session = await shrink(await replay(enforcing(contract, invariant), found), undefined);
      tape = { ...found, start: session.start, moves: movesOf(session) };
      survey.breaches.set(invariant, tape);
    }
    explore(enforcing(contract), survey, [alphabetOf(invariant, tape)], budget / survey.breaches.size);
  }
}

export async function showBreaches(contract: Contract, { breaches }: Survey, show: Show): Promise<BrokenInvariant[]> {
  const shown: BrokenInvariant[] = [];
  for (const [invariant, tape] of breaches) {
    const session = await replay(enforcing(contract), tape);
    shown.push({ invariant, takesOtherOutcome: takesOtherOutcome(tape), ...show(session, invariant) });
  }
  return shown;
}

export async function faultWithSteps(contract: Contract, { message, tape }: FaultOnPath): Promise<ReferenceFault> {
  const { log } = await replay(enforcing(contract), tape);
  const lines = stepLines(showSteps(contract, log, undefined, undefined));
  return new ReferenceFault([message, "", ...lines.map((line) => `  ${line}`)].join("\n"));
}
