import { types } from "node:util";
import { suggest } from "../io/suggest.js";
import { childOf, isObject } from "../json/value.js";
import type { AnyReference, AnyRule } from "../model/model.js";
import type { Operation } from "../schema/manifest.js";

// Nothing checks a reference's types when it is loaded, and a misspelt `invariants` would check nothing in silence.

type Kind = [description: string, holds: (value: unknown) => boolean];

/** A promise is truthy, so an async invariant would always hold. */
const isFunction = (value: unknown): boolean => typeof value === "function" && !types.isAsyncFunction(value);
const isRule = (value: unknown): boolean => typeof childOf(value, "answer") === "function";
const recordOf =
  (holds: Kind[1]): Kind[1] =>
  (value) =>
    isObject(value) && Object.values(value).every((each) => each === undefined || holds(each));

const FUNCTION: Kind = ["a function that is not async", isFunction];
const FUNCTIONS: Kind = ["an object of functions that are not async", recordOf(isFunction)];

const KINDS: Record<keyof AnyReference, Kind> = {
  initial: ["the empty state itself, not a function", (value) => typeof value !== "function"],
  operations: ["an object with a list of rules for each operation", recordOf(Array.isArray)],
  malformed: ["one rule", isRule],
  invariants: FUNCTIONS,
  restart: FUNCTION,
  partition: FUNCTION,
  clock: ['"own" or "virtual"', (value) => value === "own" || value === "virtual"],
  profiles: ['"pure" or "sequential" for each profile', recordOf((kind) => kind === "pure" || kind === "sequential")],
  needs: [
    "a list of profiles for each profile",
    recordOf((names) => Array.isArray(names) && names.every((name) => typeof name === "string")),
  ],
  draw: FUNCTIONS,
  reads: FUNCTION,
  deadlines: FUNCTION,
  drawsUnsafeText: ["true or false", (value) => typeof value === "boolean"],
  sampleCalls: FUNCTION,
  equivalentFaults: ["an object of reasons", recordOf((reason) => typeof reason === "string")],
  show: FUNCTIONS,
  showReply: FUNCTIONS,
  lifecycle: [
    "{ name, stages }",
    (value) => typeof childOf(value, "name") === "string" && isFunction(childOf(value, "stages")),
  ],
};

function mistakeInKinds(reference: AnyReference): string | undefined {
  if (reference.initial === undefined) return 'has no "initial" state. For none, give null.';
  for (const [key, [description, holds]] of Object.entries(KINDS)) {
    const value = childOf(reference, key);
    if (value !== undefined && !holds(value)) return `must give "${key}" as ${description}.`;
  }
  return undefined;
}

function strayKey(
  object: object | undefined,
  known: readonly string[],
  say: (key: string) => string,
): string | undefined {
  const key = Object.keys(object ?? {}).find((each) => !known.includes(each));
  return key === undefined ? undefined : say(JSON.stringify(key)) + suggest(key, known);
}

function mistakeInRules({ operations }: AnyReference): string | undefined {
  const sentences = new Map<string, string>();
  for (const [name, rows = []] of Object.entries(operations)) {
    for (const row of rows.flat()) {
      if (!isRule(row))
        return `lists something for "${name}" that is no rule. Write rule(id, sentence, answer), or refuse or may.`;
      const { id, sentence, answer } = row as AnyRule;
      if (!isFunction(answer)) return `has the async rule "${id}". A rule answers at once.`;
      if ((sentences.get(id) ?? sentence) !== sentence) return `has two rules with the id "${id}".`;
      sentences.set(id, sentence);
    }
  }
  return undefined;
}

/** The first way in which a default export is not a reference for these operations, to follow "the reference". */
export function mistakeIn(reference: AnyReference | undefined, operations: readonly Operation[]): string | undefined {
  if (!isObject(reference?.operations)) return "must default-export defineReference({ initial, operations }).";
  const names = operations.map(({ name }) => name);
  const unlisted = (object: object | undefined, what: string, known = names): string | undefined =>
    strayKey(object, known, (key) => `has ${what} ${key}, which openrpc.json does not list.`);
  const missing = operations.find(({ name, answers }) => {
    const rules = childOf(reference.operations, name);
    return !Array.isArray(rules) && (answers !== "shapeCases" || rules !== undefined);
  });
  return (
    strayKey(reference, Object.keys(KINDS), (key) => `has the unknown key ${key}.`) ??
    mistakeInKinds(reference) ??
    unlisted(reference.operations, "rules for") ??
    unlisted(reference.draw, "a draw for") ??
    unlisted({ ...reference.show, ...reference.showReply }, "a way to show") ??
    unlisted(
      {
        ...reference.profiles,
        ...Object.fromEntries(
          Object.entries(reference.needs ?? {})
            .flat(2)
            .map((name) => [name, true]),
        ),
      },
      "the profile",
      [...new Set(operations.map(({ profile }) => profile))],
    ) ??
    (missing ? `has no rules for the operation "${missing.name}".` : mistakeInRules(reference))
  );
}
