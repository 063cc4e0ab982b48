import type { Draw } from "assay-contracts";
import type { ClientRequest, Command, Phase, World } from "../../../generated/chat-control/index.js";
import { CONTROLLERS } from "../decisions/common.js";
import { type Act, situationOf } from "../decisions/situation.js";
import { WRONG_DIGEST } from "../digest.js";
import { byId, targetOf } from "../records.js";
import { CHANGES, type Scene } from "./changes.js";
import { AWKWARD_TEXTS, VARIATIONS } from "./variations.js";

/** For each act, a command that succeeds in the world of cases/chat-control/samples.yaml, once it is `prepared`. */
function commandsIn(world: World, draw: Draw<unknown>): Record<Act, Command> {
  const { intentDigest = WRONG_DIGEST } = byId(world.approvals, "ask") ?? {};
  const draft = { draft: "memo", draftRevision: 3 };
  const item = { item: "job", revision: 4 };
  return {
    observe: { operation: "observe", cursor: draw.chance(0.8) ? "bookmark" : null, limit: 20 },
    prompt: { operation: "prompt", ...draft },
    dispatch: { operation: "prompt", ...draft },
    "edit-queued": { operation: "edit-queued", ...item, ...draft },
    "cancel-queued": { operation: "cancel-queued", ...item },
    takeover: { operation: "takeover" },
    approval: { operation: "approval", approval: "ask", choice: draw.pick(["no", "yes", "abort"]), intentDigest },
    interrupt: { operation: "interrupt" },
    "force-stop": { operation: "force-stop", confirmation: "may-kill" },
    "acquire-recovery-control": { operation: "acquire-recovery-control", confirmation: "may-rescue" },
    recover: { operation: "recover", stop: "halt", confirmation: "may-recover" },
    "list-drafts": { operation: "list-drafts", cursor: null, limit: 20 },
    "create-draft": { operation: "create-draft", text: draw.pick(["/help", ...AWKWARD_TEXTS]) },
    "update-draft": {
      operation: "update-draft",
      draft: "memo",
      revision: 3,
      text: draw.pick(["/help", ...AWKWARD_TEXTS]),
      attachments: ["notes", "photo"],
    },
    "discard-draft": { operation: "discard-draft", draft: "memo", revision: 3 },
    "begin-upload": {
      operation: "begin-upload",
      filename: "log.txt",
      mimeType: "text/plain",
      size: 5,
      digest: WRONG_DIGEST,
    },
    "append-upload": {
      operation: "append-upload",
      upload: "blank",
      revision: 2,
      offset: 2,
      dataBase64: draw.pick(["IQ==", "ISE=", "ISEh"]),
    },
    "complete-upload": { operation: "complete-upload", upload: "blank", revision: 2 },
    "discard-upload": { operation: "discard-upload", upload: "notes", revision: 5 },
    "issue-confirmation": {
      operation: "issue-confirmation",
      operationToConfirm: draw.pick(["force-stop", "recover", "acquire-recovery-control"]),
    },
    "answer-confirmation": {
      operation: "answer-confirmation",
      confirmation: "unanswered",
      answer: draw.pick(["confirm", "decline"]),
    },
  };
}

function prepare({ act, world, binding, upload }: Scene): void {
  if (act === "recover" || act === "acquire-recovery-control") {
    Object.assign(binding, { state: "stopped", admission: "closed", stop: "halt" });
  }
  if (act === "acquire-recovery-control")
    Object.assign(byId(world.connections, "laptop") ?? {}, { state: "disconnected" });
  if (act === "append-upload") {
    Object.assign(upload, { size: 5, receivedBytes: 2 });
    world.blobBytes[upload.privateBlobRef] = "aGk=";
  }
}

function senderOf(act: Act, draw: Draw<unknown>): string {
  if (CONTROLLERS.includes(act) || act === "answer-confirmation") return "laptop";
  return act === "takeover" || act === "acquire-recovery-control" ? "phone" : draw.pick(["laptop", "phone"]);
}

/** The acts with the most conditions, which are drawn more often. */
const INTRICATE: Act[] = ["prompt", "dispatch", "edit-queued", "approval", "recover", "force-stop", "observe"];

/** A request that succeeds in a varied world, and then up to three changes to it or its world. */
export function drawDecision(draw: Draw<unknown>): [World, ClientRequest, Phase] {
  // Through JSON, so that no two places share a record.
  const world = JSON.parse(JSON.stringify(draw.world)) as World & Pick<Scene, "binding">;
  const commands = commandsIn(world, draw);
  const act = draw.pick(draw.chance(0.35) ? INTRICATE : (Object.keys(commands) as Act[]));
  const phase = act === "dispatch" ? act : "admission";
  const request: ClientRequest = {
    version: 2,
    kind: "clientRequest",
    id: "c1",
    connection: senderOf(act, draw),
    target: targetOf(world.binding),
    command: commands[act],
  };
  for (const vary of VARIATIONS) if (draw.chance(0.25)) vary(world, act, draw);
  const scene = situationOf(world, request, phase) as Scene;
  prepare(scene);

  const general = CHANGES.filter(({ acts }) => !acts);
  const particular = CHANGES.filter(({ acts }) => acts?.includes(act));
  const chosen = Array.from({ length: draw.pick([0, 1, 1, 1, 1, 2, 2, 3]) }, () =>
    draw.pick(particular.length > 0 && draw.chance(0.6) ? particular : general),
  );
  for (const change of CHANGES) if (chosen.includes(change)) change.apply(scene, draw);
  return [world, request, phase];
}
