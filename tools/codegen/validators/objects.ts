import { _, type Code, type CodeGen } from "ajv/dist/compile/codegen/index.js";
import type { Schema, SchemaObject } from "../../schema/bundle.js";
import { all, any, demand, has, isAmong, matches, negate, property, TRUE, VALUE, type Emitter } from "./code.js";
import { evaluatedBy } from "./evaluated.js";

const [KEY, ITEM] = [_`key`, _`item`];

export function objectConditions(emitter: Emitter, schema: SchemaObject, data: Code): Code[] {
  const hasRules = Object.entries(schema).some(
    ([keyword, value]) => /properties|propertyNames|required|dependent/i.test(keyword) && value !== true,
  );
  if (!hasRules) return [];
  return [_`${emitter.declare(["properties", schema], (gen) => checkObject(emitter, gen, schema))}(${data})`];
}

function checkObject(emitter: Emitter, gen: CodeGen, schema: SchemaObject): void {
  const { properties = {}, additionalProperties = true, unevaluatedProperties = true } = schema;
  const required = new Set(schema.required);
  // A closed object has no other key if it has as many keys as were found by name.
  const closedByCount = additionalProperties === false && !schema.patternProperties;
  const declared = Object.entries(properties);
  gen.code(_`let item`);
  if (closedByCount) gen.code(_`let count = ${declared.filter(([key]) => required.has(key)).length}`);

  for (const key of required) if (!Object.hasOwn(properties, key)) demand(gen, has(VALUE, key));
  for (const [key, part] of declared.sort(([, a], [, b]) => costOf(a) - costOf(b))) {
    const isValid = emitter.test(part, ITEM);
    if (isValid === TRUE && !required.has(key) && !closedByCount) continue;
    gen.code(_`item = ${property(VALUE, key)}`);
    if (required.has(key)) demand(gen, all([rejectsUndefined(part) ? TRUE : _`item !== undefined`, isValid]));
    else if (closedByCount) gen.if(_`item !== undefined`, () => demand(gen.code(_`count++`), isValid));
    else demand(gen, any([_`item === undefined`, isValid]));
  }
  if (closedByCount) demand(gen, _`runtime.hasKeyCount(value, count)`);

  if (schema.minProperties) demand(gen, _`runtime.presentKeys(value).length >= ${schema.minProperties}`);
  if (schema.maxProperties !== undefined) demand(gen, _`runtime.presentKeys(value).length <= ${schema.maxProperties}`);
  for (const [key, others] of Object.entries(schema.dependentRequired ?? {}))
    demand(gen, any([negate(has(VALUE, key)), all(others.map((other) => has(VALUE, other)))]));
  for (const [key, part] of Object.entries(schema.dependentSchemas ?? {}))
    demand(gen, any([negate(has(VALUE, key)), emitter.test(part, VALUE)]));

  const forEachKey = Object.entries(schema.patternProperties ?? {}).map(([pattern, part]) =>
    any([negate(matches(emitter, pattern, KEY)), emitter.test(part, ITEM)]),
  );
  forEachKey.push(emitter.test(schema.propertyNames ?? true, KEY));
  if (additionalProperties !== true && !closedByCount)
    forEachKey.push(any([isDeclared(emitter, schema), emitter.test(additionalProperties, ITEM)]));
  if (unevaluatedProperties !== true) {
    const evaluates = (part: SchemaObject): Code =>
      part.additionalProperties === undefined ? isDeclared(emitter, part) : TRUE;
    const evaluated = evaluatedBy(emitter, gen, schema, "unevaluatedProperties", evaluates);
    forEachKey.push(any([evaluated, emitter.test(unevaluatedProperties, ITEM)]));
  }
  const isValid = all(forEachKey);
  if (isValid !== TRUE)
    gen.for(_`const key in value`, () => demand(gen.code(_`item = value[key]`), any([_`item === undefined`, isValid])));
  gen.return(TRUE);
}

function isDeclared(emitter: Emitter, { properties = {}, patternProperties = {} }: SchemaObject): Code {
  const byPattern = Object.keys(patternProperties).map((pattern) => matches(emitter, pattern, KEY));
  return any([isAmong(emitter, KEY, Object.keys(properties)), ...byPattern]);
}

function rejectsUndefined(schema: Schema): boolean {
  return typeof schema === "object" && (schema.type ?? schema.enum) !== undefined;
}

/** Cheap tests go first, so that a wrong value is often refused before any text is scanned or any array walked. */
function costOf(schema: Schema): number {
  if (typeof schema === "boolean" || schema.enum) return 0;
  if (schema.items !== undefined) return 3;
  return (schema.format ?? schema.pattern ?? schema.$ref ?? schema.properties ?? schema.anyOf ?? schema.oneOf) ? 2 : 1;
}
