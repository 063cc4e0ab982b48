import { Readable } from "node:stream";
import { afterEach, expect, test, vi } from "vitest";
import { documentsIn } from "./documents.js";
import { linesOf } from "./lines.js";
import { folderWith } from "./testing/folder.js";

afterEach(() => vi.restoreAllMocks());

async function valuesIn(input, format) {
  const found = [];
  for await (const each of documentsIn(input, format)) found.push(each instanceof Error ? each.message : each.value);
  return found;
}

/** In chunks of three bytes, which split lines and characters. */
const chunked = (bytes) =>
  Readable.from(Array.from({ length: Math.ceil(bytes.length / 3) }, (_, i) => bytes.subarray(3 * i, 3 * i + 3)));

function piped(text, format, encoding) {
  vi.spyOn(process, "stdin", "get").mockReturnValue(chunked(Buffer.from(text, encoding)));
  return valuesIn("-", format);
}

test.each([
  ['\n{"a": "Ċ😀"}\r\n\r\n12345678901234567890', [{ a: "Ċ😀" }, 12345678901234567890n]],
  ['{\n"a": 1}', [{ a: 1 }]],
  ["// note\n[1,]", [[1]]],
  ["a: 1\n---\nb: 2\n", [{ a: 1 }, { b: 2 }]],
  [" \n", []],
])("the first line of standard input shows its format, in UTF-8 or UTF-16: %j", async (text, values) => {
  expect(await piped(text)).toEqual(values);
  expect(await piped(`\ufeff${text.trim() || "null"}`, undefined, "utf16le")).toEqual(text.trim() ? values : [null]);
});

test("a format that is given overrides the first line", async () => {
  expect(await piped("[a]\nb = 1", "toml")).toEqual([{ a: { b: 1 } }]);
});

test("JSON Lines is strict, and goes on after a line that cannot be read", async () => {
  const file = folderWith({ "a.jsonl": "1\n[2,]\n3 // note\n4" })("a.jsonl");
  expect(await valuesIn(file)).toEqual([
    1,
    `${file}:2:4: not valid JSON: a comma before the closing ].`,
    `${file}:3:3: not valid JSON: a comment in strict JSON.`,
    4,
  ]);
});

test("UTF-16 that ends inside a character is refused", async () => {
  const file = folderWith({ "a.jsonl": Buffer.from("\ufeff1\n23", "utf16le").subarray(0, -1) })("a.jsonl");
  await expect(valuesIn(file)).rejects.toThrow("a.jsonl: not UTF-8 text");
});

test("a line may be as long as the limit, and no longer", async () => {
  const lines = [];
  const read = async () => {
    for await (const some of linesOf("in", chunked(Buffer.from("12345\n123456\n")), 5)) lines.push(...some.map(String));
  };
  await expect(read()).rejects.toThrow("in:2: larger than");
  expect(lines).toEqual(["12345"]);
});
