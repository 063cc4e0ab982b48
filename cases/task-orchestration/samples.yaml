# yaml-language-server: $schema=../../schemas/assay/case-file.schema.json
samples:
  id:
    tenant: c0ffee00-0000-4000-8000-000000000001
    otherTenant: c0ffee00-0000-4000-8000-000000000002
    task: c0ffee00-0000-4000-8000-000000000003
    task2: c0ffee00-0000-4000-8000-000000000004
    task3: c0ffee00-0000-4000-8000-000000000005
    event: c0ffee00-0000-4000-8000-000000000006
    event2: c0ffee00-0000-4000-8000-000000000007
    event3: c0ffee00-0000-4000-8000-000000000008
    decision: c0ffee00-0000-4000-8000-000000000009
    decision2: c0ffee00-0000-4000-8000-000000000010
    decision3: c0ffee00-0000-4000-8000-000000000011
    result: c0ffee00-0000-4000-8000-000000000012
    result2: c0ffee00-0000-4000-8000-000000000013
    result3: c0ffee00-0000-4000-8000-000000000014
    call: c0ffee00-0000-4000-8000-000000000015
    call2: c0ffee00-0000-4000-8000-000000000016
    call3: c0ffee00-0000-4000-8000-000000000017
    command: c0ffee00-0000-4000-8000-000000000018
    command2: c0ffee00-0000-4000-8000-000000000019
    photo: c0ffee00-0000-4000-8000-000000000020
    photo2: c0ffee00-0000-4000-8000-000000000021
    shipment: c0ffee00-0000-4000-8000-000000000022
    nothing: c0ffee00-0000-4000-8000-000000000023

  header: { schemaVersion: "2.0", tenantId: { $from: id.tenant }, traceId: trace-1 }
  error: { code: OCR_BUSY, message: The reader is busy., retryable: true, details: [] }
  event:
    $from: header
    $with:
      eventId: { $from: id.event }
      providerEventId: m-1
      sessionId: gate
      channel: zalo
      threadId: yard
      senderId: driver
      text: At the gate
      evidenceIds: [{ $from: id.photo }]
      albumId: null
      occurredAt: "2026-01-01T07:00:00+07:00"
      direction: INBOUND
  decision:
    $from: header
    $with:
      decisionId: { $from: id.decision }
      eventId: { $from: id.event }
      action: ASSIGN
      reason: Has photos
      policyVersion: 1
      assignments: [{ $from: assignment }]
      attachTaskId: null
  envelope:
    $from: header
    $with:
      taskId: { $from: id.task }
      taskType: check
      roleCode: clerk
      roleVersion: 1
      shipmentId: null
      sourceEventIds: [{ $from: id.event }]
      evidenceIds: []
      idempotencyKey: key-1
      input: {}
      parentTaskId: null
  plan:
    $from: header
    $with:
      taskId: { $from: id.task }
      planVersion: 1
      mode: SKILL
      targetCode: read
      targetVersion: 1
      input: { box: 7 }
      reason: Routine
  context:
    $from: header
    $with:
      taskId: { $from: id.task }
      snapshotVersion: 1
      facts: [{ key: seal, value: null, source: sheet, observedAt: "2026-01-01T00:00:00Z" }]
      references: []
      missingFields: []
      budget: { maxTokens: 500, maxToolCalls: 2, maxImages: 4 }
  toolCall:
    $from: header
    $with:
      executionId: { $from: id.nothing }
      callId: { $from: id.call }
      toolCode: ocr
      toolVersion: 1
      arguments: {}
      idempotencyKey: tool-1
  toolResult:
    $from: header
    $with:
      executionId: { $from: id.nothing }
      callId: { $from: id.call }
      status: SUCCESS
      data: {}
      error: null
      receipt: null
  result:
    $from: header
    $with:
      resultId: { $from: id.result }
      taskId: { $from: id.task }
      executionId: { $from: id.nothing }
      status: SUCCESS
      data: { seal: raw }
      evidenceIds: []
      proposedEvent: null
      errors: []
  validation:
    $from: header
    $with:
      resultId: { $from: id.result }
      verdict: ACCEPT
      ruleVersion: 1
      violations: []
      acceptedData: { seal: clean }
  workflowEvent:
    $from: header
    $with:
      eventId: { $from: id.event }
      instanceId: { $from: id.task }
      aggregateVersion: 1
      eventType: RECEIVED
      causationId: { $from: id.decision }
      data: {}
  command:
    $from: header
    $with:
      commandId: { $from: id.command }
      taskId: { $from: id.task }
      destination: { channel: zalo, sessionId: gate, threadId: yard, threadType: group }
      text: The seal matches.
      evidenceIds: []
  receipt:
    $from: header
    $with:
      commandId: { $from: id.command }
      status: SENT
      providerMessageIds: [m-9]
      error: null
  assignment: { taskType: check, roleCode: clerk, input: {}, ordinal: 0 }
  ignore: { $from: decision, $with: { action: IGNORE, assignments: [] } }
  attach: { $from: ignore, $with: { action: ATTACH, attachTaskId: { $from: id.task } } }
  envelope2: { $from: envelope, $with: { taskId: { $from: id.task2 }, idempotencyKey: key-2 } }
  flowPlan: { $from: plan, $with: { mode: FLOW, targetCode: main } }
  failure: { $from: result, $with: { status: FAILED, errors: [{ $from: error }] } }
  lost: { $from: receipt, $with: { status: UNKNOWN, providerMessageIds: [] } }
  review:
    reviewId: { $from: id.nothing }
    expectedVersion: 5
    decision: APPROVE
    correctedData: { seal: corrected }
    reason: Looked at it
  input: { tenantId: { $from: id.tenant }, taskId: { $from: id.task }, correlationKey: expected, data: { seal: told } }
  reconciliation:
    { tenantId: { $from: id.tenant }, executionId: { $from: id.nothing }, tookEffect: true, data: { booked: true } }

  photos: { submissionId: s-1, evidenceIds: [{ $from: id.photo }], caption: "", shipmentId: null }
  reading:
    containerNumber: ABCU1234560
    sealNumber: S-77
    shipmentId: { $from: id.shipment }
    matchStatus: MATCH
    fieldEvidence: [{ field: sealNumber, evidenceId: { $from: id.photo }, observedText: S 77 }]

  role:
    code: clerk
    version: 1
    config:
      prompt: Check containers.
      policies: []
      toolPermissions: [ocr]
      skillVersions: [{ code: read, version: 1 }, { code: book, version: 1 }, { code: reply, version: 1 }]
      allowedFlows: [{ code: main, version: 1 }]
      taskTypes: [check]
      contextProfile: small
      memoryPolicy: { ttlSeconds: 60, maxItems: 5 }
      ragCollections: []
      modelProfile: { capabilities: [VISION], route: main, fallbackRoutes: [], timeoutSeconds: 30, maxTokens: 500 }
      outputSchemaRef: reading
  skill:
    code: read
    version: 1
    config:
      executor: AI
      executorRef: reader
      inputSchemaRef: photos
      outputSchemaRef: reading
      requiredTools: [ocr]
      timeoutSeconds: 60
      maxAttempts: 2
      sideEffect: NONE
      contextProfile: small
  flow:
    code: main
    version: 1
    config:
      graph: { $from: reviewGraph }
      taskTypes: [check]
      allowedRoles: [clerk]
      settingsSchemaRef: none
      settings: {}
  catalog:
    tenantId: { $from: id.tenant }
    roles: [{ $from: role }]
    skills:
      - { $from: skill }
      - { $from: skill, $with: { code: book, config.sideEffect: RECONCILE } }
      - { $from: skill, $with: { code: reply, config.sideEffect: IDEMPOTENT } }
    flows: [{ $from: flow }]
