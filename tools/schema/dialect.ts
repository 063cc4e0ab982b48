import { vocabulariesOf, type Draft, type Keywords } from "./keywords.js";

export interface Dialect {
  readonly draft: Draft;
  readonly keywords: Keywords;
  /** The metaschema demands that formats be asserted, whatever the options say. */
  readonly assertsFormats: boolean;
}

export function dialectWith(draft: Draft, names?: string[]): Dialect {
  const vocabularies = Object.entries(vocabulariesOf(draft)).filter(([name]) => names?.includes(name) ?? true);
  const keywords = new Map(vocabularies.flatMap(([, vocabulary]) => Object.entries(vocabulary)));
  return { draft, keywords, assertsFormats: names?.includes("format-assertion") ?? false };
}

export const DEFAULT_DIALECT = dialectWith("2020-12");

export const STANDARD_DIALECTS: [uri: RegExp, dialect: Dialect][] = [
  [/^https?:\/\/json-schema\.org\/draft\/2020-12\/schema#?$/, DEFAULT_DIALECT],
  [/^https?:\/\/json-schema\.org\/draft\/2019-09\/schema#?$/, dialectWith("2019-09")],
  [/^https?:\/\/json-schema\.org\/draft-07\/schema#?$/, dialectWith("07")],
  [/^https:\/\/spec\.openapis\.org\/oas\/3\.1\/dialect\/[\w-]+$/, DEFAULT_DIALECT],
];

export function standardDialect(uri: unknown): Dialect | undefined {
  return STANDARD_DIALECTS.find(([pattern]) => pattern.test(String(uri)))?.[1];
}
