import { _, type Code } from "ajv/dist/compile/codegen/index.js";
import { comparable } from "../../json/number.js";
import type { Json } from "../../json/value.js";
import type { Schema, SchemaObject, TypeName } from "../../schema/bundle.js";
import { arrayConditions } from "./arrays.js";
import {
  all,
  any,
  callDefinition,
  FALSE,
  isAmong,
  isOfType,
  literalOf,
  matches,
  negate,
  TRUE,
  type Emitter,
} from "./code.js";
import { stringFormat } from "../../logic/formats/table.js";
import { objectConditions } from "./objects.js";
import { unionCondition } from "./unions.js";

const BY_TYPE: [TypeName, (emitter: Emitter, schema: SchemaObject, data: Code) => Code[]][] = [
  ["string", stringConditions],
  ["number", numberConditions],
  ["array", arrayConditions],
  ["object", objectConditions],
];

/** An expression: whether `data` is valid. It builds no message, and allocates as little as it can. */
export function conditionOf(emitter: Emitter, schema: Schema, data: Code): Code {
  if (typeof schema === "boolean") return schema ? TRUE : FALSE;
  const test = (part: Schema = true): Code => emitter.test(part, data);
  const isConditional = schema.if !== undefined && (schema.then ?? schema.else) !== undefined;
  return all([
    schema.enum ? enumCondition(emitter, schema.enum, data) : TRUE,
    typedCondition(emitter, schema, data),
    schema.$ref === undefined ? TRUE : callDefinition(schema.$ref, data),
    ...(schema.allOf ?? []).map((part) => test(part)),
    schema.anyOf ? unionCondition(emitter, "anyOf", schema.anyOf, data) : TRUE,
    schema.oneOf ? unionCondition(emitter, "oneOf", schema.oneOf, data) : TRUE,
    negate(test(schema.not ?? false)),
    isConditional ? _`(${test(schema.if)} ? ${test(schema.then)} : ${test(schema.else)})` : TRUE,
  ]);
}

/** `type`, together with the keywords that apply to one type only, so that each type is tested once. */
function typedCondition(emitter: Emitter, schema: SchemaObject, data: Code): Code {
  const applies = (type: TypeName): boolean => schema.type?.some((named) => kindOf(named) === type) ?? true;
  const byType = new Map(
    BY_TYPE.filter(([type]) => applies(type)).map(([type, of]) => [type, of(emitter, schema, data)]),
  );
  // NaN and Infinity are not of the type "number", and yet must not slip past a bound.
  const isExempt = (type: TypeName): Code =>
    type === "number" ? _`!runtime.isNumber(${data})` : negate(isOfType(type, data));
  if (!schema.type) return all([...byType].map(([type, parts]) => any([isExempt(type), all(parts)])));
  return any(schema.type.map((type) => all([isOfType(type, data), ...(byType.get(kindOf(type)) ?? [])])));
}

function kindOf(type: TypeName): TypeName {
  return type === "integer" ? "number" : type;
}

function enumCondition(emitter: Emitter, options: Json[], data: Code): Code {
  const scalars = options.filter((option) => typeof option !== "object" || option === null);
  const composites = options.filter((option) => typeof option === "object" && option !== null);
  const constants = composites.map((option) => emitter.constant(literalOf(option)));
  return any([isAmong(emitter, data, scalars), ...constants.map((option) => _`runtime.jsonEqual(${option}, ${data})`)]);
}

/** A character takes one or two UTF-16 units, so `length` settles most bounds without a count. */
function stringConditions(emitter: Emitter, schema: SchemaObject, data: Code): Code[] {
  const { minLength: min = 0, maxLength: max, pattern, format } = schema;
  const conditions: Code[] = [];
  if (min === 1) conditions.push(_`${data} !== ""`);
  if (min > 1) conditions.push(_`(${data}.length >= ${2 * min - 1} || runtime.codePoints(${data}) >= ${min})`);
  if (max !== undefined) conditions.push(_`(${data}.length <= ${max} || runtime.codePoints(${data}) <= ${max})`);
  if (pattern !== undefined) conditions.push(matches(emitter, pattern, data));
  if (format !== undefined) {
    const test = emitter.format(format);
    conditions.push(stringFormat(format)!.test instanceof RegExp ? _`${test}.test(${data})` : _`${test}(${data})`);
  }
  return conditions;
}

const BOUNDS = [
  ["maximum", _`<=`],
  ["minimum", _`>=`],
  ["exclusiveMaximum", _`<`],
  ["exclusiveMinimum", _`>`],
] as const;

function numberConditions(_emitter: Emitter, schema: SchemaObject, data: Code): Code[] {
  const conditions = BOUNDS.flatMap(([keyword, operator]) => {
    const bound = comparable(schema[keyword]);
    if (bound === undefined) return [];
    return _`${typeof bound === "bigint" ? _`runtime.comparable(${data})` : data} ${operator} ${literalOf(bound)}`;
  });
  if (schema.multipleOf !== undefined) conditions.push(_`runtime.isMultiple(${data}, ${literalOf(schema.multipleOf)})`);
  return conditions;
}
