import { type Json, preview } from "../../json/value.js";
import { type Diff, DIRECTIONS } from "../result.js";

export type Accepts = (value: Json) => boolean;

const WITNESS = { backward: "rejectedByNew", forward: "rejectedByOld" } as const;

/** What is untrue in a diff of two schemas, by their validators and some samples. */
export function faultsIn(diff: Diff, before: Accepts, after: Accepts, samples: readonly Json[]): string[] {
  return DIRECTIONS.flatMap((direction) => {
    const [accepts, rejects] = direction === "backward" ? [before, after] : [after, before];
    const shows = (value: Json): boolean => accepts(value) && !rejects(value);
    const witnesses = diff.changes.map((change) => change[WITNESS[direction]]).filter((it) => it !== undefined);
    const faults = witnesses.filter((it) => !shows(it)).map((it) => `${preview(it, 400)} is no ${direction} witness`);
    if ((diff[direction] === "breaking") !== witnesses.length > 0)
      faults.push(`${direction} is ${diff[direction]}, with ${witnesses.length} witnesses`);
    const against = diff[direction] === "compatible" ? samples.find(shows) : undefined;
    if (against !== undefined) faults.push(`${direction} is compatible, but ${preview(against, 400)} breaks it`);
    return faults;
  });
}
