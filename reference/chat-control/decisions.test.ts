import { expect, test } from "vitest";
import { stateCall } from "../../tools/cases/case.js";
import { loadCases } from "../../tools/cases/load.js";
import { loadContract } from "../../tools/contract/load.js";
import { withValueAt } from "../../tools/json/value.js";
import reference from "./index.js";
import { instantOf } from "./records.js";

const pathsIn = (value, path = []) =>
  typeof value === "object" && value !== null
    ? Object.entries(value).flatMap(([key, part]) => [[...path, key], ...pathsIn(part, [...path, key])])
    : [];

function decide(...args) {
  const context = { reply: (reply) => ({ reply }) };
  for (const rule of reference.operations.decide.flat()) {
    const outcome = rule.answer(context, ...args);
    if (outcome) return outcome.reply;
  }
}

const contract = await loadContract("chat-control");
/** For each act, the arguments of a written case in which it succeeds. */
const succeeding = new Map(
  loadCases(contract)
    .written.filter(({ layer }) => layer === "state")
    .map((written) => stateCall(contract, written).args)
    .filter((args) => !decide(...args).startsWith("refused"))
    .map((args) => [args[2] === "dispatch" ? "dispatch" : args[1].command.operation, args]),
);

test("every act has a written case in which it succeeds", () => expect(succeeding.size).toBe(21));

test.each([...succeeding])("%s is answered whatever breaks in its world", (_act, [base, request, phase]) => {
  const answers = pathsIn(base).flatMap((path) =>
    [undefined, null, "x"].map((part) => decide(withValueAt(base, path, part), request, phase)),
  );
  expect(new Set(answers.map((answer) => typeof answer))).toEqual(new Set(["string"]));
});

test("times are compared as instants, whatever their offset or fraction", () => {
  expect(instantOf("2026-03-02T10:30:00+01:00")).toBe(instantOf("2026-03-02T09:30:00.000Z"));
  expect(instantOf("2026-03-02T09:30:00.000001Z")).toBeGreaterThan(instantOf("2026-03-02T09:30:00Z"));
});
