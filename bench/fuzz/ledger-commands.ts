// The peer: a model-based test of the ledger as one would write it with `fc.commands`. It passes on the ids that were
// really issued, and takes amounts and waits from small numbers and from the contract's own limits.
import fc from "fast-check";
import type { Session } from "../../dist/run/session.js";

/** The ids issued so far, the latest first. */
export type Issued = Record<"openAccount" | "transfer" | "placeHold", string[]>;
type Command = fc.AsyncCommand<Issued, Session>;

const HOUR = 3_600_000;
const amount = fc.oneof(
  { weight: 4, arbitrary: fc.integer({ min: 1, max: 10 }) },
  fc.constantFrom(100, 25_000, 50_000),
);
const duration = fc.constantFrom(1, 1000, HOUR - 1, HOUR, 24 * HOUR);
const id = (of: keyof Issued) => fc.nat(2).map((age) => (issued: Issued) => issued[of][age] ?? issued[of][0]);
const [account, transfer, hold] = [id("openAccount"), id("transfer"), id("placeHold")];

function call(operation: string, ...params: fc.Arbitrary<unknown>[]): fc.Arbitrary<Command> {
  return fc.tuple(...params).map((drawn) => {
    const argsIn = (issued: Issued): unknown[] =>
      drawn.map((each) => (typeof each === "function" ? each(issued) : each));
    return {
      check: (issued) => !argsIn(issued).includes(undefined),
      async run(issued, session) {
        const response = (await session.call({ operation, args: argsIn(issued) }))?.entry.response;
        const made = response?.kind === "reply" ? (response.value as { id?: string }).id : undefined;
        if (made !== undefined) issued[operation as keyof Issued]?.unshift(made);
      },
    };
  });
}

export const ledgerCommands = fc.commands(
  [
    call("openAccount", fc.constantFrom("USD", "USD", "USD", "EUR"), fc.constantFrom(0, 10, 100)),
    call("deposit", account, amount),
    call("transfer", fc.constantFrom("a", "b", "c", "d"), account, account, amount),
    call("reverse", transfer),
    call("placeHold", account, account, amount, duration),
    call("capture", hold, amount, fc.boolean()),
    call("release", hold),
    call("extendHold", hold, duration),
    call("setFrozen", account, fc.boolean()),
    call("closeAccount", account),
    call("getAccount", account),
    call("getHold", hold),
    call("statement", account, fc.nat(2), fc.integer({ min: 1, max: 3 })),
    duration.map((ms): Command => ({ check: () => true, run: (_, session) => session.advance(ms) })),
  ],
  { maxCommands: 100, size: "max" },
);
