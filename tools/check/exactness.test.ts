import { expect, test } from "vitest";
import { compareWithAllOrders } from "./testing/permutations.js";

test("on random models, the checker stops at the same return as a search of all orders", () => {
  const results = Array.from({ length: 3000 }, (_, seed) => compareWithAllOrders(seed));
  expect(results.flatMap(({ disagreements }) => disagreements)).toEqual([]);
  const linearizable = results.filter(({ isLinearizable }) => isLinearizable).length;
  expect(linearizable).toBeGreaterThan(500);
  expect(results.length - linearizable).toBeGreaterThan(500);
});
