// What the peers share: model-based tests as one would write them with `fc.commands`, which pass on values from replies.
import fc from "fast-check";
import type { Session } from "../../dist/run/session.js";

/** By operation, the replies that made something, the latest first. */
export type Made = Record<string, Record<string, unknown>[] | undefined>;
export type Command = fc.AsyncCommand<Made, Session>;
/** Gives a call's arguments, or undefined if what they need has not been made. */
type Arguments = (made: Made, now: number) => unknown[] | undefined;

/** One of the last three things that an operation made. */
export const madeBy = (operation: string) =>
  fc.nat(2).map((age) => (made: Made) => made[operation]?.[age] ?? made[operation]?.[0]);

/** `keep` takes from a reply what it made, if anything. */
export function call(
  operation: string,
  drawn: fc.Arbitrary<Arguments>,
  keep?: (reply: Record<string, unknown>) => unknown,
): fc.Arbitrary<Command> {
  return drawn.map((argsIn) => ({
    check: (made) => argsIn(made, 0) !== undefined,
    async run(made, session) {
      const response = (await session.call({ operation, args: argsIn(made, session.now) ?? [] }))?.entry.response;
      const kept = response?.kind === "reply" && keep?.(response.value as Record<string, unknown>);
      if (kept) (made[operation] ??= []).unshift(kept as Record<string, unknown>);
    },
  }));
}

export const wait = (...durations: number[]): fc.Arbitrary<Command> =>
  fc.constantFrom(...durations).map((ms) => ({ check: () => true, run: (_, session) => session.advance(ms) }));

export const sequencesOf = (commands: fc.Arbitrary<Command>[]) =>
  fc.commands(commands, { maxCommands: 100, size: "max" });

export type Of = <T>(...choices: T[]) => T;

/** Takes one choice after another from a drawn number, so that a choice can depend on the replies so far. */
export function chooser(dice: number): Of {
  return (...choices) => {
    const index = dice % choices.length;
    dice = Math.floor(dice / (choices.length || 1));
    return choices[index] as never;
  };
}
export const times = <T>(count: number, each: T): T[] => Array<T>(count).fill(each);
export const rarely = (of: Of, oneIn: number) => of(...times(oneIn - 1, false), true);
export const weighted = (weight: number, make: (dice: number) => Command) => times(weight, fc.maxSafeNat().map(make));
