import type { CallStep, Step } from "../../generated/assay/index.js";
import { isObject } from "../json/value.js";
import { mapParts } from "../json/walk.js";
import { type Chosen, sourceOf } from "../failure/chosen.js";
import { type Called, calledIn } from "../check/log.js";
import type { Session } from "./session.js";

const looksLikeForm = (part: unknown): boolean =>
  isObject(part) && ["$from", "$literal"].some((key) => Object.hasOwn(part, key));

/** What a session did, as steps that any implementation can take: a value that it chose becomes a `$from`. */
export function recordSteps({ log, harness }: Session): Step[] {
  const chosen: Chosen[] = [];
  const stepOfEntry = new Map<number, CallStep>();

  function record({ entry }: Called): CallStep {
    const args = mapParts(entry.args, (part, path) => {
      if (looksLikeForm(part)) return { $literal: part };
      const { source, twist } = sourceOf(harness.contract, chosen, entry, part, path) ?? {};
      if (!source) return undefined;
      const name = `reply${source.entry.id}`;
      (stepOfEntry.get(source.entry.id) as CallStep).as = name;
      return { $from: [name, ...source.path].join("."), ...(twist && { $twist: twist }) };
    });
    const step = { call: entry.operation, args } as CallStep;
    stepOfEntry.set(entry.id, step);
    return step;
  }

  return log.map((logged): Step => {
    let step: Step;
    if (logged.kind === "call") step = record(logged);
    else if (logged.kind === "advance") step = { advance: logged.ms };
    else if (logged.kind === "crash") {
      step = { crash: true, ...(logged.during && { during: record(logged.during), afterMs: logged.afterMs }) };
    } else {
      const clients = [...new Set(logged.calls.map(({ client }) => client))];
      step = { parallel: clients.map((id) => logged.calls.filter(({ client }) => client === id).map(record)) } as Step;
    }
    for (const { entry, effect } of calledIn(logged))
      chosen.push(...(effect?.bindings ?? []).map((each) => ({ ...each, entry })));
    return step;
  });
}
