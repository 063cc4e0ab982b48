import type { Code } from "ajv/dist/compile/codegen/index.js";
import type { SchemaObjCxt } from "ajv/dist/compile/index.js";
import { KeywordCxt } from "ajv/dist/compile/validate/index.js";
import type { AddedKeywordDefinition, CodeKeywordDefinition } from "ajv/dist/types/index.js";
import { createRequire } from "node:module";
import type { SchemaObject } from "../../schema/bundle.js";
import { negate } from "./code.js";

/** Runs one of Ajv's keywords for its condition alone, where Ajv would go on to build an error. */
class ConditionCxt extends KeywordCxt {
  readonly conditions: Code[] = [];

  override fail(condition: Code): void {
    this.conditions.push(negate(condition));
  }
}

function conditionsOf(file: string): (schema: SchemaObject, data: Code) => Code[] {
  // Loaders disagree about importing the default export of a CommonJS file.
  const definition: CodeKeywordDefinition = createRequire(import.meta.url)(`ajv/dist/vocabularies/${file}.js`).default;
  const added = { ...definition, type: [], schemaType: [], errors: false } as AddedKeywordDefinition;
  return (schema, data) =>
    [definition.keyword].flat().flatMap((keyword) => {
      if (!(keyword in schema)) return [];
      const cxt = new ConditionCxt({ schema, data, opts: {} } as SchemaObjCxt, added, keyword);
      definition.code(cxt);
      return cxt.conditions;
    });
}

export const numberBounds = conditionsOf("validation/limitNumber");
export const itemBounds = conditionsOf("validation/limitItems");
