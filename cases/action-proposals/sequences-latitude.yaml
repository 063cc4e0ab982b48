# Where a store's freedom ends: calls that it may not refuse or answer otherwise, and choices that change nothing.
sequences:
  - id: ordinary-arguments-cannot-be-refused
    steps:
      - call: createActionProposal
        args:
          - $from: full
            $with:
              input: { note: "plain text", count: -0.5, done: false, none: null, lines: [x] }
              executionContext.uiCapabilities.components: [{ name: Card, version: 2 }, { name: Table, version: 2 }]
        notRule: arguments.refusable
        expect: { status: created }
      - call: decideActionProposal
        args: [{ $from: scope }, p1, { $from: approve, $with: { reason: { $from: text.long }, remember: true } }]
        notRule: arguments.refusable
        expect: { status: applied }
      - call: claimActionProposal
        args: [{ $from: scope }, p1, { $from: claim }]
        notRule: claim.expired
        expect: { status: applied }
      - { call: getActionProposal, args: [{ $from: scope }, p1], as: a, notRule: arguments.refusable }
      - call: settleActionProposal
        args:
          [{ $from: scope }, p1, { $from: success, $with: { token: { $from: a.execution.lease.token }, result: 0 } }]
        notRule: arguments.refusable
        expect: { status: applied }

  - id: edges-that-cannot-be-refused
    steps:
      - call: createActionProposal
        args: [{ $from: p1, $with: { id: { $from: text.longest }, tenantRef: "", expiresAt: 0 } }]
        notRule: arguments.refusable
        expect: { status: created }
      - call: createActionProposal
        args: [{ $from: p1, $with: { id: { $from: text.longestEmoji }, tenantRef: null } }]
        notRule: arguments.refusable
        expect: { status: created }
      - call: listActionProposals
        args: [{ $from: scope, $with: { tenantRef: null } }, { after: { createdAt: 0, id: a } }]
        notRule: arguments.refusable
        expect: [{ id: { $from: text.longestEmoji } }]
      - call: createActionProposal
        args:
          - $from: full
            $with: { executionContext.uiCapabilities.components: [] }
        notRule: arguments.refusable
        expect: { status: created }

  - id: one-empty-string-among-others-may-be-refused
    steps:
      - call: createActionProposal
        args: [{ $from: p1, $with: { input: { to: bo, note: "" } } }]
        rule: arguments.refusable

  - id: only-an-absent-preparation-input-may-stand-for-the-input
    steps:
      - &create { call: createActionProposal, args: [{ $from: p1 }], expect: { status: created } }
      - call: createActionProposal
        args: [{ $from: p1, $with: { preparationInput: { $from: p1.input } } }]
        rule: create.legacy-repeat
      - call: createActionProposal
        args: [{ $from: p1, $with: { preparationInput: other } }]
        notRule: create.legacy-repeat
        expect: { status: conflict }
      - { call: listActionProposals, args: [{ $from: scope }], expect: [{ id: p1 }] }

  - id: pending-proposal-has-no-lease
    steps:
      - *create
      - call: claimActionProposal
        args: [{ $from: scope }, p1, { $from: claim }]
        notRule: claim.expired
        expect: { status: conflict }
      - call: extendActionProposalLease
        args: [{ $from: scope }, p1, { token: a, generation: 1, leaseMs: 1000 }]
        rule: extend.not-executing
        expect: { status: conflict }

  - id: decided-proposal-is-never-due
    steps:
      - &timed { call: createActionProposal, args: [{ $from: timed }], expect: { status: created } }
      - { call: decideActionProposal, args: [{ $from: scope }, p1, { $from: reject }], expect: { status: applied } }
      - { advance: 1000 }
      - { call: getActionProposal, args: [{ $from: scope }, p1], rule: get.found, expect: { decision: rejected } }
      - call: claimActionProposal
        args: [{ $from: scope }, p1, { $from: claim }]
        notRule: claim.expired
        expect: { status: conflict }

  - id: pending-replacement-cannot-be-refused
    steps:
      - *create
      - &second { call: createActionProposal, args: [{ $from: p1, $with: { id: p2 } }], expect: { status: created } }
      - call: supersedeActionProposal
        args: [{ $from: scope }, p1, { $from: replace }]
        notRule: supersede.spent-replacement
        expect: { status: applied }

  - id: spent-replacement-may-be-refused
    steps:
      - *create
      - *second
      - { call: decideActionProposal, args: [{ $from: scope }, p2, { $from: reject }], expect: { status: applied } }
      - {
          call: supersedeActionProposal,
          args: [{ $from: scope }, p1, { $from: replace }],
          rule: supersede.spent-replacement,
        }
      - {
          call: getActionProposal,
          args: [{ $from: scope }, p1],
          expect: { decision: { $oneOf: [pending, superseded] } },
        }

  - id: expired-proposal-stays-expired
    steps:
      - *timed
      - *second
      - { advance: 1000 }
      - call: decideActionProposal
        args: [{ $from: scope }, p1, { $from: expire }]
        expect: { status: { $oneOf: [applied, unchanged] } }
      - { call: supersedeActionProposal, args: [{ $from: scope }, p1, { $from: replace }], rule: supersede.expired }
      - call: getActionProposal
        args: [{ $from: scope }, p1]
        expect: { decision: expired, supersededBy: { $absent: true } }

  - id: proposal-in-a-reply-is-the-stored-one
    steps:
      - *create
      - call: decideActionProposal
        args: [{ $from: scope }, p1, { $from: approve }]
        expect: { status: applied, proposal: { $oneOf: [{ $absent: true }, { id: p1, decision: approved }] } }

  - id: reading-a-due-proposal-leaves-the-others
    steps:
      - *timed
      - *second
      - { advance: 1000 }
      - { call: getActionProposal, args: [{ $from: scope }, p1], rule: get.due }
      - { call: getActionProposal, args: [{ $from: scope }, p2], expect: { decision: pending } }
      - { call: listActionProposals, args: [{ $from: scope }], expect: [{ id: p1 }, { id: p2, decision: pending }] }
