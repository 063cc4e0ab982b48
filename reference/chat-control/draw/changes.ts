import type { Draw } from "assay-contracts";
import type { CohortProof, Confirmation, EffectReport, Proof, World } from "../../../generated/chat-control/index.js";
import { CAPABILITY } from "../decisions/common.js";
import { sizeOf } from "../decisions/sending.js";
import type { Act } from "../decisions/situation.js";
import { intentDigest, proofDigest, requestDigest, WRONG_DIGEST } from "../digest.js";
import type { Admitted } from "../lifecycle/effects.js";
import { timeAt } from "../records.js";
import { near } from "./variations.js";

/** The records of a request that succeeds, in a copy of the world that may be changed in place. */
export type Scene = Admitted & { proofs: [CohortProof, EffectReport] };

interface Change {
  /** Without them, every act: a rule must also keep silent where it does not apply. */
  acts?: Act[];
  apply: (scene: Scene, draw: Draw<unknown>) => unknown;
}

const OTHER = "other";
const SCOPE = ["host", "seat", "project", "workspace", "conversation"] as const;
const LEFT_QUEUE = ["dispatched", "acknowledged", "delivery-unknown", "recovered-as-draft", "recovery-failed"] as const;

const always = (...changes: Change["apply"][]): Change[] => changes.map((apply) => ({ apply }));
const during = (acts: Act[], ...changes: Change["apply"][]): Change[] => changes.map((apply) => ({ acts, apply }));

/** A second before now, now itself, a second after, or yesterday at a later time of day. */
const aboutNow = (world: World, draw: Draw<unknown>): string =>
  timeAt(Date.parse(world.now) + draw.pick([-1000, 0, 0, 1000, 1000, -86_399_000]));

const without = <Item>(list: Item[], item: Item): Item[] => list.filter((other) => other !== item);

/** Makes one of these fields name something else. */
function estrange<Key extends string>(record: Record<Key, string>, keys: readonly Key[], draw: Draw<unknown>): void {
  const key = draw.pick(keys);
  record[key] = near(record[key], draw);
}

// These two keep the digests right, so that the change is the only fault.
function reissue(confirmation: Confirmation, change: Partial<Confirmation>): void {
  Object.assign(confirmation, change);
  confirmation.intentDigest = intentDigest(confirmation);
}

function reattest<Kind extends Proof>(world: World, proof: Kind, change: Partial<Kind>): void {
  Object.assign(proof, change);
  world.trustedProofs[proof.id] = proof.verificationDigest = proofDigest(proof);
}

/**
 * Most make a fault, and some stop just short of one. They are applied in this order, and in any number they keep off
 * the ground that the contract's page lists under "Where the source is silent".
 */
export const CHANGES: Change[] = [
  ...always(
    ({ request }, draw) => estrange(request, ["connection"], draw),
    ({ connection }, draw) => (connection.state = draw.pick(["disconnected", "revoked"])),
    ({ world, connection }) =>
      (world.authenticatedChannels = without(world.authenticatedChannels, connection.authenticatedChannelRef)),
    ({ connection }, draw) => estrange(connection, ["grant", "grantRevision", "conversation"], draw),
    ({ connection }) => (connection.transport = "private-host"),
    ({ grant }, draw) => Object.assign(grant, draw.pick([{ state: "revoked" }, { state: "expired" }, { actor: "bo" }])),
    ({ grant, world }, draw) => (grant.expiresAt = aboutNow(world, draw)),
    ({ grant }, draw) => estrange(grant.scope, SCOPE, draw),
    ({ grant, command }) => (grant.capabilities = without(grant.capabilities, CAPABILITY[command.operation])),
    ({ grant, command }) => (grant.capabilities = [CAPABILITY[command.operation]]),
    ({ binding }, draw) => estrange(binding, ["sourceRootRef"], draw),
    ({ world, command }) => (world.verifiedOperations = without(world.verifiedOperations, command.operation)),
    ({ request }, draw) => estrange(request.target, ["conversation", "branch", "execution"], draw),
    ({ request, command }) => !command.cursor && (request.target.branch = "archive"),
    ({ request, binding }, draw) => (draw.pick([request.target, binding]).controllerGeneration += draw.pick([-1, 1])),
    ({ binding, world }, draw) => {
      const controller = (binding.controllerConnection = draw.pick(["phone", "tablet", null]));
      for (const each of world.connections) each.mode = each.id === controller ? "controller" : "observer";
    },
    ({ binding }) => (binding.admission = "closed"),
    ({ world }) => (world.auditWritable = false),
    ({ world }, draw) => (world[draw.pick(["trustVerified", "policyVerified"] as const)] = false),
    ({ world }) => (world.nativeLimits.verified = false),
    ({ world }) =>
      [world.connections, world.grants, world.uploads, world.confirmations, world.proofs].map((list) => list.reverse()),
  ),
  ...during(
    ["observe"],
    ({ command }) => (command.cursor = OTHER),
    ({ world, cursor }, draw) => cursor && (cursor.expiresAt = aboutNow(world, draw)),
    ({ cursor }, draw) => cursor && estrange(cursor, ["actor", "conversation", "branch", "sourceEpoch"], draw),
    ({ cursor }) => cursor && (cursor.snapshotDigest = WRONG_DIGEST),
  ),
  ...during(
    ["prompt", "dispatch", "edit-queued", "update-draft", "discard-draft"],
    ({ draft }, draw) => estrange(draft, ["id", "actor", "conversation", "branch"], draw),
    ({ draft }, draw) => (draft.revision += draw.pick([-1, 1])),
    ({ draft }, draw) => (draft.state = draw.pick(["submitted", "discarded"])),
    ({ draft }, draw) => (draft.text = draw.pick(["/", "/reset", " /tmp", "see\n/etc/hosts", "", "naïve ✓"])),
  ),
  ...during(
    ["prompt", "edit-queued", "update-draft"],
    ({ attachments }, draw) => estrange(draw.pick(attachments), ["id", "actor"], draw),
    ({ attachments }, draw) => (draw.pick(attachments).state = draw.pick(["receiving", "discarded"])),
    ({ attachments }, draw) => estrange(draw.pick(attachments).recipientScope, SCOPE, draw),
  ),
  ...during(
    ["prompt", "edit-queued"],
    ({ world, attachments }, draw) => (world.nativeLimits.attachments = draw.around(attachments.length)),
    ({ world, attachments }, draw) => (world.nativeLimits.fileBytes = draw.around(draw.pick(attachments).size)),
    ({ world, attachments, draft }, draw) =>
      (world.nativeLimits.messageBytes = sizeOf(attachments) + draw.pick([-1, Buffer.byteLength(draft.text)])),
    ({ world, draft }) => {
      draft.attachments = [];
      world.nativeLimits.verified = false;
      world.nativeLimits.messageBytes = 1000;
    },
  ),
  ...during(
    ["dispatch", "edit-queued", "cancel-queued"],
    ({ item }, draw) => (item.state = draw.pick(LEFT_QUEUE)),
    ({ item }, draw) => (item.revision += draw.pick([-1, 1])),
  ),
  ...during(["edit-queued", "cancel-queued"], ({ command }) => (command.item = OTHER)),
  ...during(["dispatch", "cancel-queued"], ({ payload }, draw) =>
    Object.assign(payload, draw.pick([{ id: OTHER }, { text: OTHER }, { digest: WRONG_DIGEST }, { uploads: [] }])),
  ),
  ...during(
    ["approval"],
    ({ decision }, draw) =>
      Object.assign(
        decision,
        draw.pick([
          { state: "resolved" },
          { state: "cancelled" },
          { state: "uncertain" },
          { state: "resolved-natively", nativeEvidence: OTHER },
        ]),
      ),
    ({ approval }, draw) => estrange(approval, ["id", "policyRevision"], draw),
    ({ approval }, draw) => (approval.state = draw.pick(["resolved", "cancelled", "superseded", "expired"])),
    ({ approval }, draw) =>
      Object.assign(approval.target, draw.pick([{ controllerGeneration: 1 }, { execution: OTHER }, { branch: OTHER }])),
    ({ command }) => (command.intentDigest = WRONG_DIGEST),
    ({ approval, world }, draw) => (approval.deadline = aboutNow(world, draw)),
    ({ approval }, draw) => (approval.dialogForm = draw.pick(["input", "select", "confirm", "editor", "custom"])),
    ({ command }, draw) => (command.choice = draw.pick([OTHER, "always"])),
    ({ choice }, draw) => Object.assign(choice, draw.pick([{ enabled: false }, { effect: "permission-change" }])),
    ({ world }) => (world.verifiedCancelMappings = []),
  ),
  ...during(
    ["force-stop", "acquire-recovery-control", "recover", "answer-confirmation"],
    ({ confirmation }, draw) => estrange(confirmation, ["id", "actor", "connection"], draw),
    ({ confirmation }, draw) =>
      (confirmation.state = draw.pick(["pending", "confirmed", "declined", "consumed", "expired"])),
    ({ confirmation, world }, draw) => (confirmation.expiresAt = aboutNow(world, draw)),
    ({ connection }) => connection.generation++,
    ({ confirmation }, draw) =>
      reissue(confirmation, { operation: draw.pick(["force-stop", "recover", "acquire-recovery-control"]) }),
    ({ confirmation }, draw) =>
      reissue(confirmation, {
        target: { ...confirmation.target, ...draw.pick([{ controllerGeneration: 1 }, { execution: OTHER }]) },
      }),
    ({ confirmation }, draw) => reissue(confirmation, { stop: draw.pick([null, "halt", OTHER]) }),
    ({ confirmation, binding }) => reissue(confirmation, { stop: (binding.stop = OTHER) }),
    ({ confirmation }) => (confirmation.intentDigest = WRONG_DIGEST),
    // The digest stays that of the right intent.
    ({ confirmation }, draw) =>
      Object.assign(confirmation, draw.pick([{ stop: OTHER }, { target: { ...confirmation.target, branch: OTHER } }])),
  ),
  ...during(
    ["acquire-recovery-control", "recover"],
    ({ binding }, draw) => (binding.state = draw.pick(["active", "stopping", "uncertain", "retired"])),
  ),
  ...during(["acquire-recovery-control"], ({ world }, draw) =>
    world.connections.map((other) => other.id === "laptop" && (other.state = draw.pick(["connected", "revoked"]))),
  ),
  ...during(
    ["recover"],
    ({ stop }, draw) => (stop.state = draw.pick(["fenced", "stopping", "uncertain", "reconciled", "superseded"])),
    ({ stop, proofs }, draw) =>
      (stop[draw.pick(["supervisorEvidence", "effectsEvidence"] as const)] = draw.pick([null, draw.pick(proofs).id])),
    ({ stop, command, world, proofs }, draw) => {
      command.stop = "earlier";
      if (draw.chance(0.7)) world.stops.push({ ...stop, id: command.stop });
      if (draw.chance(0.5)) for (const proof of proofs) reattest(world, proof, { stop: command.stop });
    },
    ({ stop }, draw) => estrange(stop, ["id"], draw),
    ({ world, proofs }, draw) => {
      const proof = draw.pick(proofs);
      estrange(proof, ["authority", "stop", "execution", "cohortRef"], draw);
      reattest(world, proof, {});
    },
    ({ world, proofs: [cohort] }, draw) =>
      reattest(world, cohort, draw.pick([{ membershipComplete: false }, { membershipEpoch: OTHER }])),
    ({ world, proofs: [cohort] }, draw) => {
      draw.pick(cohort.members).terminatedAt = null;
      reattest(world, cohort, {});
    },
    ({ proofs }, draw) => (draw.pick(proofs).observedAt = timeAt(0)),
    ({ world, proofs }, draw) => (world.trustedProofs[draw.pick(proofs).id] = WRONG_DIGEST),
    ({ world, proofs }, draw) => delete world.trustedProofs[draw.pick(proofs).id],
  ),
  ...during(
    ["begin-upload"],
    ({ world, command }, draw) => (world.privateStorageCapacity = draw.around(sizeOf(world.uploads) + command.size)),
  ),
  ...during(
    ["append-upload", "complete-upload", "discard-upload"],
    ({ upload }, draw) => estrange(upload, ["id", "actor"], draw),
    ({ command }, draw) => (command.revision += draw.pick([-1, 1])),
  ),
  ...during(
    ["append-upload", "complete-upload"],
    ({ upload }, draw) => (upload.state = draw.pick(["staged", "discarded"])),
    ({ upload }, draw) => (upload.size = draw.integer(2, 5)),
  ),
  ...during(["append-upload"], ({ command }, draw) => (command.offset = draw.around(command.offset))),
  ...during(["complete-upload"], ({ upload }) => (upload.digest = WRONG_DIGEST)),
  ...during(["discard-upload"], ({ command, world }, draw) => {
    command.upload = "photo";
    for (const item of world.queue) item.state = draw.chance(0.4) ? "queued" : draw.pick(LEFT_QUEUE);
  }),
  ...always(({ world, request, actor }, draw) => {
    world.requestIndex = {
      actor: draw.pick([actor, actor, "bo"]),
      digest: draw.chance(0.7) ? requestDigest(request) : WRONG_DIGEST,
      state: draw.pick(["admitted", "dispatched", "acknowledged", "delivery-unknown", "recovered-as-draft"]),
    };
  }),
];
