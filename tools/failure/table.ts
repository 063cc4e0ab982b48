import type { ShownDifference, ShownStep } from "../../generated/assay/index.js";
import { elided } from "./elide.js";

const MOST_STEPS = 30;
const WIDEST_COLUMN = 60;

/** Text from cases and implementations must not move the cursor, and marks that cannot be seen must be. */
export function visible(text: string): string {
  const escape = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return text.replace(/[^\P{Cc}\n]|\p{Cs}|[\u0300-\u036f\u200b-\u200f\u2028-\u202e\u2066-\u2069\ufeff]/gu, escape);
}

const oneLine = (text: string): string => visible(text).replaceAll("\n", "\\n");

export function differenceText({ path, expected, actual }: ShownDifference): string {
  return `${path === "" ? "" : `${path}: `}expected ${expected}, got ${actual}`;
}

/** A failure's steps as aligned lines, with the differences beneath the call that has them. */
export function stepLines(
  steps: readonly ShownStep[],
  differences: readonly ShownDifference[] = [],
  labels: readonly string[] = [],
): string[] {
  const calls = steps.filter(({ kind }) => kind === "call");
  const numbers = new Map(calls.map((step, index) => [step, labels[index] ?? String(index + 1)]));
  const operationOf = ({ operation = "", client }: ShownStep): string =>
    client === undefined ? operation : `│ client ${client}  ${operation}`;
  const kept = steps.length > MOST_STEPS ? elided(steps, 5, 15) : steps;
  const widest = (width: (step: ShownStep) => number): number =>
    Math.max(0, ...kept.map((step) => (typeof step !== "string" && numbers.has(step) ? width(step) : 0)));
  const numberWidth = (labels.at(-1) ?? String(calls.length)).length;
  const operationWidth = widest((step) => operationOf(step).length);
  const longest = widest(({ text }) => oneLine(text).length);
  // Where the replies cannot have a column of their own, each follows its call after an arrow.
  const [textWidth, gapBeforeReply] = longest > WIDEST_COLUMN ? [0, " → "] : [longest, "  "];
  const margin = " ".repeat(numberWidth + 2);
  const replyMargin = margin + " ".repeat(operationWidth + 2 + (longest > WIDEST_COLUMN ? 0 : textWidth + 2));

  return kept.flatMap((step) => {
    if (typeof step === "string") return [margin + step];
    const text = oneLine(step.text);
    if (step.kind !== "call") return [`${margin}${step.kind === "given" ? "with " : ""}${text}`];
    const head = `${numbers.get(step)?.padStart(numberWidth)}  ${operationOf(step).padEnd(operationWidth)}  ${text.padEnd(textWidth)}`;
    const reply = oneLine(step.reply ?? "");
    const marks = step.unexplained
      ? differences.map((difference) => `${replyMargin}^ ${oneLine(differenceText(difference))}`)
      : [];
    return [head + gapBeforeReply + reply, ...marks];
  });
}
