import type { Command } from "commander";
import { attended, printCertificate } from "../console.js";
import { duration, type TargetFlags, targetOf, wholeNumber, withTargetFlags } from "../flags.js";
import { removesStaleReports } from "../stale-reports.js";

interface Flags extends TargetFlags {
  time?: number;
  seed?: number;
  jobs?: number;
  corpus?: string;
  out: string;
  json?: boolean;
}

export function fuzzCommand(program: Command): void {
  const command = program
    .command("fuzz")
    .description("Generate cases on every core, and keep each distinct failure. Ctrl-C keeps what it has found.")
    .argument("<contract>", "an OpenAPI document, a contract of this workspace, a bundled one, or a package");
  removesStaleReports(program, command);
  withTargetFlags(command)
    .option("--time <time>", "how long to go on (default: 10m)", duration)
    .option("--seed <n>", "what the generated cases follow from (default: random)", wholeNumber)
    .option("--jobs <n>", "how many copies of the implementation run at once (default: one a core)", wholeNumber)
    .option("--corpus <file>", "keep the ways to rare states in this file, and go on from them next time")
    .option("--out <dir>", "where the reports and repros go", "reports")
    .option("--json", "print only the certificate")
    .addHelpText("after", "\nExample:\n  assay fuzz my-contract --module ./store.ts --time 5m")
    .action(async (contract: string, flags: Flags) => {
      const { fuzz } = await import("../../commands/fuzz.js");
      await printCertificate(
        await attended((hooks) => fuzz(contract, { ...flags, ...targetOf(flags), timeMs: flags.time, ...hooks })),
        flags,
      );
    });
}
