import { copyJson } from "../../json/copy.js";
import { isNumber } from "../../json/number.js";
import { jsonText } from "../../json/text.js";
import { mapParts, partsOf } from "../../json/walk.js";
import type { Bundle, Schema, SchemaObject } from "../../schema/bundle.js";
import { manifestsFor } from "../../targets/manifests.js";
import { createStandIns, remember } from "./stand-ins.js";

/** Writes one call's secrets as stand-ins. */
export interface CallCover {
  args: unknown[];
  reply(value: unknown): unknown;
  message(text: string): string;
}

const isSecret = ({ writeOnly, format, unassertedFormat }: SchemaObject): boolean =>
  writeOnly === true || (format ?? unassertedFormat) === "password";

/** The schemas that may apply to the same value as these. Every branch counts, so that no secret is missed. */
function alongside(schemas: readonly (Schema | undefined)[], { definitions }: Bundle): SchemaObject[] {
  const found = new Set<SchemaObject>();
  const add = (schema?: Schema): unknown => typeof schema === "object" && found.add(schema);
  schemas.forEach(add);
  for (const { $ref, allOf = [], anyOf = [], oneOf = [], then, else: otherwise, dependentSchemas = {} } of found) {
    if ($ref !== undefined) add(definitions[$ref]);
    [...allOf, ...anyOf, ...oneOf, then, otherwise, ...Object.values(dependentSchemas)].forEach(add);
  }
  return [...found];
}

function childSchemas(schema: SchemaObject, key: string | number): (Schema | undefined)[] {
  const { prefixItems, items, unevaluatedItems, contains, properties = {}, patternProperties = {} } = schema;
  if (typeof key === "number") return [prefixItems?.[key] ?? items ?? unevaluatedItems, contains];
  const matched = Object.entries(patternProperties).flatMap(([pattern, child]) =>
    new RegExp(pattern, "u").test(key) ? [child] : [],
  );
  if (Object.hasOwn(properties, key)) matched.push(properties[key] as Schema);
  return matched.length > 0 ? matched : [schema.additionalProperties ?? schema.unevaluatedProperties];
}

/** The secret strings and numbers in a value, by their paths. A choice from an `enum` is public already. */
function findSecrets(
  value: unknown,
  definition: string | undefined,
  bundle: Bundle,
  into: Map<string, SchemaObject[]>,
): void {
  function visit(part: unknown, given: (Schema | undefined)[], path: unknown[], within: boolean): void {
    const schemas = alongside(given, bundle);
    const secret = within || schemas.some(isSecret);
    if (typeof part === "object" && part !== null) {
      for (const [key, child] of Array.isArray(part) ? part.entries() : Object.entries(part))
        visit(
          child,
          schemas.flatMap((schema) => childSchemas(schema, key)),
          [...path, key],
          secret,
        );
    } else if (secret && (typeof part === "string" || isNumber(part))) {
      if (!schemas.some((schema) => schema.const === part || schema.enum?.some((each) => each === part)))
        into.set(jsonText(path), schemas);
    }
  }
  visit(value, [definition === undefined ? undefined : bundle.definitions[definition]], [], false);
}

const SHORTEST_IN_TEXT = 4;

/**
 * Covers the values that a contract marks `writeOnly` or `format: password`, and their echoes. Equal values must stay
 * equal for the history to be judged, so a string that the implementation has itself issued unmarked stays as it is.
 */
export function createCover(
  contract: string | undefined,
  key: string,
): (operation: string, args: unknown[]) => CallCover {
  const manifests = manifestsFor(contract).filter(({ bundle }) =>
    partsOf(bundle.definitions).some(({ value }) => typeof value === "object" && value && isSecret(value)),
  );
  const standIns = createStandIns(key);
  const firstSeenIn = new Map<unknown, "argument" | "reply">();

  return (operation, args) => {
    if (manifests.length === 0) return { args, reply: (value) => value, message: (text) => text };
    const described = manifests.flatMap(({ bundle, operations }) =>
      operations.filter(({ name }) => name === operation).map((each) => ({ bundle, ...each })),
    );
    const used = new Map<string, string>();
    const inText = (text: string): string =>
      [...used].reduce((so, [secret, standIn]) => so.replaceAll(secret, () => standIn), text);

    /** An `index` says which argument the value is. Without one it is the reply. */
    function coverMarked(value: unknown, index?: number): [value: unknown, marked: ReadonlyMap<string, unknown>] {
      const marked = new Map<string, SchemaObject[]>();
      for (const { bundle, params, result } of described)
        findSecrets(value, index === undefined ? result : params[index]?.definition, bundle, marked);
      const covered = mapParts(value, (part, path) => {
        const schemas = marked.get(jsonText(path));
        if (!schemas || firstSeenIn.get(part) === "reply") return undefined;
        const standIn = standIns.make(part, schemas);
        if (`${part}`.length >= SHORTEST_IN_TEXT) used.set(`${part}`, `${standIn}`);
        return standIn;
      });
      return [covered, marked];
    }

    function coverEchoes([value, marked]: ReturnType<typeof coverMarked>, place: "argument" | "reply"): unknown {
      return mapParts(value, (part, path) => {
        if (typeof part !== "string" || firstSeenIn.has(part) || marked.has(jsonText(path))) return undefined;
        const standIn = standIns.known(part) ?? (place === "reply" && /\s/.test(part) ? inText(part) : part);
        if (standIn === part) remember(firstSeenIn, part, place);
        return standIn;
      });
    }

    return {
      args: args.map((each, index) => coverMarked(copyJson(each), index)).map((each) => coverEchoes(each, "argument")),
      reply: (value) => coverEchoes(coverMarked(copyJson(value)), "reply"),
      message: inText,
    };
  };
}
