import type { Certificate, Result, RuleCoverage } from "../../../generated/assay/index.js";
import type { Failed } from "../failures.js";
import { grouped } from "../../json/grouped.js";
import { type Content, type Markup, markup } from "../markup.js";
import { counted, number, STATUS_WORDS } from "../../certificate/words.js";

/** The id of each failure's element. */
export type Anchors = ReadonlyMap<Failed, string>;

/** A list shows this many at a time, so that a page of 10,000 results lays out as fast as a short one. */
export const PAGE = { failures: 25, rules: 200, results: 100 };

const URGENCY = { fail: 0, known: 1, skip: 2, pass: 3 };

/** A list that the page's script filters and pages. Its items are the children of the element with `data-items`. */
export function listSection(id: keyof typeof PAGE, title: string, lead: string, list: Markup): Markup {
  return markup`<section id="${id}" data-page="${PAGE[id]}"><h2>${title}</h2><p class="lead">${lead}</p>
${list}
<p class="none" hidden>Nothing here matches the filter.</p><button class="more" type="button" hidden></button></section>`;
}

export const pastPage = (id: keyof typeof PAGE, index: number): Content => index >= PAGE[id] && markup` class="off"`;

export const badge = (status: Result["status"], text: string = STATUS_WORDS[status]): Markup =>
  markup`<span class="badge ${status}">${text}</span>`;

/** Counts differ by orders of magnitude, so the scale is logarithmic. */
function bar(count: number, most: number): Markup {
  const percent = Math.round((100 * Math.log1p(count)) / Math.log1p(most || 1));
  return markup`<td class="n">${number(count)}</td><td class="bar"><i style="width:${percent}%"></i></td>`;
}

export function rulesSection({ rules }: Certificate, anchors: Anchors): Markup | undefined {
  if (rules.length === 0) return undefined;
  const breaches = new Map(
    grouped([...anchors], ([{ failure }]) => failure.rule).map(([first]) => [first[0].failure.rule, first]),
  );
  const statusOf = ({ id, reached }: RuleCoverage): Result["status"] =>
    breaches.get(id)?.[0].status ?? (reached === 0 ? "skip" : "pass");
  const most = rules.reduce((largest, { reached }) => Math.max(largest, reached), 0);
  const rows = rules
    .toSorted((a, b) => URGENCY[statusOf(a)] - URGENCY[statusOf(b)])
    .map((rule, i) => {
      const [status, anchor] = [statusOf(rule), breaches.get(rule.id)?.[1]];
      const note = anchor
        ? markup`<a href="#${anchor}">${badge(status, status === "fail" ? "broken" : "known")}</a>`
        : status === "skip" && badge("skip", "not reached");
      return markup`<tr data-status="${status}"${pastPage("rules", i)}><th scope="row"><code>${rule.id}</code> ${note}</th> <td>${rule.sentence}</td> ${bar(rule.reached, most)}</tr>\n`;
    });
  return listSection(
    "rules",
    "Rules",
    "How often each rule was reached, with bars on a log scale. Those broken or not reached come first.",
    markup`<div class="card scroll"><table class="rules"><thead><tr><th>Rule</th><th>Says</th><th class="n">Reached</th><td class="bar"></td></tr></thead><tbody data-items>
${rows}</tbody></table></div>`,
  );
}

export function operationsSection({ operations }: Certificate): Markup | undefined {
  if (operations.length === 0) return undefined;
  const most = operations.reduce((largest, { calls }) => Math.max(largest, calls), 0);
  const rows = operations.map(({ name, calls, succeeded }) => {
    const note = succeeded === 0 && badge("skip", calls === 0 ? "not called" : "never succeeded");
    return markup`<tr><th scope="row"><code>${name}</code> ${note}</th><td class="n">${number(succeeded)}</td>${bar(calls, most)}</tr>\n`;
  });
  return markup`<section id="operations" class="overview"><h2>Operations</h2>
<div class="card scroll"><table><thead><tr><th>Operation</th><th class="n">Succeeded</th><th class="n">Calls</th><td class="bar"></td></tr></thead><tbody>
${rows}</tbody></table></div></section>`;
}

export function resultsSection({ results }: Certificate, anchors: Anchors): Markup | undefined {
  if (results.length === 0) return undefined;
  const rows = results
    .toSorted((a, b) => URGENCY[a.status] - URGENCY[b.status])
    .map((result, i) => {
      const { layer, id, status, runs, reason, signature, failure, undecided } = result;
      const anchor = anchors.get(result as Failed);
      const details = [
        anchor ? markup`<a href="#${anchor}">${failure?.signature}</a>` : signature,
        reason,
        runs !== undefined && counted(runs, "run"),
      ]
        .filter(Boolean)
        .map((detail, nth) => [nth > 0 && " · ", detail]);
      return markup`<tr data-status="${status}" data-layer="${layer}"${pastPage("results", i)}><td>${badge(status, undecided && "undecided")}</td> <td>${layer}</td> <td><code>${id}</code></td> <td>${details}</td></tr>\n`;
    });
  return listSection(
    "results",
    "Results",
    "Each written case and each property. Those that did not pass come first.",
    markup`<div class="card scroll"><table class="results"><thead><tr><th>Status</th><th>Layer</th><th>Case or property</th><th>Details</th></tr></thead><tbody data-items>
${rows}</tbody></table></div>`,
  );
}
