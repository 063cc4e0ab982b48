import type { RulesFor } from "assay-contracts";
import type { Binding, Implementation, Launch, Stop, StopState } from "../../../generated/chat-control/index.js";
import { sha256 } from "../digest.js";
import { amend, byId, sameScope, timeAt } from "../records.js";
import { done, refusedIf } from "./action.js";
import { type Host, UNSEEN, withBinding } from "./host.js";
import { cancelDecisions, fileProof, isCohortGone, isTurnOver, openStop } from "./stops.js";

const UNSEEN_DIGEST = sha256(UNSEEN);

function bindingFor({ binding: earlier }: Host, now: number, launch: Launch): Binding {
  return {
    version: 2,
    kind: "binding",
    id: launch.execution,
    ...launch,
    cohortRef: launch.execution,
    controllerConnection: earlier?.controllerConnection ?? null,
    controllerGeneration: (earlier?.controllerGeneration ?? 0) + 1,
    state: "active",
    admission: "open",
    stop: null,
    harness: UNSEEN,
    nativeSession: UNSEEN,
    policyRevision: UNSEEN,
    engineDigest: UNSEEN_DIGEST,
    configDigest: UNSEEN_DIGEST,
    snapshotDigest: UNSEEN_DIGEST,
    createdAt: timeAt(now),
  };
}

/** Moves the open stop and its binding, if the stop is one that `applies` to. */
function settle(
  host: Host,
  applies: (stop: Stop) => boolean,
  state: StopState,
  change: Partial<Binding>,
): Host | false {
  const stop = openStop(host);
  if (!stop || !host.binding || !applies(stop)) return false;
  const next = withBinding({ ...host, stops: amend(host.stops, stop.id, { state }) }, { ...host.binding, ...change });
  return state === "uncertain" ? next : cancelDecisions(next);
}

export const configure: RulesFor<Host, Implementation["configure"]> = [
  done("configure.configured", "Settings take effect at once, and change no record.", ({ state }, settings) => ({
    ...state,
    ...settings,
  })),
];

export const launch: RulesFor<Host, Implementation["launch"]> = [
  [
    refusedIf(
      "launch.live",
      "There is no second launch until the binding is recovered.",
      ({ binding }) => binding && binding.state !== "retired",
    ),
    refusedIf(
      "launch.scope",
      "Every launch has the scope and branch of the first.",
      ({ binding }, { scope, branch }) => binding && (!sameScope(scope, binding.scope) || branch !== binding.branch),
    ),
    refusedIf("launch.execution", "An execution's id is used once.", (host, { execution }) =>
      byId(host.bindings, execution),
    ),
  ],
  done("launch.launched", "A launch is active and open, in the next controller generation.", ({ state, now }, launch) =>
    withBinding(state, bindingFor(state, now, launch)),
  ),
];

export const attest: RulesFor<Host, Implementation["attest"]> = [
  [
    refusedIf("attest.stop", "Only the open stop takes a proof.", (host, { stop }) => openStop(host)?.id !== stop),
    refusedIf(
      "attest.authority",
      "A proof from an authority that is not trusted changes nothing.",
      (host, { authority }) => !host.trustedAuthorities.includes(authority),
    ),
  ],
  done(
    "attest.attested",
    "A proof replaces the stop's earlier one of its kind, and finishes nothing by itself.",
    ({ state, now }, attestation) => {
      const stop = openStop(state);
      return stop && fileProof(state, now, stop, attestation);
    },
  ),
];

export const reconcile: RulesFor<Host, Implementation["reconcile"]> = [
  refusedIf("reconcile.stop", "Only the open stop is reconciled.", (host, stop) => openStop(host)?.id !== stop),
  done(
    "reconcile.stopped",
    "A force-stop is finished by an effect report and proof that the whole cohort has terminated.",
    ({ state }) =>
      settle(state, (stop) => stop.mode === "force-stop" && isCohortGone(state, stop), "stopped", { state: "stopped" }),
  ),
  done(
    "reconcile.reconciled",
    "Proof that the turn is over reopens the same execution after an interrupt or a revocation.",
    ({ state }) =>
      settle(state, (stop) => stop.mode !== "force-stop" && isTurnOver(state, stop), "reconciled", {
        state: "active",
        admission: "open",
      }),
  ),
  done(
    "reconcile.uncertain",
    "Without its proofs, the stop and its binding are uncertain, and admission stays closed.",
    ({ state }) => settle(state, () => true, "uncertain", { state: "uncertain" }),
  ),
];
