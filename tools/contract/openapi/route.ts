import type { Path } from "../../json/value.js";
import type { Schema } from "../../schema/bundle.js";
import type { Api, Content, HttpOperation, HttpParameter } from "../../schema/openapi/api.js";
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
  /** The field of an item that its variable stands for. */
  idField?: string;
  /** The fields of an item, as responses have them. */
  fields: Record<string, Schema>;
  /** The fields that some request can set. */
  writable: Set<string>;
  /** The fields that the document says no two items share, taken together. */
  unique: string[];
  /** Its items move on by themselves, as a job does. */
  isActive: boolean;
  routes: Route[];
  /** The operations by which Assay can make an item. */
  creators: Route[];
}

export interface Paging {
  /** Where the items are in the body. */
  items: Path;
  limit?: HttpParameter;
  offset?: HttpParameter;
  page?: HttpParameter;
  firstPage: number;
  cursor?: HttpParameter;
  /** The cursor is the id of the last item. */
  isCursorAnId: boolean;
  /** Where the body has the next cursor, the link to the next page, and whether there is one. */
  nextCursor?: Path;
  nextLink?: Path;
  hasMore?: Path;
  hasLinkHeader: boolean;
  /** The document promises that writes between pages shift nothing. */
  isStable: boolean;
  /** The document hints that some items, such as archived ones, are left out. */
  hidesSome: boolean;
  filters: { parameter: HttpParameter; field: string }[];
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
  /** Where the id of a new item is in the body, if a `link` says so or it has another name there. */
  linkedId?: Path;
  /** A PUT that makes the item if there is none. */
  upserts: boolean;
  paging?: Paging;
  isSecured: boolean;
  ifMatch?: HttpParameter;
  ifNoneMatch?: HttpParameter;
  idempotencyKey?: HttpParameter;
  /** The rules that are turned off for it, with their reasons. */
  off: Record<string, string>;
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

export const isWrite = ({ role }: Route): boolean => !["read", "list", "query"].includes(role);
export const isUpdate = ({ role }: Route): boolean => role === "replace" || role === "patch";

export const routeFor = (resource: Resource | undefined, role: Role): Route | undefined =>
  resource?.routes.find((route) => route.role === role);

export const documents = ({ operation }: Route, ...statuses: number[]): boolean =>
  operation.responses.some(({ status }) => statuses.includes(Number(status)));
