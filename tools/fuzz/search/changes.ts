import { childOf } from "../../json/value.js";
import { codeOf, featureOf } from "./coverage.js";
import type { Trial } from "./simulator.js";

const FIELD_NAME = /^[a-z][A-Za-z_]*$/;
const MOST = 12;

const classOf = (value: unknown): number => (value ? (typeof value === "object" ? 2 : 1) : 0);

/** Stands for each field of the state that a write changed, and for whether it was set, cleared, replaced, raised or lowered. */
export function changesOf(trial: Trial): readonly number[] {
  if (trial.changes) return trial.changes;
  const found: number[] = [];
  function note(field: number, how: number): void {
    const change = featureOf(field, how, 50);
    if (found.length < MOST && !found.includes(change)) found.push(change);
  }
  function visit(field: number, before: unknown, after: unknown): void {
    if (before === after) return;
    if (Array.isArray(before) && Array.isArray(after)) {
      if (before.length !== after.length)
        note(field, after.length > before.length ? (before.length === 0 ? 20 : 21) : after.length === 0 ? 22 : 23);
      if (after.length > 40) return;
      const gone = before.filter((item) => !after.includes(item));
      if (gone.length === 0) return;
      const come = after.filter((item) => !before.includes(item));
      if (gone.length === come.length) for (const [i, item] of come.entries()) visit(field, gone[i], item);
    } else if (classOf(before) === 2 && classOf(after) === 2) {
      for (const key in after as object) {
        const [old, value] = [childOf(before, key), (after as Record<string, unknown>)[key]];
        if (old !== value) visit(FIELD_NAME.test(key) ? featureOf(field, codeOf(key)) : field, old, value);
      }
    } else
      note(
        field,
        3 * classOf(before) + classOf(after) + (typeof after === "number" && after < (before as number) ? 9 : 0),
      );
  }
  if (trial.writes) visit(0, trial.before.state, trial.after.state);
  return (trial.changes = found);
}
