import { relative } from "node:path";
import { expect, test } from "vitest";
import { folderWith } from "../io/testing/folder.js";
import { caseFilesIn } from "./folder.js";

function namesFound(files) {
  const folder = folderWith(files)("");
  return caseFilesIn(folder).map((path) => relative(folder, path).replaceAll("\\", "/"));
}

test("every document below the folder is a case file", () => {
  const names = ["a.jsonc", "b.test.json", "c.YML", "d.json/e.yaml", "f.toml"];
  expect(namesFound(Object.fromEntries(names.map((name) => [name, ""])))).toEqual(names);
});

test("prose, hidden files, tests and other data are left alone", () => {
  const cases = "sequences: []";
  expect(namesFound({ "README.md": cases, ".a.yaml.swp": cases, "a.test.ts": cases, "ids.csv": "1,2" })).toEqual([]);
});

test.each([
  ["a.json5", "{ shapeCases: [] }"],
  ["a.json.txt", Buffer.from('\ufeff{"sequences": []}', "utf16le")],
  ["more/a", "stateCases:\n"],
  ["a.ts", "export const sequences = [];"],
])("cases in %s stop the run", (name, text) => {
  expect(() => namesFound({ [name]: text })).toThrow(/seems to hold cases.*Rename it/);
});
