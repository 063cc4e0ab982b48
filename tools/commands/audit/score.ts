import { NoReply } from "../../targets/target.js";
import { differences } from "../../check/match.js";
import type { Contract } from "../../contract/contract.js";
import { holdsUnknown } from "../../model/placeholder.js";
import type { Session } from "../../run/session.js";
import { createFaults, type Fault, FAULT_KINDS, type FaultKind, faulty, withinDeadline } from "./faults.js";
import { extended, type Survey } from "./survey.js";
import { type Move, playTape, type Site, type Tape } from "./tape.js";

/** How many tapes, and how many further calls after each, the search for a survivor's witness tries. */
const PROBED_TAPES = 6;
const PROBED_CALLS = 12;

export interface Planted {
  rule: string;
  kind: FaultKind;
  /** A written case that catches it. */
  written?: string;
  /** A generated run that catches it. */
  generated?: string;
  /** Where the state first goes wrong, as dotted paths. */
  changes: string[];
  /** A session that catches it: a generated one, or else one that the audit made up. */
  witness?: Session;
}

function changesAt(fault: Fault, site: Site, kind: FaultKind, rule: string): string[] | undefined {
  const runSuite = fault(site);
  if (!runSuite || kind === "wrong-reply") return runSuite && [];
  const written = site.permitted.filter((outcome) => outcome.rule.id === rule).map(({ next }) => next);
  const paths = [runSuite.next, ...written].flatMap((next) => differences(site.state, next).map(({ path }) => path));
  return [...new Set(paths.map((path) => path.map((key) => (typeof key === "number" ? "*" : key)).join(".")))];
}

/** The tape up to the call of `site`, followed by the reads of what it touched, and again after each other call. */
function probesOf(contract: Contract, tape: Tape, site: Site): Tape[] {
  const { model } = contract;
  const upTo = { ...tape, moves: tape.moves.slice(0, tape.moves.findLastIndex(({ call }) => call === site.call) + 1) };
  const bare = [...contract.operations.values()]
    .filter(({ params }) => params.every(({ required }) => !required))
    .map(({ name }) => ({ operation: name, args: [] }));
  const reads = (model.guard("reads", () => model.reference.reads?.(site.permitted[0]?.next)) ?? bare)
    .filter((call) => contract.isWellFormed(call) && !holdsUnknown(call.args))
    .map((call): Move => ({ call }));
  const others = tape.moves.filter(({ call }) => call).slice(-PROBED_CALLS);
  return [extended(upTo, ...reads), ...others.map(({ call }) => extended(upTo, { call }, ...reads))];
}

/** Plants each fault that makes a difference somewhere, and plays it on just the tapes in which it does. */
export async function scoreFaults(contract: Contract, survey: Survey, rules: readonly string[]): Promise<Planted[]> {
  const faultOf = createFaults(contract);

  async function score(rule: string, kind: FaultKind): Promise<Planted | undefined> {
    const fault = faultOf(kind, rule);
    const tapes = [...(survey.sites.get(rule) ?? [])].sort(([a], [b]) => a.moves.length - b.moves.length);
    let planted: Planted | undefined;
    const missed: [Tape, Site][] = [];

    function firstActing(sites: Site[]): Site | undefined {
      try {
        return withinDeadline(() => sites.find(fault));
      } catch (error) {
        if (!(error instanceof NoReply)) throw error;
        planted ??= { rule, kind, changes: [] };
        return sites[0];
      }
    }

    async function catching(tape: Tape): Promise<Session | undefined> {
      const session = await playTape(contract, tape, (choice) => faulty(contract, rule, fault, choice));
      return session.stop?.kind === "violation" ? session : undefined;
    }

    for (const origin of ["written", "generated", "explored"] as const) {
      if (origin === "explored" && (planted?.written ?? planted?.generated) !== undefined) return planted;
      for (const [tape, sites] of tapes) {
        const site = tape.origin === origin && firstActing(sites);
        if (!site) continue;
        planted ??= { rule, kind, changes: changesAt(fault, site, kind, rule) ?? [] };
        const session = origin !== "explored" && (await catching(tape));
        if (!session) missed.push([tape, site]);
        else {
          planted[origin] = tape.name;
          if (origin === "generated" && planted.written === undefined) planted.witness = session;
          break;
        }
      }
    }
    // Some from each end, so that both cases and explored paths are among them.
    for (const [tape, site] of new Set([...missed.slice(0, PROBED_TAPES / 2), ...missed.slice(-PROBED_TAPES / 2)])) {
      for (const probe of probesOf(contract, tape, site)) {
        const witness = await catching(probe);
        if (witness && planted) return { ...planted, witness };
      }
    }
    return planted;
  }

  const all: (Planted | undefined)[] = [];
  for (const rule of rules) for (const kind of FAULT_KINDS) all.push(await score(rule, kind));
  return all.filter((planted) => planted !== undefined);
}
