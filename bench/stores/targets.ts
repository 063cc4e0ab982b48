// Runs `assay certify action-proposals` on the example stores, as they are or with a fault patched into a copy.
import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdtempSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import type { Certificate } from "../../generated/assay/index.js";
import { ASSAY, scratch } from "../process.js";

export const MEMORY = ["--module", "examples/proposals-memory/store.ts"];
export const SQLITE_FOLDER = "examples/proposals-sqlite";
export const POSTGRES_FOLDER = "examples/proposals-postgres";

export function certify(flags: string[], { env = {}, out = scratch } = {}): Certificate {
  const args = [ASSAY, "certify", "action-proposals", ...flags, "--out", out, "--json"];
  const options = { env: { ...process.env, ...env }, encoding: "utf8", maxBuffer: 2 ** 28 } as const;
  const { stdout, stderr } = spawnSync(process.execPath, args, options);
  const certificate = JSON.parse(stdout || "{}") as Certificate;
  assert(certificate.verdict, stdout + stderr);
  return certificate;
}

/** What keeps a certificate from showing conformance in every layer that applies. */
export function shortfalls(certificate: Certificate, { durable = false } = {}): string[] {
  const failures = certificate.results
    .filter(({ status }) => status === "fail")
    .map(({ layer, id, failure }) => `${layer} ${id}: ${JSON.stringify(failure, null, 1)}`);
  const idle = ["sequence", "property", "concurrency", ...(durable ? ["crash"] : [])]
    .filter((layer) => !certificate.results.some((result) => result.layer === layer && result.status === "pass"))
    .map((layer) => `Nothing passed in the ${layer} layer.`);
  const proven = certificate.verdict === "conforms" && certificate.runtimeEnforcementProven;
  return [...failures, ...idle, ...(proven ? [] : [`${certificate.verdict} ${certificate.reasons.join(" ")}`])];
}

/** A temporary copy of an example, with pieces of its text replaced. */
export function patchedCopy(example: string, edits: { file: string; from: string; to: string }[]): string {
  const folder = mkdtempSync(join(scratch, "patched-"));
  cpSync(example, folder, { recursive: true, filter: (path) => basename(path) !== "node_modules" });
  symlinkSync(resolve(example, "node_modules"), join(folder, "node_modules"));
  for (const { file, from, to } of edits) {
    const parts = readFileSync(join(folder, file), "utf8").split(from);
    assert.equal(parts.length, 2, `${example}/${file} must hold this once: ${from}`);
    writeFileSync(join(folder, file), parts.join(to));
  }
  return folder;
}

export function sqlite(folder = SQLITE_FOLDER): string[] {
  // Each crash starts Python again, and a version manager's shim would double the cost of that.
  const python = execFileSync("python3", ["-c", "import sys; print(sys.executable)"], { encoding: "utf8" }).trim();
  const quoted = [python, join(folder, "adapter.py")].map((path) => `'${path.replaceAll("'", "'\\''")}'`);
  return ["--cmd", quoted.join(" ")];
}

/** Serves the store in this folder on a new PostgreSQL server, for as long as `use` takes. */
export async function withPostgres(folder: string, use: (target: string[]) => void): Promise<void> {
  const command = ["with-postgres.sh", process.execPath, "--import", "tsx", "server.ts", "0"];
  const server = spawn("bash", command, { cwd: folder, stdio: ["ignore", "pipe", "inherit"] });
  const ended = once(server, "exit");
  try {
    const { value: url } = await createInterface(server.stdout)[Symbol.asyncIterator]().next();
    assert(url, `The server did not start. Has \`npm ci\` run in ${POSTGRES_FOLDER}?`);
    use(["--url", url]);
  } finally {
    server.kill();
    await ended;
  }
}
