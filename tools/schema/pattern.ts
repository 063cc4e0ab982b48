const ESCAPE = String.raw`\\(?:[pPu]\{[^}]*\}|k<[^>]*>|[^])`;
const TOKEN = new RegExp(String.raw`${ESCAPE}|\[(?:\\[^]|[^\]\\])*\]|\{\d+(?:,\d*)?\}|[{}\]]`, "gu");
const CLASS_TOKEN = new RegExp(String.raw`-(?=\\[dswDSW])|\\[dswDSW]-|${ESCAPE}`, "gu");

/**
 * The pattern in a spelling that compiles with the `u` flag. That flag forbids what people often write, and
 * what has only one reading: `\-`, `\_`, a lone `{` or `]`, and the hyphen in `[\w-.]`. Throws a SyntaxError otherwise.
 */
export function unicodePattern(pattern: string): string {
  try {
    RegExp(pattern, "u");
    return pattern;
  } catch {
    const respelled = pattern.replace(TOKEN, respell);
    RegExp(respelled, "u");
    return respelled;
  }
}

function respell(token: string): string {
  if (token.startsWith("[")) return token.replace(CLASS_TOKEN, respellInClass);
  return token.length === 1 ? `\\${token}` : withoutNeedlessEscape(token);
}

function respellInClass(token: string): string {
  if (token === "\\-") return token;
  return token.endsWith("-") ? `${token.slice(0, -1)}\\-` : withoutNeedlessEscape(token);
}

/** Letters keep their backslash: `\A` or `\Z` means something in other languages, and is better refused. */
function withoutNeedlessEscape(token: string): string {
  return /^\\[^A-Za-z\d^$\\.*+?()[\]{}|/]$/u.test(token) ? token.slice(1) : token;
}
