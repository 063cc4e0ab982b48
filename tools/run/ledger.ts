import type { Result } from "../../generated/assay/index.js";
import type { Contract } from "../contract/contract.js";
import type { Finding } from "./finding.js";
import { createTally, type Tally } from "./tally.js";

// Each hang costs a whole deadline, so a profile that keeps hanging is given up.
const HANGS_IN_A_ROW = 3;
const HANGS_IN_ALL = 6;
/** Each exit costs a new process or worker. */
const EXITS_IN_A_ROW = 20;

/** What a run has so far. */
export interface Ledger {
  results: Result[];
  findings: Map<Result, Finding>;
  tally: Tally;
  add(result: Result, finding?: Finding): void;
  /** Notes whether a unit that called these operations lost the implementation. */
  noteLosses(operations: readonly string[], findings: readonly Finding[]): void;
  /** Why these operations are not to be called any more. */
  givenUp(operations: readonly string[]): string | undefined;
}

export function createLedger(contract: Contract): Ledger {
  const results: Result[] = [];
  const findings = new Map<Result, Finding>();
  const hangs = new Map<string | undefined, number>();
  const abandoned = new Map<string | undefined, "hanging" | "exiting">();
  let [hangsInARow, lossesInARow] = [0, 0];
  const profilesOf = (operations: readonly string[]): (string | undefined)[] => [
    ...new Set(operations.map((name) => contract.operations.get(name)?.profile)),
  ];
  return {
    results,
    findings,
    tally: createTally(),
    add(result, finding) {
      results.push(result);
      if (finding) findings.set(Object.assign(result, { failure: finding.failure }), finding);
    },
    noteLosses(operations, found) {
      if (operations.length === 0) return;
      hangsInARow = found.some(({ stuck }) => stuck) ? hangsInARow + 1 : 0;
      lossesInARow = found.some(({ failure }) => failure.rule === "assay.no-reply") ? lossesInARow + 1 : 0;
      for (const profile of lossesInARow + hangsInARow > 0 ? profilesOf(operations) : []) {
        const count = (hangs.get(profile) ?? 0) + Math.min(hangsInARow, 1);
        hangs.set(profile, count);
        if (hangsInARow >= HANGS_IN_A_ROW || count >= HANGS_IN_ALL) abandoned.set(profile, "hanging");
        else if (lossesInARow >= EXITS_IN_A_ROW) abandoned.set(profile, "exiting");
      }
    },
    givenUp(operations) {
      const profile = abandoned.size > 0 ? profilesOf(operations).find((each) => abandoned.has(each)) : undefined;
      return profile && `the profile "${profile}" keeps ${abandoned.get(profile)}`;
    },
  };
}
