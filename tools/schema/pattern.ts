import { hasInlineFlags, withoutInlineFlags } from "./inline-flags.js";

const ESCAPE = String.raw`\\(?:[pPu]\{[^}]*\}|k<[^>]*>|[^])`;
const TOKEN = new RegExp(String.raw`${ESCAPE}|\[(?:\\[^]|[^\]\\])*\]|\{\d+(?:,\d*)?\}|\(\?P<|[{}\]]`, "gu");
const CLASS_TOKEN = new RegExp(String.raw`-(?=\\[dswDSW])|\\[dswDSW]-|${ESCAPE}`, "gu");

/** What other languages write, where all of them mean the same by it. */
const FOREIGN: Record<string, string> = { "\\A": "^", "\\z": "$", "\\Z": "$", "(?P<": "(?<" };
/** Java's POSIX classes that JavaScript lacks. They hold only ASCII. */
const POSIX: Record<string, string> = {
  "\\p{Alnum}": "a-zA-Z0-9",
  "\\p{Digit}": "0-9",
  "\\p{XDigit}": "0-9a-fA-F",
  "\\p{Graph}": "!-~",
  "\\p{Print}": " -~",
  "\\p{Punct}": "!-\\/:-@\\[-`{-~",
  "\\p{Blank}": " \\t",
  "\\p{Space}": " \\t-\\r",
  "\\p{Cntrl}": "\\x00-\\x1f\\x7f",
};

/**
 * The pattern in a spelling that compiles with the `u` flag. That flag forbids what people often write, and
 * what has only one reading: `\-`, `\_`, a lone `{` or `]`, and the hyphen in `[\w-.]`. Throws a SyntaxError otherwise.
 */
export function unicodePattern(pattern: string): string {
  if (!hasInlineFlags(pattern) && compiles(pattern)) return withDistinctGroups(pattern);
  const respelled = withDistinctGroups(withoutInlineFlags(pattern.replace(TOKEN, respell)));
  RegExp(respelled, "u");
  return respelled;
}

const GROUP = new RegExp(String.raw`${ESCAPE}|\[(?:\\[^]|[^\]\\])*\]|\(\?<([^=!][^>]*)>`, "gu");

/** Only Node 23 and later let two groups share a name. A name that nothing refers to means nothing, so it can go. */
function withDistinctGroups(pattern: string): string {
  const names = new Set<string>();
  return pattern.replace(GROUP, (token, name?: string) => {
    if (name === undefined || names.size < names.add(name).size) return token;
    if (pattern.includes(`\\k<${name}>`)) throw new SyntaxError(`a backreference to ${name} could mean two groups`);
    return "(";
  });
}

/** Whether the pattern has syntax that JavaScript lacks, and that `unicodePattern` translates. */
export function isForeign(pattern: string): boolean {
  if (hasInlineFlags(pattern)) return true;
  const tokens = /\\[AzZp]|\(\?P/.test(pattern)
    ? [TOKEN, CLASS_TOKEN].flatMap((token) => pattern.match(token) ?? [])
    : [];
  return tokens.some((token) => token in FOREIGN || token in POSIX);
}

function compiles(pattern: string): boolean {
  try {
    return Boolean(RegExp(pattern, "u"));
  } catch {
    return false;
  }
}

function respell(token: string): string {
  if (token in FOREIGN) return FOREIGN[token]!;
  if (token in POSIX) return `[${POSIX[token]}]`;
  if (token.startsWith("[")) return token.replace(CLASS_TOKEN, respellInClass);
  return token.length === 1 ? `\\${token}` : withoutNeedlessEscape(token);
}

function respellInClass(token: string): string {
  if (token === "\\-") return token;
  if (token in POSIX) return POSIX[token]!;
  return token.endsWith("-") ? `${token.slice(0, -1)}\\-` : withoutNeedlessEscape(token);
}

/** Letters keep their backslash: `\h` or `\Q` means something in other languages, and is better refused. */
function withoutNeedlessEscape(token: string): string {
  return /^\\[^A-Za-z\d^$\\.*+?()[\]{}|/]$/u.test(token) ? token.slice(1) : token;
}
