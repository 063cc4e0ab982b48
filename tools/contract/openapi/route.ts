import type { Json, Path } from "../../json/value.js";
import type { Schema } from "../../schema/bundle.js";
import type { Api, Content, HttpOperation, HttpParameter } from "../../schema/openapi/api.js";
import { successOf } from "./content.js";
import type { Shapes } from "./shape.js";

/** A kind of thing that a service keeps, such as a pet. One of them is an item. */
export interface Resource {
  /** The path of an item, or of the collection where items have none. */
  path: string;
  /** In the singular. */
  noun: string;
  /** The last variable of an item's path. Without one, an item is only seen in lists. */
  variable?: string;
  /** The resources of the variables before that. */
  scope: Resource[];
  /** Set where it is no thing of its own, as in `/repos/{owner}/{repo}`: whose key it is part of, and where such an item shows it. */
  partOf?: { resource: Resource; at: Path };
  /** Each item of its parent has one, with no id of its own, as in `/users/{id}/profile`. */
  isSingleton: boolean;
  /** Its ids are those of another resource, as in `/teams/{id}/members/{userId}`. */
  sharesIdsWith?: Resource;
  /** The field of an item that its variable stands for. */
  idField?: string;
  /** The fields of an item, as responses have them. */
  fields: Record<string, Schema>;
  /** The fields that some request can set. */
  writable: Set<string>;
  traitsOf(field: string): Traits;
  unique: UniqueKey[];
  /** Its items move on by themselves, as a job does. */
  isActive: boolean;
  routes: Route[];
  /** The operations by which Assay can make an item. */
  creators: Route[];
}

/** What the document says of a field, or its name suggests. */
export interface Traits {
  /** How a value that is kept may differ from the one that was sent. */
  normalised?: "in spelling" | "freely";
  /** It may change with no write. */
  isVolatile: boolean;
  /** A write to one item may change it in the others. */
  isRelative: boolean;
  /** An update that gives it null leaves it as it is. */
  ignoresNull: boolean;
}

/** Fields that no two items share, taken together. */
export interface UniqueKey {
  fields: string[];
  ignoresCase: boolean;
}

/** A parameter that chooses the items of a list by one of their fields. */
export interface Filter {
  parameter: HttpParameter;
  field: string;
  /** The only values for which its meaning is sure. */
  options?: readonly Json[];
  /** Set if the field must be at least or at most the value, rather than equal to it. */
  bound?: "least" | "most";
  isInclusive?: boolean;
}

export interface Paging {
  /** Where the items are in the body. */
  items: Path;
  limit?: HttpParameter;
  offset?: HttpParameter;
  page?: HttpParameter;
  firstOffset: number;
  firstPage: number;
  cursor?: HttpParameter;
  /** The cursor is the id of the last item. */
  isCursorAnId: boolean;
  /** Takes an id too, and gives the page that ends just before it. */
  backCursor?: HttpParameter;
  /** Where a reply has the next cursor: in its body or in a header. */
  nextCursor?: Path;
  /** Where a reply says how many items the list has, and whether that is said to follow the filters. */
  total?: { at: Path; isOfMatches: boolean };
  /** Where the body has the link to the next page, and whether there is one. */
  nextLink?: Path;
  hasMore?: Path;
  hasLinkHeader: boolean;
  /** The document promises that writes between pages shift nothing. */
  isStable: boolean;
  /** The document's hints that some items, such as archived ones, are left out. */
  hiding?: string;
  /** Unless asked otherwise it has only some of the items, such as those of the last day. */
  isWindowed: boolean;
  filters: Filter[];
}

/** `action` is any other write under an item. `query` changes nothing. `foreign` may change what Assay did not make. */
export type Role = "create" | "read" | "list" | "replace" | "patch" | "delete" | "action" | "query" | "foreign";

/** An operation, with what is inferred of it. */
export interface Route {
  name: string;
  operation: HttpOperation;
  role: Role;
  resource?: Resource;
  /** The variables of its path, each with the resource that it names. */
  variables: { name: string; resource: Resource }[];
  /** The request body that Assay sends. */
  content?: Content;
  /** Where an item is in the request's body, and in the body of a success. */
  sentAt: Path;
  shownAt: Path;
  /** The fields of an item that the request may have, and that a success shows. */
  sent: Record<string, Schema>;
  shown: Record<string, Schema>;
  /** Those that it shows are in its `attributes`, as JSON:API has them. */
  attributes: string[];
  /** Where the id of a new item is in the body, if a `link` says so or it has another name there. */
  linkedId?: Path;
  /** Set if its 202 shows a job and not the item: where that has the item's id, or null. */
  jobShowsIdAt?: Path | null;
  /** A PUT that makes the item if there is none. */
  upserts: boolean;
  paging?: Paging;
  isSecured: boolean;
  ifMatch?: HttpParameter;
  /** The document says that it is refused without one. */
  needsIfMatch: boolean;
  /** The parameter that lists the fields which an update sets. */
  mask?: HttpParameter;
  ifNoneMatch?: HttpParameter;
  idempotencyKey?: HttpParameter;
  /** The rules that are turned off for it, with their reasons. */
  off: Record<string, string>;
  /** The ids of the rules that a team has added for it. */
  ownRules: string[];
}

/** An OpenAPI document, with what is inferred from it. */
export interface Service {
  api: Api;
  shapes: Shapes;
  routes: ReadonlyMap<string, Route>;
  resources: Resource[];
  /** The resource whose id a field or a parameter holds. */
  referredBy(name: string, schema: Schema, route: Route): Resource | undefined;
}

/** A path without the names of its variables, which two paths of one resource need not share. `/pets({id})` and `/pets/{id}.json` are `/pets/{}`. */
export const outlineOf = (path: string): string =>
  path
    .replace(/\{[^{}]*\}/g, "{}")
    .replace(/\('?\{\}('?\)|$)/g, "/{}")
    .replace(/(?<=.)(\/|\.json)$/, "");

export const isWrite = ({ role }: Route): boolean => !["read", "list", "query"].includes(role);
export const isUpdate = ({ role }: Route): boolean => role === "replace" || role === "patch";

/** The DELETE of an item, even if it only archives or cancels it. */
export const isRemover = ({ operation }: Route): boolean =>
  operation.method === "DELETE" && outlineOf(operation.path).endsWith("{}");

export const hasEtags = ({ routes }: Resource): boolean =>
  routes.some(
    (it) => it.ifMatch ?? it.ifNoneMatch ?? successOf(it.operation)?.headers.some(({ name }) => /^etag$/i.test(name)),
  );

/** Whether Assay can write its items. */
export const isOwned = ({ creators, isSingleton, routes }: Resource): boolean =>
  creators.length > 0 || (isSingleton && routes.some(isUpdate));

export const routeFor = (resource: Resource | undefined, role: Role): Route | undefined =>
  resource?.routes.find((route) => route.role === role);

export const documents = ({ operation }: Route, ...statuses: number[]): boolean =>
  operation.responses.some(({ status }) => statuses.includes(Number(status)));
