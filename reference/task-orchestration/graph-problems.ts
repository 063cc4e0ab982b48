import type { FlowEdge, FlowGraph, FlowNode, GraphProblem } from "../../generated/task-orchestration/index.js";

type Place = Omit<GraphProblem, "kind">;

interface Survey {
  /** Each node whose id an earlier one has. It takes no further part. */
  repeats: FlowNode[];
  nodes: FlowNode[];
  edges: FlowEdge[];
  /** The edges whose two ends are nodes. */
  links: FlowEdge[];
  typeOf: (id: string) => FlowNode["type"] | undefined;
  idsOf: (type: FlowNode["type"]) => string[];
}

interface Check {
  kind: GraphProblem["kind"];
  sentence: string;
  find: (graph: Survey) => Place[];
}

function survey(graph: FlowGraph): Survey {
  const byId = new Map<string, FlowNode>();
  const repeats: FlowNode[] = [];
  for (const node of graph.nodes) {
    if (byId.has(node.id)) repeats.push(node);
    else byId.set(node.id, node);
  }
  const nodes = [...byId.values()];
  return {
    repeats,
    nodes,
    edges: graph.edges,
    links: graph.edges.filter(({ from, to }) => byId.has(from) && byId.has(to)),
    typeOf: (id) => byId.get(id)?.type,
    idsOf: (type) => nodes.filter((node) => node.type === type).map(({ id }) => id),
  };
}

/** The origins, and every node that links lead to from them. */
function reachedFrom(origins: string[], links: Pick<FlowEdge, "from" | "to">[]): Set<string> {
  const reached = new Set(origins);
  for (const id of reached) for (const { from, to } of links) if (from === id) reached.add(to);
  return reached;
}

/** Without any origin every node would be cut off, and one problem already says why. */
function cutOff(nodes: FlowNode[], origins: string[], links: Pick<FlowEdge, "from" | "to">[]): Place[] {
  const reached = reachedFrom(origins, links);
  return origins.length === 0 ? [] : nodes.filter(({ id }) => !reached.has(id)).map(({ id }) => ({ node: id }));
}

function conditionsOnCycles({ links, typeOf, idsOf }: Survey): Place[] {
  const between = links.filter(({ from, to }) => typeOf(from) === "condition" && typeOf(to) === "condition");
  const after = (id: string): string[] => between.filter(({ from }) => from === id).map(({ to }) => to);
  return idsOf("condition").flatMap((node) => (reachedFrom(after(node), between).has(node) ? [{ node }] : []));
}

/** The outcomes that a node's own config names. */
export function namedOutcomes(node: FlowNode): string[] {
  if (node.type === "wait_input" || node.type === "human_review") return [node.config.timeoutOutcome];
  if (node.type !== "condition") return [];
  return [...new Set([...node.config.guards.map(({ outcome }) => outcome), node.config.defaultOutcome])];
}

export function edgeFrom(edges: FlowEdge[], node: string, outcome: string): FlowEdge | undefined {
  return edges.find((edge) => edge.from === node && edge.outcome === outcome);
}

function outcomesWithoutEdges({ nodes, edges }: Survey): Place[] {
  return nodes.flatMap((node) =>
    namedOutcomes(node).flatMap((outcome) => (edgeFrom(edges, node.id, outcome) ? [] : [{ node: node.id, outcome }])),
  );
}

function inGuardsWithoutArrays(node: FlowNode): Place[] {
  if (node.type !== "condition") return [];
  return node.config.guards.flatMap(({ test }, guard) =>
    test.operator === "in" && !Array.isArray(test.value) ? [{ node: node.id, guard }] : [],
  );
}

const check = (kind: Check["kind"], sentence: string, find: Check["find"]): Check => ({ kind, sentence, find });

const eachEdge = (kind: Check["kind"], sentence: string, holds: (edge: FlowEdge, graph: Survey) => boolean): Check =>
  check(kind, sentence, (graph) => graph.edges.flatMap((edge, index) => (holds(edge, graph) ? [{ edge: index }] : [])));

/** In the order in which problems are listed. */
export const CHECKS: readonly Check[] = [
  check("repeated-node", "A node whose id an earlier node has is listed, and takes no further part.", ({ repeats }) =>
    repeats.map(({ id }) => ({ node: id })),
  ),
  check("no-start", "A graph needs a start node.", ({ idsOf }) => (idsOf("start").length === 0 ? [{}] : [])),
  check("extra-start", "Each start node after the first is listed.", ({ idsOf }) =>
    idsOf("start").flatMap((node, index) => (index > 0 ? [{ node }] : [])),
  ),
  check("no-end", "A graph needs an end node.", ({ idsOf }) => (idsOf("end").length === 0 ? [{}] : [])),
  eachEdge("unknown-source", "An edge must come from a node.", ({ from }, { typeOf }) => !typeOf(from)),
  eachEdge("unknown-target", "An edge must lead to a node.", ({ to }, { typeOf }) => !typeOf(to)),
  eachEdge("into-start", "No edge may lead into a start node.", ({ to }, { typeOf }) => typeOf(to) === "start"),
  eachEdge("out-of-end", "No edge may leave an end node.", ({ from }, { typeOf }) => typeOf(from) === "end"),
  check("repeated-edge", "An edge with the `from` and `outcome` of an earlier one is listed.", ({ edges }) =>
    edges.flatMap(({ from, outcome }, edge) => (edgeFrom(edges.slice(0, edge), from, outcome) ? [{ edge }] : [])),
  ),
  check("missing-edge", "Each guard's outcome, default and timeout outcome needs an edge.", outcomesWithoutEdges),
  check("unreachable", "Every node must be reachable from a start node.", ({ nodes, links, idsOf }) =>
    cutOff(nodes, idsOf("start"), links),
  ),
  check("dead-end", "Every node must reach an end node.", ({ nodes, links, idsOf }) => {
    const backwards = links.map(({ from, to }) => ({ from: to, to: from }));
    return cutOff(nodes, idsOf("end"), backwards);
  }),
  check("condition-cycle", "Each node on a cycle of condition nodes alone is listed.", conditionsOnCycles),
  check("in-needs-array", "The value of an `in` guard must be an array.", ({ nodes }) =>
    nodes.flatMap(inGuardsWithoutArrays),
  ),
];

export function problemsOf(graph: FlowGraph): GraphProblem[] {
  const surveyed = survey(graph);
  return CHECKS.flatMap(({ kind, find }) => find(surveyed).map((place) => ({ kind, ...place })));
}
