import { type Command, InvalidArgumentError, Option } from "commander";
import { jsonText } from "../../json/text.js";
import { type Direction, DIRECTIONS, worstOf } from "../../diff/result.js";
import { mapOption } from "../map-option.js";

interface Flags {
  map?: Record<string, string>;
  baseline?: string;
  writeBaseline?: string;
  against?: string;
  require?: Direction[];
  assertFormats: boolean;
  json?: boolean;
  markdown?: boolean;
}

const EXAMPLES = `
Exit code: 0 if the required directions are compatible, 1 if one is breaking, 2 if one is unknown.

Examples:
  assay diff v1/order.schema.json v2/order.schema.json
  assay diff released/openapi.yaml openapi.yaml --baseline accepted.yaml
  assay diff old.yaml#Order new.yaml#Order --require backward,forward
  assay diff released/schemas/my-contract schemas/my-contract --markdown
  assay diff --against origin/main`;

const EXIT_CODES = { compatible: 0, breaking: 1, unknown: 2 };

function directions(text: string, earlier: Direction[] = []): Direction[] {
  const names = text.split(",").flatMap((name) => (name.trim() === "both" ? DIRECTIONS : [name.trim() as Direction]));
  if (names.every((name) => DIRECTIONS.includes(name))) return [...earlier, ...names];
  throw new InvalidArgumentError("Expected backward, forward or both.");
}

export function diffCommand(program: Command): void {
  program
    .command("diff")
    .description("Say whether a change to a schema or an API breaks anyone, and show it with an example.")
    .argument("[old]", "an OpenAPI document, a schema file, file#Definition, a contract's folder or a workspace")
    .argument("[new]", "the same, after the change")
    .option("--against <git ref>", "compare one path, by default this workspace, with what it was at that commit")
    .option("--require <directions>", "what must be compatible: backward (the default), forward or both", directions)
    .option("--baseline <file>", "accept the breaks that this file names, each with its reason")
    .option("--write-baseline <file>", "write the breaks of this comparison as a baseline")
    .addOption(mapOption())
    .option("--no-assert-formats", "treat the format keyword as an annotation")
    .option("--json", "print one JSON document")
    .addOption(new Option("--markdown", "print Markdown, for a pull request or release notes").conflicts("json"))
    .addHelpText("after", EXAMPLES)
    .action(run);
}

async function run(
  before: string | undefined,
  after: string | undefined,
  flags: Flags,
  command: Command,
): Promise<void> {
  if (flags.against === undefined && after === undefined)
    command.error("error: name the old and the new schema, or use --against <git ref>");
  const { diffOf } = await import("../../commands/diff/diff.js");
  const { markdownText, terminalText } = await import("../../diff/text.js");
  const { changelogText } = await import("../../diff/api/changelog.js");
  const onWarning = (message: string): void => console.error(`warning: ${message}`);
  const diff = diffOf(before ?? ".", after ?? before ?? ".", { ...flags, onWarning });
  const required = flags.require ?? ["backward"];
  process.exitCode = EXIT_CODES[diff.unaccepted ?? worstOf(required.map((it) => diff[it]))];
  if (flags.json) console.log(jsonText(diff, 2));
  else if (flags.markdown) console.log(diff.api ? changelogText(diff, required) : markdownText(diff));
  else console.log(terminalText(diff, required));
  if (flags.writeBaseline === undefined) return;
  (await import("../../commands/diff/baseline.js")).writeBaseline(diff, flags.writeBaseline, required);
  console.error(`Wrote ${flags.writeBaseline}. Give each entry its reason.`);
}
