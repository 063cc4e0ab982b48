import type { Contract } from "../../contract/contract.js";
import type { Route, Service } from "../../contract/openapi/route.js";
import { AssayError } from "../../io/error.js";
import { createDataDirs } from "../../targets/data-dirs.js";
import type { TargetOptions } from "../../targets/options.js";
import { restTarget } from "../../targets/rest/target.js";
import { IDLE_CLOSE } from "../../targets/target.js";
import { type Executor, localExecutor, referenceExecutor } from "../executor.js";
import { pickedOperations } from "./properties.js";

export async function restExecutor(
  contract: Contract,
  service: Service,
  options: TargetOptions,
  scratch: string,
): Promise<Executor> {
  const { module, cmd, faults, url, clock } = options;
  if ((module ?? cmd) !== undefined)
    throw new AssayError("An OpenAPI document is certified over HTTP: give the service's base URL as --url.");
  if (faults !== undefined || clock === "virtual")
    throw new AssayError(
      `${faults === undefined ? "--clock virtual" : "--faults"} cannot be used with an OpenAPI document.`,
    );
  // Its mistakes are told before anything is sent.
  const picked = pickedOperations(service, options);
  if (url === undefined) return referenceExecutor(contract, scratch);
  // Clean-up needs operations that were not picked, but runs no action unasked.
  const allowed = pickedOperations(service, { exclude: options.exclude });
  const mayTidyWith = ({ name, role }: Route): boolean => (role === "action" ? picked : allowed).includes(name);
  const masked = { ...options, secrets: [] };
  const target = await restTarget(service, options, mayTidyWith, masked.secrets);
  const executor = localExecutor(contract, target, createDataDirs(scratch), masked);
  return {
    ...executor,
    finish: target.finish,
    mistake: target.access.mistake,
    async run(unit) {
      const result = await executor.run(unit);
      return result.undecided === IDLE_CLOSE && result.findings.length === 0 ? executor.run(unit) : result;
    },
  };
}
