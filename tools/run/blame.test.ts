import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { assay, folderWith } from "../testing/assay.js";
import { certifyCounter, counterWith, edited } from "./testing/counter.js";

const FILES = [
  "schemas/counter/openrpc.json",
  "schemas/counter/counter.schema.json",
  "generated/counter/contract.json",
  "generated/counter/index.js",
  "generated/counter/index.d.ts",
];
const read = (file) => readFileSync(file, "utf8");

function certifyReferenceWith(...edits) {
  const reference = edited(read("reference/counter/index.ts"), ...edits);
  const files = Object.fromEntries(FILES.map((file) => [file, read(file)]));
  return assay(folderWith({ ...files, "reference/counter/index.ts": reference }), "certify", "counter", "--runs", "10");
}

test("a reference that contradicts itself is blamed, and is no finding", async () => {
  const result = await certifyReferenceWith(
    ["type State", "let n = 0; type State"],
    ["reply(state.count)", "reply(n++)"],
  );
  expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining("does not permit its own answer") });
});

test("a fresh value that breaks its schema comes with the remedy", async () => {
  const result = await certifyReferenceWith(['fresh("token")', 'fresh("token", { example: (serial) => serial })']);
  expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining("Give fresh() an example") });
});

test("of several differences, the one that breaks the schema is to be fixed first", async () => {
  const wrong = counterWith(["return { ...lease }", "return { token: lease.token, expiresAt: 1, ok: true }"]);
  const { failed } = await certifyCounter(wrong, { only: ["sequence"] });
  expect(failed[0].failure.notes.join()).toMatch(/Fix this first.*"ok"/);
});
