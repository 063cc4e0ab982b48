import type { Failure } from "../../../generated/assay/index.js";
import type { Contract } from "../../contract/contract.js";
import { partsOf } from "../../json/walk.js";
import type { Entry } from "../../check/entry.js";
import { failureOf } from "../../failure/failure.js";
import { showSteps } from "../../failure/show.js";
import type { Violation } from "../../failure/violation.js";
import type { Position } from "./judge.js";

const MOST_SHOWN = 5;
const MOST_WITNESSES = 2;

const stringsIn = ({ args, response }: Entry): Set<unknown> =>
  new Set(
    partsOf([args, response?.kind === "reply" && response.value])
      .map(({ value }) => value)
      .filter((value) => typeof value === "string"),
  );

/** The latest of the calls that have the rarest id or name in common with the culprit. */
function relatedTo(culprit: Entry, calls: readonly Entry[]): Entry[] {
  const strings = calls.map(stringsIn);
  const [related = calls] = [...stringsIn({ ...culprit, response: undefined })]
    .map((string) => calls.filter((_, i) => strings[i]?.has(string)))
    .filter((sharing) => sharing.length > 0)
    .sort((a, b) => a.length - b.length);
  return related.slice(-MOST_SHOWN);
}

/** A violation with the calls that most likely bear on it, and the line of each. */
export function failureAmong(
  contract: Contract,
  violation: Violation,
  culprit: Entry,
  { writes, witnesses, open }: Omit<Position, "candidates">,
): { failure: Failure; stepLines: number[] } {
  const related = relatedTo(
    culprit,
    [...writes, ...open].filter(({ id }) => id !== culprit.id),
  );
  const since = Math.min(culprit.id, ...related.filter((entry) => open.includes(entry)).map(({ id }) => id));
  const seen = relatedTo(
    culprit,
    witnesses.filter(({ id }) => id > since),
  ).slice(-MOST_WITNESSES);
  const entries = [...related, ...seen, culprit].sort((a, b) => a.id - b.id);
  const log = entries.flatMap((entry, i) => {
    const ms = entry.now - (entries[i - 1] ?? entry).now;
    return [...(ms === 0 ? [] : [{ kind: "advance", ms } as const]), { kind: "call", entry } as const];
  });
  return {
    failure: { ...failureOf(violation), steps: showSteps(contract, log, culprit, undefined) },
    stepLines: entries.map(({ id }) => id),
  };
}
