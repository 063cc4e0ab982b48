import { expect, test } from "vitest";
import { compileSchema } from "../compile.js";

const IRIS = {
  valid: ["http://é.example/😀?\ue000#ü", "urn:x?\u{10fffd}", `data:,${"é".repeat(500_000)}`],
  invalid: [
    "\u0000",
    "\u007f",
    "\u0080",
    "\u009f",
    "\u202e",
    "\ufdd0",
    "\uffff",
    "\u{1fffe}",
    "\u{e0001}",
    "\ud83d",
    "\ude00",
    "\ue000",
    "?a#\u{f0000}",
  ].map((end) => `http://example.com/${end}`),
};

test.each(
  Object.entries({
    iri: IRIS,
    "iri-reference": IRIS,
    "relative-json-pointer": {
      valid: ["0", "0+1/a", "2-10", "0-1#", "1/a~1b/"],
      invalid: ["", "+1/a", "0+/a", "0+01", "01/a", "0##", "0/~2", "0+1+1"],
    },
    regex: {
      valid: ["(?<a>x)(?<b>y)\\k<a>", "(?<=a)(?<=a)(?<!b)(?:c)", "[(?i:]\\(?i", "\\\\[\\](?i]", "\\p{Script=Garay}"],
      invalid: ["(?i:a)", "\\\\(?-i:a)", "(?<a>x)|(?<a>y)", "(?P<a>x)", "\\p{Nonsense}", "[a"],
    },
  }),
)("%s follows its grammar, whatever the engine", (format, { valid, invalid }) => {
  const { is } = compileSchema({ format });
  expect(valid.filter((text) => !is(text))).toEqual([]);
  expect(invalid.filter((text) => is(text))).toEqual([]);
});
