import { memoised } from "../../json/memo.js";
import type { Json, Path } from "../../json/value.js";
import type { Schema } from "../../schema/bundle.js";
import type { Content, HttpOperation, HttpResponse } from "../../schema/openapi/api.js";
import { isJsonType } from "../../schema/openapi/messages.js";
import { essenceOf } from "./message.js";
import type { Shapes } from "./shape.js";
import { singular, snake } from "./words.js";

export const isForm = (mediaType: string): boolean => /form-(urlencoded|data)$/.test(essenceOf(mediaType));
export const isJsonPatch = (mediaType?: string): boolean => essenceOf(mediaType) === "application/json-patch+json";

/** What is left of a value in a form, which has no way to write a list or an object that is empty. */
export function asInForm(value: Json): Json | undefined {
  if (typeof value !== "object" || value === null) return value;
  const entries = Object.entries(value).flatMap(([key, part]) => {
    const kept = asInForm(part);
    return kept === undefined ? [] : [[key, kept] as const];
  });
  if (entries.length === 0) return undefined;
  return Array.isArray(value) ? entries.map(([, part]) => part) : Object.fromEntries(entries);
}

const RANKS = [(type: string) => isJsonType(type) && !isJsonPatch(type), isJsonType, isForm, () => true];

export const preferred = memoised((contents: readonly Content[] | undefined): Content | undefined =>
  RANKS.flatMap((fits) => (contents ?? []).filter(({ mediaType }) => fits(mediaType))).at(0),
);

/** The content for a media type: the most specific that covers it. */
export function contentFor(contents: readonly Content[], mediaType: string | undefined): Content | undefined {
  const type = essenceOf(mediaType);
  const find = (range: string): Content | undefined => contents.find((it) => essenceOf(it.mediaType) === range);
  return find(type) ?? find(type.replace(/\/.*/, "/*")) ?? find("*/*");
}

export function responseFor({ responses }: HttpOperation, status: number): HttpResponse | undefined {
  const find = (key: string): HttpResponse | undefined => responses.find((response) => response.status === key);
  return find(String(status)) ?? find(`${Math.floor(status / 100)}XX`) ?? find("default");
}

/** The response that an operation gives when all is well. */
export const successOf = memoised(({ responses }: HttpOperation): HttpResponse | undefined => {
  const ranked = [/^20[01]/, /^204/, /^2/, /^30[1237]/, /^default/];
  return ranked.flatMap((pattern) => responses.filter(({ status }) => pattern.test(status)))[0];
});

export const successSchema = (shapes: Shapes, operation: HttpOperation): Schema =>
  shapes.named(preferred(successOf(operation)?.content)?.schema);

const ENVELOPE = /^(data|item|result|record|resource|payload|value|entity|object|response)$/;
const ABOUT_THE_CALL = /^(ok|success|status|message|meta|links|request_id)$/;

/** Where an item is in a body: at the top, or under a key such as `data`. */
export function envelopeOf(shapes: Shapes, schema: Schema, noun: string, variable = "id"): Path {
  const fields = shapes.fieldsOf(schema);
  const keys = Object.keys(fields);
  const hasId = (names: string[]): boolean =>
    names.some((key) => ["id", snake(variable), snake(variable).replace(`${noun}_`, "")].includes(snake(key)));
  if (hasId(keys)) return [];
  const inner = (key: string): string[] => Object.keys(shapes.fieldsOf(fields[key]));
  const objects = keys.filter((key) => inner(key).length > 0);
  const isAlone = (key: string): boolean => keys.every((it) => it === key || ABOUT_THE_CALL.test(snake(it)));
  const key =
    objects.find((it) => ENVELOPE.test(it) || singular(it) === noun) ??
    objects.find((it) => isAlone(it) && hasId(inner(it)));
  return key === undefined ? [] : [key];
}
