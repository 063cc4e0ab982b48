import { memoised } from "../../json/memo.js";

// What the names in a document suggest. A guess from a name only ever makes Assay ask for less.

/** `petId`, `pet_id` and `Pet-ID` all give `pet_id`. */
export const snake = memoised((name: string): string =>
  name
    .replace(/([a-z\d])([A-Z])/g, "$1_$2")
    .toLowerCase()
    .replace(/[^a-z\d]+/g, "_")
    .replace(/^_|_$/g, ""),
);

export const singular = (name: string): string =>
  snake(name)
    .replace(/ies$/, "y")
    .replace(/ves$/, "f")
    .replace(/(ss|x|ch|sh|tus)es$/, "$1")
    .replace(/(?<![su])s$/, "");

/** Whether one of a name's words is among these. */
export function hasWord(words: string): (name: string) => boolean {
  const pattern = new RegExp(`(^|_)(${words.replaceAll(" ", "|")})s?(_|$)`);
  return memoised((name: string) => pattern.test(snake(name)));
}

export const isIdName = (name: string): boolean => /(^|_)(id|uid|uuid|guid)s?$/.test(snake(name));

/** What a key stands for inside another: the `id` of `{"customer": {"id": 1}}` is a `customer_id`, with or without a `data` between. */
export function nameWithin(outer: string, key: string): string {
  if (/^(|body|query|path|data|attributes|relationships)$/.test(outer)) return key;
  return key === "data" ? outer : key === "id" ? `${singular(outer)}_id` : key;
}

export const isCreationTime = (name: string): boolean =>
  /^(date_)?(created|creation|create(?=_time|_date)|inserted)(_|$)/.test(snake(name));

/** A server sets these, whether or not its document says `readOnly`. */
export const isServerSet = (name: string): boolean =>
  isCreationTime(name) ||
  /^((last_)?(updated|modified)(_.*)?|etag|revision|version|href|self|links)$/.test(snake(name));

/** These may change with no write. */
export const isVolatile = hasWord(
  "view viewed hit access accessed seen used read remaining ttl age ago elapsed uptime now progress url link token expire request " +
    "download visit click since left nonce signature generated fetched retrieved server_time as_of",
);

/** A write to one item may change these in its neighbours. */
export const isRelative = hasWord("default primary current position rank order index sequence pinned");

export const isState = (name: string): boolean => /(^|_)(status|state|visibility|stage|phase)$/.test(snake(name));
export const isOrdering = hasWord("sort order ordering orderby direction dir");

export const isSecret = hasWord("password passwd secret token passphrase credential");

/** Text from a vocabulary or a grammar that a schema seldom spells out. */
export const isCoded = hasWord(
  "code currency country locale language lang timezone tz zone color colour phone url uri link href website email " +
    "slug username login handle key path ref branch sha hash cron type kind format sort order field expand include " +
    "filter cursor token marker etag date time at host domain ip mime scope role status state version isbn sku " +
    "password after before since until region unit match",
);

export const isProse = hasWord("title description body text note summary content comment message bio subject");
