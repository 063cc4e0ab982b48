import { execFileSync } from "node:child_process";
import { rmSync, symlinkSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { folderWith } from "../../io/testing/folder.js";
import { diffOf } from "./diff.js";

const [WIDE, NARROW] = [{ enum: [1, 2] }, { enum: [1] }];
const IDENTITY = ["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgSign=false"];

function commit(folder) {
  for (const args of [["init"], ["add", "-A"], ["commit", "-m", "Release"]])
    execFileSync("git", [...IDENTITY, ...args], { cwd: folder, stdio: "pipe" });
}

/** Commits the folder `repo` with the links, and then narrows one file. */
function released(files, linksOf, narrowed) {
  const at = folderWith({ "repo/schemas/other.json": { type: "string" }, ...files });
  for (const [link, target] of Object.entries(linksOf(at))) symlinkSync(target, at(link));
  commit(at("repo"));
  if (narrowed) writeFileSync(at(narrowed), JSON.stringify(NARROW));
  return { at, diff: (path) => diffOf(at(path), at(path), { against: "HEAD" }) };
}

test.each([
  ["an absolute link", "repo/lib/size.json", (at) => ({ "repo/schemas/size.json": at("repo/lib/size.json") })],
  ["a relative link", "repo/lib/size.json", () => ({ "repo/schemas/size.json": "../lib/size.json" })],
  ["a link to a file of any name", "repo/lib/size", () => ({ "repo/schemas/size.json": "../lib/size" })],
  ["a link out and back in", "repo/lib/size.json", () => ({ "repo/schemas/size.json": "../../repo/lib/size.json" })],
  [
    "a link through a link to a folder",
    "repo/lib/size.json",
    (at) => ({ "repo/current": at("repo/lib"), "repo/schemas/size.json": "../current/size.json" }),
  ],
  [
    "a link by another name of the repository",
    "repo/lib/size.json",
    (at) => ({ alias: at("repo"), "repo/schemas/size.json": at("alias/lib/size.json") }),
  ],
])("a change behind %s is seen", (_, file, linksOf) => {
  const { diff } = released({ [file]: WIDE }, linksOf, file);
  expect(diff("repo/schemas/size.json").changes).toMatchObject([{ breaks: ["backward"], rejectedByNew: 2 }]);
  expect(diff("repo/schemas").backward).toBe("breaking");
});

test("a link to a folder is followed to where it led then", () => {
  const files = { "repo/v1/size.json": WIDE, "repo/deep/v2/size.json": NARROW };
  const { at, diff } = released(files, () => ({ "repo/current": "v1" }));
  rmSync(at("repo/current"));
  symlinkSync("deep/v2", at("repo/current"));
  expect([diff("repo/current").backward, diff("repo/current/size.json").backward]).toEqual(["breaking", "breaking"]);
});

test.each(["repo/schemas", "repo/schemas/user.json"])("a link out of the repository is refused by name: %s", (path) => {
  const files = { "outside/size.json": WIDE, "repo/schemas/user.json": { $ref: "shared/size.json" } };
  const { diff } = released(files, (at) => ({ "repo/schemas/shared": at("outside") }), "outside/size.json");
  expect(() => diff(path)).toThrow(/schemas.shared is a link to .*outside the repository/);
  expect(diff("repo/schemas/other.json").changes).toEqual([]);
});

test.each(["repo/size.json", "outside/size.json"])("an absolute $ref to today's %s is refused", (file) => {
  const { at, diff } = released({ [file]: WIDE }, () => ({}));
  writeFileSync(at("repo/user.json"), JSON.stringify({ $ref: pathToFileURL(at(file)).href }));
  commit(at("repo"));
  expect(() => diff("repo/user.json")).toThrow("leads out of the commit");
});

test("a folder that stands for a URL is read as it was", () => {
  const files = { "repo/lib/size.json": WIDE, "repo/user.json": { $ref: "https://example.com/size.json" } };
  const { at } = released(files, () => ({}), "repo/lib/size.json");
  const options = { against: "HEAD", map: { "https://example.com/": at("repo/lib") } };
  expect(diffOf(at("repo/user.json"), at("repo/user.json"), options).backward).toBe("breaking");
});

test("a mapped folder outside the repository serves both versions", () => {
  const files = { "vendor/size.json": WIDE, "repo/user.json": { $ref: "https://example.com/size.json" } };
  const { at } = released(files, () => ({}), "repo/user.json");
  const options = { against: "HEAD", map: { "https://example.com/": at("vendor") } };
  expect(diffOf(at("repo/user.json"), at("repo/user.json"), options).backward).toBe("breaking");
});

test("a submodule is read at the commit that was recorded", () => {
  const at = folderWith({ "schemas/shared/size.json": WIDE, "schemas/other.json": { type: "string" } });
  commit(at("schemas/shared"));
  commit(at("."));
  writeFileSync(at("schemas/shared/size.json"), JSON.stringify(NARROW));
  expect(diffOf(at("schemas"), at("schemas"), { against: "HEAD" }).backward).toBe("breaking");
});
