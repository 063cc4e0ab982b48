import type { ShownStep } from "../../generated/assay/index.js";

const isLandmark = ({ kind, client }: ShownStep): boolean =>
  kind === "advance" || kind === "crash" || client !== undefined;

function gapText(steps: readonly ShownStep[]): string {
  const counted = (count: number, noun: string, plural = `${noun}s`): string =>
    `${count} ${count === 1 ? noun : plural}`;
  const waits = steps.filter(({ kind }) => kind === "advance").map(({ text }) => Number.parseFloat(text));
  const crashes = steps.filter(({ kind }) => kind === "crash").length;
  const raced = steps.filter(({ client }) => client !== undefined).length;
  const among = [
    waits.length > 0 && `${counted(waits.length, "clock advance")} (${waits.reduce((a, b) => a + b)} ms in all)`,
    crashes > 0 && counted(crashes, "crash", "crashes"),
    raced > 0 && counted(raced, "racing call"),
  ].filter(Boolean);
  return `… ${counted(steps.length, "more step")}${among.length > 0 ? `, with ${among.join(", ")}` : ""}`;
}

/**
 * The first `head` and last `tail` steps, with a line of text for each run of steps left out. The wrong call always
 * stays, and so do the last `tail` clock advances, crashes and racing calls. The text counts any earlier ones.
 */
export function elided<Step extends ShownStep>(steps: readonly Step[], head: number, tail: number): (Step | string)[] {
  const middle = steps.slice(head, -tail);
  const kept = new Set([...middle.filter(isLandmark).slice(-tail), ...middle.filter((step) => step.unexplained)]);
  const runs: (Step | Step[])[] = [];
  for (const step of middle) {
    const last = runs.at(-1);
    if (kept.has(step)) runs.push(step);
    else if (Array.isArray(last)) last.push(step);
    else runs.push([step]);
  }
  const shown = runs.map((run) => (Array.isArray(run) ? (run.length > 1 ? gapText(run) : (run[0] as Step)) : run));
  return [...steps.slice(0, head), ...shown, ...steps.slice(head + middle.length)];
}
