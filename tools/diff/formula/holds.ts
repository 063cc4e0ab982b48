import { comparable, isNumber } from "../../json/number.js";
import { scalarKey } from "../../logic/equality.js";
import { multipleVerdict } from "../../logic/decimal.js";
import { formatVerdict } from "../../logic/formats/verdict.js";
import { kindOf } from "../../logic/kinds.js";
import { regExpOf } from "../../logic/regex/compiled.js";
import { DISPUTED_VALID, INVALID, VALID, type Verdict } from "../../logic/verdict.js";
import { codePoints, firstRepeat } from "../../codegen/validators/runtime/checks.js";
import { isObject, type Json } from "../../json/value.js";
import { hasFormat } from "./formats.js";
import type { Formula, FormulaScalar } from "./formula.js";

/** Whether the value is in the set, or with `isContrary`, for a validator that differs from ours wherever some do. */
export function holds(formula: Formula, value: Json, isContrary = false): boolean {
  switch (formula.op) {
    case "kinds":
      return (kindOf(value) & formula.kinds) !== 0;
    case "in":
      return formula.values.has(scalarKey(value) as FormulaScalar);
    case "above":
      return (
        isNumber(value) && (formula.orEqual ? comparable(value) >= formula.bound : comparable(value) > formula.bound)
      );
    case "multiple":
      return isNumber(value) && isHeld(multipleVerdict(value, formula.step), isContrary);
    case "size":
      return kindOf(value) === formula.kind && lengthOf(value) >= formula.least;
    case "pattern":
      return typeof value === "string" && regExpOf(formula.pattern).test(value);
    case "format":
      return (
        typeof value === "string" &&
        hasFormat(formula.format, value) !== (isContrary && isDisputed(formatVerdict(formula.format, value)))
      );
    case "at":
      return (
        isObject(value) && Object.hasOwn(value, formula.key) && holds(formula.member, value[formula.key]!, isContrary)
      );
    case "some":
      return (
        isObject(value) &&
        Object.keys(value).some(
          (key) => holds(formula.name, key, isContrary) && holds(formula.member, value[key]!, isContrary),
        )
      );
    case "item":
      return (
        Array.isArray(value) && formula.index < value.length && holds(formula.member, value[formula.index]!, isContrary)
      );
    case "count": {
      if (!Array.isArray(value)) return false;
      let left = formula.least;
      return value.some((it, index) => index >= formula.from && holds(formula.member, it, isContrary) && --left === 0);
    }
    case "repeats":
      return Array.isArray(value) && firstRepeat(value) >= 0;
    case "and":
      return formula.parts.every((part) => holds(part, value, isContrary));
    case "one":
      return formula.parts.filter((part) => holds(part, value, isContrary)).length === 1;
    case "not":
      return !holds(formula.of, value, isContrary);
    case "ref":
      return holds(formula.target, value, isContrary);
  }
}

function isHeld(verdict: Verdict, isContrary: boolean): boolean {
  return verdict >= DISPUTED_VALID !== (isContrary && isDisputed(verdict));
}

export function isDisputed(verdict: Verdict): boolean {
  return verdict !== VALID && verdict !== INVALID;
}

function lengthOf(value: Json): number {
  if (typeof value === "string") return codePoints(value);
  return Array.isArray(value) ? value.length : Object.keys(value as object).length;
}
