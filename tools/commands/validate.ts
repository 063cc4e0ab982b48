import { documentsIn, type InputFormat } from "../io/documents.js";
import { AssayError } from "../io/error.js";
import { loadSchemaArgument } from "../schema/load.js";
import { compileBundle, type Issue } from "../codegen/validators/compile.js";
import { UNEXPECTED_KEY } from "../codegen/validators/runtime/fault.js";

export interface LocatedIssue extends Issue {
  /** `file:line:column` */
  place: string;
}

/** Told of each thing as it is found, and awaited, so that a long stream is never held in memory. */
export interface ValidateOptions {
  format?: InputFormat;
  assertFormats?: boolean;
  /** The folder that stands for each URL prefix in a `$ref`. */
  map?: Record<string, string>;
  onIssue?(issue: LocatedIssue): unknown;
  /** An input, or a line of one, that could not be read. The others are still checked. */
  onUnreadable?(message: string): unknown;
  onWarning?(message: string): unknown;
}

export interface Validated {
  valid: number;
  invalid: number;
  unreadable: number;
}

/** Checks each document in `inputs` (files, or `-` for standard input) against `file` or `file#Definition`. */
export async function validateFiles(
  schema: string,
  inputs: string[],
  options: ValidateOptions = {},
): Promise<Validated> {
  const { bundle, warnings } = loadSchemaArgument(schema, options);
  for (const warning of warnings) await options.onWarning?.(warning);
  const validate = compileBundle(bundle).validate(bundle.root!);
  const tally: Validated = { valid: 0, invalid: 0, unreadable: 0 };

  async function noteUnreadable(error: unknown): Promise<void> {
    if (!(error instanceof AssayError)) throw error;
    tally.unreadable++;
    await options.onUnreadable?.(error.message);
  }

  async function check(input: string): Promise<void> {
    let isEmpty = true;
    for await (const document of documentsIn(input, options.format)) {
      isEmpty = false;
      if (document instanceof AssayError) {
        await noteUnreadable(document);
        continue;
      }
      for (const warning of document.warnings ?? []) await options.onWarning?.(warning);
      const { issues } = validate(document.value);
      tally[issues ? "invalid" : "valid"]++;
      for (const issue of issues ?? []) {
        const place = document.locate(issue.path, issue.message.startsWith(UNEXPECTED_KEY) ? "key" : undefined);
        await options.onIssue?.({ place, ...issue });
      }
    }
    if (isEmpty) throw new AssayError(`${input === "-" ? "<stdin>" : input}: holds no document.`);
  }

  for (const input of inputs) await check(input).catch(noteUnreadable);
  return tally;
}
