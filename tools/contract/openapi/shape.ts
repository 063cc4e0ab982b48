import { memoised } from "../../json/memo.js";
import { childOf, type Json, type Path } from "../../json/value.js";
import { spaceOf } from "../../logic/space.js";
import { INVALID, VALID } from "../../logic/verdict.js";
import type { Bundle, Schema, SchemaObject, TypeName } from "../../schema/bundle.js";
import { conjunctsOf } from "../../schema/parts.js";

/** What a schema says directly, with `$ref` and `allOf` merged in. It guides a guess; only the schema itself judges. */
export interface Shape extends Omit<SchemaObject, "properties" | "required" | "type"> {
  type: TypeName | undefined;
  nullable: boolean;
  properties: Record<string, Schema>;
  required: string[];
  /** The members of a union, null aside, if there are several. */
  branches: Schema[];
}

export interface Shapes {
  bundle: Bundle;
  of(schema: Schema | undefined): Shape;
  /** The schema of a definition, by its key. */
  named(key: string | undefined): Schema;
  /** Gives a schema a key, as if it were a definition. */
  define(key: string, schema: Schema): string;
  at(schema: Schema | undefined, path: Path): Schema | undefined;
  /** The properties of a schema and of each of its branches. */
  fieldsOf(schema: Schema | undefined): Record<string, Schema>;
  /** Validators agree that it is valid. */
  accepts(schema: Schema, value: Json): boolean;
  /** Validators agree that it is not. */
  rejects(schema: Schema, value: Json): boolean;
}

const isNull = (schema: Schema): boolean => typeof schema === "object" && schema.type?.join() === "null";

export function shapesOf(bundle: Bundle): Shapes {
  const { definitions } = bundle;
  const { judge } = spaceOf(bundle);

  const of = memoised((schema: Schema | undefined): Shape => {
    const parts = conjunctsOf(schema, definitions);
    let [branches, nullable] = [[] as Schema[], false];
    for (const part of parts) {
      const union = part.oneOf ?? part.anyOf ?? [];
      const members = union.filter((member) => !isNull(member));
      nullable ||= members.length < union.length || part.type?.includes("null") === true;
      if (members.length > 1) branches = members;
      else parts.push(...conjunctsOf(members[0], definitions).filter((it) => !parts.includes(it)));
    }
    const merged: SchemaObject = Object.assign({}, ...parts.toReversed());
    const properties: Record<string, Schema> = Object.create(null);
    for (const [key, part] of parts.flatMap((it) => Object.entries(it.properties ?? {}))) {
      const earlier = properties[key];
      properties[key] = earlier === undefined ? part : earlier && part && { allOf: [earlier, part] };
    }
    const implied = merged.properties ? "object" : merged.items ? "array" : undefined;
    const type = merged.type?.find((name) => name !== "null") ?? implied;
    const required = [...new Set(parts.flatMap((it) => it.required ?? []))];
    return { ...merged, type, nullable, properties, required, branches };
  });

  const fieldsOf = memoised((schema: Schema | undefined): Record<string, Schema> => {
    const { properties, branches } = of(schema);
    return Object.assign(Object.create(null), ...branches.map((branch) => of(branch).properties), properties);
  });

  const valuesOf = (schema: Schema | undefined): Schema | undefined => {
    const { additionalProperties: rest } = of(schema);
    return typeof rest === "object" ? rest : undefined;
  };

  const defined = new Map<string | undefined, Schema>();
  return {
    bundle,
    of,
    fieldsOf,
    named: (key) => (childOf(definitions, key ?? "") as Schema | undefined) ?? defined.get(key) ?? true,
    define: (key, schema) => (defined.set(key, schema), key),
    at: (schema, path) =>
      path.reduce(
        (outer, key) => (typeof key === "number" ? of(outer).items : (fieldsOf(outer)[key] ?? valuesOf(outer))),
        schema,
      ),
    accepts: (schema, value) => judge(schema, value) === VALID,
    rejects: (schema, value) => judge(schema, value) === INVALID,
  };
}
