import type { Failure } from "../../../generated/assay/index.js";
import { Markup, markup } from "../markup.js";
import { stepsOf } from "./failure.js";
import { STYLE } from "./style.js";

export interface FailedTrace {
  contract: string;
  /** The history, and the line of the return that cannot be explained. */
  place: string;
  failure: Failure;
  stepLines: readonly number[];
}

/** The failure of a log as one file, which fetches nothing and runs no script. */
export function tracePage({ contract, place, failure, stepLines }: FailedTrace): string {
  return markup`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="generator" content="assay trace">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>✗ ${contract} cannot explain ${place}</title>
<style>${new Markup(STYLE)}</style>
</head>
<body>
<header class="fails"><div class="wide">
<h1><span class="mark" aria-hidden="true">✗</span><span>${contract} <em>cannot explain</em> <small>${place}</small></span></h1>
</div></header>
<main class="wide"><section id="failures"><details data-status="fail" open>
<summary><span><code>${failure.rule}</code> ${failure.sentence}</span></summary>
<div class="body">${stepsOf(failure, stepLines)}<p class="notes">${failure.notes.join("\n")}</p></div>
</details></section></main>
</body>
</html>
`.source;
}
