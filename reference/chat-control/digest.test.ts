import { expect, test } from "vitest";
import { digestOf, sha256 } from "./digest.js";

test("a digest keeps every digit of an integer past 2^53", () => {
  expect(digestOf({ pid: 9007199254740993n })).toBe(sha256('{"pid":9007199254740993}'));
});
