// The formats that a regular expression cannot decide alone.

const DATE = /^\d{4}-(?:0[1-9]|1[0-2])-(?:0[1-9]|[12]\d|3[01])$/;
const TIME = /^(?:[01]\d|2[0-3]):[0-5]\d:(?:[0-5]\d|60)(?:\.\d+)?(?:[Zz]|[+-](?:[01]\d|2[0-3]):[0-5]\d)$/;
const DATE_TIME =
  /^\d\d\d\d-(?:0[1-9]|1[0-2])-(?:0[1-9]|[12]\d|3[01])[Tt](?:[01]\d|2[0-3]):[0-5]\d:(?:[0-5]\d|60)(?:\.\d+)?(?:[Zz]|[+-](?:[01]\d|2[0-3]):[0-5]\d)$/;

export function isDate(text: string): boolean {
  return DATE.test(text) && dayExists(text);
}

export function isTime(text: string): boolean {
  return TIME.test(text) && secondExists(text, 0);
}

export function isDateTime(text: string): boolean {
  return DATE_TIME.test(text) && dayExists(text) && secondExists(text, 11);
}

function twoDigits(text: string, at: number): number {
  return (text.charCodeAt(at) - 48) * 10 + text.charCodeAt(at + 1) - 48;
}

function dayExists(text: string): boolean {
  const day = twoDigits(text, 8);
  if (day <= 28) return true;
  const month = twoDigits(text, 5);
  if (month !== 2) return day <= 30 || ![4, 6, 9, 11].includes(month);
  return day === 29 && (twoDigits(text, 2) || twoDigits(text, 0)) % 4 === 0;
}

/** A leap second falls in the last minute of a UTC day. */
function secondExists(text: string, start: number): boolean {
  if (twoDigits(text, start + 6) < 60) return true;
  const minutesAt = (at: number): number => twoDigits(text, at) * 60 + twoDigits(text, at + 3);
  const offset = /z$/i.test(text) ? 0 : minutesAt(text.length - 5) * (text.at(-6) === "-" ? -1 : 1);
  return (minutesAt(start) - offset + 1) % 1440 === 0;
}

/**
 * By ECMAScript 2020, which JSON Schema cites, on every engine. Newer ones also take `(?i:a)` and a group name used
 * twice, and each knows other scripts, so a script's name is not looked up.
 */
export function isRegex(text: string): boolean {
  const groups = text.replace(/\\[^]/g, "_").replace(/\[[^\]]*\]?/g, "_");
  const names = groups.match(/\(\?<(?![=!])[^>]*/g) ?? [];
  if (/\(\?[^:=!<]/.test(groups) || new Set(names).size < names.length) return false;
  try {
    return (
      RegExp(text.replace(/(\\[pP]\{)(?:sc|scx|Script|Script_Extensions)=[A-Z]\w+/g, "$1L"), "u") instanceof RegExp
    );
  } catch {
    return false;
  }
}

export function isHostname(text: string): boolean {
  return text.length <= 253 && text.split(".").every((label) => /^(?!-)[a-z\d-]{1,63}(?<!-)$/i.test(label));
}

/** By the URL standard's mapping to ASCII, which is more lenient than IDNA 2008. */
export function isIdnHostname(text: string): boolean {
  if (/[^\w.\u0080-\uffff-]|(?:^|\.)-|-(?:\.|$)/.test(text)) return false;
  try {
    // The last label keeps a name made of digits from being read as an IP address.
    return isHostname(new URL(`http://${text}.x`).hostname.slice(0, -2));
  } catch {
    return false;
  }
}
