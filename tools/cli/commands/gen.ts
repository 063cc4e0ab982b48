import type { Command } from "commander";
import type { Generated } from "../../codegen/output.js";
import { AssayError } from "../../io/error.js";

interface Flags {
  out?: string;
  name?: string;
  contract?: string;
  check?: boolean;
  json?: boolean;
}

const EXAMPLES = `
Examples:
  assay gen order.schema.json --out src/order --name Order
  assay gen            every schemas/<name>/ to generated/<name>/
  assay gen --check    in CI: is what is committed up to date?`;

export function genCommand(program: Command): void {
  program
    .command("gen")
    .description("Write TypeScript types and validators for schemas.")
    .argument("[schema...]", "JSON Schema or OpenAPI 3.1 files, JSON or YAML; with none, the workspace")
    .option("--out <dir>", "where to write index.js and index.d.ts")
    .option("--name <name>", "the name of the first schema's root (default: its title, or its file's name)")
    .option("--contract <name>", "only this folder of the workspace")
    .option("--check", "write nothing; exit 1 if the output is out of date")
    .option("--json", "print the result as JSON")
    .addHelpText("after", EXAMPLES)
    .action(async (schemas: string[], flags: Flags) => {
      const result = await run(schemas, flags);
      for (const warning of result.warnings) console.error(`warning: ${warning}`);
      console.log(flags.json ? JSON.stringify(result) : summaryOf(result, flags));
      if (flags.check && result.drift.length > 0) process.exitCode = 1;
    });
}

async function run(schemas: string[], { out, name, contract, check }: Flags): Promise<Generated> {
  const { generate, generateContract, generateWorkspace } = await import("../../codegen/generate.js");
  if (schemas.length === 0) {
    if ((out ?? name) !== undefined)
      throw new AssayError("--out and --name need a schema: assay gen <schema>… --out DIR.");
    return contract === undefined ? generateWorkspace(".", { check }) : generateContract(".", contract, { check });
  }
  if (contract !== undefined) throw new AssayError("Give either schema files or --contract, not both.");
  if (!out) throw new AssayError("Say where to write, with --out DIR.");
  return generate(schemas, out, { name, check });
}

function summaryOf({ files, drift }: Generated, { check }: Flags): string {
  if (drift.length === 0) return `${files.length} generated files are up to date.`;
  if (!check)
    return drift.map(({ file, state }) => `${state === "left over" ? "removed" : "wrote"} ${file}`).join("\n");
  const lines = drift.map(({ file, state }) => `✗ ${file} is ${state}`);
  return [...lines, "Run the same command without --check, and commit the result."].join("\n");
}
