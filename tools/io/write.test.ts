import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { folderWith } from "./testing/folder.js";
import { writeFiles } from "./write.js";

test("files are replaced, and their folders made", () => {
  const at = folderWith({ a: "old" });
  writeFiles([
    [at("a"), "new"],
    [at("b/c"), "made"],
  ]);
  expect([readFileSync(at("a"), "utf8"), readFileSync(at("b/c"), "utf8")]).toEqual(["new", "made"]);
});

test.each(["file/b", "folder"])("when %s cannot be written, nothing changes and nothing is left behind", (name) => {
  const at = folderWith({ a: "old", file: "", "folder/c": "" });
  expect(() =>
    writeFiles([
      [at("a"), "new"],
      [at(name), ""],
    ]),
  ).toThrow("Cannot write");
  expect(readFileSync(at("a"), "utf8")).toBe("old");
  expect(readdirSync(at("")).sort()).toEqual(["a", "file", "folder"]);
});
