import { Option, type Command } from "commander";
import type { OutputOptions } from "../../codegen/config.js";
import type { Generated } from "../../codegen/output.js";
import { AssayError } from "../../io/error.js";
import { mapOption } from "../map-option.js";

interface Flags extends Partial<OutputOptions> {
  config?: string;
  contract?: string;
  check?: boolean;
  watch?: boolean;
  json?: boolean;
}

const EXAMPLES = `
What --emit writes:
  js      index.js, an ES module, and index.d.ts
  ts      one index.ts, for a folder that tsc compiles
  cjs     index.js in CommonJS, and index.d.ts
  types   index.d.ts, with no validators

Examples:
  assay gen openapi.yaml --out src/api --emit ts
  assay gen order.schema.json --out order --name Order
  assay gen openapi.yaml#Pet --out pet    one definition, and what it refers to
  assay gen                               every schemas/<name>/ to generated/<name>/
  assay gen --check                       in CI: is what is committed up to date?`;

export function genCommand(program: Command): void {
  program
    .command("gen")
    .description("Write TypeScript types and validators for schemas and APIs.")
    .argument("[schema...]", "JSON Schema or OpenAPI files, or file#Definition; with none, the workspace")
    .option("--out <dir>", "the folder to write to")
    .addOption(new Option("--emit <kind>", "what to write (default: js)").choices(["js", "ts", "cjs", "types"]))
    .option("--name <name>", "the name of the first schema's root (default: its title, or its file's name)")
    .addOption(mapOption())
    .option("--index-signatures", "an open object's type takes any key (default for JSON Schema)")
    .option("--no-index-signatures", "it takes only the keys that it names (default for OpenAPI)")
    .addOption(
      new Option("--config <file>", "a JSON or YAML file that lists several outputs").conflicts(
        "out emit name map indexSignatures contract".split(" "),
      ),
    )
    .option("--contract <name>", "only this folder of the workspace")
    .option("--check", "write nothing; exit 1 if the output is out of date")
    .addOption(new Option("--watch", "keep running, and write again when a schema changes").conflicts("check"))
    .option("--json", "print the result as JSON")
    .addHelpText("after", EXAMPLES)
    .action(async (schemas: string[], flags: Flags) => {
      const run = await runnerFor(schemas, flags);
      if (flags.watch) return keepWriting(run, flags);
      const result = await run();
      print(result, flags);
      if (flags.check && result.drift.length > 0) process.exitCode = 1;
    });
}

async function runnerFor(schemas: string[], flags: Flags): Promise<() => Promise<Generated>> {
  const { out, emit, name, map, indexSignatures, config, contract, check } = flags;
  if (schemas.length === 0 && config === undefined) {
    if ((out ?? emit ?? name) !== undefined)
      throw new AssayError("--out, --emit and --name need a schema: assay gen <schema>… --out DIR.");
    const { generateContract, generateWorkspace } = await import("../../codegen/generate.js");
    const options = { check, map, indexSignatures };
    return () => (contract === undefined ? generateWorkspace(".", options) : generateContract(".", contract, options));
  }
  if (schemas.length > 0 && (contract ?? config) !== undefined)
    throw new AssayError(
      `Give either schema files or ${contract === undefined ? "--config" : "--contract"}, not both.`,
    );
  const { generate, generateConfigured } = await import("../../commands/gen.js");
  if (config !== undefined) return () => generateConfigured(config, check);
  if (!out) throw new AssayError("Say where to write, with --out DIR.");
  return () => generate(schemas, { out, emit, name, map, indexSignatures, check });
}

async function keepWriting(run: () => Promise<Generated>, flags: Flags): Promise<void> {
  const { watch } = await import("../../codegen/watch.js");
  let lastError: string | undefined;
  console.error("Watching for changes. Stop with Ctrl-C.");
  await watch(async () => {
    try {
      const result = await run();
      print(result, flags);
      lastError = undefined;
      return result.inputs;
    } catch (error) {
      if (!(error instanceof AssayError)) throw error;
      if (error.message !== lastError) console.error(`assay: ${error.message}`);
      lastError = error.message;
      return undefined;
    }
  });
}

function print(result: Generated, flags: Flags): void {
  for (const warning of result.warnings) console.error(`warning: ${warning}`);
  console.log(flags.json ? JSON.stringify(result) : summaryOf(result, flags));
}

function summaryOf({ files, drift }: Generated, { check }: Flags): string {
  if (drift.length === 0)
    return files.length === 1 ? `${files[0]} is up to date.` : `${files.length} generated files are up to date.`;
  if (!check)
    return drift.map(({ file, state }) => `${state === "left over" ? "removed" : "wrote"} ${file}`).join("\n");
  const lines = drift.map(({ file, state }) => `✗ ${file} is ${state}`);
  return [...lines, "Run the same command without --check, and commit the result."].join("\n");
}
