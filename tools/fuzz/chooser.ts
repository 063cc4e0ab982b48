import { isJudged } from "../contract/contract.js";
import type { Operation } from "../contract/manifest.js";
import type { Call, Permitted } from "../model/model.js";
import { placeholders } from "../model/placeholder.js";
import { createDrawer, type Drawer, type Run } from "./drawer.js";
import { respell } from "./json.js";
import { nearCall } from "./near-call.js";

const TRIES = 12;
/** After this many draws in a row that break the schemas, the reference's `draw` is wrong, not unlucky. */
const MALFORMED_IN_A_ROW = 2000;
const PREVIEW = placeholders(0);

/** A call, and what the reference would do with it. */
export interface Choice {
  call: Call;
  outcome: Permitted;
  writes: boolean;
  /** The field in which it differs from a right call. */
  field?: string;
}

export interface Chooser extends Drawer {
  /** Undefined for a call that the contract does not judge. */
  preview(call: Call, state?: unknown, now?: number): Choice | undefined;
  /** Any call for `state`: drawn or repeated, right or with one field changed. */
  propose(state: unknown): Choice | undefined;
  /** A proposed call, favouring writes and whatever this batch has seen least. */
  choose(): Choice | undefined;
  near(call: Call): Call | undefined;
}

export function createChooser(run: Run): Chooser {
  const { contract, operations, dice, player, chosen } = run;
  const drawer = createDrawer(run);
  // Each run has its own mix, and leaves some operations out: a bug that one operation hides shows without it.
  const mix = operations.flatMap((operation) => Array<Operation>(dice.pick([0, 1, 1, 1, 3])).fill(operation));
  const nearRate = dice.pick([0.05, 0.2, 0.4]);
  const repeatRate = dice.pick([0.05, 0.1, 0.25]);
  const diveRate = dice.pick([0, 0, 0.4, 0.8]);
  const writes: Call[] = [];
  const count = (key: string): number => chosen.get(key) ?? 0;
  const raise = (key: string): void => void chosen.set(key, count(key) + 1);

  function preview(call: Call, state = player.state, now = player.now): Choice | undefined {
    if (!isJudged(contract, call)) return undefined;
    const [outcome] = contract.model.step(state, call, now, PREVIEW);
    return { call, outcome, writes: outcome.next !== state };
  }

  function drawn(state: unknown, from: readonly Operation[]): Call | undefined {
    const operation = dice.pick(from);
    const call = drawer.draw(operation, state);
    if (!call) return undefined;
    const key = `malformed ${operation.name}`;
    if (isJudged(contract, call)) chosen.delete(key);
    else if (count(key) < MALFORMED_IN_A_ROW) raise(key);
    else
      throw contract.model.fault(`the draw for ${operation.name} breaks the schemas: ${contract.malformation(call)}`);
    return call;
  }

  function propose(state: unknown, from = mix.length > 0 ? mix : operations): Choice | undefined {
    const repeats = writes.length > 0 && dice.chance(repeatRate);
    let call = repeats ? (dice.chance(0.5) ? writes.at(-1) : dice.pick(writes)) : drawn(state, from);
    if (!call) return undefined;
    if (dice.chance(repeats ? 0.6 : nearRate)) {
      const near = nearCall(dice, call, drawer.recall);
      const choice = near && preview(near.call, state);
      return choice && { ...choice, field: contract.isWellFormed(choice.call) ? near.field : undefined };
    }
    if (repeats) call = { operation: call.operation, args: respell(dice, call.args) as unknown[] };
    return preview(call, state);
  }

  /** Of one drawn call for each operation, an unseen rule or else the write seen least. It leads to deep states. */
  function dive(): Choice | undefined {
    let rarest: Choice | undefined;
    for (const operation of operations) {
      const call = drawn(player.state, [operation]);
      const choice = call && preview(call);
      if (!choice) continue;
      const seen = count(choice.outcome.rule.id);
      if ((choice.writes || seen === 0) && (!rarest || seen < count(rarest.outcome.rule.id))) rarest = choice;
    }
    return rarest;
  }

  const wayOf = ({ outcome: { rule }, field }: Choice): string =>
    field === undefined ? rule.id : `${rule.id} ${field}`;

  /** Proposes until a call is taken: surely if it is a new way to a rule, else the likelier the rarer that rule is. */
  function sift(): Choice | undefined {
    let fallback: Choice | undefined;
    for (let tries = 0; tries < TRIES; tries++) {
      // The run's mix may have nothing to do in this state.
      const choice = tries < TRIES / 2 ? propose(player.state) : propose(player.state, operations);
      if (!choice) continue;
      const usual = count("choices") / (count("rules") + 1);
      const rarity = Math.min(1, (usual + 1) / (count(choice.outcome.rule.id) + 1));
      if (count(wayOf(choice)) === 0 || dice.chance(choice.writes ? Math.max(rarity, 0.4) : rarity * 0.5))
        return choice;
      if (!fallback?.writes) fallback = choice;
    }
    return fallback;
  }

  function choose(): Choice | undefined {
    const choice = (dice.chance(diveRate) && dive()) || sift();
    if (!choice) return undefined;
    const { id } = choice.outcome.rule;
    if (count(id) === 0) raise("rules");
    raise("choices");
    raise(id);
    if (choice.field !== undefined) raise(wayOf(choice));
    if (choice.writes) writes.push(choice.call);
    return choice;
  }

  return { ...drawer, preview, propose, choose, near: (call) => nearCall(dice, call, drawer.recall)?.call };
}
