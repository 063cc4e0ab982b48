import { truncateSync } from "node:fs";
import { expect, test } from "vitest";
import { readDocument } from "./document.js";
import { folderWith } from "./testing/folder.js";

const read = (name, text) => readDocument(folderWith({ [name]: text })(name));

test.each([
  ["a.json", '{\n  "list": [1,\n    {"deep": true}]\n}', "3:14", "3:6", "3:5"],
  ["a.json", '\ufeff{\r\n  "list": [1,\r\n    {"deep": true}]\r\n}', "3:14", "3:6", "3:5"],
  ["a.yaml", "list:\r  - 1\r  - deep: true\r", "3:11", "3:5", "3:5"],
  ["a.yaml", "\ufefflist:\r\n  - 1\r\n  - deep: true\r\n", "3:11", "3:5", "3:5"],
])("%s locates a value, its key, and the nearest part of a path that is missing", (name, text, value, key, parent) => {
  const document = read(name, text);
  expect(document.value).toEqual({ list: [1, { deep: true }] });
  expect(document.locate(["list", 1, "deep"])).toBe(`${document.file}:${value}`);
  expect(document.locate(["list", 1, "deep"], "key")).toBe(`${document.file}:${key}`);
  expect(document.locate(["list", 1, "absent"])).toBe(`${document.file}:${parent}`);
});

test.each([
  ["a.json", '{"a": 1,\n}', "a.json:2:1: not valid JSON: a comma before the closing }"],
  ["a.json", '{"a": 1} // note', "a.json:1:10: not valid JSON"],
  ["a.json", "{}\n{}", "a.json:2:1: not valid JSON: a second value starts here. JSON Lines"],
  ["a.json", "", "a.json:1:1: not valid JSON: value expected"],
  ["a.json", '{"a:": "\\\\", "b": {"c": 1,\n "c": 2}}', 'a.json:2:2: the key "c" appears twice'],
  ["a.json", "[1e999]", "a.json:1:2: this number is too large"],
  ["a.json", "[".repeat(100_000), "a.json:1:257: nested deeper than the limit of 256"],
  ["a.json", Buffer.from("\ufeff{}", "utf16le"), "a.json: not UTF-8"],
  ["a.yaml", "a: 1\na: 2", 'a.yaml:2:1: the key "a" appears twice'],
  ["a.yaml", "a: [1\nb: 2", "a.yaml:2:1: not valid YAML"],
  ["a.yaml", "a: .inf", "a.yaml:1:4: JSON has no value like .inf"],
  ["a.yaml", "a: &x [*x]", "a.yaml:1:8: no anchor &x"],
  ["a.yaml", "a: 1\n---\na: 2", "a.yaml:3:1: a second document"],
  ["a.yaml", "# only a comment", "a.yaml: holds no document"],
  ["a.yaml", "[".repeat(5000) + "]".repeat(5000), "nested deeper than the limit of 256"],
])("a fault in %s names its place (%#)", (name, text, message) => {
  expect(() => read(name, text)).toThrow(message);
});

test("a file that is missing or too large is refused unread", () => {
  const at = folderWith({ "big.json": "" });
  truncateSync(at("big.json"), 2 ** 28 + 1);
  expect(() => readDocument(at("big.json"))).toThrow("larger than 256 MB");
  expect(() => readDocument(at("none.json"))).toThrow("none.json: no such file");
});

test.each(["a.json", "a.yaml"])("__proto__ in %s is a key like any other", (name) => {
  expect(Object.entries(read(name, '{"__proto__": {"a": 1}}').value)).toEqual([["__proto__", { a: 1 }]]);
});

test("YAML aliases and merges are written out, and dates and keys stay text", () => {
  const { value } = read("a.yml", "base: &b {x: 1, y: 2}\nmore: {y: 3, <<: *b}\n200: 2026-01-02\nno: no\n---\n");
  expect(value).toEqual({ base: { x: 1, y: 2 }, more: { x: 1, y: 3 }, 200: "2026-01-02", no: "no" });
});

test("aliases may be many, but may not expand without bound", () => {
  expect(read("a.yaml", `- &a [1]\n${"- *a\n".repeat(2000)}`).value).toHaveLength(2001);
  const levels = Array.from({ length: 40 }, (_, i) => `- &a${i + 1} [*a${i}, *a${i}]`);
  expect(() => read("a.yaml", ["- &a0 1", ...levels].join("\n"))).toThrow("aliases expand past the limit");
});
