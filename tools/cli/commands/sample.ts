import { once } from "node:events";
import type { Command } from "commander";
import { wholeNumber } from "../flags.js";

interface Flags {
  count: number;
  seed?: number;
  invalid?: boolean;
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
    .addHelpText("after", EXAMPLES)
    .action(run);
}

async function run(schema: string, { count, seed = Math.random() * 2 ** 32, invalid }: Flags): Promise<void> {
  const { loadSchemaArgument } = await import("../../schema/load.js");
  const { invalidSamples, validSamples } = await import("../../arbitrary/sample.js");
  const loaded = loadSchemaArgument(schema);
  for (const warning of loaded.warnings) console.error(`warning: ${warning}`);
  const samples = (invalid ? invalidSamples : validSamples)(loaded, count, seed);
  let next = samples.next();
  while (!next.done) {
    let chunk = "";
    for (; !next.done && chunk.length < CHUNK_LENGTH; next = samples.next()) chunk += `${JSON.stringify(next.value)}\n`;
    if (!process.stdout.write(chunk)) await once(process.stdout, "drain");
  }
  const unreached = next.value;
  for (const line of unreached.slice(0, UNREACHED_SHOWN)) console.error(`not reached: ${line}`);
  if (unreached.length > UNREACHED_SHOWN) console.error(`not reached: ${unreached.length - UNREACHED_SHOWN} more`);
}
