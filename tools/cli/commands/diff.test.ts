import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { assay, folderWith } from "../../testing/assay.js";

const FILES = { "old.yaml": "enum: [a]", "new.yaml": "enum: [a, '`<b>`']" };

test("a forward break fails only when that direction is required", async () => {
  const folder = folderWith(FILES);
  const lenient = await assay(folder, "diff", "old.yaml", "new.yaml", "--json");
  expect([lenient.code, JSON.parse(lenient.stdout)]).toMatchObject([
    0,
    { backward: "compatible", forward: "breaking", changes: [{ path: "#/enum", rejectedByOld: "`<b>`" }] },
  ]);
  const strict = await assay(folder, "diff", "old.yaml", "new.yaml", "--require", "both", "--markdown");
  expect(strict.code).toBe(1);
  expect(strict.stdout).toContain('  - Rejected by old: `` "`<b>`" ``\n');
});

test("an unknown in a required direction is exit 2", async () => {
  const folder = folderWith({ "old.json": { pattern: "^(a+)\\1$" }, "new.json": { pattern: "^(aa)+$" } });
  const { code, stdout } = await assay(folder, "diff", "old.json", "new.json");
  expect([code, stdout]).toEqual([
    2,
    expect.stringContaining("new.json:2:14 · backward and forward unknown: the pattern"),
  ]);
});

test("a schema that cannot be read is refused with its position", async () => {
  const folder = folderWith({ ...FILES, "new.yaml": "type: strng" });
  expect(await assay(folder, "diff", "old.yaml", "new.yaml")).toEqual({
    code: 2,
    stdout: "",
    stderr: 'assay: new.yaml:1:7 (#/type): unknown type "strng". Did you mean "string"?\n',
  });
});

test("--against reads a schema, and what it refers to, as they were at a commit", async () => {
  const folder = folderWith({ "order.yaml": "items: { $ref: size.yaml }", "size.yaml": "enum: [1, 2]" });
  const git = (...args) => execFileSync("git", args, { cwd: folder, stdio: "pipe" });
  git("init");
  git("add", ".");
  const tree = String(git("write-tree")).trim();
  writeFileSync(join(folder, "size.yaml"), "enum: [1]");
  const { code, stdout } = await assay(folder, "diff", "order.yaml", "--against", tree);
  expect(code).toBe(1);
  expect(stdout).toContain(
    "✗ `size` may no longer be `2`.\n    size.yaml:1:7 · breaks backward\n    rejected by new: [2]",
  );
});
