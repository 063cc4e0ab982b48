import { _, CodeGen, ValueScope, type Code, type Name } from "ajv/dist/compile/codegen/index.js";
import { _Code } from "ajv/dist/compile/codegen/code.js";
import { jsonText } from "../../json/text.js";
import type { Bundle, Schema } from "../../schema/bundle.js";
import { subschemasOf } from "../../schema/parts.js";
import { schemaLiteralOf, VALUE, type Emitter } from "./code.js";
import { conditionOf } from "./conditions.js";
import { stringFormat } from "../../logic/formats/table.js";
import { repeatingDefinitions } from "./recursion.js";
import { simplify } from "./simplify.js";

/**
 * JavaScript that declares, for each key, `check$Key` (the verdict) and `about$Key` (what messages are made from).
 * It needs a variable `runtime`, and has no effect until it is called, so a bundler can drop any part of it.
 */
export function programOf({ definitions }: Bundle): string {
  const schemas = new Map(Object.entries(definitions).map(([key, schema]) => [key, simplify(schema)]));
  const repeating = repeatingDefinitions(schemas);
  const statements: string[] = [];
  const declared = new Map<string, Code>();
  const scope = new ValueScope({ scope: {} });

  for (const [key, schema] of schemas) {
    let parts = 0;
    const once = (identity: string, statement: (name: Code) => string): Code => {
      if (!declared.has(identity)) {
        const name = new _Code(`${key}$${++parts}`);
        declared.set(identity, name);
        statements.push(statement(name));
      }
      return declared.get(identity)!;
    };
    const emitter: Emitter = {
      definition: (name) => schemas.get(name)!,
      test: (part, data) => conditionOf(emitter, part, data),
      declare: (identity, body) =>
        once(jsonText(identity)!, (name) => {
          const gen = new CodeGen(scope);
          return gen.func(name as Name, VALUE, false, () => body(gen)).toString();
        }),
      constant: (expression) => once(`${expression}`, (name) => `const ${name} = /* @__PURE__ */ ${expression};`),
      format(name) {
        const test = stringFormat(name)!.test;
        return test instanceof RegExp
          ? emitter.constant(_`new RegExp(${test.source}, ${test.flags})`)
          : new _Code(`runtime.${test}`);
      },
    };
    const verdict = emitter.test(schema, VALUE);
    const check = repeating.has(key)
      ? `const check$${key} = /* @__PURE__ */ runtime.remembering((value) => ${verdict});`
      : `function check$${key}(value) { return ${verdict}; }`;
    const uses = usesOf(schema).map(([keyword, name]) => {
      return `${JSON.stringify(name)}: ${keyword === "$ref" ? `about$${name}` : emitter.format(name)}`;
    });
    statements.push(
      check,
      `function about$${key}() { return [check$${key}, ${schemaLiteralOf(schema)}, {${[...new Set(uses)]}}]; }`,
    );
  }
  return statements.join("\n");
}

/** The definitions and formats that a schema names. */
function usesOf(schema: Schema): [keyword: string, name: string][] {
  return subschemasOf(schema).flatMap((part) =>
    (["$ref", "format"] as const).flatMap((keyword): [string, string][] =>
      part[keyword] === undefined ? [] : [[keyword, part[keyword]]],
    ),
  );
}
