# yaml-language-server: $schema=../../schemas/assay/case-file.schema.json
sequences:
  - id: approval-queues-execution
    steps:
      - { call: createActionProposal, args: [{ $from: p1 }], expect: { status: created } }
      - { advance: 5 }
      - call: decideActionProposal
        args: [{ $from: scope }, p1, { $from: approve, $with: { reason: fine, remember: true } }]
        rule: decide.applied
        expect: { status: applied }
      - call: getActionProposal
        args: [{ $from: scope }, p1]
        expect:
          {
            decision: approved,
            decisionAudit: { actorRef: bo, via: web, reason: fine, remember: true, at: 1767225600005 },
            execution: { status: queued, generation: 0, lease: null },
            createdAt: 1767225600000,
            updatedAt: 1767225600005,
          }

  - id: first-decision-wins
    steps:
      - { call: createActionProposal, args: [{ $from: p1 }], expect: { status: created } }
      - { call: decideActionProposal, args: [{ $from: scope }, p1, { $from: approve }], expect: { status: applied } }
      - { advance: 1 }
      - call: decideActionProposal
        args: [{ $from: scope }, p1, { $from: approve, $with: { actorRef: cy, via: mail, reason: again } }]
        rule: decide.repeat
        expect: { status: unchanged }
      - call: decideActionProposal
        args: [{ $from: scope }, p1, { $from: reject }]
        rule: decide.decided
        expect: { status: conflict }
      - { call: decideActionProposal, args: [{ $from: scope }, p1, { $from: expire }], expect: { status: conflict } }
      - call: getActionProposal
        args: [{ $from: scope }, p1]
        expect:
          {
            decision: approved,
            decisionAudit:
              { actorRef: bo, via: web, reason: { $absent: true }, remember: { $absent: true }, at: 1767225600000 },
            updatedAt: 1767225600000,
          }

  - id: rejection-queues-nothing
    steps:
      - { call: createActionProposal, args: [{ $from: p1 }], expect: { status: created } }
      - call: decideActionProposal
        args: [{ $from: scope }, p1, { $from: reject, $with: { remember: false } }]
        expect: { status: applied }
      - { advance: 1 }
      - { call: decideActionProposal, args: [{ $from: scope }, p1, { $from: reject }], expect: { status: unchanged } }
      - { call: decideActionProposal, args: [{ $from: scope }, p1, { $from: approve }], expect: { status: conflict } }
      - call: claimActionProposal
        args: [{ $from: scope }, p1, { $from: claim }]
        rule: claim.not-approved
        expect: { status: conflict }
      - call: getActionProposal
        args: [{ $from: scope }, p1]
        expect: { decision: rejected, decisionAudit: { remember: false }, execution: null, updatedAt: 1767225600000 }

  - id: empty-reason-is-refused-or-kept
    steps:
      - { call: createActionProposal, args: [{ $from: p1 }], expect: { status: created } }
      - call: decideActionProposal
        args: [{ $from: scope }, p1, { $from: reject, $with: { reason: "" } }]
        rule: arguments.refusable
      - { call: getActionProposal, args: [{ $from: scope }, p1], expect: { id: p1 } }
      - { call: createActionProposal, args: [{ $from: p1, $with: { id: p2 } }], expect: { status: created } }
      - call: decideActionProposal
        args: [{ $from: scope }, p2, { $from: reject, $with: { reason: { $from: text.long } } }]
        expect: { status: applied }
      - call: getActionProposal
        args: [{ $from: scope }, p2]
        expect: { decisionAudit: { reason: { $from: text.long } } }

  - id: repeat-approval-does-not-queue-again
    steps:
      - { call: createActionProposal, args: [{ $from: p1 }], expect: { status: created } }
      - { call: decideActionProposal, args: [{ $from: scope }, p1, { $from: approve }], expect: { status: applied } }
      - { call: claimActionProposal, args: [{ $from: scope }, p1, { $from: claim }], expect: { status: applied } }
      - { call: getActionProposal, args: [{ $from: scope }, p1], expect: { execution: { status: executing } }, as: a }
      - { call: decideActionProposal, args: [{ $from: scope }, p1, { $from: approve }], expect: { status: unchanged } }
      - call: settleActionProposal
        args:
          - { $from: scope }
          - p1
          - { $from: a.execution.lease, $with: { status: succeeded }, $without: [workerId, expiresAt] }
        expect: { status: applied }
      - { call: decideActionProposal, args: [{ $from: scope }, p1, { $from: approve }], expect: { status: unchanged } }
      - call: getActionProposal
        args: [{ $from: scope }, p1]
        expect: { execution: { status: succeeded, generation: 1 } }

  - id: proposal-falls-due-at-its-deadline
    steps:
      - { call: createActionProposal, args: [{ $from: timed, $with: { id: p1 } }], expect: { status: created } }
      - { call: createActionProposal, args: [{ $from: timed, $with: { id: p2 } }], expect: { status: created } }
      - { call: createActionProposal, args: [{ $from: timed, $with: { id: p3 } }], expect: { status: created } }
      - { advance: 999 }
      - call: decideActionProposal
        args: [{ $from: scope }, p1, { $from: expire }]
        rule: decide.not-due
        expect: { status: conflict }
      - { call: decideActionProposal, args: [{ $from: scope }, p2, { $from: approve }], expect: { status: applied } }
      - { advance: 1 }
      - call: getActionProposal
        args: [{ $from: scope }, p1]
        rule: get.due
        expect: { decision: { $oneOf: [pending, expired] } }
      - call: decideActionProposal
        args: [{ $from: scope }, p1, { $from: approve }]
        rule: decide.too-late
        expect: { status: { $oneOf: [expired, conflict] } }
      - { call: getActionProposal, args: [{ $from: scope }, p1], expect: { decision: expired, execution: null } }
      - call: decideActionProposal
        args: [{ $from: scope }, p3, { $from: reject }]
        rule: decide.too-late
        expect: { status: { $oneOf: [expired, conflict] } }
      - { call: listActionProposals, args: [{ $from: scope }, { decision: expired }], expect: [{ id: p1 }, { id: p3 }] }
      - { advance: 1 }
      - call: decideActionProposal
        args: [{ $from: scope }, p1, { $from: approve }]
        rule: decide.expired
        expect: { status: { $oneOf: [expired, conflict] } }
      - call: decideActionProposal
        args: [{ $from: scope }, p1, { $from: reject }]
        expect: { status: { $oneOf: [expired, conflict] } }
      - { call: decideActionProposal, args: [{ $from: scope }, p1, { $from: expire }], expect: { status: unchanged } }
      - call: claimActionProposal
        args: [{ $from: scope }, p1, { $from: claim }]
        rule: claim.expired
        expect: { status: { $oneOf: [expired, conflict] } }
      - { call: getActionProposal, args: [{ $from: scope }, p1], expect: { decision: expired } }

  - id: explicit-expiry-needs-a-deadline-that-has-come
    steps:
      - { call: createActionProposal, args: [{ $from: timed }], expect: { status: created } }
      - { call: createActionProposal, args: [{ $from: p1, $with: { id: p2 } }], expect: { status: created } }
      - { advance: 1000 }
      - call: getActionProposal
        args: [{ $from: scope }, p1]
        rule: get.due
        expect: { decision: { $oneOf: [pending, expired] } }
      - call: decideActionProposal
        args: [{ $from: scope }, p1, { $from: expire }]
        rule: decide.expire
        expect: { status: { $oneOf: [applied, unchanged] } }
      - { call: getActionProposal, args: [{ $from: scope }, p1], expect: { decision: expired, execution: null } }
      - call: decideActionProposal
        args: [{ $from: scope }, p2, { $from: expire }]
        rule: decide.not-due
        expect: { status: conflict }
      - call: getActionProposal
        args: [{ $from: scope }, p2]
        expect: { decision: pending, updatedAt: 1767225600000 }

  - id: proposal-can-be-created-due
    steps:
      - call: createActionProposal
        args: [{ $from: p1, $with: { id: a, expiresAt: 0 } }]
        expect: { status: created }
      - call: createActionProposal
        args: [{ $from: p1, $with: { id: b, expiresAt: 1767225599999 } }]
        expect: { status: created }
      - call: createActionProposal
        args: [{ $from: p1, $with: { id: c, expiresAt: 1767225600000 } }]
        expect: { status: created }
      - { call: listActionProposals, args: [{ $from: scope }], rule: list.page }
      - { call: listActionProposals, args: [{ $from: scope }, { decision: pending }], rule: list.page }
      - { call: listActionProposals, args: [{ $from: scope }, { decision: expired }], rule: list.page }
      - call: createActionProposal
        args: [{ $from: p1, $with: { id: a, expiresAt: 0 } }]
        expect: { status: unchanged }
      - { call: createActionProposal, args: [{ $from: p1, $with: { id: a } }], expect: { status: conflict } }
      - call: claimActionProposal
        args: [{ $from: scope }, a, { $from: claim }]
        rule: claim.expired
        expect: { status: { $oneOf: [expired, conflict] } }
      - { advance: 1 }
      - call: getActionProposal
        args: [{ $from: scope }, a]
        rule: get.due
        expect: { decision: { $oneOf: [pending, expired] } }
      - call: decideActionProposal
        args: [{ $from: scope }, a, { $from: approve }]
        rule: decide.too-late
        expect: { status: { $oneOf: [expired, conflict] } }
      - call: getActionProposal
        args: [{ $from: scope }, b]
        rule: get.due
        expect: { decision: { $oneOf: [pending, expired] } }
      - call: decideActionProposal
        args: [{ $from: scope }, b, { $from: approve }]
        rule: decide.too-late
        expect: { status: { $oneOf: [expired, conflict] } }
      - call: getActionProposal
        args: [{ $from: scope }, c]
        rule: get.due
        expect: { decision: { $oneOf: [pending, expired] } }
      - call: decideActionProposal
        args: [{ $from: scope }, c, { $from: approve }]
        rule: decide.too-late
        expect: { status: { $oneOf: [expired, conflict] } }
      - call: listActionProposals
        args: [{ $from: scope }, { decision: expired }]
        expect: [{ id: a }, { id: b }, { id: c }]

  - id: deadline-does-not-matter-once-decided
    steps:
      - { call: createActionProposal, args: [{ $from: timed }], expect: { status: created } }
      - { call: createActionProposal, args: [{ $from: timed, $with: { id: p2 } }], expect: { status: created } }
      - { call: decideActionProposal, args: [{ $from: scope }, p1, { $from: approve }], expect: { status: applied } }
      - { call: decideActionProposal, args: [{ $from: scope }, p2, { $from: reject }], expect: { status: applied } }
      - { advance: 1000 }
      - { call: decideActionProposal, args: [{ $from: scope }, p1, { $from: approve }], expect: { status: unchanged } }
      - { call: decideActionProposal, args: [{ $from: scope }, p1, { $from: expire }], expect: { status: conflict } }
      - { call: decideActionProposal, args: [{ $from: scope }, p2, { $from: approve }], expect: { status: conflict } }
      - { call: listActionProposals, args: [{ $from: scope }, { decision: expired }], expect: [] }
      - { call: claimActionProposal, args: [{ $from: scope }, p1, { $from: claim }], expect: { status: applied } }
      - { call: getActionProposal, args: [{ $from: scope }, p1], expect: { execution: { status: executing } }, as: a }
      - call: extendActionProposalLease
        args:
          - { $from: scope }
          - p1
          - { $from: a.execution.lease, $with: { leaseMs: 5000 }, $without: [workerId, expiresAt] }
        expect: { status: applied }
      - call: settleActionProposal
        args:
          - { $from: scope }
          - p1
          - { $from: a.execution.lease, $with: { status: succeeded }, $without: [workerId, expiresAt] }
        expect: { status: applied }
      - { call: getActionProposal, args: [{ $from: scope }, p1], expect: { decision: approved } }
