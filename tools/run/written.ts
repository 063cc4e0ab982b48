import type { Hello, Result } from "../../generated/assay/index.js";
import { type Case, operationsOf } from "../cases/case.js";
import type { Contract } from "../contract/contract.js";
import type { Executor } from "./executor.js";
import type { Ledger } from "./ledger.js";
import { addTally } from "./tally.js";

export const NOT_DURABLE = "a crash needs a --cmd or --module that says durable: true";

const SCHEMA_ONLY = "only the schemas judge it, and they agree";

/** Why a case does not apply to an implementation. */
export function reasonToSkip(contract: Contract, hello: Hello, written: Case): string | undefined {
  const absent = operationsOf(contract, written).find((name) => !hello.operations.includes(name));
  if (absent !== undefined) return `the profile "${contract.operations.get(absent)?.profile}" is not covered`;
  return written.layer === "sequence" && !hello.durable && written.steps.some(({ crash }) => crash)
    ? NOT_DURABLE
    : undefined;
}

export async function runWrittenCase(
  contract: Contract,
  executor: Executor,
  written: Case,
  ledger: Ledger,
): Promise<void> {
  const result = (status: Result["status"], more?: Partial<Result>): Result => ({
    layer: written.layer,
    id: written.id,
    status,
    ...more,
  });
  const reason = reasonToSkip(contract, executor.hello, written);
  if (reason !== undefined) return ledger.add(result("skip", { reason }));
  const operations = operationsOf(contract, written);
  const givenUp = ledger.givenUp(operations);
  if (givenUp !== undefined) return ledger.add(result("skip", { reason: givenUp, undecided: true }));
  const { tally, findings, undecided } = await executor.run({ written });
  const [finding] = findings;
  addTally(ledger.tally, tally);
  ledger.noteLosses(operations, findings);
  if (undecided !== undefined) ledger.add(result("skip", { reason: undecided, undecided: true }));
  else if (!finding && operations.length === 0 && !executor.hello.reference)
    ledger.add(result("skip", { reason: SCHEMA_ONLY, schemaOnly: true }));
  else ledger.add(result(finding ? "fail" : "pass"), finding);
}
