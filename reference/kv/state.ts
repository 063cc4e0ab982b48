import type { Context, Outcome } from "assay-contracts";
import type { Held } from "../../generated/kv/index.js";

export interface Row {
  key: string;
  value: string;
  expiresAt: number | null;
}

export interface Watcher {
  id: string;
  key: string;
  /** The changes that have not been handed over. */
  waiting: readonly { value: Held; at: number }[];
}

export interface State {
  /** In the order of their keys, so that writes taken in either order reach equal states. */
  rows: readonly Row[];
  watchers: readonly Watcher[];
}

/** The time is read only where it matters, which spares the checker a search for the instant of most calls. */
export type Clock = Pick<Context<State, unknown>, "now" | "healedAt">;

const LAG_MS = 1000;

/** The last moment for what fell due at `due`. The bound counts afresh once a fault is healed. */
export const deadline = ({ healedAt }: Clock, due: number): number => Math.max(due, healedAt) + LAG_MS;

export const rowOf = ({ rows }: State, key: string): Row | undefined => rows.find((row) => row.key === key);

export const held = (state: State, key: string): Held => rowOf(state, key)?.value ?? null;

/** The state after the key is stored, or removed for a null. Its watchers get the change, made at `clock.now`. */
export function changed(
  state: State,
  clock: Pick<Clock, "now">,
  key: string,
  value: Held,
  expiresAt: number | null = null,
): State {
  const { rows, watchers } = state;
  const index = rows.findLastIndex((row) => row.key < key) + 1;
  const told = (watcher: Watcher): Watcher =>
    watcher.key === key ? { ...watcher, waiting: [...watcher.waiting, { value, at: clock.now }] } : watcher;
  return {
    rows: rows.toSpliced(
      index,
      rows[index]?.key === key ? 1 : 0,
      ...(value === null ? [] : [{ key, value, expiresAt }]),
    ),
    watchers: watchers.length === 0 ? watchers : watchers.map(told),
  };
}

/** The states in which a call may find the key: once its time is up, the store removes it when it chooses. */
function foundIn(context: Clock & { state: State }, key: string): State[] {
  const { state } = context;
  const expiresAt = rowOf(state, key)?.expiresAt ?? null;
  if (expiresAt === null || context.now < expiresAt) return [state];
  const latest = deadline(context, expiresAt);
  const removed = changed(state, { now: Math.min(context.now, latest) }, key, null);
  return context.now > latest ? [removed] : [removed, state];
}

/** The outcomes of a call in each state in which it may find its key. */
export function withKey<Reply>(
  context: Context<State, Reply>,
  key: string,
  answer: (state: State) => Outcome<State, Reply> | Outcome<State, Reply>[] | false,
): Outcome<State, Reply>[] {
  let outcomes: Outcome<State, Reply>[] = [];
  for (const state of foundIn(context, key)) outcomes = outcomes.concat(answer(state) || []);
  return outcomes;
}
