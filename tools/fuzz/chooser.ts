import { isJudged } from "../contract/contract.js";
import type { Operation } from "../schema/manifest.js";
import { ReferenceFault } from "../model/fault.js";
import type { Call } from "../model/model.js";
import { placeholders } from "../model/placeholder.js";
import { createDrawer, type Drawer, type Run } from "./drawer.js";
import { respell } from "./json.js";
import type { Choice } from "./memory.js";
import { nearCall } from "./near-call.js";

const TRIES = 12;
/** After this many draws in a row that break the schemas, the reference's `draw` is wrong, not unlucky. */
const MALFORMED_IN_A_ROW = 2000;
const PREVIEW = placeholders(0);

/** The reference failed on a call that was only being considered. Once made, that call can be shown and shrunk. */
export class Misjudged {
  constructor(
    readonly call: Call,
    readonly fault: ReferenceFault,
  ) {}
}

export interface Chooser extends Drawer {
  /** Undefined for a call that the contract does not judge. */
  preview(call: Call, state?: unknown, now?: number): Choice | undefined;
  /** Any call for `state`: drawn or repeated, right or with one field changed. */
  propose(state: unknown): Choice | undefined;
  /** A proposed call, favouring writes and whatever this batch has seen least. `deep` favours writes more. */
  choose(deep?: boolean): Choice | undefined;
  previewDrawn(operation: Operation): Choice | undefined;
  /** The call with one field changed. */
  previewNear(call: Call): Choice | undefined;
  /** A call that falls under the same rule in the present state: the same one, or else a new one. */
  another(choice: Choice): Choice | undefined;
  /** The writes chosen so far. */
  readonly written: readonly Call[];
}

export function createChooser(run: Run): Chooser {
  const { contract, operations, dice, driver, memory } = run;
  const drawer = createDrawer(run);
  // Each run has its own mix, and leaves some operations out: a bug that one operation hides shows without it.
  const weighted = operations.flatMap((operation) => Array<Operation>(dice.pick([0, 1, 1, 1, 3])).fill(operation));
  const mix = weighted.length > 0 ? weighted : operations;
  const nearRate = dice.pick([0.05, 0.2, 0.4]);
  const repeatRate = dice.pick([0.05, 0.1, 0.25]);
  const diveRate = dice.pick([0, 0.3, 0.6, 0.8]);
  const written: Call[] = [];

  function preview(call: Call, state = driver.state, now = driver.now): Choice | undefined {
    if (!isJudged(contract, call)) return undefined;
    try {
      const [outcome] = contract.model.step(state, call, now, PREVIEW);
      return { call, outcome, writes: outcome.next !== state, field: undefined };
    } catch (error) {
      throw error instanceof ReferenceFault && state === driver.state && now === driver.now
        ? new Misjudged(call, error)
        : error;
    }
  }

  function previewNear(call: Call, state = driver.state): Choice | undefined {
    const near = nearCall(dice, call, drawer.recall);
    const choice = near && preview(near.call, state);
    if (choice && choice.outcome.rule.id !== contract.model.reference.malformed?.id) choice.field = near.field;
    return choice;
  }

  function previewDrawn(operation: Operation, state = driver.state, near = false): Choice | undefined {
    const call = drawer.draw(operation, state);
    if (!call || near) return call && previewNear(call, state);
    const choice = preview(call, state);
    if (memory.noteDraw(operation.name, choice !== undefined) < MALFORMED_IN_A_ROW) return choice;
    throw contract.model.fault(`the draw for ${operation.name} breaks the schemas: ${contract.malformation(call)}`);
  }

  function propose(state: unknown, from = mix): Choice | undefined {
    if (written.length === 0 || !dice.chance(repeatRate))
      return previewDrawn(dice.pick(from), state, dice.chance(nearRate));
    const call = dice.chance(0.5) ? (written.at(-1) as Call) : dice.pick(written);
    if (dice.chance(0.6)) return previewNear(call, state);
    return preview({ operation: call.operation, args: respell(dice, call.args) as unknown[] }, state);
  }

  /** The first write, or rule not yet seen, among the operations that have written least. It leads to deep states. */
  function dive(): Choice | undefined {
    const ranked = operations.map((operation) => ({
      operation,
      rank: memory.writesBy(operation.name) * dice.integer(2, 5),
    }));
    for (const { operation } of ranked.sort((a, b) => a.rank - b.rank)) {
      if (!memory.mayWrite(operation.name)) continue;
      const choice = previewDrawn(operation, driver.state);
      if (choice && (choice.writes || memory.isNew(choice))) return choice;
    }
    return undefined;
  }

  /** Proposes until a call is taken: surely if it is a new way to a rule, else the likelier the rarer that rule is. */
  function sift(): Choice | undefined {
    let fallback: Choice | undefined;
    for (let tries = 0; tries < TRIES; tries++) {
      // The run's mix may have nothing to do in this state.
      const choice = propose(driver.state, tries < TRIES / 2 ? mix : operations);
      if (choice && (choice.writes || memory.isNew(choice) || dice.chance(0.6 * memory.rarity(choice)))) return choice;
      fallback = choice ?? fallback;
    }
    return fallback;
  }

  function choose(deep = false): Choice | undefined {
    const choice = (dice.chance(deep ? 0.8 : diveRate) && dive()) || sift();
    if (choice) memory.noteChoice(choice);
    if (choice?.writes) written.push(choice.call);
    return choice;
  }

  function another({ call, outcome }: Choice): Choice | undefined {
    const operation = contract.operations.get(call.operation) as Operation;
    for (let tries = 0; tries < TRIES; tries++) {
      const choice = tries === 0 ? preview(call) : previewDrawn(operation);
      if (choice?.outcome.rule === outcome.rule) return choice;
    }
    return undefined;
  }

  return { ...drawer, preview, previewDrawn, previewNear, propose, choose, another, written };
}
