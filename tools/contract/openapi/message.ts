import { isObject, type Json, type JsonObject } from "../../json/value.js";
import type { HttpParameter } from "../../schema/openapi/api.js";

/** The one argument of every operation of an OpenAPI document. Parameters go by their names in the document. */
export interface RestRequest {
  path?: JsonObject;
  query?: JsonObject;
  headers?: JsonObject;
  cookies?: JsonObject;
  body?: Json;
  /** Sent as it is, in place of a body: text that its media type does not allow. */
  brokenBody?: string;
  /** By default, JSON where the operation takes it. */
  mediaType?: string;
  /** In place of the credentials that the run was given. */
  credentials?: "none" | "wrong";
  /** Where an operation needs several security schemes together, the one that `credentials` is about. */
  scheme?: string;
}

export interface RestReply {
  status: number;
  /** By their names in lower case. */
  headers: Record<string, string>;
  /** Parsed, if it is JSON. */
  body?: Json;
  /** The body claims to be JSON and is not. It is then given as text. */
  unparsed?: true;
  /** The last segment of `Location`. */
  location?: string;
  /** The query of the link to the next page, from `Link` or from the body. */
  next?: JsonObject;
}

export const PLACES = {
  path: "path",
  query: "query",
  querystring: "query",
  header: "headers",
  cookie: "cookies",
} as const;

export const valueOf = (request: RestRequest, parameter: HttpParameter | undefined): Json | undefined =>
  parameter && request[PLACES[parameter.in]]?.[parameter.name];

export const isSuccess = ({ status }: RestReply): boolean => status >= 200 && status < 300;
export const isRefusal = ({ status }: RestReply): boolean => status >= 400 && status < 500;
export const isAbsence = ({ status }: RestReply): boolean => status === 404 || status === 410;

export function isRequest(value: unknown): value is RestRequest {
  if (!isObject(value)) return false;
  return Object.entries(value).every(([key, part]) => {
    if (key === "credentials") return part === "none" || part === "wrong";
    if (key === "mediaType" || key === "brokenBody" || key === "scheme") return typeof part === "string";
    return key === "body" || (Object.values<string>(PLACES).includes(key) && isObject(part));
  });
}

export const isReply = (value: unknown): value is RestReply =>
  isObject(value) && typeof value.status === "number" && isObject(value.headers);

/** A media type without its parameters. */
export const essenceOf = (mediaType = ""): string =>
  (mediaType.includes(";") ? mediaType.slice(0, mediaType.indexOf(";")) : mediaType).trim().toLowerCase();
