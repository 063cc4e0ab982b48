import { _, type Code, type CodeGen } from "ajv/dist/compile/codegen/index.js";
import type { SchemaObject } from "../../schema/bundle.js";
import { any, demand, FALSE, TRUE, type Emitter } from "./code.js";
import { evaluatedBy } from "./evaluated.js";

const [INDEX, ITEM] = [_`index`, _`item`];

export function arrayConditions(emitter: Emitter, schema: SchemaObject, data: Code): Code[] {
  const { prefixItems, items = true, contains, unevaluatedItems = true } = schema;
  const conditions: Code[] = [];
  if (schema.maxItems !== undefined) conditions.push(_`${data}.length <= ${schema.maxItems}`);
  if (schema.minItems) conditions.push(_`${data}.length >= ${schema.minItems}`);
  if (prefixItems || items !== true || contains !== undefined || unevaluatedItems !== true)
    conditions.push(_`${emitter.declare(["items", schema], (gen) => checkItems(emitter, gen, schema))}(${data})`);
  if (schema.uniqueItems) conditions.push(_`runtime.firstRepeat(${data}) === -1`);
  return conditions;
}

function checkItems(emitter: Emitter, gen: CodeGen, schema: SchemaObject): void {
  const { prefixItems = [], items = true, contains, unevaluatedItems = true } = schema;
  const eachItem = (from: number, body: () => void): void => {
    gen.for(_`let index = ${from}; index < value.length; index++`, () =>
      gen.code(_`const item = value[index]`).code(body),
    );
  };
  prefixItems.forEach((part, index) =>
    demand(gen, any([_`value.length <= ${index}`, emitter.test(part, _`value[${index}]`)])),
  );
  if (items !== true) eachItem(prefixItems.length, () => demand(gen, emitter.test(items, ITEM)));

  if (contains !== undefined) {
    const count = gen.let("count", 0);
    eachItem(0, () => gen.code(_`if (${emitter.test(contains, ITEM)}) ${count}++`));
    demand(gen, _`${count} >= ${schema.minContains ?? 1}`);
    if (schema.maxContains !== undefined) demand(gen, _`${count} <= ${schema.maxContains}`);
  }
  if (unevaluatedItems !== true) {
    const evaluated = evaluatedBy(emitter, gen, schema, "unevaluatedItems", (part) => evaluatesItem(emitter, part));
    eachItem(0, () => demand(gen, any([evaluated, emitter.test(unevaluatedItems, ITEM)])));
  }
  gen.return(TRUE);
}

function evaluatesItem(emitter: Emitter, { prefixItems, items, contains = false }: SchemaObject): Code {
  if (items !== undefined) return TRUE;
  return any([prefixItems ? _`${INDEX} < ${prefixItems.length}` : FALSE, emitter.test(contains, ITEM)]);
}
