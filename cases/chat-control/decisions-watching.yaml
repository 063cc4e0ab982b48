# yaml-language-server: $schema=../../schemas/assay/case-file.schema.json
# Cursors and approvals. Each case breaks at most one rule of the deciding tier.
stateCases:
  # Cursors
  - id: observer-history
    request: { $from: observe, $with: { connection: phone } }
    patches: []
    phase: admission
    expected: observing
  - id: cursor-has-a-second-left
    request: { $from: observe, $with: { command.cursor: bookmark } }
    patches: [{ path: cursor.expiresAt, value: "2026-03-02T09:30:01Z" }]
    phase: admission
    expected: observing
  - id: cursor-expiry-equality
    request: { $from: observe, $with: { command.cursor: bookmark } }
    patches: [{ path: cursor.expiresAt, value: "2026-03-02T09:30:00Z" }]
    phase: admission
    expected: refused:cursor
  - id: cursor-expired
    request: { $from: observe, $with: { command.cursor: bookmark } }
    patches: [{ path: cursor.expiresAt, value: "2026-03-02T09:29:59Z" }]
    phase: admission
    expected: refused:cursor
  - id: cursor-unknown
    request: { $from: observe, $with: { command.cursor: other } }
    patches: []
    phase: admission
    expected: refused:cursor
  - id: cursor-foreign-conversation
    request: { $from: observe, $with: { command.cursor: bookmark } }
    patches: [{ path: cursor.conversation, value: other }]
    phase: admission
    expected: refused:cursor
  - id: cursor-foreign-actor
    request: { $from: observe, $with: { command.cursor: bookmark } }
    patches: [{ path: cursor.actor, value: bo }]
    phase: admission
    expected: refused:cursor
  - id: cursor-foreign-branch
    request: { $from: observe, $with: { command.cursor: bookmark } }
    patches: [{ path: cursor.branch, value: other }]
    phase: admission
    expected: refused:cursor
  - id: cursor-foreign-epoch
    request: { $from: observe, $with: { command.cursor: bookmark } }
    patches: [{ path: cursor.sourceEpoch, value: other }]
    phase: admission
    expected: refused:cursor
  - id: cursor-foreign-snapshot
    request: { $from: observe, $with: { command.cursor: bookmark } }
    patches: [{ path: cursor.snapshotDigest, value: { $from: wrongDigest } }]
    phase: admission
    expected: refused:cursor

  # Approvals
  - id: approval-deny
    request: { $from: answerApproval }
    patches: []
    phase: admission
    expected: approval-resolved
  - id: approval-already-completed
    request: { $from: answerApproval }
    patches: [{ path: decisions.0.state, value: resolved }]
    phase: admission
    expected: refused:decision-completed
  - id: approval-missing
    request: { $from: answerApproval, $with: { command.approval: other } }
    patches: []
    phase: admission
    expected: refused:approval
  - id: approval-not-pending
    request: { $from: answerApproval }
    patches: [{ path: approvals.0.state, value: resolved }]
    phase: admission
    expected: refused:approval
  - id: approval-stale-projection
    request: { $from: answerApproval }
    patches: [{ path: approvals.0.target.controllerGeneration, value: 1 }]
    phase: admission
    expected: refused:approval
  - id: approval-of-another-execution
    request: { $from: answerApproval }
    patches: [{ path: approvals.0.target.execution, value: other }]
    phase: admission
    expected: refused:approval
  - id: approval-of-another-intent
    request: { $from: answerApproval, $with: { command.intentDigest: { $from: wrongDigest } } }
    patches: []
    phase: admission
    expected: refused:approval
  - id: approval-of-another-policy
    request: { $from: answerApproval }
    patches: [{ path: approvals.0.policyRevision, value: p6 }]
    phase: admission
    expected: refused:approval
  - id: approval-deadline-uncertain
    request: { $from: answerApproval }
    patches: [{ path: approvals.0.deadline, value: "2026-03-02T09:30:00Z" }]
    phase: admission
    expected: refused:approval-uncertain
  - id: approval-has-a-second-left
    request: { $from: answerApproval }
    patches: [{ path: approvals.0.deadline, value: "2026-03-02T09:30:01Z" }]
    phase: admission
    expected: approval-resolved
  - id: unsupported-dialog-form
    request: { $from: answerApproval }
    patches: [{ path: approvals.0.dialogForm, value: input }]
    phase: admission
    expected: refused:unsupported-capability
  - id: approval-unknown-choice
    request: { $from: answerApproval, $with: { command.choice: other } }
    patches: []
    phase: admission
    expected: refused:choice
  - id: approval-disabled-choice
    request: { $from: answerApproval }
    patches: [{ path: approvals.0.choices.0.enabled, value: false }]
    phase: admission
    expected: refused:choice
  - id: approval-permission-widening
    request: { $from: answerApproval, $with: { command.choice: always } }
    patches: [{ path: approvals.0.choices.2.enabled, value: true }]
    phase: admission
    expected: refused:choice
  - id: approval-cancel-proven
    request: { $from: answerApproval, $with: { command.choice: abort } }
    patches: []
    phase: admission
    expected: approval-resolved
  - id: approval-cancel-not-proven
    request: { $from: answerApproval, $with: { command.choice: abort } }
    patches:
      [
        { path: approvals.0.choices.3.cancelSafety, value: unverified },
        { path: approvals.0.choices.3.mappingEvidence, value: null },
        { path: verifiedCancelMappings, value: [] },
      ]
    phase: admission
    expected: refused:choice
  - id: approval-cancel-mapping-not-listed
    request: { $from: answerApproval, $with: { command.choice: abort } }
    patches: [{ path: verifiedCancelMappings, value: [other] }]
    phase: admission
    expected: refused:choice
