import { kindOf } from "../../arbitrary/logic/kinds.js";
import { regExpOf } from "../../arbitrary/logic/memo.js";
import { codePoints, firstRepeat, isMultiple } from "../../codegen/validators/runtime/checks.js";
import { isObject, type Json } from "../../json/value.js";
import { hasFormat } from "./formats.js";
import type { Formula, Scalar } from "./formula.js";

/** Whether the value is in the set. */
export function holds(formula: Formula, value: Json): boolean {
  switch (formula.op) {
    case "kinds":
      return (kindOf(value) & formula.kinds) !== 0;
    case "in":
      return formula.values.has(value as Scalar);
    case "above":
      return typeof value === "number" && (formula.orEqual ? value >= formula.bound : value > formula.bound);
    case "multiple":
      return typeof value === "number" && isMultiple(value, formula.step);
    case "size":
      return kindOf(value) === formula.kind && lengthOf(value) >= formula.least;
    case "pattern":
      return typeof value === "string" && regExpOf(formula.pattern).test(value);
    case "format":
      return typeof value === "string" && hasFormat(formula.format, value);
    case "at":
      return isObject(value) && Object.hasOwn(value, formula.key) && holds(formula.member, value[formula.key]!);
    case "some":
      return (
        isObject(value) &&
        Object.keys(value).some((key) => holds(formula.name, key) && holds(formula.member, value[key]!))
      );
    case "item":
      return Array.isArray(value) && formula.index < value.length && holds(formula.member, value[formula.index]!);
    case "count": {
      if (!Array.isArray(value)) return false;
      let left = formula.least;
      return value.some((it, index) => index >= formula.from && holds(formula.member, it) && --left === 0);
    }
    case "repeats":
      return Array.isArray(value) && firstRepeat(value) >= 0;
    case "and":
      return formula.parts.every((part) => holds(part, value));
    case "one":
      return formula.parts.filter((part) => holds(part, value)).length === 1;
    case "not":
      return !holds(formula.of, value);
    case "ref":
      return holds(formula.target, value);
  }
}

function lengthOf(value: Json): number {
  if (typeof value === "string") return codePoints(value);
  return Array.isArray(value) ? value.length : Object.keys(value as object).length;
}
