import { spellingsOf } from "../../logic/formats.js";
import { remembered } from "../../json/memo.js";
import { compileBundle } from "../../codegen/validators/compile.js";
import { FORMAT_TESTS } from "../../codegen/validators/formats.js";
import type { Format } from "../../schema/keywords.js";

const tests = new Map<string, (value: unknown) => boolean>();

export function hasFormat(format: string, text: string): boolean {
  const compiled = (): ((value: unknown) => boolean) =>
    compileBundle({ definitions: { Format: { format } }, exported: [] }).is("Format");
  return remembered(tests, format, compiled)(text);
}

/** Every string that matches `inner` has the format, and every string of the format matches `outer`. */
export interface Bounds {
  inner: string;
  outer: string;
}

const whole = (body: string): string => `^(?:${body})$`;
const sourceOf = (format: Format): string => (FORMAT_TESTS[format] as RegExp).source;

const DAY = String.raw`(?:0[1-9]|1[0-2])-(?:0[1-9]|1\d|2[0-8])|(?:0[13-9]|1[0-2])-(?:29|30)|(?:0[13578]|1[02])-31`;
const FOURTH = "(?:0[48]|[2468][048]|[13579][26])";
const DATE = String.raw`(?:\d{4}-(?:${DAY})|(?:\d\d${FOURTH}|(?:00|${FOURTH})00)-02-29)`;
const MINUTE = String.raw`(?:[01]\d|2[0-3]):[0-5]\d`;
const timeWith = (second: string): string => String.raw`${MINUTE}:(?:${second})(?:\.\d+)?(?:[Zz]|[+-]${MINUTE})`;
const [PLAIN_TIME, LEAP_TIME] = [timeWith("[0-5]\\d"), timeWith("[0-5]\\d|60")];
const SCHEME = String.raw`[a-zA-Z][a-zA-Z\d+.-]*:`;
const IN_URI = String.raw`\w.~!$&'()*+,;=%:@/?#\[\]\-`;
const BEYOND_ASCII = String.raw`\u0080-\u{10ffff}`;
const LABEL = String.raw`[a-zA-Z\d](?:[a-zA-Z\d-]*[a-zA-Z\d])?`;

const EXACT: Partial<Record<string, string>> = {
  date: whole(DATE),
  duration: sourceOf("duration"),
  ipv4: sourceOf("ipv4"),
  ipv6: sourceOf("ipv6").replaceAll("a-f", "a-fA-F"),
  uuid: sourceOf("uuid"),
  "json-pointer": sourceOf("json-pointer"),
  "relative-json-pointer": sourceOf("relative-json-pointer"),
};

const INNER: Partial<Record<string, string>> = {
  time: whole(PLAIN_TIME),
  "date-time": whole(`${DATE}[Tt]${PLAIN_TIME}`),
};

const OUTER: Partial<Record<string, string>> = {
  time: whole(LEAP_TIME),
  "date-time": whole(`${DATE}[Tt]${LEAP_TIME}`),
  email: whole(String.raw`(?:[!#-'*+\--9=?A-Z^-~]+|"[ -~]*")@(?:${LABEL}(?:\.${LABEL})*|\[[\w:.]+\])`),
  "idn-email": whole("[^]+@[^@]+"),
  hostname: whole(String.raw`(?=.{1,253}$)${LABEL}(?:\.${LABEL})*`),
  "idn-hostname": whole(String.raw`[\w.${BEYOND_ASCII}-]+`),

  uri: whole(`${SCHEME}[${IN_URI}]*`),
  "uri-reference": whole(`[${IN_URI}]*`),
  iri: whole(`${SCHEME}[${IN_URI}${BEYOND_ASCII}]*`),
  "iri-reference": whole(`[${IN_URI}${BEYOND_ASCII}]*`),
};

export function boundsOf(format: string): Bounds {
  return {
    inner: EXACT[format] ?? INNER[format] ?? spellingsOf(format)!.agreed,
    outer: EXACT[format] ?? OUTER[format] ?? "",
  };
}

const WIDER: Partial<Record<string, string[]>> = {
  email: ["idn-email"],
  uri: ["uri-reference", "iri", "iri-reference"],
  "uri-reference": ["iri-reference"],
  iri: ["iri-reference"],
  uuid: ["uri-reference", "iri-reference", "hostname"],
  hostname: ["uri-reference", "iri-reference"],
};

export function isWithin(format: string, other: string): boolean {
  return WIDER[format]?.includes(other) ?? false;
}
