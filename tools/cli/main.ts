#!/usr/bin/env node
import { Command, CommanderError } from "commander";
import { AssayError } from "../io/error.js";
import { certifyCommand } from "./commands/certify.js";
import { fuzzCommand } from "./commands/fuzz.js";
import { initCommand } from "./commands/init.js";
import { replayCommand } from "./commands/replay.js";
import { reportCommand } from "./commands/report.js";
import { sampleCommand } from "./commands/sample.js";
import { serveCommand } from "./commands/serve.js";
import { genCommand } from "./commands/gen.js";
import { traceCommand } from "./commands/trace.js";
import { validateCommand } from "./commands/validate.js";

const program = new Command("assay")
  .description("Contract-first schemas, generated code and conformance tests.")
  .exitOverride();

// A command's file holds only its flags and printing, and imports its library function when it runs.
const commands: ((program: Command) => void)[] = [
  initCommand,
  certifyCommand,
  fuzzCommand,
  replayCommand,
  reportCommand,
  traceCommand,
  serveCommand,
  genCommand,
  validateCommand,
  sampleCommand,
];
for (const register of commands) register(program);

// A reader that has seen enough, such as `head`, is no fault.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
  process.exit();
});

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2;
  else {
    console.error(error instanceof AssayError ? `assay: ${error.message}` : error);
    process.exitCode = 2;
  }
}
