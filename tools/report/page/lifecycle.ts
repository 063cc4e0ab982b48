import { createRequire } from "node:module";
import type * as Dagre from "@dagrejs/dagre";
import type { Certificate, LifecycleTransition } from "../../../generated/assay/index.js";
import { visible } from "../../failure/table.js";
import { grouped } from "../../json/grouped.js";
import { type Markup, markup } from "../markup.js";
import { counted, number } from "../../certificate/words.js";

const require = createRequire(import.meta.url);

/** A larger diagram is slow to lay out and cannot be read, so it is left to the table. */
const MOST_DRAWN = 80;
const LONGEST_LABEL = 32;
/** Of the 13px monospace font that stages are set in. */
const CHARACTER_WIDTH = 7.9;
const NODE_HEIGHT = 32;

function labelOf(stage: string): string {
  const characters = [...visible(stage)];
  return characters.length > LONGEST_LABEL
    ? `${characters.slice(0, LONGEST_LABEL - 1).join("")}…`
    : characters.join("");
}

/** East Asian characters and emoji take two cells. */
const widthOf = (label: string): number => label.replace(/[^\0-\u10ff]/gu, "__").length * CHARACTER_WIDTH;

const at = ({ x, y }: Dagre.Point): string => `${Math.round(x)} ${Math.round(y)}`;

type Box = Dagre.Point & { width: number; height: number };

/** Where a line meets a box: on the side that faces its next point, and a little towards that point. */
function port(box: Box, towards: Dagre.Point): Dagre.Point {
  const reach = Math.max(0, box.height / 2 - 6);
  return {
    x: box.x + (Math.sign(towards.x - box.x) * box.width) / 2,
    y: box.y + reach * Math.tanh((towards.y - box.y) / 60),
  };
}

/** A line that is level at each of the layout's points, so that it runs through its label and clear of other boxes. */
function line(from: Box, bends: readonly Dagre.Point[], to: Box): Markup {
  const points = [port(from, bends[0] ?? to), ...bends, port(to, bends.at(-1) ?? from)];
  const curves = points.slice(1).map((end, i) => {
    const start = points[i]!;
    const x = (start.x + end.x) / 2;
    return `C${at({ x, y: start.y })} ${at({ x, y: end.y })} ${at(end)}`;
  });
  return markup`M${at(points[0]!)}${curves}`;
}

function stageShape(stage: string | null, { width, height }: Box): Markup {
  if (stage === null) return markup`<circle r="6"/>`;
  return markup`<rect x="${-width / 2}" y="${-height / 2}" width="${width}" height="${height}" rx="7"/><text>${labelOf(stage)}</text>`;
}

function diagram(name: string, transitions: readonly LifecycleTransition[]): Markup {
  const { Graph, layout } = require("@dagrejs/dagre") as typeof Dagre;
  const graph = new Graph<Dagre.GraphLabel, Dagre.NodeLabel, Dagre.EdgeLabel>();
  graph.setGraph({ rankdir: "LR", nodesep: 22, edgesep: 14, ranksep: 56, marginx: 8, marginy: 8 });
  // Nodes go by number, since the library keeps them as keys of plain objects. It starts from the first.
  const ordered = transitions.toSorted(
    (a, b) => Number(b.from === null) - Number(a.from === null) || b.count - a.count,
  );
  const stages = [...new Set(ordered.flatMap(({ from, to }) => [from, to]))];
  const keyOf = (stage: string | null): string => String(stages.indexOf(stage));
  const boxOf = (stage: string | null): Box => graph.node(keyOf(stage)) as Box;
  for (const stage of stages) {
    const width = stage === null ? 12 : Math.ceil(widthOf(labelOf(stage))) + 24;
    graph.setNode(keyOf(stage), { width, height: stage === null ? 12 : NODE_HEIGHT });
  }
  // A transition and its reverse share a line, which saves most crossings.
  const pairs = grouped(ordered, ({ from, to }) => [keyOf(from), keyOf(to)].sort().join());
  for (const [{ from, to, count }, back] of pairs) {
    const width = (number(count).length + (back ? 2 : 0)) * 7;
    graph.setEdge(keyOf(from), keyOf(to), { width, height: back ? 32 : 14, labelpos: "c" });
  }
  layout(graph);

  const lines = pairs.map(([{ from, to, count }, back]) => {
    const { points = [], x = 0, y = 0 } = graph.edge(keyOf(from), keyOf(to));
    const [right, left] = boxOf(from).x < boxOf(to).x ? [count, back?.count] : [back?.count, count];
    const text = (shown: string, down = 0): Markup =>
      markup`<text transform="translate(${at({ x, y: y + down })})">${shown}</text>`;
    return {
      path: markup`<path${back && markup` class="both"`} d="${line(boxOf(from), points.slice(1, -1), boxOf(to))}"/>\n`,
      label: back ? [text(`${number(right ?? 0)} →`, -10), text(`← ${number(left ?? 0)}`, 10)] : text(number(count)),
    };
  });
  const boxes = stages.map((stage) => {
    const isFinal = !transitions.some(({ from }) => from === stage);
    return markup`<g${isFinal && markup` class="final"`} transform="translate(${at(boxOf(stage))})">${stageShape(stage, boxOf(stage))}</g>\n`;
  });
  const [width, height] = [Math.ceil(graph.graph().width ?? 0), Math.ceil(graph.graph().height ?? 0)];
  return markup`<svg role="img" aria-label="The stages of ${name}. The table below lists the same transitions." viewBox="0 0 ${width} ${height}" style="max-width:${Math.round(width * 1.15)}px;min-width:${Math.round(width * 0.7)}px">
<marker id="arrow" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="5" markerHeight="5" orient="auto-start-reverse"><path d="M0 0L8 4L0 8z"/></marker>
<g class="arrows">${lines.map(({ path }) => path)}</g><g class="counts">${lines.map(({ label }) => label)}</g>
<g class="stages">${boxes}</g></svg>`;
}

export function lifecycleSection({ lifecycle, rules }: Certificate): Markup | undefined {
  if (!lifecycle) return undefined;
  const { name, transitions } = lifecycle;
  const drawn = transitions.length <= MOST_DRAWN;
  const rows = transitions.map(
    ({ from, to, count }) =>
      markup`<tr><td>${from === null ? "new" : markup`<code>${from}</code>`}</td><td><code>${to}</code></td><td class="n">${number(count)}</td></tr>\n`,
  );
  const gaps = rules.some(({ reached }) => reached === 0)
    ? markup`There may be others, since <a href="#rules">some rules were not reached</a>.`
    : "One that it never made is not shown.";
  const body =
    transitions.length === 0
      ? markup`<p class="lead">This run exercised no transition.</p>`
      : markup`<p class="lead">The transitions that this run exercised, and how often. A grey stage is one that it never left. ${gaps}</p>
<div class="card">${drawn && markup`<div class="scroll diagram">${diagram(name, transitions)}</div>`}
<details${!drawn && " open"}><summary>${counted(transitions.length, "transition")}, as a table</summary>
<table><thead><tr><th>From</th><th>To</th><th class="n">Times</th></tr></thead><tbody>${rows}</tbody></table></details></div>`;
  return markup`<section id="lifecycle" class="overview"><h2>Lifecycle: ${name}</h2>${body}</section>`;
}
