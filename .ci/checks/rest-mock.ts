import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";

const [ASSAY, DOCUMENTS] = ["dist/cli/main.js", "../shared/data/openapi"];
const out = mkdtempSync(join(tmpdir(), "assay-rest-mock-"));
process.on("exit", () => rmSync(out, { recursive: true, force: true }));

const documents = readdirSync(DOCUMENTS, { recursive: true, encoding: "utf8" }).filter((file) =>
  /new\.\w+$/.test(file),
);
assert.equal(documents.length, 4);

async function certifyAgainstMock(document: string): Promise<void> {
  const mock = spawn(process.execPath, [ASSAY, "serve", document], { stdio: ["ignore", "pipe", "inherit"] });
  process.on("exit", () => mock.kill());
  try {
    const url = /http:\S+/.exec(String(await once(mock.stdout, "data")))?.[0] ?? "";
    const args = [ASSAY, "certify", document, "--url", url, "--runs", "1", "--timeout", "60s", "--out", out];
    const { stdout } = await promisify(execFile)(process.execPath, args).catch((error) =>
      assert.fail(error.stdout + error.stderr),
    );
    assert.match(stdout, /✓ .* conforms/);
    console.log(`${document}: ${/conforms.*/.exec(stdout)}`);
  } finally {
    mock.kill();
  }
}

// Each mock waits for its client, so together they keep two cores busy.
const all = [...documents.map((file) => join(DOCUMENTS, file)), "tools/contract/openapi/conventions.yaml"];
await Promise.all(all.map(certifyAgainstMock));
