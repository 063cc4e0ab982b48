import { expect, test } from "vitest";
import { Random } from "./random.js";

const drawn = (random, count, draw = () => random.fraction()) => Array.from({ length: count }, () => draw(random));

test("a seed and a label fix the numbers, and another of either gives others", () => {
  expect(drawn(new Random(1, "run 1"), 5)).toEqual(drawn(new Random(1, "run 1"), 5));
  const labels = Array.from({ length: 300 }, (_, i) => `run ${i}`);
  const firsts = [1, 2, 2 ** 32 + 1].flatMap((seed) => labels.map((label) => new Random(seed, label).fraction()));
  expect(new Set(firsts).size).toBe(900);
});

test("an integer is each of its range about equally often", () => {
  const integers = drawn(new Random(1), 6000, (random) => random.integer(-2, 3));
  const counts = [-2, -1, 0, 1, 2, 3].map((each) => integers.filter((integer) => integer === each).length);
  expect(counts.reduce((a, b) => a + b)).toBe(6000);
  expect(Math.min(...counts)).toBeGreaterThan(900);
});

test("a range wider than 32 bits has random low bits too", () => {
  const integers = drawn(new Random(1), 200, (random) => random.integer(0, Number.MAX_SAFE_INTEGER));
  expect(integers.every(Number.isSafeInteger)).toBe(true);
  expect(new Set(integers.map((integer) => integer % 8)).size).toBe(8);
});

test("shuffling reaches every order", () => {
  expect(new Set(drawn(new Random(1), 100, (random) => random.shuffled([1, 2, 3]).join(""))).size).toBe(6);
});
