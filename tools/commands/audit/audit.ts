import type { Contract } from "../../contract/contract.js";
import { loadContract } from "../../contract/load.js";
import { AssayError } from "../../io/error.js";
import { writeFiles } from "../../io/write.js";
import { ReferenceFault } from "../../model/fault.js";
import { checkOptions } from "../../run/options.js";
import { shrink } from "../../run/shrink/shrink.js";
import { checkOut } from "../output/folder.js";
import { alphabetsOf } from "./alphabets.js";
import { explore, type Explored, FaultOnPath } from "./explore.js";
import { FAULT_KINDS } from "./faults.js";
import { enforcing } from "./invariants.js";
import { readPage, rulesBlock, withBlock } from "./page.js";
import { createShow, faultWithSteps, type Show, shortenBreaches, showBreaches } from "./paths.js";
import { record } from "./record.js";
import type { Audit, AuditedFault, AuditOptions } from "./result.js";
import { scoreFaults } from "./score.js";
import { createSurvey, type Survey } from "./survey.js";

const DEFAULT_STEPS = 100_000;
/** Shrinking a witness can take seconds, so a contract with few cases gets only so many. */
const MOST_WITNESSES = 10;

export const keyOf = ({ rule, kind }: Pick<AuditedFault, "rule" | "kind">): string => `${kind} ${rule}`;

async function look(
  contract: Contract,
  survey: Survey,
  { seed = 1, runs, steps = DEFAULT_STEPS }: AuditOptions,
): Promise<Pick<Audit, "scope" | "failingCases">> {
  const lenient = enforcing(contract);
  let scope: Explored[] = [];
  let failingCases: string[] = [];

  // Past a broken invariant, rules may well throw. The invariant is then the finding.
  async function attempt(stage: () => Promise<unknown>): Promise<void> {
    try {
      await stage();
    } catch (error) {
      if (!(error instanceof FaultOnPath || error instanceof ReferenceFault)) throw error;
      if (survey.breaches.size === 0)
        throw error instanceof FaultOnPath ? await faultWithSteps(contract, error) : error;
    }
  }

  await attempt(async () => {
    const { results } = await record(lenient, survey, { seed, runs });
    failingCases = results.filter(({ status, undecided }) => status === "fail" || undecided).map(({ id }) => id);
  });
  await attempt(async () => (scope = explore(lenient, survey, alphabetsOf(contract, survey), steps)));
  await attempt(() => shortenBreaches(contract, survey, steps));
  return { scope, failingCases };
}

async function plant(contract: Contract, survey: Survey, rules: string[], show: Show): Promise<AuditedFault[]> {
  const reasons = new Map(Object.entries(contract.model.reference.equivalentFaults ?? {}));
  const planted = await scoreFaults({ ...contract, model: contract.fastModel }, survey, rules);
  const shown = planted
    .filter(({ witness }) => witness)
    .sort((a, b) => Number(a.generated !== undefined) - Number(b.generated !== undefined))
    .slice(0, MOST_WITNESSES);
  const faults: AuditedFault[] = [];
  for (const each of planted) {
    const { witness, ...fault } = each;
    const isCaught = (fault.written ?? fault.generated) !== undefined;
    const reason = isCaught || witness ? undefined : reasons.get(keyOf(fault))?.trim() || undefined;
    faults.push({
      ...fault,
      status: isCaught ? "caught" : reason === undefined ? "survived" : "equivalent",
      reason,
      witness: witness && shown.includes(each) ? show(await shrink(witness, undefined), keyOf(fault)) : undefined,
    });
  }
  return faults;
}

/** A reason for a fault that made no difference in this audit is let stand, since with another seed it may. */
function misexplained({ model }: Contract, rules: string[], faults: AuditedFault[]): string[] {
  const sound = new Set(rules.flatMap((rule) => FAULT_KINDS.map((kind) => keyOf({ rule, kind }))));
  for (const fault of faults) if (fault.status !== "equivalent") sound.delete(keyOf(fault));
  return Object.keys(model.reference.equivalentFaults ?? {}).filter((key) => !sound.has(key));
}

export async function audit(name: string, options: AuditOptions = {}): Promise<Audit> {
  const { seed = 1, runs, steps, out = "reports", docs: file, check = false } = options;
  checkOptions({ seed, runs });
  checkOut(out);
  if (steps !== undefined && !(Number.isSafeInteger(steps) && steps > 0))
    throw new AssayError("--steps must be a whole number from 1.");
  if (check && file === undefined) throw new AssayError("--check goes with --docs.");
  if (file !== undefined) readPage(file);
  const contract = await loadContract(name);
  if (contract.service)
    throw new AssayError(`audit judges a written reference, and that of ${name} is inferred from OpenAPI.`);
  const { model, operations } = contract;
  if (contract.referenceFile === undefined && operations.size === 0)
    throw new AssayError(`${contract.name} has no rules to audit. Write reference/${contract.name}/index.ts first.`);

  const files = new Map<string, string>();
  const show = createShow(out, files);
  const survey = createSurvey(model);
  const { scope, failingCases } = await look(contract, survey, options);
  const brokenInvariants = await showBreaches(contract, survey, show);
  const sentences = new Map([...operations.keys()].flatMap(model.rulesOf).map(({ id, sentence }) => [id, sentence]));
  const rules = [...sentences].map(([id, sentence]) => ({ id, sentence, fired: survey.sites.has(id) }));
  const faults = brokenInvariants.length > 0 ? undefined : await plant(contract, survey, [...sentences.keys()], show);
  const wrongExplanations = faults ? misexplained(contract, [...sentences.keys()], faults) : [];

  let docs: Audit["docs"];
  if (file !== undefined) {
    // Read again, so that an edit made during the audit is not lost.
    const page = readPage(file);
    const filled = withBlock(page, rulesBlock(contract, survey.transitions.keys()));
    docs = { file, status: filled === page ? "current" : check ? "stale" : "written" };
    if (docs.status === "written") files.set(file, filled);
  }
  writeFiles(files);

  const holds =
    brokenInvariants.length + failingCases.length + wrongExplanations.length === 0 &&
    rules.every(({ fired }) => fired) &&
    !faults?.some(({ status }) => status === "survived") &&
    docs?.status !== "stale";
  const invariants = Object.keys(model.reference.invariants ?? {});
  return {
    contract: contract.name,
    seed,
    holds,
    scope,
    invariants,
    brokenInvariants,
    rules,
    failingCases,
    faults,
    wrongExplanations,
    docs,
  };
}
