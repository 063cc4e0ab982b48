import { defineReference } from "assay-contracts";
import type { Implementation } from "../../generated/action-proposals/index.js";
import { create, createReplacing } from "./create.js";
import { decide } from "./decide.js";
import { claim, extend, settle } from "./execute.js";
import { invariants } from "./invariants.js";
import { partition } from "./partition.js";
import { get, list } from "./read.js";
import { show } from "./show.js";
import type { State } from "./state.js";
import { supersede } from "./supersede.js";

const ONLY_BOOKKEEPING =
  "It touches only shownPending, which no store keeps. That narrows what may be answered next, and the reference's own answer fits either way.";

export default defineReference<Implementation, State>({
  initial: { proposals: [], shownPending: null },
  operations: {
    createActionProposal: create,
    getActionProposal: get,
    listActionProposals: list,
    decideActionProposal: decide,
    claimActionProposal: claim,
    extendActionProposalLease: extend,
    settleActionProposal: settle,
    createReplacingActionProposal: createReplacing,
    supersedeActionProposal: supersede,
  },
  invariants,
  partition,
  equivalentFaults: {
    "forgotten-write get.due": ONLY_BOOKKEEPING,
    "forgotten-write get.found": ONLY_BOOKKEEPING,
    "forgotten-write list.page": ONLY_BOOKKEEPING,
    "forgotten-write claim.expired": ONLY_BOOKKEEPING,
    "write-despite-refusal list.bad-limit": ONLY_BOOKKEEPING,
  },
  drawsUnsafeText: true,
  show,
  lifecycle: {
    name: "proposal",
    stages: ({ proposals }) => proposals.map(({ id, decision, execution }) => [id, execution?.status ?? decision]),
  },
});
