import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, readlinkSync, statSync } from "node:fs";
import { basename } from "node:path";

interface ProcessInfo {
  pid: number;
  parent: number;
  group: number;
  /** Off Linux, the group stands for it. */
  session: number;
  name: string;
}

/** Programs that run a command somewhere else, where it outlives them. */
const RELAYS = /^(docker|podman|nerdctl|kubectl|oc$|lxc$|incus$|ssh$|plink|adb$|wsl|nc$|ncat$|socat$|systemd-run)/;
const isLinux = process.platform === "linux";

/** A process can end, and a file of it close, at any time. */
function unlessGone<Result>(read: () => Result): Result[] {
  try {
    return [read()];
  } catch {
    return [];
  }
}

export const signal = (pid: number, name: NodeJS.Signals | 0): boolean =>
  unlessGone(() => process.kill(pid, name)).length > 0;

function allProcesses(): ProcessInfo[] {
  const lines = isLinux
    ? readdirSync("/proc")
        .filter((name) => /^\d/.test(name))
        .flatMap((pid) => unlessGone(() => readFileSync(`/proc/${pid}/stat`, "utf8")))
        .map((stat) => stat.replace(/^(\d+) \((.*)\) (\S) (\d+) (\d+) (\d+) .*/s, "$1 $4 $5 $6 $3 $2"))
    : execFileSync("ps", ["-A", "-o", "pid=,ppid=,pgid=,pgid=,state=,comm="], { encoding: "utf8" }).trim().split("\n");
  return lines.flatMap((line) => {
    const [pid, parent, group, session, state = "", ...name] = line.trim().split(/ +/);
    if (state.startsWith("Z")) return [];
    return {
      pid: Number(pid),
      parent: Number(parent),
      group: Number(group),
      session: Number(session),
      name: basename(name.join(" ")),
    };
  });
}

/** What a process's standard streams are, as Linux names them. */
export const streamsOf = (pid: number, fds = [0, 1, 2]): string[] =>
  fds.flatMap((fd) => unlessGone(() => readlinkSync(`/proc/${pid}/fd/${fd}`)));

/** The members of the session that `leader` began, whoever else reads its stdin, and all that they started. */
export function familyOf(leader: number, stdin?: string): ProcessInfo[] {
  const all = allProcesses();
  const readsStdin = ({ pid }: ProcessInfo): boolean => stdin !== undefined && streamsOf(pid, [0])[0] === stdin;
  const family = new Set(all.filter((each) => each.session === leader || readsStdin(each)));
  for (const { pid } of family) for (const each of all) if (each.parent === pid) family.add(each);
  return [...family];
}

/** Why signals to a session's groups would not reach all of a family. */
export function outOfReach(family: readonly ProcessInfo[], leader: number): string | undefined {
  const outside = family.find((each) => each.session !== leader);
  if (outside) return `${outside.name} has left the command's session, as under setsid`;
  // One that has ended meanwhile takes no signal either.
  const foreign = family.find(({ pid }) => !signal(pid, 0) && allProcesses().some((each) => each.pid === pid));
  return foreign && `${foreign.name} runs as another user`;
}

const tableOf = (name: string): string[][] =>
  unlessGone(() => readFileSync(`/proc/net/${name}`, "utf8"))
    .flatMap((text) => text.trim().split("\n"))
    .map((line) => line.trim().split(/\s+/));

/** How many TCP segments this machine has sent. */
function segmentsSent(): string | undefined {
  const [names = [], counts = []] = tableOf("snmp").filter(([protocol]) => protocol === "Tcp:");
  return counts[names.indexOf("OutSegs")];
}

/** Whether some of these Unix sockets lead to a process that holds none of them. */
function leadsOutside(inodes: ReadonlySet<string>): boolean {
  const connected = tableOf("unix").filter((row) => row[4] !== "0002" && row[5] === "03" && inodes.has(row[6] ?? ""));
  // The accepted end of a connection has the listener's path. The two ends of a socket pair are numbered in a row.
  const unnamed = connected.filter((row) => row[7] === undefined).map((row) => Number(row[6]));
  const clients = new Set(unnamed.sort((a, b) => a - b));
  for (const inode of clients) if (clients.delete(inode + 1)) clients.delete(inode);
  return clients.size > connected.length - unnamed.length;
}

/** On a busy machine, it takes several tries to meet a moment in which nothing else sends. */
const QUIET_TRIES = 200;

/**
 * Why a command that has just answered its first request may only be passing requests on. `ask` sends another that
 * needs no database, so a connection which stays quiet meanwhile does not carry them. `streams` are Assay's own.
 */
export async function relayEvidence(
  leader: number,
  streams: readonly string[],
  ask: () => Promise<unknown>,
): Promise<string | undefined> {
  const family = familyOf(leader, streams[0]);
  const relay = family.find(({ name }) => RELAYS.test(name));
  if (relay) return `${relay.name} runs the implementation somewhere else`;
  if (!isLinux) return undefined;
  const files = family.flatMap(({ pid }) =>
    streamsOf(pid, unlessGone(() => readdirSync(`/proc/${pid}/fd`).map(Number)).flat()),
  );
  const held = files.filter((file) => !streams.includes(file));
  const inodes = new Set(held.flatMap((file) => /^socket:\[(\d+)/.exec(file)?.[1] ?? []));
  const doubt = "the command may pass requests on to another process";
  const isNamedPipe = (file: string): boolean => unlessGone(() => statSync(file).isFIFO())[0] === true;
  if (held.some(isNamedPipe)) return `${doubt}, through a named pipe`;
  if (leadsOutside(inodes)) return `${doubt}, through a Unix socket`;
  if (![...tableOf("tcp"), ...tableOf("tcp6")].some((row) => row[3] === "01" && inodes.has(row[9] ?? "")))
    return undefined;
  for (let tries = 0; tries < QUIET_TRIES; tries++) {
    const before = segmentsSent();
    await ask();
    if (Number(before) > 0 && segmentsSent() === before) return undefined;
  }
  return `${doubt}, through TCP`;
}
