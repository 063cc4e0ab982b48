import { jsonEqual } from "assay-contracts";
import type { Catalog, FlowNode, VersionedCode } from "../../../generated/task-orchestration/index.js";
import { route } from "../engine/create.js";
import { turnTo } from "../engine/turn.js";
import { problemsOf } from "../graph-problems.js";
import { latestVersion, type State, stateOf, tenantOf, versionOf } from "../state.js";
import { changesTenant, otherwise, refused, type Table, table } from "./table.js";

/** Of two entries for one version, the earlier stands. */
function joined<Item extends VersionedCode>(published: Item[], added: Item[]): Item[] {
  return added.reduce((all, item) => (versionOf(all, item.code, item.version) ? all : [...all, item]), published);
}

function differs(added: VersionedCode[], standing: VersionedCode[]): boolean {
  return added.some((item) => !jsonEqual(item, versionOf(standing, item.code, item.version)));
}

function dangles(node: FlowNode, { roles, skills }: Omit<Catalog, "tenantId">): boolean {
  if (node.type === "skill") return !versionOf(skills, node.config.skillCode, node.config.skillVersion);
  return node.type === "delegate_task" && !latestVersion(roles, node.config.roleCode);
}

export const publish: Table<"publish"> = table(
  (state: State, added: Catalog) => {
    const tenant = tenantOf(state, added.tenantId);
    const roles = joined(tenant.roles, added.roles);
    const skills = joined(tenant.skills, added.skills);
    const flows = joined(tenant.flows, added.flows);
    return { tenant, added, all: { roles, skills, flows } };
  },
  [
    refused(
      "publish.changed",
      "A version of a role, skill or flow has one config for ever.",
      ({ added, all }) =>
        differs(added.roles, all.roles) || differs(added.skills, all.skills) || differs(added.flows, all.flows),
    ),
    refused(
      "publish.unsound-graph",
      "A flow's graph must have none of the problems that `checkGraph` lists.",
      ({ added }) => added.flows.some(({ config }) => problemsOf(config.graph).length > 0),
    ),
    refused(
      "publish.dangling",
      "The skills and roles that a flow's nodes name must be published, by this call or before.",
      ({ added, all }) => added.flows.some(({ config }) => config.graph.nodes.some((node) => dangles(node, all))),
    ),
    changesTenant(
      "publish.published",
      "Publishing adds to the catalog, and routes the RECEIVED tasks whose role it brings, oldest first.",
      otherwise,
      (turn, { tenant, all }) => {
        Object.assign(turn.tenant, all);
        for (const task of tenant.tasks) if (stateOf(task) === "RECEIVED") route(turnTo(turn, task));
      },
    ),
  ],
);
