import { createHash } from "node:crypto";
import type { Certificate } from "../../../generated/assay/index.js";
import { LAYERS } from "../../run/options.js";
import { failuresByRule } from "../failures.js";
import { Markup, markup } from "../markup.js";
import { MARKS, STATUS_WORDS, verdictSentence } from "../../certificate/words.js";
import { failuresSection } from "./failure.js";
import { lifecycleSection } from "./lifecycle.js";
import { coverageSection, verdictHeader } from "./overview.js";
import { SCRIPT } from "./script.js";
import { STYLE } from "./style.js";
import { operationsSection, resultsSection, rulesSection } from "./tables.js";

function toolbar({ results }: Certificate, sections: readonly string[]): Markup {
  const links = sections.map(
    (name) => markup`<a href="#${name.toLowerCase()}">${name}<span data-count="${name.toLowerCase()}"></span></a>`,
  );
  const statuses = Object.entries(STATUS_WORDS).map(
    ([status, word]) => markup`<option value="${status}">${word}</option>`,
  );
  const layers = LAYERS.filter((layer) => results.some((result) => result.layer === layer)).map(
    (layer) => markup`<option>${layer}</option>`,
  );
  return markup`<div class="toolbar"><div class="wide">
<nav aria-label="Sections">${links}</nav>
<form id="filters" role="search" autocomplete="off">
<input id="filter" type="search" aria-label="Filter" aria-keyshortcuts="/" placeholder="Filter (press /)" spellcheck="false">
<select id="status" aria-label="Status"><option value="">any status</option>${statuses}</select>
<select id="layer" aria-label="Layer"><option value="">any layer</option>${layers}</select>
<button id="theme" type="button" aria-label="Switch between light and dark" title="Light or dark">◐</button>
<span id="matches" class="unseen" role="status"></span>
</form></div></div>`;
}

/** One file that fetches nothing. Its policy lets no script run but its own, in case text ever escaped. */
export function htmlPage(certificate: Certificate): string {
  const { contract, verdict, results } = certificate;
  const groups = [...failuresByRule(results, "fail"), ...failuresByRule(results, "known")];
  const anchors = new Map(groups.flat().map((result, i) => [result, `failure-${i + 1}`]));
  const sections = Object.entries({
    Coverage: coverageSection(certificate),
    Failures: failuresSection(certificate, groups, anchors),
    Lifecycle: lifecycleSection(certificate),
    Operations: operationsSection(certificate),
    Rules: rulesSection(certificate, anchors),
    Results: resultsSection(certificate, anchors),
  }).filter(([, section]) => section);
  const names = sections.map(([name]) => name);
  const hash = createHash("sha256").update(SCRIPT).digest("base64");
  return markup`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-${hash}'; img-src data:; base-uri 'none'; form-action 'none'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>${MARKS[verdict]} ${contract} ${verdictSentence(certificate)}</title>
<style>${new Markup(STYLE)}</style>
</head>
<body>
${verdictHeader(certificate)}
${toolbar(certificate, names)}
<main class="wide">
${sections.map(([, section]) => markup`${section}\n`)}</main>
<script>${new Markup(SCRIPT)}</script>
</body>
</html>
`.source;
}
