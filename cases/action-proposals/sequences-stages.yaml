# yaml-language-server: $schema=../../schemas/assay/case-file.schema.json
# Each stage that a decision leads to meets the calls that must leave it alone, before and at the proposal's deadline.
sequences:
  - id: queued-work-is-left-alone
    steps:
      - &create { call: createActionProposal, args: [{ $from: timed }], expect: { status: created } }
      - &approve
        call: decideActionProposal
        args: [{ $from: scope }, p1, { $from: approve }]
        expect: { status: applied }
      - &approved { call: listActionProposals, args: [{ $from: scope }, { decision: approved }], expect: [{ id: p1 }] }
      - &leftAlone
        repeat: 2
        steps:
          - { advance: 500 }
          - { call: createActionProposal, args: [{ $from: timed }], expect: { status: unchanged } }
          - { call: createActionProposal, args: [{ $from: p1 }], expect: { status: conflict } }
          - call: decideActionProposal
            args: [{ $from: scope }, p1, { decision: approved, actorRef: cy, via: mail, reason: again, remember: true }]
            expect: &notApplied { status: { $oneOf: [unchanged, conflict, expired] } }
          - call: decideActionProposal
            args: [{ $from: scope }, p1, { decision: rejected, actorRef: cy, via: mail, reason: again, remember: true }]
            expect: *notApplied
          - { call: decideActionProposal, args: [{ $from: scope }, p1, { $from: expire }], expect: *notApplied }
          - call: extendActionProposalLease
            args: [{ $from: scope }, p1, { token: never-issued, generation: 1, leaseMs: 9000 }]
            expect: { status: conflict }
          - call: settleActionProposal
            args: [{ $from: scope }, p1, { token: never-issued, generation: 1, status: failed, error: other }]
            expect: { status: conflict }
          - { call: listActionProposals, args: [{ $from: scope }, { decision: pending }], expect: [] }
          - { call: getActionProposal, args: [{ $from: scope }, p1], rule: get.found }

  - id: executing-work-is-left-alone
    steps:
      - *create
      - *approve
      - &claim {
          call: claimActionProposal,
          args: [{ $from: scope }, p1, { $from: claim }],
          expect: { status: applied },
        }
      - *approved
      - *leftAlone
      - *approved

  - id: success-is-left-alone
    steps:
      - *create
      - *approve
      - *claim
      - &lease {
          call: getActionProposal,
          args: [{ $from: scope }, p1],
          as: a,
          expect: { execution: { generation: 1 } },
        }
      - call: settleActionProposal
        args:
          [{ $from: scope }, p1, { $from: success, $with: { token: { $from: a.execution.lease.token }, result: 1 } }]
        expect: { status: applied }
      - *approved
      - *leftAlone

  - id: failure-is-left-alone
    steps:
      - *create
      - *approve
      - *claim
      - *lease
      - call: settleActionProposal
        args:
          [
            { $from: scope },
            p1,
            { token: { $from: a.execution.lease.token }, generation: 1, status: failed, error: late },
          ]
        expect: { status: applied }
      - *approved
      - *leftAlone

  - id: rejection-is-left-alone
    steps:
      - *create
      - { call: decideActionProposal, args: [{ $from: scope }, p1, { $from: reject }], expect: { status: applied } }
      - { call: listActionProposals, args: [{ $from: scope }, { decision: rejected }], expect: [{ id: p1 }] }
      - *leftAlone

  - id: expiry-is-left-alone
    steps:
      - *create
      - { advance: 1000 }
      - &expire { call: decideActionProposal, args: [{ $from: scope }, p1, { $from: expire }], rule: decide.expire }
      - { call: listActionProposals, args: [{ $from: scope }, { decision: expired }], expect: [{ id: p1 }] }
      - *leftAlone

  - id: supersession-is-left-alone
    steps:
      - *create
      - call: createReplacingActionProposal
        args: [{ $from: p1, $with: { id: p2 } }]
        expect: { status: created }
      - { call: decideActionProposal, args: [{ $from: scope }, p2, { $from: reject }], expect: { status: applied } }
      - { call: listActionProposals, args: [{ $from: scope }, { decision: superseded }], expect: [{ id: p1 }] }
      - *leftAlone

  # A store that has just shown the proposal as pending cannot say that it had expired already.
  - id: explicit-expiry-agrees-with-the-read-before-it
    steps:
      - *create
      - { advance: 1001 }
      - &due { call: getActionProposal, args: [{ $from: scope }, p1], rule: get.due }
      - *expire
      - &expired { call: getActionProposal, args: [{ $from: scope }, p1], expect: { decision: expired } }

  - id: late-supersession-agrees-with-the-read-before-it
    steps:
      - *create
      - { call: createActionProposal, args: [{ $from: p1, $with: { id: p2 } }], expect: { status: created } }
      - { advance: 1001 }
      - *due
      - { call: supersedeActionProposal, args: [{ $from: scope }, p1, { $from: replace }], rule: supersede.too-late }
      - *expired
