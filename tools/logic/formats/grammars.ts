// The formats that a regular expression decides, as their RFCs define them.
import { fullFormats } from "ajv-formats/dist/formats.js";

export const stock = (name: keyof typeof fullFormats): RegExp => fullFormats[name] as RegExp;
const unanchored = ({ source }: RegExp): string => `(?:${source.slice(1, -1)})`;
const IPV4 = unanchored(stock("ipv4"));
const IPV6 = unanchored(stock("ipv6"));
const NOT_ASCII = String.raw`\u0080-\uffff`;

// RFC 3987 in UTF-16 units, since with the `u` flag a long text would overflow the stack.
/** No controls, marks of direction or noncharacters. */
const IRI_LETTERS = String.raw`\u00a0-\u200d\u2010-\u2029\u202f-\ufdcf\ufdf0-\uffef`;
const LONE_SURROGATE = String.raw`[\ud800-\udbff](?![\udc00-\udfff])|(?<![\ud800-\udbff])[\udc00-\udfff]`;
const LAST_OF_PLANE = Array.from({ length: 16 }, (_, plane) => `\\u${(0xd83f + 0x40 * plane).toString(16)}`).join("");
const NO_BAD_PAIR = String.raw`(?![^]*(?:${LONE_SURROGATE}|[${LAST_OF_PLANE}][\udffe\udfff]|[\udb40-\udb43]))`;
const PRIVATE_ONLY_IN_QUERY = String.raw`(?!(?:[^?#]*|[^#]*#[^]*)[\ue000-\uf8ff\udb80-\udbff])`;

/** RFC 3986, and with `letters` beyond ASCII, RFC 3987. */
function uri(letters: string, relative: boolean): RegExp {
  const one = (extra: string): string => String.raw`[\w${letters}.~!$&'()*+,;=%${extra}-]`;
  const host = String.raw`(?:\[(?:${IPV6}|v[\da-f]+\.[\w.~!$&'()*+,;=:-]+)\]|${one("")}*)`;
  const path = `${one(":@/")}*`;
  const hierarchy = String.raw`(?://(?:${one(":")}*@)?${host}(?::\d*)?(?:/${path})?|(?!//)${path})`;
  const scheme = String.raw`[a-z][a-z\d+.-]*:`;
  const start = relative ? `(?:${scheme}|(?![^/?#]*:))` : scheme;
  // Escapes are checked apart: a loop over alternatives would overflow the stack on a long data: URI.
  const soundEscapes = String.raw`(?![^]*%(?![\da-f]{2}))`;
  const sound = letters === "" ? soundEscapes : soundEscapes + NO_BAD_PAIR + PRIVATE_ONLY_IN_QUERY;
  return RegExp(String.raw`^${sound}${start}${hierarchy}(?:\?${one(":@/?")}*)?(?:#${one(":@/?")}*)?$`, "i");
}

/** RFC 5321, and with `letters` beyond ASCII, RFC 6531. */
function email(letters: string): RegExp {
  const atom = String.raw`[\w${letters}!#$%&'*+/=?^\x60{|}~-]+`;
  const local = String.raw`(?:${atom}(?:\.${atom})*|"(?:[ !#-\[\]-~${letters}]|\\[ -~])*")`;
  const label = String.raw`(?!-)[a-z\d${letters}-]+(?<!-)`;
  return RegExp(String.raw`^${local}@(?:${label}(?:\.${label})*|\[(?:${IPV4}|IPv6:${IPV6})\])$`, "i");
}

/** RFC 3339, appendix A: no unit between the first and the last may be left out. */
const CLOCK = String.raw`T(?:\d+H(?:\d+M(?:\d+S)?)?|\d+M(?:\d+S)?|\d+S)`;
export const DURATION: RegExp = RegExp(
  String.raw`^P(?:(?:\d+Y(?:\d+M(?:\d+D)?)?|\d+M(?:\d+D)?|\d+D)(?:${CLOCK})?|${CLOCK}|\d+W)$`,
);

/** RFC 6570. */
const VARIABLE = String.raw`(?:\w|%[\da-f]{2})(?:\.?(?:\w|%[\da-f]{2}))*(?::[1-9]\d{0,3}|\*)?`;
const EXPRESSION = String.raw`\{[+#./;?&=,!@|]?${VARIABLE}(?:,${VARIABLE})*\}`;
export const URI_TEMPLATE: RegExp = RegExp(
  String.raw`^(?:[^\x00- "%<>\\^\x60{|}\x7f-\x9f]|%[\da-f]{2}|${EXPRESSION})*$`,
  "i",
);

/** As 2020-12 has it, where `0+1/a` starts from the next item of a list. */
export const RELATIVE_POINTER: RegExp = /^(?![^]*~(?![01]))(?:0|[1-9]\d*)(?:[+-](?:0|[1-9]\d*))?(?:#|\/[^]*)?$/;

/** Written out in full, which runs faster than counted repeats. */
export const UUID: RegExp = RegExp(`^${[8, 4, 4, 4, 12].map((digits) => "[0-9a-fA-F]".repeat(digits)).join("-")}$`);

export const EMAIL: RegExp = email("");
export const IDN_EMAIL: RegExp = email(NOT_ASCII);
export const URI: RegExp = uri("", false);
export const URI_REFERENCE: RegExp = uri("", true);
export const IRI: RegExp = uri(IRI_LETTERS, false);
export const IRI_REFERENCE: RegExp = uri(IRI_LETTERS, true);
