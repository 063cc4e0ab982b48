import { Random } from "../../json/random.js";
import { createChecker } from "../checker.js";
import { FIRST_PASS, LogChecker } from "../log-checker.js";
import { SendingOrderFirst } from "../sending-order.js";
import { modelOf, randomHistory, randomTable, restarts, TOKENS, waysOf } from "./tables.js";

/**
 * The index of the first event that no order explains, or the number of events. It tries every open call in every
 * way before each event, guesses each chosen token, and looks at a reply only when its call returns.
 */
export function firstUnexplained(table, events): number {
  let furthest = 0;
  const tried = new Set();
  const shown = TOKENS.filter((token) => events.some(({ entry }) => entry?.response?.value === token));
  const fits = ({ response }, value) =>
    (response.kind === "throw" ? "throw" : String(response.value)) === String(value);
  /** A call is `sent`, has taken effect with its reply still to `read`, or has a reply that is `right` or `wrong`. */
  function from(index, state, issued, open) {
    furthest = Math.max(furthest, index);
    if (furthest === events.length) return;
    const { kind, entry } = events[index];
    // A call that takes effect before another is sent may as well do so just after.
    if (kind === "call") return from(index + 1, state, issued, [...open, { entry, stage: "sent" }]);
    const key = `${index} ${JSON.stringify(state)} ${issued} ${open.map((call) => call.entry.id + call.stage)}`;
    if (tried.size === tried.add(key).size) return;
    if (kind === "crash") for (const after of restarts(table, state)) from(index + 1, after, issued, []);
    for (const [i, call] of open.entries()) {
      const replied = (way, at) => ({ ...call, stage: fits(call.entry, way.read(at)) ? "right" : "wrong" });
      if (call.stage === "right" && call.entry === entry) from(index + 1, state, issued, open.toSpliced(i, 1));
      else if (call.stage.startsWith("read")) from(index, state, issued, open.with(i, replied(call.way, state)));
      if (call.stage !== "sent") continue;
      // A token may also be one that no reply ever shows.
      for (const way of waysOf(table, state, call.entry, [
        ...shown.filter((each) => !issued.includes(each)),
        "unseen",
      ])) {
        const taken = way.later
          ? { ...call, way, stage: `read ${way.later}` }
          : call.entry.response && replied(way, way.next);
        const rest = call.entry.response ? open.with(i, taken) : open.toSpliced(i, 1);
        from(index, way.next, shown.includes(way.issued) ? [...issued, way.issued].sort() : issued, rest);
      }
    }
  }
  from(0, {}, [], []);
  return furthest;
}

/** The same from a checker, or else how it ended. */
export function indexFrom(checker, events) {
  for (const [index, { kind, entry }] of events.entries()) {
    const end =
      kind === "call"
        ? checker.open(entry)
        : kind === "return"
          ? checker.close(entry)
          : !checker.crash(0) && { kind: "undecided" };
    if (end?.kind === "unexplained") return index;
    if (end && end.kind !== "explained") return end;
  }
  return events.length;
}

export function indexFromLog(model, events, pass, kept?) {
  const end = indexFrom(new LogChecker({ model, fastModel: model }, pass, kept), events);
  return end.kind === "again" ? indexFromLog(model, events, end.pass, kept) : end;
}

/** Judges one random history as a case, as a log in one of three ways, and by trying all orders. */
export function compareWithAllOrders(seed: number) {
  const random = new Random(seed, "history");
  const table = randomTable(random);
  const events = randomHistory(random, table);
  const model = modelOf(table, seed % 10 === 0);
  const expected = firstUnexplained(table, events);
  // Other orders of keys are never taken up again once dropped, so forgetting is for models that do not look at them.
  const mayForget = table.partitioned || !table.wide.includes("all");
  const found = {
    case: indexFrom(seed % 4 === 3 ? new SendingOrderFirst(model) : createChecker(model), events),
    log: indexFromLog(
      model,
      events,
      seed % 3 === 1 ? { ...FIRST_PASS, exhaustive: "all" } : FIRST_PASS,
      seed % 3 === 2 && mayForget ? { calls: 1, returns: 0 } : undefined,
    ),
  };
  const disagreements = Object.entries(found).filter(([, index]) => index !== expected);
  return {
    isLinearizable: expected === events.length,
    disagreements: disagreements.map(([way, index]) => ({ seed, way, index, expected })),
  };
}
