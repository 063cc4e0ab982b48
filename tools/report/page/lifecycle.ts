import { createRequire } from "node:module";
import type * as Dagre from "@dagrejs/dagre";
import type { Certificate, LifecycleTransition } from "../../../generated/assay/index.js";
import { visible } from "../../run/table.js";
import { type Markup, markup } from "../markup.js";
import { counted, number } from "../words.js";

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

/** Through the ends, and rounding each bend. */
function curve(points: readonly Dagre.Point[]): string {
  const bends = points.slice(1, -1).map((bend, i) => {
    const next = points[i + 2]!;
    const isLast = i === points.length - 3;
    return `Q${at(bend)} ${at(isLast ? next : { x: (bend.x + next.x) / 2, y: (bend.y + next.y) / 2 })}`;
  });
  return `M${at(points[0]!)}${bends.join("") || `L${at(points.at(-1)!)}`}`;
}

function diagram(name: string, transitions: readonly LifecycleTransition[]): Markup {
  const { Graph, layout } = require("@dagrejs/dagre") as typeof Dagre;
  const graph = new Graph<Dagre.GraphLabel, Dagre.NodeLabel, Dagre.EdgeLabel>();
  graph.setGraph({ rankdir: "LR", nodesep: 26, edgesep: 14, ranksep: 36, marginx: 8, marginy: 8 });
  // Nodes go by number, since the library keeps them as keys of plain objects.
  const stages = [...new Set(transitions.flatMap(({ from, to }) => [from, to]))];
  const nodes = stages.map((stage, i) => {
    const size =
      stage === null ? { width: 12, height: 12 } : { width: widthOf(labelOf(stage)) + 24, height: NODE_HEIGHT };
    graph.setNode(String(i), size);
    return { stage, box: size as Required<Dagre.NodeLabel> };
  });
  const edges = transitions.map(({ from, to, count }) => {
    const route = { width: number(count).length * 7 + 4, height: 14, labelpos: "c" as const };
    graph.setEdge(String(stages.indexOf(from)), String(stages.indexOf(to)), route);
    return { count, route: route as Partial<Dagre.EdgeLabel> };
  });
  layout(graph);

  const arrows = edges.map(({ route: { points = [] } }) => points.length > 0 && markup`<path d="${curve(points)}"/>`);
  const counts = edges.map(
    ({ count, route: { x = 0, y = 0 } }) =>
      markup`<text x="${Math.round(x)}" y="${Math.round(y)}">${number(count)}</text>`,
  );
  const boxes = nodes.map(({ stage, box: { x, y, width, height } }) => {
    const isFinal = !transitions.some(({ from }) => from === stage);
    const shape =
      stage === null
        ? markup`<circle r="6"/>`
        : markup`<rect x="${-Math.round(width / 2)}" y="${-height / 2}" width="${Math.round(width)}" height="${height}" rx="7"/><text>${labelOf(stage)}</text>`;
    return markup`<g${isFinal && markup` class="final"`} transform="translate(${at({ x, y })})">${shape}</g>\n`;
  });
  const [width, height] = [Math.ceil(graph.graph().width ?? 0), Math.ceil(graph.graph().height ?? 0)];
  return markup`<svg role="img" aria-label="The stages of ${name}. The table below lists the same transitions." viewBox="0 0 ${width} ${height}" style="max-width:${Math.round(width * 1.15)}px;min-width:${Math.round(width * 0.7)}px">
<marker id="arrow" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="6" markerHeight="6" orient="auto"><path d="M0 0L8 4L0 8z"/></marker>
<g class="arrows">${arrows}</g><g class="counts">${counts}</g>
<g class="stages">${boxes}</g></svg>`;
}

export function lifecycleSection({ lifecycle }: Certificate): Markup | undefined {
  if (!lifecycle) return undefined;
  const { name, transitions } = lifecycle;
  const drawn = transitions.length <= MOST_DRAWN;
  const rows = transitions.map(
    ({ from, to, count }) =>
      markup`<tr><td>${from === null ? "new" : markup`<code>${from}</code>`}</td><td><code>${to}</code></td><td class="n">${number(count)}</td></tr>\n`,
  );
  const body =
    transitions.length === 0
      ? markup`<p class="lead">This run exercised no transition.</p>`
      : markup`<p class="lead">The transitions that this run exercised, and how often. One that it never made is not shown.</p>
<div class="card">${drawn && markup`<div class="scroll diagram">${diagram(name, transitions)}</div>`}
<details${!drawn && " open"}><summary>${counted(transitions.length, "transition")}, as a table</summary>
<table><thead><tr><th>From</th><th>To</th><th class="n">Times</th></tr></thead><tbody>${rows}</tbody></table></details></div>`;
  return markup`<section id="lifecycle" class="overview"><h2>Lifecycle: ${name}</h2>${body}</section>`;
}
