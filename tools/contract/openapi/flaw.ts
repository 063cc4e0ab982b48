import { compileBundle, type Issue } from "../../codegen/validators/compile.js";
import { remembered } from "../../json/memo.js";
import { numberIn } from "../../json/number.js";
import { isObject, type Json, type Path, valueAt, withValueAt } from "../../json/value.js";
import type { Schema } from "../../schema/bundle.js";
import type { Content, HttpParameter } from "../../schema/openapi/api.js";
import { isJsonType } from "../../schema/openapi/messages.js";
import { scalarText } from "../../schema/openapi/serialise.js";
import { reachableFrom } from "../../schema/parts.js";
import { contentFor, isForm } from "./content.js";
import { PLACES, type RestRequest, valueOf } from "./message.js";
import { isUpdate, type Route, type Service } from "./route.js";
import type { Shapes } from "./shape.js";
import { isCreationTime } from "./words.js";

/** The value that a server reads from text, where `5` and `"5"` are the same. */
export function fromText(shapes: Shapes, schema: Schema | undefined, value: Json): Json {
  const { type, items, branches } = shapes.of(schema);
  if (isObject(value))
    return Object.fromEntries(
      Object.entries(value).map(([key, it]) => [key, fromText(shapes, shapes.at(schema, [key]), it)]),
    );
  if (type === "array" || Array.isArray(value)) return [value].flat().map((it) => fromText(shapes, items, it as Json));
  const text = scalarText(value);
  if (type === "string") return text;
  const read = /^-?(0|[1-9]\d*)(\.\d+)?$/.test(text)
    ? numberIn(text)
    : /^(true|false)$/.test(text)
      ? text === "true"
      : text;
  return (type === undefined || branches.length > 0) && shapes.accepts(schema ?? true, text) ? text : read;
}

const validators = new WeakMap<Shapes, Map<string, (value: unknown) => { issues?: Issue[] }>>();

/** Why a definition rejects a value. Its validator is compiled only now, since a document may have thousands. */
export function issueOf(shapes: Shapes, key: string, value: Json): Issue {
  const { definitions } = shapes.bundle;
  const validate = remembered(
    remembered(validators, shapes, () => new Map()),
    key,
    () => {
      const needed = [...reachableFrom([key], definitions)].map((each) => [each, definitions[each]]);
      return compileBundle({ definitions: Object.fromEntries(needed), exported: [key] }).validate(key);
    },
  );
  return validate(value).issues?.[0] ?? { path: [], message: "expected a value that its schema accepts" };
}

export function contentOf(route: Route, { mediaType }: RestRequest): Content | undefined {
  return mediaType === undefined ? route.content : contentFor(route.operation.body?.content ?? [], mediaType);
}

/** The specification has these ignored as parameters. */
export const isIgnored = (parameter: HttpParameter): boolean =>
  parameter.in === "header" && /^(accept|content-type|authorization)$/i.test(parameter.name);

const reserved = new WeakMap<Route, string[]>();

/** The fields of an item that a request must not be able to set. */
export function reservedFields({ shapes }: Service, route: Route): string[] {
  const { resource, sent } = route;
  if (!resource || (route.role !== "create" && !isUpdate(route))) return [];
  return remembered(reserved, route, () =>
    Object.keys(resource.fields).filter((key) => {
      if (sent[key] !== undefined) return sent[key] === false;
      return shapes.of(resource.fields[key]).readOnly || key === resource.idField || isCreationTime(key);
    }),
  );
}

/** Where a request breaks the document. A field that it may not set is no flaw, since a server may ignore it. */
export function flawIn(service: Service, route: Route, request: RestRequest): Path | undefined {
  const { shapes } = service;
  for (const parameter of route.operation.parameters) {
    const [value, schema] = [valueOf(request, parameter), shapes.named(parameter.schema)];
    const isWrong =
      value === undefined
        ? parameter.required && !isIgnored(parameter)
        : shapes.rejects(schema, parameter.mediaType ? value : fromText(shapes, schema, value));
    if (isWrong) return [PLACES[parameter.in], parameter.name];
  }
  const content = contentOf(route, request);
  if (request.brokenBody !== undefined) return ["brokenBody"];
  if (request.body === undefined) return route.operation.body?.required ? ["body"] : undefined;
  if (!content) return route.operation.body ? ["mediaType"] : undefined;
  if (!isJsonType(content.mediaType) && !isForm(content.mediaType)) return undefined;
  const schema = shapes.named(content.schema);
  let body = isForm(content.mediaType) ? fromText(shapes, schema, request.body) : request.body;
  for (const path of reservedFields(service, route).map((key) => [...route.sentAt, key]))
    if (valueAt(body, path) !== undefined) body = withValueAt(body, path, undefined) as Json;
  return shapes.rejects(schema, body) ? ["body"] : undefined;
}
