import { vocabulariesOf, type Draft, type Keywords, type KeywordShape } from "./keywords.js";

export interface Dialect {
  /** For messages. */
  readonly name: string;
  readonly draft: Draft;
  readonly keywords: Keywords;
  /** What `$schema` says for it. Absent where no `$schema` selects exactly this row. */
  readonly uri?: string;
  /** Where its published metaschema is installed: a file, or a folder of one for each vocabulary. */
  readonly metaschema?: string;
  /** The keyword that gives a schema its URI. */
  readonly id?: "$id" | "id";
  /** Keywords beside a `$ref` are ignored. */
  readonly refHidesSiblings?: boolean;
  /** Habits of other dialects whose meaning is clear here. Each is read, with a warning. */
  readonly tolerates: readonly Habit[];
  /** A schema of an OpenAPI document: it has `discriminator`, `nullable` and `example`. */
  readonly isOpenApi?: boolean;
  /** The metaschema demands that formats be asserted, whatever the options say. */
  readonly assertsFormats?: boolean;
}

export type Habit = "tuple items" | "boolean bounds" | "nullable" | "later keywords";

/** The keywords of a draft, or of those of its vocabularies that are named. */
export function keywordsOf(draft: Draft, names?: string[]): Keywords {
  const vocabularies = Object.entries(vocabulariesOf(draft)).filter(([name]) => names?.includes(name) ?? true);
  return new Map(vocabularies.flatMap(([, vocabulary]) => Object.entries(vocabulary)));
}

function row(name: string, draft: Draft, rest: Partial<Dialect>, more: Record<string, KeywordShape> = {}): Dialect {
  const keywords = new Map([...keywordsOf(draft), ...Object.entries(more)]);
  return { name, draft, keywords, id: "$id", tolerates: ["boolean bounds"], ...rest };
}

const TUPLES: Record<string, KeywordShape> = { items: "schemaOrSchemas", additionalItems: "schema" };
const OPENAPI: Record<string, KeywordShape> = { ...TUPLES, discriminator: "any", nullable: "boolean", example: "any" };

/** Validators have long applied these in any draft, so real schemas of draft-04 and draft-06 count on them. */
const OF_DRAFT_07: Record<string, KeywordShape> = {
  const: "any",
  contains: "schema",
  propertyNames: "schema",
  if: "schema",
  then: "schema",
  else: "schema",
};

/** Before 3.1, OpenAPI had a subset of draft-04. A later keyword in such a document has only one possible meaning. */
const EARLY_OPENAPI: Partial<Dialect> = { id: undefined, refHidesSiblings: true, isOpenApi: true, tolerates: [] };

export const DIALECTS = {
  "2020-12": row("2020-12", "2020-12", {
    uri: "https://json-schema.org/draft/2020-12/schema",
    metaschema: "ajv/dist/refs/json-schema-2020-12/",
  }),
  "2019-09": row("2019-09", "2019-09", {
    uri: "https://json-schema.org/draft/2019-09/schema",
    metaschema: "ajv/dist/refs/json-schema-2019-09/",
  }),
  "07": row("draft-07", "07", {
    uri: "http://json-schema.org/draft-07/schema#",
    metaschema: "ajv/dist/refs/json-schema-draft-07.json",
    refHidesSiblings: true,
  }),
  "06": row(
    "draft-06",
    "06",
    {
      uri: "http://json-schema.org/draft-06/schema#",
      metaschema: "ajv/dist/refs/json-schema-draft-06.json",
      refHidesSiblings: true,
      tolerates: ["boolean bounds", "later keywords"],
    },
    OF_DRAFT_07,
  ),
  "04": row(
    "draft-04",
    "04",
    {
      uri: "http://json-schema.org/draft-04/schema#",
      metaschema: "ajv-draft-04/dist/refs/json-schema-draft-04.json",
      id: "id",
      refHidesSiblings: true,
      tolerates: ["later keywords"],
    },
    OF_DRAFT_07,
  ),
  // It meant the latest draft, whichever that was on the day.
  latest: row("JSON Schema", "2020-12", { uri: "http://json-schema.org/schema#", tolerates: [] }, TUPLES),
  unnamed: row("2020-12", "2020-12", { tolerates: ["tuple items", "boolean bounds"] }, TUPLES),
  // Draft-07, in which the keywords of later drafts work too, beside a `$ref` as well.
  openrpc: row("OpenRPC", "2020-12", {}, TUPLES),
  openapi31: row(
    "OpenAPI 3.1",
    "2020-12",
    { isOpenApi: true, tolerates: ["tuple items", "boolean bounds", "nullable"] },
    OPENAPI,
  ),
  openapi30: row("OpenAPI 3.0", "2020-12", EARLY_OPENAPI, OPENAPI),
  swagger: row("Swagger 2.0", "2020-12", EARLY_OPENAPI, { ...OPENAPI, "x-nullable": "boolean" }),
} satisfies Record<string, Dialect>;

/** The field that marks each kind of API document, the versions of it, and the dialect of their schemas. */
export const API_DIALECTS: [field: string, versions: RegExp, dialect: Dialect][] = [
  ["openapi", /^3\.[12](\.|$)/, DIALECTS.openapi31],
  ["openapi", /^3(\.0(\.|$)|$)/, DIALECTS.openapi30],
  ["swagger", /^2(\.0|$)/, DIALECTS.swagger],
  ["openrpc", /^/, DIALECTS.openrpc],
];

/** People vary the scheme and the `#`. A hyper-schema adds only annotations. */
const plain = (uri: string): string => uri.replace(/^https?:|#$/g, "").replace(/\/hyper-schema$/, "/schema");

export function standardDialect(uri: unknown): Dialect | undefined {
  if (/^https:\/\/spec\.openapis\.org\/oas\/3\.[12]\/dialect\/[\w-]+$/.test(String(uri))) return DIALECTS.openapi31;
  return Object.values(DIALECTS).find((dialect) => dialect.uri && plain(dialect.uri) === plain(String(uri)));
}
