import type { Command } from "commander";
import type { Initialised } from "../../commands/init/init.js";
import { mapOption } from "../map-option.js";

interface Flags {
  from?: string;
  map?: Record<string, string>;
  json?: boolean;
}

const EXAMPLES = `
Examples:
  assay init rate-limiter
  assay init orders --from api/openapi.yaml#Order`;

export function initCommand(program: Command): void {
  program
    .command("init")
    .description("Write a new contract into this folder, with an implementation and a test. It overwrites nothing.")
    .argument("<name>", "the contract's name")
    .option("--from <schema>", "start from a JSON Schema or OpenAPI file, file#Definition, or a folder of them")
    .addOption(mapOption())
    .option("--json", "print the result as JSON")
    .addHelpText("after", EXAMPLES)
    .action(async (name: string, { from, map, json }: Flags) => {
      const { init } = await import("../../commands/init/init.js");
      const result = await init(name, { from, map });
      for (const warning of result.warnings) console.error(`warning: ${warning}`);
      console.log(json ? JSON.stringify(result) : summaryOf(name, result));
    });
}

function summaryOf(name: string, { files, module, test, isApi }: Initialised): string {
  const target = isApi ? " --url http://127.0.0.1:8080" : module === undefined ? "" : ` --module ${module}`;
  const steps = [
    ["Certify it", `npx assay certify ${name}${target}`],
    ...(isApi ? [["Mock it", `npx assay serve ${name} --port 8080`]] : []),
    ...(test === undefined ? [] : [["Or as a test", test]]),
    ["After a schema changes", "npx assay gen"],
  ];
  const next = steps.map(([when, command]) => `${`${when}:`.padEnd(25)}${command}`);
  return [...files.map((file) => `wrote ${file}`), "", ...next].join("\n");
}
