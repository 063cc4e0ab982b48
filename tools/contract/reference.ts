import { suggest } from "../io/suggest.js";
import { childOf, isObject } from "../json/value.js";
import type { AnyReference, AnyRule } from "../model/model.js";
import type { Operation } from "../schema/manifest.js";

// Nothing checks a reference's types when it is loaded, and a misspelt `invariants` would check nothing in silence.

const KEYS = Object.keys({
  initial: true,
  operations: true,
  malformed: true,
  invariants: true,
  restart: true,
  profiles: true,
  draw: true,
  reads: true,
  deadlines: true,
  drawsUnsafeText: true,
  sampleCalls: true,
  equivalentFaults: true,
  show: true,
  showReply: true,
  lifecycle: true,
} satisfies Record<keyof AnyReference, true>);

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
      if (typeof childOf(row, "answer") !== "function")
        return `lists something for "${name}" that rule(), refuse() or may() did not make.`;
      const { id, sentence } = row as AnyRule;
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
    strayKey(reference, KEYS, (key) => `has the unknown key ${key}.`) ??
    unlisted(reference.operations, "rules for") ??
    unlisted(reference.draw, "a draw for") ??
    unlisted({ ...reference.show, ...reference.showReply }, "a way to show") ??
    unlisted(reference.profiles, "the profile", [...new Set(operations.map(({ profile }) => profile))]) ??
    (missing ? `has no rules for the operation "${missing.name}".` : mistakeInRules(reference))
  );
}
