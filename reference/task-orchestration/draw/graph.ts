import type {
  ConditionNode,
  FlowEdge,
  FlowGraph,
  FlowNode,
  Guard,
} from "../../../generated/task-orchestration/index.js";
import { namedOutcomes } from "../graph-problems.js";
import { type TaskDraw, VALUES } from "./values.js";

export const SKILL_CODES = ["read", "book"];
export const ROLE_CODE = "clerk";
export const TASK_TYPE = "check";

const STEP_TYPES = [
  "skill",
  "condition",
  "condition",
  "delegate_task",
  "wait_input",
  "human_review",
  "human_review",
] as const;

function drawPath({ pick }: TaskDraw, ids: string[]): string {
  return pick([
    "input.k",
    `nodes.${pick(ids)}.k`,
    pick(["input.k.k", "input.k.0", "input.k.length", "input.constructor", "task.evidenceIds", `nodes.${pick(ids)}`]),
  ]);
}

function drawGuard(draw: TaskDraw, ids: string[]): Guard {
  const { pick } = draw;
  const operator = pick(["eq", "in", "exists"] as const);
  const value = operator === "in" ? [pick(VALUES), pick(VALUES)] : pick(VALUES);
  return { outcome: pick(["yes", "no", "maybe"]), test: { path: drawPath(draw, ids), operator, value } };
}

function drawStep(draw: TaskDraw, id: string, ids: string[]): FlowNode {
  const { pick, chance, integer } = draw;
  const timed = { timeoutSeconds: integer(1, 90), timeoutOutcome: "late" };
  const type = pick(STEP_TYPES);
  switch (type) {
    case "skill": {
      const overrides = {
        ...(chance(0.3) && { timeoutSeconds: timed.timeoutSeconds }),
        ...(chance(0.3) && { maxAttempts: integer(1, 3) }),
      };
      return { id, type, config: { skillCode: pick(SKILL_CODES), skillVersion: 1, ...overrides } };
    }
    case "condition": {
      const guards = Array.from({ length: integer(0, 3) }, () => drawGuard(draw, ids));
      return { id, type, config: { guards, defaultOutcome: "else" } };
    }
    case "delegate_task":
      return { id, type, config: { taskType: TASK_TYPE, roleCode: ROLE_CODE } };
    case "wait_input":
      return { id, type, config: { correlationKey: draw.name("key"), ...timed } };
    case "human_review":
      return { id, type, config: { reviewPolicy: "any", ...timed } };
  }
}

/** A chain from start to end keeps the graph sound; the other outcomes jump ahead, or back to a node that waits. */
function drawEdges({ pick, chance }: TaskDraw, nodes: FlowNode[]): FlowEdge[] {
  return nodes.slice(0, -1).flatMap((node, index) => {
    const targets = nodes.filter(({ type }, at) => at > index || (type !== "start" && type !== "condition"));
    const optional = node.type === "condition" ? [] : chance(0.4) ? ["success", "failure"] : ["success"];
    return [...optional, ...namedOutcomes(node)].map((outcome, nth) => {
      const target = nth === 0 ? nodes[index + 1]! : pick(targets);
      return { from: node.id, outcome, to: target.id };
    });
  });
}

export function drawSoundGraph(draw: TaskDraw, steps: number): FlowGraph {
  const stepIds = Array.from({ length: steps }, (_, index) => `n${index + 1}`);
  const ids = ["in", ...stepIds];
  const plain: FlowNode[] = [
    { id: "in", type: "start", config: {} },
    ...stepIds.map((id) => drawStep(draw, id, ids)),
    { id: "out", type: "end", config: {} },
  ];
  const nodes = plain.map((node) =>
    draw.chance(0.25) ? { ...node, inputMapping: { k: drawPath(draw, ids), j: drawPath(draw, ids) } } : node,
  );
  const edges = drawEdges(draw, nodes);
  return { schemaVersion: "2.0", nodes: draw.chance(0.2) ? nodes.toReversed() : nodes, edges } as FlowGraph;
}

type Damage = (graph: FlowGraph, draw: TaskDraw) => { nodes?: FlowNode[]; edges?: FlowEdge[] };

const replaced = <Item>(items: Item[], old: Item, ...news: Item[]): Item[] =>
  items.toSpliced(items.indexOf(old), 1, ...news);

const conditionsOf = ({ nodes }: FlowGraph): ConditionNode[] => nodes.filter((node) => node.type === "condition");

/** One small slip each. Some leave the graph sound, which is as hard to tell. */
const DAMAGES: Damage[] = [
  ({ nodes }, { pick }) => ({ nodes: [...nodes, { ...pick(nodes), id: pick(nodes).id }] }),
  ({ nodes }, { pick, name }) => ({ nodes: [...nodes, { ...pick(nodes), id: name("node") }] }),
  ({ nodes }, draw) => {
    const node = draw.pick(nodes);
    const bare: FlowNode = draw.pick([
      { id: node.id, type: "start", config: {} },
      { id: node.id, type: "end", config: {} },
    ]);
    return { nodes: replaced(nodes, node, draw.chance(0.6) ? drawStep(draw, node.id, [node.id]) : bare) };
  },
  ({ edges }, { pick }) => ({ edges: replaced(edges, pick(edges)) }),
  ({ nodes, edges }, { pick }) => {
    const edge = pick(edges);
    return { edges: replaced(edges, edge, { ...edge, to: pick(nodes).id }) };
  },
  ({ edges }, { pick }) => {
    const [edge, key] = [pick(edges), pick(["from", "to", "outcome"] as const)];
    return {
      edges: replaced(edges, edge, { ...edge, [key]: pick([edge[key].toUpperCase(), `${edge[key]} `, "constructor"]) }),
    };
  },
  ({ nodes, edges }, { pick }) => ({
    edges: [...edges, { from: pick(nodes).id, outcome: pick(edges).outcome, to: pick(nodes).id }],
  }),
  (graph, { pick }) => {
    const [from, to] = [pick(conditionsOf(graph)).id, pick(conditionsOf(graph)).id];
    return { edges: [...graph.edges, { from, outcome: "again", to }] };
  },
  (graph, { pick }) => {
    const node = pick(conditionsOf(graph));
    const guard = pick(node.config.guards);
    const guards = replaced(node.config.guards, guard, {
      ...guard,
      test: { ...guard.test, operator: "in", value: pick(VALUES) },
    });
    return { nodes: replaced(graph.nodes, node, { ...node, config: { ...node.config, guards } }) };
  },
];

export function damaged(draw: TaskDraw, graph: FlowGraph, slips: number): FlowGraph {
  return slips === 0 ? graph : damaged(draw, { ...graph, ...draw.pick(DAMAGES)(graph, draw) } as FlowGraph, slips - 1);
}

export function drawAnyGraph(draw: TaskDraw): FlowGraph {
  return damaged(draw, drawSoundGraph(draw, draw.integer(0, 7)), draw.pick([0, 1, 1, 1, 2, 4]));
}
