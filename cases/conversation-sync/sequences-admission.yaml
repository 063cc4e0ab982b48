# yaml-language-server: $schema=../../schemas/assay/case-file.schema.json
sequences:
  - id: requests-run-in-order
    steps:
      - { call: submit, args: [{ $from: submit }], as: first, expect: { requestId: r1, disposition: scheduled } }
      - call: enqueue
        args: [{ $from: enqueue, $with: { requestId: r2, threadId: { $from: first.threadId } } }]
        expect: { disposition: queued }
      - call: submit
        args: [{ $from: submit, $with: { requestId: r3 } }]
        expect: { disposition: queued, threadId: { $from: first.threadId } }
      - { call: workload, expect: { running: r1, awaitingUser: null, queued: [r2, r3] } }
      - { call: stopRun, args: [r1, completed], expect: applied }
      - { call: workload, expect: { running: r2, awaitingUser: null, queued: [r3] } }
      - { call: stopRun, args: [r2, agent_failed], expect: applied }
      - { call: stopRun, args: [r3, interrupted], expect: applied }
      - { call: workload, expect: { running: null, awaitingUser: null, queued: [] } }
      - call: enqueue
        args: [{ $from: enqueue, $with: { requestId: r4, threadId: { $from: first.threadId } } }]
        expect: { disposition: scheduled }
      - { call: stopRun, args: [r4, completed], expect: applied }
      - { call: submit, args: [{ $from: submit, $with: { requestId: r5 } }], expect: { disposition: scheduled } }
      - { call: workload, expect: { running: r5, awaitingUser: null, queued: [] } }

  - id: request-id-is-used-once
    steps:
      - { call: submit, args: [{ $from: submit }], as: first, expect: { requestId: r1, disposition: scheduled } }
      - call: enqueue
        args: [{ $from: enqueue, $with: { requestId: r1, threadId: { $from: first.threadId } } }]
        expect: { disposition: duplicate }
      - call: enqueue
        args: [{ $from: enqueue, $with: { requestId: R1, threadId: { $from: first.threadId } } }]
        expect: { disposition: queued }
      - { call: submit, args: [{ $from: submit, $with: { requestId: R1 } }], expect: { disposition: duplicate } }
      - { call: workload, expect: { running: r1, awaitingUser: null, queued: [R1] } }
      - { call: stopRun, args: [r1, completed], expect: applied }
      - { call: stopRun, args: [R1, completed], expect: applied }
      - { call: submit, args: [{ $from: submit, $with: { requestId: r1 } }], expect: { disposition: duplicate } }
      - { call: workload, expect: { running: null, awaitingUser: null, queued: [] } }

  - id: interaction-blocks-submit-only
    steps:
      - { call: submit, args: [{ $from: submit }], as: first, expect: { requestId: r1, disposition: scheduled } }
      - { call: stopRun, args: [r1, interaction_required], expect: applied }
      - call: submit
        args: [{ $from: submit, $with: { requestId: r2 } }]
        expect: { disposition: blocked_pending_interaction }
      - { call: submit, args: [{ $from: submit, $with: { requestId: r1 } }], expect: { disposition: duplicate } }
      - call: enqueue
        args: [{ $from: enqueue, $with: { requestId: r3, threadId: { $from: first.threadId } } }]
        expect: { disposition: queued }
      - { call: workload, expect: { running: null, awaitingUser: r1, queued: [r3] } }
      - { call: resumeRun, args: [r1], expect: applied }
      - { call: submit, args: [{ $from: submit, $with: { requestId: r2 } }], expect: { disposition: queued } }
      - { call: workload, expect: { running: r1, awaitingUser: null, queued: [r3, r2] } }

  - id: runs-stop-and-resume-in-order
    steps:
      - { call: stopRun, args: [r1, completed], expect: out_of_order }
      - { call: submit, args: [{ $from: submit }], as: first, expect: { requestId: r1, disposition: scheduled } }
      - call: enqueue
        args: [{ $from: enqueue, $with: { requestId: r2, threadId: { $from: first.threadId } } }]
        expect: { disposition: queued }
      - { call: stopRun, args: [r2, completed], expect: out_of_order }
      - { call: resumeRun, args: [r1], expect: out_of_order }
      - { call: stopRun, args: [r1, interaction_required], expect: applied }
      - { call: stopRun, args: [r1, completed], expect: out_of_order }
      - { call: resumeRun, args: [r2], expect: out_of_order }
      - { call: workload, expect: { running: null, awaitingUser: r1, queued: [r2] } }

  - id: refused-requests-leave-no-trace
    steps:
      - { call: enqueue, args: [{ $from: enqueue }], throws: true }
      - { call: submit, args: [{ $from: submit, $without: [content] }], throws: true }
      - { call: workload, expect: { threadId: null, running: null, queued: [] } }
      - { call: submit, args: [{ $from: submit }], as: first, expect: { requestId: r1, disposition: scheduled } }
      - call: enqueue
        args: [{ $from: enqueue, $with: { threadId: { $from: first.threadId, $twist: longer } } }]
        throws: true

  - id: racing-repeats-are-admitted-once
    steps:
      - { call: submit, args: [{ $from: submit }], as: first, expect: { requestId: r1, disposition: scheduled } }
      - parallel:
          - - call: submit
              args: [{ $from: submit, $with: { requestId: r2 } }]
              expect: { disposition: { $oneOf: [queued, duplicate] } }
          - - call: enqueue
              args: [{ $from: enqueue, $with: { requestId: r2, threadId: { $from: first.threadId } } }]
              expect: { disposition: { $oneOf: [queued, duplicate] } }
      - { call: workload, expect: { running: r1, awaitingUser: null, queued: [r2] } }
