import { readdirSync } from "node:fs";
import { testContract } from "assay-contracts/vitest";

const contracts = readdirSync(import.meta.dirname, { withFileTypes: true }).filter((entry) => entry.isDirectory());
for (const { name } of contracts) testContract(name, {}, { runs: 5 });
