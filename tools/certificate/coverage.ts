import type { Certificate, Result } from "../../generated/assay/index.js";
import type { Contract } from "../contract/contract.js";
import { namesOperation } from "../failure/signature.js";
import type { Operation } from "../schema/manifest.js";
import type { Tally } from "../run/tally.js";

/** What a tally says of the covered operations and their rules. */
export function coverageOf(
  { model }: Contract,
  covered: readonly Operation[],
  tally: Tally,
  results: readonly Result[],
): Pick<Certificate, "calls" | "overlappingCalls" | "crashes" | "operations" | "rules" | "lifecycle"> {
  const sentences = new Map(
    covered.flatMap(({ name }) => model.rulesOf(name)).map(({ id, sentence }) => [id, sentence]),
  );
  const transitions = [...tally.transitions].sort().map(([key, count]) => {
    const [from, to] = JSON.parse(key) as [string | null, string];
    return { from, to, count };
  });
  const known = results.filter(({ status }) => status === "known");
  const isBaselined = (name: string): boolean =>
    known.some(({ failure, signature = "" }) => failure?.operation === name || namesOperation(signature, name));
  const { lifecycle } = model.reference;
  return {
    calls: tally.calls,
    overlappingCalls: tally.overlappingCalls,
    crashes: tally.crashes,
    operations: covered.map(({ name }) => ({
      name,
      calls: 0,
      succeeded: 0,
      wrote: 0,
      ...tally.operations.get(name),
      ...(isBaselined(name) && { baselined: true as const }),
    })),
    rules: [...sentences].map(([id, sentence]) => ({ id, sentence, reached: tally.rules.get(id) ?? 0 })),
    lifecycle: lifecycle && { name: lifecycle.name, transitions },
  };
}
