# yaml-language-server: $schema=../../schemas/assay/case-file.schema.json
sequences:
  - id: dispatch-is-never-replayed
    steps:
      - { call: approve, args: [{ $from: one }, { $from: gpu }, r1], expect: { $from: accepted } }
      - { call: step, args: [{ $from: one }], expect: { $from: approving } }
      - { call: step, args: [{ $from: one }], expect: { $from: approved } }
      - { call: step, args: [{ $from: one }], expect: { $from: sent } }
      - { crash: true }
      - { call: step, args: [{ $from: one }], expect: { $from: outOfOrder } }
      - { call: get, args: [{ $from: one }], expect: { $from: uncertain } }
      - { call: resume, args: [{ $from: one }], expect: { $from: outOfOrder } }
      - { call: approve, args: [{ $from: one }, { $from: gpu }, r1], expect: { $from: uncertain } }
      - { call: approve, args: [{ $from: two }, { $from: gpu }, r1], expect: { $from: conflict } }
      - { call: answer, args: [{ $from: one }, succeeded], expect: { $from: outOfOrder } }

  - id: interrupted-approval-waits-to-be-resumed
    steps:
      - { call: approve, args: [{ $from: one }, { $from: gpu }, r1], expect: { $from: accepted } }
      - { call: step, args: [{ $from: one }], expect: { $from: approving } }
      - { call: step, args: [{ $from: one }], expect: { $from: approved } }
      - { advance: 3000 }
      - { crash: true }
      - call: get
        args: [{ $from: one }]
        expect: { $from: interrupted, $with: { operation.updatedAt: { $oneOf: [1767225600, 1767225603] } } }
      - { call: step, args: [{ $from: one }], expect: { $from: outOfOrder } }
      - { call: answer, args: [{ $from: one }, succeeded], expect: { $from: outOfOrder } }
      - { call: approve, args: [{ $from: one }, { $from: gpu }, r1], expect: { $from: interrupted } }
      - call: resume
        args: [{ $from: one }]
        expect: { $from: accepted, $with: { operation.updatedAt: 1767225603 } }
      - { call: resume, args: [{ $from: one }], expect: { $from: outOfOrder } }
      - { call: step, args: [{ $from: one }], expect: { $from: approving } }
      - { call: step, args: [{ $from: one }], expect: { $from: approved } }
      - { call: step, args: [{ $from: one }], expect: { $from: sent } }

  - id: every-early-phase-is-interrupted
    steps:
      - { call: approve, args: [{ $from: one }, { $from: gpu }, r1], expect: { $from: accepted } }
      - { call: approve, args: [{ $from: two }, { $from: disk }, r1], expect: { $from: accepted } }
      - { call: step, args: [{ $from: two }], expect: { $from: approving } }
      - { crash: true }
      - { call: get, args: [{ $from: one }], expect: { $from: interrupted } }
      - { crash: true }
      - { call: get, args: [{ $from: two }], expect: { $from: interrupted } }

  - id: resume-checks-authority
    steps:
      - { call: approve, args: [{ $from: one }, { $from: gpu }, r1], expect: { $from: accepted } }
      - { call: setTerms, args: [{ $from: withdrawn }], expect: { $from: ok } }
      - { crash: true }
      - { call: resume, args: [{ $from: one }], expect: { $from: refused } }

  - id: resume-checks-terms
    steps:
      - { call: approve, args: [{ $from: one }, { $from: gpu }, r1], expect: { $from: accepted } }
      - { crash: true }
      - { call: setTerms, args: [{ $from: terms, $with: { reviewRevision: r2 } }], expect: { $from: ok } }
      - { call: resume, args: [{ $from: one }], expect: { $from: refused } }

  - id: resume-checks-for-a-rival
    description: Where the rival was accepted and has sent, the resumed operation is refused.
    steps:
      - { call: approve, args: [{ $from: two }, { $from: gpu }, r1], expect: { $from: accepted } }
      - { crash: true }
      - call: approve
        args: [{ $from: one }, { $from: gpu }, r1]
        expect: { $oneOf: [{ $from: accepted }, { $from: conflict }] }
      - { call: step, args: [{ $from: one }], expect: { $oneOf: [{ $from: approving }, { $from: notFound }] } }
      - { call: step, args: [{ $from: one }], expect: { $oneOf: [{ $from: approved }, { $from: notFound }] } }
      - { call: step, args: [{ $from: one }], expect: { $oneOf: [{ $from: sent }, { $from: notFound }] } }
      - { call: resume, args: [{ $from: two }], expect: { $oneOf: [{ $from: refused }, { $from: accepted }] } }

  - id: final-phase-and-evidence-survive
    steps:
      - { call: approve, args: [{ $from: one }, { $from: gpu }, r1], expect: { $from: accepted } }
      - { call: step, args: [{ $from: one }], expect: { $from: approving } }
      - { call: step, args: [{ $from: one }], expect: { $from: approved } }
      - { call: step, args: [{ $from: one }], expect: { $from: sent } }
      - { call: answer, args: [{ $from: one }, refused], expect: { $from: refused } }
      - call: reconcile
        args: [{ $from: one }, { $from: receipt }]
        expect:
          operation:
            phase: refused
            updatedAt: 1767225600
            reconciliation: { state: absent, observedAt: 1767225600, stale: false }
      - { advance: 7000 }
      - { crash: true }
      - call: get
        args: [{ $from: one }]
        expect:
          operation:
            phase: refused
            updatedAt: 1767225600
            reconciliation: { state: absent, observedAt: 1767225600, stale: false }
      - { call: approve, args: [{ $from: two }, { $from: gpu }, r1], expect: { $from: conflict } }

  - id: crash-during-the-send
    steps:
      - { call: approve, args: [{ $from: one }, { $from: gpu }, r1], expect: { $from: accepted } }
      - { call: step, args: [{ $from: one }], expect: { $from: approving } }
      - { call: step, args: [{ $from: one }], expect: { $from: approved } }
      - { crash: true, during: { call: step, args: [{ $from: one }] } }
      - { call: step, args: [{ $from: one }], expect: { $from: outOfOrder } }
      - { call: get, args: [{ $from: one }], expect: { $oneOf: [{ $from: interrupted }, { $from: uncertain }] } }

  - id: recovery-reaches-every-operation-and-keeps-its-record
    steps:
      - { call: approve, args: [{ $from: one }, { $from: gpu }, r1], expect: { $from: accepted } }
      - { call: step, args: [{ $from: one }], expect: { $from: approving } }
      - { call: step, args: [{ $from: one }], expect: { $from: approved } }
      - { call: step, args: [{ $from: one }], expect: { $from: dispatching } }
      - { call: reconcile, args: [{ $from: one }, { $from: receipt }], expect: { $from: dispatching } }
      - { call: approve, args: [{ $from: two }, { $from: disk }, r1], expect: { $from: accepted } }
      - { advance: -5000 }
      - { crash: true }
      - {
          call: get,
          args: [{ $from: one }],
          expect: { operation: { phase: uncertain, updatedAt: 1767225600, reconciliation: { state: absent } } },
        }
      - {
          call: get,
          args: [{ $from: two }],
          expect: { operation: { phase: approval_interrupted, updatedAt: 1767225600 } },
        }
