# yaml-language-server: $schema=../../schemas/assay/case-file.schema.json
sequences:
  - id: order-is-time-then-utf16-id
    steps:
      - { call: createActionProposal, args: [{ $from: p1, $with: { id: "\uff5e" } }], expect: { status: created } }
      - { call: createActionProposal, args: [{ $from: p1, $with: { id: b } }], expect: { status: created } }
      - { call: createActionProposal, args: [{ $from: p1, $with: { id: "😀" } }], expect: { status: created } }
      - { call: createActionProposal, args: [{ $from: p1, $with: { id: B } }], expect: { status: created } }
      - { call: createActionProposal, args: [{ $from: p1, $with: { id: "9" } }], expect: { status: created } }
      - { call: createActionProposal, args: [{ $from: p1, $with: { id: "10" } }], expect: { status: created } }
      - { advance: 1 }
      - { call: createActionProposal, args: [{ $from: p1, $with: { id: "0" } }], expect: { status: created } }
      - { call: decideActionProposal, args: [{ $from: scope }, "10", { $from: approve }], expect: { status: applied } }
      - call: listActionProposals
        args: [{ $from: scope }]
        expect: [{ id: "10" }, { id: "9" }, { id: B }, { id: b }, { id: "😀" }, { id: "\uff5e" }, { id: "0" }]
      - { call: listActionProposals, args: [{ $from: scope }, { limit: 2 }], expect: [{ id: "10" }, { id: "9" }] }
      - call: listActionProposals
        args: [{ $from: scope }, { limit: 2, after: { createdAt: 1767225600000, id: B } }]
        expect: [{ id: b }, { id: "😀" }]
      - call: listActionProposals
        args: [{ $from: scope }, { after: { createdAt: 1767225600000, id: "😀" } }]
        expect: [{ id: "\uff5e" }, { id: "0" }]
      - call: listActionProposals
        args: [{ $from: scope }, { limit: 1, after: { createdAt: 1767225600000, id: a } }]
        expect: [{ id: b }]
      - call: listActionProposals
        args: [{ $from: scope }, { limit: 1, after: { createdAt: 0, id: z } }]
        expect: [{ id: "10" }]
      - call: listActionProposals
        args: [{ $from: scope }, { after: { createdAt: 1767225600001, id: "0" } }]
        expect: []

  - id: scope-and-filter-come-before-the-limit
    steps:
      - call: createActionProposal
        args: [{ $from: p1, $with: { id: a, threadId: t2 } }]
        expect: { status: created }
      - { call: createActionProposal, args: [{ $from: p1, $with: { id: b } }], expect: { status: created } }
      - { call: createActionProposal, args: [{ $from: p1, $with: { id: c } }], expect: { status: created } }
      - { call: createActionProposal, args: [{ $from: p1, $with: { id: d } }], expect: { status: created } }
      - { call: createActionProposal, args: [{ $from: p1, $with: { id: e } }], expect: { status: created } }
      - { call: decideActionProposal, args: [{ $from: scope }, c, { $from: approve }], expect: { status: applied } }
      - { call: decideActionProposal, args: [{ $from: scope }, d, { $from: reject }], expect: { status: applied } }
      - { call: listActionProposals, args: [{ $from: scope }, { limit: 1 }], expect: [{ id: b }] }
      - { call: listActionProposals, args: [{ $from: scope }, { limit: 1, decision: approved }], expect: [{ id: c }] }
      - { call: listActionProposals, args: [{ $from: scope }, { limit: 1, decision: rejected }], expect: [{ id: d }] }
      - call: listActionProposals
        args: [{ $from: scope }, { limit: 1, decision: pending, after: { createdAt: 1767225600000, id: b } }]
        expect: [{ id: e }]
      - { call: listActionProposals, args: [{ $from: scope }, { decision: expired }], expect: [] }

  - id: limit-is-an-integer-from-1-to-1000
    steps:
      - { call: createActionProposal, args: [{ $from: p1 }], expect: { status: created } }
      - { call: listActionProposals, args: [{ $from: scope }, { limit: 0 }], rule: list.bad-limit, throws: true }
      - { call: listActionProposals, args: [{ $from: scope }, { limit: -1 }], rule: list.bad-limit, throws: true }
      - { call: listActionProposals, args: [{ $from: scope }, { limit: 1.5 }], rule: list.bad-limit, throws: true }
      - { call: listActionProposals, args: [{ $from: scope }, { limit: 1001 }], rule: list.bad-limit, throws: true }
      - { call: listActionProposals, args: [{ $from: scope }, { limit: 1 }], expect: [{ id: p1 }] }
      - { call: listActionProposals, args: [{ $from: scope }, { limit: 1000 }], expect: [{ id: p1 }] }

  - id: default-limit-is-100
    steps:
      - repeat: 102
        steps:
          - call: createActionProposal
            args: [{ $from: p1, $with: { id: { $numbered: p- } } }]
            expect: { status: created }
      - { call: listActionProposals, args: [{ $from: scope }], rule: list.page, as: page }
      - { call: getActionProposal, args: [{ $from: scope }, { $from: page.99.id }], expect: { id: p-0100 } }
      - { call: listActionProposals, args: [{ $from: scope }, {}], rule: list.page }
      - { call: listActionProposals, args: [{ $from: scope }, { decision: pending }], rule: list.page }
      - { call: listActionProposals, args: [{ $from: scope }, { limit: 101 }], rule: list.page }
      - { call: listActionProposals, args: [{ $from: scope }, { limit: 1000 }], rule: list.page }
      - call: listActionProposals
        args: [{ $from: scope }, { after: { createdAt: 1767225600000, id: p-0100 } }]
        expect: [{ id: p-0101 }, { id: p-0102 }]

  - id: times-are-ordered-as-numbers
    start: 9
    steps:
      - { call: createActionProposal, args: [{ $from: p1 }], expect: { status: created } }
      - { advance: 1 }
      - { call: createActionProposal, args: [{ $from: p1, $with: { id: p0 } }], expect: { status: created } }
      - { call: listActionProposals, args: [{ $from: scope }], expect: [{ id: p1 }, { id: p0 }] }
      - call: listActionProposals
        args: [{ $from: scope }, { after: { createdAt: 9, id: p1 } }]
        expect: [{ id: p0 }]
