# yaml-language-server: $schema=../../schemas/assay/case-file.schema.json
shapeCases:
  - { id: preview, valid: true, value: { $from: preview } }
  - { id: progress, valid: true, value: { $from: progress } }
  - { id: system-failure, valid: true, value: { $from: failed } }
  - { id: snapshot-event, valid: true, value: { $from: v3 } }
  - { id: queue-event, valid: true, value: { $from: queue } }
  - { id: load-request, valid: true, value: { $from: load } }
  - { id: load-unchanged, valid: true, value: { $from: unchanged } }
  - { id: load-delta, valid: true, value: { $from: delta } }
  - { id: load-snapshot, valid: true, value: { $from: whole3 } }
  - { id: enqueue-request, valid: true, value: { $from: enqueueFrame } }
  - { id: submit-request, valid: true, value: { $from: submitFrame } }
  - { id: enqueue-scheduled, valid: true, value: { $from: enqueued } }
  - { id: submit-scheduled, valid: true, value: { $from: submitted } }
  - { id: event-as-a-request, valid: false, at: direction, value: { $from: preview, $with: { direction: request } } }
  - { id: unknown-event, valid: false, at: body.type, value: { $from: preview, $with: { body.type: assistant.delta } } }
  - { id: undeclared-null-in-frame, valid: false, at: trace, value: { $from: preview, $with: { trace: null } } }

  - { id: sequence-zero, valid: false, at: body.sequence, value: { $from: preview, $with: { body.sequence: 0 } } }
  - { id: without-sequence, valid: false, at: body.sequence, value: { $from: progress, $without: [body.sequence] } }
  - { id: offset-is-gone, valid: false, at: body.offset, value: { $from: failed, $with: { body.offset: 1 } } }
  - id: append-is-gone
    valid: false
    at: body.data.append
    value: { $from: preview, $with: { body.data.append: false } }
  - { id: empty-preview, valid: true, value: { $from: preview, $with: { body.data.text: "" } } }
  - { id: base-version-zero, valid: true, value: { $from: preview, $with: { body.baseSnapshotVersion: 0 } } }
  - id: negative-base-version
    valid: false
    at: body.baseSnapshotVersion
    value: { $from: preview, $with: { body.baseSnapshotVersion: -1 } }
  - id: tools-scheduled
    valid: true
    value: { $from: progress, $with: { body.data: { kind: tool_scheduled, toolNames: [search] } } }
  - id: no-tools-scheduled
    valid: false
    at: body.data.toolNames
    value: { $from: progress, $with: { body.data: { kind: tool_scheduled, toolNames: [] } } }
  - id: undeclared-null-on-bare-variant
    valid: false
    at: body.data.toolName
    value: { $from: progress, $with: { body.data.toolName: null } }
  - { id: empty-thread-id, valid: false, at: body.threadId, value: { $from: preview, $with: { body.threadId: "" } } }
  - id: date-without-time
    valid: false
    at: body.occurredAt
    value: { $from: preview, $with: { body.occurredAt: "2026-01-01" } }
  - id: surface-with-lane
    valid: true
    value: { $from: preview, $with: { body.surfaceId: "cs1:mg:irc:net:room:topic" } }
  - id: surface-without-conversation
    valid: false
    at: body.surfaceId
    value: { $from: preview, $with: { body.surfaceId: "cs1:mg:irc:net" } }

  - id: snapshot-event-zero
    valid: false
    at: body.snapshotVersion
    value: { $from: v1, $with: { body.snapshotVersion: 0 } }
  - id: active-run-left-out
    valid: false
    at: body.data.activeRun
    value: { $from: v1, $without: [body.data.activeRun] }
  - id: outcome-with-optional-nulls
    valid: true
    value: { $from: v3, $with: { body.data.runOutcome.errorCode: null, body.data.runOutcome.failure: null } }
  - id: unlisted-error-code
    valid: false
    at: body.data.runOutcome.errorCode
    value: { $from: v3, $with: { body.data.runOutcome.errorCode: LOST } }
  - id: pending-interaction
    valid: true
    value: { $from: v1, $with: { body.data.pendingInteraction: { $from: interaction } } }
  - id: interaction-without-items
    valid: false
    at: body.data.pendingInteraction.items
    value: { $from: v1, $with: { body.data.pendingInteraction: { $from: interaction, $with: { items: [] } } } }
  - id: queue-event-zero
    valid: false
    at: body.queueVersion
    value: { $from: queue, $with: { body.queueVersion: 0 } }

  - { id: load-with-nothing-known, valid: true, value: { $from: load, $without: [body.knownSnapshotVersion] } }
  - { id: live-is-gone, valid: false, at: body.live, value: { $from: unchanged, $with: { body.live: { events: [] } } } }
  - { id: load-without-queue, valid: false, at: body.queue, value: { $from: unchanged, $without: [body.queue] } }
  - id: unknown-sync-mode
    valid: false
    at: body.sync.mode
    value: { $from: unchanged, $with: { body.sync.mode: partial } }
  - id: delta-without-base
    valid: false
    at: body.sync.baseSnapshotVersion
    value: { $from: delta, $without: [body.sync.baseSnapshotVersion] }

  - id: submit-blocked
    valid: true
    value: { $from: submitted, $with: { body.disposition: blocked_pending_interaction } }
  - id: enqueue-is-never-blocked
    valid: false
    at: body.disposition
    value: { $from: enqueued, $with: { body.disposition: blocked_pending_interaction } }
  - id: enqueue-without-thread
    valid: false
    at: body.threadId
    value: { $from: enqueueFrame, $without: [body.threadId] }
  - id: submit-with-thread
    valid: false
    at: body.threadId
    value: { $from: submitFrame, $with: { body.threadId: t } }
  - { id: temperature-null, valid: true, value: { $from: submitFrame, $with: { body.temperature: null } } }
  - id: opaque-content
    valid: true
    value: { $from: submitFrame, $with: { body.content.parts: [{ type: json, value: { any: [null] } }] } }
  - id: undeclared-null-in-content
    valid: false
    at: body.content.parts.0.lang
    value: { $from: submitFrame, $with: { body.content.parts.0.lang: null } }

  - { id: observation, definition: ObservationEnvelope, valid: true, value: { $from: observation } }
  - id: observation-without-sequence
    definition: ObservationEnvelope
    valid: false
    at: payload.payload.sequence
    value: { $from: observation, $without: [payload.payload.sequence] }
  - id: observation-sequence-zero
    definition: ObservationEnvelope
    valid: false
    at: payload.payload.sequence
    value: { $from: observation, $with: { payload.payload.sequence: 0 } }
  - id: observation-appends
    definition: ObservationEnvelope
    valid: false
    at: payload.payload.observation.append
    value: { $from: observation, $with: { payload.payload.observation.append: true } }
  - id: undeclared-null-in-actor
    definition: ObservationEnvelope
    valid: false
    at: payload.payload.context.actor.name
    value: { $from: observation, $with: { payload.payload.context.actor.name: null } }
  - id: opaque-tool-result
    definition: ObservationEnvelope
    valid: true
    value:
      $from: observation
      $with:
        payload.payload.observation:
          type: tool_result
          call_id: c1
          tool_name: search
          result: { any: null }
          is_error: false

  - { id: plan, definition: LlmPlan, valid: true, value: { $from: plan } }
  - id: routes-are-gone
    definition: LlmPlan
    valid: false
    at: routes
    value: { $from: plan, $with: { routes: [] } }
  - id: use-case-is-gone
    definition: LlmPlan
    valid: false
    at: use_case
    value: { $from: plan, $with: { use_case: chat } }
  - id: context-window-too-small
    definition: LlmPlan
    valid: false
    at: route.context_window_tokens
    value: { $from: plan, $with: { route.context_window_tokens: 20000 } }
  - id: plan-with-optional-nulls
    definition: LlmPlan
    valid: true
    value:
      $from: plan
      $with: { route.thinking: null, route.model_snapshot.generation_support.temperatureMax: null }
  - id: undeclared-null-in-capabilities
    definition: LlmPlan
    valid: false
    at: route.model_snapshot.capabilities.vision
    value: { $from: plan, $with: { route.model_snapshot.capabilities.vision: null } }
