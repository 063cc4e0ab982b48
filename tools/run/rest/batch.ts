import { readFileSync } from "node:fs";
import type { Contract } from "../../contract/contract.js";
import type { Service } from "../../contract/openapi/route.js";
import { Client } from "../../fuzz/rest/client.js";
import { CaseOver, type Learned } from "../../fuzz/rest/composer.js";
import { literalsIn, type OwnRules } from "../../fuzz/rest/rules.js";
import { type Scenario, scenariosOf, type Workload } from "../../fuzz/rest/scenarios.js";
import { memoised } from "../../json/memo.js";
import { Random } from "../../json/random.js";
import { ReferenceFault } from "../../model/fault.js";
import type { Choices } from "../../model/placeholder.js";
import { MAY_BE_TAKEN } from "../../targets/rest/owned.js";
import type { BatchResults } from "../results.js";
import { type Harness, Session } from "../session.js";
import type { Batch } from "../unit.js";

const ANY: Choices = { fresh: (kind, options) => options?.example?.(1) ?? kind, free: (example) => example };

const ownRulesOf = memoised(({ referenceFile, fastModel }: Contract): OwnRules => ({
  literals: referenceFile === undefined ? [] : literalsIn(readFileSync(referenceFile, "utf8")),
  applies(id, { name }, request, state) {
    try {
      const outcomes = fastModel.step(state, { operation: name, args: [request] }, Date.now(), ANY);
      return outcomes.some(({ rule }) => rule.id === id);
    } catch (error) {
      // Sending the request has the fault reported with its case.
      if (error instanceof ReferenceFault) return true;
      throw error;
    }
  },
}));

const learnedOf = memoised((_: Harness["target"]): Learned => ({ manners: new Map(), steps: new Map() }));

/** Plays the scenarios of one workload, each in its turn. */
export async function runRequests(
  given: Harness,
  { property, seed, lane, first, count, budgetMs = Infinity }: Batch,
  results: BatchResults,
): Promise<void> {
  const { contract } = given;
  const service = contract.service as Service;
  // Freezing shows a rule that changes its state in place, which only a team's own rule might.
  const harness = contract.referenceFile ? given : { ...given, contract: { ...contract, model: contract.fastModel } };
  const { id, operations, supplied = [] } = property;
  const scenarios = scenariosOf(service, operations, id as Workload);
  const scope = { operations, supplied, deadline: performance.now() + budgetMs, learned: learnedOf(given.target) };
  for (let index = first; index < first + count; index++) {
    const session = await Session.open(harness, Date.now(), results.result.tally);
    const client = new Client(service, session, new Random(seed, `${id} ${lane} ${index}`), scope);
    const { play, rank } = scenarios[index % scenarios.length] as Scenario;
    client.isBrief = rank === "essential" && index < scenarios.length;
    await play(client, ownRulesOf(contract)).catch((error: unknown) => {
      if (!(error instanceof CaseOver)) throw error;
    });
    results.count(session);
    if (client.wasCutShort) results.result.runs--;
    // A name that the case drew is someone else's, which is no reason to doubt the run.
    if (session.stop?.kind === "undecided" && session.stop.reason.includes(MAY_BE_TAKEN)) continue;
    if (!(await results.conclude(session))) return;
  }
}
