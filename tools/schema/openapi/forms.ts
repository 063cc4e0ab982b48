import type { Schema, SchemaObject } from "../bundle.js";
import type { Bundler } from "../bundler.js";
import { conjunctsOf, mapSubschemas, reachableFrom, subschemasOf, withoutNull } from "../parts.js";
import type { Api, Content, HttpOperation, HttpParameter } from "./api.js";

/** Who sends a value. A server sends responses, and the requests of its callbacks and webhooks. */
export type Sender = "client" | "server";

/** What each sender leaves out, and what its form of a schema is called. */
const FORMS = { client: ["readOnly", "Request"], server: ["writeOnly", "Response"] } as const;

/** The keywords whose subschemas describe the same value as the schema that has them. */
const IN_PLACE = new Set(["allOf", "anyOf", "oneOf", "then", "else", "dependentSchemas"]);

type Hidden = "false" | "absent";
type SchemaHolder = Pick<Content, "schema" | "itemSchema">;

/** Everything in an API that has a schema, with who sends it. */
function holdersOf({ operations, webhooks }: Api): [SchemaHolder, Sender][] {
  const ofContent = (content: Content[]): (Content | HttpParameter)[] =>
    content.flatMap((it) => [it, ...Object.values(it.encoding).flatMap(({ headers }) => headers)]);
  function of(operation: HttpOperation, caller: Sender): [SchemaHolder, Sender][] {
    const callee = caller === "client" ? "server" : "client";
    const request = [...operation.parameters, ...ofContent(operation.body?.content ?? [])];
    const replies = operation.responses.flatMap(({ headers, content }) => [...headers, ...ofContent(content)]);
    return [
      ...request.map((holder): [SchemaHolder, Sender] => [holder, caller]),
      ...replies.map((holder): [SchemaHolder, Sender] => [holder, callee]),
      ...operation.callbacks.flatMap((callback) => of(callback, callee)),
    ];
  }
  return [...operations.flatMap((it) => of(it, "client")), ...webhooks.flatMap((it) => of(it, "server"))];
}

/**
 * Gives each operation the form of its schemas that fits the sender: a client sends no `readOnly` property, and a
 * server no `writeOnly` one, even if it is required. Such a property is `false` in the form, or else absent.
 */
export function applyForms(apis: Api[], bundler: Bundler, hidden: Hidden = "false"): void {
  const { definitions, exported, sites } = bundler.finish();
  const holders = apis.flatMap(holdersOf);
  const keysFor = (sender: Sender): string[] =>
    holders.flatMap(([{ schema, itemSchema }, by]) => (by === sender ? [schema ?? [], itemSchema ?? []].flat() : []));
  const written = { ...definitions };
  const referrers = new Map(Object.keys(written).map((key) => [key, [] as string[]]));
  for (const [key, schema] of Object.entries(written))
    for (const { $ref } of subschemasOf(schema)) if ($ref) referrers.get($ref)!.push(key);
  const used = { client: new Set(keysFor("client")), server: new Set(keysFor("server")) };

  for (const sender of ["client", "server"] as const) {
    const [mark, suffix] = FORMS[sender];
    const isMarked = (schema: Schema): boolean =>
      [schema, withoutNull(schema)].some((it) => conjunctsOf(it, written).some((part) => part[mark]));
    const reached = reachableFrom(used[sender], written);
    const hides = (part: SchemaObject): boolean => Object.values(part.properties ?? {}).some(isMarked);
    const differing = new Set([...reached].filter((key) => subschemasOf(written[key]!).some(hides)));
    for (const key of differing) for (const other of referrers.get(key)!) if (reached.has(other)) differing.add(other);

    // A schema that is written in place, for one sender, needs no second name.
    const isSingleUse = (key: string): boolean =>
      !bundler.isNamed(key) &&
      referrers.get(key)!.length === 0 &&
      !used[sender === "client" ? "server" : "client"].has(key);
    const keyFor = (key: string): string =>
      isSingleUse(key)
        ? key
        : bundler.define(sites.get(key)!, key + suffix, { schema: true, isExported: exported.includes(key) });
    const forms = new Map([...differing].sort().map((key) => [key, keyFor(key)]));
    const formOf = formMaker(written, forms, isMarked, hidden);
    for (const [key, form] of forms) definitions[form] = formOf(written[key]!);
    for (const [holder, by] of holders)
      for (const field of ["schema", "itemSchema"] as const)
        if (by === sender && forms.has(holder[field]!)) holder[field] = forms.get(holder[field]!);
  }
}

function formMaker(
  definitions: Record<string, Schema>,
  forms: ReadonlyMap<string, string>,
  isMarked: (schema: Schema) => boolean,
  hidden: Hidden,
): (schema: Schema) => Schema {
  const hiddenIn = (schema: Schema): string[] =>
    conjunctsOf(schema, definitions).flatMap(({ properties = {} }) =>
      Object.keys(properties).filter((key) => isMarked(properties[key]!)),
    );

  function requiredIn(schema: Schema): string[] {
    return conjunctsOf(schema, definitions).flatMap(({ required = [], anyOf = [], oneOf = [] }) => [
      ...required,
      ...[...anyOf, ...oneOf].flatMap(requiredIn),
    ]);
  }

  /** `outer` are the properties that other schemas of the same value hide. One may require what another marks. */
  function formOf(schema: Schema, outer: string[] = []): Schema {
    if (typeof schema === "boolean") return schema;
    const names = [...outer, ...hiddenIn(schema)];
    const form = {
      ...mapSubschemas(schema, (part, keyword) => {
        if (keyword === "not" || keyword === "if") return part;
        return formOf(part, IN_PLACE.has(keyword) ? names : []);
      }),
    };
    const entries = Object.entries(form.properties ?? {}).filter(([key]) => hidden === "false" || !names.includes(key));
    form.properties &&= Object.fromEntries(entries.map(([key, part]) => [key, !names.includes(key) && part]));
    form.required &&= form.required.filter((key) => !names.includes(key));
    if (!form.required?.length) delete form.required;
    // Branches that only a hidden property told apart may now overlap.
    if (
      !form.anyOf &&
      schema.oneOf?.some((branch) => requiredIn(branch).some((key) => [...names, ...hiddenIn(branch)].includes(key)))
    ) {
      form.anyOf = form.oneOf;
      delete form.oneOf;
    }
    if (form.$ref === undefined) return form;
    const { $ref, ...rest } = form;
    const target = definitions[$ref]!;
    const foreign = names.length === 0 ? [] : names.filter((key) => !hiddenIn(target).includes(key));
    if (foreign.length === 0 || !requiredIn(target).some((key) => foreign.includes(key)))
      return { ...form, $ref: forms.get($ref) ?? $ref };
    return { ...rest, allOf: [formOf(target, foreign), ...(rest.allOf ?? [])] };
  }
  return formOf;
}
