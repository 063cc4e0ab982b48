import type { Certificate, Failure, ShownDifference, ShownStep } from "../../../generated/assay/index.js";
import { isWritten } from "../../certificate/baseline.js";
import { elided } from "../../failure/elide.js";
import type { Failed } from "../failures.js";
import type { Group } from "../../json/grouped.js";
import { type Markup, markup } from "../markup.js";
import { counted, replayCommand } from "../../certificate/words.js";
import { type Anchors, badge, listSection, pastPage } from "./tables.js";
import { type Numbered, timelines, wholeTimeline } from "./timeline.js";

/** Past this, a case shows its two ends and the landmarks between, and its repro has the rest. */
const MOST_STEPS = 200;
const MOST_OPEN = 10;

function comparison(differences: readonly ShownDifference[]): Markup[] {
  return differences.map(
    ({ path, expected, actual }) => markup`<dl class="difference">
<div><dt>At</dt> <dd>${path === "" ? "the whole reply" : markup`<code>${path}</code>`}</dd></div>
<div class="pass"><dt>Expected</dt> <dd><code>${expected}</code></dd></div>
<div class="fail"><dt>Actual</dt> <dd><code>${actual}</code></dd></div></dl>`,
  );
}

function stepRow({ kind, text, operation, reply, client, unexplained, number }: Numbered): Markup {
  if (kind !== "call") {
    const label = { given: "with", advance: "clock", crash: "crash", fault: "" }[kind];
    return markup`<tr class="${kind}"><td></td><td colspan="3"><span class="dim">${label}</span> ${text}</td></tr>\n`;
  }
  const raced = client !== undefined && markup`<span class="client">│ client ${client}</span> `;
  const mark = unexplained && markup`<b role="img" aria-label="wrong:">✗</b> `;
  return markup`<tr${unexplained && markup` class="wrong"`}><td class="n">${number}</td> <td>${raced}${operation}</td> <td>${text}</td> <td>${mark}${reply}</td></tr>\n`;
}

function numbered(steps: readonly ShownStep[], lines?: readonly number[]): Numbered[] {
  let calls = 0;
  return steps.map((step) => ({ ...step, number: step.kind === "call" ? (lines?.[calls++] ?? ++calls) : calls }));
}

/** `lines` numbers the calls of a log. */
export function stepsOf({ steps: all, differences, rule, signature }: Failure, lines?: readonly number[]): Markup {
  if (all.length === 0) return markup`${comparison(differences)}`;
  // A hang or an unmet expectation is no fault of ordering.
  const blame =
    rule.startsWith("assay.") || signature.includes(", against the case") ? "fails here" : "no order explains this";
  const steps = numbered(all, lines);
  const rows = elided(steps, MOST_STEPS / 2, MOST_STEPS / 2).map((step) =>
    typeof step === "string" ? markup`<tr><td></td><td colspan="3" class="dim">${step}</td></tr>` : stepRow(step),
  );
  return markup`<div class="scroll"><table class="steps"><thead><tr><th class="n">${lines ? "Line" : "#"}</th><th>Call</th><th>Arguments</th><th>Reply</th></tr></thead><tbody>
${rows}</tbody></table></div>${comparison(differences)}${lines ? wholeTimeline(steps, blame) : timelines(steps, blame)}`;
}

function summaryOf(result: Failed, others: number): Markup {
  const { layer, id, status, failure } = result;
  const origin = [
    isWritten(result) ? `${layer} case ${id}` : `found by ${id}`,
    failure.shrunkFrom !== undefined && ` · shrunk from ${counted(failure.shrunkFrom, "call")}`,
    failure.flaky && " · flaky",
    others > 0 && ` · the shortest of ${counted(others + 1, "failure")} of this rule`,
  ];
  return markup`<summary><span>${badge(status)} <code>${failure.rule}</code> ${failure.sentence}</span> <small>${origin}</small></summary>`;
}

function bodyOf(certificate: Certificate, result: Failed): Markup {
  const { status, reason, history, failure } = result;
  const { signature, notes } = failure;
  const command = replayCommand(certificate, result);
  return markup`<div class="body">${status === "known" && markup`<p><b class="known">In the baseline:</b> ${reason}</p>`}
${stepsOf(failure)}${notes.length > 0 && markup`<p class="notes">${notes.join("\n")}</p>`}
<dl class="next">${[
    command && markup`<div><dt>Replay</dt> <dd><code class="command">${command}</code></dd></div> `,
    history && markup`<div><dt>History</dt> <dd><code>${history}</code></dd></div> `,
    markup`<div><dt>Signature</dt> <dd><code>${signature}</code></dd></div>`,
  ]}</dl></div>`;
}

export function failuresSection(
  certificate: Certificate,
  groups: readonly Group<Failed>[],
  anchors: Anchors,
): Markup | undefined {
  if (groups.length === 0) return undefined;
  const shortest = groups.map(([result, ...others]) => ({ result, others: others.length }));
  const rest = groups.flatMap(([, ...others]) => others.map((result) => ({ result, others: 0 })));
  const cards = [...shortest, ...rest].map(({ result, others }, i) => {
    const open = result.status === "fail" && i < Math.min(groups.length, MOST_OPEN);
    const [off, body] = [pastPage("failures", i), bodyOf(certificate, result)];
    return markup`<details id="${anchors.get(result)}" data-status="${result.status}" data-layer="${result.layer}"${open && " open"}${off}>${summaryOf(result, others)}
${off ? markup`<noscript>${body}</noscript>` : body}</details>\n`;
  });
  const lead = rest.length > 0 ? "The shortest failure of each broken rule comes first, then the others." : "";
  return listSection("failures", "Failures", lead, markup`<div data-items>\n${cards}</div>`);
}
