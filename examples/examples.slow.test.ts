import { certify } from "assay-contracts";
import { expect, test } from "vitest";
import { folderWith } from "../tools/io/testing/folder.js";

/** The layers in which something passed, once the verdict is known to be good. */
async function conforms(contract, module, options) {
  const { verdict, reasons, results } = await certify(contract, {
    module,
    seed: 1,
    out: folderWith({})("."),
    ...options,
  });
  const failures = results.filter(({ status }) => status === "fail");
  expect({ verdict, reasons, failures }).toEqual({ verdict: "conforms", reasons: [], failures: [] });
  return results.filter(({ status }) => status === "pass").map(({ layer }) => layer);
}

const LAYERS = expect.arrayContaining(["sequence", "property", "concurrency"]);

test("the example client conforms", async () => {
  expect(await conforms("conversation-sync", "examples/sync-client/client.ts", { runs: 10 })).toContain("property");
});

test("the in-memory store conforms", async () => {
  expect(await conforms("action-proposals", "examples/proposals-memory/store.ts", { runs: 30 })).toEqual(LAYERS);
});

test("so do correct stores that take each choice which the contract permits", async () => {
  expect(await conforms("action-proposals", "bench/stores/in-turn.ts", { runs: 90 })).toEqual(LAYERS);
});
