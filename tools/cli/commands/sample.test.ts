import { expect, test } from "vitest";
import { assay, folderWith } from "../../testing/assay.js";

test("--json prints one array, and a negative count is refused", async () => {
  const cwd = folderWith({ "s.json": { const: "a" } });
  const sample = (...args) => assay(cwd, "sample", "s.json", ...args);
  expect(JSON.parse((await sample("-n", "2", "--json")).stdout)).toEqual(["a", "a"]);
  expect(await sample("-n", "-1")).toMatchObject({ code: 2, stdout: "" });
});
