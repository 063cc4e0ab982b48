# yaml-language-server: $schema=../../schemas/assay/case-file.schema.json
sequences:
  - id: preview-replaces
    steps:
      - { call: join, args: [t], expect: { $from: joined } }
      - { call: receive, args: [{ $from: v1 }], expect: { $from: bare } }
      - { call: receive, args: [{ $from: preview }], expect: { $from: looking } }
      - call: receive
        args: [{ $from: preview, $with: { body.sequence: 2, body.data.text: ing } }]
        rule: live.replaces
        expect: { load: null, view: { preview: { text: ing } } }
      - call: receive
        args: [{ $from: preview, $with: { body.sequence: 3, body.data.text: "" } }]
        expect: { load: null, view: { preview: { text: "" }, runningIndicator: false } }
      - { call: view, expect: { preview: { text: "" }, snapshot: { $from: snapshot1 } } }

  - id: slots-are-ordered-apart
    steps:
      - { call: join, args: [t], expect: { $from: joined } }
      - { call: receive, args: [{ $from: v1 }], expect: { $from: bare } }
      - call: receive
        args: [{ $from: progress, $with: { body.sequence: 5 } }]
        expect: { load: null, view: { progress: { kind: thinking }, runningIndicator: false } }
      - call: receive
        args: [{ $from: preview, $with: { body.sequence: 3 } }]
        rule: live.own-order
        expect: { $from: looking, $with: { view.progress: { kind: thinking } } }
      - call: receive
        args: [{ $from: failed, $with: { body.sequence: 5 } }]
        rule: live.own-order
        expect: { load: null, view: { systemFailure: { code: LOST } } }
      - call: receive
        args: [{ $from: progress, $with: { body.sequence: 4, body.data.kind: planning } }]
        expect: { load: null, view: { progress: { kind: thinking } } }

  - id: progress-is-not-merged
    steps:
      - { call: join, args: [t], expect: { $from: joined } }
      - { call: receive, args: [{ $from: v1 }], expect: { $from: bare } }
      - call: receive
        args: [{ $from: progress, $with: { body.data: { kind: tool_started, toolName: search } } }]
        expect: { load: null, view: { progress: { toolName: search } } }
      - call: receive
        args: [{ $from: progress, $with: { body.sequence: 2 } }]
        expect: { load: null, view: { progress: { kind: thinking, toolName: { $absent: true } } } }

  - id: live-gap-causes-no-load
    steps:
      - { call: join, args: [t], expect: { $from: joined } }
      - { call: receive, args: [{ $from: v1 }], expect: { $from: bare } }
      - { call: receive, args: [{ $from: preview }], expect: { $from: looking } }
      - call: receive
        args: [{ $from: preview, $with: { body.sequence: 3, body.data.text: Found } }]
        rule: live.gap
        expect: { load: null, view: { preview: { text: Found } } }
      - call: receive
        args: [{ $from: preview, $with: { body.sequence: 2 } }]
        expect: { load: null, view: { preview: { text: Found } } }
      - call: receive
        args: [{ $from: preview, $with: { body.sequence: 3 } }]
        expect: { load: null, view: { preview: { text: Found } } }

  - id: foreign-presentation-is-dropped
    steps:
      - { call: join, args: [t], expect: { $from: joined } }
      - { call: receive, args: [{ $from: v1 }], expect: { $from: bare } }
      - { call: receive, args: [{ $from: preview, $with: { body.threadId: u } }], expect: { $from: bare } }
      - { call: receive, args: [{ $from: preview, $with: { body.requestId: r2 } }], expect: { $from: bare } }
      - { call: receive, args: [{ $from: preview, $with: { body.baseSnapshotVersion: 0 } }], expect: { $from: bare } }
      - { call: receive, args: [{ $from: preview, $with: { body.baseSnapshotVersion: 2 } }], expect: { $from: bare } }
      - { call: receive, args: [{ $from: preview }], expect: { $from: looking } }

  - id: new-generation-resets-order
    steps:
      - { call: join, args: [t], expect: { $from: joined } }
      - { call: receive, args: [{ $from: v1 }], expect: { $from: bare } }
      - { call: receive, args: [{ $from: preview, $with: { body.sequence: 9 } }], expect: { $from: looking } }
      - { call: receive, args: [{ $from: v1 }], expect: { $from: looking } }
      - { call: receive, args: [{ $from: v2 }], expect: { $from: bare } }
      - { call: receive, args: [{ $from: preview, $with: { body.sequence: 10 } }], expect: { $from: bare } }
      - call: receive
        args: [{ $from: preview, $with: { body.baseSnapshotVersion: 2 } }]
        expect: { $from: looking }

  - id: system-failure-ends-no-run
    steps:
      - { call: join, args: [t], expect: { $from: joined } }
      - { call: receive, args: [{ $from: v1 }], expect: { $from: bare } }
      - call: receive
        args: [{ $from: failed }]
        expect:
          load: null
          view: { systemFailure: { code: LOST }, snapshot: { $from: snapshot1 }, runningIndicator: false }
      - call: receive
        args: [{ $from: preview, $with: { body.sequence: 2 } }]
        expect: { $from: looking, $with: { view.systemFailure: { code: LOST } } }
      - call: receive
        args: [{ $from: v3, $with: { body.snapshotVersion: 2, body.data.runOutcome.status: system_failed } }]
        expect: { $from: idle }
      - call: receive
        args: [{ $from: preview, $with: { body.sequence: 3, body.baseSnapshotVersion: 2 } }]
        expect: { $from: idle }

  - id: interaction-clears-presentation
    steps:
      - { call: join, args: [t], expect: { $from: joined } }
      - { call: receive, args: [{ $from: v1 }], expect: { $from: bare } }
      - { call: receive, args: [{ $from: preview }], expect: { $from: looking } }
      - call: receive
        args: [{ $from: v2, $with: { body.data.pendingInteraction: { $from: interaction } } }]
        expect: { $from: idle, $with: { view.snapshot: { pendingInteraction: { batchId: b1 } } } }
      - call: receive
        args: [{ $from: preview, $with: { body.sequence: 2, body.baseSnapshotVersion: 2 } }]
        expect: { $from: idle }
      - call: receive
        args: [{ $from: v1, $with: { body.snapshotVersion: 3, body.data.messagesAdded: [] } }]
        expect: { $from: bare }

  - id: reconnect-forgets-presentation
    steps:
      - { call: join, args: [t], expect: { $from: joined } }
      - { call: receive, args: [{ $from: v1 }], expect: { $from: bare } }
      - { call: receive, args: [{ $from: preview, $with: { body.sequence: 9 } }], expect: { $from: looking } }
      - { call: reconnect, expect: { $from: behind, $with: { view.preview: null, view.runningIndicator: true } } }
      - { call: receive, args: [{ $from: unchanged }], expect: { $from: bare } }
      - { call: receive, args: [{ $from: preview }], expect: { $from: looking } }

  - id: malformed-frames
    steps:
      - { call: join, args: [t], expect: { $from: joined } }
      - { call: receive, args: [{ $from: v1 }], expect: { $from: bare } }
      - { call: receive, args: [{ $from: preview }], expect: { $from: looking } }
      - { call: receive, args: [{ $from: preview, $with: { body.sequence: 2, body.data.append: true } }], throws: true }
      - { call: receive, args: [{ $from: whole3, $with: { body.live: { events: [] } } }], throws: true }
      - { call: receive, args: [{ $from: load }], throws: true }
      - { call: join, args: [""], throws: true }
      - { call: view, expect: { $from: looking.view } }

  - id: live-event-before-its-run-is-not-kept
    steps:
      - { call: join, args: [t], expect: { $from: joined } }
      - call: receive
        args: [{ $from: preview, $with: { body.baseSnapshotVersion: 0 } }]
        rule: live.not-running
      - { call: view, expect: { preview: null } }
      - { call: receive, args: [{ $from: v1 }], expect: { $from: bare } }

  - id: sequences-are-compared-as-numbers
    steps:
      - { call: join, args: [t], expect: { $from: joined } }
      - { call: receive, args: [{ $from: v1 }], expect: { $from: bare } }
      - { call: receive, args: [{ $from: preview, $with: { body.sequence: 9 } }], expect: { $from: looking } }
      - call: receive
        args: [{ $from: preview, $with: { body.sequence: 4294967296, body.data.text: Found } }]
        expect: { load: null, view: { preview: { text: Found } } }
