# yaml-language-server: $schema=../../schemas/assay/case-file.schema.json
sequences:
  - id: cleanup-leaves-the-phase-uncertain
    steps:
      - { call: approve, args: [{ $from: one }, { $from: gpu }, r1], expect: { $from: accepted } }
      - { call: step, args: [{ $from: one }], expect: { $from: approving } }
      - { call: step, args: [{ $from: one }], expect: { $from: approved } }
      - { call: step, args: [{ $from: one }], expect: { $from: sent } }
      - { call: answer, args: [{ $from: one }, none], expect: { $from: uncertain } }
      - { advance: 10000 }
      - call: reconcile
        args: [{ $from: one }, { $from: receipt, $with: { state: active } }]
        expect:
          operation:
            phase: uncertain
            updatedAt: 1767225600
            reconciliation: { state: active, observedAt: 1767225610, stale: false }
      - { advance: 10000 }
      - call: reconcile
        args: [{ $from: one }, { $from: receipt }]
        expect:
          operation:
            phase: uncertain
            updatedAt: 1767225600
            reconciliation: { state: absent, observedAt: 1767225620, stale: false }
      - { advance: 10000 }
      - call: reconcile
        args: [{ $from: one }, { read: failed }]
        expect:
          operation:
            phase: uncertain
            updatedAt: 1767225600
            reconciliation: { state: absent, observedAt: 1767225620, stale: true }
      - call: get
        args: [{ $from: one }]
        expect:
          operation:
            phase: uncertain
            updatedAt: 1767225600
            reconciliation: { state: absent, observedAt: 1767225620, stale: true }
      - { call: step, args: [{ $from: one }], expect: { $from: outOfOrder } }
      - call: reconcile
        args: [{ $from: one }, { $from: receipt }]
        expect:
          operation:
            phase: uncertain
            updatedAt: 1767225600
            reconciliation: { state: absent, observedAt: 1767225630, stale: false }

  - id: absence-needs-the-exact-receipt
    steps:
      - { call: approve, args: [{ $from: one }, { $from: gpu }, r1], expect: { $from: accepted } }
      - { call: step, args: [{ $from: one }], expect: { $from: approving } }
      - { call: step, args: [{ $from: one }], expect: { $from: approved } }
      - { call: step, args: [{ $from: one }], expect: { $from: sent } }
      - { call: answer, args: [{ $from: one }, succeeded], expect: { $from: succeeded } }
      - call: reconcile
        args: [{ $from: one }, { read: missing }]
        expect:
          operation:
            phase: succeeded
            updatedAt: 1767225600
            reconciliation: { state: unknown, observedAt: 1767225600, stale: false }
      - call: reconcile
        args: [{ $from: one }, { $from: receipt, $with: { request.operationId: { $from: two } } }]
        expect:
          operation:
            phase: succeeded
            updatedAt: 1767225600
            reconciliation: { state: unknown, observedAt: 1767225600, stale: false }
      - call: reconcile
        args: [{ $from: one }, { $from: receipt, $with: { request.reference: { $from: revised } } }]
        expect:
          operation:
            phase: succeeded
            updatedAt: 1767225600
            reconciliation: { state: unknown, observedAt: 1767225600, stale: false }
      - call: reconcile
        args: [{ $from: one }, { $from: receipt, $with: { request.reference: { $from: disk } } }]
        expect:
          operation:
            phase: succeeded
            updatedAt: 1767225600
            reconciliation: { state: unknown, observedAt: 1767225600, stale: false }

  - id: first-read-fails
    steps:
      - { call: approve, args: [{ $from: one }, { $from: gpu }, r1], expect: { $from: accepted } }
      - { call: step, args: [{ $from: one }], expect: { $from: approving } }
      - { call: step, args: [{ $from: one }], expect: { $from: approved } }
      - { call: step, args: [{ $from: one }], expect: { $from: sent } }
      - call: reconcile
        args: [{ $from: one }, { read: failed }]
        expect:
          operation: { phase: dispatching, updatedAt: 1767225600, reconciliation: { state: unknown, stale: true } }
      - call: answer
        args: [{ $from: one }, acknowledged]
        expect:
          operation: { phase: acknowledged, updatedAt: 1767225600, reconciliation: { state: unknown, stale: true } }

  - id: observation-time-never-falls
    steps:
      - { call: approve, args: [{ $from: one }, { $from: gpu }, r1], expect: { $from: accepted } }
      - { call: step, args: [{ $from: one }], expect: { $from: approving } }
      - { call: step, args: [{ $from: one }], expect: { $from: approved } }
      - { call: step, args: [{ $from: one }], expect: { $from: sent } }
      - { advance: 9000 }
      - call: reconcile
        args: [{ $from: one }, { $from: receipt, $with: { state: releasing } }]
        expect:
          operation:
            phase: dispatching
            updatedAt: 1767225600
            reconciliation: { state: releasing, observedAt: 1767225609, stale: false }
      - { advance: -4000 }
      - call: reconcile
        args: [{ $from: one }, { read: missing }]
        expect:
          operation:
            phase: dispatching
            updatedAt: 1767225600
            reconciliation: { state: unknown, observedAt: 1767225609, stale: false }

  - id: unknown-evidence-is-stored
    steps:
      - { call: approve, args: [{ $from: one }, { $from: gpu }, r1], expect: { $from: accepted } }
      - { call: step, args: [{ $from: one }], expect: { $from: approving } }
      - { call: step, args: [{ $from: one }], expect: { $from: approved } }
      - { call: step, args: [{ $from: one }], expect: { $from: sent } }
      - { call: reconcile, args: [{ $from: one }, { read: missing }], rule: reconcile.no-receipt }
      - call: get
        args: [{ $from: one }]
        expect: { operation: { reconciliation: { state: unknown, observedAt: 1767225600, stale: false } } }

  - id: observation-time-is-its-own
    description: The clock is set back, and updatedAt is no floor for observedAt.
    steps:
      - { call: approve, args: [{ $from: one }, { $from: gpu }, r1], expect: { $from: accepted } }
      - { call: step, args: [{ $from: one }], expect: { $from: approving } }
      - { call: step, args: [{ $from: one }], expect: { $from: approved } }
      - { call: step, args: [{ $from: one }], expect: { $from: dispatching } }
      - { advance: -5000 }
      - {
          call: reconcile,
          args: [{ $from: one }, { $from: receipt }],
          expect: { operation: { updatedAt: 1767225600, reconciliation: { observedAt: 1767225595 } } },
        }

  - id: receipt-never-says-unknown
    steps:
      - { call: approve, args: [{ $from: one }, { $from: gpu }, r1], expect: { $from: accepted } }
      - { call: step, args: [{ $from: one }], expect: { $from: approving } }
      - { call: step, args: [{ $from: one }], expect: { $from: approved } }
      - { call: step, args: [{ $from: one }], expect: { $from: dispatching } }
      - { call: reconcile, args: [{ $from: one }, { $from: receipt, $with: { state: unknown } }], throws: true }
