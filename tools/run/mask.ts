import type { Case } from "../cases/case.js";
import type { Contract } from "../contract/contract.js";
import { jsonText } from "../json/text.js";
import { isObject } from "../json/value.js";
import type { TargetOptions } from "../targets/options.js";
import { createMask, type Mask, secretsOf } from "../targets/secrets.js";
import type { Unit, UnitResult } from "./unit.js";

/** Under these keys stand the names of Assay and of the contract, which a weak password may happen to be part of. */
const NAMES = new Set(["kind", "event", "operation", "rule", "sentence"]);
/** Under these keys stand users' values, in which the keys are data too. */
const VALUES = new Set(["args", "reply"]);

function masked<Value>(whole: Value, mask: Mask): Value {
  function copy(value: unknown, inValue: boolean): unknown {
    if (typeof value === "string") return mask(value);
    if (Array.isArray(value)) return value.map((item) => copy(item, inValue));
    if (!isObject(value)) return value;
    return Object.fromEntries(
      Object.entries(value).map(([key, child]) =>
        inValue ? [mask(key), copy(child, true)] : [key, NAMES.has(key) ? child : copy(child, VALUES.has(key))],
      ),
    );
  }
  return copy(whole, false) as Value;
}

/** An implementation may echo a secret. That is judged as it came, and hidden here, on its way to a report. */
export function maskResult(result: UnitResult, unit: Unit, contract: Contract, target: TargetOptions): UnitResult {
  if ("together" in unit) {
    const each = result.each?.map((one, i) => maskResult(one, { written: unit.together[i] as Case }, contract, target));
    return { ...result, each };
  }
  if (result.findings.length === 0 && result.undecided === undefined) return result;
  const secrets = secretsOf(target);
  const mask = createMask(secrets);
  // A repro must still replay and a signature still match, so they keep what the contract or the case itself says.
  const own = contract.code + jsonText("written" in unit ? unit.written : unit.batch.world);
  const maskForeign = createMask(secrets.filter((secret) => !own.includes(secret)));
  const findings = result.findings.map((finding) => ({
    ...finding,
    failure: { ...masked(finding.failure, mask), signature: maskForeign(finding.failure.signature) },
    repro: masked(finding.repro, maskForeign),
    history: masked(finding.history, mask),
  }));
  return { ...result, findings, undecided: result.undecided && mask(result.undecided) };
}

/** Masks an error in place, so that it keeps its class. */
export function maskError(error: unknown, target: TargetOptions): never {
  if (error instanceof Error) {
    const mask = createMask(secretsOf(target));
    [error.message, error.stack] = [mask(error.message), mask(error.stack ?? "")];
  }
  throw error;
}
