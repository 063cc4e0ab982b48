import type { JsonNumber } from "../../json/number.js";
import type { Format } from "../../schema/keywords.js";
import * as grammars from "./grammars.js";
import * as spellings from "./spellings.js";
import type { Spellings } from "./spellings.js";

/** All that is known of one format of strings. Its patterns are of the whole string. */
interface StringFormat extends Spellings {
  /** What validators run: a regular expression, or the name of a function in their runtime. */
  test?: RegExp | string;
  /** For proofs: every string that matches has the format. Without it, `agreed`. */
  inner?: string;
  /** For proofs: every string of the format matches. Without it, any string. */
  outer?: string;
  /** The formats that hold every string of this one. */
  within?: Format[];
}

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

const exactly = (pattern: string): Pick<StringFormat, "inner" | "outer"> => ({ inner: pattern, outer: pattern });
const decidedBy = (test: RegExp): Partial<StringFormat> => ({ test, ...exactly(test.source) });

const ASSERTED: Record<Format, StringFormat> = {
  date: { ...spellings.date, test: "isDate", ...exactly(DATE) },
  time: { ...spellings.time, test: "isTime", inner: PLAIN_TIME, outer: LEAP_TIME },
  "date-time": {
    ...spellings.dateTime,
    test: "isDateTime",
    inner: `${DATE}[Tt]${PLAIN_TIME}`,
    outer: `${DATE}[Tt]${LEAP_TIME}`,
  },
  duration: { ...spellings.duration, ...decidedBy(grammars.DURATION) },
  email: {
    ...spellings.email,
    test: grammars.EMAIL,
    outer: String.raw`(?:[!#-'*+\--9=?A-Z^-~]+|"[ -~]*")@(?:${LABEL}(?:\.${LABEL})*|\[[\w:.]+\])`,
    within: ["idn-email"],
  },
  "idn-email": { ...spellings.email, test: grammars.IDN_EMAIL, outer: "[^]+@[^@]+" },
  hostname: {
    ...spellings.hostname,
    test: "isHostname",
    outer: String.raw`(?=.{1,253}$)${LABEL}(?:\.${LABEL})*`,
    within: ["uri-reference", "iri-reference"],
  },
  "idn-hostname": { ...spellings.hostname, test: "isIdnHostname", outer: String.raw`[\w.${BEYOND_ASCII}-]+` },
  ipv4: { ...spellings.ipv4, ...decidedBy(grammars.stock("ipv4")) },
  ipv6: {
    ...spellings.ipv6,
    test: grammars.stock("ipv6"),
    ...exactly(grammars.stock("ipv6").source.replaceAll("a-f", "a-fA-F")),
  },
  uri: {
    ...spellings.uri,
    test: grammars.URI,
    outer: `${SCHEME}[${IN_URI}]*`,
    within: ["uri-reference", "iri", "iri-reference"],
  },
  "uri-reference": {
    ...spellings.reference,
    test: grammars.URI_REFERENCE,
    outer: `[${IN_URI}]*`,
    within: ["iri-reference"],
  },
  iri: {
    ...spellings.uri,
    test: grammars.IRI,
    outer: `${SCHEME}[${IN_URI}${BEYOND_ASCII}]*`,
    within: ["iri-reference"],
  },
  "iri-reference": { ...spellings.reference, test: grammars.IRI_REFERENCE, outer: `[${IN_URI}${BEYOND_ASCII}]*` },
  "uri-template": { ...spellings.uriTemplate, test: grammars.URI_TEMPLATE },
  uuid: { ...spellings.uuid, ...decidedBy(grammars.UUID), within: ["uri-reference", "iri-reference", "hostname"] },
  "json-pointer": { ...spellings.jsonPointer, ...decidedBy(grammars.stock("json-pointer")) },
  "relative-json-pointer": { ...spellings.relativeJsonPointer, ...decidedBy(grammars.RELATIVE_POINTER) },
  regex: { ...spellings.regex, test: "isRegex" },
};

/** Annotations here. Other validators assert them, so samples honour them. */
const UNASSERTED: Record<string, StringFormat> = {
  "iso-time": spellings.time,
  "iso-date-time": spellings.dateTime,
  url: spellings.url,
  "json-pointer-uri-fragment": spellings.jsonPointerUriFragment,
  byte: spellings.byte,
};

function anchored({ test, within, ...patterns }: StringFormat): StringFormat {
  const whole = Object.entries(patterns).map(([name, body]) => [name, `^(?:${body})$`]);
  return { ...Object.fromEntries(whole), test, within };
}

const STRING_FORMATS = new Map(
  Object.entries({ ...ASSERTED, ...UNASSERTED }).map(([name, it]) => [name, anchored(it)]),
);

export function stringFormat(name: string): StringFormat | undefined {
  return STRING_FORMATS.get(name);
}

/** The formats that hold a number to the integers of a range. */
export const INTEGER_FORMATS = new Map<string | undefined, readonly [JsonNumber, JsonNumber]>([
  ["int32", [-(2 ** 31), 2 ** 31 - 1]],
  ["uint8", [0, 2 ** 8 - 1]],
  ["uint16", [0, 2 ** 16 - 1]],
  ["uint32", [0, 2 ** 32 - 1]],
  ["uint64", [0, 2n ** 64n - 1n]],
  ["int64", [-(2n ** 63n), 2n ** 63n - 1n]],
]);
