import { expect, test } from "vitest";
import { parseJsonText } from "../../json/text.js";
import { compileSchema } from "./compile.js";

const MANY = Array.from({ length: 20 }, (_, i) => i).join();

test.each([
  ['{"const": 1234567890123456789}', "1234567890123456789.0", "1234567890123456700"],
  [
    '{"const": {"__proto__": [1234567890123456789]}}',
    '{"__proto__": [1234567890123456789]}',
    '{"__proto__": [1234567890123456788]}',
  ],
  [`{"enum": [${MANY}, 1e23]}`, "100000000000000000000000", "99999999999999991611392"],
  ['{"type": "integer", "maximum": 9223372036854775807}', "9223372036854775807", "9223372036854775808"],
  ['{"minimum": -9223372036854775808}', "-9223372036854775808", "-9223372036854775809"],
  ['{"exclusiveMaximum": 100000000000000000000000}', "99999999999999999999999", "1e23"],
  ['{"type": "number", "exclusiveMinimum": 1e23}', "100000000000000000000001", "100000000000000000000000"],
  ['{"maximum": 5}', "-9007199254740993", "9007199254740993"],
  ['{"multipleOf": 2}', "9007199254740994", "9007199254740993"],
  ['{"multipleOf": 1.5}', "9007199254740993", "9007199254740994"],
  ['{"multipleOf": 9007199254740993}', "18014398509481986", "18014398509481984"],
  ['{"uniqueItems": true}', "[9007199254740992, 9007199254740993]", "[1e21, 1000000000000000000000]"],
  [
    '{"uniqueItems": true}',
    `[${MANY}, [9007199254740992], [9007199254740993]]`,
    `[${MANY}, [1e21], [1000000000000000000000]]`,
  ],
  [
    '{"oneOf": [{"properties": {"tag": {"const": 9007199254740992}}}, {"properties": {"tag": {"const": 9007199254740993}}}]}',
    '{"tag": 9007199254740993}',
    '{"tag": 9007199254740994}',
  ],
])("%s takes %s and not %s", (schema, valid, invalid) => {
  const { is, validate } = compileSchema(parseJsonText(schema));
  expect(is(parseJsonText(valid))).toBe(true);
  expect(validate(parseJsonText(invalid)).issues[0].message).toMatch(/^expected (?!plain JSON)/);
});

test("a small bigint is the integer that it equals", () => {
  expect(compileSchema({ type: "integer", enum: [1, 5], maximum: 5, multipleOf: 2.5 }).is(5n)).toBe(true);
  expect(compileSchema({ uniqueItems: true }).is([5, 5n])).toBe(false);
});

test("a number that JSON.parse has rounded is judged as it now is, and the message says why", () => {
  const { issues } = compileSchema({ const: 1234567890123456789n }).validate(JSON.parse("1234567890123456789"));
  expect(issues[0].message).toBe(
    "expected 1234567890123456789, found 1234567890123456800 (past 2^53 only a bigint is exact)",
  );
});
