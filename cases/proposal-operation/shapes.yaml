# yaml-language-server: $schema=../../schemas/assay/case-file.schema.json
shapeCases:
  - { id: required-only, valid: true, value: { $from: record } }
  - id: optional-nulls
    valid: true
    value: { $from: record, $with: { reconciliation: null, code: null, correctiveAction: null } }
  - { id: uncertain-absent-and-stale, valid: true, value: { $from: reconciled } }
  - id: placeholder-example
    description: The example on the source's page has placeholders for ids and 0 for times.
    valid: false
    at: operationId
    value:
      operationId: string
      reference: { pluginId: string, nodeId: string, proposalId: string, proposalDigest: string }
      phase: accepted
      updatedAt: 0
      reconciliation: { state: pending, observedAt: 0, stale: true, code: string }
      code: string
      correctiveAction: string

  - { id: without-id, valid: false, at: operationId, value: { $from: record, $without: [operationId] } }
  - { id: without-reference, valid: false, at: reference, value: { $from: record, $without: [reference] } }
  - id: without-digest
    valid: false
    at: reference.proposalDigest
    value: { $from: record, $without: [reference.proposalDigest] }
  - { id: without-phase, valid: false, at: phase, value: { $from: record, $without: [phase] } }
  - { id: without-time, valid: false, at: updatedAt, value: { $from: record, $without: [updatedAt] } }
  - { id: undeclared-field, valid: false, at: attempts, value: { $from: record, $with: { attempts: 1 } } }
  - id: undeclared-null-in-reference
    valid: false
    at: reference.path
    value: { $from: record, $with: { reference.path: null } }

  - id: short-id
    valid: false
    at: operationId
    value: { $from: record, $with: { operationId: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa } }
  - id: long-id
    valid: false
    at: operationId
    value: { $from: record, $with: { operationId: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa } }
  - id: upper-case-id
    valid: false
    at: operationId
    value: { $from: record, $with: { operationId: AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA } }
  - { id: shortest-plugin, valid: true, value: { $from: record, $with: { reference.pluginId: managed.0 } } }
  - id: unnamed-plugin
    valid: false
    at: reference.pluginId
    value: { $from: record, $with: { reference.pluginId: managed. } }
  - id: unmanaged-plugin
    valid: false
    at: reference.pluginId
    value: { $from: record, $with: { reference.pluginId: managed-gpu } }
  - id: plugin-starts-with-dash
    valid: false
    at: reference.pluginId
    value: { $from: record, $with: { reference.pluginId: managed.-gpu } }
  - id: longest-plugin
    valid: true
    value:
      $from: record
      $with:
        reference.pluginId: managed.ppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp
  - id: plugin-too-long
    valid: false
    at: reference.pluginId
    value:
      $from: record
      $with:
        reference.pluginId: managed.pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp
  - { id: node-with-punctuation, valid: true, value: { $from: record, $with: { reference.nodeId: "Az09._:@-" } } }
  - { id: empty-node, valid: false, at: reference.nodeId, value: { $from: record, $with: { reference.nodeId: "" } } }
  - id: longest-node
    valid: true
    value:
      $from: record
      $with:
        reference.nodeId: nnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnn
  - id: node-too-long
    valid: false
    at: reference.nodeId
    value:
      $from: record
      $with:
        reference.nodeId: nnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnn
  - id: proposal-is-a-path
    valid: false
    at: reference.proposalId
    value: { $from: record, $with: { reference.proposalId: a/rent } }
  - id: empty-proposal
    valid: false
    at: reference.proposalId
    value: { $from: record, $with: { reference.proposalId: "" } }
  - id: short-digest
    valid: false
    at: reference.proposalDigest
    value:
      $from: record
      $with: { reference.proposalDigest: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa }
  - id: long-digest
    valid: false
    at: reference.proposalDigest
    value:
      $from: record
      $with: { reference.proposalDigest: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa }
  - id: digest-is-not-hex
    valid: false
    at: reference.proposalDigest
    value:
      $from: record
      $with: { reference.proposalDigest: gggggggggggggggggggggggggggggggggggggggggggggggggggggggggggggggg }

  - { id: phase-approving, valid: true, value: { $from: record, $with: { phase: approving } } }
  - { id: phase-approved, valid: true, value: { $from: record, $with: { phase: approved } } }
  - { id: phase-dispatching, valid: true, value: { $from: record, $with: { phase: dispatching } } }
  - { id: phase-acknowledged, valid: true, value: { $from: record, $with: { phase: acknowledged } } }
  - { id: phase-succeeded, valid: true, value: { $from: record, $with: { phase: succeeded } } }
  - { id: phase-refused, valid: true, value: { $from: record, $with: { phase: refused } } }
  - { id: phase-approval-interrupted, valid: true, value: { $from: record, $with: { phase: approval_interrupted } } }
  - { id: unknown-phase, valid: false, at: phase, value: { $from: record, $with: { phase: failed } } }
  - { id: earliest-time, valid: true, value: { $from: record, $with: { updatedAt: 1 } } }
  - { id: time-zero, valid: false, at: updatedAt, value: { $from: record, $with: { updatedAt: 0 } } }
  - { id: fractional-time, valid: false, at: updatedAt, value: { $from: record, $with: { updatedAt: 1.5 } } }

  - { id: state-pending, valid: true, value: { $from: reconciled, $with: { reconciliation.state: pending } } }
  - { id: state-active, valid: true, value: { $from: reconciled, $with: { reconciliation.state: active } } }
  - { id: state-releasing, valid: true, value: { $from: reconciled, $with: { reconciliation.state: releasing } } }
  - { id: state-attention, valid: true, value: { $from: reconciled, $with: { reconciliation.state: attention } } }
  - { id: state-unknown, valid: true, value: { $from: reconciled, $with: { reconciliation.state: unknown } } }
  - id: unlisted-state
    valid: false
    at: reconciliation.state
    value: { $from: reconciled, $with: { reconciliation.state: gone } }
  - { id: never-observed, valid: true, value: { $from: reconciled, $with: { reconciliation.observedAt: null } } }
  - { id: observation-left-out, valid: true, value: { $from: reconciled, $without: [reconciliation.observedAt] } }
  - { id: earliest-observation, valid: true, value: { $from: reconciled, $with: { reconciliation.observedAt: 1 } } }
  - id: observed-at-zero
    valid: false
    at: reconciliation.observedAt
    value: { $from: reconciled, $with: { reconciliation.observedAt: 0 } }
  - id: latest-observation
    valid: true
    value: { $from: reconciled, $with: { reconciliation.observedAt: 253402300799 } }
  - id: observed-after-year-9999
    valid: false
    at: reconciliation.observedAt
    value: { $from: reconciled, $with: { reconciliation.observedAt: 253402300800 } }
  - id: without-stale
    valid: false
    at: reconciliation.stale
    value: { $from: reconciled, $without: [reconciliation.stale] }
  - id: reconciliation-code-with-space
    valid: false
    at: reconciliation.code
    value: { $from: reconciled, $with: { reconciliation.code: no access } }

  - id: longest-code
    valid: true
    value:
      $from: record
      $with:
        code: cccccccccccccccccccccccccccccccccccccccccccccccccccccccccccccccccccccccccccccccccccccccccccccccccccccccccccccccccccccccccccccccc
  - id: code-too-long
    valid: false
    at: code
    value:
      $from: record
      $with:
        code: ccccccccccccccccccccccccccccccccccccccccccccccccccccccccccccccccccccccccccccccccccccccccccccccccccccccccccccccccccccccccccccccccc
  - { id: code-starts-with-digit, valid: false, at: code, value: { $from: record, $with: { code: 4xx } } }
  - { id: empty-code, valid: false, at: code, value: { $from: record, $with: { code: "" } } }
  - { id: empty-advice, valid: true, value: { $from: record, $with: { correctiveAction: "" } } }
  - id: longest-advice
    valid: true
    value:
      $from: record
      $with:
        correctiveAction: xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx
  - id: advice-too-long
    valid: false
    at: correctiveAction
    value:
      $from: record
      $with:
        correctiveAction: xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx
