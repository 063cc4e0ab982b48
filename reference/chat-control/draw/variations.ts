import type { Draw } from "assay-contracts";
import type { World } from "../../../generated/chat-control/index.js";
import { control } from "../decisions/common.js";
import type { Act } from "../decisions/situation.js";
import { digestOf, payloadDigest } from "../digest.js";
import { byId, timeAt } from "../records.js";

type Bound = World & { binding: NonNullable<World["binding"]> };
type Variation = (world: Bound, act: Act, draw: Draw<unknown>) => unknown;

/** Text that JSON writers escape, encode or normalise in different ways. A digest allows only one. */
export const AWKWARD_TEXTS = ["naïve ✓", "🙂", "e\u0301", "<a> & 'b'", "a\u2028b", '"a", b: \\c/\n\td'];

/** Another id, and mostly one that a loose comparison takes for this one. */
export const near = (id: string, draw: Draw<unknown>): string =>
  draw.pick(["other", id.toUpperCase(), `${id}2`, id.slice(0, -1)]);

/** Breaks the condition of a shared rule, if the rule does not apply to the act. */
function unless(ruleId: string, breakIt: (world: Bound) => unknown): Variation {
  const { acts } = control.find(({ id }) => id === ruleId)!;
  return (world, act) => acts.includes(act) || breakIt(world);
}

/** Puts a record that would be refused before or after the last one, under a near id. */
function addDecoy<Item extends { id: string }>(list: Item[], flaw: Partial<Item>, draw: Draw<unknown>): void {
  const original = list.at(-1)!;
  list.splice(draw.pick([0, 0, list.length]), 0, {
    ...structuredClone(original),
    ...flaw,
    id: near(original.id, draw),
  });
}

/** Ways in which a world can differ with no effect on the answer. Any number of them go together. */
export const VARIATIONS: Variation[] = [
  unless("generation", ({ binding }) => binding.controllerGeneration++),
  unless("audit", (world) => (world.auditWritable = false)),
  unless("preflight.trust", (world) => (world.trustVerified = false)),
  unless("preflight.policy", (world) => (world.policyVerified = false)),
  unless("fenced", ({ binding }) => (binding.admission = "closed")),
  (world, _act, draw) => {
    const days = draw.integer(0, 999) * 86_400_000;
    const delay = days + draw.integer(0, 86_399) * 1000;
    const later = (time: string): string => timeAt(Date.parse(time) + delay);
    world.now = later(world.now);
    for (const record of [...world.grants, ...world.confirmations, world.cursor!])
      record.expiresAt = later(record.expiresAt);
  },
  ({ payloads: [payload], queue: [item], requests: [admitted] }, _act, draw) => {
    if (!payload || !item || !admitted) return;
    payload.text = draw.pick(AWKWARD_TEXTS);
    item.payloadDigest = payload.digest = payloadDigest(payload);
    const { target, command } = admitted;
    admitted.operationDigest = digestOf({ target, command, payloadDigest: payload.digest });
  },
  (world, _act, draw) =>
    (byId(world.drafts, "memo")!.attachments = draw.pick([
      ["photo", "notes"],
      ["notes", "photo"],
    ])),
  (world) =>
    [world.approvedMappings, world.trustedAuthorities, world.verifiedCancelMappings].map((ids) => ids.unshift("spare")),
  (world, act, draw) => {
    addDecoy(world.grants, { state: "revoked" }, draw);
    addDecoy(world.drafts, { state: "discarded" }, draw);
    addDecoy(world.payloads, { text: "other" }, draw);
    addDecoy(world.approvals, { state: "superseded" }, draw);
    addDecoy(world.decisions, { state: "cancelled", nativeRequest: "other" }, draw);
    addDecoy(world.stops, { state: "superseded" }, draw);
    // A dispatch names no item, so its world has only one.
    if (act !== "dispatch") addDecoy(world.queue, { state: "acknowledged", request: "other" }, draw);
  },
];
