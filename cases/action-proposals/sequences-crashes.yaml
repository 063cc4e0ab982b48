# yaml-language-server: $schema=../../schemas/assay/case-file.schema.json
sequences:
  - id: acknowledged-work-survives
    steps:
      - { call: createActionProposal, args: [{ $from: p1 }], expect: { status: created } }
      - { call: decideActionProposal, args: [{ $from: scope }, p1, { $from: approve }], expect: { status: applied } }
      - { crash: true }
      - { call: getActionProposal, args: [{ $from: scope }, p1], expect: { execution: { status: queued } } }
      - { call: claimActionProposal, args: [{ $from: scope }, p1, { $from: claim }], expect: { status: applied } }
      - { call: getActionProposal, args: [{ $from: scope }, p1], expect: { execution: { status: executing } }, as: a }
      - { crash: true }
      - { call: claimActionProposal, args: [{ $from: scope }, p1, { $from: claim }], expect: { status: conflict } }
      - call: settleActionProposal
        args:
          - { $from: scope }
          - p1
          - { $from: a.execution.lease, $with: { status: succeeded, result: 1 }, $without: [workerId, expiresAt] }
        expect: { status: applied }
      - { crash: true }
      - call: getActionProposal
        args: [{ $from: scope }, p1]
        expect: { execution: { status: succeeded, result: 1 } }

  - id: approval-is-never-half-written
    steps:
      - { call: createActionProposal, args: [{ $from: p1 }], expect: { status: created } }
      - crash: true
        during: { call: decideActionProposal, args: [{ $from: scope }, p1, { $from: approve }] }
        afterMs: 10
      - { call: getActionProposal, args: [{ $from: scope }, p1], expect: { decision: { $oneOf: [pending, approved] } } }

  - id: replacement-is-never-half-written
    steps:
      - { call: createActionProposal, args: [{ $from: p1 }], expect: { status: created } }
      - crash: true
        during: { call: createReplacingActionProposal, args: [{ $from: p1, $with: { id: p2 } }] }
        afterMs: 10
      - call: listActionProposals
        args: [{ $from: scope }, { decision: pending }]
        expect: [{ id: { $oneOf: [p1, p2] } }]

  - id: lease-survives-and-its-token-is-not-given-again
    steps:
      - { call: createActionProposal, args: [{ $from: p1 }], expect: { status: created } }
      - { call: decideActionProposal, args: [{ $from: scope }, p1, { $from: approve }], expect: { status: applied } }
      - { call: claimActionProposal, args: [{ $from: scope }, p1, { $from: claim }], expect: { status: applied } }
      - { call: getActionProposal, args: [{ $from: scope }, p1], expect: { execution: { status: executing } }, as: a }
      - call: extendActionProposalLease
        args: [{ $from: scope }, p1, { token: { $from: a.execution.lease.token }, generation: 1, leaseMs: 2000 }]
        expect: { status: applied }
      - { crash: true }
      - {
          call: getActionProposal,
          args: [{ $from: scope }, p1],
          expect: { execution: { lease: { expiresAt: 1767225602000 } } },
        }
      - { advance: 2000 }
      - { call: claimActionProposal, args: [{ $from: scope }, p1, { $from: claim }], expect: { status: applied } }
      - { call: getActionProposal, args: [{ $from: scope }, p1], expect: { execution: { generation: 2 } } }

  - id: creation-and-supersession-survive
    steps:
      - { call: createActionProposal, args: [{ $from: full }], expect: { status: created } }
      - { crash: true }
      - { call: createActionProposal, args: [{ $from: full }], expect: { status: unchanged } }
      - { call: createActionProposal, args: [{ $from: p1, $with: { id: p2 } }], expect: { status: created } }
      - { call: supersedeActionProposal, args: [{ $from: scope }, p1, { $from: replace }], expect: { status: applied } }
      - { crash: true }
      - { call: createReplacingActionProposal, args: [{ $from: p1, $with: { id: p3 } }], expect: { status: created } }
      - { crash: true }
      - call: listActionProposals
        args: [{ $from: scope }]
        expect: [{ supersededBy: p2 }, { supersededBy: p3 }, { decision: pending }]
