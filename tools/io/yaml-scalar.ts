import { fromBigInt, numberIn } from "../json/number.js";

/** What plain text stands for in YAML 1.2's core schema. NaN for `.inf` and `.nan`, which JSON lacks. */
function plainValue(text: string): unknown {
  if (/^(?:~|null|Null|NULL|)$/.test(text)) return null;
  if (/^(?:true|True|TRUE|false|False|FALSE)$/.test(text)) return /^t/i.test(text);
  if (/^[-+]?(?:\.\d+|\d+(?:\.\d*)?)(?:[eE][-+]?\d+)?$/.test(text)) return numberIn(text);
  if (/^0(?:o[0-7]+|x[\da-fA-F]+)$/.test(text)) return Number.isFinite(Number(text)) ? fromBigInt(BigInt(text)) : NaN;
  return /^(?:[-+]?\.(?:inf|Inf|INF)|\.(?:nan|NaN|NAN))$/.test(text) ? NaN : text;
}

const FITS = new Map<string, (value: unknown) => boolean>([
  ["null", (value) => value === null],
  ["bool", (value) => typeof value === "boolean"],
  ["int", (value) => typeof value === "bigint" || Number.isInteger(value)],
  ["float", (value) => typeof value === "bigint" || typeof value === "number"],
]);

/**
 * A scalar's value, or undefined if it is not what its tag says. Bytes and times stay text, as in JSON, and a tag of
 * another program, such as `!Ref`, changes nothing.
 */
export function scalarValue(text: string, isPlain: boolean, tag: string): unknown {
  if (tag === "") return isPlain ? plainValue(text) : text;
  const name = /^!(?:!|<tag:yaml\.org,2002:)(\w+)>?$/.exec(tag)?.[1] ?? "";
  if (tag === "!" || ["str", "binary", "timestamp"].includes(name)) return text;
  const fits = FITS.get(name);
  if (!fits) return isPlain ? plainValue(text) : text;
  return fits(plainValue(text)) ? plainValue(text) : undefined;
}
