import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Command } from "commander";
import { expect, test } from "vitest";
import { packageRoot } from "../contract/locate.js";
import { assay, folderWith, MAIN } from "../testing/assay.js";

test("--version is the package's", async () => {
  const { version } = JSON.parse(readFileSync(join(packageRoot, "package.json"), "utf8"));
  expect(await assay(".", "--version")).toMatchObject({ code: 0, stdout: `${version}\n` });
});

const commands = readdirSync(join(packageRoot, "tools/cli/commands")).flatMap(
  (file) => /^(\w+)\.ts$/.exec(file)?.[1] ?? [],
);

test.each(commands)("%s --help has an example", async (name) => {
  let help = "";
  const program = new Command("assay").configureOutput({ writeOut: (text) => (help += text) });
  (await import(`./commands/${name}.ts`))[`${name}Command`](program);
  program.commands[0].outputHelp();
  expect(help).toMatch(new RegExp(`\nExamples?:\n.*assay ${name}\\b`));
});

test("--help lists every command", async () => {
  const { stdout } = await assay(".", "--help");
  expect(commands.filter((name) => !stdout.includes(`\n  ${name} `))).toEqual([]);
});

test.each([
  [["certfy"], "certify"],
  [["certify", "--modul", "a.ts"], "--module"],
])("a typo in %j gets the nearest name", async (args, name) => {
  expect(await assay(".", ...args)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(`Did you mean ${name}?`),
  });
});

const shapes = (valid: boolean) => ({ shapeCases: [{ id: "one", valid, value: 1 }] });
const workspace = {
  "schemas/a/a.json": { type: "integer" },
  "cases/a/cases.json": shapes(true),
  "schemas/b/b.json": { type: "integer" },
  "cases/b/cases.json": shapes(false),
};

test.each([
  ["ends a stream", ["sample", "schemas/a/a.json", "-n", "1000000000000"], 0],
  ["hides no failure", ["certify", "--only", "shape"], 1],
])("a closed pipe %s, in silence", async (_, args, expected) => {
  const child = spawn(process.execPath, [MAIN, ...args], { cwd: folderWith(workspace), timeout: 50_000 });
  child.stdout.destroy();
  const [stderr, [code]] = await Promise.all([child.stderr.toArray(), once(child, "exit")]);
  expect([code, stderr.join("")]).toEqual([expected, ""]);
});
