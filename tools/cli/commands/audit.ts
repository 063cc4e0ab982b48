import type { Command } from "commander";
import { jsonText } from "../../json/text.js";
import type { AuditOptions } from "../../commands/audit/result.js";
import { wholeNumber } from "../flags.js";

export function auditCommand(program: Command): void {
  program
    .command("audit")
    .description("Judge a contract itself: broken invariants, rules that never fire, and faults that its cases miss.")
    .argument("<contract>", "a contract of this workspace, a bundled one, or an installed package")
    .option("--steps <n>", "the budget of the exhaustive exploration (default: 100000)", wholeNumber)
    .option("--seed <n>", "what the generated cases follow from (default: 1)", wholeNumber)
    .option("--runs <n>", "how many histories to generate, as for certify", wholeNumber)
    .option("--docs <file>", "fill this Markdown file's <!-- rules --> block with the rules, invariants and lifecycle")
    .option("--check", "with --docs, leave the file as it is and fail if the block is out of date")
    .option("--out <dir>", "where the case files go", "reports")
    .option("--json", "print only the result, as JSON")
    .addHelpText("after", "\nExample:\n  assay audit my-contract --docs docs/my-contract.md")
    .action(async (contract: string, flags: AuditOptions & { json?: boolean }) => {
      const [{ audit }, { auditText }] = await Promise.all([
        import("../../commands/audit/audit.js"),
        import("../../commands/audit/text.js"),
      ]);
      const result = await audit(contract, flags);
      console.log(flags.json ? jsonText(result, 2) : auditText(result));
      process.exitCode = result.holds ? 0 : 1;
    });
}
