import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, mkdtempSync, openSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Readable } from "node:stream";
import { readDocument } from "../io/document.js";
import { AssayError, messageOf } from "../io/error.js";
import { suggest } from "../io/suggest.js";
import { isObject, type Path } from "../json/value.js";
import { signal } from "../targets/processes.js";
import { createMask, secretsOf } from "../targets/secrets.js";
import { createTail, settlesInTime } from "../targets/target.js";

/** A fault to inject, as two shell commands. */
export interface InjectedFault {
  name: string;
  start: string;
  stop: string;
}

const COMMAND_MS = 60_000;
const COMMANDS = ["start", "stop"] as const;

export function readFaults(file: string): InjectedFault[] {
  const { value, locate } = readDocument(file);
  const mistake = (path: Path, problem: string): AssayError => new AssayError(`${locate(path)}: ${problem}`);
  if (!isObject(value) || Object.keys(value).length === 0)
    throw mistake([], "a file of faults is {name: {start, stop}}, with a shell command for each of the two.");
  return Object.entries(value).map(([name, commands]) => {
    if (!isObject(commands)) throw mistake([name], `the fault "${name}" must be {start, stop}.`);
    const stray = Object.keys(commands).find((key) => key !== "start" && key !== "stop");
    if (stray !== undefined) throw mistake([name, stray], `a fault has no key "${stray}".${suggest(stray, COMMANDS)}`);
    for (const key of COMMANDS) {
      const command = commands[key];
      if (typeof command !== "string" || command.trim() === "")
        throw mistake(key in commands ? [name, key] : [name], `the fault "${name}" needs a shell command as "${key}".`);
    }
    return { name, start: commands.start as string, stop: commands.stop as string };
  });
}

/**
 * One shell starts the fault, waits for its input to close, and stops it. That input closes however Assay ends, so
 * even `kill -9` leaves no fault in force.
 */
const GUARD = 'trap : PIPE; sh -c "$1" </dev/null 3>&-; echo $? >&3; read -r _; sh -c "$2" </dev/null 3>&-';

/** Runs `during` while the fault is in force. It is stopped whatever happens, even if it failed to start. */
export async function withFault({ name, start, stop }: InjectedFault, during: () => Promise<void>): Promise<void> {
  // A server that a command leaves running would break on a pipe once Assay is gone.
  const folder = mkdtempSync(join(tmpdir(), "assay-fault-"));
  const log = openSync(join(folder, "log"), "a+");
  // In a process group of its own, Ctrl-C does not reach it.
  const shell = (script: string, ...args: string[]): ChildProcess =>
    spawn("sh", ["-c", script, "sh", ...args], { detached: true, stdio: ["pipe", log, log, "pipe"] });
  const exitOf = (child: ChildProcess): Promise<string | undefined> =>
    once(child, "exit").then(
      ([code, signalName]) => (code === 0 ? undefined : `ended with ${signalName ?? `code ${code}`}`),
      (error: unknown) => `could not be run: ${messageOf(error)}`,
    );
  async function inTime(child: ChildProcess, outcome: Promise<string | undefined>): Promise<string | undefined> {
    if (await settlesInTime(outcome, COMMAND_MS)) return outcome;
    signal(-(child.pid as number), "SIGKILL");
    return `did not end within ${COMMAND_MS / 1000} s. Put what must go on running in the background`;
  }
  function failure(command: string, problem: string, advice = ""): AssayError {
    const output = createTail();
    output.add(readFileSync(join(folder, "log")));
    const mask = createMask([start, stop].flatMap((cmd) => secretsOf({ cmd })));
    return new AssayError(
      `--faults: the ${command} command of "${name}" ${problem}.${advice}\n${mask(output.text())}`.trimEnd(),
    );
  }

  const guard = shell(GUARD, start, stop);
  const [ended, status] = [exitOf(guard), guard.stdio[3] as Readable];
  guard.stdin?.on("error", () => {});
  let code: number | undefined;
  async function heal(): Promise<void> {
    guard.stdin?.end();
    const stopper = code === undefined ? shell('sh -c "$1" </dev/null 3>&-', stop) : guard;
    const problem = await inTime(stopper, stopper === guard ? ended : exitOf(stopper));
    for (const stream of [...guard.stdio, ...stopper.stdio]) stream?.destroy();
    if (problem && code === 0) throw failure("stop", problem, " The fault may still be in force.");
  }
  try {
    const started = once(status, "data").then(([text]) => {
      code = Number(String(text));
      return code === 0 ? undefined : `ended with code ${code}`;
    });
    const problem = await inTime(guard, Promise.race([started, ended.then((how) => how ?? "ended the shell")]));
    if (problem) throw failure("start", problem);
    await during();
  } finally {
    await heal().finally(() => {
      closeSync(log);
      rmSync(folder, { recursive: true, force: true });
    });
  }
}
