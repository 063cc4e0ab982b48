# yaml-language-server: $schema=../../schemas/assay/case-file.schema.json
samples:
  time: "2026-01-01T00:00:00Z"
  content: { parts: [{ type: text, text: Book a table }] }
  question: { messageId: m1, requestId: r1, role: user, content: { $from: content }, createdAt: { $from: time } }
  answer: { $from: question, $with: { messageId: m2, role: assistant } }
  run: { requestId: r1, startedAt: { $from: time } }
  completed: { requestId: r1, status: completed }
  waiting: { requestId: r2, threadId: t, content: { $from: content }, createdAt: { $from: time } }
  interaction:
    requestId: r1
    batchId: b1
    title: Book it?
    message: A table for two.
    items:
      - actionId: a1
        kind: approval
        preview:
          actionCode: table.book
          title: Book it?
          message: ""
          tone: normal
          details: [{ label: Guests, value: { type: number, value: 2 } }]
          proceedLabel: Book
          rejectLabel: Skip

  # Events of thread t. Request r1 starts at version 1, speaks at 2, and ends at 3.
  event:
    target: /chat/event
    direction: event
    body: { surfaceId: "cs1:cp:desk", threadId: t, occurredAt: { $from: time } }
  v1:
    $from: event
    $with:
      body.type: snapshot.updated
      body.requestId: r1
      body.snapshotVersion: 1
      body.data:
        sessionActivityAtUnixMs: 0
        messagesAdded: [{ $from: question }]
        activeRun: { $from: run }
        pendingInteraction: null
        runOutcome: null
  v2: { $from: v1, $with: { body.snapshotVersion: 2, body.data.messagesAdded: [{ $from: answer }] } }
  v3:
    $from: v1
    $with:
      body.snapshotVersion: 3
      body.data.messagesAdded: []
      body.data.activeRun: null
      body.data.runOutcome: { $from: completed }
  queue:
    $from: event
    $with:
      body.type: queue.changed
      body.queueVersion: 2
      body.data: { items: [{ $from: waiting }], activeRun: null }
  live: { $from: event, $with: { body.requestId: r1, body.baseSnapshotVersion: 1, body.sequence: 1 } }
  preview: { $from: live, $with: { body.type: assistant.preview, body.data: { text: Look } } }
  progress: { $from: live, $with: { body.type: run.progress, body.data: { kind: thinking } } }
  failed: { $from: live, $with: { body.type: run.system_failed, body.data: { code: LOST, message: No agent } } }

  snapshot1:
    version: 1
    messages: [{ $from: question }]
    activeRun: { $from: run }
    pendingInteraction: null
    runOutcomes: []
  snapshot3:
    version: 3
    messages: [{ $from: question }, { $from: answer }]
    activeRun: null
    pendingInteraction: null
    runOutcomes: [{ $from: completed }]
  load: { target: /chat/thread/load, direction: request, body: { threadId: t, knownSnapshotVersion: 1 } }
  unchanged:
    target: /chat/thread/load
    direction: response
    body:
      thread:
        threadId: t
        title: Dinner
        state: active
        createdAt: { $from: time }
        updatedAt: { $from: time }
        archivedAt: null
        purgeAfter: null
      session: { activityAtUnixMs: 0 }
      sync: { mode: unchanged, snapshotVersion: 1 }
      queue: { queueVersion: 0, items: [] }
  delta:
    $from: unchanged
    $with:
      body.sync:
        mode: delta
        baseSnapshotVersion: 1
        snapshotVersion: 3
        events: [{ $from: v2.body }, { $from: v3.body }]
  whole1: { $from: unchanged, $with: { body.sync: { mode: snapshot, snapshot: { $from: snapshot1 } } } }
  whole3: { $from: whole1, $with: { body.sync.snapshot: { $from: snapshot3 } } }
  queue2: { queueVersion: 2, items: [{ $from: waiting }] }

  turn: { requestId: r1, content: { $from: content }, agentModelMode: auto, allowTools: true, debug: false }
  submit: { $from: turn, $with: { occurredAtUnixMs: 0 } }
  enqueue: { $from: turn, $with: { threadId: t } }
  submitFrame: { target: /chat/turn/submit, direction: request, body: { $from: submit } }
  enqueueFrame: { target: /chat/message/enqueue, direction: request, body: { $from: enqueue } }
  submitted: { target: /chat/turn/submit, direction: response, body: { requestId: r1, disposition: scheduled } }
  enqueued: { $from: submitted, $with: { target: /chat/message/enqueue } }

  observation:
    metadata:
      version: 1
      message_id: e2
      correlation_id: e1
      causation_id: null
      sent_at_unix_ms: 0
      dispatch: { dispatch_id: d1, agent_session_id: s1 }
    payload:
      family: observation
      payload:
        context:
          scope: { tenant_id: null, scope_id: home }
          actor: { user_id: u1, client_id: null }
          surface_id: "cs1:cp:desk"
          thread_id: t
          run_id: r1
          operation_id: o1
          deadline_unix_ms: null
          traceparent: null
        observation: { type: companion_text, content: Looking }
        sequence: 1
  plan:
    model_mode: auto
    revision: null
    route:
      backend: local
      profile: default
      model: small
      provider_preferences: []
      temperature: null
      context_window_tokens: 20001
      cache_control: null
      reasoning_effort: null
      model_snapshot:
        capabilities: { input: [image], tool_calling: true, structured_output: false }
        generation_support: {}

  # Replies of the client.
  joined: { view: { threadId: t, snapshot: { version: 0 }, runningIndicator: false } }
  bare: { load: null, view: { preview: null, progress: null, systemFailure: null, runningIndicator: true } }
  idle: { $from: bare, $with: { view.runningIndicator: false } }
  looking: { load: null, view: { preview: { text: Look }, runningIndicator: false } }
  behind: { load: { threadId: t, knownSnapshotVersion: 1 }, view: { snapshot: { $from: snapshot1 } } }
  caughtUp: { $from: idle, $with: { view.snapshot: { $from: snapshot3 } } }

world:
  threadId: t
  snapshot: { $from: snapshot1 }
  queue: { $from: queue2 }
  slots: { preview: { $from: preview.body, $with: { sequence: 4 } }, progress: null, systemFailure: null }
