import { PROTOCOL, type Target } from "../../targets/target.js";
import type { Contract } from "../../contract/contract.js";
import { copyJson } from "../../json/copy.js";
import type { Response } from "../../check/entry.js";
import { type Call, type Model, type Permitted, replyOf } from "../../model/model.js";
import { calledIn } from "../../check/log.js";
import { type Harness, Session } from "../../run/session.js";

/** `choice` is the index of the permitted outcome that is taken. By default it is the reference's own, the first. */
export type Move = { call?: Call; advance?: number; restart?: true; choice?: number };

/** What one case or run did, to be played again on a faulty implementation. */
export interface Tape {
  origin: "written" | "generated" | "explored";
  name: string;
  start: number;
  moves: Move[];
}

export interface Position {
  state: unknown;
  now: number;
  /** How many fresh values have been issued. */
  serial: number;
}

/** A call made from a position, and all that may come of it. */
export interface Site extends Position {
  call: Call;
  permitted: readonly Permitted[];
  serialAfter: number;
}

export interface Conduct {
  response: Response;
  next: unknown;
}

export function siteAt(model: Model, { state, now, serial }: Position, call: Call): Site {
  let issued = serial;
  const permitted = model.step(state, call, now, {
    fresh: (kind, options) => (options?.example ? options.example(++issued) : `${kind}-${++issued}`),
    free: (example) => example,
  });
  return { state, now, serial, call, permitted, serialAfter: issued };
}

export function conductOf(outcome: Permitted): Conduct {
  const response: Response = outcome.throws
    ? { kind: "throw", message: `${outcome.rule.id}: ${outcome.rule.sentence}` }
    : { kind: "reply", value: copyJson(replyOf(outcome)) };
  return { response, next: outcome.next };
}

/** How an implementation that is made of the reference behaves. */
export interface Behaviour {
  begin?(start: number): void;
  wait?(ms: number): void;
  answer(position: Position, call: Call): Conduct & { serial: number };
  restart(position: Position): unknown;
}

export function rigOf(contract: Contract, behaviour: Behaviour, reference: boolean): Harness {
  const { name, operations, model } = contract;
  let position: Position = { state: model.initial, now: 0, serial: 0 };
  const target: Target = {
    hello: { protocol: PROTOCOL, name, operations: [...operations.keys()], durable: true, reference },
    async reset(now) {
      position = { state: model.initial, now, serial: 0 };
      behaviour.begin?.(now);
    },
    async setClock(now) {
      behaviour.wait?.(now - position.now);
      position = { ...position, now };
    },
    async call(call) {
      const { response, next, serial } = behaviour.answer(position, call);
      position = { state: next, now: position.now, serial };
      return { response, atOnce: true };
    },
    async kill() {},
    async reopen() {
      position = { ...position, state: behaviour.restart(position) };
    },
    async close() {},
  };
  return { contract, target, nextDataDir: () => () => "" };
}

/** The reference, taking the outcome that `choice` names where there is one. */
export function faithful(model: Model, choice: () => number): Behaviour {
  return {
    answer(position, call) {
      const { permitted, serialAfter } = siteAt(model, position, call);
      return { ...conductOf(permitted[choice()] ?? (permitted[0] as Permitted)), serial: serialAfter };
    },
    restart({ state, now }) {
      const states = model.restart(state, now);
      return states[choice() < states.length ? choice() : 0];
    },
  };
}

/** Has the checker judge a tape. `behave` is given the choice of the move in hand. */
export async function playTape(
  contract: Contract,
  { start, moves }: Tape,
  behave: (choice: () => number) => Behaviour,
): Promise<Session> {
  let choice = 0;
  const behaviour = behave(() => choice);
  const session = await Session.open(rigOf(contract, behaviour, false), start);
  for (const move of moves) {
    if (session.stopped) break;
    choice = move.choice ?? 0;
    if (move.call) await session.call(move.call);
    else if (move.restart) await session.crash();
    else await session.advance(move.advance ?? 0);
  }
  choice = 0;
  return session;
}

export function movesOf({ log }: Session): Move[] {
  return log.flatMap((logged): Move[] => {
    if (logged.kind === "advance") return [{ advance: logged.ms }];
    const calls = calledIn(logged).map(({ entry: { operation, args } }) => ({ call: { operation, args } }));
    return logged.kind === "crash" ? [...calls, { restart: true }] : calls;
  });
}
