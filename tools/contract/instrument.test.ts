import { expect, test } from "vitest";
import { instrument } from "./instrument.js";

/** What `run` gives in the code as written and as instrumented, and what the second reported. */
async function both(body, heading = "// reference/x/index.ts") {
  const code = `${heading}\nfunction run() { ${body} }\nexport {\n  run\n};\n`;
  const load = (text) => import(/* @vite-ignore */ `data:text/javascript,${encodeURIComponent(text)}`);
  const [plain, instrumented] = [await load(code), await load(instrument(code).code)];
  const compared = [];
  instrumented.observe({ compare: (_, left, right) => compared.push([left, right]), test() {} });
  return { expected: plain.run(), actual: instrumented.run(), compared };
}

test.each([
  ["operands, in their order", "let n = 0; return [++n < ++n, n];", [[1, 2]]],
  [
    "a comparison within an operand",
    "return (1 < 2) === (4 <= 3);",
    [
      [1, 2],
      [4, 3],
      [true, false],
    ],
  ],
  ["only what a short circuit evaluates", "const a = null; return a !== null && a.b > 1;", [[null, null]]],
  [
    "membership and caps",
    "return [['a'].includes('b'), Math.min(7, 3)];",
    [
      [["a"], "b"],
      [7, 3],
    ],
  ],
  [
    "divisions",
    "return 2 * 9 / 4 % 2 + 1;",
    [
      [18, 4],
      [4.5, 2],
    ],
  ],
  ["a comparator's difference", "const [a, b] = [{ at: 5 }, { at: 2 }]; return 10 - (a.at - b.at) - 1;", [[5, 2]]],
  ["nothing of an optional chain that stops", "const a = null; return a?.b.includes(a.c) ?? 'none';", []],
  [
    "nothing of text, shorthands or loops",
    "const { a = 1 } = {}; for (let i = 0; i < 2; i++); return { a, b: `x < ${a}` };",
    [],
  ],
])("an instrumented reference answers as before, and reports %s", async (_, body, comparisons) => {
  const { expected, actual, compared } = await both(body);
  expect([actual, compared]).toEqual([expected, comparisons]);
});

test("generated validators report nothing", async () => {
  expect((await both("return 1 < 2;", "// generated/x/index.js")).compared).toEqual([]);
});
