import { registerSchema, unregisterSchema, validate as hyperjump } from "@hyperjump/json-schema/draft-2020-12";
import fc from "fast-check";
import { expect, test } from "vitest";
import { compileSchema } from "./compile.js";
import { document, schema } from "./testing/schemas.js";

const URI = "urn:assay:drawn";

test("verdicts agree with an independent validator, and every refusal has a reason", async () => {
  const verdicts = { true: 0, false: 0 };
  const agrees = fc.asyncProperty(
    schema,
    fc.array(document, { minLength: 30, maxLength: 30 }),
    async (drawn, values) => {
      unregisterSchema(URI);
      registerSchema(JSON.parse(JSON.stringify(drawn)), URI, "https://json-schema.org/draft/2020-12/schema");
      const theirs = await hyperjump(URI);
      const ours = compileSchema(drawn);
      for (const value of values) {
        const { valid } = theirs(value);
        verdicts[`${valid}`]++;
        expect(ours.is(value), JSON.stringify(value)).toBe(valid);
        if (!valid) expect(ours.validate(value).issues[0].message, JSON.stringify(value)).not.toMatch(/plain JSON/);
      }
    },
  );
  await fc.assert(agrees, { seed: 3, numRuns: 400, endOnFailure: true });
  expect(Math.min(verdicts.true, verdicts.false)).toBeGreaterThan(3000);
});
