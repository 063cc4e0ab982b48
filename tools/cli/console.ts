import type { Certificate } from "../../generated/assay/index.js";
import { jsonText } from "../json/text.js";
import type { Progress, RunOptions } from "../run/options.js";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
/** Under npm, one Ctrl-C arrives twice: from the terminal, and passed on. By this time an orderly end is overdue. */
const REPEAT_MS = 2000;
const CLEAR_LINE = "\r\x1b[K";

function showProgress({ stage, done, calls, failures }: Progress): void {
  const found = failures > 0 ? ` · ${failures} failing` : "";
  const line = `${stage} ${Math.floor(done * 100)}% · ${calls.toLocaleString("en")} calls${found}`;
  process.stderr.write(CLEAR_LINE + line.slice(0, (process.stderr.columns || 80) - 1));
}

/** Runs with a progress line on a terminal. Ctrl-C ends the run in good order, and a later one at once. */
export async function attended<Result>(
  run: (options: Pick<RunOptions, "signal" | "onProgress">) => Promise<Result>,
): Promise<Result> {
  const interruption = new AbortController();
  let firstAt: number | undefined;
  function interrupt(): void {
    if (performance.now() - (firstAt ??= performance.now()) > REPEAT_MS) process.exit(2);
    interruption.abort();
  }
  const { isTTY } = process.stderr;
  for (const signal of SIGNALS) process.on(signal, interrupt);
  try {
    return await run({ signal: interruption.signal, onProgress: isTTY ? showProgress : undefined });
  } finally {
    // Without a listener, a repeat that is still on its way would end the process before it has printed.
    if (firstAt === undefined) for (const signal of SIGNALS) process.off(signal, interrupt);
    // Work that was cut off may still hold a thread or a socket, which must not keep an interrupted run alive.
    else setTimeout(() => process.exit(), REPEAT_MS).unref();
    if (isTTY) process.stderr.write(CLEAR_LINE);
  }
}

/** Prints a certificate and sets the exit code, keeping that of an earlier one which was worse. */
export async function printCertificate(
  certificate: Certificate,
  { json, out }: { json?: boolean; out?: string },
): Promise<void> {
  const [{ terminalText }, { certificatePath }, { exitCodeOf }] = await Promise.all([
    import("../report/terminal.js"),
    import("../commands/output/folder.js"),
    import("../certificate/verdict.js"),
  ]);
  if (json) console.log(jsonText(certificate, 2));
  else {
    console.log(terminalText(certificate, process.stdout.isTTY && process.stdout.hasColors()));
    if (out !== undefined) {
      console.log(`  certificate: ${certificatePath(certificate, out)}`);
      console.log(`  report:      ${certificatePath(certificate, out, "html")}`);
    }
  }
  process.exitCode = Math.max(Number(process.exitCode ?? 0), exitCodeOf(certificate));
}
