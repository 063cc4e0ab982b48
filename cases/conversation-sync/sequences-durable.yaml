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

  - id: event-adds-its-messages-in-order
    steps:
      - { call: join, args: [t], expect: { $from: joined } }
      - call: receive
        args: [{ $from: v1, $with: { body.data.messagesAdded: [{ $from: answer }, { $from: question }] } }]
        expect: { view: { snapshot: { messages: [{ $from: answer }, { $from: question }] } } }

  - id: only-snapshot-events-set-the-active-run
    steps:
      - { call: join, args: [t], expect: { $from: joined } }
      - { call: receive, args: [{ $from: v1 }], expect: { $from: bare } }
      - call: receive
        args:
          [
            {
              $from: v3,
              $with: { body.snapshotVersion: 2, body.data.activeRun: &next { $from: run, $with: { requestId: r2 } } },
            },
          ]
        expect:
          { view: { snapshot: { activeRun: *next, runOutcomes: [{ $from: completed }] }, runningIndicator: true } }
      - call: receive
        args: [{ $from: queue, $with: { body.data.activeRun: { $from: run } } }]
        expect: { view: { snapshot: { activeRun: *next } } }
      - call: receive
        args: [{ $from: v3, $with: { body.data.runOutcome: null } }]
        expect: { view: { snapshot: { version: 3, activeRun: null }, runningIndicator: false } }

  - id: long-history-is-kept-whole
    steps:
      - { call: join, args: [t], expect: { $from: joined } }
      - repeat: 11
        steps:
          - call: receive
            args:
              - $from: v1
                $with:
                  body.snapshotVersion: { $numbered: 0 }
                  body.data.messagesAdded:
                    - { $from: answer, $with: { messageId: { $numbered: a- } } }
                    - { $from: answer, $with: { messageId: { $numbered: b- } } }
                    - { $from: answer, $with: { messageId: { $numbered: c- } } }
                    - { $from: answer, $with: { messageId: { $numbered: d- } } }
                    - { $from: answer, $with: { messageId: { $numbered: e- } } }
                    - { $from: answer, $with: { messageId: { $numbered: f- } } }
                    - { $from: answer, $with: { messageId: { $numbered: g- } } }
                    - { $from: answer, $with: { messageId: { $numbered: h- } } }
                    - { $from: answer, $with: { messageId: { $numbered: i- } } }
                    - { $from: answer, $with: { messageId: { $numbered: j- } } }
            rule: snapshot.next

  - id: messages-are-not-ordered-by-their-times
    steps:
      - { call: join, args: [t], expect: { $from: joined } }
      - { call: receive, args: [{ $from: v1 }], expect: { $from: bare } }
      - call: receive
        args: [{ $from: v2, $with: { body.data.messagesAdded.0.createdAt: "2025-12-31T00:00:00Z" } }]
        expect: { view: { snapshot: { messages: [{ messageId: m1 }, { messageId: m2 }] } } }

  - id: interaction-ends-with-its-run
    steps:
      - { call: join, args: [t], expect: { $from: joined } }
      - call: receive
        args: [{ $from: v1, $with: { body.data.pendingInteraction: { $from: interaction } } }]
        expect: { $from: idle }
      - call: receive
        args: [{ $from: v3, $with: { body.snapshotVersion: 2 } }]
        expect: { view: { snapshot: { activeRun: null, pendingInteraction: null } } }

  - id: versions-are-compared-as-numbers
    steps:
      - { call: join, args: [t], expect: { $from: joined } }
      - { call: receive, args: [{ $from: queue }], rule: queue.newer }
      - { call: receive, args: [{ $from: queue, $with: { body.queueVersion: 10 } }], rule: queue.newer }
      - { call: receive, args: [{ $from: whole3 }], rule: load.snapshot }
      - { call: receive, args: [{ $from: whole3, $with: { body.sync.snapshot.version: 10 } }], rule: load.snapshot }

  - id: delta-with-a-wrong-middle
    steps:
      - { call: join, args: [t], expect: { $from: joined } }
      - call: receive
        args:
          - $from: delta
            $with:
              body.sync.baseSnapshotVersion: 0
              body.sync.events: [{ $from: v1.body }, { $from: v1.body }, { $from: v3.body }]
        expect: { load: { knownSnapshotVersion: 0 }, view: { snapshot: { version: 0 } } }
