import type { Bundle } from "../schema/bundle.js";
import type { LoadedSchemas } from "../schema/load.js";
import { splitArgument } from "../schema/lookup.js";
import { pascalCase } from "../schema/names.js";
import type { Api } from "../schema/openapi/api.js";
import { withImpliedObjects } from "../schema/openapi/implied.js";
import { reachableFrom } from "../schema/parts.js";
import type { OutputOptions } from "./config.js";
import { define } from "./define.js";
import { schemaKeys } from "./parameters.js";

/** What to write code for. */
export interface Selection {
  bundle: Bundle;
  apis: Api[];
  /** The definitions whose open objects keep an index signature, with all that they refer to. */
  indexed: string[];
}

/** What the arguments ask for. A file gives all that it defines, and `file#Definition` that and what it refers to. */
export function select(args: string[], loaded: LoadedSchemas, { name, indexSignatures }: OutputOptions): Selection {
  const given = args.map(splitArgument).map(([file, wanted], index) => {
    return { isWhole: wanted === "", keys: loaded.keysOf[index]!, api: loaded.apis.find((api) => api.file === file) };
  });
  const fromJsonSchema = [...loaded.also, ...given.flatMap(({ keys, api }) => (api ? [] : keys))];
  const written = loaded.bundle.definitions;
  const literal = loaded.apis.length === 0 ? undefined : reachableFrom(fromJsonSchema, written);
  const fromOpenApi = Object.keys(written).filter((key) => literal?.has(key) === false);
  const bundle = { ...loaded.bundle, definitions: { ...written, ...withImpliedObjects(fromOpenApi, written) } };
  const { definitions, exported } = bundle;
  const indexed =
    (indexSignatures ?? loaded.apis.length === 0)
      ? Object.keys(definitions)
      : indexSignatures === false
        ? []
        : fromJsonSchema;
  if (given.every(({ isWhole }) => isWhole)) return { bundle, apis: loaded.apis, indexed };

  const apis = loaded.apis.filter((api) => given.some((it) => it.isWhole && it.api === api));
  const wanted = given.flatMap(({ keys }) => keys);
  const reached = reachableFrom([...wanted, ...apis.flatMap(schemaKeys)], definitions);
  const kept = {
    definitions: Object.fromEntries(Object.entries(definitions).filter(([key]) => reached.has(key))),
    exported: exported.filter((key) => reached.has(key)),
  };
  const isRenamed = name !== undefined && !given[0]!.isWhole && pascalCase(name) !== wanted[0];
  if (isRenamed) define(kept, pascalCase(name), { $ref: wanted[0]! });
  kept.exported = [...new Set([...kept.exported, ...wanted.slice(isRenamed ? 1 : 0)])];
  return { bundle: kept, apis, indexed: indexed.filter((key) => reached.has(key)) };
}
