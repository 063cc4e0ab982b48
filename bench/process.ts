import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

export const ASSAY = resolve("dist/cli/main.js");

export const scratch = mkdtempSync(join(tmpdir(), "assay-bench-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

export interface Measured {
  ms: number;
  peakMb: number;
  stdout: string;
}

/** Runs Node from start to exit. A status other than 0 ends the benchmark. */
export function measure(args: string[], cwd = "."): Measured {
  const peakFile = join(scratch, "peak");
  const report = `import { writeFileSync } from "node:fs";
    process.on("exit", () => writeFileSync(${JSON.stringify(peakFile)}, String(process.resourceUsage().maxRSS)));`;
  const started = performance.now();
  const { status, stdout, stderr } = spawnSync(
    process.execPath,
    ["--import", `data:text/javascript,${encodeURIComponent(report)}`, ...args],
    { cwd, encoding: "utf8", maxBuffer: 2 ** 30 },
  );
  const ms = performance.now() - started;
  if (status !== 0) throw new Error(`node ${args.join(" ")} exited with ${status}\n${stdout.slice(-2000)}${stderr}`);
  return { ms, peakMb: Number(readFileSync(peakFile, "utf8")) / 1024, stdout };
}

/** The quickest of several rounds for each contender, taken by turns so that a busy moment hits all alike. */
export function bestOf<Name extends string>(
  rounds: number,
  contenders: Record<Name, () => Measured>,
): Record<Name, Measured> {
  const best = {} as Record<Name, Measured>;
  for (let round = 0; round < rounds; round++) {
    for (const name in contenders) {
      const measured = contenders[name]();
      if (!best[name] || measured.ms < best[name].ms) best[name] = measured;
    }
  }
  return best;
}
