import { unescape } from "node:querystring";

const HIDDEN = "[hidden]";
/** Anything shorter would be found by chance. */
const SHORTEST = 4;
/** A query also holds settings, such as `mode=test`, which are only hidden as a whole. */
const SHORTEST_IN_QUERY = 8;

function secretsOf(url: string, headers: Record<string, string>): string[] {
  const { username, password, search, searchParams } = new URL(url);
  const login = password || username;
  const basic = login && Buffer.from(unescape(`${username}:${password}`)).toString("base64");
  const inQuery = [...searchParams.values(), ...search.split(/[&=]/).slice(1)];
  return [
    ...Object.values(headers).flatMap((value) => [value, ...value.split(" ").slice(1)]),
    login,
    unescape(login),
    basic,
    search.slice(1),
    ...inQuery.filter(({ length }) => length >= SHORTEST_IN_QUERY),
  ];
}

/** Text may have been shortened in the middle of a secret. */
function withoutCut(text: string, secret: string): string {
  for (let length = secret.length - 1; length >= SHORTEST && text.includes("…"); length--)
    text = text.replaceAll(`${secret.slice(0, length)}…`, `${HIDDEN}…`);
  return text;
}

/** Hides the header values, and the URL's login and query, where a server has echoed them. */
export function hiding(url: string, headers: Record<string, string>): (text: string) => string {
  const secrets = secretsOf(url, headers)
    .filter(({ length }) => length >= SHORTEST)
    .flatMap((secret) => [secret, JSON.stringify(secret).slice(1, -1)])
    .sort((a, b) => b.length - a.length);
  return (text) => secrets.reduce((so, secret) => withoutCut(so.replaceAll(secret, HIDDEN), secret), text);
}
