# yaml-language-server: $schema=../../schemas/assay/case-file.schema.json
sequences:
  - id: claim-takes-a-lease
    steps:
      - { call: createActionProposal, args: [{ $from: p1 }], expect: { status: created } }
      - call: claimActionProposal
        args: [{ $from: scope }, p1, { $from: claim }]
        rule: claim.not-approved
        expect: { status: conflict }
      - { call: decideActionProposal, args: [{ $from: scope }, p1, { $from: approve }], expect: { status: applied } }
      - call: settleActionProposal
        args: [{ $from: scope }, p1, { token: never-issued, generation: 1, status: succeeded }]
        rule: settle.not-executing
        expect: { status: conflict }
      - call: extendActionProposalLease
        args: [{ $from: scope }, p1, { token: never-issued, generation: 1, leaseMs: 1 }]
        rule: extend.not-executing
        expect: { status: conflict }
      - { advance: 5 }
      - call: claimActionProposal
        args: [{ $from: scope }, p1, { $from: claim }]
        rule: claim.queued
        expect: { status: applied }
      - { advance: 999 }
      - call: claimActionProposal
        args: [{ $from: scope }, p1, { $from: claim }]
        rule: claim.live-lease
        expect: { status: conflict }
      - call: claimActionProposal
        args: [{ $from: scope }, p1, { $from: claim, $with: { workerId: w2 } }]
        expect: { status: conflict }
      - call: getActionProposal
        args: [{ $from: scope }, p1]
        expect:
          {
            execution:
              { status: executing, generation: 1, lease: { generation: 1, workerId: w1, expiresAt: 1767225601005 } },
            updatedAt: 1767225600005,
          }

  - id: lease-is-over-at-its-deadline
    steps:
      - { call: createActionProposal, args: [{ $from: p1 }], expect: { status: created } }
      - { call: decideActionProposal, args: [{ $from: scope }, p1, { $from: approve }], expect: { status: applied } }
      - { call: claimActionProposal, args: [{ $from: scope }, p1, { $from: claim }], expect: { status: applied } }
      - { call: getActionProposal, args: [{ $from: scope }, p1], expect: { execution: { status: executing } }, as: a }
      - { advance: 1000 }
      - call: extendActionProposalLease
        args:
          - { $from: scope }
          - p1
          - { $from: a.execution.lease, $with: { leaseMs: 1000 }, $without: [workerId, expiresAt] }
        rule: extend.lease-over
        expect: { status: { $oneOf: [expired, conflict] } }
      - call: settleActionProposal
        args:
          - { $from: scope }
          - p1
          - { $from: a.execution.lease, $with: { status: succeeded }, $without: [workerId, expiresAt] }
        rule: settle.lease-over
        expect: { status: { $oneOf: [expired, conflict] } }
      - call: getActionProposal
        args: [{ $from: scope }, p1]
        expect: { execution: { $from: a.execution }, updatedAt: 1767225600000 }
      - call: claimActionProposal
        args: [{ $from: scope }, p1, { $from: claim, $with: { workerId: w2 } }]
        rule: claim.recovered
        expect: { status: applied }
      - call: getActionProposal
        args: [{ $from: scope }, p1]
        expect:
          {
            execution: { generation: 2, lease: { generation: 2, workerId: w2, expiresAt: 1767225602000 } },
            idempotencyKey: i1,
            updatedAt: 1767225601000,
          }

  - id: token-and-generation-each-fence
    steps:
      - { call: createActionProposal, args: [{ $from: p1 }], expect: { status: created } }
      - { call: decideActionProposal, args: [{ $from: scope }, p1, { $from: approve }], expect: { status: applied } }
      - { call: claimActionProposal, args: [{ $from: scope }, p1, { $from: claim }], expect: { status: applied } }
      - { call: getActionProposal, args: [{ $from: scope }, p1], expect: { execution: { status: executing } }, as: a }
      - { advance: 1000 }
      - { call: claimActionProposal, args: [{ $from: scope }, p1, { $from: claim }], expect: { status: applied } }
      - { call: getActionProposal, args: [{ $from: scope }, p1], expect: { execution: { status: executing } }, as: b }
      - { advance: 1 }
      - call: extendActionProposalLease
        args:
          - { $from: scope }
          - p1
          - { $from: a.execution.lease, $with: { leaseMs: 5000 }, $without: [workerId, expiresAt] }
        rule: extend.stale-lease
        expect: { status: conflict }
      - call: settleActionProposal
        args:
          - { $from: scope }
          - p1
          - { $from: a.execution.lease, $with: { status: succeeded }, $without: [workerId, expiresAt] }
        rule: settle.stale-lease
        expect: { status: conflict }
      - call: extendActionProposalLease
        args:
          - { $from: scope }
          - p1
          - { $from: a.execution.lease, $with: { leaseMs: 5000, generation: 2 }, $without: [workerId, expiresAt] }
        rule: extend.stale-lease
        expect: { status: conflict }
      - call: settleActionProposal
        args:
          - { $from: scope }
          - p1
          - { $from: a.execution.lease, $with: { status: succeeded, generation: 2 }, $without: [workerId, expiresAt] }
        rule: settle.stale-lease
        expect: { status: conflict }
      - call: extendActionProposalLease
        args:
          - { $from: scope }
          - p1
          - { $from: b.execution.lease, $with: { leaseMs: 5000, generation: 1 }, $without: [workerId, expiresAt] }
        rule: extend.stale-lease
        expect: { status: conflict }
      - call: settleActionProposal
        args:
          - { $from: scope }
          - p1
          - { $from: b.execution.lease, $with: { status: succeeded, generation: 1 }, $without: [workerId, expiresAt] }
        rule: settle.stale-lease
        expect: { status: conflict }
      - call: extendActionProposalLease
        args:
          - { $from: scope }
          - p1
          - { $from: b.execution.lease, $with: { leaseMs: 5000, generation: 3 }, $without: [workerId, expiresAt] }
        rule: extend.stale-lease
        expect: { status: conflict }
      - call: settleActionProposal
        args:
          - { $from: scope }
          - p1
          - { $from: b.execution.lease, $with: { status: succeeded, generation: 3 }, $without: [workerId, expiresAt] }
        rule: settle.stale-lease
        expect: { status: conflict }
      - call: settleActionProposal
        args:
          - { $from: scope }
          - p1
          - { $from: b.execution.lease, $with: { status: succeeded, generation: 0 }, $without: [workerId, expiresAt] }
        rule: arguments.refusable
      - call: getActionProposal
        args: [{ $from: scope }, p1]
        expect: { execution: { $from: b.execution }, updatedAt: 1767225601000 }
      - { advance: 999 }
      - call: settleActionProposal
        args:
          - { $from: scope }
          - p1
          - { $from: a.execution.lease, $with: { status: succeeded }, $without: [workerId, expiresAt] }
        rule: settle.stale-lease
        expect: { status: conflict }

  - id: generation-counts-past-nine
    steps:
      - { call: createActionProposal, args: [{ $from: p1 }], expect: { status: created } }
      - { call: decideActionProposal, args: [{ $from: scope }, p1, { $from: approve }], expect: { status: applied } }
      - repeat: 10
        steps:
          - call: claimActionProposal
            args: [{ $from: scope }, p1, { $from: claim, $with: { leaseMs: 1 } }]
            expect: { status: applied }
          - call: getActionProposal
            args: [{ $from: scope }, p1]
            expect: { execution: { generation: { $numbered: 0 } } }
          - { advance: 1 }
      - { call: claimActionProposal, args: [{ $from: scope }, p1, { $from: claim }], expect: { status: applied } }
      - call: getActionProposal
        args: [{ $from: scope }, p1]
        expect: { execution: { status: executing, generation: 11 } }
        as: a
      - call: settleActionProposal
        args:
          - { $from: scope }
          - p1
          - { $from: a.execution.lease, $with: { status: succeeded, generation: 1 }, $without: [workerId, expiresAt] }
        expect: { status: conflict }
      - call: settleActionProposal
        args:
          - { $from: scope }
          - p1
          - { $from: a.execution.lease, $with: { status: succeeded, generation: 9 }, $without: [workerId, expiresAt] }
        expect: { status: conflict }
      - call: settleActionProposal
        args:
          - { $from: scope }
          - p1
          - { $from: a.execution.lease, $with: { status: succeeded }, $without: [workerId, expiresAt] }
        expect: { status: applied }

  - id: extension-counts-from-now
    steps:
      - { call: createActionProposal, args: [{ $from: p1 }], expect: { status: created } }
      - { call: decideActionProposal, args: [{ $from: scope }, p1, { $from: approve }], expect: { status: applied } }
      - { call: claimActionProposal, args: [{ $from: scope }, p1, { $from: claim }], expect: { status: applied } }
      - { call: getActionProposal, args: [{ $from: scope }, p1], expect: { execution: { status: executing } }, as: a }
      - { advance: 999 }
      - call: extendActionProposalLease
        args:
          - { $from: scope }
          - p1
          - { $from: a.execution.lease, $with: { leaseMs: 2000 }, $without: [workerId, expiresAt] }
        rule: extend.applied
        expect: { status: applied }
      - call: getActionProposal
        args: [{ $from: scope }, p1]
        expect:
          {
            execution: { generation: 1, lease: { $from: a.execution.lease, $with: { expiresAt: 1767225602999 } } },
            updatedAt: 1767225600999,
          }
      - { advance: 1 }
      - { call: claimActionProposal, args: [{ $from: scope }, p1, { $from: claim }], expect: { status: conflict } }
      - call: extendActionProposalLease
        args:
          - { $from: scope }
          - p1
          - { $from: a.execution.lease, $with: { leaseMs: 1 }, $without: [workerId, expiresAt] }
        expect: { status: applied }
      - call: getActionProposal
        args: [{ $from: scope }, p1]
        expect:
          { execution: { lease: { expiresAt: { $oneOf: [1767225602999, 1767225601001] } } }, updatedAt: 1767225601000 }
      - call: settleActionProposal
        args:
          - { $from: scope }
          - p1
          - { $from: a.execution.lease, $with: { status: succeeded }, $without: [workerId, expiresAt] }
        expect: { status: applied }

  - id: lease-ms-is-a-positive-safe-integer
    steps:
      - { call: createActionProposal, args: [{ $from: p1 }], expect: { status: created } }
      - { call: decideActionProposal, args: [{ $from: scope }, p1, { $from: approve }], expect: { status: applied } }
      - call: claimActionProposal
        args: [{ $from: scope }, p1, { $from: claim, $with: { leaseMs: 0 } }]
        rule: claim.bad-lease-ms
      - call: claimActionProposal
        args: [{ $from: scope }, p1, { $from: claim, $with: { leaseMs: -1 } }]
        rule: claim.bad-lease-ms
      - call: claimActionProposal
        args: [{ $from: scope }, p1, { $from: claim, $with: { leaseMs: 1.5 } }]
        rule: claim.bad-lease-ms
      - call: claimActionProposal
        args: [{ $from: scope }, p1, { $from: claim, $with: { leaseMs: 9007199254740992 } }]
        rule: claim.bad-lease-ms
      - call: claimActionProposal
        args: [{ $from: scope }, p1, { $from: claim, $with: { leaseMs: 4294967296 } }]
        expect: { status: applied }
      - call: getActionProposal
        args: [{ $from: scope }, p1]
        expect: { execution: { status: executing, lease: { expiresAt: 1771520567296 } } }
        as: a
      - { advance: 1 }
      - call: extendActionProposalLease
        args:
          - { $from: scope }
          - p1
          - { $from: a.execution.lease, $with: { leaseMs: 0 }, $without: [workerId, expiresAt] }
        rule: extend.bad-lease-ms
      - call: extendActionProposalLease
        args:
          - { $from: scope }
          - p1
          - { $from: a.execution.lease, $with: { leaseMs: -1 }, $without: [workerId, expiresAt] }
        rule: extend.bad-lease-ms
      - call: extendActionProposalLease
        args:
          - { $from: scope }
          - p1
          - { $from: a.execution.lease, $with: { leaseMs: 1.5 }, $without: [workerId, expiresAt] }
        rule: extend.bad-lease-ms
      - call: extendActionProposalLease
        args:
          - { $from: scope }
          - p1
          - { $from: a.execution.lease, $with: { leaseMs: 9007199254740992 }, $without: [workerId, expiresAt] }
        rule: extend.bad-lease-ms
      - call: getActionProposal
        args: [{ $from: scope }, p1]
        expect: { execution: { $from: a.execution }, updatedAt: 1767225600000 }
      - call: extendActionProposalLease
        args:
          - { $from: scope }
          - p1
          - { $from: a.execution.lease, $with: { leaseMs: 9007199254740991 }, $without: [workerId, expiresAt] }
        rule: arguments.refusable
      - { call: getActionProposal, args: [{ $from: scope }, p1], expect: { execution: { status: executing } }, as: b }

  - id: success-is-final
    steps:
      - { call: createActionProposal, args: [{ $from: p1 }], expect: { status: created } }
      - { call: decideActionProposal, args: [{ $from: scope }, p1, { $from: approve }], expect: { status: applied } }
      - { call: claimActionProposal, args: [{ $from: scope }, p1, { $from: claim }], expect: { status: applied } }
      - { call: getActionProposal, args: [{ $from: scope }, p1], expect: { execution: { status: executing } }, as: a }
      - { advance: 999 }
      - call: settleActionProposal
        args:
          - { $from: scope }
          - p1
          - {
              $from: a.execution.lease,
              $with: { status: succeeded, result: { paid: [1] }, text: Done, ui: [{ $from: component }] },
              $without: [workerId, expiresAt],
            }
        rule: settle.applied
        expect: { status: applied }
      - { advance: 1 }
      - call: settleActionProposal
        args:
          - { $from: scope }
          - p1
          - {
              $from: a.execution.lease,
              $with: { status: succeeded, result: { paid: [1] }, text: Done, ui: [{ $from: component }] },
              $without: [workerId, expiresAt],
            }
        rule: settle.repeat
        expect: { status: { $oneOf: [conflict, unchanged] } }
      - call: settleActionProposal
        args:
          - { $from: scope }
          - p1
          - { $from: a.execution.lease, $with: { status: succeeded, result: 2 }, $without: [workerId, expiresAt] }
        expect: { status: conflict }
      - call: settleActionProposal
        args:
          - { $from: scope }
          - p1
          - { $from: a.execution.lease, $with: { status: failed, error: late }, $without: [workerId, expiresAt] }
        expect: { status: conflict }
      - call: extendActionProposalLease
        args:
          - { $from: scope }
          - p1
          - { $from: a.execution.lease, $with: { leaseMs: 1 }, $without: [workerId, expiresAt] }
        expect: { status: conflict }
      - call: claimActionProposal
        args: [{ $from: scope }, p1, { $from: claim }]
        rule: claim.settled
        expect: { status: conflict }
      - call: getActionProposal
        args: [{ $from: scope }, p1]
        expect:
          {
            execution:
              { status: succeeded, generation: 1, lease: null, result: { paid: [1] }, error: { $absent: true } },
            updatedAt: 1767225600999,
          }

  - id: failure-is-final
    steps:
      - { call: createActionProposal, args: [{ $from: p1 }], expect: { status: created } }
      - { call: decideActionProposal, args: [{ $from: scope }, p1, { $from: approve }], expect: { status: applied } }
      - { call: claimActionProposal, args: [{ $from: scope }, p1, { $from: claim }], expect: { status: applied } }
      - { call: getActionProposal, args: [{ $from: scope }, p1], expect: { execution: { status: executing } }, as: a }
      - call: settleActionProposal
        args:
          - { $from: scope }
          - p1
          - { $from: a.execution.lease, $with: { status: failed, error: declined }, $without: [workerId, expiresAt] }
        expect: { status: applied }
      - call: settleActionProposal
        args:
          - { $from: scope }
          - p1
          - { $from: a.execution.lease, $with: { status: succeeded }, $without: [workerId, expiresAt] }
        expect: { status: conflict }
      - { advance: 1000 }
      - call: claimActionProposal
        args: [{ $from: scope }, p1, { $from: claim }]
        rule: claim.settled
        expect: { status: conflict }
      - call: getActionProposal
        args: [{ $from: scope }, p1]
        expect:
          { execution: { status: failed, generation: 1, lease: null, error: declined, result: { $absent: true } } }

  - id: zero-result-is-kept
    steps:
      - { call: createActionProposal, args: [{ $from: p1 }], expect: { status: created } }
      - { call: decideActionProposal, args: [{ $from: scope }, p1, { $from: approve }], expect: { status: applied } }
      - { call: claimActionProposal, args: [{ $from: scope }, p1, { $from: claim }], expect: { status: applied } }
      - { call: getActionProposal, args: [{ $from: scope }, p1], expect: { execution: { status: executing } }, as: a }
      - call: settleActionProposal
        args:
          - { $from: scope }
          - p1
          - { $from: a.execution.lease, $with: { status: succeeded, result: 0 }, $without: [workerId, expiresAt] }
        expect: { status: applied }
      - { call: getActionProposal, args: [{ $from: scope }, p1], expect: { execution: { result: 0 } } }

  - id: false-result-is-kept
    steps:
      - { call: createActionProposal, args: [{ $from: p1 }], expect: { status: created } }
      - { call: decideActionProposal, args: [{ $from: scope }, p1, { $from: approve }], expect: { status: applied } }
      - { call: claimActionProposal, args: [{ $from: scope }, p1, { $from: claim }], expect: { status: applied } }
      - { call: getActionProposal, args: [{ $from: scope }, p1], expect: { execution: { status: executing } }, as: a }
      - call: settleActionProposal
        args:
          - { $from: scope }
          - p1
          - { $from: a.execution.lease, $with: { status: succeeded, result: false }, $without: [workerId, expiresAt] }
        expect: { status: applied }
      - { call: getActionProposal, args: [{ $from: scope }, p1], expect: { execution: { result: false } } }

  - id: null-result-is-kept
    steps:
      - { call: createActionProposal, args: [{ $from: p1 }], expect: { status: created } }
      - { call: decideActionProposal, args: [{ $from: scope }, p1, { $from: approve }], expect: { status: applied } }
      - { call: claimActionProposal, args: [{ $from: scope }, p1, { $from: claim }], expect: { status: applied } }
      - { call: getActionProposal, args: [{ $from: scope }, p1], expect: { execution: { status: executing } }, as: a }
      - call: settleActionProposal
        args:
          - { $from: scope }
          - p1
          - { $from: a.execution.lease, $with: { status: succeeded, result: null }, $without: [workerId, expiresAt] }
        expect: { status: applied }
      - { call: getActionProposal, args: [{ $from: scope }, p1], expect: { execution: { result: null } } }

  - id: empty-result-is-refused-or-kept
    steps:
      - { call: createActionProposal, args: [{ $from: p1 }], expect: { status: created } }
      - { call: decideActionProposal, args: [{ $from: scope }, p1, { $from: approve }], expect: { status: applied } }
      - { call: claimActionProposal, args: [{ $from: scope }, p1, { $from: claim }], expect: { status: applied } }
      - { call: getActionProposal, args: [{ $from: scope }, p1], expect: { execution: { status: executing } }, as: a }
      - call: settleActionProposal
        args:
          - { $from: scope }
          - p1
          - { $from: a.execution.lease, $with: { status: succeeded, result: "" }, $without: [workerId, expiresAt] }
        rule: arguments.refusable
      - { call: getActionProposal, args: [{ $from: scope }, p1], expect: { id: p1 } }

  - id: execution-needs-the-whole-scope
    steps:
      - { call: createActionProposal, args: [{ $from: p1 }], expect: { status: created } }
      - { call: decideActionProposal, args: [{ $from: scope }, p1, { $from: approve }], expect: { status: applied } }
      - call: claimActionProposal
        args: [{ $from: scope, $with: { tenantRef: null } }, p1, { $from: claim }]
        rule: claim.not-found
        expect: { status: not_found }
      - call: claimActionProposal
        args: [{ $from: scope, $with: { actorRef: Ada } }, p1, { $from: claim }]
        rule: claim.not-found
        expect: { status: not_found }
      - call: claimActionProposal
        args: [{ $from: scope, $with: { threadId: "t1 " } }, p1, { $from: claim }]
        rule: claim.not-found
        expect: { status: not_found }
      - { call: claimActionProposal, args: [{ $from: scope }, p1, { $from: claim }], expect: { status: applied } }
      - { call: getActionProposal, args: [{ $from: scope }, p1], expect: { execution: { status: executing } }, as: a }
      - call: extendActionProposalLease
        args:
          - { $from: scope, $with: { tenantRef: null } }
          - p1
          - { $from: a.execution.lease, $with: { leaseMs: 5000 }, $without: [workerId, expiresAt] }
        rule: extend.not-found
        expect: { status: not_found }
      - call: settleActionProposal
        args:
          - { $from: scope, $with: { tenantRef: null } }
          - p1
          - { $from: a.execution.lease, $with: { status: succeeded }, $without: [workerId, expiresAt] }
        rule: settle.not-found
        expect: { status: not_found }
      - call: extendActionProposalLease
        args:
          - { $from: scope, $with: { actorRef: Ada } }
          - p1
          - { $from: a.execution.lease, $with: { leaseMs: 5000 }, $without: [workerId, expiresAt] }
        rule: extend.not-found
        expect: { status: not_found }
      - call: settleActionProposal
        args:
          - { $from: scope, $with: { actorRef: Ada } }
          - p1
          - { $from: a.execution.lease, $with: { status: succeeded }, $without: [workerId, expiresAt] }
        rule: settle.not-found
        expect: { status: not_found }
      - call: extendActionProposalLease
        args:
          - { $from: scope, $with: { threadId: "t1 " } }
          - p1
          - { $from: a.execution.lease, $with: { leaseMs: 5000 }, $without: [workerId, expiresAt] }
        rule: extend.not-found
        expect: { status: not_found }
      - call: settleActionProposal
        args:
          - { $from: scope, $with: { threadId: "t1 " } }
          - p1
          - { $from: a.execution.lease, $with: { status: succeeded }, $without: [workerId, expiresAt] }
        rule: settle.not-found
        expect: { status: not_found }
      - { call: getActionProposal, args: [{ $from: scope }, p1], expect: { execution: { $from: a.execution } } }

  # These steps expect nothing, since a twist may leave a token as it is. The reference judges them.
  - id: tokens-are-compared-exactly
    steps:
      - { call: createActionProposal, args: [{ $from: p1 }], expect: { status: created } }
      - { call: decideActionProposal, args: [{ $from: scope }, p1, { $from: approve }], expect: { status: applied } }
      - { call: claimActionProposal, args: [{ $from: scope }, p1, { $from: claim }], expect: { status: applied } }
      - { call: getActionProposal, args: [{ $from: scope }, p1], expect: { execution: { status: executing } }, as: a }
      - call: extendActionProposalLease
        args:
          [
            { $from: scope },
            p1,
            { token: { $from: a.execution.lease.token, $twist: shorter }, generation: 1, leaseMs: 2000 },
          ]
      - call: extendActionProposalLease
        args:
          [
            { $from: scope },
            p1,
            { token: { $from: a.execution.lease.token, $twist: padded }, generation: 1, leaseMs: 2000 },
          ]
      - call: extendActionProposalLease
        args:
          [
            { $from: scope },
            p1,
            { token: { $from: a.execution.lease.token, $twist: upper }, generation: 1, leaseMs: 2000 },
          ]
      - call: extendActionProposalLease
        args:
          [
            { $from: scope },
            p1,
            { token: { $from: a.execution.lease.token, $twist: lower }, generation: 1, leaseMs: 2000 },
          ]
      - call: extendActionProposalLease
        args:
          [
            { $from: scope },
            p1,
            { token: { $from: a.execution.lease.token, $twist: wildcard }, generation: 1, leaseMs: 2000 },
          ]
      - { call: extendActionProposalLease, args: [{ $from: scope }, p1, { token: "", generation: 1, leaseMs: 2000 }] }
      - { call: settleActionProposal, args: [{ $from: scope }, p1, { $from: success, $with: { token: "" } }] }
      - call: settleActionProposal
        args:
          [
            { $from: scope },
            p1,
            { token: { $from: a.execution.lease.token, $twist: shorter }, generation: 1, status: succeeded },
          ]
      - call: settleActionProposal
        args:
          [
            { $from: scope },
            p1,
            { token: { $from: a.execution.lease.token, $twist: padded }, generation: 1, status: succeeded },
          ]
      - call: settleActionProposal
        args:
          [
            { $from: scope },
            p1,
            { token: { $from: a.execution.lease.token, $twist: upper }, generation: 1, status: succeeded },
          ]

  - id: success-needs-no-result
    steps:
      - { call: createActionProposal, args: [{ $from: p1 }], expect: { status: created } }
      - { call: decideActionProposal, args: [{ $from: scope }, p1, { $from: approve }], expect: { status: applied } }
      - { call: claimActionProposal, args: [{ $from: scope }, p1, { $from: claim }], expect: { status: applied } }
      - { call: getActionProposal, args: [{ $from: scope }, p1], expect: { execution: { status: executing } }, as: a }
      - call: settleActionProposal
        args: &bare [{ $from: scope }, p1, { $from: success, $with: { token: { $from: a.execution.lease.token } } }]
        expect: { status: applied }
      - call: getActionProposal
        args: [{ $from: scope }, p1]
        expect: { execution: { status: succeeded, result: { $oneOf: [{ $absent: true }, null] } } }
      - { call: settleActionProposal, args: *bare, rule: settle.repeat }
