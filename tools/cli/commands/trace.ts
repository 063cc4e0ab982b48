import { type Command, Option } from "commander";
import type { TraceOptions } from "../../commands/trace/trace.js";
import { jsonText } from "../../json/text.js";
import { duration } from "../flags.js";

type Flags = Pick<TraceOptions, "out" | "clock"> & { skew?: number; json?: boolean };

const CLEAR_LINE = "\r\x1b[K";
const EXIT_CODES = { conforms: 0, fails: 1, inconclusive: 2 };

export function traceCommand(program: Command): void {
  program
    .command("trace")
    .description("Judge a recorded history, such as a production log.")
    .argument("<contract>", "a contract of this workspace, or a bundled one")
    .argument("<history>", "JSON Lines; - for standard input")
    .addOption(
      new Option("--clock <clock>", "own, if the implementation read the time itself").choices(["own", "virtual"]),
    )
    .option("--skew <time>", "how far its own clock may be from the times in the log (default: 20ms)", duration)
    .option("--out <dir>", "where the page of a failure goes", "reports")
    .option("--json", "print one JSON document")
    .addHelpText("after", "\nExample:\n  zcat calls.jsonl.gz | assay trace my-contract -")
    .action(async (contract: string, history: string, { json, out, clock, skew }: Flags) => {
      const [{ trace }, { traceText }] = await Promise.all([
        import("../../commands/trace/trace.js"),
        import("../../commands/trace/text.js"),
      ]);
      const show = (text: string): unknown => process.stderr.isTTY && process.stderr.write(CLEAR_LINE + text);
      const result = await trace(contract, history, {
        out,
        clock,
        skewMs: skew,
        onProgress: ({ calls }) => show(`${calls.toLocaleString("en")} calls`),
      }).finally(() => show(""));
      const colour = process.stdout.isTTY && process.stdout.hasColors();
      console.log(json ? jsonText(result, 2) : traceText(result, history, colour));
      process.exitCode = EXIT_CODES[result.verdict];
    });
}
