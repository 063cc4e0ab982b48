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

/** Among a failure's steps: a clock advance, a crash, a racing call, a gap, or what is wrong with a reply. */
const LANDMARK = /^ +(?:[+-]\d+ ms|kill -9|\d+ {2}│|… |\^ )/;

/** Both ends, since the end of a failure has the command that replays it, and the landmarks between them. */
function shortened(text: string): string {
  const end = Math.floor(LONGEST_BLOCK / 3);
  const [from, to] = [text.lastIndexOf("\n", end), text.indexOf("\n", text.length - end)];
  const middle = text.slice(Math.max(from, 0), to < 0 ? undefined : to).split("\n");
  const landmarks = middle.filter((line, i) => LANDMARK.test(line) || /^ +\^ /.test(middle[i + 1] ?? ""));
  const width = Math.max(24, Math.floor(end / (landmarks.length || 1)));
  const kept = landmarks.slice(-end / 24).map((line) => cut(line.replace(/ {3,}/g, "   "), width));
  return [
    text.slice(0, from < 0 ? end : from),
    "…",
    ...kept,
    ...(kept.length > 0 ? ["…"] : []),
    text.slice(to < 0 ? -end : to + 1),
  ].join("\n");
}

function block(text: string): string {
  const shown = visible(text.length > LONGEST_BLOCK ? shortened(text) : text);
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
    `## ${MARKS[verdict]} ${span(contract)} ${verdictSentence(certificate, span)}`,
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
