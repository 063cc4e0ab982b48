import type { Certificate } from "../generated/assay/index.js";
import type { Factory } from "./adapters/module.js";
import type { ServeOptions } from "./adapters/serve.js";
import type { Server } from "./adapters/server.js";
import type { Audit, AuditOptions } from "./audit/result.js";
import type { Initialised, InitOptions } from "./init/init.js";
import type { FuzzOptions, ReplayOptions, ReportOptions } from "./report/commands.js";
import type { BaselineOptions } from "./report/run.js";
import type { CertifyOptions } from "./run/options.js";
import type { TraceOptions, TraceResult } from "./trace/trace.js";

// Every reference imports the package, so what does the work is loaded only when it is called.

/** Runs a contract's cases and properties against an implementation, and writes the reports. */
export async function certify(
  contract: string,
  options?: CertifyOptions & ReportOptions & BaselineOptions,
): Promise<Certificate> {
  return (await import("./report/commands.js")).certify(contract, options);
}

/** Generates cases on every core for a time, and keeps each distinct failure. */
export async function fuzz(contract: string, options?: FuzzOptions): Promise<Certificate> {
  return (await import("./report/commands.js")).fuzz(contract, options);
}

/** Runs the written cases of one file, and writes nothing. */
export async function replay(file: string, options?: ReplayOptions): Promise<Certificate> {
  return (await import("./report/commands.js")).replay(file, options);
}

/** Judges a recorded history, a JSON Lines file or `-` for standard input, as it streams. */
export async function trace(contract: string, history: string, options?: TraceOptions): Promise<TraceResult> {
  return (await import("./trace/trace.js")).trace(contract, history, options);
}

/** Judges a contract itself: its invariants, its rules, and how many planted faults its cases catch. */
export async function audit(contract: string, options?: AuditOptions): Promise<Audit> {
  return (await import("./audit/audit.js")).audit(contract, options);
}

/** Writes a new contract, generated and ready to certify, with an implementation and a test. It overwrites nothing. */
export async function init(name: string, options?: InitOptions): Promise<Initialised> {
  return (await import("./init/init.js")).init(name, options);
}

/** Merges the shards of a run, or reads one certificate, and writes the reports. */
export async function report(files: readonly string[], options?: ReportOptions): Promise<Certificate> {
  return (await import("./report/commands.js")).report(files, options);
}

/** Serves a JS implementation in the adapter protocol, for `--cmd` on stdio or for `--url` on a loopback port. */
export async function serve(factory: Factory, options: ServeOptions = {}): Promise<Server> {
  return (await import("./adapters/serve.js")).serveImplementation(factory, options);
}
