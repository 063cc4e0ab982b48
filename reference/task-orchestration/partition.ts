import type { Reference } from "assay-contracts";
import type { Implementation } from "../../generated/task-orchestration/index.js";
import type { State } from "./state.js";

/** A call's first argument is its tenant's id, or holds it. A graph is checked with no state at all. */
export const partition: Reference<Implementation, State>["partition"] = (call) => {
  if (call.operation === "checkGraph") return 0;
  const [first] = call.args;
  return typeof first === "string" ? first : first.tenantId;
};
