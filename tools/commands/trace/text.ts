import { styleText } from "node:util";
import { stepLines, visible } from "../../failure/table.js";
import { nameOfHistory } from "./source.js";
import type { TraceResult } from "./trace.js";

const number = (count: number): string => count.toLocaleString("en");

export function traceText(result: TraceResult, history: string, colour: boolean): string {
  const { contract, verdict, calls, lost, line, failure, reason } = result;
  const paint = (style: "red" | "green" | "yellow", text: string): string =>
    colour ? styleText(style, text, { validateStream: false }) : text;
  const place = visible(`${nameOfHistory(history)}:${line}`);
  const counted = `${number(calls)} call${calls === 1 ? "" : "s"}${lost > 0 ? `, ${number(lost)} with no reply` : ""}`;
  if (verdict === "conforms") return paint("green", `✓ ${contract} explains this history: no violation in ${counted}`);
  if (!failure) return `${paint("yellow", `? ${place}: inconclusive after ${counted}`)}\n  ${reason}`;
  const labels = result.stepLines?.map((each) => `line ${each}`);
  const paragraphs = [
    stepLines(failure.steps, failure.differences, labels).join("\n"),
    visible(failure.notes.join("\n")),
  ];
  return [
    `${paint("red", `✗ ${visible(failure.rule)}`)}   ${visible(failure.sentence)}`,
    ...paragraphs.filter(Boolean).map((text) => text.replace(/^/gm, "  ")),
    paint("red", `✗ ${place}: ${contract} cannot explain this return, after ${counted}`) +
      (result.page === undefined ? "" : `\n  timeline: ${visible(result.page)}`),
  ].join("\n\n");
}
