import { pascalCase } from "../../schema/names.js";
import type { Sources } from "./sources.js";
import type { Files } from "./template.js";

function openRpcText(name: string, roots: readonly string[]): string {
  const references = roots.map(($ref) => ({ $ref }));
  const validate = {
    name: "validate",
    description: "Tells whether the root schema accepts a value.",
    tags: [{ name: "shapes" }],
    "x-answers": "shapeCases",
    params: [{ name: "value", required: true, schema: {} }],
    result: { name: "valid", schema: { type: "boolean" } },
  };
  const document = {
    openrpc: "1.3.2",
    info: { title: name, version: "0.1.0" },
    "x-root": references.length === 1 ? references[0] : { anyOf: references },
    methods: [validate],
  };
  return `${JSON.stringify(document, null, 2)}\n`;
}

/** What goes in `schemas/<name>/`: the user's files, and an `openrpc.json` for operations to be added to. */
export function schemaFiles(name: string, { files, roots, exported }: Sources, needsOpenRpc: boolean): Files {
  // With one, `gen` would want these names for itself. The contract certifies without it.
  const needed = ["Implementation", "ShapesProfile", "ValidateValue", "ValidateResult", pascalCase(`${name} root`)];
  const isFree = needsOpenRpc && !files.has("openrpc.json") && !needed.some((key) => exported.includes(key));
  const all = isFree ? [...files, ["openrpc.json", openRpcText(name, roots)] as const] : [...files];
  return new Map(all.map(([path, text]) => [`schemas/${name}/${path}`, text]));
}

/** An implementation of the operation that answers shape cases, which is valid if any of the definitions accepts it. */
export function validatorText(name: string, operation: string, definitions: readonly string[]): string {
  const guards = definitions.map((key) => `is${key}`);
  return `// Put your own validator here, such as a Zod schema or your service's parser. Assay holds it to the schemas.
import { ${guards.join(", ")} } from "../generated/${name}/index.js";

export default () => ({
  ${JSON.stringify(operation).replace(/^"([a-z]\w*)"$/i, "$1")}: (value: unknown): boolean => ${guards.map((guard) => `${guard}(value)`).join(" || ")},
});
`;
}
