import fc from "fast-check";
import { expect, test } from "vitest";
import { JsonLimitError, jsonText, MAX_VALUES, parseJsonText } from "./text.js";
import { jsonEqual } from "./value.js";

test.each([
  ["9007199254740991", 9007199254740991],
  ["9007199254740992", 9007199254740992n],
  ["-9223372036854775809", -9223372036854775809n],
  ["9007199254740993.0", 9007199254740993n],
  ["9.007199254740993e15", 9007199254740993n],
  ["90071992547409930E-1", 9007199254740993n],
  ["1e21", 1e21],
  ["-1.7976931348623157e308", -Number.MAX_VALUE],
  ["9007199254740993.5", 9007199254740994],
  ["0.12345678901234567", 0.12345678901234566],
  ['"12345678901234567890"', "12345678901234567890"],
])("%s is read as %s", (text, value) => {
  expect(parseJsonText(text)).toBe(value);
  expect(parseJsonText(`{"a\\"": [1e30, ${text}, 2]}`)).toEqual({ 'a"': [1e30, value, 2] });
});

test("a large integer under __proto__ is a property like any other", () => {
  expect(Object.entries(parseJsonText('{"__proto__": 12345678901234567890}'))).toEqual([
    ["__proto__", 12345678901234567890n],
  ]);
});

test.each(["[12345678901234567890,]", "012345678901234567890", "[1] // note", "{12345678901234567890: 1}", "", "1e"])(
  "%j is not JSON",
  (text) => expect(() => parseJsonText(text)).toThrow(SyntaxError),
);

test.each(
  [
    ["[".repeat(100_000) + "]".repeat(100_000), "nested deeper than the limit of 256"],
    [`[${"0,".repeat(MAX_VALUES - 1)}0]`, "more than the limit of 5 million values"],
    ["[1e999]", "this number is too large"],
    ["9".repeat(1_000_000), "this number is too large"],
  ].map(([text, message]) => ({ text, message })),
)("text past a limit says $message", ({ text, message }) => {
  expect(() => parseJsonText(text)).toThrow(JsonLimitError);
  expect(() => parseJsonText(text)).toThrow(message);
});

test("a bigint is written as its digits, and a string that looks like its mark stays a string", () => {
  expect(jsonText({ "bigint0:1": ["bigint1:2", -12345678901234567890n] })).toBe(
    '{"bigint0:1":["bigint1:2",-12345678901234567890]}',
  );
  expect(jsonText([1n], 2)).toBe("[\n  1\n]");
});

test("a value that holds itself is refused", () => {
  const circle = [1n];
  circle.push(circle);
  expect(() => jsonText(circle)).toThrow("circular");
});

test("what is written is read back equal", () => {
  const values = fc.array(fc.oneof(fc.jsonValue(), fc.bigInt(), fc.dictionary(fc.string(), fc.bigInt())));
  fc.assert(
    fc.property(values, (value) => jsonEqual(parseJsonText(jsonText(value)), value)),
    { seed: 1, numRuns: 300 },
  );
});
