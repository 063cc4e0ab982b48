import type { Certificate, Layer } from "../../../generated/assay/index.js";
import { gapLines } from "../../certificate/gaps.js";
import { LAYERS } from "../../run/options.js";
import { type Content, type Markup, markup } from "../markup.js";
import {
  counted,
  countOf,
  listed,
  MARKS,
  number,
  runsOf,
  staleSentence,
  undecidedSentence,
  verdictSentence,
} from "../../certificate/words.js";

const STATUSES = ["pass", "fail", "known", "skip"] as const;

const LAYER_MEANINGS: Record<Layer, string> = {
  shape: "written values",
  state: "written decisions",
  sequence: "written steps",
  property: "generated calls",
  concurrency: "racing clients",
  crash: "kills and restarts",
};

const fact = (name: string, value: Content): Markup => markup`<div><dt>${name}</dt><dd>${value}</dd></div>`;

export function verdictHeader(certificate: Certificate): Markup {
  const { contract, contractVersion, contractDigest, implementation, target, seed, verdict, evidence } = certificate;
  const { reasons, results, profiles, staleBaseline = [] } = certificate;
  const [, headline, detail] = /^(.*?)(?:: | (?=after))(.*)$/s.exec(verdictSentence(certificate)) ?? [];
  const tolerated = verdict === "fails" && countOf(results, "fail") + reasons.length + staleBaseline.length === 0;
  const remarks = [
    ...reasons,
    ...(evidence === "reference-only" ? ["Only the reference ran, so this says nothing of any implementation."] : []),
    ...(profiles.notCovered.length > 0
      ? [`Profiles that the implementation does not offer: ${profiles.notCovered.join(", ")}.`]
      : []),
    ...(tolerated ? ["The baseline names every failure, so the exit code is 0."] : []),
    ...staleBaseline.map(staleSentence),
  ];
  return markup`<header class="${tolerated ? "known" : verdict}"><div class="wide">
<h1><span class="mark" aria-hidden="true">${MARKS[verdict]}</span><span>${contract} <em>${headline}</em> <small>${detail}</small></span></h1>
${remarks.length > 0 && markup`<ul class="remarks">${remarks.map((remark) => markup`<li>${remark}</li>`)}</ul>`}
<dl>${[
    fact("Implementation", implementation),
    target !== "" && fact("Reached by", markup`<code>${target}</code>`),
    fact(
      "Contract",
      markup`${contractVersion} · <code title="${contractDigest}">${contractDigest.slice(0, 12)}</code>`,
    ),
    fact("Seed", seed),
  ]}</dl>
</div></header>`;
}

function layerRow({ results, narrowed, interrupted, error }: Certificate, layer: Layer): Markup {
  const ofLayer = results.filter((result) => result.layer === layer);
  const cell = (count: number, status = ""): Markup =>
    count === 0 ? markup`<td class="n dim">·</td>` : markup`<td class="n ${status}">${number(count)}</td>`;
  const cells =
    ofLayer.length === 0
      ? markup`<td class="n dim" colspan="5">${narrowed.length > 0 || interrupted || error ? "none ran" : "none apply"}</td>`
      : [...STATUSES.map((status) => cell(countOf(ofLayer, status), status)), cell(runsOf(ofLayer))];
  return markup`<tr><th scope="row">${layer} <span class="dim">${LAYER_MEANINGS[layer]}</span></th>${cells}</tr>\n`;
}

function scopeOf({ narrowed, error, interrupted = error ? true : undefined, mergedShards }: Certificate): Content {
  const merged = mergedShards !== undefined && `, merged from ${counted(mergedShards, "shard")}`;
  if (narrowed.length === 0 && !interrupted) return ["A whole run", merged];
  const flags = narrowed.length > 0 && markup` by <code>${narrowed.join(" ")}</code>`;
  const how = [interrupted && "Interrupted", flags && (interrupted ? "narrowed" : "Narrowed")].filter(Boolean);
  return markup`<b class="known">${how.join(" and ")}</b>${flags}${merged}`;
}

export function coverageSection(certificate: Certificate): Markup {
  const { profiles, rules, results, calls, overlappingCalls, crashes, runtimeEnforcementProven } = certificate;
  const { unjudged, undecidedCases } = certificate;
  const reached = rules.filter((rule) => rule.reached > 0).length;
  const gaps = gapLines(certificate);
  const skips = [...new Set(results.filter(({ status }) => status === "skip").map(({ reason }) => reason ?? ""))];
  const facts = [
    fact("Scope", scopeOf(certificate)),
    fact("Profiles", profiles.covered.join(", ") || "none"),
    profiles.notCovered.length > 0 &&
      fact("Not covered", markup`<b class="known">${profiles.notCovered.join(", ")}</b>`),
    fact("Calls", `${number(calls)}, of which ${number(overlappingCalls)} overlapped; ${counted(crashes, "kill")}`),
    rules.length > 0 &&
      fact("Rules", [
        `${number(reached)} of ${number(rules.length)} reached`,
        reached < rules.length && markup`; <a href="#rules">${number(rules.length - reached)} not reached</a>`,
      ]),
    gaps.length > 0 &&
      fact(
        "Gaps",
        gaps.map((line) => markup`${line}<br>`),
      ),
    unjudged && fact("Not judged", `${listed(unjudged)}, which can reach data that other cases left`),
    undecidedCases !== undefined && fact("Undecided", undecidedSentence(undecidedCases)),
    skips.length > 0 && fact("Why skipped", listed(skips)),
    fact("Evidence", [
      markup`${certificate.evidence}; <code>runtimeEnforcementProven</code> is ${String(runtimeEnforcementProven)}`,
      runtimeEnforcementProven && `, which means no violation in ${counted(calls, "call")}`,
    ]),
  ];
  const columns = ["Passed", "Failed", "Known", "Skipped", "Runs"].map((name) => markup`<th class="n">${name}</th>`);
  return markup`<section id="coverage" class="overview"><h2>What this run covers</h2><div class="pair">
<div class="card scroll"><table><thead><tr><th>Layer</th>${columns}</tr></thead><tbody>
${LAYERS.map((layer) => layerRow(certificate, layer))}</tbody></table></div>
<dl class="card">${facts}</dl>
</div></section>`;
}
