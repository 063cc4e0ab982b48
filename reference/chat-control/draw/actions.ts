import type { Draw, Reference } from "assay-contracts";
import type {
  Attestation,
  Choice,
  Implementation,
  Scope,
  Settings,
  Stop,
} from "../../../generated/chat-control/index.js";
import { CAPABILITY, OPERATIONS } from "../decisions/common.js";
import { sha256 } from "../digest.js";
import { type Host, initial } from "../lifecycle/host.js";
import { openStop } from "../lifecycle/stops.js";
import { timeAt } from "../records.js";
import { TEXTS } from "./streams.js";

const SCOPE: Scope = { host: "studio", seat: "desk", project: "atlas", workspace: "main", conversation: "chat" };
const CAPABILITIES = [...new Set(Object.values(CAPABILITY))];
const YEAR = 31_536_000_000;

const choice = (id: string, effect: Choice["effect"], more?: Partial<Choice>): Choice =>
  ({
    id,
    label: id,
    nativeChoice: `native-${id}`,
    effect,
    enabled: true,
    disabledReason: null,
    cancelSafety: "not-cancel",
    mappingEvidence: null,
    ...more,
  }) as Choice;
const CHOICES = [
  choice("no", "deny"),
  choice("yes", "allow-once"),
  choice("always", "permission-change", { enabled: false, disabledReason: "widens-policy" }),
  choice("abort", "cancel", { cancelSafety: "verified", mappingEvidence: "abort" }),
];

/** Drops the draw, but for the given share of times. It keeps what would end a run's progress rare. */
const seldom = (draw: Draw<Host>, share: number): unknown => draw.pick(draw.chance(share) ? [true] : []);

/** The id of a record that `suits`, or now and then of any. */
function idOf<Item extends { id: string }>(draw: Draw<Host>, list: Item[], suits: (item: Item) => boolean): string {
  return draw.pick(draw.chance(0.1) ? list : list.filter(suits)).id;
}

const aStop = (draw: Draw<Host>): Stop => openStop(draw.state) ?? (seldom(draw, 0.1), draw.pick(draw.state.stops));

function drawSettings(draw: Draw<Host>): Settings {
  const { approvedMappings, trustedAuthorities, verifiedOperations, nativeLimits, privateStorageCapacity } = initial;
  const sound = {
    approvedMappings,
    trustedAuthorities,
    verifiedOperations,
    nativeLimits,
    privateStorageCapacity,
    trustVerified: true,
    policyVerified: true,
    auditWritable: true,
  };
  if (Object.entries(sound).some(([key, value]) => draw.state[key as keyof Host] !== value)) return sound;
  seldom(draw, draw.state.requests.length > 2 ? 0.3 : 0);
  return draw.pick<Settings>([
    { trustVerified: false },
    { policyVerified: false },
    { auditWritable: false },
    { approvedMappings: [] },
    { trustedAuthorities: [] },
    { verifiedCancelMappings: ["abort"] },
    { verifiedOperations: OPERATIONS.filter(() => draw.chance(0.7)) },
    { privateStorageCapacity: draw.integer(0, 9) },
    {
      nativeLimits: {
        attachments: draw.integer(0, 2),
        fileBytes: draw.around(3),
        messageBytes: draw.around(3, 8),
        verified: draw.chance(0.8),
      },
    },
  ]);
}

function drawAttestation(draw: Draw<Host>): Attestation {
  const stop = aStop(draw);
  const common = { stop: stop.id, authority: draw.chance(0.9) ? "supervisor" : "stranger" };
  const good = (): boolean => draw.chance(0.9);
  if ((stop.mode === "force-stop") !== good()) {
    const turnState = draw.pick(
      good() ? (["interrupted", "completed", "idle"] as const) : (["running", "unknown"] as const),
    );
    return { kind: "turnProof", ...common, turnState, nativeQueue: good() ? "cleared" : "pending" };
  }
  if (!stop.effectsEvidence && (stop.supervisorEvidence || draw.chance(0.5)))
    return { kind: "effectReport", ...common, invocations: [] };
  const members = [7, 8].map((pid) => ({
    pid,
    boot: "boot",
    startTicks: 1,
    terminatedAt: good() ? timeAt(draw.now) : null,
  }));
  return { kind: "cohortProof", ...common, membershipComplete: good(), members };
}

export const drawActions: Reference<Implementation, Host>["draw"] = {
  configure: (draw) => [drawSettings(draw)],
  launch(draw) {
    const { binding } = draw.state;
    if (binding && binding.state !== "retired") seldom(draw, 0.1);
    const { scope = SCOPE, branch = "trunk" } = binding ?? {};
    return [{ scope, branch, execution: draw.newName("run"), sourceRootRef: "project" }];
  },
  connect(draw) {
    const { connections, binding } = draw.state;
    if (connections.filter(({ state }) => state === "connected").length >= 2) seldom(draw, 0.15);
    const isSound = (): boolean => connections.length === 0 || draw.chance(0.93);
    const scope = binding?.scope ?? SCOPE;
    return [
      {
        connection: draw.newName("client"),
        actor: draw.name("actor"),
        scope: isSound() ? scope : { ...scope, [draw.pick(Object.keys(scope))]: "other" },
        capabilities: isSound() ? CAPABILITIES : CAPABILITIES.filter(() => draw.chance(0.6)),
        transport: isSound() ? "local-browser" : "private-host",
        lifetime: isSound() ? YEAR : 30_000,
      },
    ];
  },
  disconnect: (draw) => (
    seldom(draw, draw.state.binding?.admission === "closed" ? 0.4 : 0.15),
    [idOf(draw, draw.state.connections, ({ state }) => state === "connected")]
  ),
  reconnect: (draw) => [idOf(draw, draw.state.connections, ({ state }) => state === "disconnected")],
  revoke: (draw) => (seldom(draw, draw.state.requests.length > 2 ? 0.15 : 0), [draw.pick(draw.state.connections).id]),
  dispatch: (draw) => [idOf(draw, draw.state.queue, ({ state }) => state === "queued" && draw.chance(0.5))],
  recordDelivery: (draw) => [
    idOf(draw, draw.state.queue, ({ state }) => state === "dispatched"),
    draw.pick(["acknowledged", "delivery-unknown"]),
  ],
  corrupt: (draw) => (seldom(draw, 0.3), [idOf(draw, draw.state.queue, ({ state }) => state === "queued")]),
  raiseApproval(draw) {
    const { binding, decisions } = draw.state;
    seldom(draw, binding?.controllerConnection && binding.admission === "open" ? 0.4 : 0.03);
    const decision = decisions.length > 0 && draw.chance(0.4) ? draw.pick(decisions).id : draw.newName("decision");
    const dialogForm = draw.chance(0.9) ? "permission" : "input";
    const timeout = draw.chance(0.3) ? 5000 : null;
    return [
      {
        approval: draw.newName("approval"),
        decision,
        intentDigest: sha256(decision),
        dialogForm,
        choices: CHOICES,
        timeout,
      },
    ];
  },
  resolveNatively: (draw) => (
    seldom(draw, 0.25),
    [idOf(draw, draw.state.decisions, ({ state }) => state === "pending"), draw.chance(0.7) ? "log-line" : null]
  ),
  emit(draw) {
    seldom(draw, draw.state.binding ? 0.3 : 0.03);
    const type = draw.pick(["text-delta", "message-end"] as const);
    return [{ type, message: draw.name("message"), role: draw.pick(["user", "assistant"]), text: draw.pick(TEXTS) }];
  },
  attest: (draw) => [drawAttestation(draw)],
  reconcile(draw) {
    const stop = aStop(draw);
    if (!stop.turnEvidence && !(stop.supervisorEvidence && stop.effectsEvidence)) seldom(draw, 0.2);
    return [stop.id];
  },
  readReceipt(draw) {
    seldom(draw, 0.2);
    return [draw.pick(draw.state.connections).actor, draw.pick(draw.state.requests).clientRequest];
  },
};
