import { existsSync } from "node:fs";

/** Where a secret stands in a command or a setting. */
export interface SecretSpan {
  start: number;
  end: number;
  /** What the text calls it, as in `DB_PASSWORD` or `--api-key`. */
  name: string;
}

const SECRET_WORD =
  /(PASSW(OR)?D|PASSPHRASE|SECRET|TOKEN|CREDENTIAL|APIKEY|AUTHORIZATION|COOKIE)S?(_|\d|$)|(^|_)(PASS|PW|KEYS?|AUTH|PAT|PIN|SIG|SIGNATURE)(_|\d|$)|_PWD$/;
/** As in `TOKEN_FILE` and `KEY_COUNT`, which are about a secret and are none. */
const ABOUT_A_SECRET = /_(FILE|PATH|DIR|SOCK|URL|URI|NAME|TYPE|MODE|ENABLED|TTL|MS|SECONDS|LENGTH|SIZE|COUNT|STDIN)$/;

/** `--api-key` and `apiKey` as `API_KEY`. */
export function variableName(name: string): string {
  return name
    .replace(/([a-z])([A-Z])/g, "$1_$2")
    .replace(/[^a-z\d]+/gi, "_")
    .replace(/^[_\d]+/, "")
    .toUpperCase();
}

export function isSecretName(name: string): boolean {
  const variable = variableName(name);
  return name === "Pwd" || (SECRET_WORD.test(variable) && !ABOUT_A_SECRET.test(variable));
}

/** A switch or a file, as in `AUTH=false` and `--key ./server.pem`, whatever its name suggests. */
export const isSetting = (value: string): boolean =>
  /^(true|false|none|null|0|1|)$/i.test(value) || (/[./]/.test(value) && existsSync(value));

/** One word of a shell, with its quotes. */
const WORD = String.raw`(?:'[^']*'|"(?:[^"\\]|\\.)*"|\\.|[^\s'"\\;&|<>()])+`;
const ENDS_IN_QUOTES = { "'": String.raw`[^\s;&']+`, '"': String.raw`(?:\\.|[^\s;&"\\])+` };

/** The quote that is open at an offset of a shell command, if any. */
export function quoteAt(command: string, offset: number): "'" | '"' | undefined {
  let quote: "'" | '"' | undefined;
  for (let at = 0; at < offset; at++) {
    const char = command[at];
    if (char === "\\" && quote !== "'") at++;
    else if (char === quote) quote = undefined;
    else if (!quote && (char === "'" || char === '"')) quote = char;
  }
  return quote;
}

/** `NAME=value`, also in a query or a connection string, and `--name value`. */
function namedSpans(text: string): SecretSpan[] {
  const names = text.matchAll(/(?<![\w.-])(?:([\w.-]+)=|(--?[a-z][\w.-]*) +(?=[^\s-]))/gi);
  return [...names].flatMap(({ 0: lead, 1: assigned, 2: flag, index }) => {
    const [name, start] = [(assigned ?? flag) as string, index + lead.length];
    if (!isSecretName(name)) return [];
    const quote = quoteAt(text, start);
    // Within one quote, as in sh -c '…', the other quote still groups words.
    const inner = quote === "'" ? `"[^"']*"` : String.raw`'[^'"]*'|\\"[^"]*\\"`;
    const fillsQuotes = /(-e|env)[ =]['"]$/.test(text.slice(0, index));
    const inQuotes = fillsQuotes ? `[^${quote}]+` : quote && ENDS_IN_QUOTES[quote];
    const [value] = new RegExp(`^(?:${quote ? `${inner}|${inQuotes}` : WORD})`).exec(text.slice(start)) ?? [];
    return value === undefined ? [] : [{ start, end: start + value.length, name }];
  });
}

const PATTERNS: [name: string, secretInGroup: RegExp][] = [
  ["URL_PASSWORD", /:\/\/[^\s:/@'"]*:([^\s/]+)@/dg],
  ["URL_TOKEN", /:\/\/([^\s:/@'"]{16,})@/dg],
  ["URL_PASSWORD", /(?<![\w:/])[\w.-]+:([^\s/'"]+)@(?:tcp|unix)\(/dg],
  ["PASSWORD", /(?:^|\s)(?:-u|--user)[ =]['"]?[a-z][\w.@-]*:([^\s'"]+)/dgi],
  [
    "PASSWORD",
    /\b(?:sshpass +-p *|(?:mysql|mariadb)\b[^;&|]{0,200}? -p|(?:redis|valkey)-cli\b[^;&|]{0,200}? -a +)['"]?([^\s'";&|]+)/dg,
  ],
  ["TOKEN", /\b(?:Bearer|Basic) +([\w.~+/=-]{4,})/dg],
];

/** `"name": "value"` in JSON, and `"Name: value"` as a header. */
function labelledSpans(text: string): SecretSpan[] {
  const labelled = text.matchAll(/['"]([\w-]+)(?:\\?['"] *: *\\?['"]|: +(?!Bearer|Basic))([^'"\\]+)/dg);
  return [...labelled].flatMap(({ 1: name = "", indices }) => {
    const [start, end] = indices![2] as [number, number];
    return isSecretName(name) ? [{ start, end, name }] : [];
  });
}

/** The secrets that a text gives away by their form, in order and not overlapping. */
export function secretSpans(text: string): SecretSpan[] {
  const patterned = PATTERNS.flatMap(([name, pattern]) =>
    [...text.matchAll(pattern)].map(({ indices }) => {
      const [start, end] = indices![1] as [number, number];
      return { start, end, name };
    }),
  );
  let reached = 0;
  return [...namedSpans(text), ...labelledSpans(text), ...patterned]
    .sort((a, b) => a.start - b.start || b.end - a.end)
    .filter(({ start, end }) => start >= reached && (reached = end) > 0);
}

export function replaceSpans(text: string, spans: readonly SecretSpan[], by: (span: SecretSpan) => string): string {
  const pieces = spans.map((span, index) => text.slice(spans[index - 1]?.end, span.start) + by(span));
  return pieces.join("") + text.slice(spans.at(-1)?.end);
}

/** What a shell makes of a word's quotes and backslashes. */
export function unquoted(word: string): string {
  return word.replace(
    /'([^']*)'|"((?:[^"\\]|\\.)*)"|\\(.)/g,
    (_, single, double, escaped) => single ?? double?.replace(/\\(["\\$`])/g, "$1") ?? escaped,
  );
}

/** A command's secrets. One that it takes from a variable or another command is not written in it. */
export function commandSecrets(command: string): SecretSpan[] {
  return secretSpans(command).filter(({ start, end }) => {
    const word = command.slice(start, end);
    const isExpanded = /^['"]*\$(\w+|\{\w+\})['"]*$|^"?(\$$|\$\(|`)/.test(word) && !/^'[^"]/.test(word);
    return !isExpanded && !isSetting(unquoted(word));
  });
}
