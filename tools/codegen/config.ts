import { dirname, isAbsolute, join, resolve } from "node:path";
import { readDocument } from "../io/document.js";
import { AssayError } from "../io/error.js";

export const EMITS = ["js", "ts", "cjs", "types"] as const;
export type Emit = (typeof EMITS)[number];

/** One folder of generated code. The options are the flags of `assay gen`. */
export interface OutputOptions {
  out: string;
  /** `js` by default. */
  emit?: Emit;
  /** Names the first schema's root. */
  name?: string;
  /** The folder that stands for each URL prefix in a `$ref`. */
  map?: Record<string, string>;
  /** Whether an open object's type has an index signature. By default it has from JSON Schema, and not from OpenAPI. */
  indexSignatures?: boolean;
}

export interface OutputConfig extends OutputOptions {
  schemas: string[];
}

const TEXT = { type: "string", minLength: 1 };
const OUTPUT = {
  type: "object",
  properties: {
    schemas: { type: "array", items: TEXT, minItems: 1 },
    out: TEXT,
    emit: { enum: EMITS },
    name: TEXT,
    map: { type: "object", additionalProperties: TEXT },
    indexSignatures: { type: "boolean" },
  },
  required: ["schemas", "out"],
  additionalProperties: false,
};
const CONFIG = {
  type: "object",
  properties: { outputs: { type: "array", items: OUTPUT, minItems: 1 } },
  required: ["outputs"],
  additionalProperties: false,
};

/** The outputs that a config file lists. Its paths start from its own folder. */
export async function readConfig(file: string): Promise<OutputConfig[]> {
  const document = readDocument(file);
  const { compileSchema } = await import("./validators/compile.js");
  const { issueText } = await import("./validators/runtime/validator.js");
  const result = compileSchema<{ outputs: OutputConfig[] }>(CONFIG).validate(document.value);
  if (result.issues)
    throw new AssayError(
      result.issues.map((issue) => `${document.locate(issue.path)}: ${issueText(issue)}`).join("\n"),
    );

  const beside = (path: string): string => (isAbsolute(path) ? path : join(dirname(file), path));
  const folders = new Set<string>();
  return result.value.outputs.map(({ schemas, out, map = {}, ...others }, index) => {
    const folder = resolve(beside(out));
    if (folders.has(folder))
      throw new AssayError(
        `${document.locate(["outputs", index, "out"])}: an earlier output is written to ${out} too.`,
      );
    folders.add(folder);
    const mapped = Object.entries(map).map(([prefix, target]) => [prefix, beside(target)]);
    return { ...others, schemas: schemas.map(beside), out: beside(out), map: Object.fromEntries(mapped) };
  });
}
