import { expect, test } from "vitest";
import { certified, CORRECT } from "../report/testing/runs.js";
import { faultsOfWhole } from "./whole.js";

test("cases that each pass may together show a stale entry, or an operation that never succeeded", async () => {
  const certificate = await certified(CORRECT, { case: "lease-ends*" });
  const entry = { id: "lease-ends-at-its-deadline", signature: "add.no-lease in add", reason: "Expiry rounds up." };
  const sight = { loaded: certificate.results, complete: true, whole: true };
  expect(faultsOfWhole([certificate], [], sight)).toEqual([]);
  expect(faultsOfWhole([certificate], [entry], sight)).toEqual([expect.stringContaining("no longer fails")]);
  const idle = { ...certificate, operations: [{ name: "add", calls: 1, succeeded: 0, wrote: 0 }] };
  expect(faultsOfWhole([idle], [], sight)).toEqual(["The operation add never succeeded."]);
  expect(faultsOfWhole([idle, certificate], [], sight)).toEqual([]);
});
