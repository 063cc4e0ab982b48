import { expect, test } from "vitest";
import { targetOf } from "./flags.js";

test("a header that is given twice keeps both values", () => {
  const { headers } = targetOf({ header: ["Cookie: a=1", "X-Role: a", "cookie: b=2", "X-Role: b"] });
  expect(headers).toEqual({ cookie: "a=1; b=2", "x-role": "a, b" });
});
