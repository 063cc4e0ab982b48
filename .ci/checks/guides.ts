// Each page runs in a new project that has the package and nothing else. Its blocks are one bash script:
//   ```sh                 runs. A line that ends in `# exit N` must exit with N.
//   ```LANG title="F"     is written to the file F.
//   ```text output        has lines that the last `sh` block must have printed. Numbers and `…` are wildcards.
import assert from "node:assert/strict";
import { execFile, execFileSync } from "node:child_process";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import { promisify } from "node:util";
import { shellWord } from "../../tools/io/shell.js";

interface Block {
  info: string;
  text: string;
  file?: string;
}

const MARK = "-- next block --";
// The package is installed once, for all pages. A page must still name its tarball, since no registry has it.
const PREAMBLE = `set -euo pipefail
exec 2>&1
npm() { if [[ "$*" == install*assay-contracts* ]]; then test -f "$3"; else command npm "$@"; fi; }`;
const env = {
  ...process.env,
  NO_COLOR: "1",
  npm_config_yes: "false",
  npm_config_audit: "false",
  npm_config_prefer_offline: "true",
};

function blocksOf(page: string): Block[] {
  return [...readFileSync(page, "utf8").matchAll(/^```(.*)\n([^]*?)^```$/gm)].map(([, info = "", text = ""]) => ({
    info,
    text,
    file: /title="(.+)"/.exec(info)?.[1],
  }));
}

function scriptOf({ info, text, file }: Block): string {
  if (file) return `mkdir -p ${shellWord(dirname(file))}; printf %s ${shellWord(text)} >${shellWord(file)}`;
  if (info !== "sh") return "";
  const asserted = text.replace(/^(.*\S) +# exit (\d+)$/gm, 'code=0; $1 || code=$$?; test "$$code" = $2');
  return `echo ${shellWord(MARK)}\n${asserted}`;
}

function patternOf(line: string): RegExp {
  const literal = line.trim().replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  return new RegExp(
    literal
      .replace(/\d[\d,]*/g, "[\\d,]+")
      .replace(/ +/g, " +")
      .replaceAll("…", ".*"),
  );
}

async function check(page: string, scratch: string): Promise<void> {
  const blocks = blocksOf(page);
  assert.ok(
    blocks.some(({ info }) => info === "sh"),
    `${page} has no command to run.`,
  );
  const cwd = join(scratch, basename(page, ".md"));
  mkdirSync(cwd);
  writeFileSync(join(cwd, "package.json"), '{ "name": "my-project", "version": "1.0.0" }\n');
  for (const name of readdirSync(join(scratch, "installed")))
    if (!name.startsWith("package")) symlinkSync(join(scratch, "installed", name), join(cwd, name));
  const script = [PREAMBLE, ...blocks.map(scriptOf)].join("\n");
  const { stdout } = await promisify(execFile)("bash", ["-c", script], { cwd, env }).catch(
    (error: { stdout: string }) =>
      assert.fail(`A command of ${page} failed, in the block that printed:\n${error.stdout.split(MARK).at(-1)}`),
  );
  const outputs = stdout.split(MARK);
  let ran = 0;
  for (const { info, text, file } of blocks) {
    if (info === "sh") ran++;
    for (const line of info === "text output" ? text.split("\n") : [])
      assert.ok(patternOf(line).test(outputs[ran] ?? ""), `${page} shows\n${line}\nbut the output is${outputs[ran]}`);
    const example = join("examples", basename(page, ".md"));
    if (file && existsSync(example))
      assert.equal(text, readFileSync(join(example, file), "utf8"), `${page}: ${file} is not as in ${example}.`);
  }
  console.log(`${page}: ${ran} blocks ran`);
}

const named = process.argv.slice(2);
const all = readdirSync("docs").filter((name) => /^(guide-.*|tutorial)\.md$/.test(name));
const pages = named.length > 0 ? named : all.map((name) => join("docs", name)).reverse();
const scratch = mkdtempSync(join(tmpdir(), "assay-guides-"));
try {
  const cwd = join(scratch, "installed");
  mkdirSync(cwd);
  writeFileSync(join(cwd, "package.json"), "{}");
  const tarball = execFileSync("npm", ["pack", "--silent", "--ignore-scripts", "--pack-destination", cwd], {
    encoding: "utf8",
  });
  execFileSync("npm", ["install", "--silent", `./${tarball.trim().split("\n").at(-1)}`], { cwd, env });
  async function work(): Promise<void> {
    for (let page = pages.shift(); page; page = pages.shift()) {
      await check(page, scratch).catch((error: Error) => {
        console.error(error.message);
        process.exitCode = 1;
      });
    }
  }
  await Promise.all([work(), work()]);
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
