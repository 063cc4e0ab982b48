import type { Operation } from "../schema/manifest.js";
import { readDocument, type Document } from "../io/document.js";
import { AssayError } from "../io/error.js";
import { suggest } from "../io/suggest.js";
import { childOf, isObject, preview, valueAt, type Path } from "../json/value.js";
import { keysOf } from "../schema/site.js";

/** A schema inside openrpc.json, and the name that it is exported under unless it only refers to a definition. */
export interface Slot {
  name: string;
  path: Path;
}

export interface Method extends Omit<Operation, "params" | "result" | "notification"> {
  params: { name: string; required: boolean; description?: string; schema: Slot }[];
  /** A notification has none. */
  result?: { description?: string; schema: Slot };
}

export interface OpenRpc {
  version: string;
  description?: string;
  methods: Method[];
  root?: Slot;
  samples: [list: string, schema: Slot][];
}

interface FieldTypes {
  "a string": string;
  "true or false": boolean;
  "a list": unknown[];
  "an object": Record<string, unknown>;
  "a schema": unknown;
}

const IS: Record<keyof FieldTypes, (value: unknown) => boolean> = {
  "a string": (value) => typeof value === "string",
  "true or false": (value) => typeof value === "boolean",
  "a list": Array.isArray,
  "an object": isObject,
  "a schema": (value) => isObject(value) || typeof value === "boolean",
};

const ANSWERS = ["shapeCases", "stateCases"] as const;
const STRUCTURES = ["by-position", "by-name", "either"] as const;

/** A method with no tag belongs to a profile named after the contract. */
export function readOpenRpc(file: string, contract: string): OpenRpc {
  const document = readDocument(file);
  need(document, [], "an object");
  need(document, ["openrpc"], "a string");
  need(document, ["info"], "an object");
  const paths = entriesAt(document, ["methods"], need(document, ["methods"], "a list"));
  refuseRepeatedNames(document, paths, "method");
  const lists = Object.keys(optional(document, ["x-samples"], "an object") ?? {});
  const hasRoot = optional(document, ["x-root"], "a schema") !== undefined;
  return {
    version: need(document, ["info", "version"], "a string"),
    description: descriptionAt(document, ["info"]),
    methods: paths.map((path) => readMethod(document, path, contract)),
    root: hasRoot ? slotAt(document, ["x-root"], `${contract} root`) : undefined,
    samples: lists.map((list) => [list, slotAt(document, ["x-samples", list], `${list} sample`)]),
  };
}

/** Every schema that the document holds. */
export function slotsOf({ methods, root, samples }: OpenRpc): Slot[] {
  const ofMethods = methods.flatMap(({ params, result }) => [...params, result].flatMap((it) => it?.schema ?? []));
  return [...(root ? [root] : []), ...samples.map(([, slot]) => slot), ...ofMethods];
}

function readMethod(document: Document, path: Path, contract: string): Method {
  const listAt = (key: string): Path[] =>
    entriesAt(document, [...path, key], optional(document, [...path, key], "a list"));
  const name = nameAt(document, path);
  if (name.startsWith("assay.")) refuse(document, [...path, "name"], 'names that begin with "assay." are reserved.');
  const structure = choiceAt(document, [...path, "paramStructure"], STRUCTURES, "parameter structure");

  need(document, [...path, "params"], "a list");
  const paramPaths = listAt("params");
  refuseRepeatedNames(document, paramPaths, "parameter");
  const params = paramPaths.map((at) => ({
    name: nameAt(document, at),
    required: optional(document, [...at, "required"], "true or false") ?? false,
    description: descriptionAt(document, at),
    schema: slotAt(document, [...at, "schema"], `${name} ${nameAt(document, at)}`),
  }));
  const late = params.findIndex(({ required }, index) => required && params[index - 1]?.required === false);
  if (late !== -1)
    refuse(document, paramPaths[late]!, `a required parameter cannot follow the optional "${params[late - 1]!.name}".`);

  const [tag] = listAt("tags");
  const result = optional(document, [...path, "result"], "an object") && followed(document, [...path, "result"]);
  return {
    name,
    profile: tag ? nameAt(document, tag) : contract,
    description: descriptionAt(document, path),
    paramStructure: structure === "either" ? undefined : structure,
    params,
    result: result && {
      description: descriptionAt(document, result),
      schema: slotAt(document, [...result, "schema"], `${name} result`),
    },
    answers: choiceAt(document, [...path, "x-answers"], ANSWERS, "kind of case"),
  };
}

function choiceAt<T extends string>(
  document: Document,
  path: Path,
  choices: readonly T[],
  what: string,
): T | undefined {
  const given = optional(document, path, "a string");
  if (given === undefined) return undefined;
  const known = choices.find((choice) => choice === given);
  return known ?? refuse(document, path, `unknown ${what} ${preview(given)}.${suggest(given, choices)}`);
}

function entriesAt(document: Document, path: Path, list: unknown[] = []): Path[] {
  return list.map((_, index) => followed(document, [...path, index]));
}

/** Where the object at `path` is written: OpenRPC lets a `$ref` into the document's components stand in for it. */
function followed(document: Document, path: Path): Path {
  const reference = childOf(need(document, path, "an object"), "$ref");
  if (reference === undefined) return path;
  const target = typeof reference === "string" && reference.startsWith("#/") ? keysOf(reference.slice(1)) : undefined;
  if (target && isObject(valueAt(document.value, target))) return target;
  const hint = 'A reference to a schema goes under "schema".';
  return refuse(document, [...path, "$ref"], `${preview(reference)} names nothing in this file. ${hint}`);
}

function refuseRepeatedNames(document: Document, paths: Path[], what: string): void {
  const seen = new Set<string>();
  for (const path of paths) {
    const name = nameAt(document, path);
    if (seen.has(name)) refuse(document, [...path, "name"], `a second ${what} is named ${preview(name)}.`);
    seen.add(name);
  }
}

function nameAt(document: Document, path: Path): string {
  const at = [...path, "name"];
  return need(document, at, "a string") || refuse(document, at, '"name" is empty.');
}

function descriptionAt(document: Document, path: Path): string | undefined {
  const texts = ["summary", "description"].map((key) => optional(document, [...path, key], "a string"));
  return texts.filter(Boolean).join("\n\n") || undefined;
}

function slotAt(document: Document, path: Path, name: string): Slot {
  need(document, path, "a schema");
  return { name, path };
}

function optional<K extends keyof FieldTypes>(document: Document, path: Path, kind: K): FieldTypes[K] | undefined {
  return valueAt(document.value, path) === undefined ? undefined : need(document, path, kind);
}

function need<K extends keyof FieldTypes>(document: Document, path: Path, kind: K): FieldTypes[K] {
  const value = valueAt(document.value, path);
  if (IS[kind](value)) return value as FieldTypes[K];
  if (value !== undefined) return refuse(document, path, `expected ${kind}, found ${preview(value)}.`);
  return refuse(document, path, `${preview(path.at(-1))} is missing. It must be ${kind}.`);
}

function refuse(document: Document, path: Path, message: string): never {
  throw new AssayError(`${document.locate(path)}: ${message}`);
}
