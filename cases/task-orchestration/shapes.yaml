# yaml-language-server: $schema=../../schemas/assay/case-file.schema.json
shapeCases:
  # The root has no tag, so each of its sixteen documents must match exactly one branch.
  - { id: event, valid: true, value: { $from: event } }
  - { id: decision, valid: true, value: { $from: decision } }
  - { id: envelope, valid: true, value: { $from: envelope } }
  - { id: context, valid: true, value: { $from: context } }
  - { id: plan, valid: true, value: { $from: plan } }
  - { id: tool-call, valid: true, value: { $from: toolCall } }
  - { id: tool-result, valid: true, value: { $from: toolResult } }
  - { id: result, valid: true, value: { $from: result } }
  - { id: validation, valid: true, value: { $from: validation } }
  - { id: workflow-event, valid: true, value: { $from: workflowEvent } }
  - { id: command, valid: true, value: { $from: command } }
  - { id: receipt, valid: true, value: { $from: receipt } }
  - { id: review, valid: true, value: { $from: review } }
  - { id: photos, valid: true, value: { $from: photos } }
  - { id: reading, valid: true, value: { $from: reading } }
  - { id: container-seal-graph, valid: true, value: { $from: containerSealGraph } }
  - { id: role-is-no-message, valid: false, value: { $from: role.config } }
  - { id: header-alone, valid: false, value: { $from: header } }

  - id: event-of-another-version
    definition: InboundEvent
    valid: false
    at: schemaVersion
    value: { $from: event, $with: { schemaVersion: "2.1" } }
  - id: event-id-not-a-uuid
    definition: InboundEvent
    valid: false
    at: eventId
    value: { $from: event, $with: { eventId: m-1 } }
  - id: event-time-without-offset
    definition: InboundEvent
    valid: false
    at: occurredAt
    value: { $from: event, $with: { occurredAt: "2026-01-01T07:00:00" } }
  - id: event-on-no-real-day
    definition: InboundEvent
    valid: false
    at: occurredAt
    value: { $from: event, $with: { occurredAt: "2026-02-30T07:00:00Z" } }
  - id: event-with-extra-key
    definition: InboundEvent
    valid: false
    at: priority
    value: { $from: event, $with: { priority: 1 } }
  - { id: event-without-text, definition: InboundEvent, valid: true, value: { $from: event, $with: { text: "" } } }
  - { id: event-in-album, definition: InboundEvent, valid: true, value: { $from: event, $with: { albumId: a } } }
  - id: event-with-empty-album
    definition: InboundEvent
    valid: false
    at: albumId
    value: { $from: event, $with: { albumId: "" } }
  - { id: ignore, definition: DispatchDecision, valid: true, value: { $from: ignore } }
  - { id: attach, definition: DispatchDecision, valid: true, value: { $from: attach } }
  - id: assign-nothing
    definition: DispatchDecision
    valid: false
    at: assignments
    value: { $from: decision, $with: { assignments: [] } }
  - id: assign-and-attach
    definition: DispatchDecision
    valid: false
    at: attachTaskId
    value: { $from: decision, $with: { attachTaskId: { $from: id.task } } }
  - id: ignore-with-assignments
    definition: DispatchDecision
    valid: false
    at: assignments
    value: { $from: decision, $with: { action: IGNORE } }
  - id: ignore-with-task
    definition: DispatchDecision
    valid: false
    at: attachTaskId
    value: { $from: attach, $with: { action: IGNORE } }
  - id: attach-to-nothing
    definition: DispatchDecision
    valid: false
    at: attachTaskId
    value: { $from: attach, $with: { attachTaskId: null } }
  - id: attach-with-assignments
    definition: DispatchDecision
    valid: false
    at: assignments
    value: { $from: attach, $with: { assignments: [{ $from: assignment }] } }
  - id: negative-ordinal
    definition: Assignment
    valid: false
    at: ordinal
    value: { $from: assignment, $with: { ordinal: -1 } }
  - id: task-without-source
    definition: TaskEnvelope
    valid: false
    at: sourceEventIds
    value: { $from: envelope, $with: { sourceEventIds: [] } }
  - id: task-with-source-twice
    definition: TaskEnvelope
    valid: false
    at: sourceEventIds.1
    value: { $from: envelope, $with: { sourceEventIds: [{ $from: id.event }, { $from: id.event }] } }
  - id: task-with-evidence-twice
    definition: TaskEnvelope
    valid: true
    value: { $from: envelope, $with: { evidenceIds: [{ $from: id.photo }, { $from: id.photo }] } }
  - id: role-version-zero
    definition: TaskEnvelope
    valid: false
    at: roleVersion
    value: { $from: envelope, $with: { roleVersion: 0 } }
  - id: budget-of-no-calls
    definition: ContextBundle
    valid: false
    at: budget.maxToolCalls
    value: { $from: context, $with: { budget.maxToolCalls: 0 } }
  - id: plan-input-a-list
    definition: ExecutionPlan
    valid: false
    at: input
    value: { $from: plan, $with: { input: [] } }
  - id: error-without-message
    definition: Error
    valid: false
    at: message
    value: { $from: error, $with: { message: "" } }
  - id: review-with-tenant
    definition: ReviewDecision
    valid: false
    at: tenantId
    value: { $from: review, $with: { tenantId: { $from: id.tenant } } }
  - { id: unknown-without-message-id, definition: DeliveryReceipt, valid: true, value: { $from: lost } }
  - id: sent-without-message-id
    definition: DeliveryReceipt
    valid: false
    at: providerMessageIds
    value: { $from: lost, $with: { status: SENT } }
  - id: sent-with-error
    definition: DeliveryReceipt
    valid: false
    at: error
    value: { $from: receipt, $with: { error: { $from: error } } }
  - id: failed-with-error
    definition: DeliveryReceipt
    valid: true
    value: { $from: receipt, $with: { status: FAILED, error: { $from: error } } }
  - id: reply-to-a-sheet
    definition: OutboundCommand
    valid: false
    at: destination.channel
    value: { $from: command, $with: { destination.channel: sheet } }
  - id: no-photos
    definition: ContSealInput
    valid: false
    at: evidenceIds
    value: { $from: photos, $with: { evidenceIds: [] } }
  - id: twelve-photos
    definition: ContSealInput
    valid: true
    value:
      $from: photos
      $with:
        evidenceIds:
          - &photo c0ffee00-0000-4000-8000-000000000020
          - *photo
          - *photo
          - *photo
          - *photo
          - *photo
          - *photo
          - *photo
          - *photo
          - *photo
          - *photo
          - *photo
  - id: thirteen-photos
    definition: ContSealInput
    valid: false
    at: evidenceIds
    value:
      $from: photos
      $with:
        evidenceIds:
          - *photo
          - *photo
          - *photo
          - *photo
          - *photo
          - *photo
          - *photo
          - *photo
          - *photo
          - *photo
          - *photo
          - *photo
          - *photo
  - id: unread-container
    definition: ContSealData
    valid: true
    value: { $from: reading, $with: { containerNumber: null } }
  - id: container-in-lower-case
    definition: ContSealData
    valid: false
    at: containerNumber
    value: { $from: reading, $with: { containerNumber: abcu1234560 } }
  - id: container-too-long
    definition: ContSealData
    valid: false
    at: containerNumber
    value: { $from: reading, $with: { containerNumber: ABCU12345601 } }
  - { id: start-node, definition: FlowNode, valid: true, value: { $from: node.start } }
  - { id: end-node, definition: FlowNode, valid: true, value: { $from: node.end } }
  - { id: skill-node, definition: FlowNode, valid: true, value: { $from: node.skill } }
  - { id: condition-node, definition: FlowNode, valid: true, value: { $from: node.condition } }
  - { id: delegate-node, definition: FlowNode, valid: true, value: { $from: node.delegate } }
  - { id: wait-node, definition: FlowNode, valid: true, value: { $from: node.wait } }
  - { id: review-node, definition: FlowNode, valid: true, value: { $from: node.review } }
  - id: node-of-unknown-type
    definition: FlowNode
    valid: false
    at: type
    value: { $from: node.start, $with: { type: loop } }
  - id: start-with-config
    definition: FlowNode
    valid: false
    at: config.x
    value: { $from: node.start, $with: { config.x: 1 } }
  - id: five-attempts
    definition: FlowNode
    valid: true
    value: { $from: node.skill, $with: { config.maxAttempts: 5 } }
  - id: six-attempts
    definition: FlowNode
    valid: false
    at: config.maxAttempts
    value: { $from: node.skill, $with: { config.maxAttempts: 6 } }
  - id: wait-of-no-time
    definition: FlowNode
    valid: false
    at: config.timeoutSeconds
    value: { $from: node.wait, $with: { config.timeoutSeconds: 0 } }
  - id: mapping-from-empty-path
    definition: FlowNode
    valid: false
    at: inputMapping.a
    value: { $from: node.end, $with: { inputMapping: { a: "" } } }
  - id: graph-of-one-node
    definition: FlowGraph
    valid: false
    at: nodes
    value: { $from: reviewGraph, $with: { nodes: [{ $from: node.start }] } }
  - id: graph-without-edges
    definition: FlowGraph
    valid: false
    at: edges
    value: { $from: reviewGraph, $with: { edges: [] } }
  - { id: role, definition: RoleConfig, valid: true, value: { $from: role.config } }
  - id: role-without-model
    definition: RoleConfig
    valid: true
    value: { $from: role.config, $with: { modelProfile: null } }
  - { id: skill, definition: SkillConfig, valid: true, value: { $from: skill.config } }
  - id: skill-never-tried
    definition: SkillConfig
    valid: false
    at: maxAttempts
    value: { $from: skill.config, $with: { maxAttempts: 0 } }
  - { id: flow, definition: FlowConfig, valid: true, value: { $from: flow.config } }
  - id: settings
    definition: ContSealFlowSettings
    valid: true
    value:
      sessionId: gate
      sourceGroups: [{ id: y, name: Yard }]
      resultGroup: { id: g, name: Office }
      integrationRefs: []
  - id: settings-without-source
    definition: ContSealFlowSettings
    valid: false
    at: sourceGroups
    value: { sessionId: gate, sourceGroups: [], resultGroup: { id: g, name: Office }, integrationRefs: [] }
