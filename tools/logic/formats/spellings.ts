/** A string format as patterns that the whole string must match. */
export interface Spellings {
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

export const email: Spellings = {
  usual: `${WORD}(?:[.+]${WORD})?@example\\.(?:com|org)`,
  agreed: `[\\w+-]{1,30}(?:\\.[\\w+-]{1,30})?@${DOMAIN}`,
  rare: `[\\w+-]{1,15}(?:\\.[\\w+-]{1,15}){2,3}@${DOMAIN}`,
  tolerated: ".*@.*",
};
export const hostname: Spellings = { usual: USUAL_HOST, agreed: `${LABEL}(?:\\.${LABEL}){0,3}`, tolerated: "[^ !]*" };
export const uri: Spellings = { usual: USUAL_URL, agreed: URI, rare: RARE_URI, tolerated: ".*:.*" };
export const reference: Spellings = {
  usual: `${USUAL_URL}|(?:/${WORD}){1,3}`,
  agreed: `${URI}|(?!//)[\\w.-]*${TAIL}`,
  rare: `${RARE_URI}|(?!//)[\\w.-]*${RARE_TAIL}`,
};
export const time: Spellings = { usual: USUAL_TIME, agreed: TIME, rare: RARE_TIME, tolerated: `${LOOSE_TIME}?` };
export const dateTime: Spellings = {
  usual: `${USUAL_DATE}T${USUAL_TIME}`,
  agreed: `${DATE}T${TIME}`,
  rare: `${DATE}T${RARE_TIME}`,
  tolerated: `${LOOSE_DATE}[Tt\\s]${LOOSE_TIME}`,
};

export const date: Spellings = { usual: USUAL_DATE, agreed: DATE, tolerated: `${LOOSE_DATE}|\\d{8}` };
export const duration: Spellings = {
  agreed: "P(?:\\d{1,2}[YMWD]|(?:\\d{1,2}D)?T(?:\\d{1,2}[HMS]|\\d{1,2}H\\d{1,2}M))",
  rare: `P(?:(?:\\d{1,4}Y(?:\\d{1,4}M(?:\\d{1,4}D)?)?|\\d{1,4}M(?:\\d{1,4}D)?|\\d{1,4}D)(?:${SPAN})?|${SPAN})`,
  tolerated: "[+-]?[Pp][\\d.,+YMWDTHSymwdths:-]*",
};
export const uuid: Spellings = {
  usual: `${HEX}{8}-${HEX}{4}-4${HEX}{3}-[89ab]${HEX}{3}-${HEX}{12}`,
  agreed: "[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}",
  tolerated: "(?:urn:uuid:)?\\{?(?:-*[0-9a-fA-Fx_+ ]){32}-*\\}?",
};
export const ipv4: Spellings = { agreed: `${OCTET}(?:\\.${OCTET}){3}`, tolerated: `0*${OCTET}(?:\\.0*${OCTET}){3}` };
export const ipv6: Spellings = {
  usual: `2001:db8(?:(?::${HEX}{4}){6}|::${HEX}{1,4})`,
  agreed: `${HEX}{1,4}(?::${HEX}{1,4}){7}|(?:${HEX}{1,4}(?::${HEX}{1,4}){0,2})?::${HEX}{1,4}`,
  rare: `(?:${HEX}{1,4}(?::${HEX}{1,4}){0,2})?::(?:${HEX}{1,4}(?::${HEX}{1,4}){0,2})?`,
  tolerated: "[0-9a-fA-F:.]+(?:%.*)?",
};
export const url: Spellings = {
  usual: USUAL_URL,
  agreed: `https?://(?:[a-z]{1,20}\\.){1,3}[a-z]{2,6}(?:/${TAIL})?`,
  tolerated: ".*:.*",
};
export const uriTemplate: Spellings = {
  usual: `(?:/${WORD}|/\\{${WORD}\\}){1,3}`,
  agreed: "(?:[\\w/:.-]|\\{[a-z]+\\})*",
};
export const jsonPointer: Spellings = {
  usual: `(?:/${WORD}){0,3}`,
  agreed: POINTER,
  rare: "(?:/(?:[ -.0-}]|~[01])*)*",
  tolerated: "(?:/.*)?",
};
export const jsonPointerUriFragment: Spellings = { agreed: `#${POINTER}`, tolerated: "#.*" };
export const relativeJsonPointer: Spellings = { agreed: `(?:0|[1-9]\\d?)(?:#|${POINTER})`, tolerated: "[\\d+-].*" };
export const regex: Spellings = { agreed: "\\^?(?:(?:[a-z.]|\\[a-z\\])[*+?]?)+\\$?", tolerated: "(?![a-z]*\\($).*" };
export const byte: Spellings = {
  agreed: "(?:[A-Za-z0-9+/]{4})*(?:[A-Za-z0-9+/][AQgw]==)?",
  tolerated: "[\\w+/=\\s-]*",
};
