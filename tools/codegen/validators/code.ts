import { _Code } from "ajv/dist/compile/codegen/code.js";
import { _, getProperty, Name, type Code, type CodeGen } from "ajv/dist/compile/codegen/index.js";
import { comparable } from "../../json/number.js";
import { isObject } from "../../json/value.js";
import type { Schema, TypeName } from "../../schema/bundle.js";
import type { Scalar } from "./facts.js";

/** What the code for a keyword can ask of the program that it is part of. */
export interface Emitter {
  definition(key: string): Schema;
  /** An expression: whether `data` is valid. */
  test(schema: Schema, data: Code): Code;
  /** Declares a function of `VALUE`, once for each `identity`. */
  declare(identity: unknown, body: (gen: CodeGen) => void): Code;
  /** Declares a constant that a bundler may drop. */
  constant(expression: Code): Code;
  /** The regular expression or the function that tests a format. */
  format(name: string): Code;
}

export const VALUE = new Name("value");
export const TRUE = _`true`;
export const FALSE = _`false`;

// Ajv's own `and` and `or` nest one pair of brackets for each term, which overflows the stack on a wide schema.
function join(terms: Code[], operator: string, neutral: Code, decisive?: Code): Code {
  if (decisive && terms.includes(decisive)) return decisive;
  const kept = terms.filter((term) => term !== neutral);
  return kept.length < 2 ? (kept[0] ?? neutral) : new _Code(`(${kept.join(` ${operator} `)})`);
}

export const all = (terms: Code[]): Code => join(terms, "&&", TRUE, FALSE);
export const any = (terms: Code[]): Code => join(terms, "||", FALSE, TRUE);

export function exactlyOne(terms: Code[]): Code {
  if (terms.length < 2) return any(terms);
  const counts = terms.map((term) => _`+(${term})`);
  return _`(${join(counts, "+", FALSE)} === 1)`;
}

export function negate(term: Code): Code {
  return term === TRUE ? FALSE : term === FALSE ? TRUE : _`!(${term})`;
}

export function demand(gen: CodeGen, condition: Code): void {
  if (condition !== TRUE) gen.code(_`if (${negate(condition)}) return false`);
}

/** A plain read is fastest, but would find `constructor` on every object. */
export function property(object: Code, key: string): Code {
  return key in Object.prototype ? _`runtime.childOf(${object}, ${key})` : _`${object}${getProperty(key)}`;
}

export function has(object: Code, key: string): Code {
  return _`${property(object, key)} !== undefined`;
}

export function isAmong(emitter: Emitter, data: Code, options: Scalar[]): Code {
  const hasInteger = options.some((option) => typeof option === "bigint" || Number.isInteger(option));
  const exact = hasInteger ? _`runtime.comparable(${data})` : data;
  if (options.length <= 16) return any(options.map((option) => _`${exact} === ${literalOf(comparable(option))}`));
  return _`${emitter.constant(_`new Set(${literalOf(options.map(comparable))})`)}.has(${exact})`;
}

/** A JSON value as JavaScript. `__proto__` is a key only when it is computed. */
export function literalOf(value: unknown): Code {
  if (Array.isArray(value)) return new _Code(`[${value.map(literalOf).join(",")}]`);
  if (!isObject(value)) return typeof value === "bigint" ? new _Code(`${value}n`) : _`${value as string}`;
  const members = Object.entries(value).map(([key, part]) =>
    key === "__proto__" ? _`[${key}]:${literalOf(part)}` : _`${key}:${literalOf(part)}`,
  );
  return new _Code(`{${members.join(",")}}`);
}

/** A schema for `explain`: as JSON text, which costs least until it is needed, unless it holds a bigint. */
export function schemaLiteralOf(schema: Schema): Code {
  try {
    return _`${JSON.stringify(schema)}`;
  } catch {
    return literalOf(schema);
  }
}

export function matches(emitter: Emitter, pattern: string, data: Code): Code {
  return _`${emitter.constant(_`new RegExp(${pattern}, "u")`)}.test(${data})`;
}

export function isOfType(type: TypeName, data: Code): Code {
  if (type === "null") return _`${data} === null`;
  if (type === "integer") return _`(Number.isInteger(${data}) || typeof ${data} === "bigint")`;
  if (type === "number") return _`(Number.isFinite(${data}) || typeof ${data} === "bigint")`;
  if (type === "array") return _`Array.isArray(${data})`;
  return type === "object" ? _`runtime.isObject(${data})` : _`typeof ${data} === ${type}`;
}

/** A key is an identifier, so it can stand in code as it is. */
export function callDefinition(key: string, data: Code): Code {
  return new _Code(`check$${key}(${data})`);
}
