// Values a second from `assay sample` and from json-schema-faker, and how many of each stock Ajv accepts.
import { readFileSync } from "node:fs";
import { Ajv2020 } from "ajv/dist/2020.js";
import addFormats from "ajv-formats";
import { createGeneratorSync } from "json-schema-faker";
import { validSamples } from "../tools/sample/sample.js";
import { bundleOf } from "../tools/schema/load.js";

const SCHEMAS = {
  logiSA: "../shared/sources/logisa-2.0.schema.json",
  "conversation-protocol": "node_modules/@mhome/conversation-protocol/schema/conversation-frame.v2.schema.json",
  "Agent Client Protocol": "node_modules/@agentclientprotocol/sdk/schema/v1/schema.json",
};
const COUNTS = [1000, 10_000];
/** json-schema-faker has no set-up to spread over its values, so a few give its rate. */
const FAKER_COUNT = 100;
const ROUNDS = 2;

for (const [name, file] of Object.entries(SCHEMAS)) {
  const schema = JSON.parse(readFileSync(file, "utf8"));
  const ajv = new Ajv2020({ strict: false, logger: false });
  addFormats.default(ajv);
  const is = ajv.compile(schema);
  const faker = (): unknown[] => {
    const generator = createGeneratorSync({ seed: 1 });
    return Array.from({ length: FAKER_COUNT }, () => generator.generate(schema));
  };
  // Each round starts from the bare schema, so loading it and aiming at its goals are part of Assay's time.
  const assay = COUNTS.map((count) => (): unknown[] => [...validSamples(bundleOf(schema), count, 1)]);
  const contenders = [faker, ...assay].map((run) => ({ run, micros: Infinity, values: [] as unknown[] }));
  for (let round = 0; round < ROUNDS; round++)
    for (const contender of contenders) {
      const start = process.cpuUsage();
      contender.values = contender.run();
      const { user, system } = process.cpuUsage(start);
      contender.micros = Math.min(contender.micros, (user + system) / contender.values.length);
    }
  for (const { run, micros, values } of contenders) {
    const valid = `${values.filter((value) => is(value)).length} of ${values.length} valid`;
    const ratio = (contenders[0]!.micros / micros).toFixed(1);
    console.log(`${name}, ${run === faker ? "faker" : "assay"}: ${micros.toFixed(0)} µs a value, ${ratio}×, ${valid}`);
  }
}
