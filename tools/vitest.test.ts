import { describe, expect, test } from "vitest";
import { fileURLToPath } from "node:url";
import { LATE_EXPIRY } from "./report/testing/runs.js";
import { testContract } from "./vitest.js";

describe("with a baseline, known failures do not fail", () => {
  const baseline = fileURLToPath(new URL("testing/late-expiry.baseline.json", import.meta.url));
  testContract("counter", LATE_EXPIRY, { only: ["sequence"], baseline });
});

test("an option that it does not know is refused, since the run would pass without it", () => {
  expect(() => testContract("counter", LATE_EXPIRY, { requires: ["counter"] })).toThrow('Did you mean "require"?');
  expect(() => testContract("counter", { modul: "counter.mjs" })).toThrow('Did you mean "module"?');
});
