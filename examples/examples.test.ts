import { certify } from "assay-contracts";
import { expect, test, vi } from "vitest";
import { FICKLE, VARIANTS } from "../bench/stores/choices.js";
import { folderWith } from "../tools/io/testing/folder.js";

/** The layers in which something passed, once the verdict is known to be good. */
async function conforms(contract, module, options) {
  const { verdict, reasons, results } = await certify(contract, { module, seed: 1, out: folderWith({})("."), ...options });
  const failures = results.filter(({ status }) => status === "fail");
  expect({ verdict, reasons, failures }).toEqual({ verdict: "conforms", reasons: [], failures: [] });
  return results.filter(({ status }) => status === "pass").map(({ layer }) => layer);
}

const LAYERS = expect.arrayContaining(["sequence", "property", "concurrency"]);

test("the example client conforms", async () => {
  expect(await conforms("conversation-sync", "examples/sync-client/client.ts")).toContain("property");
});

test("the in-memory store conforms", async () => {
  expect(await conforms("action-proposals", "examples/proposals-memory/store.ts", { runs: 30 })).toEqual(LAYERS);
});

test.each([...Object.keys(VARIANTS), FICKLE])("so does a correct store that takes other choices: %s", async (variant) => {
  vi.stubEnv("VARIANT", variant).stubEnv("SEED", "1");
  expect(await conforms("action-proposals", "bench/stores/variant.ts", { runs: 30 })).toEqual(LAYERS);
});
