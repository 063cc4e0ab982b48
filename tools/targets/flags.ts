import { unescape } from "node:querystring";
import { shellWord } from "../io/shell.js";
import type { TargetOptions } from "./options.js";
import { commandSecrets, quoteAt, replaceSpans, type SecretSpan, unquoted, variableName } from "./secret-text.js";
import { secretVariables } from "./secrets.js";

const UNMISTAKABLE = 12;

/** Names the shell variable that stands for a secret: one that already holds it, or else a new one after `name`. */
type Namer = (secret: string, name: string) => string;

function createNamer(): Namer {
  const names = new Map(secretVariables().map(([name, value]) => [value, name]));
  return (secret, name) => {
    if (!names.has(secret)) {
      const taken = new Set(names.values());
      let free = variableName(name) || "SECRET";
      for (let serial = 2; taken.has(free); serial++) free = `${variableName(name)}_${serial}`;
      names.set(secret, free);
    }
    return names.get(secret) as string;
  };
}

/** Where the values of secret variables stand in a text, as after `--cmd "adapter $API_TOKEN"`. */
function variableSpans(text: string, besides: readonly SecretSpan[] = []): SecretSpan[] {
  const spans = [...besides];
  for (const [name, value] of secretVariables().sort(([, a], [, b]) => b.length - a.length)) {
    for (let start = text.indexOf(value); start !== -1; start = text.indexOf(value, start + value.length)) {
      const end = start + value.length;
      // A weak password, such as "postgres", may be part of a file's name by chance.
      if (value.length < UNMISTAKABLE && /[\w./-]/.test(text.charAt(start - 1) + text.charAt(end))) continue;
      if (spans.every((span) => span.end <= start || end <= span.start)) spans.push({ start, end, name });
    }
  }
  return spans.sort((a, b) => a.start - b.start);
}

/** The command with variables for its secrets. The shell that Assay runs it in expands them. */
export function publicCommand(command: string, nameOf: Namer = createNamer()): string {
  return replaceSpans(command, variableSpans(command, commandSecrets(command)), ({ start, end, name }) => {
    const variable = nameOf(unquoted(command.slice(start, end)), name);
    const quote = quoteAt(command, start);
    return quote === '"' ? `\${${variable}}` : `${quote ?? ""}"$${variable}"${quote ?? ""}`;
  });
}

/** The URL without the parts that may hold a secret. */
export function publicUrl(url: string): string {
  const { origin, pathname } = new URL(url);
  return origin + replaceSpans(pathname, variableSpans(pathname), ({ name }) => `\${${name}}`);
}

/** Between double quotes, all but `${NAME}` stays text. */
const expandingWord = (text: string): string =>
  text.includes("${") ? `"${text.replace(/["\\`]|\$(?!\{\w+\})/g, "\\$&").replaceAll("!", `"'!'"`)}"` : shellWord(text);

/** `below` is a path, and perhaps a query, to follow the URL's own path. */
function urlWord(url: string, nameOf: Namer, below = ""): string {
  const { username, password, search } = new URL(url);
  const variable = (secret: string, name: string): string => `\${${nameOf(unescape(secret), name)}}`;
  const login = [username && variable(username, "URL_USER"), password && variable(password, "URL_PASSWORD")];
  const query = search
    .slice(1)
    .split("&")
    .map((pair) => {
      const [, key, value = ""] = /^([\w.[\]-]+)=([^=].*)$/.exec(pair) ?? [];
      return key === undefined ? pair && variable(pair, "URL_QUERY") : `${key}=${variable(value, `URL_${key}`)}`;
    });
  const authority = username || password ? `//${login.join(":").replace(/:$/, "")}@` : "//";
  const base = publicUrl(url).replace("//", () => authority);
  const path = below === "" ? base : base.replace(/\/+$/, "") + below;
  return expandingWord(path + (search && `${below.includes("?") ? "&" : "?"}${query.join("&")}`));
}

function headerWord(name: string, value: string, nameOf: Namer): string {
  const [, scheme = "", secret = ""] = /^(Bearer |Basic )?(.*)$/is.exec(value) ?? [];
  const variable = nameOf(secret, scheme ? `${scheme}token` : `${name} header`);
  return expandingWord(`${name}: ${scheme}\${${variable}}`);
}

const timeWord = (ms: number): string => (ms % 1000 ? `${ms}ms` : `${ms / 1000}s`);

/** For `curl`: a URL below the target's, and its headers, with a shell variable in place of each secret. */
export function curlWords({ url = "", headers = {}, tokenCommand }: TargetOptions, path: string): string[] {
  const nameOf = createNamer();
  return [
    urlWord(url, nameOf, path),
    ...Object.entries(headers).map(([name, value]) => `-H ${headerWord(name, value, nameOf)}`),
    ...(tokenCommand === undefined ? [] : ['-H "authorization: Bearer ${TOKEN}"']),
  ];
}

/** The flags that reach the same implementation again, with a shell variable in place of each secret. */
export function targetFlags(options: TargetOptions): string {
  const { module, cmd, kill, url, headers = {}, timeoutMs, clock, skewMs, reset, faults } = options;
  const nameOf = createNamer();
  return [
    module && `--module ${shellWord(module)}`,
    cmd && `--cmd ${shellWord(publicCommand(cmd, nameOf))}`,
    kill && `--kill ${shellWord(publicCommand(kill, nameOf))}`,
    url && `--url ${urlWord(url, nameOf)}`,
    ...Object.entries(headers).map(([name, value]) => `--header ${headerWord(name, value, nameOf)}`),
    timeoutMs && Number.isFinite(timeoutMs) && `--timeout ${timeWord(timeoutMs)}`,
    clock && `--clock ${clock}`,
    skewMs !== undefined && `--skew ${timeWord(skewMs)}`,
    reset === false && "--no-reset",
    faults && `--faults ${shellWord(faults)}`,
    options.tokenCommand && `--token-command ${shellWord(publicCommand(options.tokenCommand, nameOf))}`,
    options.rate && `--rate ${options.rate}`,
    ...Object.entries(options.map ?? {}).map((pair) => `--map ${shellWord(pair.join("="))}`),
  ]
    .filter(Boolean)
    .join(" ");
}
