import type { Reference } from "assay-contracts";
import type { ClientRequest, Implementation } from "../../generated/chat-control/index.js";
import type { Host } from "./lifecycle/host.js";

function showField([name, value]: [string, unknown]): string {
  const isDigest = name === "digest" || name === "intentDigest";
  return `${name}=${isDigest ? `${String(value).slice(0, 6)}…` : JSON.stringify(value)}`;
}

function showRequest({ id, connection, target, command: { operation, ...fields } }: ClientRequest): string {
  const aim = `${target.conversation}/${target.branch}/${target.execution}@${target.controllerGeneration}`;
  return [operation, ...Object.entries(fields).map(showField), `(${id} from ${connection} to ${aim})`].join(" ");
}

export const show: Reference<Implementation, Host>["show"] = {
  decide: (_world, request, phase) => `${phase} of ${showRequest(request)}`,
  submit: showRequest,
  launch: ({ scope, branch, execution, sourceRootRef }) =>
    `${scope.conversation}/${branch}/${execution} in ${sourceRootRef}`,
  connect: ({ connection, actor, capabilities, transport, lifetime }) =>
    `${connection} of ${actor} by ${transport}, ${capabilities.length} capabilities for ${lifetime} ms`,
  raiseApproval: ({ approval, decision, dialogForm, timeout }) =>
    `${approval} for ${decision}, ${dialogForm}${timeout === null ? "" : ` for ${timeout} ms`}`,
  emit: ({ type, message, role, text }) => `${type} of ${message} (${role}) ${JSON.stringify(text)}`,
  fold: (page, events) =>
    `${page.entries.length} entries through ${page.throughSequence}, then ` +
    (events.map(({ sequence, type, message }) => `${sequence} ${type} ${message ?? ""}`.trim()).join(", ") ||
      "no events"),
};
