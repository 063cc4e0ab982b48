import assert from "node:assert/strict";
import { pythonCommand } from "./example-copies.js";
import { assertCaught, assertConforms, type Example, type Fault } from "./example-faults.js";

const example: Example = {
  contract: "proposal-operation",
  folder: "examples/operation-journal",
  file: "operations.py",
  target: (folder) => ({ cmd: pythonCommand(folder) }),
};

const FAULTS: Fault[] = [
  {
    name: "a dispatch replayed after a restart",
    // Recovery puts it back in line, and the next step sends it again.
    edit: [
      "            if phase := AFTER_RESTART",
      `            if intent["operation"]["phase"] == "dispatching":
                self._enter({**intent, "dispatched": False}, "approved")
            elif phase := AFTER_RESTART`,
    ],
    layer: "crash",
    rules: /^(step\.already-sent|get\.uncertain)$/,
  },
  {
    name: "reconciliation that changes the phase",
    edit: [
      "        return self._store(intent, reconciliation=found)",
      `        if intent["operation"]["phase"] == "uncertain" and found["state"] == "active":
            return self._store(intent, reconciliation=found, phase="succeeded")
        return self._store(intent, reconciliation=found)`,
    ],
    layer: "property",
    rules: /^reconcile\.receipt$/,
  },
];

const { crashes, results } = await assertConforms(example);
assert(
  crashes > 0 && results.some(({ layer, status }) => layer === "crash" && status === "pass"),
  "Nothing was killed.",
);
for (const fault of FAULTS) await assertCaught(example, fault);
