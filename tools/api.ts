import type { Arbitrary } from "fast-check";
import type { Certificate } from "../generated/assay/index.js";
import type { Factory } from "./targets/module.js";
import type { ServeOptions } from "./targets/serve.js";
import { record as recordCalls } from "./commands/trace/record.js";
import type { Server } from "./targets/served.js";
import type { Audit, AuditOptions } from "./commands/audit/result.js";
import type { Initialised, InitOptions } from "./commands/init/init.js";
import type { FuzzOptions } from "./commands/fuzz.js";
import type { ReportOptions } from "./commands/output/folder.js";
import type { ReplayOptions } from "./commands/replay.js";
import type { BaselineOptions } from "./commands/output/run.js";
import type { CertifyOptions } from "./run/options.js";
import type { TraceOptions, TraceResult } from "./commands/trace/trace.js";
import type { Validated, ValidateOptions } from "./commands/validate.js";
import type { Validator } from "./codegen/validators/compile.js";
import type { DiffInput, DiffOptions } from "./commands/diff/diff.js";
import type { Generated } from "./codegen/output.js";
import type { GenerateOptions } from "./commands/gen.js";
import type { SampleOptions } from "./commands/sample.js";
import type { Diff } from "./diff/result.js";
import type { Json } from "./json/value.js";
import type { SchemaOptions } from "./schema/load.js";
import { refuseUnknownOptions, RUN_OPTIONS, SCHEMA_OPTIONS, TARGET_OPTIONS } from "./known-options.js";

// Every reference imports the package, so what does the work is loaded only when it is called.

/** Runs a contract's cases and properties against an implementation, and writes the reports. */
export async function certify(
  contract: string,
  options?: CertifyOptions & ReportOptions & BaselineOptions,
): Promise<Certificate> {
  refuseUnknownOptions("certify", options, {
    ...RUN_OPTIONS,
    cases: 1,
    case: 1,
    only: 1,
    require: 1,
    runs: 1,
    baseline: 1,
    shard: 1,
    out: 1,
    writeBaseline: 1,
  });
  return (await import("./commands/certify.js")).certify(contract, options);
}

/** Generates cases on every core for a time, and keeps each distinct failure. */
export async function fuzz(contract: string, options?: FuzzOptions): Promise<Certificate> {
  refuseUnknownOptions("fuzz", options, { ...RUN_OPTIONS, jobs: 1, corpus: 1, out: 1 });
  return (await import("./commands/fuzz.js")).fuzz(contract, options);
}

/** Runs the written cases of one file, and writes nothing. */
export async function replay(file: string, options?: ReplayOptions): Promise<Certificate> {
  refuseUnknownOptions("replay", options, { ...TARGET_OPTIONS, signal: 1, onProgress: 1, contract: 1 });
  return (await import("./commands/replay.js")).replay(file, options);
}

/** Judges a recorded history, a JSON Lines file or `-` for standard input, as it streams. */
export async function trace(contract: string, history: string, options?: TraceOptions): Promise<TraceResult> {
  refuseUnknownOptions("trace", options, { out: 1, clock: 1, skewMs: 1, onProgress: 1 });
  return (await import("./commands/trace/trace.js")).trace(contract, history, options);
}

/** Judges a contract itself: its invariants, its rules, and how many planted faults its cases catch. */
export async function audit(contract: string, options?: AuditOptions): Promise<Audit> {
  refuseUnknownOptions("audit", options, { seed: 1, runs: 1, steps: 1, out: 1, docs: 1, check: 1 });
  return (await import("./commands/audit/audit.js")).audit(contract, options);
}

/** Writes a new contract, generated and ready to certify, with an implementation and a test. It overwrites nothing. */
export async function init(name: string, options?: InitOptions): Promise<Initialised> {
  refuseUnknownOptions("init", options, { from: 1, workspace: 1, map: 1 });
  return (await import("./commands/init/init.js")).init(name, options);
}

/** Merges the shards of a run, or reads one certificate, and writes the reports. */
export async function report(files: readonly string[], options?: ReportOptions): Promise<Certificate> {
  refuseUnknownOptions("report", options, { out: 1 });
  return (await import("./commands/report.js")).report(files, options);
}

/** Serves a JS implementation in the adapter protocol, for `--cmd` on stdio or for `--url` on a loopback port. */
export async function serve(factory: Factory, options: ServeOptions = {}): Promise<Server> {
  refuseUnknownOptions("serve", options, { port: 1, contract: 1 });
  return (await import("./targets/serve.js")).serveImplementation(factory, options);
}

/** Writes types and validators for schemas and OpenAPI documents, as `assay gen` does. */
export async function generate(schemas: string | readonly string[], options: GenerateOptions): Promise<Generated> {
  refuseUnknownOptions("generate", options, { out: 1, emit: 1, name: 1, map: 1, indexSignatures: 1, check: 1 });
  return (await import("./commands/gen.js")).generate(schemas, options);
}

/** Wraps a factory so that every call of what it makes is written down for `assay trace`. */
export const record: typeof recordCalls = (factory, options) => {
  refuseUnknownOptions("record", options, { write: 1, operations: 1, contract: 1, key: 1 });
  return recordCalls(factory, options);
};

/** Compiles a JSON Schema to the same code that `assay gen` writes. */
export async function compile<T = unknown>(schema: unknown, options?: SchemaOptions): Promise<Validator<T>> {
  refuseUnknownOptions("compile", options, SCHEMA_OPTIONS);
  return (await import("./codegen/validators/compile.js")).compileSchema(schema, options);
}

/** What `assay validate` does. */
export async function validateFiles(schema: string, inputs: string[], options?: ValidateOptions): Promise<Validated> {
  refuseUnknownOptions("validateFiles", options, {
    map: 1,
    format: 1,
    assertFormats: 1,
    onIssue: 1,
    onUnreadable: 1,
    onWarning: 1,
  });
  return (await import("./commands/validate.js")).validateFiles(schema, inputs, options);
}

/** The values that `assay sample` prints, for a path as on the command line or a schema that is in memory. */
export async function sample<T = Json>(schema: unknown, options?: SampleOptions): Promise<T[]> {
  refuseUnknownOptions("sample", options, { ...SCHEMA_OPTIONS, count: 1, seed: 1, invalid: 1, large: 1, onWarning: 1 });
  return [...(await import("./commands/sample.js")).samplesOf(schema, options)] as T[];
}

/** A fast-check arbitrary of the schema's valid values, which shrinks to valid values. Rejects if there are none. */
export async function arbitrary<T = Json>(schema: unknown, options?: SchemaOptions): Promise<Arbitrary<T>> {
  refuseUnknownOptions("arbitrary", options, SCHEMA_OPTIONS);
  return (await import("./commands/arbitrary.js")).arbitraryFor(schema, options) as Arbitrary<T>;
}

/** Says whether a change to a schema or a contract breaks anyone, as `assay diff --json` does. */
export async function diff(before: DiffInput, after: DiffInput, options?: DiffOptions): Promise<Diff> {
  refuseUnknownOptions("diff", options, {
    against: 1,
    require: 1,
    baseline: 1,
    map: 1,
    assertFormats: 1,
    onWarning: 1,
  });
  return (await import("./commands/diff/diff.js")).diffOf(before, after, options);
}
