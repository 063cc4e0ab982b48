// The ledger's peer. It takes amounts and waits from small numbers and from the contract's own limits.
import fc from "fast-check";
import { call, type Made, madeBy, sequencesOf, wait } from "./peer.js";

const HOUR = 3_600_000;
const DURATIONS = [1, 1000, HOUR - 1, HOUR, 24 * HOUR];
const amount = fc.oneof(
  { weight: 4, arbitrary: fc.integer({ min: 1, max: 10 }) },
  fc.constantFrom(100, 25_000, 50_000),
);
const duration = fc.constantFrom(...DURATIONS);
const id = (operation: string) => madeBy(operation).map((find) => (made: Made) => find(made)?.id);
const [account, transfer, hold] = [id("openAccount"), id("transfer"), id("placeHold")];

function positional(operation: string, ...params: fc.Arbitrary<unknown>[]) {
  const drawn = fc.tuple(...params).map((values) => (made: Made) => {
    const args = values.map((each) => (typeof each === "function" ? each(made) : each));
    return args.includes(undefined) ? undefined : args;
  });
  return call(operation, drawn, (reply) => reply.id !== undefined && reply);
}

export const commands = sequencesOf([
  positional("openAccount", fc.constantFrom("USD", "USD", "USD", "EUR"), fc.constantFrom(0, 10, 100)),
  positional("deposit", account, amount),
  positional("transfer", fc.constantFrom("a", "b", "c", "d"), account, account, amount),
  positional("reverse", transfer),
  positional("placeHold", account, account, amount, duration),
  positional("capture", hold, amount, fc.boolean()),
  positional("release", hold),
  positional("extendHold", hold, duration),
  positional("setFrozen", account, fc.boolean()),
  positional("closeAccount", account),
  positional("getAccount", account),
  positional("getHold", hold),
  positional("statement", account, fc.nat(2), fc.integer({ min: 1, max: 3 })),
  wait(...DURATIONS),
]);
