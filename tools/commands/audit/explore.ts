import { createHash } from "node:crypto";
import { type Contract, describeIssue } from "../../contract/contract.js";
import { instantsAhead } from "../../fuzz/values/instants.js";
import { jsonText } from "../../json/text.js";
import { ReferenceFault } from "../../model/fault.js";
import type { Call } from "../../model/model.js";
import type { Alphabet } from "./alphabets.js";
import { extended, type Survey } from "./survey.js";
import { conductOf, type Move, type Position, siteAt, type Site, type Tape } from "./tape.js";

/** Without a bound on the clock, no exploration could end. */
export const WAITS_IN_A_PATH = 3;
/** How many of the places where a rule fires, in one alphabet, are kept for planting faults. */
const SITES_KEPT = 8;

export interface Explored extends Alphabet {
  /** Every path of up to this many letters was taken, with every permitted outcome. */
  depth: number;
  /** No longer path leads to a new state. */
  closed: boolean;
  states: number;
  steps: number;
}

interface Node extends Position {
  waits: number;
  from?: { node: Node; move: Move };
}

/** The reference threw, or gave a reply that its schema forbids, at the end of `tape`. */
export class FaultOnPath extends Error {
  constructor(
    message: string,
    readonly tape: Tape,
  ) {
    super(message);
  }
}

function checkReplies(contract: Contract, { call: { operation }, permitted }: Site): void {
  for (const outcome of permitted) {
    const { response } = conductOf(outcome);
    if (response.kind === "throw" || contract.isReply(operation, response.value)) continue;
    const issues = contract.issuesOf(contract.operations.get(operation)?.result ?? "", response.value);
    const problem = issues.slice(0, 1).map((issue) => describeIssue(issue, "reply"));
    throw contract.model.fault(`rule ${outcome.rule.id} breaks the result schema of ${operation}: ${problem}`);
  }
}

interface Explorer {
  readonly explored: Explored;
  /** The steps that the next level takes. */
  cost(): number;
  deepen(): void;
}

function createExplorer(contract: Contract, survey: Survey, alphabet: Alphabet): Explorer {
  const { model } = contract;
  const seen = new Set<string>();
  const kept = new Map<string, number>();
  const frontier: Node[] = [];

  function tapeTo(node: Node): Tape {
    const moves: Move[] = [];
    for (let { from } = node; from; from = from.node.from) moves.push(from.move);
    return { origin: "explored", name: alphabet.source, start: alphabet.start, moves: moves.reverse() };
  }

  function reach(node: Node): void {
    const text = jsonText([node.state, node.now, node.serial, node.waits]) as string;
    const key = createHash("sha1").update(text).digest("base64");
    if (seen.size < seen.add(key).size) frontier.push(node);
  }

  function tryCall(node: Node, call: Call): void {
    const site = siteAt(model, node, call);
    const sound = survey.checkCall(site, () => tapeTo(node));
    checkReplies(contract, site);
    site.permitted.forEach(({ rule: { id }, next }, choice) => {
      const count = kept.get(id) ?? 0;
      if (count < SITES_KEPT) survey.noteSite(id, extended(tapeTo(node), { call }), site);
      kept.set(id, count + 1);
      if (sound[choice] && next !== node.state)
        reach({ ...node, state: next, serial: site.serialAfter, from: { node, move: { call, choice } } });
    });
  }

  function tryRestart(node: Node): void {
    const states = model.restart(node.state, node.now);
    const sound = survey.checkRestart(node.state, states, () => tapeTo(node));
    states.forEach((state, choice) => {
      if (sound[choice] && state !== node.state)
        reach({ ...node, state, from: { node, move: { restart: true, choice } } });
    });
  }

  function tryWaits(node: Node): void {
    const times = model.guard("deadlines", () => model.reference.deadlines?.(node.state) ?? node.state);
    const [deadline] = instantsAhead(times, node.now);
    for (const advance of deadline === undefined ? alphabet.waits : [...alphabet.waits, deadline - node.now])
      reach({ ...node, now: node.now + advance, waits: node.waits + 1, from: { node, move: { advance } } });
  }

  function expand(node: Node): void {
    let move: Move = {};
    try {
      for (const call of alphabet.calls) tryCall(node, (move = { call }).call);
      move = { restart: true };
      tryRestart(node);
      if (node.waits < WAITS_IN_A_PATH) tryWaits(node);
    } catch (error) {
      throw error instanceof ReferenceFault ? new FaultOnPath(error.message, extended(tapeTo(node), move)) : error;
    }
  }

  reach({ state: model.initial, now: alphabet.start, serial: 0, waits: 0 });
  const explored: Explored = { ...alphabet, depth: 0, closed: false, states: 1, steps: 0 };
  const cost = (): number => frontier.length * (alphabet.calls.length + alphabet.waits.length + 2);
  return {
    explored,
    cost,
    deepen() {
      explored.steps += cost();
      for (const node of frontier.splice(0)) expand(node);
      Object.assign(explored, { depth: explored.depth + 1, closed: frontier.length === 0, states: seen.size });
    },
  };
}

/** Breadth first, a whole level at a time. The alphabet that will have cost least goes next, while `budget` lasts. */
export function explore(contract: Contract, survey: Survey, alphabets: Alphabet[], budget: number): Explored[] {
  const explorers = alphabets.map((alphabet) => createExplorer(contract, survey, alphabet));
  const total = ({ explored, cost }: Explorer): number => explored.steps + cost();
  for (let left = budget; ;) {
    const [next] = explorers
      .filter(({ explored, cost }) => !explored.closed && (explored.depth === 0 || cost() <= left))
      .sort((a, b) => total(a) - total(b));
    if (!next) return explorers.map(({ explored }) => explored);
    left -= next.cost();
    next.deepen();
  }
}
