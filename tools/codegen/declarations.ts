import type { Bundle } from "../schema/bundle.js";
import { commentOf, docComment } from "./types/comment.js";
import { typeOfDefinition } from "./types/lower.js";
import { printType } from "./types/print.js";
import { createSolver } from "./types/solve.js";

// No definition's name holds a `$`, so these cannot clash. `export {}` keeps what is not exported private.
const PREAMBLE = `export {};

type $Result<T> =
  | { readonly value: T; readonly issues?: undefined }
  | { readonly issues: readonly { readonly message: string; readonly path: readonly (string | number)[] }[] };

/** A Standard Schema. */
type $Schema<T> = {
  readonly "~standard": {
    readonly version: 1;
    readonly vendor: string;
    readonly validate: (value: unknown) => $Result<T>;
    readonly types?: { readonly input: T; readonly output: T } | undefined;
  };
};
`;

/** The text of index.d.ts. */
export async function declarationsOf({ definitions, exported }: Bundle): Promise<string> {
  const solver = createSolver(definitions);
  const isExported = new Set(exported);
  const blocks = [PREAMBLE];
  for (const [key, schema] of Object.entries(definitions)) {
    const type = await printType(key, typeOfDefinition(key, definitions, solver));
    blocks.push(docComment(commentOf(schema)) + (isExported.has(key) ? `export ${type}${validatorsOf(key)}` : type));
  }
  return blocks.join("\n");
}

function validatorsOf(key: string): string {
  return `export declare const ${key}: $Schema<${key}>;
export declare function is${key}(value: unknown): value is ${key};
export declare function validate${key}(value: unknown): $Result<${key}>;
export declare function parse${key}(value: unknown): ${key};
`;
}
