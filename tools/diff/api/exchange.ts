import type { Json } from "../../json/value.js";
import type { Api, HttpOperation } from "../../schema/openapi/api.js";
import type { Sender } from "../../schema/openapi/forms.js";
import type { Site } from "../../schema/site.js";
import type { Change, Direction } from "../result.js";
import type { SchemaPair } from "../subject.js";

/** 0 is the old version, and 1 the new. */
export type Age = 0 | 1;
export const AGES = [0, 1] as const;
export type OldAndNew<T> = readonly [T, T];

export const otherThan = (age: Age): Age => (age === 0 ? 1 : 0);

export function both<T>(of: (age: Age) => T): OldAndNew<T> {
  return [of(0), of(1)];
}

/** An operation, with the document that it is in. */
export interface Endpoint {
  api: Api;
  operation: HttpOperation;
}

/** An operation in both versions. */
export interface OperationPair extends SchemaPair {
  endpoints: OldAndNew<Endpoint>;
  /** Such as `GET /pets/{id}`. */
  label: string;
  /** Who sends the request, and who the response. For a webhook or a callback, the server calls. */
  caller: Sender;
  callee: Sender;
  report(change: ApiChange): void;
}

/** What a sender of one version may send, and a receiver of the other refuses, or may. */
export type Incompatibility = { sender: Sender; age: Age } & ({ witness(): Json } | { doubt: string });

export const isShown = (effect: Incompatibility): effect is Extract<Incompatibility, { witness: unknown }> =>
  "witness" in effect;

/** One place for a value in a message, in both versions. */
export interface ValueSlot {
  exchange: OperationPair;
  sender: Sender;
  in: "request" | "response";
  holders: OldAndNew<{ at: string; schema?: string }>;
  /** What a sentence calls a schema that has no name of its own. */
  name: string;
  lead?: string;
  /** Whether the value is written as JSON or the like, as XML, as text, as part of a path, or as the fields of a form. */
  wire: "typed" | "xml" | "text" | "path" | "form";
  /** The whole message of that version, with this value. */
  messageWith(age: Age, value: Json): Json;
}

/** A change to one operation. */
export interface ApiChange {
  message: string;
  /** The version in which it is written, and where. */
  where: [Age, string | Site];
  effects?: Incompatibility[];
  kind?: Change["kind"];
  in?: Change["in"];
  /** Changes with one message are listed as one, unless this tells them apart. */
  identity?: string;
}

/** Backward is an old client with a new server. */
export function directionOf({ sender, age }: Pick<Incompatibility, "sender" | "age">): Direction {
  return (sender === "client") === (age === 0) ? "backward" : "forward";
}

export function capitalised(text: string): string {
  return text[0]!.toUpperCase() + text.slice(1);
}
