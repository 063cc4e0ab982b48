import { expect, test } from "vitest";
import { sample } from "../api.js";
import { folderWith } from "../io/testing/folder.js";

const samples = (text, options = {}) =>
  sample(folderWith({ "schema.json": text })("schema.json"), { count: 60, seed: 1, ...options });

test("samples of an int64 stay within its bounds, and reach both", async () => {
  const values = await samples('{"type":"integer","minimum":-9223372036854775808,"maximum":9223372036854775807}');
  expect(values.filter((value) => !Number.isSafeInteger(value)).sort()).toEqual([-(2n ** 63n), 2n ** 63n - 1n]);
});

test.each([
  ['{"const":1234567890123456789}', [1234567890123456789n]],
  ['{"enum":[9007199254740993,9007199254740995],"not":{"const":9007199254740995}}', [9007199254740993n]],
  ['{"type":"integer","exclusiveMinimum":9007199254740991,"maximum":9007199254740993}', [2n ** 53n, 2n ** 53n + 1n]],
  ['{"type":"number","minimum":-9007199254740995,"exclusiveMaximum":-9007199254740994}', [-9007199254740995n]],
  [
    '{"type":"integer","minimum":9223372036854775790,"maximum":9223372036854775807,"multipleOf":7}',
    [9223372036854775793n, 9223372036854775800n, 9223372036854775807n],
  ],
  ['{"type":"integer","minimum":1,"exclusiveMaximum":2e16,"multipleOf":10000000000000001}', [10000000000000001n]],
])("the samples of %s are exactly its values", async (text, values) => {
  expect(new Set(await samples(text))).toEqual(new Set(values));
});

test("a format that is only an annotation gives way to the bounds", async () => {
  expect(new Set(await samples('{"type":"integer","format":"int32","minimum":3e9,"maximum":3e9}'))).toEqual(
    new Set([3e9]),
  );
});

test("so does one that no fraction has", async () => {
  expect(await samples('{"type":"number","format":"int32","minimum":0.5,"maximum":0.5}', { count: 1 })).toEqual([0.5]);
});

test("samples past a huge bound are short to write", async () => {
  const values = await samples('{"type":"number","minimum":1e300}');
  expect(values.filter((value) => value < 1e300 || String(value).length > 25)).toEqual([]);
});

test("no near miss of a large constant rounds to it", async () => {
  const values = await samples('{"type":"integer","const":1234567890123456789}', { invalid: true });
  expect(values.filter((value) => Number(value) === Number(1234567890123456789n))).toEqual([]);
});
