import type { Certificate } from "../../generated/assay/index.js";
import { visible } from "../failure/table.js";
import { failuresByRule } from "./failures.js";
import { failureText, summaryText } from "./terminal.js";
import { counted, MARKS, number, verdictSentence } from "../certificate/words.js";

// A summary is pasted into job pages and pull requests, which limit its size. Text that Assay did not write appears
// only as code, where no link, mention or tag takes effect.

const MOST_FAILURES = 10;
const MOST_LINES = 20;
const LONGEST_BLOCK = 4000;
const LONGEST_SPAN = 200;

const cut = (text: string, most: number): string => visible(text.length > most ? `${text.slice(0, most)}…` : text);

function fenceFor(text: string, least: number): string {
  return "`".repeat((text.match(/`+/g) ?? []).reduce((most, { length }) => Math.max(most, length + 1), least));
}

function span(text: string): string {
  const shown = cut(text, LONGEST_SPAN).replaceAll("\n", "\\n") || " ";
  const [fence, pad] = [fenceFor(shown, 1), shown.includes("`") ? " " : ""];
  return fence + pad + shown + pad + fence;
}

function block(text: string): string {
  // The end of a failure holds the wrong reply and the command that replays it.
  const half = LONGEST_BLOCK / 2;
  const shown = visible(text.length > LONGEST_BLOCK ? `${text.slice(0, half)}\n…\n${text.slice(-half)}` : text);
  const fence = fenceFor(shown, 3);
  return `${fence}text\n${shown}\n${fence}`;
}

function section(title: string, lines: readonly string[]): string[] {
  const more = lines.length > MOST_LINES ? [`and ${number(lines.length - MOST_LINES)} more`] : [];
  return lines.length === 0 ? [] : [`### ${title}`, block([...lines.slice(0, MOST_LINES), ...more].join("\n"))];
}

export function markdownSummary(certificate: Certificate): string {
  const { contract, contractVersion, implementation, seed, verdict, reasons, results } = certificate;
  const groups = failuresByRule(results, "fail");
  const failures = groups
    .slice(0, MOST_FAILURES)
    .flatMap(([first, ...others]) => [
      `### ${span(first.failure.rule)} · ${counted(others.length + 1, "failure")}`,
      block(failureText(certificate, first, others)),
    ]);
  const known = results.filter(({ status }) => status === "known").map(({ id, reason }) => `${id}: ${reason}`);
  const paragraphs = [
    `## ${MARKS[verdict]} ${span(contract)} ${verdictSentence(certificate)}`,
    `Implementation ${span(implementation)} · contract version ${span(contractVersion)} · seed ${seed}`,
    ...(reasons.length > 0 ? [block(reasons.join("\n"))] : []),
    block(summaryText(certificate).replace(/^ {2}/gm, "")),
    ...failures,
    ...section(
      "Also broken",
      groups.slice(MOST_FAILURES).map(([{ failure }]) => `${failure.rule}   ${failure.sentence}`),
    ),
    ...section("Known failures", known),
  ];
  return `${paragraphs.join("\n\n")}\n`;
}
