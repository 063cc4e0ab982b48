// Values a second from `assay sample` and from json-schema-faker, and how many of each stock Ajv accepts.
import { readFileSync } from "node:fs";
import { Ajv2020 } from "ajv/dist/2020.js";
import addFormats from "ajv-formats";
import { createGeneratorSync } from "json-schema-faker";
import { validSamples } from "../tools/arbitrary/sample.js";
import { bundleOf } from "../tools/schema/load.js";

const SCHEMAS = {
  logiSA: "../shared/sources/logisa-2.0.schema.json",
  "conversation-protocol": "node_modules/@mhome/conversation-protocol/schema/conversation-frame.v2.schema.json",
  "Agent Client Protocol": "node_modules/@agentclientprotocol/sdk/schema/v1/schema.json",
};
const COUNT = Number(process.argv[2] ?? 1000);
const ROUNDS = 2;

for (const [name, file] of Object.entries(SCHEMAS)) {
  const schema = JSON.parse(readFileSync(file, "utf8"));
  const ajv = new Ajv2020({ strict: false, logger: false });
  addFormats.default(ajv);
  const is = ajv.compile(schema);
  // Each round starts from the bare schema, so loading it and aiming at its goals are part of Assay's time.
  const contenders = {
    assay: (): unknown[] => [...validSamples(bundleOf(schema), COUNT, 1)],
    faker: (): unknown[] => {
      const generator = createGeneratorSync({ seed: 1 });
      return Array.from({ length: COUNT }, () => generator.generate(schema));
    },
  };
  const best = { assay: Infinity, faker: Infinity };
  const valid = { assay: 0, faker: 0 };
  for (let round = 0; round < ROUNDS; round++)
    for (const who of ["assay", "faker"] as const) {
      const start = process.cpuUsage();
      const values = contenders[who]();
      const { user, system } = process.cpuUsage(start);
      best[who] = Math.min(best[who], (user + system) / COUNT);
      valid[who] = values.filter((value) => is(value)).length;
    }
  const figures = (who: "assay" | "faker"): string =>
    `${who} ${best[who].toFixed(0)} µs a value, ${valid[who]} of ${COUNT} valid`;
  console.log(`${name}: ${figures("assay")}; ${figures("faker")}; ${(best.faker / best.assay).toFixed(1)}×`);
}
