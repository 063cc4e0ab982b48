import type { JsonObject } from "../../json/value.js";
import type { Rule } from "../../model/rule.js";
import type { RestReply, RestRequest } from "./message.js";
import type { RestState } from "./state.js";

/** What is known of an item that the case made. */
export interface KnownItem {
  readonly id: unknown;
  /** The last value that a request gave to each field. */
  readonly values: Readonly<JsonObject>;
  /** The other operations that have succeeded on it, in order, such as `payOrder`. */
  readonly actions: readonly string[];
}

/** A valid request, with the item that the end of its path names. A create has only its parent, if that. */
export interface ApiCall {
  readonly request: RestRequest;
  readonly item: KnownItem | undefined;
  readonly state: RestState;
}

export type ApiRule = { readonly id: string; readonly sentence: string } & (
  | { readonly status: number; readonly applies: (call: ApiCall) => unknown }
  | { readonly status?: undefined; readonly applies: (call: ApiCall) => Record<string, unknown> | false | undefined }
);

/** A team's own rules, to add to those that are inferred from its OpenAPI document. */
export interface ApiExtension {
  /** By operation. A `rule`, `refuse` or `may` comes before every inferred rule, and decides alone where it holds. */
  operations?: Record<string, readonly (ApiRule | Rule<RestState, [RestRequest], RestReply>)[]>;
  /** By operation, the inferred rules to turn off, each with its reason. */
  off?: Record<string, Record<string, string>>;
}

/** Types the default export of `reference/<contract>/index.ts`, for a contract that is an OpenAPI document. */
export const extendApi = (extension: ApiExtension): ApiExtension => extension;

/** Where `when` holds, the request must be refused. `status` is what the mock answers. */
export const refuses = (id: string, sentence: string, status: number, when: (call: ApiCall) => unknown): ApiRule => ({
  id,
  sentence,
  status,
  applies: when,
});

/** If the request succeeds, the item in its response has the fields that `fields` gives. */
export const shows = (
  id: string,
  sentence: string,
  fields: (call: ApiCall) => Record<string, unknown> | false | undefined,
): ApiRule => ({ id, sentence, applies: fields });
