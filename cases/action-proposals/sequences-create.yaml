# yaml-language-server: $schema=../../schemas/assay/case-file.schema.json
sequences:
  - id: creation-stores-the-payload
    steps:
      - { call: createActionProposal, args: [{ $from: full }], rule: create.created, expect: { status: created } }
      - call: getActionProposal
        args: [{ $from: scope }, p1]
        rule: get.found
        expect:
          {
            $from: full,
            $with:
              {
                decision: pending,
                decisionAudit: null,
                execution: null,
                createdAt: 1767225600000,
                updatedAt: 1767225600000,
              },
          }
      - { call: createActionProposal, args: [{ $from: p1, $with: { id: p2 } }], expect: { status: created } }
      - call: getActionProposal
        args: [{ $from: scope }, p2]
        expect:
          { preparationInput: { $absent: true }, executionContext: { $absent: true }, supersededBy: { $absent: true } }

  - id: repeat-is-unchanged-in-any-state
    steps:
      - { call: createActionProposal, args: [{ $from: p1 }], expect: { status: created } }
      - { advance: 1 }
      - call: createActionProposal
        args: [{ $from: p1, $with: { input: { lines: [1, { qty: 2, sku: x }], to: bo } } }]
        rule: create.repeat
        expect: { status: unchanged }
      - call: getActionProposal
        args: [{ $from: scope }, p1]
        expect: { createdAt: 1767225600000, updatedAt: 1767225600000 }
      - { call: decideActionProposal, args: [{ $from: scope }, p1, { $from: approve }], expect: { status: applied } }
      - { advance: 1 }
      - { call: createActionProposal, args: [{ $from: p1 }], expect: { status: unchanged } }
      - call: getActionProposal
        args: [{ $from: scope }, p1]
        expect: { decision: approved, updatedAt: 1767225600001 }

  - id: every-field-counts-in-a-repeat
    steps:
      - { call: createActionProposal, args: [{ $from: full }], expect: { status: created } }
      - { advance: 1 }
      - call: createActionProposal
        args: [{ $from: full, $with: { originRunId: r2 } }]
        expect: { status: conflict }
      - call: createActionProposal
        args: [{ $from: full, $with: { originMessageId: m2 } }]
        expect: { status: conflict }
      - call: createActionProposal
        args: [{ $from: full, $with: { originToolCallId: c2 } }]
        expect: { status: conflict }
      - call: createActionProposal
        args: [{ $from: full, $with: { toolName: Refund } }]
        expect: { status: conflict }
      - call: createActionProposal
        args: [{ $from: full, $with: { input.lines.1.qty: "2" } }]
        expect: { status: conflict }
      - call: createActionProposal
        args: [{ $from: full, $with: { input.lines: [{ sku: x, qty: 2 }, 1] } }]
        expect: { status: conflict }
      - { call: createActionProposal, args: [{ $from: full, $with: { input.cc: null } }], expect: { status: conflict } }
      - call: createActionProposal
        args: [{ $from: full, $with: { preparationInput: {} } }]
        expect: { status: conflict }
      - call: createActionProposal
        args: [{ $from: full, $with: { executionContext.persona: brief } }]
        expect: { status: conflict }
      - call: createActionProposal
        args: [{ $from: full, $with: { executionContext.pageContext.row: 8 } }]
        expect: { status: conflict }
      - call: createActionProposal
        args: [{ $from: full, $with: { executionContext.uiCapabilities.components.0.version: 3 } }]
        expect: { status: conflict }
      - call: createActionProposal
        args: [{ $from: full, $with: { confirmation.title: "Pay?" } }]
        expect: { status: conflict }
      - call: createActionProposal
        args: [{ $from: full, $with: { confirmation.verb: Pay } }]
        expect: { status: conflict }
      - { call: createActionProposal, args: [{ $from: full, $with: { approver: cy } }], expect: { status: conflict } }
      - call: createActionProposal
        args: [{ $from: full, $with: { expiresAt: null } }]
        expect: { status: conflict }
      - call: createActionProposal
        args: [{ $from: full, $with: { expiresAt: 1767225660001 } }]
        expect: { status: conflict }
      - call: createActionProposal
        args: [{ $from: full, $with: { idempotencyKey: i2 } }]
        expect: { status: conflict }
      - call: createActionProposal
        args: [{ $from: full, $with: { replacementKey: k2 } }]
        expect: { status: conflict }
      - call: createActionProposal
        args: [{ $from: full, $without: [preparationInput] }]
        rule: create.other-payload
        expect: { status: conflict }
      - call: createActionProposal
        args: [{ $from: full, $without: [executionContext] }]
        rule: create.other-payload
        expect: { status: conflict }
      - call: createActionProposal
        args: [{ $from: full, $without: [replacementKey] }]
        rule: create.other-payload
        expect: { status: conflict }
      - call: createActionProposal
        args: [{ $from: full, $without: [confirmation.detail] }]
        rule: create.other-payload
        expect: { status: conflict }
      - call: getActionProposal
        args: [{ $from: scope }, p1]
        expect: { $from: full, $with: { updatedAt: 1767225600000 } }

  - id: null-preparation-input-is-present
    steps:
      - { call: createActionProposal, args: [{ $from: p1 }], expect: { status: created } }
      - call: createActionProposal
        args: [{ $from: p1, $with: { preparationInput: null } }]
        expect: { status: conflict }
      - call: createActionProposal
        args: [{ $from: p1, $with: { preparationInput: { $from: p1.input } } }]
        rule: create.legacy-repeat
        expect: { status: { $oneOf: [conflict, unchanged] } }
      - call: createActionProposal
        args: [{ $from: p1, $with: { id: p2, preparationInput: null } }]
        expect: { status: created }
      - { call: getActionProposal, args: [{ $from: scope }, p2], expect: { preparationInput: null } }
      - { call: createActionProposal, args: [{ $from: p1, $with: { id: p2 } }], expect: { status: conflict } }

  - id: falsy-inputs-are-kept
    steps:
      - call: createActionProposal
        args: [{ $from: p1, $with: { id: a, input: null, preparationInput: null } }]
        expect: { status: created }
      - { call: getActionProposal, args: [{ $from: scope }, a], expect: { input: null, preparationInput: null } }
      - call: createActionProposal
        args: [{ $from: p1, $with: { id: b, input: 0, preparationInput: 0 } }]
        expect: { status: created }
      - { call: getActionProposal, args: [{ $from: scope }, b], expect: { input: 0, preparationInput: 0 } }
      - call: createActionProposal
        args: [{ $from: p1, $with: { id: c, input: false, preparationInput: false } }]
        expect: { status: created }
      - { call: getActionProposal, args: [{ $from: scope }, c], expect: { input: false, preparationInput: false } }
      - call: createActionProposal
        args: [{ $from: p1, $with: { id: d, input: [], preparationInput: [] } }]
        expect: { status: created }
      - { call: getActionProposal, args: [{ $from: scope }, d], expect: { input: [], preparationInput: [] } }
      - call: createActionProposal
        args: [{ $from: p1, $with: { id: d, input: {}, preparationInput: [] } }]
        expect: { status: conflict }
      - call: createActionProposal
        args: [{ $from: p1, $with: { id: b, input: false, preparationInput: 0 } }]
        expect: { status: conflict }

  - id: ids-are-global-and-other-scopes-see-nothing
    steps:
      - { call: createActionProposal, args: [{ $from: p1 }], expect: { status: created } }
      - call: createActionProposal
        args: [{ $from: p1, $with: { tenantRef: null } }]
        rule: create.other-scope
        expect: { status: conflict, proposal: { $absent: true } }
      - call: createActionProposal
        args: [{ $from: p1, $with: { actorRef: Ada } }]
        rule: create.other-scope
        expect: { status: conflict, proposal: { $absent: true } }
      - call: createActionProposal
        args: [{ $from: p1, $with: { threadId: "t1 " } }]
        rule: create.other-scope
        expect: { status: conflict, proposal: { $absent: true } }
      - call: getActionProposal
        args: [{ $from: scope, $with: { tenantRef: null } }, p1]
        rule: get.not-found
        expect: null
      - { call: listActionProposals, args: [{ $from: scope, $with: { tenantRef: null } }], expect: [] }
      - call: decideActionProposal
        args: [{ $from: scope, $with: { tenantRef: null } }, p1, { $from: approve }]
        rule: decide.not-found
        expect: { status: not_found }
      - call: getActionProposal
        args: [{ $from: scope, $with: { actorRef: Ada } }, p1]
        rule: get.not-found
        expect: null
      - { call: listActionProposals, args: [{ $from: scope, $with: { actorRef: Ada } }], expect: [] }
      - call: decideActionProposal
        args: [{ $from: scope, $with: { actorRef: Ada } }, p1, { $from: approve }]
        rule: decide.not-found
        expect: { status: not_found }
      - call: getActionProposal
        args: [{ $from: scope, $with: { threadId: "t1 " } }, p1]
        rule: get.not-found
        expect: null
      - { call: listActionProposals, args: [{ $from: scope, $with: { threadId: "t1 " } }], expect: [] }
      - call: decideActionProposal
        args: [{ $from: scope, $with: { threadId: "t1 " } }, p1, { $from: approve }]
        rule: decide.not-found
        expect: { status: not_found }
      - { call: getActionProposal, args: [{ $from: scope }, p1], expect: { decision: pending } }

  - id: null-empty-and-null-text-are-three-tenants
    steps:
      - call: createActionProposal
        args: [{ $from: p1, $with: { id: a, tenantRef: null } }]
        expect: { status: created }
      - call: createActionProposal
        args: [{ $from: p1, $with: { id: b, tenantRef: "" } }]
        expect: { status: created }
      - call: createActionProposal
        args: [{ $from: p1, $with: { id: c, tenantRef: "null" } }]
        expect: { status: created }
      - { call: listActionProposals, args: [{ $from: scope, $with: { tenantRef: null } }], expect: [{ id: a }] }
      - { call: getActionProposal, args: [{ $from: scope, $with: { tenantRef: null } }, c], expect: null }
      - call: createActionProposal
        args: [{ $from: p1, $with: { id: c, tenantRef: null } }]
        expect: { status: conflict }
      - { call: listActionProposals, args: [{ $from: scope, $with: { tenantRef: "" } }], expect: [{ id: b }] }
      - { call: getActionProposal, args: [{ $from: scope, $with: { tenantRef: "" } }, a], expect: null }
      - call: createActionProposal
        args: [{ $from: p1, $with: { id: a, tenantRef: "" } }]
        expect: { status: conflict }
      - { call: listActionProposals, args: [{ $from: scope, $with: { tenantRef: "null" } }], expect: [{ id: c }] }
      - { call: getActionProposal, args: [{ $from: scope, $with: { tenantRef: "null" } }, b], expect: null }
      - call: createActionProposal
        args: [{ $from: p1, $with: { id: b, tenantRef: "null" } }]
        expect: { status: conflict }

  - id: scope-fields-do-not-run-together
    steps:
      - call: createActionProposal
        args: [{ $from: p1, $with: { id: a, actorRef: "x:y", threadId: z } }]
        expect: { status: created }
      - { call: getActionProposal, args: [{ $from: scope, $with: { actorRef: x, threadId: "y:z" } }, a], expect: null }
      - call: createActionProposal
        args: [{ $from: p1, $with: { id: b, actorRef: "x|y", threadId: z } }]
        expect: { status: created }
      - { call: getActionProposal, args: [{ $from: scope, $with: { actorRef: x, threadId: "y|z" } }, b], expect: null }
      - call: createActionProposal
        args: [{ $from: p1, $with: { id: c, actorRef: "x/y", threadId: z } }]
        expect: { status: created }
      - { call: getActionProposal, args: [{ $from: scope, $with: { actorRef: x, threadId: "y/z" } }, c], expect: null }
      - { call: getActionProposal, args: [{ $from: scope, $with: { actorRef: "x:", threadId: yz } }, a], expect: null }

  - id: ids-are-compared-exactly
    steps:
      - { call: createActionProposal, args: [{ $from: p1 }], expect: { status: created } }
      - { call: createActionProposal, args: [{ $from: p1, $with: { id: café } }], expect: { status: created } }
      - { call: getActionProposal, args: [{ $from: scope }, P1], expect: null }
      - { call: getActionProposal, args: [{ $from: scope }, "p1 "], expect: null }
      - { call: getActionProposal, args: [{ $from: scope }, p_], expect: null }
      - { call: getActionProposal, args: [{ $from: scope }, "p%"], expect: null }
      - { call: getActionProposal, args: [{ $from: scope }, p], expect: null }
      - { call: getActionProposal, args: [{ $from: scope }, cafe], expect: null }
      - { call: getActionProposal, args: [{ $from: scope }, "cafe\u0301"], expect: null }
      - { call: createActionProposal, args: [{ $from: p1, $with: { id: P1 } }], expect: { status: created } }
      - { call: createActionProposal, args: [{ $from: p1, $with: { id: "p1 " } }], expect: { status: created } }
      - { call: getActionProposal, args: [{ $from: scope }, __proto__], expect: null }
      - { call: createActionProposal, args: [{ $from: p1, $with: { id: __proto__ } }], expect: { status: created } }
      - { call: createActionProposal, args: [{ $from: p1, $with: { id: constructor } }], expect: { status: created } }
      - call: listActionProposals
        args: [{ $from: scope }]
        expect: [{ id: P1 }, { id: __proto__ }, { id: café }, { id: constructor }, { id: p1 }, { id: "p1 " }]

  - id: names-have-at-most-255-utf16-units
    steps:
      - call: createActionProposal
        args: [{ $from: p1, $with: { id: { $from: text.long } } }]
        rule: create.too-long
      - call: createActionProposal
        args: [{ $from: p1, $with: { tenantRef: { $from: text.long } } }]
        rule: create.too-long
      - call: createActionProposal
        args: [{ $from: p1, $with: { actorRef: { $from: text.long } } }]
        rule: create.too-long
      - call: createActionProposal
        args: [{ $from: p1, $with: { threadId: { $from: text.long } } }]
        rule: create.too-long
      - call: createActionProposal
        args: [{ $from: p1, $with: { id: { $from: text.longEmoji } } }]
        rule: create.too-long
      - call: createActionProposal
        args: [{ $from: p1, $with: { tenantRef: { $from: text.longEmoji } } }]
        rule: create.too-long
      - call: createActionProposal
        args: [{ $from: p1, $with: { actorRef: { $from: text.longEmoji } } }]
        rule: create.too-long
      - call: createActionProposal
        args: [{ $from: p1, $with: { threadId: { $from: text.longEmoji } } }]
        rule: create.too-long
      - { call: listActionProposals, args: [{ $from: scope }], expect: [] }
      - call: createActionProposal
        args:
          - {
              $from: p1,
              $with:
                {
                  id: { $from: text.longest },
                  tenantRef: { $from: text.longest },
                  actorRef: { $from: text.longest },
                  threadId: { $from: text.longest },
                },
            }
        expect: { status: created }
      - call: createActionProposal
        args: [{ $from: p1, $with: { id: { $from: text.longestEmoji } } }]
        expect: { status: created }
      - { call: listActionProposals, args: [{ $from: scope }], expect: [{ id: { $from: text.longestEmoji } }] }

  - id: odd-creations-are-refused-or-kept-exactly
    steps:
      - call: createActionProposal
        args: [{ $from: p1, $with: { id: p0, approver: "" } }]
        rule: arguments.refusable
      - call: createActionProposal
        args: [{ $from: p1, $with: { id: p1, idempotencyKey: { $from: text.long } } }]
        rule: arguments.refusable
      - call: createActionProposal
        args: [{ $from: p1, $with: { id: p2, expiresAt: 1767225600000.5 } }]
        rule: arguments.refusable
      - call: createActionProposal
        args: [{ $from: p1, $with: { id: p3, expiresAt: -1 } }]
        rule: arguments.refusable
      - call: createActionProposal
        args: [{ $from: p1, $with: { id: p4, input: { note: "a\u0000b" } } }]
        rule: arguments.refusable
      - call: createActionProposal
        args: [{ $from: p1, $with: { id: p5, input: [{ "\ud800": 1 }] } }]
        rule: arguments.refusable
      - { call: createActionProposal, args: [{ $from: p1, $with: { id: p6, input: "" } }], rule: arguments.refusable }
      - call: createActionProposal
        args:
          - {
              $from: p1,
              $with:
                {
                  id: p7,
                  executionContext:
                    {
                      requestId: q1,
                      uiCapabilities: { components: [{ name: Card, version: 1 }, { name: Card, version: 2 }] },
                    },
                },
            }
        rule: arguments.refusable
      - { call: listActionProposals, args: [{ $from: scope }], rule: list.page }
      - { call: getActionProposal, args: [{ $from: scope }, "p0\u0000"], rule: arguments.refusable }
      - { call: listActionProposals, args: [{ $from: scope, $with: { threadId: "" } }], rule: arguments.refusable }
      - call: listActionProposals
        args: [{ $from: scope }, { after: { createdAt: 0.5, id: p0 } }]
        rule: arguments.refusable

  - id: long-text-is-refused-or-kept-whole
    steps:
      - call: createActionProposal
        args:
          - $from: full
            $with:
              originRunId: &long { $from: text.long }
              originMessageId: *long
              originToolCallId: *long
              toolName: *long
              approver: *long
              replacementKey: *long
              confirmation: { title: *long, verb: *long }
              executionContext: { requestId: *long, agentName: *long, persona: *long }
        rule: arguments.refusable
      - call: createActionProposal
        args: [{ $from: p1, $with: { id: p2, input: *long, preparationInput: *long, confirmation.detail: *long } }]
        expect: { status: created }
      - { call: listActionProposals, args: [{ $from: scope }], rule: list.page }
