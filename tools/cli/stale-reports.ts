import { parseArgs } from "node:util";
import type { Command } from "commander";

/**
 * Has a command remove the last run's reports before its flags are checked, since a mistyped flag is exit 2 as well,
 * and so is a contract that fails before the workspace's others have had their turn.
 */
export function removesStaleReports(program: Command, command: Command): void {
  program.hook("preSubcommand", async (_, chosen) => {
    if (chosen !== command) return;
    const options = Object.fromEntries(
      command.options.map((option) => [option.name(), { type: option.required ? "string" : "boolean" } as const]),
    );
    const { values, positionals } = parseArgs({ args: program.args.slice(1), options, strict: false });
    if (values.help || values.h) return;
    const { contractNameOf, removeReports } = await import("../commands/output/folder.js");
    const { contractsIn } = await import("../contract/locate.js");
    const [, index, count] = /^(\d+)\/(\d+)$/.exec(String(values.shard)) ?? [];
    const shard = index === undefined ? undefined : { index: Number(index), count: Number(count) };
    for (const contract of positionals.length > 0 ? positionals.map(contractNameOf) : contractsIn("."))
      removeReports({ contract, shard }, typeof values.out === "string" ? values.out : "reports");
  });
}
