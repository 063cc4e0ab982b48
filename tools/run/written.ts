import type { Hello, Result } from "../../generated/assay/index.js";
import { type Case, operationsOf } from "../cases/case.js";
import type { Contract } from "../contract/contract.js";
import { hasOwnClock, type Mode } from "../targets/mode.js";
import type { Executor } from "./executor.js";
import type { Ledger } from "./ledger.js";
import { addTally } from "./tally.js";
import { waitsOf } from "./timing.js";
import type { UnitResult } from "./unit.js";

/** Why an implementation cannot be crashed. */
export function whyNoCrash({ durable }: Hello, mode?: Mode): string | undefined {
  if (!durable) return "a crash needs a --cmd or --module that says durable: true";
  return mode?.resets === false ? "a crash needs a data folder of its own, which --no-reset does not give" : undefined;
}

const crashes = (written: Case): boolean => written.layer === "sequence" && written.steps.some(({ crash }) => crash);

const resultOf = ({ layer, id }: Case, status: Result["status"], more?: Partial<Result>): Result => ({
  layer,
  id,
  status,
  ...more,
});

const SCHEMA_ONLY = "only the schemas judge it, and they agree";

/** Why a case does not apply to an implementation. */
export function reasonToSkip(contract: Contract, hello: Hello, written: Case, mode?: Mode): string | undefined {
  const absent = operationsOf(contract, written).find((name) => !hello.operations.includes(name));
  if (absent !== undefined) return `the profile "${contract.operations.get(absent)?.profile}" is not covered`;
  return crashes(written) ? whyNoCrash(hello, mode) : undefined;
}

function enter(contract: Contract, hello: Hello, written: Case, ran: UnitResult, ledger: Ledger): void {
  const { tally, findings, undecided, skipped } = ran;
  const [finding] = findings;
  const operations = operationsOf(contract, written);
  addTally(ledger.tally, tally);
  ledger.noteLosses(operations, findings);
  if (undecided !== undefined) ledger.add(resultOf(written, "skip", { reason: undecided, undecided: true }));
  else if (skipped !== undefined) ledger.add(resultOf(written, "skip", { reason: skipped }));
  else if (!finding && operations.length === 0 && !hello.reference)
    ledger.add(resultOf(written, "skip", { reason: SCHEMA_ONLY, schemaOnly: true }));
  else ledger.add(resultOf(written, finding ? "fail" : "pass"), finding);
}

export async function runWrittenCases(
  contract: Contract,
  executor: Executor,
  cases: readonly Case[],
  ledger: Ledger,
  signal?: AbortSignal,
): Promise<void> {
  const { hello, mode } = executor;
  const together: Case[] = [];
  for (const written of cases) {
    if (signal?.aborted) return;
    const reason = reasonToSkip(contract, hello, written, mode);
    const givenUp = ledger.givenUp(operationsOf(contract, written));
    if (reason !== undefined) ledger.add(resultOf(written, "skip", { reason }));
    else if (givenUp !== undefined) ledger.add(resultOf(written, "skip", { reason: givenUp, undecided: true }));
    else if (hasOwnClock(mode) && waitsOf(written).length > 0 && !crashes(written)) together.push(written);
    else enter(contract, hello, written, await executor.run({ written }), ledger);
  }
  const { each = [] } = together.length > 0 && !signal?.aborted ? await executor.run({ together }) : {};
  for (const [i, ran] of each.entries()) enter(contract, hello, together[i] as Case, ran, ledger);
}
