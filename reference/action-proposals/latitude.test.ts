import { expect, test } from "vitest";
import { assay, folderWith } from "../../tools/testing/assay.js";

const scope = { tenantRef: null, actorRef: "ada", threadId: "t1" };
const origin = { originRunId: "r1", originMessageId: "m1", originToolCallId: "c1" };
const tool = { toolName: "refund", input: 1, confirmation: { title: "Refund?", verb: "Refund" }, idempotencyKey: "i1" };
const payload = { id: "p1", ...scope, ...origin, ...tool, approver: "bo", expiresAt: 5 };
const pending = { ...payload, decision: "pending", decisionAudit: null, execution: null, createdAt: 0, updatedAt: 0 };
const command = (decision) => ({ decision, actorRef: "bo", via: "web" });

/** The exit code for a history of a creation and then these calls, each of which is [now, operation, command, reply]. */
async function judged(...calls) {
  const events = [
    { event: "call", id: 0, operation: "createActionProposal", args: [payload], now: 0 },
    { event: "return", id: 0, reply: { status: "created" } },
    ...calls.flatMap(([now, operation, last, reply], i) => [
      { event: "call", id: i + 1, operation, args: [scope, "p1", ...(last ? [last] : [])], now },
      { event: "return", id: i + 1, reply },
    ]),
  ];
  const cwd = folderWith({ "h.jsonl": events.map((event) => JSON.stringify(event)).join("\n") });
  return (await assay(cwd, "trace", "action-proposals", "h.jsonl")).code;
}

test.each([
  ["expired", 0],
  ["pending", 1],
])("an explicit expiry is unchanged only if reads show expiry: after %s", async (decision, code) => {
  const read = [5, "getActionProposal", undefined, { ...pending, decision }];
  expect(await judged(read, [5, "decideActionProposal", command("expired"), { status: "unchanged" }])).toBe(code);
});

test("an audit may keep the decision, and a success without a result may show a null one", async () => {
  const approved = { ...pending, decision: "approved", decisionAudit: { ...command("approved"), at: 0 } };
  const settled = { ...approved, execution: { status: "succeeded", generation: 1, lease: null, result: null } };
  const lease = { token: "a", generation: 1, workerId: "w1", expiresAt: 9 };
  const executing = { ...approved, execution: { status: "executing", generation: 1, lease } };
  const code = await judged(
    [0, "decideActionProposal", command("approved"), { status: "applied" }],
    [0, "claimActionProposal", { workerId: "w1", leaseMs: 9 }, { status: "applied", proposal: executing }],
    [0, "settleActionProposal", { token: "a", generation: 1, status: "succeeded" }, { status: "applied" }],
    [0, "getActionProposal", undefined, settled],
  );
  expect(code).toBe(0);
});
