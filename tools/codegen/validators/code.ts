import { _Code } from "ajv/dist/compile/codegen/code.js";
import { _, getProperty, Name, type Code, type CodeGen } from "ajv/dist/compile/codegen/index.js";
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
  if (options.length <= 16) return any(options.map((option) => _`${data} === ${option as string}`));
  return _`${emitter.constant(_`new Set(${new _Code(JSON.stringify(options))})`)}.has(${data})`;
}

export function matches(emitter: Emitter, pattern: string, data: Code): Code {
  return _`${emitter.constant(_`new RegExp(${pattern}, "u")`)}.test(${data})`;
}

export function isOfType(type: TypeName, data: Code): Code {
  if (type === "null") return _`${data} === null`;
  if (type === "integer") return _`Number.isInteger(${data})`;
  if (type === "number") return _`Number.isFinite(${data})`;
  if (type === "array") return _`Array.isArray(${data})`;
  return type === "object" ? _`runtime.isObject(${data})` : _`typeof ${data} === ${type}`;
}

/** A key is an identifier, so it can stand in code as it is. */
export function callDefinition(key: string, data: Code): Code {
  return new _Code(`check$${key}(${data})`);
}
