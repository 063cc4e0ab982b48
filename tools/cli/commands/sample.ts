import { once } from "node:events";
import type { Command } from "commander";
import type { SampleOptions } from "../../commands/sample.js";
import { jsonText } from "../../json/text.js";
import { wholeNumber } from "../flags.js";
import { mapOption } from "../map-option.js";

interface Flags extends SampleOptions {
  json?: boolean;
}

const EXAMPLES = `
Examples:
  assay sample order.schema.json -n 100 --seed 1
  assay sample api.yaml#Order --invalid`;

const CHUNK_LENGTH = 16_384;
const UNREACHED_SHOWN = 20;

export function sampleCommand(program: Command): void {
  program
    .command("sample")
    .description("Print values of a schema, one JSON value a line.")
    .argument("<schema>", "a schema file, or file#Definition")
    .option("-n, --count <number>", "how many values", wholeNumber, 10)
    .option("--seed <number>", "the same seed gives the same values", wholeNumber)
    .option("--invalid", "print near misses, each with one fault")
    .option("--large", "also reach bounds past 4,096 characters, or 100 items or keys")
    .addOption(mapOption())
    .option("--json", "print one JSON array")
    .addHelpText("after", EXAMPLES)
    .action(run);
}

async function run(schema: string, { json, ...options }: Flags): Promise<void> {
  const { samplesOf } = await import("../../commands/sample.js");
  const samples = samplesOf(schema, { ...options, onWarning: (message) => console.error(`warning: ${message}`) });
  let [next, printed] = [samples.next(), 0];
  const lineOf = (text: string): string => (json ? `${printed++ === 0 ? "[" : ","}\n${text}` : `${text}\n`);
  while (!next.done) {
    let chunk = "";
    for (; !next.done && chunk.length < CHUNK_LENGTH; next = samples.next()) chunk += lineOf(jsonText(next.value));
    if (!process.stdout.write(chunk)) await once(process.stdout, "drain");
  }
  if (json) console.log(printed === 0 ? "[]" : "\n]");
  const unreached = next.value;
  for (const line of unreached.slice(0, UNREACHED_SHOWN)) console.error(`not reached: ${line}`);
  if (unreached.length > UNREACHED_SHOWN) console.error(`not reached: ${unreached.length - UNREACHED_SHOWN} more`);
}
