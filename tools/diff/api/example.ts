/** Whole requests and responses, around the one part that shows a break. */
import { ARRAY, NULL, OBJECT, STRING } from "../../logic/kinds.js";
import type { Json, JsonObject } from "../../json/value.js";
import type { Content, HttpParameter, HttpResponse, SecurityRequirement } from "../../schema/openapi/api.js";
import { parameterText } from "../../schema/openapi/serialise.js";
import { conjunctsOf } from "../../schema/parts.js";
import { among, and, any, counting, not, ofKinds, sized, TRUE, type Formula } from "../formula/formula.js";
import { holds } from "../formula/holds.js";
import type { SchemaPair } from "../subject.js";
import type { Age, Endpoint, OperationPair } from "./exchange.js";

/** What a message is to have, in place of what it would by default. A value that is undefined is left out. */
export interface ExampleParts {
  parameter?: [HttpParameter, Json | undefined];
  /** `null` for no body. */
  content?: Content | null;
  body?: Json;
  basePath?: string;
  accept?: string;
  security?: SecurityRequirement;
}

/** A comparison, and an operation in one version at least. */
type Setting = SchemaPair & { endpoints: readonly [Endpoint | undefined, Endpoint | undefined] };

export function meaningAt({ sides }: SchemaPair, age: Age, key: string | undefined): Formula {
  return key === undefined ? TRUE : sides[age].formulaOf(sides[age].bundle.definitions[key]!);
}

/** The values that leave nothing, or nothing but a name, in a URL or a header. */
export function emptyValues(): Formula {
  const emptied = [STRING, ARRAY, OBJECT].map((kind) => and(ofKinds(kind), not(sized(kind, 1))));
  return any([ofKinds(NULL), ...emptied, counting(0, among([""]))]);
}

/** A small value of the schema: one of `wishes` if it can be, else the author's example, else any. */
export function valueOf(
  comparison: SchemaPair,
  age: Age,
  holder: Pick<Content, "schema" | "examples">,
  ...wishes: Formula[]
): Json {
  const { definitions } = comparison.sides[age].bundle;
  const meaning = meaningAt(comparison, age, holder.schema);
  const parts = holder.schema === undefined ? [] : conjunctsOf(definitions[holder.schema], definitions);
  const examples = [...holder.examples, ...parts.flatMap((part) => part.examples ?? [])].filter(
    (it) => typeof it !== "object",
  );
  for (const wish of [...wishes, not(ofKinds(NULL)), TRUE]) {
    const example = examples.find((it) => holds(and(meaning, wish), it));
    if (example !== undefined) return example;
    const solution = comparison.solve(and(meaning, wish));
    if (solution.is === "found") return solution.value;
  }
  return "…";
}

function valuesOf(
  setting: Setting,
  age: Age,
  parameters: HttpParameter[],
  { parameter: shown }: ExampleParts,
): [HttpParameter, Json][] {
  return parameters.flatMap((parameter): [HttpParameter, Json][] => {
    if (parameter === shown?.[0]) return shown[1] === undefined ? [] : [[parameter, shown[1]]];
    return parameter.required ? [[parameter, valueOf(setting, age, parameter, not(emptyValues()))]] : [];
  });
}

/** A type of the range that no API is likely to name. */
const concrete = (mediaType: string): string => mediaType.replace(/^\*\//, "application/").replace(/\/\*/, "/x-other");

function withBody(
  setting: Setting,
  age: Age,
  headers: JsonObject,
  content: Content | null | undefined,
  body?: Json,
): JsonObject {
  const all = content ? { ...headers, "Content-Type": concrete(content.mediaType) } : headers;
  const value = content && (body === undefined ? valueOf(setting, age, content, ofKinds(OBJECT)) : body);
  return { ...(Object.keys(all).length > 0 && { headers: all }), ...(content && { body: value! }) };
}

/** Placeholders, which name the scheme and its scopes. */
function credentialsOf(
  { api }: Endpoint,
  requirement: SecurityRequirement,
): [place: string, name: string, text: string][] {
  return Object.entries(requirement).flatMap(([key, scopes]): [string, string, string][] => {
    const scheme = Object.hasOwn(api.securitySchemes, key) ? api.securitySchemes[key] : undefined;
    const secret = `<${[key, ...scopes].join(" ")}>`;
    if (scheme?.type === "apiKey") return [[scheme.in, scheme.name, secret]];
    const word = scheme?.type === "http" ? scheme.scheme.replace(/^./, (first) => first.toUpperCase()) : "Bearer";
    return scheme?.type === "mutualTLS" ? [] : [["header", "Authorization", `${word} ${secret}`]];
  });
}

/** `{method, url, headers, body}`, with all that the version requires. */
export function requestOf(setting: Setting, age: Age, shown: ExampleParts = {}): JsonObject {
  const endpoint = setting.endpoints[age]!;
  const { method, path, servers, parameters, body, security } = endpoint.operation;
  const texts = [
    ...valuesOf(setting, age, parameters, shown).map(
      ([it, value]) => [it.in, it.name, parameterText(it, value)] as const,
    ),
    ...credentialsOf(endpoint, shown.security ?? security[0] ?? {}).map(
      ([place, name, text]) => [place, name, place === "header" ? text : `${name}=${text}`] as const,
    ),
  ];
  const textsIn = (...places: string[]): Map<string, string> =>
    new Map(texts.filter(([place]) => places.includes(place)).map(([, name, text]) => [name, text]));
  const [query, cookie] = [
    [...textsIn("query", "querystring").values()].join("&"),
    [...textsIn("cookie").values()].join("; "),
  ];
  const isServed = path.startsWith("/");
  // A fragment only tells apart operations that share a URL.
  const filled = (isServed ? path.replace(/#.*/, "") : path).replace(
    /\{([^{}]*)\}/g,
    (whole, name: string) => textsIn("path").get(name) ?? whole,
  );
  const url =
    (isServed ? (shown.basePath ?? servers[0]!.basePath) : "") +
    filled +
    (query && `${filled.includes("?") ? "&" : "?"}${query}`);
  const headers = {
    ...Object.fromEntries(textsIn("header")),
    ...(cookie && { Cookie: cookie }),
    ...(shown.accept && { Accept: shown.accept }),
  };
  const content = shown.content === undefined && body?.required ? body.content[0] : shown.content;
  return { method, url, ...withBody(setting, age, headers, content, shown.body) };
}

/** `{status, headers, body}`, and the `method` and `url` of a request that it answers. */
export function responseOf(
  exchange: OperationPair,
  age: Age,
  status: number,
  response: HttpResponse | undefined,
  shown: ExampleParts = {},
): JsonObject {
  const { method, url } = requestOf(exchange, age);
  const values = valuesOf(exchange, age, response?.headers ?? [], shown);
  const headers = Object.fromEntries(values.map(([header, value]) => [header.name, parameterText(header, value)]));
  const content = shown.content === undefined ? response?.content[0] : shown.content;
  return { method: method!, url: url!, status, ...withBody(exchange, age, headers, content, shown.body) };
}
