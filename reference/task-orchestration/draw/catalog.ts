import type {
  Catalog,
  PublishedFlow,
  PublishedRole,
  PublishedSkill,
} from "../../../generated/task-orchestration/index.js";
import { latestVersion, tenantOf } from "../state.js";
import { damaged, drawSoundGraph, ROLE_CODE, SKILL_CODES, TASK_TYPE } from "./graph.js";
import { drawTenantId, onlyIf, type TaskDraw } from "./values.js";

export const TOOL_CODE = "ocr";
const FLOW_CODES = ["first", "second"];

/** Now and then with one item left out. */
function mostOf<Item>({ chance, integer }: TaskDraw, items: Item[]): Item[] {
  return chance(0.08) ? items.toSpliced(integer(0, items.length - 1), 1) : items;
}

function drawRole(draw: TaskDraw, version: number): PublishedRole {
  const firstVersions = (codes: string[]): { code: string; version: number }[] =>
    mostOf(draw, codes).map((code) => ({ code, version: 1 }));
  const config = {
    prompt: "p",
    policies: [],
    toolPermissions: [TOOL_CODE],
    skillVersions: firstVersions(SKILL_CODES),
    allowedFlows: firstVersions(FLOW_CODES),
    taskTypes: mostOf(draw, [TASK_TYPE]),
    contextProfile: "c",
    memoryPolicy: { ttlSeconds: 1, maxItems: 1 },
    ragCollections: [],
    modelProfile: null,
    outputSchemaRef: "o",
  };
  return { code: ROLE_CODE, version, config };
}

function drawSkill({ pick, integer }: TaskDraw, code: string): PublishedSkill {
  return {
    code,
    version: 1,
    config: {
      executor: "CODE",
      executorRef: "e",
      inputSchemaRef: "i",
      outputSchemaRef: "o",
      requiredTools: [],
      timeoutSeconds: integer(1, 90),
      maxAttempts: integer(1, 3),
      sideEffect: pick(["NONE", "IDEMPOTENT", "RECONCILE", "RECONCILE"] as const),
      contextProfile: "c",
    },
  };
}

function drawFlow(draw: TaskDraw, code: string): PublishedFlow {
  const graph = damaged(draw, drawSoundGraph(draw, draw.integer(1, 4)), draw.chance(0.03) ? 1 : 0);
  const audience = { taskTypes: mostOf(draw, [TASK_TYPE]), allowedRoles: mostOf(draw, [ROLE_CODE]) };
  return { code, version: 1, config: { graph, ...audience, settingsSchemaRef: "s", settings: {} } };
}

/** A whole catalog at first. Later, and seldom, the next version of the role and whatever was left out. */
export function drawCatalog(draw: TaskDraw): Catalog {
  const { tenantId, roles, skills, flows } = tenantOf(draw.state, drawTenantId(draw));
  const missing = (codes: string[], published: { code: string }[]): string[] =>
    mostOf(draw, codes).filter((code) => !published.some((item) => item.code === code));
  onlyIf(draw, roles.length === 0 || draw.chance(0.1));
  return {
    tenantId,
    roles: [drawRole(draw, (latestVersion(roles, ROLE_CODE) ?? 0) + 1)],
    skills: missing(SKILL_CODES, skills).map((code) => drawSkill(draw, code)),
    flows: missing(FLOW_CODES, flows).map((code) => drawFlow(draw, code)),
  };
}
