import type { Service } from "../../contract/openapi/route.js";
import { CaseOver, Client } from "../../fuzz/rest/client.js";
import { scenariosOf, type Workload } from "../../fuzz/rest/scenarios.js";
import { Random } from "../../json/random.js";
import type { BatchResults } from "../results.js";
import { type Harness, Session } from "../session.js";
import type { Batch } from "../unit.js";

/** Plays the scenarios of one workload, each in its turn. */
export async function runRequests(
  given: Harness,
  { property, seed, lane, first, count }: Batch,
  results: BatchResults,
): Promise<void> {
  const { contract } = given;
  const service = contract.service as Service;
  // Freezing shows a rule that changes its state in place, which only a team's own rule might.
  const harness = contract.referenceFile ? given : { ...given, contract: { ...contract, model: contract.fastModel } };
  const { id, operations, supplied = [] } = property;
  const scenarios = scenariosOf(service, operations, id as Workload);
  for (let index = first; index < first + count; index++) {
    const session = await Session.open(harness, Date.now(), results.result.tally);
    const client = new Client(service, session, new Random(seed, `${id} ${lane} ${index}`), { operations, supplied });
    await scenarios[index % scenarios.length]?.(client).catch((error: unknown) => {
      if (!(error instanceof CaseOver)) throw error;
    });
    results.count(session);
    if (!(await results.conclude(session))) return;
  }
}
