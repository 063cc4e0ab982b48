import type { Code, CodeGen } from "ajv/dist/compile/codegen/index.js";
import type { Schema, SchemaObject } from "../../schema/bundle.js";
import { all, any, FALSE, has, negate, TRUE, VALUE, type Emitter } from "./code.js";

/**
 * An expression: whether the schema, or one that it applies to the same value, evaluates a key or an index.
 * `evaluates` answers for one schema's own keywords. The branches that hold are worked out once, into `gen`.
 */
export function evaluatedBy(
  emitter: Emitter,
  gen: CodeGen,
  top: SchemaObject,
  keyword: "unevaluatedProperties" | "unevaluatedItems",
  evaluates: (schema: SchemaObject) => Code,
): Code {
  const holds = (schema: Schema): Code => gen.const("holds", emitter.test(schema, VALUE));

  function within(schema: Schema | undefined): Code {
    if (typeof schema !== "object") return FALSE;
    return schema[keyword] === undefined ? byKeywords(schema) : TRUE;
  }

  function byKeywords(schema: SchemaObject): Code {
    const branches = [...(schema.anyOf ?? []), ...(schema.oneOf ?? [])].map((branch) => {
      const evaluated = within(branch);
      return evaluated === FALSE ? FALSE : all([holds(branch), evaluated]);
    });
    const dependents = keyword === "unevaluatedProperties" ? Object.entries(schema.dependentSchemas ?? {}) : [];
    const condition = schema.if === undefined ? undefined : holds(schema.if);
    return any([
      evaluates(schema),
      schema.$ref === undefined ? FALSE : within(emitter.definition(schema.$ref)),
      ...(schema.allOf ?? []).map(within),
      ...branches,
      ...dependents.map(([key, part]) => all([has(VALUE, key), within(part)])),
      condition ? all([condition, any([within(schema.if), within(schema.then)])]) : FALSE,
      condition ? all([negate(condition), within(schema.else)]) : FALSE,
    ]);
  }

  return byKeywords(top);
}
