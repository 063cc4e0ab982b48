import type { Random } from "../../json/random.js";
import { createModel } from "../../model/model.js";
import { rule } from "../../model/rule.js";

// Small random models, as tables. Each key has a number and a token. An operation gives, for each number, its outcomes.

const SIZE = 3;
export const TOKENS = ["a", "b", "c"];
const KEYS = ["x", "y"];
const SHOWS = ["constant", "constant", "constant", "number", "later", "token", "laterToken", "throw"];

export function randomTable(random: Random) {
  const [hasTokens, hasLater] = [random.chance(0.4), random.chance(0.3)];
  const outcome = (n) => {
    const shows = random.pick(
      SHOWS.filter((each) => (hasTokens || !/token/i.test(each)) && (hasLater || !/later/.test(each))),
    );
    const writes = shows !== "throw" && random.chance(0.6);
    return {
      shows,
      constant: [random.below(2)],
      writes,
      next: writes ? random.below(SIZE) : n,
      issues: writes && hasTokens && random.chance(0.5),
    };
  };
  const rows = () =>
    Array.from({ length: SIZE }, (_, n) => Array.from({ length: random.pick([1, 1, 2]) }, () => outcome(n)));
  return {
    operations: Array.from({ length: random.integer(2, 4) }, rows),
    restart: Array.from({ length: SIZE }, (_, n) => (n === 0 ? [0] : [n, random.below(SIZE)].slice(random.below(2)))),
    hasLater,
    partitioned: random.chance(0.6),
    // `all` shows every key, and `copy` writes one from another.
    wide: random.pick([[], [], ["all"], ["copy"], ["all", "copy"]]),
  };
}

export const EMPTY = { n: 0, token: null };

/** Without a partition, the keys are listed in the order of their first writes. */
export const listing = (table, state) =>
  table.partitioned ? KEYS.map((key) => (state[key] ?? EMPTY).n) : Object.keys(state).map((key) => key + state[key].n);

export function restarts(table, state) {
  return Object.keys(state).reduce(
    (states, key) =>
      states.flatMap((each) => table.restart[each[key].n].map((n) => ({ ...each, [key]: { ...each[key], n } }))),
    [state],
  );
}

export function modelOf(table, freezes) {
  const rulesOf = (rows) => [
    rule("row", "", ({ state, fresh, reply, throws }, key) => {
      const cell = state[key] ?? EMPTY;
      return rows[cell.n].map(({ shows, constant, writes, next, issues }) => {
        if (shows === "throw") return throws();
        const token = issues ? fresh("token") : cell.token;
        const [later, laterToken] = [(at) => [(at[key] ?? EMPTY).n], (at) => (at[key] ?? EMPTY).token];
        const value = { constant, number: [cell.n], token, later, laterToken }[shows];
        return reply(value, writes ? { ...state, [key]: { n: next, token } } : undefined);
      });
    }),
  ];
  const reference = {
    initial: {},
    operations: {
      ...Object.fromEntries(table.operations.map((rows, i) => [i, rulesOf(rows)])),
      all: [rule("all", "", ({ state, reply }) => reply(listing(table, state)))],
      copy: [rule("copy", "", ({ state, reply }, to, from) => reply([0], { ...state, [to]: state[from] ?? EMPTY }))],
    },
    restart: (state) => restarts(table, state),
    partition: table.partitioned ? ({ args }) => args : undefined,
  };
  return createModel({ reference, isWellFormed: () => true, isReply: () => true, placeOf: () => "table" }, freezes);
}

/** Each way that a call can go: the next state, and the response as read in some state. `tokens` may be issued. */
export function waysOf(table, state, { operation, args: [key, from] }, tokens) {
  if (operation === "all") return [{ next: state, read: () => listing(table, state) }];
  if (operation === "copy") return [{ next: { ...state, [key]: state[from] ?? EMPTY }, read: () => [0] }];
  const cell = state[key] ?? EMPTY;
  return table.operations[operation][cell.n].flatMap(({ shows, constant, writes, next, issues }) =>
    (issues ? tokens : [cell.token]).map((token) => ({
      next: writes ? { ...state, [key]: { n: next, token } } : state,
      issued: issues ? token : undefined,
      later: shows.startsWith("later") && shows,
      read(at) {
        if (shows === "later") return [(at[key] ?? EMPTY).n];
        if (shows === "laterToken") return (at[key] ?? EMPTY).token;
        return { constant, number: [cell.n], token, throw: "throw" }[shows];
      },
    })),
  );
}

/** What clients saw of an implementation that follows the table, but for a slip now and then. */
export function randomHistory(random: Random, table) {
  const [events, open] = [[], []];
  const [slips, losses, crashes] = [random.pick([0, 0.15, 0.3]), random.pick([0, 0.2, 0.5]), random.pick([0, 0, 0.08])];
  const keys = KEYS.slice(random.below(2));
  let [state, unused, left] = [{}, TOKENS, random.integer(3, table.hasLater ? 5 : 6)];
  while (left > 0 || open.length > 0) {
    const call = random.pick(open);
    if (random.chance(crashes)) {
      events.push({ kind: "crash" });
      [state, open.length] = [random.pick(restarts(table, state)), 0];
    } else if (left > 0 && (!call || random.chance(0.4))) {
      const operation = String(random.pick([...table.operations.keys(), ...table.wide]));
      const args = { all: [], copy: random.shuffled(KEYS) }[operation] ?? [random.pick(keys)];
      const entry = { id: events.length + 1, operation, args, now: 0, response: undefined };
      left--;
      events.push({ kind: "call", entry });
      open.push({ entry, isLost: random.chance(losses) });
    } else if (!call.way) {
      call.way = random.pick(
        waysOf(table, state, call.entry, unused.length > 0 && !random.chance(slips) ? unused : TOKENS),
      );
      if (!call.isLost || random.chance(0.7)) state = call.way.next;
      unused = unused.filter((token) => token !== call.way.issued);
    } else {
      open.splice(open.indexOf(call), 1);
      if (call.isLost) continue;
      const value = random.chance(slips) ? random.pick([[0], [1], [2], ...TOKENS, null]) : call.way.read(state);
      call.entry.response = value === "throw" ? { kind: "throw", message: "" } : { kind: "reply", value };
      events.push({ kind: "return", entry: call.entry });
    }
  }
  return events;
}
