# yaml-language-server: $schema=../../schemas/assay/case-file.schema.json
# Sequences start at 1767225600000.
samples:
  scope: { tenantRef: acme, actorRef: ada, threadId: t1 }
  p1:
    id: p1
    tenantRef: acme
    actorRef: ada
    threadId: t1
    originRunId: r1
    originMessageId: m1
    originToolCallId: c1
    toolName: refund
    input: { to: bo, lines: [1, { sku: x, qty: 2 }] }
    confirmation: { title: Refund this order?, verb: Refund }
    approver: bo
    expiresAt: null
    idempotencyKey: i1
    replacementKey: k1
  timed: { $from: p1, $with: { expiresAt: 1767225601000 } }
  full:
    $from: p1
    $with:
      preparationInput: { to: Bo }
      confirmation.detail: Two lines
      expiresAt: 1767225660000
      executionContext:
        requestId: q1
        agentName: billing
        persona: formal
        uiCapabilities: { components: [{ name: Card, version: 2 }] }
        pageContext: { kind: order, row: 7 }
  stored:
    $from: full
    $with: { decision: pending, decisionAudit: null, execution: null, createdAt: 0, updatedAt: 0 }
  executing:
    $from: stored
    $with:
      decision: approved
      decisionAudit: { actorRef: bo, via: web, at: 0 }
      execution: { status: executing, generation: 1, lease: { token: a, generation: 1, workerId: w1, expiresAt: 1 } }
  approve: { decision: approved, actorRef: bo, via: web }
  reject: { $from: approve, $with: { decision: rejected } }
  expire: { $from: approve, $with: { decision: expired } }
  claim: { workerId: w1, leaseMs: 1000 }
  success: { token: a, generation: 1, status: succeeded }
  replace: { replacementProposalId: p2, actorRef: bo, via: web }
  component: { id: u1, component: Card, props: { total: 3 } }
  # The longest have 255 UTF-16 units and more bytes. The long have 256 units, which is only 128 emoji.
  text:
    longest: €€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€
    long: xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx
    longestEmoji: 😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀x
    longEmoji: 😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀
