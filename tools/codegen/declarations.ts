import type { Bundle } from "../schema/bundle.js";
import { commentOf, docComment } from "./types/comment.js";
import { typeOfDefinition } from "./types/lower.js";
import { printType } from "./types/print.js";
import { createSolver, type Solver } from "./types/solve.js";

// No definition's name holds a `$`, so these cannot clash.
const VALIDATOR_TYPES = `type $Result<T> =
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

export interface DeclarationOptions {
  /** Where the validators are: in a file of JavaScript beside this text (the default), after it, or nowhere. */
  validators?: "beside" | "after" | "none";
  /** The definitions whose open objects get no index signature unless the schema asks for one. */
  namedKeysOnly?: ReadonlySet<string>;
  solver?: Solver;
}

/** The types of a bundle's definitions. */
export function declarationsOf({ definitions, exported }: Bundle, options: DeclarationOptions = {}): string {
  const { validators = "beside", namedKeysOnly = new Set(), solver = createSolver(definitions) } = options;
  const isExported = new Set(exported);
  // `export {}` keeps what is not exported private.
  const blocks = ["export {};\n", ...(validators === "none" ? [] : [VALIDATOR_TYPES])];
  for (const [key, schema] of Object.entries(definitions)) {
    const type = printType(key, typeOfDefinition(key, definitions, solver, namedKeysOnly));
    const values = validators === "beside" ? validatorsOf(key) : "";
    blocks.push(docComment(commentOf(schema)) + (isExported.has(key) ? `export ${type}${values}` : type));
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
