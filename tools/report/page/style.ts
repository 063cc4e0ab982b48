export const STYLE: string = `
:root {
  color-scheme: light dark;
  --page: light-dark(#f6f7f9, #0f1217); --card: light-dark(#fff, #171b22); --line: light-dark(#dde1e7, #2c333e);
  --text: light-dark(#1b2029, #e3e7ed); --dim: light-dark(#5b6574, #9aa5b4); --accent: light-dark(#2459c9, #82b1ff);
  --pass: light-dark(#13703a, #62d08a); --fail: light-dark(#b91f2e, #ff8f94); --known: light-dark(#875400, #f0bd5a);
  --mono: ui-monospace, "SF Mono", Menlo, Consolas, "DejaVu Sans Mono", monospace;
  scroll-padding-top: 72px;
}
* { box-sizing: border-box; }
body { margin: 0; background: var(--page); color: var(--text); font: 15px/1.5 system-ui, sans-serif; overflow-wrap: anywhere; }
code, .steps td, .call { font: 13px/1.5 var(--mono); }
code, .steps td, .notes { white-space: pre-wrap; }
a { color: var(--accent); }
dl, dd, figure, p { margin: 0; }
dt, thead th, .lead, figcaption, small, .dim, .none { color: var(--dim); }
:focus-visible { outline: 2px solid var(--accent); outline-offset: 1px; }
.wide { max-width: 1180px; margin: 0 auto; padding: 0 24px; }
.unseen { position: absolute; width: 1px; height: 1px; overflow: hidden; clip-path: inset(50%); }
.pass, .conforms { --tone: var(--pass); } .fail, .fails, .wrong { --tone: var(--fail); }
.known, .inconclusive { --tone: var(--known); } .skip { --tone: var(--dim); }
td.pass, td.fail, td.known, b.known { color: var(--tone); font-weight: 600; }
header, .badge, .wrong, .difference .pass, .difference .fail { background: color-mix(in srgb, var(--tone) 9%, var(--card)); }

header { padding: 26px 0 20px; border-top: 5px solid var(--tone); }
h1 { display: flex; gap: 16px; align-items: center; margin: 0; font-size: 28px; line-height: 1.25; }
h1 em { font-style: normal; color: var(--tone); }
h1 small { display: block; font-size: 17px; font-weight: 400; color: var(--text); }
.mark { flex: none; display: grid; place-items: center; width: 52px; height: 52px; border-radius: 50%; background: var(--tone); color: var(--card); }
header dl { display: flex; flex-wrap: wrap; gap: 8px 40px; margin: 16px 0 0 68px; }
header dt, thead th, .difference dt { font-size: 12px; font-weight: 600; }
.remarks { margin: 14px 0 0 68px; padding: 0 0 0 12px; max-height: 14em; overflow: auto; list-style: none; border-left: 3px solid var(--tone); }

.toolbar { position: sticky; top: 0; z-index: 2; background: var(--card); border-block: 1px solid var(--line); }
.toolbar .wide { display: flex; flex-wrap: wrap; gap: 6px 16px; justify-content: space-between; align-items: center; padding-block: 8px; }
nav, form { display: flex; flex-wrap: wrap; gap: 6px; }
nav { margin-left: -8px; gap: 0; }
nav a { padding: 4px 8px; border-radius: 6px; color: inherit; font-size: 14px; text-decoration: none; }
nav a:hover, summary:hover, button:hover { background: color-mix(in srgb, var(--accent) 8%, var(--card)); }
nav span:not(:empty) { margin-left: 5px; padding: 1px 6px; border-radius: 9px; background: var(--line); font-size: 12px; }
input, select, button { height: 32px; padding: 0 9px; border: 1px solid var(--line); border-radius: 6px; background: var(--page); color: inherit; font: inherit; font-size: 14px; }
input { width: 200px; } ::placeholder { color: var(--dim); }
button, summary { cursor: pointer; }
.more { margin-top: 10px; background: var(--card); }
.off, .filtered .overview, .empty .card, .empty .lead, .lead:empty, :root:not(.scripted) form { display: none; }
@media (scripting: none) { .off { display: revert; } }

main.wide { padding-bottom: 60px; }
h2 { margin: 30px 0 10px; font-size: 19px; }
.lead { margin: -8px 0 10px; font-size: 14px; }
.card, #failures details { background: var(--card); border: 1px solid var(--line); border-radius: 8px; }
.scroll { overflow-x: auto; }
.pair { display: grid; grid-template-columns: minmax(0, 6fr) minmax(0, 5fr); gap: 16px; }
dl.card { padding: 8px 16px; font-size: 14px; }
dl.card div, .next div { display: grid; grid-template-columns: 100px minmax(0, 1fr); padding: 5px 0; align-items: baseline; }
table { width: 100%; border-collapse: collapse; font-size: 14px; }
th, td { padding: 5px 12px; text-align: left; vertical-align: baseline; font-weight: 400; }
thead th { padding-block: 8px; white-space: nowrap; }
tbody tr { border-top: 1px solid var(--line); }
#coverage th { white-space: nowrap; } #coverage th .dim { margin-left: 4px; font-size: 13px; }
.n { text-align: right; white-space: nowrap; font-variant-numeric: tabular-nums; }
.bar { width: 120px; padding-left: 0; }
.bar i { display: inline-block; height: 8px; border-radius: 4px; background: var(--accent); opacity: .55; }
.rules, .results { min-width: 720px; } .rules th:first-child { width: 28%; }
.results td:nth-child(-n + 2) { width: 1%; white-space: nowrap; } .results td:nth-child(3) { width: 45%; }
.badge { display: inline-block; padding: 0 8px; border: 1px solid color-mix(in srgb, var(--tone) 35%, transparent); border-radius: 10px; color: var(--tone); font-size: 12px; font-weight: 600; white-space: nowrap; }

#failures details { margin-bottom: 8px; } #failures details[open] { margin-bottom: 16px; }
summary { position: relative; padding: 9px 16px 9px 36px; border-radius: 7px; list-style: none; }
summary::-webkit-details-marker { display: none; }
summary::before { content: ""; position: absolute; left: 15px; top: 16px; width: 7px; height: 7px; border: solid var(--dim); border-width: 0 2px 2px 0; rotate: -45deg; }
[open] > summary::before { rotate: 45deg; }
summary code { margin: 0 6px 0 4px; font-size: 14px; font-weight: 700; }
summary small { display: block; font-size: 13px; }
.body { display: grid; grid-template-columns: minmax(0, 1fr); gap: 14px; padding: 4px 16px 12px 36px; font-size: 14px; }
.steps { min-width: 640px; } .steps th:first-child { width: 1%; }
.steps td:first-child { color: var(--dim); white-space: nowrap; } .steps td:nth-child(2):not([colspan]) { width: 1%; white-space: nowrap; }
.steps td:nth-child(n + 3) { min-width: 11em; } .steps .client { color: var(--accent); }
.steps .crash td:last-child { color: var(--known); }
.steps .wrong td:last-child, .call b { color: var(--fail); font-weight: 700; }
.difference { display: grid; grid-template-columns: minmax(0, 1fr) repeat(2, minmax(0, 2fr)); gap: 8px; }
.difference div { padding: 6px 12px; border-left: 3px solid var(--tone, var(--line)); border-radius: 0 6px 6px 0; }
.difference dt { color: var(--tone, var(--dim)); }
.next { padding-top: 6px; border-top: 1px solid var(--line); } .next div { padding: 2px 0; }
.command { padding: 3px 6px; margin-left: -6px; border-radius: 4px; background: var(--page); user-select: all; }
figcaption { margin-bottom: 8px; font-size: 13px; }
.timeline { display: grid; grid-template-columns: 100px repeat(var(--events), minmax(min-content, 1fr)); gap: 6px 4px; align-items: center; }
.lane { grid-column: 1; color: var(--accent); }
.timeline hr { grid-column: 2 / -1; width: 100%; margin: 0; border: 0; border-top: 1px dashed var(--dim); opacity: .5; z-index: 0; }
.call { z-index: 1; display: flex; flex-wrap: wrap; gap: 0 12px; padding: 5px 10px; border: 1px solid var(--tone, var(--accent)); border-radius: 6px; }
.call:not(.wrong) { background: color-mix(in srgb, var(--accent) 9%, var(--card)); }
.call.fault { border: 1px dashed var(--fail); background: none; color: var(--fail); }
.call span:first-child { white-space: nowrap; } .call.wrong { border-width: 2px; }

.diagram { padding: 16px; border-bottom: 1px solid var(--line); }
#lifecycle summary { color: var(--dim); font-size: 14px; }
svg { display: block; margin: auto; }
svg text { fill: var(--text); font: 13px var(--mono); text-anchor: middle; dominant-baseline: central; }
.arrows path { fill: none; stroke: var(--dim); stroke-width: 1.3; marker-end: url(#arrow); }
.arrows .both { marker-start: url(#arrow); }
marker path, .stages circle { fill: var(--dim); }
.counts text { font-size: 11px; stroke: var(--card); stroke-width: 7px; stroke-linejoin: round; paint-order: stroke; }
.stages rect { fill: color-mix(in srgb, var(--accent) 10%, var(--card)); stroke: var(--accent); }
.final rect { fill: var(--page); stroke: var(--dim); }

@media (max-width: 900px) {
  .wide { padding-inline: 12px; } .toolbar { position: static; } h1 { font-size: 22px; }
  .pair, .difference { grid-template-columns: minmax(0, 1fr); }
  header dl, .remarks { margin-left: 0; } .body { padding-left: 16px; } #coverage th .dim { display: none; }
}
@media print { :root { color-scheme: light; } .toolbar { display: none; } }
`;
