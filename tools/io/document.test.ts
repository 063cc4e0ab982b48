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
  ["a.yaml", "# schema\n\ufefflist:\n- 1\n- deep: true", "4:9", "4:3", "4:3"],
  ["a.jsonc", '/* é€ */ {\n  "list": [1, // ]\n    {"deep": true,},],}', "3:14", "3:6", "3:5"],
  ["a.json", Buffer.from('\ufeff{\r\n"list": [1,\r\n{"deep": true}]}', "utf16le"), "3:10", "3:2", "3:1"],
  ["a.yaml", Buffer.from("\ufefflist:\n- 1\n- 'deep': true", "utf16le").swap16(), "3:11", "3:3", "3:3"],
  ["a.yaml", "list: [ # ]\n  1,\n  { deep: true\n} # }\n]", "3:11", "3:5", "3:3"],
  ["a.toml", "list = [\r\n  1,\r\n  { deep = true },\r\n]", "3:12", "3:5", "3:3"],
])("%s locates a value, its key, and the nearest part of a path that is missing", (name, text, value, key, parent) => {
  const document = read(name, text);
  expect(document.value).toEqual({ list: [1, { deep: true }] });
  expect(document.locate(["list", 1, "deep"])).toBe(`${document.file}:${value}`);
  expect(document.locate(["list", 1, "deep"], "key")).toBe(`${document.file}:${key}`);
  expect(document.locate(["list", 1, "absent"])).toBe(`${document.file}:${parent}`);
});

test.each([
  ["a.json", '// note\n{"a": 1,,}', "a.json:2:9: not valid JSON"],
  ["a.json", "[,]", "a.json:1:2: not valid JSON"],
  ["a.json", "{} /* cut off", "a.json:1:4: not valid JSON"],
  ["a.jsonc", '{"a": 1, // one\n "a": 2}', 'a.jsonc:2:2: the key "a" appears twice'],
  ["a.json", "{}\n{}", "a.json:2:1: not valid JSON: a second value starts here. JSON Lines"],
  ["a.json", "", "a.json:1:1: not valid JSON: value expected"],
  ["a.json", '{"a:": "\\\\", "b": {"c": 1,\n "c": 2}}', 'a.json:2:2: the key "c" appears twice'],
  ["a.json", "[1e999]", "a.json:1:2: this number is too large"],
  ["a.json", "[".repeat(100_000), "a.json:1:257: nested deeper than the limit of 256"],
  ["a.json", Buffer.from("{}", "utf16le"), "a.json:1:2: not UTF-8"],
  ["a.yaml", Buffer.from("a: 1\nb: café", "latin1"), "a.yaml:2:7: not UTF-8"],
  ["a.yaml", "a: !!int 1.5", 'a.yaml:1:10: "1.5" is not a !!int'],
  ["a.yaml", "? [a]\n: 1", "a.yaml:1:3: a key must be text"],
  ["a.yaml", "a:\n  <<: [1]", "a.yaml:2:3: << merges only mappings"],
  ["a.yaml", "a: [\n1,\n]", "a.yaml:2:1: not valid YAML"],
  ["a.yaml", "a:\u00a01\nb: 2", "not valid YAML: a no-break space"],
  ["a.yaml", "```yaml\na: 1\n```", "a.yaml:1:1: not valid YAML: a Markdown fence"],
  ["a.toml", "a =\u00a01", "a.toml:1:4: not valid TOML: a no-break space"],
  ["a.toml", "a = 1\na = 2", "a.toml:2:1: not valid TOML"],
  ["a.toml", "[a]\nb = ", "not valid TOML"],
  ["a.toml", "a = [1, nan]", "a.toml:1:9: JSON has no value like nan"],
  ["a.toml", `a = ${"[".repeat(50_000)}${"]".repeat(50_000)}`, "nested deeper than the limit of 256"],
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
  truncateSync(at("big.json"), 2 ** 26 + 1);
  expect(() => readDocument(at("big.json"))).toThrow("larger than 64 MB");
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

test("aliases may not repeat a long text without bound", () => {
  expect(() => read("a.yaml", `- &a ${"x".repeat(100_000)}\n${"- *a\n".repeat(2000)}`)).toThrow("aliases expand past");
});

test("a place inside an alias is in its anchor", () => {
  expect(read("a.yaml", "a: &x\n  b:\n  c: |\n    t\nd: *x").locate(["d", "c"])).toMatch(/:3:6$/);
});

test("comments and trailing commas get one warning in .json, and none in .jsonc", () => {
  const text = '{"url": "http://a/*b*/,]",\n  "paths": ["src/**/*",], // 1e999 "\n}';
  expect(read("tsconfig.json", text)).toMatchObject({
    value: { url: "http://a/*b*/,]", paths: ["src/**/*"] },
    warnings: [expect.stringMatching(/tsconfig.json:2:23: .* a trailing comma/)],
  });
  expect(read("a.jsonc", text).warnings).toBeUndefined();
  expect(read("a.json", "{}").warnings).toBeUndefined();
});

test.each([
  ["!Ref Bucket", "Bucket"],
  ["!If [Big, !GetAtt a.b, {n: 1}]", ["Big", "a.b", { n: 1 }]],
  ["!custom 5", 5],
  ["!custom '5'", "5"],
  ["!!omap [a: 1, b: 2]", [{ a: 1 }, { b: 2 }]],
  ["!!pairs [a: 1, a: 2]", [{ a: 1 }, { a: 2 }]],
  ["!!set {a, b}", { a: null, b: null }],
  ["!!binary 1234", "1234"],
  ["!!timestamp 2026-01-02 03:04:05", "2026-01-02 03:04:05"],
  ["!!str 5", "5"],
  ["! 5", "5"],
  ["!<tag:yaml.org,2002:str> true", "true"],
  ["!!int '5'", 5],
  ["[~, Null, TRUE, yes, 010, 0o10, 0x1F, .5, 1e3, 1_000]", [null, null, true, "yes", 10, 8, 31, 0.5, 1000, "1_000"]],
])("YAML's %s is its plain value", (text, value) => {
  expect(read("a.yaml", `key: ${text}`).value).toEqual({ key: value });
});

test.each([
  ["a.json", '{"ids": [9223372036854775807, -9007199254740993, 9007199254740993.0, 7]}'],
  ["a.yaml", "ids: [0x7fffffffffffffff, -9007199254740993, +9007199254740993.0, 7]"],
  ["a.toml", "ids = [0x7fff_ffff_ffff_ffff, -9_007_199_254_740_993, 9007199254740993.0, 7]"],
])("integers past 2^53 in %s are exact", (name, text) => {
  expect(read(name, text).value).toEqual({ ids: [2n ** 63n - 1n, -(2n ** 53n) - 1n, 2n ** 53n + 1n, 7] });
});

test("TOML tables are gathered from the whole file, and times stay text", () => {
  const lines = ["[tool.a]", "on = false", "[[bin]]", "x.y = 0", "[[bin]]", "[bin.__proto__]", "none = []", "[tool]"];
  const document = read(
    "pyproject.toml",
    [...lines, "at = 2026-01-02 03:04:05.123456Z", "day = 2026-01-02"].join("\n"),
  );
  expect(JSON.stringify(document.value)).toBe(
    '{"tool":{"a":{"on":false},"at":"2026-01-02T03:04:05.123456Z","day":"2026-01-02"},"bin":[{"x":{"y":0}},{"__proto__":{"none":[]}}]}',
  );
  expect(document.locate(["bin", 0, "x", "y"])).toMatch(/:4:7$/);
  expect(document.locate(["bin", 1, "absent"])).toMatch(/:5:1$/);
});

test.each([
  ["a.json", (depth) => "[".repeat(depth) + "1" + "]".repeat(depth)],
  ["a.yaml", (depth) => "[".repeat(depth) + "1" + "]".repeat(depth)],
  ["a.yaml", (depth) => "- ".repeat(depth) + "1"],
  ["a.yaml", (depth) => `- &a ${"[".repeat(200)}${"]".repeat(200)}\n${"- ".repeat(depth - 200)}*a`],
  ["a.toml", (depth) => `${"a.".repeat(depth - 1)}a = 1`],
])("%s may nest 256 deep, and no more (%#)", (name, nested) => {
  expect(JSON.stringify(read(name, nested(256)).value)).toMatch(/[\]}]{256}$/);
  expect(() => read(name, nested(257))).toThrow("nested deeper than the limit of 256");
});

test("members of a very long list are found in any order", () => {
  const document = read("a.json", `[${"\n0,".repeat(120_000)}0]`);
  for (const index of [110_000, 5, 119_999, 0]) expect(document.locate([index])).toMatch(`:${index + 2}:1`);
});
