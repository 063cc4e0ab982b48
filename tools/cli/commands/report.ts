import type { Command } from "commander";
import { printCertificate } from "../console.js";

const EXAMPLES = `
It exits as one run would have: 0, 1 or 2. A missing, repeated, truncated or mismatched shard is exit 2.

Examples:
  assay report reports/my-contract.shard-*.json
  assay report reports/my-contract.json --out public`;

export function reportCommand(program: Command): void {
  program
    .command("report")
    .description("Merge the shards of a run, and write its certificate as JSON, JUnit XML, Markdown and HTML.")
    .argument("<certificate...>", "one certificate, or all the shards of one run")
    .option("--out <dir>", "where the reports and repros go", "reports")
    .option("--json", "print only the certificate")
    .addHelpText("after", EXAMPLES)
    .action(async (files: string[], flags: { out: string; json?: boolean }) => {
      const { report } = await import("../../commands/report.js");
      await printCertificate(await report(files, flags), flags);
    });
}
