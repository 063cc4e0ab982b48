# yaml-language-server: $schema=../../schemas/assay/case-file.schema.json
sequences:
  - id: nothing-before-a-join
    steps:
      - call: view
        expect: { threadId: null, snapshot: { version: 0, messages: [] }, queue: { queueVersion: 0, items: [] } }
      - { call: receive, args: [{ $from: v1 }], expect: { $from: idle } }
      - { call: reconnect, expect: { load: null } }

  - id: join-during-a-run
    steps:
      - { call: join, args: [t], expect: { load: { threadId: t } } }
      - call: receive
        args: [{ $from: whole1 }]
        expect: { $from: bare, $with: { view.snapshot: { $from: snapshot1 } } }
      - { call: receive, args: [{ $from: preview }], expect: { $from: looking } }

  - id: join-starts-afresh
    steps:
      - { call: join, args: [t], expect: { $from: joined } }
      - { call: receive, args: [{ $from: v1 }], expect: { $from: bare } }
      - { call: receive, args: [{ $from: preview }], expect: { $from: looking } }
      - call: receive
        args: [{ $from: queue }]
        expect: { $from: looking, $with: { view.queue: { $from: queue2 } } }
      - call: join
        args: [t]
        expect: { $from: joined, $with: { view.preview: null, view.queue: { queueVersion: 0, items: [] } } }
      - { call: join, args: [u], expect: { load: { threadId: u } } }
      - call: receive
        args: [{ $from: whole3 }]
        expect: { load: null, view: { threadId: u, snapshot: { version: 0 } } }

  - id: repeated-events-apply-once
    steps:
      - { call: join, args: [t], expect: { $from: joined } }
      - { call: receive, args: [{ $from: v1 }], expect: { $from: bare } }
      - { call: receive, args: [{ $from: v2 }], expect: { $from: bare } }
      - { call: receive, args: [{ $from: v2 }], expect: { $from: bare } }
      - { call: receive, args: [{ $from: v3 }], expect: { $from: caughtUp } }
      - { call: receive, args: [{ $from: v1 }], expect: { $from: caughtUp } }
      - call: receive
        args: [{ $from: v3, $with: { body.snapshotVersion: 4, body.data.runOutcome.requestId: r2 } }]
        expect: { load: null, view: { snapshot: { runOutcomes: [{ requestId: r1 }, { requestId: r2 }] } } }
      - call: receive
        args: [{ $from: v1, $with: { body.snapshotVersion: 5 } }]
        expect: { load: null, view: { snapshot: { runOutcomes: [{ requestId: r1 }, { requestId: r2 }] } } }

  - id: gap-is-filled-by-a-delta
    steps:
      - { call: join, args: [t], expect: { $from: joined } }
      - { call: receive, args: [{ $from: v1 }], expect: { $from: bare } }
      - { call: receive, args: [{ $from: preview }], expect: { $from: looking } }
      - { call: receive, args: [{ $from: v3 }], expect: { $from: behind, $with: { view.preview: { text: Look } } } }
      - { call: receive, args: [{ $from: v3 }], expect: { $from: behind } }
      - call: receive
        args: [{ $from: delta, $with: { body.queue: { $from: queue2 } } }]
        expect: { $from: caughtUp, $with: { view.queue: { $from: queue2 } } }
      - call: receive
        args: [{ $from: delta }]
        expect: { $from: caughtUp, $with: { view.queue: { $from: queue2 } } }

  - id: gap-is-filled-by-a-snapshot
    steps:
      - { call: join, args: [t], expect: { $from: joined } }
      - { call: receive, args: [{ $from: v1 }], expect: { $from: bare } }
      - { call: receive, args: [{ $from: preview }], expect: { $from: looking } }
      - { call: receive, args: [{ $from: v3 }], expect: { $from: behind } }
      - call: receive
        args: [{ $from: whole3, $with: { body.queue: { $from: queue2 } } }]
        expect: { $from: caughtUp, $with: { view.queue: { $from: queue2 } } }
      - { call: receive, args: [{ $from: whole1 }], expect: { $from: caughtUp } }

  - id: event-overtakes-the-delta
    description: The delta no longer starts at the version held. Without a second load, version 3 would never come.
    steps:
      - { call: join, args: [t], expect: { $from: joined } }
      - { call: receive, args: [{ $from: v1 }], expect: { $from: bare } }
      - { call: receive, args: [{ $from: v3 }], expect: { $from: behind } }
      - { call: receive, args: [{ $from: v2 }], expect: { load: null, view: { snapshot: { version: 2 } } } }
      - call: receive
        args: [{ $from: delta }]
        expect: { load: { knownSnapshotVersion: 2 }, view: { snapshot: { version: 2 } } }
      - call: receive
        args: [{ $from: delta, $with: { body.sync.baseSnapshotVersion: 2, body.sync.events: [{ $from: v3.body }] } }]
        expect: { $from: caughtUp }

  - id: broken-delta-applies-nothing
    steps:
      - { call: join, args: [t], expect: { $from: joined } }
      - { call: receive, args: [{ $from: v1 }], expect: { $from: bare } }
      - call: receive
        args: [{ $from: delta, $with: { body.sync.events: [{ $from: v2.body }], body.queue: { $from: queue2 } } }]
        rule: load.misfit-queue
        expect: { $from: behind }
      - call: receive
        args: [{ $from: delta, $with: { body.sync.events: [{ $from: v3.body }, { $from: v2.body }] } }]
        expect: { $from: behind }
      - call: receive
        args: [{ $from: unchanged, $with: { body.sync.snapshotVersion: 3 } }]
        expect: { $from: behind }

  - id: late-response-keeps-presentation
    steps:
      - { call: join, args: [t], expect: { $from: joined } }
      - { call: receive, args: [{ $from: v1 }], expect: { $from: bare } }
      - { call: receive, args: [{ $from: preview }], expect: { $from: looking } }
      - { call: receive, args: [{ $from: whole1 }], expect: { $from: looking } }
      - call: receive
        args: [{ $from: unchanged, $with: { body.queue: { $from: queue2 } } }]
        expect: { $from: looking, $with: { view.queue: { $from: queue2 } } }

  - id: queue-only-moves-forward
    steps:
      - { call: join, args: [t], expect: { $from: joined } }
      - { call: receive, args: [{ $from: v1 }], expect: { $from: bare } }
      - { call: receive, args: [{ $from: queue }], expect: { $from: bare, $with: { view.queue: { $from: queue2 } } } }
      - call: receive
        args: [{ $from: queue, $with: { body.queueVersion: 1, body.data.items: [] } }]
        expect: { $from: bare, $with: { view.queue: { $from: queue2 } } }
      - call: receive
        args: [{ $from: queue, $with: { body.data.items: [] } }]
        expect: { $from: bare, $with: { view.queue: { $from: queue2 } } }
      - call: receive
        args: [{ $from: whole3 }]
        expect: { $from: caughtUp, $with: { view.queue: { $from: queue2 } } }
      - call: receive
        args: [{ $from: queue, $with: { body.queueVersion: 3, body.data.items: [] } }]
        expect: { load: null, view: { queue: { queueVersion: 3, items: [] } } }

  - id: unchanged-load-keeps-its-newer-queue
    steps:
      - { call: join, args: [t], expect: { $from: joined } }
      - { call: receive, args: [{ $from: v1 }], expect: { $from: bare } }
      - { call: receive, args: [{ $from: unchanged, $with: { body.queue: { $from: queue2 } } }], rule: load.queue-only }
      - { call: view, expect: { queue: { $from: queue2 } } }
