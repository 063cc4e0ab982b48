// The peer: a model-based test of a proposal store as one would write it with `fc.commands`. Its ids and scopes come
// from small pools so that calls meet, it uses tokens that the store really issued, and it checks each whole reply.
import assert from "node:assert/strict";
import { jsonEqual } from "assay-contracts";
import fc from "fast-check";
import type { ActionProposal, ActionProposalScope, Implementation } from "../../generated/action-proposals/index.js";

export interface Counts {
  calls: number;
  writes: number;
  succeeded: number;
}

interface Model {
  now: number;
  rows: Map<string, ActionProposal>;
  leases: { token: string; generation: number }[];
}

type Factory = (environment: { clock: () => number }) => Implementation;
type Command = fc.AsyncCommand<Model, Implementation>;
type Reply = { status: string; proposal?: ActionProposal };

const SCOPES: ActionProposalScope[] = [
  { tenantRef: null, actorRef: "actor", threadId: "thread" },
  { tenantRef: "other", actorRef: "actor", threadId: "thread" },
];
const scopes = fc.oneof({ weight: 5, arbitrary: fc.constant(SCOPES[0]) }, fc.constant(SCOPES[1]));
const ids = fc.constantFrom("p1", "p2", "p3");
const durations = fc.constantFrom(1, 100, 1000, 60_000);
const payloads = fc.jsonValue({ maxDepth: 2 }).map((value) => JSON.parse(JSON.stringify(value)));

const inScope = (row: ActionProposal, scope: ActionProposalScope): boolean => row.tenantRef === scope.tenantRef;
const command = (run: (model: Model, store: Implementation) => Promise<void>): Command => ({ check: () => true, run });

function commandsFor(counts: Counts): fc.Arbitrary<Command>[] {
  function expectWrite(model: Model, reply: Reply, status: string, row?: ActionProposal): void {
    counts.calls++;
    counts.writes++;
    assert.equal(reply.status, status);
    if (!row) return;
    counts.succeeded++;
    model.rows.set(row.id, row);
    assert.deepEqual(reply.proposal, row);
  }

  function rowOf({ rows }: Model, scope: ActionProposalScope, id: string): ActionProposal | undefined {
    const row = rows.get(id);
    return row && inScope(row, scope) ? row : undefined;
  }

  const create = fc.tuple(scopes, ids, payloads, fc.option(durations)).map(([scope, id, input, ttl]) =>
    command(async (model, store) => {
      const { now, rows } = model;
      const payload = {
        ...scope,
        id,
        input,
        originRunId: "run",
        originMessageId: "message",
        originToolCallId: "call",
        toolName: "tool",
        confirmation: { title: "title", verb: "verb" },
        approver: "approver",
        expiresAt: ttl && now + ttl,
        idempotencyKey: id,
      };
      const reply = await store.createActionProposal(payload);
      const old = rows.get(id);
      const same = old && inScope(old, scope) && old.expiresAt === payload.expiresAt && jsonEqual(old.input, input);
      if (old) return expectWrite(model, reply, same ? "unchanged" : "conflict");
      const fresh = {
        decision: "pending",
        decisionAudit: null,
        execution: null,
        createdAt: now,
        updatedAt: now,
      } as const;
      expectWrite(model, reply, "created", { ...payload, ...fresh });
    }),
  );

  const decide = fc
    .tuple(scopes, ids, fc.constantFrom("approved", "approved", "rejected"))
    .map(([scope, id, decision]) =>
      command(async (model, store) => {
        const [row, { now }] = [rowOf(model, scope, id), model];
        const reply = await store.decideActionProposal(scope, id, { decision, actorRef: "approver", via: "ui" });
        if (!row) return expectWrite(model, reply, "not_found");
        if (row.decision === decision) return expectWrite(model, reply, "unchanged");
        if (row.decision !== "pending")
          return expectWrite(model, reply, row.decision === "expired" ? "expired" : "conflict");
        if (row.expiresAt !== null && now >= row.expiresAt) {
          const decisionAudit = reply.proposal?.decisionAudit ?? null;
          return expectWrite(model, reply, "expired", { ...row, decision: "expired", decisionAudit, updatedAt: now });
        }
        const execution = decision === "approved" ? ({ status: "queued", generation: 0, lease: null } as const) : null;
        const decisionAudit = { actorRef: "approver", via: "ui", at: now };
        expectWrite(model, reply, "applied", { ...row, decision, decisionAudit, execution, updatedAt: now });
      }),
    );

  const claim = fc.tuple(scopes, ids, durations).map(([scope, id, leaseMs]) =>
    command(async (model, store) => {
      const [row, { now }] = [rowOf(model, scope, id), model];
      const reply = await store.claimActionProposal(scope, id, { workerId: "worker", leaseMs });
      if (!row) return expectWrite(model, reply, "not_found");
      const { execution } = row;
      const isFree = execution?.status === "queued" || (execution?.lease && now >= execution.lease.expiresAt);
      if (!execution || !isFree) return expectWrite(model, reply, "conflict");
      const generation = execution.generation + 1;
      const token = reply.proposal?.execution?.lease?.token ?? "";
      const lease = { token, generation, workerId: "worker", expiresAt: now + leaseMs };
      model.leases.unshift(lease);
      expectWrite(model, reply, "applied", {
        ...row,
        execution: { status: "executing", generation, lease },
        updatedAt: now,
      });
    }),
  );

  const underLease = fc.tuple(scopes, ids, fc.nat(1), fc.option(durations, { freq: 2 }), payloads);
  const extendOrSettle = underLease.map(([scope, id, age, leaseMs, result]) =>
    command(async (model, store) => {
      const [row, { now, leases }] = [rowOf(model, scope, id), model];
      const { token, generation } = leases[age] ?? leases[0] ?? { token: "none", generation: 1 };
      const reply = await (leaseMs === null
        ? store.settleActionProposal(scope, id, { token, generation, status: "succeeded", result })
        : store.extendActionProposalLease(scope, id, { token, generation, leaseMs }));
      const lease = row?.execution?.lease;
      if (!row) return expectWrite(model, reply, "not_found");
      if (lease?.token !== token || lease.generation !== generation) return expectWrite(model, reply, "conflict");
      if (now >= lease.expiresAt) return expectWrite(model, reply, "expired");
      const execution: ActionProposal["execution"] =
        leaseMs === null
          ? { status: "succeeded", generation, lease: null, result }
          : {
              status: "executing",
              generation,
              lease: { ...lease, expiresAt: Math.max(lease.expiresAt, now + leaseMs) },
            };
      expectWrite(model, reply, "applied", { ...row, execution, updatedAt: now });
    }),
  );

  const read = fc.tuple(scopes, fc.option(ids, { freq: 2 })).map(([scope, id]) =>
    command(async (model, store) => {
      counts.calls++;
      if (id !== null)
        return assert.deepEqual(await store.getActionProposal(scope, id), rowOf(model, scope, id) ?? null);
      const rows = [...model.rows.values()].filter((row) => inScope(row, scope));
      rows.sort((a, b) => a.createdAt - b.createdAt || (a.id < b.id ? -1 : 1));
      assert.deepEqual(await store.listActionProposals(scope), rows);
    }),
  );

  const wait = durations.map((ms) => command(async (model) => void (model.now += ms)));
  return [create, decide, claim, extendOrSettle, extendOrSettle, read, read, wait];
}

/** Runs the test for a time, and counts what it did. */
export async function runCommands(factory: Factory, ms: number, seed: number): Promise<Counts> {
  const counts = { calls: 0, writes: 0, succeeded: 0 };
  const commands = fc.commands(commandsFor(counts), { maxCommands: 100, size: "max" });
  const property = fc.asyncProperty(commands, (drawn) => {
    const model: Model = { now: 1_000_000, rows: new Map(), leases: [] };
    return fc.asyncModelRun(() => ({ model, real: factory({ clock: () => model.now }) }), drawn);
  });
  for (let round = 0, until = performance.now() + ms; performance.now() < until; round++) {
    await fc.assert(property, { seed: seed * 100_000 + round, numRuns: 50 });
  }
  return counts;
}
