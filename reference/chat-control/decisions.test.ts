import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { valueAt, withValueAt } from "../../tools/json/value.js";
import { drawDecision } from "./draw/worlds.js";
import reference from "./index.js";
import { instantOf } from "./records.js";

const { samples, world } = parse(readFileSync("cases/chat-control/samples.yaml", "utf8"));

function expand(value) {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(expand);
  if (!value.$from) return Object.fromEntries(Object.entries(value).map(([key, part]) => [key, expand(part)]));
  const [name, ...path] = value.$from.split(".");
  return value.$with ? { ...expand(samples[name]), ...expand(value.$with) } : valueAt(expand(samples[name]), path);
}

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

/** The nth act's request, with no change made to it. */
const unchanged = (n) =>
  drawDecision({
    world: expand(world),
    chance: () => false,
    pick: (items) => (items.length > 20 ? items[n] : items[0]),
  });

test.each([...Array(21).keys()])("drawn request %i succeeds, and is answered whatever breaks in its world", (n) => {
  const [base, request, phase] = unchanged(n);
  expect(decide(base, request, phase)).not.toMatch(/^refused/);
  const answers = pathsIn(base).flatMap((path) =>
    [undefined, null, "x"].map((part) => decide(withValueAt(base, path, part), request, phase)),
  );
  expect(new Set(answers.map((answer) => typeof answer))).toEqual(new Set(["string"]));
});

test("times are compared as instants, whatever their offset or fraction", () => {
  expect(instantOf("2026-03-02T10:30:00+01:00")).toBe(instantOf("2026-03-02T09:30:00.000Z"));
  expect(instantOf("2026-03-02T09:30:00.000001Z")).toBeGreaterThan(instantOf("2026-03-02T09:30:00Z"));
});
