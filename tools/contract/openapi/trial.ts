import type { Path } from "../../json/value.js";
import type { RestReply, RestRequest } from "./message.js";
import type { Route, Service } from "./route.js";

/** Every inferred rule. A refusal comes first, since the first rule that holds says whether the call succeeded. */
export const SENTENCES = {
  "request.refused": "A service may refuse a request, and then changes nothing.",
  "response.no-server-error": "No request is answered with a 5xx status.",
  "response.status": "A response has a status that the document lists.",
  "response.media-type": "A response has a media type that the document lists for its status.",
  "response.headers": "A response has the headers that the document requires, with valid values.",
  "response.body": "A response's body satisfies its schema.",
  "response.write-only": "No response shows a writeOnly value.",
  "request.credentials": "A secured operation is refused without valid credentials.",
  "request.invalid": "A request that breaks the document is refused.",
  "request.valid": "Input that is accepted is still accepted with one value at its bound, or in non-ASCII text.",
  "create.new-id": "Each item that is created has an id of its own.",
  "create.location": "The Location of a new item names that item.",
  "create.unique": "Of two writes that conflict, at most one succeeds.",
  "create.idempotent": "Requests with one Idempotency-Key make one item, or act once.",
  "item.found": "What was created is there until it is deleted.",
  "item.as-written": "An item has the values that were written. A read or a refused write changes none.",
  "item.read-only": "An id or a readOnly field cannot be set.",
  "item.own-parent": "An item is found under its own parent only.",
  "update.applied": "An update sets the fields that it names.",
  "update.keeps-rest": "An update changes no field that it does not name.",
  "delete.gone": "What was deleted is gone from reads, writes and lists.",
  "list.complete": "The pages of a list have every item that belongs in it.",
  "list.once": "The pages of a list have each item once.",
  "list.only-created": "A list has no item that a refused or repeated request would have made.",
  "list.total": "The total that a list states is the number of items on its pages.",
  "list.limit": "A page has no more items than its limit.",
  "list.filter": "A list that is filtered by a field has only the items that match.",
  "etag.if-match": "A write is refused if its If-Match is stale, and not for one that is current.",
  "etag.if-none-match": "A read is answered with 304 if, and only if, its If-None-Match is current.",
  "etag.follows-content": "An ETag changes when its content does, and only then.",
};

export type RuleId = keyof typeof SENTENCES;

/** A request, with the operation that it is for. */
export interface Exchange {
  service: Service;
  route: Route;
  request: RestRequest;
}

/** One exchange, while the rules are held against it. */
export interface Trial extends Exchange {
  reply: RestReply;
  /** Where the request breaks the document. */
  flaw: Path | undefined;
  /** Notes that a rule applies and, unless it `holds`, what the reply should have had at `path`. Gives `holds`. */
  check(rule: RuleId, holds: boolean, path: Path, expected: unknown): boolean;
}

/** An expected value that is described, and that no reply equals. */
export const described = (words: string): symbol => Symbol(words);

export const A_REFUSAL: symbol = described("a refusal, from 400 to 499");
export const A_SUCCESS: symbol = described("a success");
export const STATUS: Path = ["status"];
