# yaml-language-server: $schema=../../schemas/assay/case-file.schema.json
# The refusals that operations share. Each case breaks at most one rule of the deciding tier.
stateCases:
  # Tier 1
  - id: controller-admission
    request: { $from: clientRequest }
    patches: []
    phase: admission
    expected: queued
  - id: unknown-connection
    request: { $from: clientRequest, $with: { connection: other } }
    patches: []
    phase: admission
    expected: { $oneOf: [refused:channel, refused:grant] }
  - id: disconnected
    request: { $from: clientRequest }
    patches: [&left { path: connections.1.state, value: disconnected }]
    phase: admission
    expected: refused:channel
  - id: revoked-connection
    request: { $from: clientRequest }
    patches: [{ path: connections.1.state, value: revoked }]
    phase: admission
    expected: refused:channel
  - id: unauthenticated-channel
    request: { $from: clientRequest }
    patches: [{ path: authenticatedChannels, value: [tls-b] }]
    phase: admission
    expected: refused:channel
  - id: missing-grant
    request: { $from: clientRequest }
    patches: [{ path: connections.1.grant, value: other }]
    phase: admission
    expected: refused:grant
  - id: revoked-grant
    request: { $from: clientRequest }
    patches: [{ path: grants.1.state, value: revoked }]
    phase: admission
    expected: refused:grant
  - id: expired-grant
    request: { $from: clientRequest }
    patches: [{ path: grants.1.expiresAt, value: "2026-03-02T09:29:59Z" }]
    phase: admission
    expected: refused:grant
  - id: grant-expires-now
    request: { $from: clientRequest }
    patches: [{ path: grants.1.expiresAt, value: "2026-03-02T09:30:00Z" }]
    phase: admission
    expected: refused:grant
  - id: grant-has-a-second-left
    request: { $from: clientRequest }
    patches: [{ path: grants.1.expiresAt, value: "2026-03-02T09:30:01Z" }]
    phase: admission
    expected: queued
  - id: foreign-actor
    request: { $from: clientRequest }
    patches: [{ path: grants.1.actor, value: bo }]
    phase: admission
    expected: refused:grant
  - id: revised-grant
    request: { $from: clientRequest }
    patches: [{ path: grants.1.revision, value: g4 }]
    phase: admission
    expected: refused:grant
  - id: foreign-scope
    request: { $from: clientRequest }
    patches: [{ path: grants.1.scope.host, value: other }]
    phase: admission
    expected: refused:scope
  - id: foreign-scope-seat
    request: { $from: clientRequest }
    patches: [{ path: grants.1.scope.seat, value: other }]
    phase: admission
    expected: refused:scope
  - id: foreign-scope-project
    request: { $from: clientRequest }
    patches: [{ path: grants.1.scope.project, value: other }]
    phase: admission
    expected: refused:scope
  - id: foreign-scope-workspace
    request: { $from: clientRequest }
    patches: [{ path: grants.1.scope.workspace, value: other }]
    phase: admission
    expected: refused:scope
  - id: foreign-scope-conversation
    request: { $from: clientRequest }
    patches: [{ path: grants.1.scope.conversation, value: other }]
    phase: admission
    expected: refused:scope
  - id: connection-to-another-conversation
    request: { $from: clientRequest }
    patches: [{ path: connections.1.conversation, value: other }]
    phase: admission
    expected: refused:scope
  - id: unapproved-map
    request: { $from: clientRequest }
    patches: [{ path: approvedMappings, value: [other] }]
    phase: admission
    expected: refused:mapping
  - id: takeover-no-grant
    request: { $from: takeover, $with: { connection: phone } }
    patches: [{ path: grants.1.capabilities, value: [observe, send] }]
    phase: admission
    expected: refused:capability

  # Tier 2
  - id: private-host-held
    request: { $from: clientRequest }
    patches: [{ path: connections.1.transport, value: private-host }]
    phase: admission
    expected: refused:unsupported-capability
  - id: native-capability-unverified
    request: { $from: clientRequest }
    patches: [{ path: verifiedOperations, value: [observe] }]
    phase: admission
    expected: refused:unsupported-capability
  - id: admit-stale-conversation
    request: { $from: clientRequest, $with: { target.conversation: other } }
    patches: []
    phase: admission
    expected: refused:target
  - id: admit-stale-execution
    request: { $from: clientRequest, $with: { target.execution: other } }
    patches: []
    phase: admission
    expected: refused:target
  - id: admit-stale-branch
    request: { $from: clientRequest, $with: { target.branch: other } }
    patches: []
    phase: admission
    expected: refused:target
  - id: observe-a-past-branch
    request: { $from: observe, $with: { target.branch: archive } }
    patches: []
    phase: admission
    expected: observing
  - id: observe-an-unlisted-branch
    request: { $from: observe, $with: { target.branch: other } }
    patches: []
    phase: admission
    expected: refused:target
  - id: prompt-a-past-branch
    request: { $from: clientRequest, $with: { target.branch: archive } }
    patches: []
    phase: admission
    expected: refused:target

  # Tier 3, and the order of the tiers
  - id: retry-after-reconnect
    request: { $from: clientRequest, $with: { connection: phone } }
    patches:
      [
        {
          path: requestIndex,
          value:
            {
              actor: ada,
              digest: ebab35710b622da808cc771236c0e112435345b25ada38c323e0946577c96ac8,
              state: delivery-unknown,
            },
        },
      ]
    phase: admission
    expected: existing:delivery-unknown
  - id: conflicting-retry
    request: { $from: clientRequest }
    patches: [{ path: requestIndex, value: { actor: ada, digest: { $from: wrongDigest }, state: acknowledged } }]
    phase: admission
    expected: refused:conflicting-request
  - id: same-request-of-another-actor
    request: { $from: clientRequest }
    patches:
      [
        {
          path: requestIndex,
          value:
            {
              actor: bo,
              digest: ebab35710b622da808cc771236c0e112435345b25ada38c323e0946577c96ac8,
              state: acknowledged,
            },
        },
      ]
    phase: admission
    expected: queued
  - id: same-id-of-another-actor
    request: { $from: clientRequest }
    patches: [{ path: requestIndex, value: { actor: bo, digest: { $from: wrongDigest }, state: acknowledged } }]
    phase: admission
    expected: queued
  - id: retry-during-a-stop
    request: { $from: clientRequest }
    patches:
      [
        {
          path: requestIndex,
          value:
            {
              actor: ada,
              digest: ebab35710b622da808cc771236c0e112435345b25ada38c323e0946577c96ac8,
              state: acknowledged,
            },
        },
        &closed { path: binding.admission, value: closed },
      ]
    phase: admission
    expected: existing:acknowledged
  - id: target-before-retry
    request: { $from: clientRequest }
    patches:
      [
        {
          path: requestIndex,
          value:
            {
              actor: ada,
              digest: ebab35710b622da808cc771236c0e112435345b25ada38c323e0946577c96ac8,
              state: acknowledged,
            },
        },
        { path: binding.execution, value: other },
      ]
    phase: admission
    expected: refused:target
  - id: grant-before-target
    request: { $from: clientRequest, $with: { target.branch: other } }
    patches: [{ path: grants.1.state, value: revoked }]
    phase: admission
    expected: refused:grant

  # Tier 4
  - id: admit-stale-controllerGeneration
    request: { $from: clientRequest, $with: { target.controllerGeneration: 1 } }
    patches: []
    phase: admission
    expected: refused:generation
  - id: future-generation
    request: { $from: clientRequest, $with: { target.controllerGeneration: 3 } }
    patches: []
    phase: admission
    expected: refused:generation
  - id: takeover-in-a-stale-generation
    request: { $from: takeover, $with: { connection: phone, target.controllerGeneration: 1 } }
    patches: []
    phase: admission
    expected: refused:generation
  - id: issue-in-a-stale-generation
    request: { $from: issueConfirmation, $with: { target.controllerGeneration: 1 } }
    patches: []
    phase: admission
    expected: refused:generation
  - id: draft-in-a-stale-generation
    request: { $from: createDraft, $with: { target.controllerGeneration: 1 } }
    patches: []
    phase: admission
    expected: draft-created
  - id: unwritable-audit
    request: { $from: clientRequest }
    patches: [{ path: auditWritable, value: false }]
    phase: admission
    expected: refused:audit
  - id: draft-without-audit
    request: { $from: createDraft }
    patches: [{ path: auditWritable, value: false }]
    phase: admission
    expected: refused:audit
  - id: observe-without-audit
    request: { $from: observe }
    patches: [{ path: auditWritable, value: false }]
    phase: admission
    expected: observing
  - id: list-without-audit
    request: { $from: listDrafts }
    patches: [{ path: auditWritable, value: false }]
    phase: admission
    expected: drafts-listed
  - id: observer-cannot-send
    request: { $from: clientRequest, $with: { connection: phone } }
    patches: []
    phase: admission
    expected: refused:controller
  - id: edit-queued-without-control
    request: { $from: editQueued, $with: { command.revision: 4, command.draftRevision: 3 } }
    patches: [{ path: binding.controllerConnection, value: phone }]
    phase: admission
    expected: refused:controller
  - id: cancel-queued-without-control
    request: { $from: cancelQueued, $with: { command.revision: 4 } }
    patches: [{ path: binding.controllerConnection, value: phone }]
    phase: admission
    expected: refused:controller
  - id: approval-without-control
    request: { $from: answerApproval }
    patches: [{ path: binding.controllerConnection, value: phone }]
    phase: admission
    expected: refused:controller
  - id: interrupt-without-control
    request: { $from: interrupt }
    patches: [{ path: binding.controllerConnection, value: phone }]
    phase: admission
    expected: refused:controller
  - id: force-stop-without-control
    request: { $from: forceStop }
    patches: [{ path: binding.controllerConnection, value: phone }]
    phase: admission
    expected: refused:controller
  - id: unverified-trust
    request: { $from: clientRequest }
    patches: [{ path: trustVerified, value: false }]
    phase: admission
    expected: refused:preflight
  - id: unverified-policy
    request: { $from: clientRequest }
    patches: [{ path: policyVerified, value: false }]
    phase: admission
    expected: refused:preflight
  - id: approval-without-trust
    request: { $from: answerApproval }
    patches: [{ path: trustVerified, value: false }]
    phase: admission
    expected: refused:preflight
  - id: edit-without-trust
    request: { $from: editQueued, $with: { command.revision: 4, command.draftRevision: 3 } }
    patches: [{ path: trustVerified, value: false }]
    phase: admission
    expected: refused:preflight
  - id: interrupt-without-trust
    request: { $from: interrupt }
    patches: [{ path: trustVerified, value: false }]
    phase: admission
    expected: interrupt-fenced
  - id: fenced-work
    request: { $from: clientRequest }
    patches: [*closed]
    phase: admission
    expected: refused:fenced
  - id: fenced-edit-queued
    request: { $from: editQueued, $with: { command.revision: 4, command.draftRevision: 3 } }
    patches: [*closed]
    phase: admission
    expected: refused:fenced
  - id: fenced-approval
    request: { $from: answerApproval }
    patches: [*closed]
    phase: admission
    expected: refused:fenced
  - id: fenced-takeover
    request: { $from: takeover, $with: { connection: phone } }
    patches: [*closed]
    phase: admission
    expected: refused:fenced
  - id: fenced-interrupt
    request: { $from: interrupt }
    patches: [*closed]
    phase: admission
    expected: refused:fenced
  - id: cancel-during-a-stop
    request: { $from: cancelQueued, $with: { command.revision: 4 } }
    patches: [*closed]
    phase: admission
    expected: recovered-as-draft
  - id: observer-takeover
    request: { $from: takeover, $with: { connection: phone } }
    patches: []
    phase: admission
    expected: transferred
  - id: self-takeover-refused
    request: { $from: takeover }
    patches: []
    phase: admission
    expected: refused:already-controller
  - id: interrupt-fences
    request: { $from: interrupt }
    patches: []
    phase: admission
    expected: interrupt-fenced
