import { expect, test } from "vitest";
import { diffOf } from "../commands/diff/diff.js";
import { folderWith } from "../io/testing/folder.js";
import { terminalText } from "./text.js";

function diff(before, after) {
  const at = folderWith({ "old.json": `{"type":"integer",${before}}`, "new.json": `{"type":"integer",${after}}` });
  return diffOf(at("old.json"), at("new.json"));
}

test.each([
  ['"maximum":9223372036854775807', '"maximum":9223372036854775806', "9223372036854775807"],
  ['"minimum":-9223372036854775807', '"exclusiveMinimum":-9223372036854775807', "-9223372036854775807"],
  ['"const":1234567890123456789', '"const":1234567890123456788', "1234567890123456789"],
  ['"enum":[9007199254740992,9007199254740993]', '"enum":[9007199254740992]', "9007199254740993"],
  ['"minimum":9007199254740992,"maximum":9007199254740993', '"multipleOf":2', "9007199254740993"],
])("%s to %s breaks, as %s shows", (before, after, witness) => {
  const result = diff(before, after);
  expect(result.backward).toBe("breaking");
  expect(terminalText(result, ["backward"])).toContain(`rejected by new: ${witness}\n`);
});

test.each([
  ['"maximum":9223372036854775807', '"exclusiveMaximum":9223372036854775808'],
  ['"maximum":1e23', '"maximum":100000000000000000000000'],
  ['"const":1e23', '"enum":[100000000000000000000000]'],
])("%s and %s are the same", (before, after) => {
  expect(diff(before, after)).toMatchObject({ backward: "compatible", forward: "compatible", changes: [] });
});

test("a witness is a number that a reader of doubles also takes for one, where there is such a number", () => {
  const [{ message, rejectedByNew }] = diff('"minimum":0', '"minimum":0,"maximum":9223372036854775807').changes;
  expect(message).toContain("at most 9223372036854775807");
  expect(JSON.parse(JSON.stringify(rejectedByNew))).toBeGreaterThan(2 ** 63);
});
