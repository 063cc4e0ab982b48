import { join } from "node:path";
import { assertCaught, type Example, type Fault } from "./example-faults.js";

const example: Example = {
  contract: "conversation-sync",
  folder: "examples/sync-client",
  file: "client.ts",
  target: (folder) => ({ module: join(folder, "client.ts") }),
};

const FAULTS: Fault[] = [
  {
    name: "a preview that appends",
    edit: [
      "const shown =",
      `if (event.type === "assistant.preview") event.data.text = (slots[event.type]?.data.text ?? "") + event.data.text;
      const shown =`,
    ],
    layer: "property",
    rules: /^live\.(replaces|gap|own-order)$/,
  },
  {
    name: "one sequence counter for all slots",
    edit: ["slots[event.type]?.sequence ?? 0", "Math.max(0, ...Object.values(slots).map((slot) => slot.sequence))"],
    layer: "property",
    rules: /^live\.own-order$/,
  },
  {
    name: "a load caused by a live gap",
    edit: [
      "[event.type]: event };\n    return false;",
      "[event.type]: event };\n return shown > 0 && event.sequence > shown + 1;",
    ],
    layer: "property",
    rules: /^live\.gap$/,
  },
];

for (const fault of FAULTS) await assertCaught(example, fault);
