import type { Model } from "../model/model.js";
import { type Called, calledIn, eventsOf, type Logged } from "./log.js";
import { FIRST_PASS, LogChecker } from "./log-checker.js";
import type { Judgement, SearchEffort } from "./search.js";

/** The judgement of each call of a log with no crash, key by key, up to the first that nothing explains. */
export function judgeWhole(model: Model, log: readonly Logged[], effort: SearchEffort): Map<Called, Judgement> {
  const events = log.flatMap((logged): { raced: Called; returns: boolean }[] =>
    logged.kind === "race"
      ? eventsOf(logged.calls)
      : calledIn(logged).flatMap((raced) => [false, true].map((returns) => ({ raced, returns }))),
  );
  passes: for (let pass = FIRST_PASS; ;) {
    const checker = new LogChecker({ model, fastModel: model }, pass, { effort });
    const judgements = new Map<Called, Judgement>();
    for (const { raced, returns } of events) {
      const judgement = returns ? raced.entry.response && checker.close(raced.entry) : checker.open(raced.entry);
      if (judgement?.kind === "again") {
        ({ pass } = judgement);
        continue passes;
      }
      if (judgement) judgements.set(raced, judgement);
      if (judgement?.kind === "unexplained") break;
    }
    return judgements;
  }
}
