import { expect, test } from "vitest";
import { suggest } from "./suggest.js";

test.each([
  ["raed", ["read", "real", "add"], ' Did you mean "read"?'],
  ["ACQUIRE", ["acquire"], ' Did you mean "acquire"?'],
  ["x", ["a", "b"], " Known: a, b."],
  ["release", [..."abcdefghijklm"], " Known: a, b, c, d, e, f, g, h, i, j, k, l, …"],
  ["read", [], ""],
])("%s among %j", (typed, known, sentence) => expect(suggest(typed, known)).toBe(sentence));
