# yaml-language-server: $schema=../../schemas/assay/case-file.schema.json
sequences:
  - id: supersession-is-final
    steps:
      - { call: createActionProposal, args: [{ $from: p1 }], expect: { status: created } }
      - { call: createActionProposal, args: [{ $from: p1, $with: { id: p2 } }], expect: { status: created } }
      - { call: createActionProposal, args: [{ $from: p1, $with: { id: p3 } }], expect: { status: created } }
      - { advance: 5 }
      - call: supersedeActionProposal
        args: [{ $from: scope }, p1, { $from: replace }]
        rule: supersede.applied
        expect: { status: applied }
      - { advance: 1 }
      - call: supersedeActionProposal
        args: [{ $from: scope }, p1, { $from: replace }]
        rule: supersede.repeat
        expect: { status: unchanged }
      - call: supersedeActionProposal
        args: [{ $from: scope }, p1, { $from: replace, $with: { replacementProposalId: p3 } }]
        rule: supersede.decided
        expect: { status: conflict }
      - { call: decideActionProposal, args: [{ $from: scope }, p1, { $from: approve }], expect: { status: conflict } }
      - { call: claimActionProposal, args: [{ $from: scope }, p1, { $from: claim }], expect: { status: conflict } }
      - call: getActionProposal
        args: [{ $from: scope }, p1]
        expect:
          {
            decision: superseded,
            supersededBy: p2,
            decisionAudit: { at: 1767225600005 },
            execution: null,
            updatedAt: 1767225600005,
          }
      - call: getActionProposal
        args: [{ $from: scope }, p2]
        expect: { decision: pending, updatedAt: 1767225600000 }
      - { call: decideActionProposal, args: [{ $from: scope }, p2, { $from: approve }], expect: { status: applied } }
      - call: supersedeActionProposal
        args: [{ $from: scope }, p1, { $from: replace }]
        expect: { status: unchanged }
      - call: supersedeActionProposal
        args: [{ $from: scope }, p2, { $from: replace, $with: { replacementProposalId: p3 } }]
        rule: supersede.decided
        expect: { status: conflict }
      - call: supersedeActionProposal
        args: [{ $from: scope }, p3, { $from: replace }]
        rule: supersede.spent-replacement
        expect: { status: { $oneOf: [applied, conflict] } }

  - id: replacement-shares-scope-tool-and-key
    steps:
      - { call: createActionProposal, args: [{ $from: p1 }], expect: { status: created } }
      - { call: createActionProposal, args: [{ $from: p1, $with: { id: p2 } }], expect: { status: created } }
      - call: supersedeActionProposal
        args: [{ $from: scope, $with: { tenantRef: null } }, p1, { $from: replace }]
        rule: supersede.not-found
        expect: { status: not_found }
      - call: supersedeActionProposal
        args: [{ $from: scope, $with: { actorRef: Ada } }, p1, { $from: replace }]
        rule: supersede.not-found
        expect: { status: not_found }
      - call: supersedeActionProposal
        args: [{ $from: scope, $with: { threadId: "t1 " } }, p1, { $from: replace }]
        rule: supersede.not-found
        expect: { status: not_found }
      - call: createActionProposal
        args: [{ $from: p1, $with: { id: x, tenantRef: null } }]
        expect: { status: created }
      - call: supersedeActionProposal
        args: [{ $from: scope }, p1, { $from: replace, $with: { replacementProposalId: x } }]
        rule: supersede.no-replacement
        expect: { status: { $oneOf: [not_found, conflict] } }
      - call: createActionProposal
        args: [{ $from: p1, $with: { id: y, actorRef: Ada } }]
        expect: { status: created }
      - call: supersedeActionProposal
        args: [{ $from: scope }, p1, { $from: replace, $with: { replacementProposalId: y } }]
        rule: supersede.no-replacement
        expect: { status: { $oneOf: [not_found, conflict] } }
      - call: createActionProposal
        args: [{ $from: p1, $with: { id: z, threadId: "t1 " } }]
        expect: { status: created }
      - call: supersedeActionProposal
        args: [{ $from: scope }, p1, { $from: replace, $with: { replacementProposalId: z } }]
        rule: supersede.no-replacement
        expect: { status: { $oneOf: [not_found, conflict] } }
      - call: supersedeActionProposal
        args: [{ $from: scope }, p1, { $from: replace, $with: { replacementProposalId: missing } }]
        expect: { status: { $oneOf: [not_found, conflict] } }
      - call: createActionProposal
        args: [{ $from: p1, $with: { id: a, toolName: Refund } }]
        expect: { status: created }
      - call: createActionProposal
        args: [{ $from: p1, $with: { id: b, replacementKey: K1 } }]
        expect: { status: created }
      - call: createActionProposal
        args: [{ $from: p1, $with: { id: c }, $without: [replacementKey] }]
        expect: { status: created }
      - call: createActionProposal
        args: [{ $from: p1, $with: { id: d }, $without: [replacementKey] }]
        expect: { status: created }
      - call: supersedeActionProposal
        args: [{ $from: scope }, p1, { $from: replace, $with: { replacementProposalId: p1 } }]
        rule: supersede.unrelated
        expect: { status: conflict }
      - call: supersedeActionProposal
        args: [{ $from: scope }, p1, { $from: replace, $with: { replacementProposalId: a } }]
        rule: supersede.unrelated
        expect: { status: conflict }
      - call: supersedeActionProposal
        args: [{ $from: scope }, p1, { $from: replace, $with: { replacementProposalId: b } }]
        rule: supersede.unrelated
        expect: { status: conflict }
      - call: supersedeActionProposal
        args: [{ $from: scope }, p1, { $from: replace, $with: { replacementProposalId: c } }]
        rule: supersede.unrelated
        expect: { status: conflict }
      - call: supersedeActionProposal
        args: [{ $from: scope }, c, { $from: replace, $with: { replacementProposalId: d } }]
        rule: supersede.unrelated
        expect: { status: conflict }
      - call: supersedeActionProposal
        args: [{ $from: scope }, c, { $from: replace, $with: { replacementProposalId: p1 } }]
        rule: supersede.unrelated
        expect: { status: conflict }
      - { call: listActionProposals, args: [{ $from: scope }, { decision: superseded }], expect: [] }

  - id: due-proposal-expires-instead
    steps:
      - { call: createActionProposal, args: [{ $from: timed }], expect: { status: created } }
      - { call: createActionProposal, args: [{ $from: p1, $with: { id: p2 } }], expect: { status: created } }
      - { call: createActionProposal, args: [{ $from: timed, $with: { id: p3 } }], expect: { status: created } }
      - { advance: 1000 }
      - call: getActionProposal
        args: [{ $from: scope }, p1]
        rule: get.due
        expect: { decision: { $oneOf: [pending, expired] } }
      - call: supersedeActionProposal
        args: [{ $from: scope }, p1, { $from: replace }]
        rule: supersede.too-late
        expect: { status: { $oneOf: [expired, conflict] } }
      - call: getActionProposal
        args: [{ $from: scope }, p1]
        expect: { decision: expired, supersededBy: { $absent: true } }
      - call: supersedeActionProposal
        args: [{ $from: scope }, p1, { $from: replace }]
        rule: supersede.expired
        expect: { status: { $oneOf: [expired, conflict] } }
      - call: supersedeActionProposal
        args: [{ $from: scope }, p2, { $from: replace, $with: { replacementProposalId: p3 } }]
        rule: supersede.spent-replacement
        expect: { status: { $oneOf: [applied, conflict] } }

  - id: replacing-supersedes-every-pending-rival
    steps:
      - { call: createActionProposal, args: [{ $from: p1 }], expect: { status: created } }
      - { call: createActionProposal, args: [{ $from: p1, $with: { id: p2 } }], expect: { status: created } }
      - { call: createActionProposal, args: [{ $from: timed, $with: { id: due } }], expect: { status: created } }
      - { call: createActionProposal, args: [{ $from: p1, $with: { id: approved } }], expect: { status: created } }
      - call: decideActionProposal
        args: [{ $from: scope }, approved, { $from: approve }]
        expect: { status: applied }
      - call: createActionProposal
        args: [{ $from: p1, $with: { id: tool, toolName: Refund } }]
        expect: { status: created }
      - call: createActionProposal
        args: [{ $from: p1, $with: { id: key, replacementKey: K1 } }]
        expect: { status: created }
      - call: createActionProposal
        args: [{ $from: p1, $with: { id: keyless }, $without: [replacementKey] }]
        expect: { status: created }
      - call: createActionProposal
        args: [{ $from: p1, $with: { id: x, tenantRef: null } }]
        expect: { status: created }
      - call: createActionProposal
        args: [{ $from: p1, $with: { id: y, actorRef: Ada } }]
        expect: { status: created }
      - call: createActionProposal
        args: [{ $from: p1, $with: { id: z, threadId: "t1 " } }]
        expect: { status: created }
      - { advance: 1000 }
      - call: getActionProposal
        args: [{ $from: scope }, due]
        rule: get.due
        expect: { decision: { $oneOf: [pending, expired] } }
      - call: createReplacingActionProposal
        args: [{ $from: p1, $with: { id: new } }]
        rule: create.replaced
        expect: { status: created }
      - call: getActionProposal
        args: [{ $from: scope }, p1]
        expect:
          { decision: superseded, supersededBy: new, decisionAudit: { at: 1767225601000 }, updatedAt: 1767225601000 }
      - call: getActionProposal
        args: [{ $from: scope }, p2]
        expect:
          { decision: superseded, supersededBy: new, decisionAudit: { at: 1767225601000 }, updatedAt: 1767225601000 }
      - call: getActionProposal
        args: [{ $from: scope }, due]
        expect: { decision: expired, supersededBy: { $absent: true } }
      - call: getActionProposal
        args: [{ $from: scope }, approved]
        expect: { decision: approved, updatedAt: 1767225600000 }
      - call: listActionProposals
        args: [{ $from: scope }, { decision: pending }]
        expect: [{ id: key }, { id: keyless }, { id: tool }, { id: new }]
      - call: listActionProposals
        args: [{ $from: scope, $with: { tenantRef: null } }, { decision: pending }]
        expect: [{ id: x }]
      - call: listActionProposals
        args: [{ $from: scope, $with: { actorRef: Ada } }, { decision: pending }]
        expect: [{ id: y }]
      - call: listActionProposals
        args: [{ $from: scope, $with: { threadId: "t1 " } }, { decision: pending }]
        expect: [{ id: z }]
      - call: createReplacingActionProposal
        args: [{ $from: p1, $with: { id: newer } }]
        expect: { status: created }
      - { call: getActionProposal, args: [{ $from: scope }, p1], expect: { supersededBy: new } }
      - { call: getActionProposal, args: [{ $from: scope }, new], expect: { supersededBy: newer } }

  - id: replacing-that-creates-nothing-supersedes-nothing
    steps:
      - call: createReplacingActionProposal
        args: [{ $from: p1 }]
        rule: create.created
        expect: { status: created }
      - { call: createActionProposal, args: [{ $from: p1, $with: { id: p2 } }], expect: { status: created } }
      - call: createActionProposal
        args: [{ $from: p1, $with: { id: x, threadId: t2 } }]
        expect: { status: created }
      - call: createReplacingActionProposal
        args: [{ $from: p1 }]
        rule: create.repeat
        expect: { status: unchanged }
      - call: createReplacingActionProposal
        args: [{ $from: p1, $with: { input: 1 } }]
        rule: create.other-payload
        expect: { status: conflict }
      - call: createReplacingActionProposal
        args: [{ $from: p1, $with: { id: x } }]
        rule: create.other-scope
        expect: { status: conflict }
      - call: createReplacingActionProposal
        args: [{ $from: p1, $with: { id: { $from: text.long } } }]
        rule: create.too-long
      - { call: listActionProposals, args: [{ $from: scope }, { decision: pending }], expect: [{ id: p1 }, { id: p2 }] }

  - id: replacing-without-a-key-only-creates
    steps:
      - { call: createActionProposal, args: [{ $from: p1, $without: [replacementKey] }], expect: { status: created } }
      - { call: createActionProposal, args: [{ $from: p1, $with: { id: p2 } }], expect: { status: created } }
      - call: createReplacingActionProposal
        args: [{ $from: p1, $with: { id: p3 }, $without: [replacementKey] }]
        rule: create.created
        expect: { status: created }
      - call: listActionProposals
        args: [{ $from: scope }, { decision: pending }]
        expect: [{ id: p1 }, { id: p2 }, { id: p3 }]

  - id: replacement-may-be-older-and-differ-in-all-else
    steps:
      - call: createActionProposal
        args: [{ $from: full, $with: { id: p2, approver: cy, originRunId: r2, idempotencyKey: i2, input: 2 } }]
        expect: { status: created }
      - { advance: 1 }
      - { call: createActionProposal, args: [{ $from: p1 }], expect: { status: created } }
      - { call: supersedeActionProposal, args: [{ $from: scope }, p1, { $from: replace }], expect: { status: applied } }
      - { call: getActionProposal, args: [{ $from: scope }, p1], expect: { supersededBy: p2 } }

  - id: replacing-minds-only-scope-tool-and-key
    steps:
      - call: createActionProposal
        args: [{ $from: p1, $with: { id: p0, expiresAt: 0 } }]
        expect: { status: created }
      - { call: createActionProposal, args: [{ $from: p1 }], expect: { status: created } }
      - call: createReplacingActionProposal
        args:
          [
            {
              $from: full,
              $with: { id: p2, approver: cy, originRunId: r2, idempotencyKey: i2, input: 2, expiresAt: 0 },
            },
          ]
        expect: { status: created }
      - { call: getActionProposal, args: [{ $from: scope }, p0], expect: { decision: expired } }
      - { call: getActionProposal, args: [{ $from: scope }, p1], expect: { supersededBy: p2 } }

  - id: replacement-keys-are-compared-exactly
    steps:
      - { call: createActionProposal, args: [{ $from: p1 }], expect: { status: created } }
      - call: createReplacingActionProposal
        args: [{ $from: p1, $with: { id: p2, replacementKey: "k1 " } }]
        expect: { status: created }
      - call: createReplacingActionProposal
        args: [{ $from: p1, $with: { id: p3, replacementKey: K1 } }]
        expect: { status: created }
      - call: listActionProposals
        args: [{ $from: scope }, { decision: pending }]
        expect: [{ id: p1 }, { id: p2 }, { id: p3 }]

  - id: a-replacement-reaches-past-the-first-page
    steps:
      - repeat: 101
        steps:
          - call: createActionProposal
            args: [{ $from: p1, $with: { id: { $numbered: p- } } }]
            expect: { status: created }
      - { call: createReplacingActionProposal, args: [{ $from: p1, $with: { id: q } }], expect: { status: created } }
      - { call: listActionProposals, args: [{ $from: scope }, { decision: pending }], expect: [{ id: q }] }
