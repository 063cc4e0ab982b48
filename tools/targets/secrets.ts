import { unescape } from "node:querystring";
import type { TargetOptions } from "./options.js";
import { commandSecrets, isSecretName, isSetting, replaceSpans, secretSpans, unquoted } from "./secret-text.js";

/** Gives a text without its secrets. */
export type Mask = (text: string) => string;

const HIDDEN = "[hidden]";
/** Anything shorter would be found by chance. */
const SHORTEST = 4;
/** A query also holds settings, such as `mode=test`, which are hidden only as a whole. */
const SHORTEST_IN_QUERY = 8;

/** The variables whose names say that they hold a secret. */
export function secretVariables(): [name: string, value: string][] {
  return Object.entries(process.env).flatMap(([name, value = ""]): [string, string][] =>
    isSecretName(name) && value.length >= SHORTEST && !isSetting(value) ? [[name, value]] : [],
  );
}

const secretsIn = (text: string): string[] =>
  secretSpans(text)
    .map(({ start, end }) => text.slice(start, end))
    .filter((value) => !isSetting(value));

function urlSecrets(url: string): string[] {
  const { username, password, search, searchParams } = new URL(url);
  const login = password || username;
  const inQuery = [...searchParams.values(), ...search.split(/[&=]/).slice(1)];
  return [
    login,
    login && Buffer.from(unescape(`${username}:${password}`)).toString("base64"),
    search.slice(1),
    ...secretsIn(search),
    ...inQuery.filter(({ length }) => length >= SHORTEST_IN_QUERY),
  ];
}

/** A service may echo what it makes of a header: one cookie, or the password of a login. */
function headerSecrets([name, value]: [string, string]): string[] {
  const cookies = /^cookie$/i.test(name) ? value.split(";").map((pair) => pair.replace(/^[^=]*=|"/g, "")) : [];
  const login = Buffer.from(/^Basic +(\S+)/i.exec(value)?.[1] ?? "", "base64").toString();
  return [
    value,
    ...value.split(" ").slice(1),
    ...secretsIn(value),
    ...cookies.filter(({ length }) => length >= SHORTEST_IN_QUERY),
    login,
    login.replace(/^[^:]*:(?=.)|:$/g, ""),
  ];
}

/** The values in a target's options and in the environment that must not be shown. */
export function secretsOf(options: TargetOptions & { secrets?: readonly string[] }): string[] {
  const { cmd, kill, tokenCommand, url, headers = {}, secrets = [] } = options;
  const inCommand = (command = ""): string[] =>
    commandSecrets(command).flatMap(({ start, end }) => [
      command.slice(start, end),
      unquoted(command.slice(start, end)),
    ]);
  return [
    ...inCommand(cmd),
    ...inCommand(kill),
    ...inCommand(tokenCommand),
    ...secrets,
    ...(url === undefined ? [] : urlSecrets(url)),
    ...Object.entries(headers).flatMap(headerSecrets),
    ...secretVariables().map(([, value]) => value),
    // Such as the password in DATABASE_URL. npm puts whole commands, which are read above, into its own variables.
    ...Object.entries(process.env).flatMap(([name, value = ""]) => (name.startsWith("npm_") ? [] : secretsIn(value))),
  ];
}

/** The ways in which a program may print a secret. A key of several lines may be shown in part. */
function spellingsOf(secret: string): string[] {
  const lines = secret.split(/\r?\n/).filter(({ length }) => length >= 16);
  const encoded = new URLSearchParams([["", secret]]).toString().slice(1);
  const plain = [secret, secret.trim(), unescape(secret), encoded, encoded.replaceAll("+", "%20"), ...lines];
  const escaped = (text: string): string => JSON.stringify(text).slice(1, -1);
  return plain.flatMap((each) => [each, escaped(each), escaped(escaped(each))]);
}

/** Text may have been shortened in the middle of a secret, at either end. */
function withoutCut(text: string, secret: string): string {
  if (!text.includes("…")) return text;
  if (!text.includes(secret.slice(0, SHORTEST)) && !text.includes(secret.slice(-SHORTEST))) return text;
  for (let length = secret.length - 1; length >= SHORTEST; length--)
    text = text
      .replaceAll(`${secret.slice(0, length)}…`, `${HIDDEN}…`)
      .replaceAll(`…${secret.slice(-length)}`, `…${HIDDEN}`);
  return text;
}

export function createMask(secrets: readonly string[]): Mask {
  const spellings = [...new Set(secrets.flatMap(spellingsOf))]
    .filter(({ length }) => length >= SHORTEST)
    .sort((a, b) => b.length - a.length);
  return (text) => spellings.reduce((so, secret) => withoutCut(so.replaceAll(secret, HIDDEN), secret), text);
}

/**
 * A program's log may show secrets that it read from a file, which only their form gives away. A name in lower case is
 * spared, as in a line of source in a traceback.
 */
export function maskByForm(log: string): string {
  const maskLine = (line: string): string => {
    const spans = secretSpans(line).filter(({ name }) => name === name.toUpperCase());
    return replaceSpans(line, spans, () => HIDDEN);
  };
  return log.split("\n").map(maskLine).join("\n");
}
