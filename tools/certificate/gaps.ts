import type { Blocker, Certificate } from "../../generated/assay/index.js";
import { counted } from "./words.js";

type Coverage = Pick<Certificate, "operations" | "rules">;

const REMEDY =
  "Write a sequence that gets there, and the generator goes on from it. More --runs or a draw may help too. If no call can reach a rule, remove it or make it a may.";

const REMEDY_FOR_API =
  "Write a sequence that gets there, in a file for --cases or under cases/. A longer run may help too. If a rule cannot apply to this service, remove it or turn it off.";

const because = (blocker: Blocker | undefined): string =>
  blocker ? `; ${blocker.rule} refused most often, in ${counted(blocker.calls, "call")}` : "";

/** Each operation on which no generated call succeeded, and each rule that must hold and was never reached. */
export function gapsIn({ operations, rules }: Coverage): string[] {
  // Certificates of 0.1 do not say what generated calls did, nor which rules are optional.
  if (operations.every(({ generated }) => generated === undefined)) return [];
  return [
    ...operations
      .filter(({ generated }) => generated === 0)
      .map(({ name, blockedBy }) => `No generated call of ${name} succeeded${because(blockedBy)}.`),
    ...rules
      .filter(({ reached, optional }) => reached === 0 && !optional)
      .map(({ id, blockedBy, passedOver }) => {
        const passed = passedOver ? ` In ${counted(passedOver, "call")} that got as far, a later rule held.` : "";
        return `The rule ${id} was not reached${because(blockedBy)}.${passed}`;
      }),
  ];
}

/** The gaps and what to do about them, where they say something: a run that is narrowed, cut short or loses its replies has many. */
export function gapLines(certificate: Certificate): string[] {
  const { verdict, narrowed, interrupted, error, operations, profiles, unjudged } = certificate;
  const losesReplies = operations.some(({ succeeded, unknown }) => succeeded === 0 && unknown);
  const gaps =
    verdict === "fails" || losesReplies || narrowed.length > 0 || interrupted || error ? [] : gapsIn(certificate);
  const remedy = certificate.api ? REMEDY_FOR_API : REMEDY;
  const leftOut = [...profiles.notCovered.map((name) => `the profile "${name}"`), ...(unjudged ?? [])].join(", ");
  const advice = leftOut ? `The only way there may be through what this run left out: ${leftOut}. If not: ` : "";
  return gaps.length > 0 ? [...gaps, advice + remedy] : [];
}

/** The one that refused most, of those that several shards name. */
export function mergeBlockers(blockers: readonly (Blocker | undefined)[]): { blockedBy?: Blocker } {
  const calls = new Map<string, number>();
  for (const each of blockers) if (each) calls.set(each.rule, (calls.get(each.rule) ?? 0) + each.calls);
  const [most] = [...calls].sort(([, a], [, b]) => b - a);
  return most ? { blockedBy: { rule: most[0], calls: most[1] } } : {};
}
