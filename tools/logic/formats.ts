import { fullFormats } from "ajv-formats/dist/formats.js";
import { isNumber, type JsonNumber } from "../json/number.js";
import { INTEGER, kindOf } from "./kinds.js";
import { regExpOf } from "./regex/compiled.js";
import { disputably, INVALID, VALID, type Verdict } from "./verdict.js";

/** A string format as patterns of the whole string. */
interface Spellings {
  /** What a sample looks like when nothing else constrains it. Hosts are reserved ones, so none can be reached. */
  usual?: string;
  /** What every validator accepts. */
  agreed: string;
  /** More that they all accept, drawn only when a pattern leaves nothing else. */
  rare?: string;
  /** What a lenient validator may accept. Without it, any string. */
  tolerated?: string;
}

const WORD = "[a-z][a-z0-9]{1,7}";
const HEX = "[0-9a-f]";
const DAY = "(?:(?:0[1-9]|1[0-2])-(?:0[1-9]|1\\d|2[0-8])|(?:0[13-9]|1[0-2])-(?:29|30)|(?:0[13578]|1[02])-31)";
const USUAL_DATE = `(?:20[0-3]\\d-${DAY}|20(?:00|24)-02-29)`;
const DATE = `(?:[1-9]\\d{3}-${DAY}|[1-9]\\d(?:0[48]|[2468][048]|[13579][26])-02-29|2000-02-29)`;
const CLOCK = "(?:[01]\\d|2[0-3]):[0-5]\\d:[0-5]\\d";
const ZONE = "(?:Z|\\+00:00|[+-](?:0[1-9]|1[0-2]):[03]0)";
const USUAL_TIME = `${CLOCK}(?:\\.\\d{3}|\\.\\d{6})?${ZONE}`;
const TIME = `${CLOCK}(?:\\.\\d{1,9})?${ZONE}`;
const LOOSE_DATE = "\\d{4}-(?:0?\\d|1[0-2])-(?:[0-2]?\\d|3[01])";
const LOOSE_TIME = "(?:[01]?\\d|2[0-4]):[0-5]\\d(?::(?:[0-5]\\d|60)(?:[.,]\\d*)?)?(?:[Zz]|[+-]\\d\\d(?::?\\d\\d)?)";
const LABEL = "[A-Za-z0-9]{1,20}(?:-[A-Za-z0-9]{1,20}){0,2}";
const DOMAIN = `(?:${LABEL}\\.){1,3}[A-Za-z]{2,12}`;
const USUAL_HOST = `(?:${WORD}\\.)?example\\.(?:com|org)`;
const OCTET = "(?:25[0-5]|2[0-4]\\d|1\\d\\d|[1-9]?\\d)";
const TAIL = "(?:/[\\w.~@:+-]*)*(?:\\?[\\w.~=&+-]+)?(?:#[\\w.~/-]*)?";
const USUAL_URL = `https://${USUAL_HOST}(?:/${WORD}){0,2}`;
const URI = `[a-z][a-z0-9]*:(?://${LABEL}(?:\\.${LABEL})*(?::[1-9]\\d{1,3})?|///\\w+|\\w[\\w.:@-]*)${TAIL}`;
const ESCAPED = "(?:[\\w.~!$&()*+,;=:@-]|%[0-9A-F]{2})";
const RARE_TAIL = `(?:/${ESCAPED}*)*(?:\\?(?:${ESCAPED}|/)*)?(?:#(?:${ESCAPED}|/)*)?`;
const AUTHORITY = `//(?:[\\w.-]+(?::[\\w.-]+)?@)?${LABEL}(?:\\.${LABEL})*(?::[1-5]?\\d{1,4})?`;
const RARE_URI = `[a-z][a-z0-9+.-]*:(?:${AUTHORITY}|/?${ESCAPED}+)${RARE_TAIL}`;
const RARE_TIME = `${CLOCK}(?:\\.\\d{1,9})?[+-](?:0[1-9]|1[0-4]):(?:00|30|45)`;
const SPAN = "T(?:\\d{1,6}H(?:\\d{1,6}M(?:\\d{1,6}S)?)?|\\d{1,6}M(?:\\d{1,6}S)?|\\d{1,6}S)";
const POINTER = "(?:/(?:[\\w.-]|~[01])*)*";

const email: Spellings = {
  usual: `${WORD}(?:[.+]${WORD})?@example\\.(?:com|org)`,
  agreed: `[\\w+-]{1,30}(?:\\.[\\w+-]{1,30})?@${DOMAIN}`,
  rare: `[\\w+-]{1,15}(?:\\.[\\w+-]{1,15}){2,3}@${DOMAIN}`,
  tolerated: ".*@.*",
};
const hostname: Spellings = { usual: USUAL_HOST, agreed: `${LABEL}(?:\\.${LABEL}){0,3}`, tolerated: "[^ !]*" };
const uri: Spellings = { usual: USUAL_URL, agreed: URI, rare: RARE_URI, tolerated: ".*:.*" };
const reference: Spellings = {
  usual: `${USUAL_URL}|(?:/${WORD}){1,3}`,
  agreed: `${URI}|(?!//)[\\w.-]*${TAIL}`,
  rare: `${RARE_URI}|(?!//)[\\w.-]*${RARE_TAIL}`,
};
const time: Spellings = { usual: USUAL_TIME, agreed: TIME, rare: RARE_TIME, tolerated: `${LOOSE_TIME}?` };
const dateTime: Spellings = {
  usual: `${USUAL_DATE}T${USUAL_TIME}`,
  agreed: `${DATE}T${TIME}`,
  rare: `${DATE}T${RARE_TIME}`,
  tolerated: `${LOOSE_DATE}[Tt\\s]${LOOSE_TIME}`,
};

const SPELLINGS = new Map<string, Spellings>(
  Object.entries({
    date: { usual: USUAL_DATE, agreed: DATE, tolerated: `${LOOSE_DATE}|\\d{8}` },
    time,
    "iso-time": time,
    "date-time": dateTime,
    "iso-date-time": dateTime,
    duration: {
      agreed: "P(?:\\d{1,2}[YMWD]|(?:\\d{1,2}D)?T(?:\\d{1,2}[HMS]|\\d{1,2}H\\d{1,2}M))",
      rare: `P(?:(?:\\d{1,4}Y(?:\\d{1,4}M(?:\\d{1,4}D)?)?|\\d{1,4}M(?:\\d{1,4}D)?|\\d{1,4}D)(?:${SPAN})?|${SPAN})`,
      tolerated: "[+-]?[Pp][\\d.,+YMWDTHSymwdths:-]*",
    },
    uuid: {
      usual: `${HEX}{8}-${HEX}{4}-4${HEX}{3}-[89ab]${HEX}{3}-${HEX}{12}`,
      agreed: "[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}",
      tolerated: "(?:urn:uuid:)?\\{?(?:-*[0-9a-fA-Fx_+ ]){32}-*\\}?",
    },
    email,
    "idn-email": email,
    hostname,
    "idn-hostname": hostname,
    ipv4: { agreed: `${OCTET}(?:\\.${OCTET}){3}`, tolerated: `0*${OCTET}(?:\\.0*${OCTET}){3}` },
    ipv6: {
      usual: `2001:db8(?:(?::${HEX}{4}){6}|::${HEX}{1,4})`,
      agreed: `${HEX}{1,4}(?::${HEX}{1,4}){7}|(?:${HEX}{1,4}(?::${HEX}{1,4}){0,2})?::${HEX}{1,4}`,
      rare: `(?:${HEX}{1,4}(?::${HEX}{1,4}){0,2})?::(?:${HEX}{1,4}(?::${HEX}{1,4}){0,2})?`,
      tolerated: "[0-9a-fA-F:.]+(?:%.*)?",
    },
    uri,
    iri: uri,
    url: { usual: USUAL_URL, agreed: `https?://(?:[a-z]{1,20}\\.){1,3}[a-z]{2,6}(?:/${TAIL})?`, tolerated: ".*:.*" },
    "uri-reference": reference,
    "iri-reference": reference,
    "uri-template": { usual: `(?:/${WORD}|/\\{${WORD}\\}){1,3}`, agreed: "(?:[\\w/:.-]|\\{[a-z]+\\})*" },
    "json-pointer": {
      usual: `(?:/${WORD}){0,3}`,
      agreed: POINTER,
      rare: "(?:/(?:[ -.0-}]|~[01])*)*",
      tolerated: "(?:/.*)?",
    },
    "json-pointer-uri-fragment": { agreed: `#${POINTER}`, tolerated: "#.*" },
    "relative-json-pointer": { agreed: `(?:0|[1-9]\\d?)(?:#|${POINTER})`, tolerated: "[\\d+-].*" },
    regex: { agreed: "\\^?(?:(?:[a-z.]|\\[a-z\\])[*+?]?)+\\$?", tolerated: "(?![a-z]*\\($).*" },
    byte: { agreed: "(?:[A-Za-z0-9+/]{4})*(?:[A-Za-z0-9+/][AQgw]==)?", tolerated: "[\\w+/=\\s-]*" },
  }).map(([name, spellings]) => [
    name,
    Object.fromEntries(Object.entries(spellings).map(([level, body]) => [level, `^(?:${body})$`])) as typeof spellings,
  ]),
);

export function spellingsOf(format: string): Spellings | undefined {
  return SPELLINGS.get(format);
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

function ajvAccepts(format: string, text: string): boolean {
  const entry = (fullFormats as Record<string, unknown>)[format];
  const test = (entry as { validate?: unknown } | undefined)?.validate ?? entry;
  return test instanceof RegExp ? test.test(text) : typeof test === "function" && test(text) === true;
}

export function formatVerdict(format: string, value: unknown): Verdict {
  const range = INTEGER_FORMATS.get(format);
  if (range && isNumber(value))
    return kindOf(value) === INTEGER && value >= range[0] && value <= range[1] ? VALID : disputably(false);
  const spellings = SPELLINGS.get(format);
  if (!spellings || typeof value !== "string" || regExpOf(spellings.agreed).test(value)) return VALID;
  if (spellings.rare !== undefined && regExpOf(spellings.rare).test(value)) return VALID;
  if (ajvAccepts(format, value)) return disputably(true);
  return regExpOf(spellings.tolerated ?? "").test(value) ? disputably(false) : INVALID;
}
