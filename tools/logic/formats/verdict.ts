import { fullFormats } from "ajv-formats/dist/formats.js";
import { isNumber } from "../../json/number.js";
import { INTEGER, kindOf } from "../kinds.js";
import { regExpOf } from "../regex/compiled.js";
import { disputably, INVALID, VALID, type Verdict } from "../verdict.js";
import { INTEGER_FORMATS, stringFormat } from "./table.js";

function ajvAccepts(format: string, text: string): boolean {
  const entry = (fullFormats as Record<string, unknown>)[format];
  const test = (entry as { validate?: unknown } | undefined)?.validate ?? entry;
  return test instanceof RegExp ? test.test(text) : typeof test === "function" && test(text) === true;
}

export function formatVerdict(format: string, value: unknown): Verdict {
  const range = INTEGER_FORMATS.get(format);
  if (range && isNumber(value))
    return kindOf(value) === INTEGER && value >= range[0] && value <= range[1] ? VALID : disputably(false);
  const spellings = stringFormat(format);
  if (!spellings || typeof value !== "string" || regExpOf(spellings.agreed).test(value)) return VALID;
  if (spellings.rare !== undefined && regExpOf(spellings.rare).test(value)) return VALID;
  if (ajvAccepts(format, value)) return disputably(true);
  return regExpOf(spellings.tolerated ?? "").test(value) ? disputably(false) : INVALID;
}
