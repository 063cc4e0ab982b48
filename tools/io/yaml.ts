import { createRequire } from "node:module";
import type * as Yaml from "yaml";
import type { Path } from "../json/value.js";
import { AssayError } from "./error.js";
import { MAX_DEPTH, TOO_DEEP, type Parsed, type Place } from "./syntax.js";

/** Aliases let a few lines stand for billions of values. */
const MAX_VALUES = 20_000_000;

const yaml = (): typeof Yaml => createRequire(import.meta.url)("yaml");

/** A value, with its extent once every alias in it is written out. */
interface Converted {
  value: unknown;
  size: number;
  depth: number;
}

export function parseYaml(text: string, place: Place): Parsed[] {
  // The library's own check of keys, and its lookup of anchors, are quadratic; `convert` does both in one pass.
  const options = { schema: "core", stringKeys: true, uniqueKeys: false, prettyErrors: false };
  // The library takes no lone CR for a line end. A closing `---` starts a document with nothing in it.
  return yaml()
    .parseAllDocuments(text.replace(/\r(?!\n)/g, "\n"), options)
    .filter(({ contents, errors }) => errors.length > 0 || contents?.range[0] !== contents?.range[1])
    .map((document) => toJson(document, place));
}

function toJson(document: Yaml.Document, place: Place): Parsed {
  const { isAlias, isMap, isNode, isScalar, isSeq } = yaml();
  const [fault] = [...document.errors, ...document.warnings.filter(({ code }) => code === "TAG_RESOLVE_FAILED")];
  if (fault) throw new AssayError(`${place(fault.pos[0])}: ${describe(fault)}`);

  const offsetOfNode = (node: unknown): number => (isNode(node) ? (node.range?.[0] ?? 0) : 0);
  const fail = (node: unknown, message: string): never => {
    throw new AssayError(`${place(offsetOfNode(node))}: ${message}`);
  };
  const anchors = new Map<string, Converted | undefined>();

  function convert(node: unknown): Converted {
    if (!isNode(node)) return { value: null, size: 1, depth: 0 };
    if (isAlias(node))
      return anchors.get(node.source) ?? fail(node, `no anchor &${node.source} ends before this alias.`);
    if (node.anchor) anchors.set(node.anchor, undefined);
    const converted = isScalar(node) ? convertScalar(node) : convertCollection(node);
    if (converted.depth > MAX_DEPTH) fail(node, TOO_DEEP);
    if (converted.size > MAX_VALUES) fail(node, `its aliases expand past the limit of ${MAX_VALUES} values.`);
    if (node.anchor) anchors.set(node.anchor, converted);
    return converted;
  }

  function convertScalar(node: Yaml.Scalar): Converted {
    const { value } = node;
    const isJson = typeof value === "number" ? Number.isFinite(value) : typeof value !== "object" || value === null;
    return isJson ? { value, size: 1, depth: 0 } : fail(node, `JSON has no value like ${node.source}.`);
  }

  function convertCollection(node: Yaml.YAMLMap | Yaml.YAMLSeq): Converted {
    const parts = isMap(node) ? node.items.map((pair) => convert(pair.value)) : node.items.map(convert);
    const values = parts.map((part) => part.value);
    return {
      value: isMap(node) ? objectOf(node, values) : values,
      size: parts.reduce((size, part) => size + part.size, 1),
      depth: parts.reduce((depth, part) => Math.max(depth, part.depth + 1), 1),
    };
  }

  function objectOf(node: Yaml.YAMLMap, values: unknown[]): object {
    const entries = new Map<string, unknown>();
    const merged: object[] = [];
    node.items.forEach(({ key }, index) => {
      const { value: name, type } = key as Yaml.Scalar<string>;
      if (entries.has(name)) fail(key, `the key ${JSON.stringify(name)} appears twice.`);
      if (name === "<<" && type === "PLAIN") merged.push(...([values[index]].flat() as object[]));
      else entries.set(name, values[index]);
    });
    for (const source of merged) {
      if (typeof source !== "object" || source === null) fail(node, "<< merges only mappings.");
      for (const [name, value] of Object.entries(source)) if (!entries.has(name)) entries.set(name, value);
    }
    return Object.fromEntries(entries);
  }

  function offsetOf(path: Path, part?: "key"): number {
    let node: unknown = document.contents;
    let keyNode: unknown;
    for (const key of path) {
      const holder = isAlias(node) ? node.resolve(document) : node;
      const pair = isMap(holder)
        ? holder.items.find((item) => (item.key as Yaml.Scalar).value === `${key}`)
        : undefined;
      const child = isSeq(holder) ? holder.items[Number(key)] : (pair?.value ?? pair?.key);
      if (!child) return offsetOfNode(node);
      [node, keyNode] = [child, pair?.key];
    }
    return offsetOfNode(part === "key" ? (keyNode ?? node) : node);
  }

  return { value: convert(document.contents).value, offsetOf };
}

function describe({ code, message }: Yaml.YAMLError): string {
  if (code === "NON_STRING_KEY") return "a key must be text, as in JSON.";
  return code === "RESOURCE_EXHAUSTION" ? TOO_DEEP : `not valid YAML: ${message}.`;
}
