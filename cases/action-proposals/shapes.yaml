# yaml-language-server: $schema=../../schemas/assay/case-file.schema.json
shapeCases:
  - { id: pending, valid: true, value: { $from: stored } }
  - { id: executing, valid: true, value: { $from: executing } }
  - { id: null-tenant, valid: true, value: { $from: stored, $with: { tenantRef: null } } }
  - { id: empty-tenant, valid: true, value: { $from: stored, $with: { tenantRef: "" } } }
  - { id: with-outcome, valid: true, value: { $from: stored, $with: { outcome: { id: o1 }, outcomeDelivery: {} } } }
  - { id: longest-id, valid: true, value: { $from: stored, $with: { id: { $from: text.longest } } } }
  - { id: id-too-long, valid: false, at: id, value: { $from: stored, $with: { id: { $from: text.long } } } }
  - { id: without-tenant-ref, valid: false, at: tenantRef, value: { $from: stored, $without: [tenantRef] } }
  - { id: without-input, valid: false, at: input, value: { $from: stored, $without: [input] } }
  - { id: without-expires-at, valid: false, at: expiresAt, value: { $from: stored, $without: [expiresAt] } }
  - { id: without-execution, valid: false, at: execution, value: { $from: stored, $without: [execution] } }
  - { id: unknown-field, valid: false, at: owner, value: { $from: stored, $with: { owner: ada } } }
  - { id: unknown-decision, valid: false, at: decision, value: { $from: stored, $with: { decision: cancelled } } }
  - id: null-replacement-key
    valid: false
    at: replacementKey
    value: { $from: stored, $with: { replacementKey: null } }
  - { id: time-as-text, valid: false, at: createdAt, value: { $from: stored, $with: { createdAt: "0" } } }
  - id: audit-without-time
    valid: false
    at: decisionAudit.at
    value: { $from: executing, $without: [decisionAudit.at] }
  - id: lease-at-generation-zero
    valid: false
    at: execution.lease.generation
    value: { $from: executing, $with: { execution.lease.generation: 0 } }
  - id: longest-component-name
    definition: UiCapability
    valid: true
    value: { name: CCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCC, version: 1 }
  - id: component-name-too-long
    definition: UiCapability
    valid: false
    at: name
    value: { name: CCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCC, version: 1 }
  - id: component-name-starts-with-a-digit
    definition: UiCapability
    valid: false
    at: name
    value: { name: "3d", version: 1 }
  - id: component-version-zero
    definition: UiCapability
    valid: false
    at: version
    value: { name: Card, version: 0 }
  - { id: creation, definition: CreateActionProposal, valid: true, value: { $from: full } }
  - id: creation-with-a-decision
    definition: CreateActionProposal
    valid: false
    at: decision
    value: { $from: p1, $with: { decision: approved } }
  - id: deciding-superseded
    definition: ActionProposalDecisionCommand
    valid: false
    at: decision
    value: { $from: approve, $with: { decision: superseded } }
  - { id: success-without-result, definition: SettleActionProposal, valid: true, value: { $from: success } }
  - id: success-with-error
    definition: SettleActionProposal
    valid: false
    at: error
    value: { $from: success, $with: { error: declined } }
  - id: failure
    definition: SettleActionProposal
    valid: true
    value: { $from: success, $with: { status: failed, error: declined } }
  - id: failure-without-error
    definition: SettleActionProposal
    valid: false
    at: error
    value: { $from: success, $with: { status: failed } }
  - id: failure-with-result
    definition: SettleActionProposal
    valid: false
    at: result
    value: { $from: success, $with: { status: failed, error: declined, result: 1 } }
  - id: cursor-without-id
    definition: ListActionProposals
    valid: false
    at: after.id
    value: { after: { createdAt: 0 } }
  - { id: status-alone, definition: ActionProposalMutationResult, valid: true, value: { status: applied } }
  - id: creation-that-applied
    definition: CreateActionProposalResult
    valid: false
    at: status
    value: { status: applied }
