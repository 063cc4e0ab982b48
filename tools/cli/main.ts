#!/usr/bin/env node
import { createRequire } from "node:module";
import { Command, CommanderError } from "commander";
import { AssayError } from "../io/error.js";
import { auditCommand } from "./commands/audit.js";
import { certifyCommand } from "./commands/certify.js";
import { diffCommand } from "./commands/diff.js";
import { fuzzCommand } from "./commands/fuzz.js";
import { initCommand } from "./commands/init.js";
import { replayCommand } from "./commands/replay.js";
import { reportCommand } from "./commands/report.js";
import { sampleCommand } from "./commands/sample.js";
import { serveCommand } from "./commands/serve.js";
import { genCommand } from "./commands/gen.js";
import { traceCommand } from "./commands/trace.js";
import { validateCommand } from "./commands/validate.js";

const { version } = createRequire(import.meta.url)("../../package.json") as { version: string };

const EXAMPLES = `
Examples:
  assay init my-contract
  assay certify my-contract --module implementations/my-contract.ts
  assay certify --help

Exit code: 0 if it holds, 1 for a finding, 2 if Assay could not run or could not decide.`;

const program = new Command("assay")
  .description("Contract-first schemas, generated code and conformance tests.")
  .version(version)
  .addHelpText("after", EXAMPLES)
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
  auditCommand,
  genCommand,
  validateCommand,
  sampleCommand,
  diffCommand,
];
for (const register of commands) register(program);

// A reader that has seen enough, such as `head`, is no fault. A command that streams ends at its next write; any
// other goes on, so that its exit code still covers all of its work.
const isClosedPipe = (error: unknown): boolean => (error as NodeJS.ErrnoException | undefined)?.code === "EPIPE";
for (const stream of [process.stdout, process.stderr]) {
  stream.on("error", (error) => {
    if (!isClosedPipe(error)) throw error;
  });
}

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2;
  else if (!isClosedPipe(error)) {
    console.error(error instanceof AssayError ? `assay: ${error.message}` : error);
    process.exitCode = 2;
  }
}
