import { createContext, Script } from "node:vm";
import { NoReply } from "../../targets/target.js";
import { isPermitted } from "../../check/apply.js";
import type { Contract } from "../../contract/contract.js";
import { messageOf } from "../../io/error.js";
import { jsonEqual, withValueAt } from "../../json/value.js";
import { partsOf } from "../../json/walk.js";
import type { Response } from "../../check/entry.js";
import { ReferenceFault } from "../../model/fault.js";
import { type AnyRule, createModel, type Model } from "../../model/model.js";
import { refuse } from "../../model/rule.js";
import { type Behaviour, type Conduct, conductOf, faithful, type Site, siteAt } from "./tape.js";

export const FAULT_KINDS = ["wrong-reply", "forgotten-write", "write-despite-refusal"] as const;
export type FaultKind = (typeof FAULT_KINDS)[number];

/** What a faulty implementation does at a site, or undefined where the fault makes no difference. */
export type Fault = (site: Site) => Conduct | undefined;

const HANG_MS = 3000;
const PARTS_TRIED = 40;
/** A write that should not happen takes its fresh values from far away, so that later ones stay as they were recorded. */
const SPARE_SERIALS = 5000;

const sandbox = createContext({});
const invoke = new Script("run()");

/** Rules that run without their guards, or on a state that cannot arise, may never end. That throws `NoReply`. */
export function withinDeadline<Result>(run: () => Result): Result {
  sandbox.run = run;
  try {
    return invoke.runInContext(sandbox, { timeout: HANG_MS }) as Result;
  } catch (error) {
    const hung = (error as NodeJS.ErrnoException).code === "ERR_SCRIPT_EXECUTION_TIMEOUT";
    throw hung ? new NoReply("It hangs.", true) : error;
  }
}

function withoutRefusals({ model, isWellFormed, isReply }: Contract): Model {
  const nothing: AnyRule = refuse("nothing", "", ({ throws }) => throws());
  const operations = Object.fromEntries(
    Object.keys(model.reference.operations).map((name) => [
      name,
      [...model.rulesOf(name).filter(({ kind }) => kind === "rule"), nothing],
    ]),
  );
  return createModel({ reference: { initial: model.initial, operations }, isWellFormed, isReply, placeOf: () => "" });
}

function altered(value: unknown): unknown {
  if (typeof value === "string") return value.slice(0, -1) + (value.endsWith("0") ? "1" : "0");
  if (typeof value === "number") return value + 1;
  if (typeof value === "bigint") return value + 1n;
  if (typeof value === "boolean") return !value;
  return Array.isArray(value) && value.length > 0 ? value.slice(0, -1) : null;
}

/** The least wrong first: the reply with one part changed, if its schema still accepts it, and then a throw or null. */
function* responsesNear(contract: Contract, operation: string, right: Response): Iterable<Response> {
  if (right.kind === "reply") {
    for (const { path, value: part } of partsOf(right.value).slice(-PARTS_TRIED).reverse()) {
      const value = withValueAt(right.value, path, altered(part));
      if (contract.isReply(operation, value)) yield { kind: "reply", value };
    }
  }
  yield { kind: "throw", message: "a planted fault" };
  yield { kind: "reply", value: null };
}

/** Gives the fault of each kind for each rule. It acts wherever the rule holds. */
export function createFaults(contract: Contract): (kind: FaultKind, rule: string) => Fault {
  const unguarded = withoutRefusals(contract);

  function permits({ state, now, call }: Site, response: Response): boolean {
    const entry = { ...call, id: 0, now, response };
    return isPermitted(contract.model, state, entry);
  }

  function unguardedWrite(site: Site): unknown {
    try {
      return siteAt(unguarded, { ...site, serial: site.serial + SPARE_SERIALS }, site.call).permitted[0]?.next;
    } catch (error) {
      // The write needs what the refusal found missing.
      if (error instanceof ReferenceFault) return site.state;
      throw error;
    }
  }

  const faults: Record<FaultKind, (site: Site, outcomes: Site["permitted"]) => Conduct | undefined> = {
    "wrong-reply"(site, [outcome]) {
      if (!outcome) return undefined;
      for (const response of responsesNear(contract, site.call.operation, conductOf(outcome).response))
        if (!permits(site, response)) return { response, next: outcome.next };
      return undefined;
    },
    "forgotten-write"({ state }, outcomes) {
      const outcome = outcomes.find(({ next }) => !jsonEqual(next, state));
      return outcome && { ...conductOf(outcome), next: state };
    },
    "write-despite-refusal"(site, outcomes) {
      const outcome = outcomes.find(({ rule, next }) => rule.kind !== "rule" && next === site.state);
      const next = outcome ? unguardedWrite(site) : site.state;
      return outcome && !jsonEqual(next, site.state) ? { ...conductOf(outcome), next } : undefined;
    },
  };
  return (kind, id) => (site) =>
    faults[kind](
      site,
      site.permitted.filter(({ rule }) => rule.id === id),
    );
}

/** The reference with one fault. Where the fault has left a state that the rules cannot handle, it throws. */
export function faulty({ model }: Contract, rule: string, fault: Fault, choice: () => number): Behaviour {
  const right = faithful(model, choice);
  let hasActed = false;
  return {
    begin: () => void (hasActed = false),
    answer(position, call) {
      const guarded = <Result>(run: () => Result): Result => (hasActed ? withinDeadline(run) : run());
      try {
        const site = guarded(() => siteAt(model, position, call));
        const { permitted, serialAfter: serial } = site;
        const wrong = permitted.some((each) => each.rule.id === rule) ? withinDeadline(() => fault(site)) : undefined;
        hasActed ||= wrong !== undefined;
        return { ...(wrong ?? conductOf(permitted[choice()] ?? permitted[0]!)), serial };
      } catch (error) {
        if (!hasActed || error instanceof NoReply) throw error;
        return {
          response: { kind: "throw", message: messageOf(error) },
          next: position.state,
          serial: position.serial,
        };
      }
    },
    restart(position) {
      try {
        return withinDeadline(() => right.restart(position));
      } catch (error) {
        throw hasActed ? new NoReply(`It does not start: ${messageOf(error)}`, true) : error;
      }
    },
  };
}
