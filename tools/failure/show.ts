import type { ShownDifference, ShownStep } from "../../generated/assay/index.js";
import { patchesBetween, pathOf } from "../cases/patch.js";
import { type Difference, differences, matches } from "../check/match.js";
import type { Contract } from "../contract/contract.js";
import { jsonText } from "../json/text.js";
import { isObject, preview } from "../json/value.js";
import type { Entry } from "../check/entry.js";
import { describe, FREE, isPlaceholder } from "../model/placeholder.js";
import { createAliases } from "./aliases.js";
import { brief, cut, opening, summary } from "./brief.js";
import { type Called, calledIn, type Logged } from "../check/log.js";
import { A_THROW } from "./signature.js";

const WIDTH = 160;

function showPatches(world: unknown, patched: unknown): ShownStep[] {
  return patchesBetween(world, patched).map(({ path, value }) => ({
    kind: "given",
    text: `${pathOf(path).join(".") || "world"} ${value === undefined ? "is absent" : `= ${preview(value, WIDTH)}`}`,
  }));
}

/** The steps of a log, ready to print. A state case's world is shown as its differences from `world`. */
export function showSteps(
  contract: Contract,
  log: readonly Logged[],
  culprit: Entry | undefined,
  world: unknown,
): ShownStep[] {
  const aliases = createAliases(contract);
  const shown: { entry: Entry; args: unknown[]; text: string }[] = [];

  function showArgs(entry: Entry, args: unknown[]): string {
    const own = contract.model.reference.show?.[entry.operation];
    const hidesWorld = contract.operations.get(entry.operation)?.answers === "stateCases" && world !== undefined;
    let text = args
      .slice(hidesWorld ? 1 : 0)
      .map(brief)
      .join(" ");
    try {
      if (own && contract.isWellFormed(entry)) text = own(...args);
    } catch {
      // It was written for real arguments, not aliases, and the plain form will do.
    }
    text = cut(text, WIDTH);
    // Two calls that differ must not look the same.
    const twin = shown.findLast((other) => other.entry.operation === entry.operation && other.text === text);
    const changes = twin ? differences(twin.args, args) : [];
    shown.push({ entry, args, text });
    if (!twin || changes.length === 0)
      return twin && jsonText(twin.args) !== jsonText(args) ? `${text} (keys reordered)` : text;
    const params = contract.operations.get(entry.operation)?.params ?? [];
    const listed = changes.slice(0, 3).map(({ path, expected, actual }) => {
      const field = path.length > 1 ? path.slice(1).join(".") : (params[Number(path[0])]?.name ?? "arguments");
      return `${field} ${preview(actual, 40)}, not ${preview(expected, 40)}`;
    });
    return `${text} (${listed.join("; ")})`;
  }

  function showReply(operation: string, value: unknown): string {
    const own = contract.isReply(operation, value) ? contract.model.reference.showReply?.[operation] : undefined;
    return contract.model.guard(`showReply for ${operation}`, () => cut((own ?? summary)(aliases.hide(value)), WIDTH));
  }

  function showCall(called: Called): ShownStep[] {
    const { entry } = called;
    const { operation, response } = entry;
    const text = showArgs(entry, aliases.apply(entry));
    const issued = aliases.note(called);
    let reply = response
      ? `throws ${preview(response.kind === "throw" && response.message.slice(0, 60), 60)}`
      : called.unknown
        ? "unknown outcome"
        : "no reply";
    if (response?.kind === "reply") reply = showReply(operation, response.value);
    reply = [reply, ...issued.filter((alias) => !reply.includes(alias))].join(", ");
    const isStateCall = contract.operations.get(operation)?.answers === "stateCases" && world !== undefined;
    const step: ShownStep = { kind: "call", operation, text, reply, ...(entry === culprit && { unexplained: true }) };
    return [...(isStateCall ? showPatches(world, entry.args[0]) : []), step];
  }

  return log.flatMap((logged): ShownStep[] => {
    if (logged.kind === "advance") return [{ kind: "advance", text: `${logged.ms < 0 ? "" : "+"}${logged.ms} ms` }];
    if (logged.kind === "race") {
      const events = logged.calls.flatMap(({ start, end }) => [start, end]).sort((a, b) => a - b);
      return logged.calls.flatMap((raced) =>
        showCall(raced).map((step) => ({
          ...step,
          client: raced.client,
          start: events.indexOf(raced.start),
          end: events.indexOf(raced.end),
        })),
      );
    }
    const calls = calledIn(logged).flatMap(showCall);
    if (logged.kind === "call") return calls;
    return [
      ...calls,
      { kind: "crash", text: `kill -9${logged.during ? ` ${logged.afterMs} ms into that call` : ""}, restart` },
    ];
  });
}

function showValue(value: unknown): string {
  if (typeof value === "string" && value.length > WIDTH)
    return `${preview(value.slice(0, 60), 60)} (${value.length} units)`;
  if (typeof value === "symbol") return String(value.description);
  if (isPlaceholder(value)) return describe(value);
  if (isObject(value) && Array.isArray(value.$oneOf)) return value.$oneOf.map(showValue).join(" or ");
  const readable = (part: unknown): unknown =>
    part === FREE ? undefined : isPlaceholder(part) ? `(${describe(part)})` : part;
  return cut(jsonText(opening(value, readable)) ?? "nothing", WIDTH);
}

export function showDifferences(found: readonly Difference[]): ShownDifference[] {
  // After a wrong status, or the wrong item in a list, the other differences only follow from it.
  const [{ path: place = [], expected: first } = {}] = found;
  const inOneItem = found.filter(({ path }) => typeof place[0] === "number" && path[0] === place[0]).length;
  const leads = (place.length === 1 && typeof first === "string") || inOneItem > 3;
  return found.slice(0, leads ? 1 : 3).flatMap(({ path, expected, actual }): ShownDifference[] => {
    const keys = path.map((key) => cut(String(key), 100));
    const dotted = keys.map((key) => (/^[^.\s]+$/.test(key) ? key : JSON.stringify(key))).join(".");
    const whole = { path: dotted, expected: showValue(expected), actual: showValue(actual) };
    if (actual === A_THROW && whole.expected.length > 80) return [{ ...whole, expected: summary(expected) }];
    if (!Array.isArray(expected) || !Array.isArray(actual) || expected.length === actual.length) return [whole];
    const first = Array.from({ length: expected.length + 1 }).findIndex(
      (_, i) => !matches(expected[i], actual[i], () => true),
    );
    return [
      { ...whole, expected: summary(expected), actual: summary(actual) },
      ...showDifferences(differences(expected[first], actual[first], [...path, first]).slice(0, 1)),
    ];
  });
}
