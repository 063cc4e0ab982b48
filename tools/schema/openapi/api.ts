import type { Json } from "../../json/value.js";

/** An OpenAPI or Swagger document as plain data, the same whichever version it was written in. */
export interface Api {
  /** As it was given. Absent for a document in memory. */
  file?: string;
  /** The top of the document, as in `Written`. */
  at: string;
  title: string;
  /** `info.version` */
  version: string;
  description?: string;
  servers: Server[];
  operations: HttpOperation[];
  /** Requests that the API sends. The `path` of each is its name in the document. */
  webhooks: HttpOperation[];
  securitySchemes: Record<string, SecurityScheme>;
}

/** Those that the API sends too: its webhooks and callbacks. */
export function everyOperation({ operations, webhooks }: Api): HttpOperation[] {
  const all = [...operations, ...webhooks];
  for (const { callbacks } of all) all.push(...callbacks);
  return all;
}

export interface Written {
  /** Where it is written, after any `$ref`: a file's URL, `#` and a pointer. `LoadedApi.siteAt` gives the position. */
  at: string;
  description?: string;
}

export interface Server {
  /** Each variable has its default. It may be relative, as the default `/` is. */
  url: string;
  /** The path of `url` with no `/` at its end, so `""` or `/v1`. */
  basePath: string;
  /** The URL as written, with its `{variables}`. */
  template: string;
  variables: Record<string, { default: string; enum?: string[] }>;
}

export interface HttpOperation extends Written {
  /** `operationId`, or else made from the method and path: `getPetsByPetId`. Unique in the document, in PascalCase too. */
  name: string;
  operationId?: string;
  /** In capitals. */
  method: string;
  /** As written, without the base path: `/pets/{petId}`. For a callback, the expression that gives its URL. */
  path: string;
  summary?: string;
  tags: string[];
  deprecated: boolean;
  /** `x-sunset`: the date from which a deprecated operation may be gone. */
  sunset?: string;
  /** The operation's own, else its path's, else the document's. Never empty. */
  servers: Server[];
  /** With those of its path. Every variable of the path has one. */
  parameters: HttpParameter[];
  body?: RequestBody;
  responses: HttpResponse[];
  /** Any one of these will do. An empty list, or an empty requirement, means that none is needed. */
  security: SecurityRequirement[];
  /** Requests that the API sends back, each with its name among the operation's `callbacks`. */
  callbacks: (HttpOperation & { callback: string })[];
}

/** `querystring` is the whole query as one value. */
export type ParameterPlace = "path" | "query" | "querystring" | "header" | "cookie";

/** OpenAPI 3's styles, and `tabDelimited` for Swagger's `tsv`. */
export type Style =
  | "simple"
  | "label"
  | "matrix"
  | "form"
  | "cookie"
  | "spaceDelimited"
  | "pipeDelimited"
  | "tabDelimited"
  | "deepObject";

export interface Serialisation {
  style: Style;
  explode: boolean;
  allowReserved: boolean;
}

/** A parameter, or a header of a response. Defaults are filled in. */
export interface HttpParameter extends Written, Serialisation {
  in: ParameterPlace;
  /** As on the wire. A header's keeps its case. */
  name: string;
  required: boolean;
  deprecated: boolean;
  allowEmptyValue: boolean;
  /** Set if it has `content`: the value is then written in this media type, and not by `style`. */
  mediaType?: string;
  /** The key of a definition. With none, any value will do. */
  schema?: string;
  examples: Json[];
}

export interface RequestBody extends Written {
  required: boolean;
  content: Content[];
}

/** A body in one media type. */
export interface Content extends Written {
  /** As written. It may be a range, or have parameters. */
  mediaType: string;
  /** The key of a definition, in the form for its sender. With none, any body will do. */
  schema?: string;
  /** The same, for each item of a stream such as JSON Lines. */
  itemSchema?: string;
  /** By property, for a form or a multipart body. Only those that the document says something of. */
  encoding: Record<string, Encoding>;
  examples: Json[];
}

export interface Encoding {
  contentType?: string;
  /** Present if any part of it is written. It then takes the place of `contentType`. */
  serialisation?: Serialisation;
  headers: HttpParameter[];
}

export interface HttpResponse extends Written {
  /** `200`, `4XX` or `default` */
  status: string;
  /** Empty if no body is described. */
  content: Content[];
  headers: HttpParameter[];
  links: Link[];
}

export interface Link extends Written {
  name: string;
  /** The `name` of the operation that it leads to, if that is in this document. */
  operation?: string;
  /** Constants, or expressions such as `$response.body#/id`. */
  parameters: Record<string, Json>;
  requestBody?: Json;
}

/** The scopes needed of each scheme, by its name. All of the schemes are needed together. */
export type SecurityRequirement = Record<string, string[]>;

export type SecurityScheme = Written &
  (
    | { type: "apiKey"; in: "query" | "header" | "cookie"; name: string }
    /** `scheme` is in lower case: `basic`, `bearer`. */
    | { type: "http"; scheme: string; bearerFormat?: string }
    /** The keys of `flows` are OpenAPI 3's: `clientCredentials`, `authorizationCode`. */
    | { type: "oauth2"; flows: Record<string, OAuthFlow> }
    | { type: "openIdConnect"; url: string }
    | { type: "mutualTLS" }
  );

export interface OAuthFlow {
  authorizationUrl?: string;
  tokenUrl?: string;
  refreshUrl?: string;
  scopes: string[];
}
