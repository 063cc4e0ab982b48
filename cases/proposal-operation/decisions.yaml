# yaml-language-server: $schema=../../schemas/assay/case-file.schema.json
stateCases:
  - id: empty-ledger
    patches: [{ path: intents, value: [] }, { path: terms, value: [] }]
    request: { $from: approval }
    expected: accept
  - id: after-a-failed-check
    request: { $from: approval }
    expected: accept
  - id: repeat
    request: { $from: approval, $with: { operationId: { $from: one } } }
    expected: repeat
  - id: repeat-after-the-send
    patches: [{ path: intents.0.operation.phase, value: uncertain }, { path: intents.0.dispatched, value: true }]
    request: { $from: approval, $with: { operationId: { $from: one } } }
    expected: repeat
  - id: repeat-under-new-terms
    patches: [{ path: terms.0.reviewRevision, value: r2 }]
    request: { $from: approval, $with: { operationId: { $from: one } } }
    expected: repeat
  - id: same-id-other-proposal
    request: { $from: approval, $with: { operationId: { $from: one }, reference: { $from: disk } } }
    expected: conflict
  - id: same-id-other-digest
    patches: [{ path: terms, value: [] }]
    request: { $from: approval, $with: { operationId: { $from: one }, reference: { $from: revised } } }
    expected: conflict
  - id: same-id-other-review
    patches: [{ path: terms, value: [] }]
    request: { $from: approval, $with: { operationId: { $from: one }, reviewRevision: r2 } }
    expected: conflict
  - id: stale-digest
    patches: [{ path: terms.0.reference, value: { $from: revised } }]
    request: { $from: approval }
    expected: conflict
  - id: stale-review
    patches: [{ path: terms.0.reviewRevision, value: r2 }]
    request: { $from: approval }
    expected: conflict
  - id: terms-of-another-proposal
    patches: [{ path: terms.0.reference, value: { $from: disk } }]
    request: { $from: approval, $with: { reviewRevision: r2 } }
    expected: accept
  - id: authority-is-checked-later
    patches: [{ path: terms.0.authorized, value: false }]
    request: { $from: approval }
    expected: accept
  - id: being-dispatched
    patches: [{ path: intents.0.operation.phase, value: dispatching }, { path: intents.0.dispatched, value: true }]
    request: { $from: approval }
    expected: conflict
  - id: refused-by-the-provider
    patches: [{ path: intents.0.dispatched, value: true }]
    request: { $from: approval }
    expected: conflict
  - id: dispatched-under-another-digest
    patches: [{ path: intents.0.dispatched, value: true }, { path: terms, value: [] }]
    request: { $from: approval, $with: { reference: { $from: revised } } }
    expected: conflict
  - id: dispatched-by-another-plugin
    patches: [{ path: intents.0.dispatched, value: true }]
    request: { $from: approval, $with: { reference.pluginId: managed.disk } }
    expected: accept
  - id: dispatched-on-another-node
    patches: [{ path: intents.0.dispatched, value: true }]
    request: { $from: approval, $with: { reference.nodeId: Rack } }
    expected: accept
  - id: dispatched-under-another-name
    patches: [{ path: intents.0.dispatched, value: true }]
    request: { $from: approval, $with: { reference.proposalId: a:Rent } }
    expected: accept
  - id: parts-divide-elsewhere
    patches: [{ path: intents.0.dispatched, value: true }]
    request: { $from: approval, $with: { reference.nodeId: rack:a, reference.proposalId: rent } }
    expected: accept
  - id: rival-in-progress
    patches: [{ path: intents.0.operation.phase, value: approved }]
    request: { $from: approval }
    expected: { $oneOf: [accept, conflict] }
  - id: other-proposal-in-progress
    patches: [{ path: intents.0.operation.phase, value: approved }]
    request: { $from: approval, $with: { reference: { $from: disk } } }
    expected: accept
