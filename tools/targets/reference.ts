import type { Contract } from "../contract/contract.js";
import { copyJson } from "../json/copy.js";
import type { Response } from "../check/entry.js";
import { replyOf } from "../model/model.js";
import type { Choices } from "../model/placeholder.js";
import { PROTOCOL, type Target } from "./target.js";

/** The reference as an implementation: of what is permitted, it always does the first. */
export function referenceTarget({ name, model, operations }: Contract): Target & { state(): unknown } {
  let state = model.initial;
  let now = 0;
  let serial = 0;
  const choices: Choices = {
    fresh: (kind, options) => (options?.example ? options.example(++serial) : `${kind}-${++serial}`),
    free: (example) => example,
  };
  return {
    hello: {
      protocol: PROTOCOL,
      name: `${name} reference`,
      operations: [...operations.keys()],
      durable: true,
      reference: true,
    },
    state: () => state,
    async reset(start) {
      [state, now, serial] = [model.initial, start, 0];
    },
    async setClock(instant) {
      now = instant;
    },
    async call(call) {
      const [outcome] = model.step(state, call, now, choices);
      state = outcome.next;
      const response: Response = outcome.throws
        ? { kind: "throw", message: `${outcome.rule.id}: ${outcome.rule.sentence}` }
        : { kind: "reply", value: copyJson(replyOf(outcome)) };
      return { response, atOnce: true };
    },
    async kill() {},
    async reopen() {
      [state] = model.restart(state, now);
    },
    async close() {},
  };
}
