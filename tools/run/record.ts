import type { CallStep, Step } from "../../generated/assay/index.js";
import { isForm } from "../cases/template.js";
import type { Entry } from "../check/entry.js";
import { type Called, calledIn } from "../check/log.js";
import { type Chosen, fieldAt, isShort, outcomesIn, sourceOf } from "../failure/chosen.js";
import { responseOf } from "../failure/violation.js";
import { isNumber } from "../json/number.js";
import { isObject, jsonEqual, type Path, valueAt, withKeyAt, withValueAt } from "../json/value.js";
import { mapParts, partsOf } from "../json/walk.js";
import { observedIn, variantsOf } from "./observed.js";
import type { Session } from "./session.js";
import type { Twist } from "../cases/twists.js";
import { issuerOf } from "./rest/sources.js";

const POSITION = /cursor|after|before|since|next|offset|page|token|etag|version|revision/i;

/** For each string and number among the arguments, the first and the last call that has it. */
function usesIn(calls: readonly Called[]): Map<unknown, { first: number; last: number }> {
  const uses = new Map<unknown, { first: number; last: number }>();
  for (const { entry } of calls) {
    for (const { value } of partsOf(entry.args))
      if (typeof value === "string" || isNumber(value))
        uses.set(value, { first: uses.get(value)?.first ?? entry.id, last: entry.id });
  }
  return uses;
}

/** What a session did, as steps that any implementation can take: a value that it chose becomes a `$from`. */
export function recordSteps({ log, entries, names, harness: { contract, fault } }: Session): Step[] {
  const chosen: Chosen[] = [];
  const observed: Chosen[] = [];
  const stepOfEntry = new Map<number, CallStep>();
  const uses = usesIn(log.flatMap(calledIn));
  let state = contract.model.initial;

  /** A short value under another name, such as `next: 2` passed as `after`, if it is no coincidence. */
  function renamed(entry: Entry, part: unknown, path: Path): Chosen | undefined {
    const source = observed.findLast(({ value }) => value === part);
    if (!source) return undefined;
    if (POSITION.test(fieldAt(contract, entry, path)) && POSITION.test(String(source.path.at(-1) ?? "next")))
      return source;
    return decides(entry, part, (other) => withValueAt(entry.args, path, other)) ? source : undefined;
  }

  /** An object that was passed back whole. Another implementation's may have other keys. */
  function passedBack(part: object): Chosen | undefined {
    for (const each of observed.toReversed()) {
      const paths = each.path.map((_, i) => each.path.slice(0, i));
      const path = paths.find((above) => jsonEqual(valueAt(responseOf(each.entry), above), part));
      if (path) return { ...each, path };
    }
    return undefined;
  }

  function originOf(entry: Entry, part: unknown, path: Path): { source?: Chosen; twist?: Twist } {
    if (contract.service) return { source: issuerOf(contract.service, entries, entry, part, path) };
    const found = sourceOf(contract, chosen, entry, part, path);
    return found ?? { source: isObject(part) ? passedBack(part) : renamed(entry, part, path) };
  }

  function formFor(source: Chosen, twist?: Twist): object {
    const name = `reply${source.entry.id}`;
    (stepOfEntry.get(source.entry.id) as CallStep).as = name;
    return { $from: [name, ...source.path].join("."), ...(twist && { $twist: twist }) };
  }

  /** Whether the call would meet another rule with other values for a part. That tells a short id from a coincidence. */
  function decides(entry: Entry, part: unknown, argsWith: (other: unknown) => unknown): boolean {
    const ruleFor = (call: Entry): unknown => outcomesIn(contract, state, call)[0]?.rule;
    return variantsOf(part)
      .map((other) => ({ ...entry, args: argsWith(other) as unknown[] }))
      .some((call) => contract.isWellFormed(call) && ruleFor(call) !== ruleFor(entry));
  }

  /** The keys of a map may be chosen values, or names. */
  function mapTemplateOf(entry: Entry, map: object, path: Path): object {
    const entries = Object.entries(map).map(([key, part]) => {
      const argsWith = (other: unknown): unknown => withKeyAt(entry.args, [...path, key], other, part);
      const source = chosen.findLast(
        ({ value }) => String(value) === key && (!isShort(value) || decides(entry, value, argsWith)),
      );
      return [source ? formFor(source) : (names?.plain(key) ?? key), templateOf(entry, part, [...path, key])];
    });
    return entries.some(([key]) => isForm(key)) ? { $entries: entries } : Object.fromEntries(entries);
  }

  function templateOf(entry: Entry, value: unknown, at: Path): unknown {
    const replace = (part: unknown, path: Path): unknown => {
      if (isForm(part)) return { $literal: part };
      const { source, twist } = originOf(entry, part, path);
      if (source) return formFor(source, twist);
      if (isObject(part)) return mapTemplateOf(entry, part, path);
      return typeof part === "object" ? undefined : names?.plain(part);
    };
    return mapParts(value, replace, at);
  }

  function record({ entry, unknown }: Called): CallStep {
    const args = templateOf(entry, entry.args, []);
    const step = { call: entry.operation, args, ...(unknown && !fault && { unknown }) } as CallStep;
    stepOfEntry.set(entry.id, step);
    return step;
  }

  function noteChoices({ entry, effect }: Called): void {
    if (!effect || contract.service) return;
    // A value that a call gave before is the caller's own, or is noted already.
    const isWanted = (value: unknown): boolean => {
      const use = uses.get(value);
      if (!use || use.last <= entry.id) return false;
      return isShort(value) || (use.first > entry.id && !chosen.some((each) => each.value === value));
    };
    const found = observedIn(contract, effect, chosen, isWanted);
    observed.push(...found);
    chosen.push(...found, ...effect.bindings.map((each) => ({ ...each, entry })));
    state = effect.outcome.next;
  }

  return log.map((logged): Step => {
    let step: Step;
    if (logged.kind === "call") step = record(logged);
    else if (logged.kind === "advance") step = { advance: logged.ms };
    else if (logged.kind === "crash") {
      step = { crash: true, ...(logged.during && { during: record(logged.during), afterMs: logged.afterMs }) };
    } else {
      const clients = [...new Set(logged.calls.map(({ client }) => client))];
      step = { parallel: clients.map((id) => logged.calls.filter(({ client }) => client === id).map(record)) } as Step;
    }
    calledIn(logged).forEach(noteChoices);
    return step;
  });
}
