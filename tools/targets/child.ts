import { type ChildProcess, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import type { Readable, Writable } from "node:stream";
import { familyOf, outOfReach, relayEvidence, signal, streamsOf } from "./processes.js";
import { createTail, settlesInTime } from "./target.js";

const GRACE_MS = 250;
const isWindows = process.platform === "win32";

/** A shell command, or a program and its arguments. */
export type Command = string | [program: string, ...args: string[]];

/** A running command, with whatever it has started. */
export interface Child {
  stdin: Writable;
  stdout: Readable;
  /** The last of its stderr. */
  log(): string;
  /** Says how it ended, once its pipes have closed. */
  ended: Promise<string>;
  /** Notes the process groups that it has made, as `timeout` does, so that a crash need not look for them first. */
  findGroups(): void;
  /** Why a signal to its group may not reach what answers `ask`. */
  doubt(ask: () => Promise<unknown>): Promise<string | undefined>;
  /** Ends it without warning. Where that is not certain, it says why. */
  crash(timeoutMs: number): Promise<string | undefined>;
  /** Ends it, after a moment to clean up if `gracefully`. */
  stop(gracefully: boolean): Promise<void>;
}

function run(
  command: Command,
  env: NodeJS.ProcessEnv,
): ChildProcess & { stdin: Writable; stdout: Readable; stderr: Readable } {
  // Its own process group, so that one signal reaches whatever the shell and the program start.
  const options = { env, detached: !isWindows };
  return typeof command === "string"
    ? spawn(command, { ...options, shell: true })
    : spawn(command[0], command.slice(1), options);
}

/** `kill` is the user's own command for a crash. */
export function startChild(command: Command, kill?: string): Child {
  const env = { ...process.env, ASSAY_INSTANCE: `assay-${randomUUID()}` };
  const child = run(command, env);
  const { pid } = child;
  const streams = pid === undefined ? [] : streamsOf(pid);
  const log = createTail();
  let isOver = false;
  let groups: number[] = [];

  function killGroup(): void {
    if (pid === undefined || isOver) return;
    for (const group of [...groups, pid]) signal(isWindows ? group : -group, "SIGKILL");
  }

  process.on("exit", killGroup);
  child.stdin.on("error", () => {}); // A broken pipe is reported by the exit that caused it.
  child.stderr.setEncoding("utf8").on("data", log.add);
  // What it left running would hold its pipes open.
  child.on("exit", killGroup);
  const ended = once(child, "close")
    .then(([code, name]) => (name ? `It was killed by ${name}.` : `It exited with code ${code}.`))
    .catch((error: Error) => `It could not be run: ${error.message}`)
    .finally(() => {
      isOver = true;
      process.off("exit", killGroup);
    });

  async function runKill(line: string, timeoutMs: number): Promise<string | undefined> {
    const killer = run(line, { ...env, ASSAY_PID: String(pid) });
    const output = createTail();
    for (const stream of [killer.stdout, killer.stderr]) stream.on("data", output.add);
    killer.stdin.end();
    const done = once(killer, "close").catch(() => {});
    // Stdin stays open meanwhile, so the command ends only if the kill has reached the implementation.
    const hit = await settlesInTime(Promise.all([done, ended]), timeoutMs);
    if (killer.exitCode === null && killer.signalCode === null)
      signal(isWindows ? killer.pid! : -killer.pid!, "SIGKILL");
    if (!hit) return `the --kill command did not end it. ${output.text()}`.trimEnd();
    const wasAsked = [0, 130, 143].includes(child.exitCode ?? -1) || /^SIG(TERM|INT)$/.test(child.signalCode ?? "");
    return wasAsked ? "the --kill command let it end in good order. Send SIGKILL" : undefined;
  }

  /** The groups are frozen first, so that none sees another die, and looking for strays does not delay the crash. */
  async function killFamily(leader: number, timeoutMs: number): Promise<string | undefined> {
    for (const group of [...groups, leader]) signal(-group, "SIGSTOP");
    const family = familyOf(leader, streams[0]);
    const reason = outOfReach(family, leader);
    for (const each of family) if (each.group !== leader) signal(each.pid, "SIGKILL");
    killGroup();
    if (reason !== undefined || (await settlesInTime(ended, timeoutMs))) return reason;
    return "something that the command started outlived it";
  }

  async function stop(gracefully: boolean): Promise<void> {
    if (gracefully) {
      child.stdin.end();
      await settlesInTime(ended, GRACE_MS);
    }
    if (!isOver && pid !== undefined) {
      if (kill !== undefined) await runKill(kill, 2 * GRACE_MS);
      if (isWindows)
        await settlesInTime(once(spawn("taskkill", ["/pid", `${pid}`, "/t", "/f"]), "close"), 4 * GRACE_MS);
      else if (!isOver) await killFamily(pid, GRACE_MS);
    }
    for (const stream of child.stdio) stream?.destroy();
  }

  return {
    stdin: child.stdin,
    stdout: child.stdout,
    log: log.text,
    ended,
    findGroups() {
      const members = isWindows || isOver ? [] : familyOf(pid!).filter(({ session }) => session === pid);
      groups = [...new Set(members.map(({ group }) => group))];
    },
    async doubt(ask) {
      if (isWindows) return "Windows has no process groups";
      return outOfReach(familyOf(pid!, streams[0]), pid!) ?? relayEvidence(pid!, streams, ask);
    },
    async crash(timeoutMs) {
      if (isOver) return undefined;
      if (kill !== undefined) return runKill(kill, timeoutMs);
      return isWindows ? void (await stop(false)) : killFamily(pid!, timeoutMs);
    },
    stop,
  };
}
