# yaml-language-server: $schema=../../schemas/assay/case-file.schema.json
sequences:
  - id: one-creation-wins
    attempts: 5
    steps:
      - parallel:
          - [
              {
                call: createActionProposal,
                args: [{ $from: p1, $with: { input: 1 } }],
                expect: { status: { $oneOf: [created, conflict] } },
              },
            ]
          - [
              {
                call: createActionProposal,
                args: [{ $from: p1, $with: { input: 2 } }],
                expect: { status: { $oneOf: [created, conflict] } },
              },
            ]
          - [
              {
                call: createActionProposal,
                args: [{ $from: p1, $with: { input: 3 } }],
                expect: { status: { $oneOf: [created, conflict] } },
              },
            ]
      - { call: listActionProposals, args: [{ $from: scope }], expect: [{ id: p1 }] }

  - id: one-decision-wins
    attempts: 5
    steps:
      - { call: createActionProposal, args: [{ $from: p1 }], expect: { status: created } }
      - parallel:
          - [
              {
                call: decideActionProposal,
                args: [{ $from: scope }, p1, { $from: approve }],
                expect: { status: { $oneOf: [applied, conflict] } },
              },
            ]
          - [
              {
                call: decideActionProposal,
                args: [{ $from: scope }, p1, { $from: reject }],
                expect: { status: { $oneOf: [applied, conflict] } },
              },
            ]
      - call: getActionProposal
        args: [{ $from: scope }, p1]
        expect: { decision: { $oneOf: [approved, rejected] } }

  - id: one-claim-wins
    attempts: 5
    steps:
      - { call: createActionProposal, args: [{ $from: p1 }], expect: { status: created } }
      - { call: decideActionProposal, args: [{ $from: scope }, p1, { $from: approve }], expect: { status: applied } }
      - parallel:
          - [
              {
                call: claimActionProposal,
                args: [{ $from: scope }, p1, { $from: claim, $with: { workerId: w1 } }],
                expect: { status: { $oneOf: [applied, conflict] } },
              },
            ]
          - [
              {
                call: claimActionProposal,
                args: [{ $from: scope }, p1, { $from: claim, $with: { workerId: w2 } }],
                expect: { status: { $oneOf: [applied, conflict] } },
              },
            ]
          - [
              {
                call: claimActionProposal,
                args: [{ $from: scope }, p1, { $from: claim, $with: { workerId: w3 } }],
                expect: { status: { $oneOf: [applied, conflict] } },
              },
            ]
      - call: getActionProposal
        args: [{ $from: scope }, p1]
        expect: { execution: { status: executing, generation: 1 } }
        as: a
      - { advance: 1000 }
      - parallel:
          - [
              {
                call: claimActionProposal,
                args: [{ $from: scope }, p1, { $from: claim }],
                expect: { status: { $oneOf: [applied, conflict] } },
              },
            ]
          - [
              {
                call: claimActionProposal,
                args: [{ $from: scope }, p1, { $from: claim, $with: { workerId: w2 } }],
                expect: { status: { $oneOf: [applied, conflict] } },
              },
            ]
      - call: getActionProposal
        args: [{ $from: scope }, p1]
        expect: { execution: { status: executing, generation: 2 } }
        as: b

  - id: one-settlement-wins
    attempts: 5
    steps:
      - { call: createActionProposal, args: [{ $from: p1 }], expect: { status: created } }
      - { call: decideActionProposal, args: [{ $from: scope }, p1, { $from: approve }], expect: { status: applied } }
      - { call: claimActionProposal, args: [{ $from: scope }, p1, { $from: claim }], expect: { status: applied } }
      - { call: getActionProposal, args: [{ $from: scope }, p1], expect: { execution: { status: executing } }, as: a }
      - parallel:
          - [
              {
                call: settleActionProposal,
                args:
                  [
                    { $from: scope },
                    p1,
                    { $from: a.execution.lease, $with: { status: succeeded }, $without: [workerId, expiresAt] },
                  ],
                expect: { status: { $oneOf: [applied, conflict] } },
              },
            ]
          - [
              {
                call: settleActionProposal,
                args:
                  [
                    { $from: scope },
                    p1,
                    {
                      $from: a.execution.lease,
                      $with: { status: failed, error: declined },
                      $without: [workerId, expiresAt],
                    },
                  ],
                expect: { status: { $oneOf: [applied, conflict] } },
              },
            ]
          - [
              {
                call: extendActionProposalLease,
                args:
                  [
                    { $from: scope },
                    p1,
                    { $from: a.execution.lease, $with: { leaseMs: 5000 }, $without: [workerId, expiresAt] },
                  ],
                expect: { status: { $oneOf: [applied, conflict] } },
              },
            ]
      - { call: getActionProposal, args: [{ $from: scope }, p1], expect: { execution: { lease: null } } }

  - id: approval-or-supersession-wins
    attempts: 5
    steps:
      - { call: createActionProposal, args: [{ $from: p1 }], expect: { status: created } }
      - { call: createActionProposal, args: [{ $from: p1, $with: { id: p2 } }], expect: { status: created } }
      - parallel:
          - [
              {
                call: decideActionProposal,
                args: [{ $from: scope }, p1, { $from: approve }],
                expect: { status: { $oneOf: [applied, conflict] } },
              },
            ]
          - [
              {
                call: supersedeActionProposal,
                args: [{ $from: scope }, p1, { $from: replace }],
                expect: { status: { $oneOf: [applied, conflict] } },
              },
            ]
      - call: getActionProposal
        args: [{ $from: scope }, p1]
        expect: { decision: { $oneOf: [approved, superseded] } }

  - id: one-replacement-stays-pending
    attempts: 5
    steps:
      - { call: createActionProposal, args: [{ $from: p1 }], expect: { status: created } }
      - parallel:
          - [
              {
                call: createReplacingActionProposal,
                args: [{ $from: p1, $with: { id: p2 } }],
                expect: { status: created },
              },
            ]
          - [
              {
                call: createReplacingActionProposal,
                args: [{ $from: p1, $with: { id: p3 } }],
                expect: { status: created },
              },
            ]
          - [
              {
                call: decideActionProposal,
                args: [{ $from: scope }, p1, { $from: approve }],
                expect: { status: { $oneOf: [applied, conflict] } },
              },
            ]
      - call: listActionProposals
        args: [{ $from: scope }, { decision: pending }]
        expect: [{ id: { $oneOf: [p2, p3] } }]

  # In one process the first client starts first, so these give the lead to the calls that follow above.
  - id: extension-does-not-undo-a-failure
    attempts: 5
    steps:
      - { call: createActionProposal, args: [{ $from: p1 }], expect: { status: created } }
      - { call: decideActionProposal, args: [{ $from: scope }, p1, { $from: approve }], expect: { status: applied } }
      - { call: claimActionProposal, args: [{ $from: scope }, p1, { $from: claim }], expect: { status: applied } }
      - { call: getActionProposal, args: [{ $from: scope }, p1], expect: { execution: { status: executing } }, as: a }
      - parallel:
          - - call: extendActionProposalLease
              args: [{ $from: scope }, p1, { token: { $from: a.execution.lease.token }, generation: 1, leaseMs: 5000 }]
              expect: { status: { $oneOf: [applied, conflict] } }
          - - call: settleActionProposal
              args:
                [
                  { $from: scope },
                  p1,
                  { token: { $from: a.execution.lease.token }, generation: 1, status: failed, error: declined },
                ]
              expect: { status: { $oneOf: [applied, conflict] } }
          - - call: settleActionProposal
              args:
                [
                  { $from: scope },
                  p1,
                  { token: { $from: a.execution.lease.token }, generation: 1, status: failed, error: late },
                ]
              expect: { status: { $oneOf: [applied, conflict] } }
      - {
          call: getActionProposal,
          args: [{ $from: scope }, p1],
          expect: { execution: { status: failed, lease: null } },
        }

  - id: supersession-or-rejection-wins
    attempts: 5
    steps:
      - { call: createActionProposal, args: [{ $from: p1 }], expect: { status: created } }
      - { call: createActionProposal, args: [{ $from: p1, $with: { id: p2 } }], expect: { status: created } }
      - parallel:
          - - call: supersedeActionProposal
              args: [{ $from: scope }, p1, { $from: replace }]
              expect: { status: { $oneOf: [applied, conflict] } }
          - - call: decideActionProposal
              args: [{ $from: scope }, p1, { $from: reject }]
              expect: { status: { $oneOf: [applied, conflict] } }
          - - call: decideActionProposal
              args: [{ $from: scope }, p1, { $from: approve }]
              expect: { status: { $oneOf: [applied, conflict] } }
      - { call: getActionProposal, args: [{ $from: scope }, p1], rule: get.found }

  # Each read starts a little after its write, so that some straddle it. A write just before leaves nothing cached.
  - id: reads-during-claims-leave-nothing-stale
    steps:
      - repeat: 8
        steps:
          - { call: createActionProposal, args: [{ $from: p1, $with: { id: { $numbered: p- } } }] }
          - { call: decideActionProposal, args: [{ $from: scope }, { $numbered: p- }, { $from: approve }] }
      - &elsewhere { call: getActionProposal, args: [{ $from: scope }, absent], expect: null }
      - &claimsAndReads
        parallel:
          - [{ call: claimActionProposal, args: [{ $from: scope }, p-0001, { $from: claim }] }]
          - [*elsewhere, { call: getActionProposal, args: [{ $from: scope }, p-0001] }]
          - [{ call: claimActionProposal, args: [{ $from: scope }, p-0002, { $from: claim }] }]
          - [*elsewhere, { call: getActionProposal, args: [{ $from: scope }, p-0002] }]
          - [{ call: claimActionProposal, args: [{ $from: scope }, p-0003, { $from: claim }] }]
          - [*elsewhere, { call: getActionProposal, args: [{ $from: scope }, p-0003] }]
          - [{ call: claimActionProposal, args: [{ $from: scope }, p-0004, { $from: claim }] }]
          - [*elsewhere, { call: getActionProposal, args: [{ $from: scope }, p-0004] }]
          - [{ call: claimActionProposal, args: [{ $from: scope }, p-0005, { $from: claim }] }]
          - [*elsewhere, { call: getActionProposal, args: [{ $from: scope }, p-0005] }]
          - [{ call: claimActionProposal, args: [{ $from: scope }, p-0006, { $from: claim }] }]
          - [*elsewhere, { call: getActionProposal, args: [{ $from: scope }, p-0006] }]
          - [{ call: claimActionProposal, args: [{ $from: scope }, p-0007, { $from: claim }] }]
          - [*elsewhere, { call: getActionProposal, args: [{ $from: scope }, p-0007] }]
          - [{ call: claimActionProposal, args: [{ $from: scope }, p-0008, { $from: claim }] }]
          - [*elsewhere, { call: getActionProposal, args: [{ $from: scope }, p-0008] }]
      - &readAndReclaim
        repeat: 8
        steps:
          - call: getActionProposal
            args: [{ $from: scope }, { $numbered: p- }]
            expect: { execution: { status: executing } }
          - { advance: 1000 }
          - call: claimActionProposal
            args: [{ $from: scope }, { $numbered: p- }, { $from: claim }]
            expect: { status: applied }
          - { advance: 1000 }
      - *claimsAndReads
      - *readAndReclaim
      - *claimsAndReads
      - *readAndReclaim
      - *claimsAndReads
      - *readAndReclaim
      - *claimsAndReads
      - *readAndReclaim
      - *claimsAndReads
      - *readAndReclaim
      - *claimsAndReads
      - *readAndReclaim
      - *claimsAndReads
      - *readAndReclaim
