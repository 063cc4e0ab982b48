import type { Hello } from "../../generated/assay/index.js";
import type { Contract } from "../contract/contract.js";
import { AssayError } from "../io/error.js";
import { suggest } from "../io/suggest.js";

export interface Profiles {
  covered: string[];
  notCovered: string[];
  required: string[];
}

export function profileNames({ manifest }: Contract): string[] {
  return [...new Set(manifest.operations.map(({ profile }) => profile))];
}

/** An implementation offers each profile whole or not at all, and at least one. */
export function profilesOf(contract: Contract, hello: Hello, required: readonly string[] = []): Profiles {
  const names = profileNames(contract);
  const unknown = required.find((name) => !names.includes(name));
  if (unknown !== undefined)
    throw new AssayError(`--require: ${contract.name} has no profile "${unknown}".${suggest(unknown, names)}`);
  const operationsIn = (profile: string): string[] =>
    [...contract.operations.values()].filter((each) => each.profile === profile).map(({ name }) => name);
  const missingFrom = (profile: string): string[] =>
    operationsIn(profile).filter((name) => !hello.operations.includes(name));
  const half = names.find((profile) => ![0, operationsIn(profile).length].includes(missingFrom(profile).length));
  if (half !== undefined) {
    throw new AssayError(
      `${hello.name} offers only part of the profile "${half}". It lacks ${missingFrom(half).join(", ")}.`,
    );
  }
  // A profile with an operation that has no rules yet cannot be covered.
  const judged = names.filter((profile) =>
    contract.manifest.operations.every((each) => each.profile !== profile || contract.operations.has(each.name)),
  );
  const covered = judged.filter((profile) => missingFrom(profile).length === 0);
  for (const [profile, needed] of Object.entries(contract.model.reference.needs ?? {})) {
    const lacking = covered.includes(profile) && needed.find((name) => !covered.includes(name));
    if (lacking)
      throw new AssayError(
        `${hello.name} offers the profile "${profile}", which needs "${lacking}". It lacks ${missingFrom(lacking).join(", ")}.`,
      );
  }
  if (covered.length === 0 && !hello.reference) {
    const needs = judged.map((profile) => `\n  ${profile}: ${operationsIn(profile).join(", ")}`).join("");
    const offers = hello.operations.length === 0 ? "no operations" : `only ${hello.operations.join(", ")}`;
    const why =
      needs === ""
        ? `${contract.name} has no reference yet, so no operation can be judged.`
        : `It needs a whole profile of ${contract.name}:${needs}`;
    throw new AssayError(`${hello.name} offers ${offers}. ${why}`);
  }
  return { covered, notCovered: names.filter((profile) => !covered.includes(profile)), required: [...required] };
}
