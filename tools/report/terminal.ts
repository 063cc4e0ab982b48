import { styleText } from "node:util";
import type { Certificate, Result } from "../../generated/assay/index.js";
import { isWritten } from "../certificate/baseline.js";
import { gapLines } from "../certificate/gaps.js";
import { LAYERS } from "../run/options.js";
import { stepLines, visible } from "../failure/table.js";
import { type Failed, failuresByRule } from "./failures.js";
import {
  counted,
  evidenceSentence,
  layerSentence,
  undecidedSentence,
  listed,
  MARKS,
  replayCommand,
  staleSentence,
  verdictSentence,
} from "../certificate/words.js";

const MOST_FAILURES = 8;

type Paint = (style: "red" | "green" | "yellow" | "bold" | "dim", text: string) => string;

const plain: Paint = (_, text) => text;
const indent = (text: string): string => text.replace(/^(?=.)/gm, "  ");

/** One failure, whole: it must be enough to fix the fault from. `others` broke the same rule. */
export function failureText(
  certificate: Certificate,
  result: Failed,
  others: readonly Result[] = [],
  paint: Paint = plain,
): string {
  const { rule, sentence, steps, differences, notes, shrunkFrom, flaky } = result.failure;
  const origin = isWritten(result) ? `${result.layer} case ${result.id}` : `found by ${result.id}`;
  const footer = [
    shrunkFrom === undefined ? origin : `shrunk from ${counted(shrunkFrom, "call")}`,
    replayCommand(certificate, result),
  ];
  const closing = [
    footer.filter(Boolean).join(" · "),
    ...(result.history ? [`the history as it happened: ${result.history}`] : []),
    ...(others.length > 0 ? [`also fails: ${listed([...new Set(others.map(({ id }) => id))])}`] : []),
  ];
  const paragraphs = [stepLines(steps, differences).join("\n"), visible(notes.join("\n"))].filter(Boolean).map(indent);
  return [
    `${paint("red", `✗ ${visible(rule)}`)}   ${visible(sentence)}${flaky ? paint("yellow", "   (flaky)") : ""}`,
    ...paragraphs,
    paint("dim", indent(visible(closing.join("\n")))),
  ].join("\n\n");
}

/** The shortest example of each broken rule, since one fault tends to fail many cases. */
export function failuresText(certificate: Certificate, paint: Paint = plain): string[] {
  const groups = failuresByRule(certificate.results, "fail");
  const shown = groups
    .slice(0, MOST_FAILURES)
    .map(([first, ...others]) => failureText(certificate, first, others, paint));
  const more = groups.slice(MOST_FAILURES).map(([first]) => visible(first.failure.rule));
  return more.length === 0
    ? shown
    : [...shown, `${paint("red", "✗")} Also broken, as the certificate shows: ${more.join(", ")}`];
}

const MOST_RESOURCES = 12;

/** What was inferred from an OpenAPI document, and what the run did not do. */
function apiRows({ api }: Certificate): [string, string[]][] {
  if (!api) return [];
  const { inferred, withheld, off, leftBehind } = api;
  const more = inferred.length - MOST_RESOURCES;
  const rest = more > 0 ? [`and ${more} more, in the certificate`] : [];
  return [
    [
      "inferred",
      inferred.length > 0 ? [...inferred.slice(0, MOST_RESOURCES), ...rest] : ["no resource that Assay can create"],
    ],
    ["not covered", withheld.length > 0 ? [`${listed(withheld)}, which may change what Assay did not make`] : []],
    ["turned off", off],
    [
      "left behind",
      leftBehind.length > 0
        ? [`${counted(leftBehind.length, "item")} could not be deleted: ${listed(leftBehind)}`]
        : [],
    ],
  ];
}

function summaryRows(certificate: Certificate): [string, string][] {
  const {
    results,
    rules,
    profiles,
    narrowed,
    overlappingCalls,
    crashes,
    mergedShards,
    staleBaseline = [],
  } = certificate;
  const extras: Record<string, string> = {
    concurrency:
      overlappingCalls > 0
        ? `; ${counted(overlappingCalls, "call")} overlapped`
        : "; no calls overlapped: each returned before the next was sent",
    crash: crashes > 0 ? `; ${counted(crashes, "kill")}` : "",
  };
  const rows = LAYERS.flatMap((layer): [string, string][] => {
    const ofLayer = results.filter((result) => result.layer === layer);
    return ofLayer.length === 0 ? [] : [[layer, layerSentence(ofLayer) + (extras[layer] ?? "")]];
  });
  const unreached = rules.filter(({ reached }) => reached === 0).map(({ id }) => id);
  const partly = `${rules.length - unreached.length} of ${rules.length} reached; not reached: ${listed(unreached)}`;
  if (rules.length > 0)
    rows.push(["rules", unreached.length === 0 ? `all ${counted(rules.length, "rule")} reached` : partly]);
  for (const [i, line] of gapLines(certificate).entries()) rows.push([i === 0 ? "gaps" : "", line]);
  const absent = profiles.notCovered.length > 0 ? `; not covered: ${profiles.notCovered.join(", ")}` : "";
  if (profiles.covered.length > 0) rows.push(["profiles", profiles.covered.join(", ") + absent]);
  const { clock, reset, unjudged, undecidedCases, operations } = certificate;
  const unknown = operations.reduce((sum, each) => sum + (each.unknown ?? 0), 0);
  const running = [
    clock && `on its own clock, give or take ${clock.skewMs} ms`,
    reset === false && "never reset",
    unknown > 0 && counted(unknown, "unknown outcome"),
  ].filter(Boolean);
  if (running.length > 0) rows.push(["running", running.join("; ")]);
  for (const [name, lines] of apiRows(certificate))
    for (const [i, line] of lines.entries()) rows.push([i === 0 ? name : "", line]);
  if (unjudged) rows.push(["not judged", `${listed(unjudged)}, which can reach data that other cases left`]);
  if (undecidedCases) rows.push(["undecided", undecidedSentence(undecidedCases)]);
  if (narrowed.length > 0) rows.push(["narrowed", `by ${narrowed.join(" ")}`]);
  if (mergedShards !== undefined) rows.push(["merged", `from ${counted(mergedShards, "shard")}`]);
  for (const entry of staleBaseline.slice(0, MOST_FAILURES)) rows.push(["stale", staleSentence(entry)]);
  if (staleBaseline.length > MOST_FAILURES)
    rows.push([
      "stale",
      `${counted(staleBaseline.length - MOST_FAILURES, "more entry", "more entries")}, in the certificate`,
    ]);
  return [...rows, ["evidence", evidenceSentence(certificate)]];
}

/** What ran, as aligned lines. */
export function summaryText(certificate: Certificate): string {
  return summaryRows(certificate)
    .map(([name, text]) => `  ${name.padEnd(12)} ${visible(text)}`)
    .join("\n");
}

export function terminalText(certificate: Certificate, colour: boolean): string {
  const paint: Paint = colour ? (style, text) => styleText(style, text, { validateStream: false }) : plain;
  const { contract, contractVersion, implementation, seed, verdict, reasons } = certificate;
  const style = ({ conforms: "green", fails: "red", inconclusive: "yellow" } as const)[verdict];
  return [
    paint("bold", visible(`${contract} ${contractVersion} · ${implementation} · seed ${seed}`)),
    ...failuresText(certificate, paint),
    summaryText(certificate),
    [
      paint(style, `${MARKS[verdict]} ${visible(contract)} ${verdictSentence(certificate)}`),
      ...reasons.map((reason) => indent(visible(reason))),
    ].join("\n"),
  ].join("\n\n");
}
