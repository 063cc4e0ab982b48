import { expect, test } from "vitest";
import { resolve } from "./template.js";

const lookup = () => ({ id: 7 });
const entries = [
  [{ $from: "made.id" }, 1],
  ["other", { $from: "made.id" }],
];

test("$entries makes a map, and is plain data where no key is a form", () => {
  expect(resolve({ $entries: entries }, lookup)).toEqual({ 7: 1, other: 7 });
  expect(resolve({ $entries: [["a", 1]] }, lookup)).toEqual({ $entries: [["a", 1]] });
});

test.each([
  [{ $entries: entries, more: 1 }, '"more" cannot stand beside $entries'],
  [{ $entries: [[{ $from: "made" }, 1]] }, "a key must be a string or a number"],
])("a mistake in $entries is refused: %j", (form, message) => {
  expect(() => resolve(form, lookup)).toThrow(message);
});
