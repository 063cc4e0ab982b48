import { spawnSync } from "node:child_process";
import { resolve } from "node:path";
import { expect, test } from "vitest";
import { folderWith } from "../../io/testing/folder.js";

const SCHEMA = { $defs: { Item: { properties: { count: { type: "integer" } }, additionalProperties: false } } };

function validate(files, args, input = "") {
  const cwd = folderWith({ "s.json": SCHEMA, ...files })(".");
  const command = [resolve("dist/cli/main.js"), "validate", "s.json#Item", ...args];
  return spawnSync(process.execPath, command, { cwd, input, encoding: "utf8" });
}

test("each issue is printed with its file, line and column, in every syntax", () => {
  const files = {
    "a.json": '{\n  "count": "1"\n}',
    "b.yaml": "count: 1\n---\ncuont: 2\n",
    "c.jsonl": '\ufeff{"count":1}\r\n\r\n{"count":1.5}',
  };
  const { stdout, status } = validate(files, Object.keys(files));
  expect(stdout.split("\n")).toEqual([
    'a.json:2:12: count: expected an integer, found "1"',
    'b.yaml:3:1: cuont: unexpected key "cuont". Did you mean "count"?',
    "c.jsonl:3:10: count: expected an integer, found 1.5",
    "2 valid, 3 invalid",
    "",
  ]);
  expect(status).toBe(1);
});

test.each([
  ["JSON", '{\n"count": 1\n}', 1],
  ["YAML", "# one item\ncount: 1", 1],
  ["JSON Lines of several chunks", '{"count":1}\n'.repeat(20_000), 20_000],
])("standard input can be %s", (_, input, count) => {
  expect(validate({}, ["-"], input)).toMatchObject({ status: 0, stdout: `${count} valid, 0 invalid\n` });
});

test("what cannot be read, or holds nothing, is exit 2, and the rest is still checked", () => {
  const files = { "a.jsonl": '{"count":\n{"count":null}\n', "empty.jsonl": "" };
  const { stdout, stderr, status } = validate(files, ["a.jsonl", "empty.jsonl", "gone.json", "--json"]);
  expect(stderr).toMatch(
    /a.jsonl:1:10: not valid JSON.*\n.*empty.jsonl: holds no document.*\n.*gone.json: no such file/,
  );
  expect(JSON.parse(stdout)).toEqual({
    issues: [{ place: "a.jsonl:2:10", message: "expected an integer, found null", path: ["count"] }],
    valid: 0,
    invalid: 1,
    unreadable: 3,
  });
  expect(status).toBe(2);
});
