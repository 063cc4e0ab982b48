import { once } from "node:events";
import { Option, type Command } from "commander";
import type { InputFormat } from "../../io/documents.js";
import { mapOption } from "../map-option.js";

interface Flags {
  format?: InputFormat;
  assertFormats: boolean;
  map?: Record<string, string>;
  json?: boolean;
}

const EXAMPLES = `
Examples:
  assay validate order.schema.json order.yaml
  assay sample api.yaml#Order -n 100 | assay validate api.yaml#Order -`;

export function validateCommand(program: Command): void {
  program
    .command("validate")
    .description("Check documents against a schema.")
    .argument("<schema>", "a schema file, or file#Definition")
    .argument("[document...]", "JSON, YAML, TOML or JSON Lines files; - or none for standard input")
    .addOption(new Option("--format <format>", "how to read the documents").choices(["json", "yaml", "toml", "jsonl"]))
    .option("--no-assert-formats", "treat the format keyword as an annotation")
    .addOption(mapOption())
    .option("--json", "print one JSON document")
    .addHelpText("after", EXAMPLES)
    .action(run);
}

async function run(schema: string, documents: string[], { json, ...flags }: Flags, command: Command): Promise<void> {
  if (documents.length === 0 && process.stdin.isTTY) command.error("error: name a document, or pipe one in");
  const { validateFiles } = await import("../../commands/validate.js");
  const { issueText } = await import("../../codegen/validators/runtime/validator.js");
  const print = (text: string): unknown => process.stdout.write(text) || once(process.stdout, "drain");
  let printed = 0;
  const tally = await validateFiles(schema, documents.length === 0 ? ["-"] : documents, {
    ...flags,
    onWarning: (message) => console.error(`warning: ${message}`),
    onUnreadable: (message) => console.error(`assay: ${message}`),
    onIssue(issue) {
      process.exitCode = 1;
      if (!json) return print(`${issue.place}: ${issueText(issue)}\n`);
      return print(`${printed++ === 0 ? '{"issues":[' : ","}\n${JSON.stringify(issue)}`);
    },
  });
  const { valid, invalid, unreadable } = tally;
  if (json) print(`${printed === 0 ? '{"issues":[' : "\n"}],${JSON.stringify(tally).slice(1)}\n`);
  else print(`${valid} valid, ${invalid} invalid${unreadable > 0 ? `, ${unreadable} unreadable` : ""}\n`);
  if (unreadable > 0) process.exitCode = 2;
}
