import type { Command } from "commander";
import { attended, printCertificate } from "../console.js";
import { type TargetFlags, targetOf, withTargetFlags } from "../flags.js";

interface Flags extends TargetFlags {
  contract?: string;
  json?: boolean;
}

export function replayCommand(program: Command): void {
  const command = program
    .command("replay")
    .description("Run the cases of one file, such as the repro of a failure.")
    .argument("<case file>", "JSON or YAML");
  withTargetFlags(command)
    .option("--contract <name>", "for a file that does not name its contract")
    .option("--json", "print only the certificate")
    .addHelpText("after", "\nExample:\n  assay replay reports/repro/add.no-lease.3fa2c1.json --module ./store.ts")
    .action(async (file: string, flags: Flags) => {
      const { replay } = await import("../../commands/replay.js");
      await printCertificate(
        await attended((hooks) => replay(file, { contract: flags.contract, ...targetOf(flags), ...hooks })),
        flags,
      );
    });
}
