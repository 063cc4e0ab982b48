import { cpSync } from "node:fs";
import { loadCases } from "../cases/load.js";
import { runSuiteOn, type SuiteOptions } from "../commands/suite.js";
import { loadContract } from "../contract/load.js";
import { factoryExecutor } from "../run/executor.js";
import type { Factory } from "../targets/module.js";
import { folderWith } from "./assay.js";

/** For `beforeEach`: works in a copy of the workspace that 0.1.0 stored. */
export function enterBoard() {
  const [home, copy] = [process.cwd(), folderWith()];
  cpSync(new URL("release-0.1", import.meta.url), copy, { recursive: true });
  process.chdir(copy);
  return () => process.chdir(home);
}

/** Runs a contract of a workspace against a factory, in this thread. */
export async function runOn(name: string, workspace: string, factory: Factory, options: SuiteOptions = {}) {
  const contract = await loadContract(name, workspace);
  const executor = await factoryExecutor(contract, factory, name, folderWith());
  const cases = loadCases(contract, options.cases);
  const { certificate, findings } = await runSuiteOn(contract, cases, [executor], { runs: 20, ...options });
  return { certificate, findings: [...findings.values()] };
}
