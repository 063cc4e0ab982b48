import { expect, test } from "vitest";
import { compareWithAllOrders } from "./testing/permutations.js";

test("on random models, the checker stops at the same return as a search of all orders", () => {
  const results = Array.from({ length: 3000 }, (_, seed) => compareWithAllOrders(seed));
  expect(results.flatMap(({ disagreements }) => disagreements)).toEqual([]);
  const linearizable = results.filter(({ isLinearizable }) => isLinearizable).length;
  expect(linearizable).toBeGreaterThan(500);
  expect(results.length - linearizable).toBeGreaterThan(500);
});

test.each([2279, 12_791, 15_523, 513_487])("it does so on a rare kind of history (seed %i)", (seed) => {
  expect(compareWithAllOrders(seed).disagreements).toEqual([]);
});
