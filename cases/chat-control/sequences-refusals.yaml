# A refusal changes nothing. Each call here would write if it were admitted, and a read follows.
sequences:
  - id: refused-before-launch
    steps:
      - &laptop { call: connect, args: [{ $from: client }], expect: connected }
      - call: submit
        args: [{ $from: createDraft }]
        rule: scope.unbound
        expect: { outcome: refused:scope }
      - &noDrafts { call: inspect, expect: { drafts: [] } }
      - &launch { call: launch, args: [{ $from: engine }], expect: launched }
      - &control
        call: submit
        args: [{ $from: takeover, $with: { target.controllerGeneration: 1 } }]
        expect: { outcome: transferred }
      - call: submit
        args: [{ $from: takeover, $with: { id: again } }]
        rule: already-controller
        expect: { outcome: refused:already-controller }
      - { call: inspect, expect: { binding: { controllerGeneration: 2 } } }

  - id: clients-without-authority-write-nothing
    steps:
      - *launch
      - *laptop
      - *control
      - { call: connect, args: [{ $from: client, $with: { connection: gone } }], expect: connected }
      - { call: disconnect, args: [gone], expect: disconnected }
      - call: submit
        args: [{ $from: createDraft, $with: { connection: gone } }]
        rule: channel.disconnected
        expect: { outcome: refused:channel }
      - { call: revoke, args: [gone], expect: revoked }
      - call: submit
        args: [{ $from: createDraft, $with: { connection: gone } }]
        rule: channel.revoked
        expect: { outcome: { $oneOf: [refused:channel, refused:grant] } }
      - { call: disconnect, args: [gone], expect: refused:channel }
      - { call: connect, args: [{ $from: client, $with: { connection: brief, lifetime: 1 } }], expect: connected }
      - { advance: 1 }
      - call: submit
        args: [{ $from: createDraft, $with: { connection: brief } }]
        rule: grant.expired
        expect: { outcome: refused:grant }
      - {
          call: connect,
          args: [{ $from: client, $with: { connection: elsewhere, scope.seat: other } }],
          expect: connected,
        }
      - call: submit
        args: [{ $from: createDraft, $with: { connection: elsewhere } }]
        rule: scope.grant
        expect: { outcome: refused:scope }
      - {
          call: connect,
          args: [{ $from: client, $with: { connection: stray, scope.conversation: other } }],
          expect: connected,
        }
      - call: submit
        args: [{ $from: createDraft, $with: { connection: stray } }]
        rule: scope.connection
        expect: { outcome: refused:scope }
      - {
          call: connect,
          args: [{ $from: client, $with: { connection: reader, capabilities: [observe] } }],
          expect: connected,
        }
      - call: submit
        args: [{ $from: createDraft, $with: { connection: reader } }]
        rule: capability
        expect: { outcome: refused:capability }
      - {
          call: connect,
          args: [{ $from: client, $with: { connection: remote, transport: private-host } }],
          expect: connected,
        }
      - call: submit
        args: [{ $from: createDraft, $with: { connection: remote } }]
        rule: unsupported-capability.transport
        expect: { outcome: refused:unsupported-capability }
      - { call: inspect, expect: { drafts: [], connections: [{}, { state: revoked }, {}, {}, {}, {}, {}] } }

  - id: misdirected-requests-write-nothing
    steps:
      - *launch
      - *laptop
      - *control
      - call: submit
        args: [{ $from: createDraft, $with: { target.conversation: other } }]
        rule: target.conversation
        expect: { outcome: refused:target }
      - call: submit
        args: [{ $from: createDraft, $with: { target.branch: other } }]
        rule: target.branch
        expect: { outcome: refused:target }
      - call: submit
        args: [{ $from: createDraft, $with: { target.execution: other } }]
        rule: target.execution
        expect: { outcome: refused:target }
      - call: submit
        args: [{ $from: createDraft, $with: { id: takeover } }]
        rule: conflicting-request
        expect: { outcome: refused:conflicting-request }
      - { call: configure, args: [{ auditWritable: false }], expect: configured }
      - call: submit
        args: [{ $from: createDraft }]
        rule: audit
        expect: { outcome: refused:audit }
      - { call: configure, args: [{ auditWritable: true, verifiedOperations: [observe] }], expect: configured }
      - call: submit
        args: [{ $from: createDraft }]
        rule: unsupported-capability.operation
        expect: { outcome: refused:unsupported-capability }
      - { call: configure, args: [{ verifiedOperations: [create-draft], approvedMappings: [] }], expect: configured }
      - call: submit
        args: [{ $from: createDraft }]
        rule: mapping
        expect: { outcome: refused:mapping }
      - *noDrafts

  - id: refused-prompts-queue-nothing
    steps:
      - *launch
      - *laptop
      - *control
      - &write
        call: submit
        args: [{ $from: createDraft }]
        as: written
        expect: { outcome: draft-created }
      - call: submit
        args: [{ $from: prompt, $with: { command.draft: { $from: written.id }, target.controllerGeneration: 1 } }]
        rule: generation
        expect: { outcome: refused:generation }
      - call: submit
        args: [{ $from: prompt, $with: { command.draft: { $from: written.id }, command.draftRevision: 2 } }]
        rule: draft.revision
        expect: { outcome: refused:draft }
      - { call: configure, args: [{ trustVerified: false }], expect: configured }
      - call: submit
        args: [{ $from: prompt, $with: { command.draft: { $from: written.id } } }]
        rule: preflight.trust
        expect: { outcome: refused:preflight }
      - { call: configure, args: [{ trustVerified: true, policyVerified: false }], expect: configured }
      - call: submit
        args: [{ $from: prompt, $with: { command.draft: { $from: written.id } } }]
        rule: preflight.policy
        expect: { outcome: refused:preflight }
      - { call: configure, args: [{ policyVerified: true }], expect: configured }
      - call: submit
        args: [{ $from: updateDraft, $with: { command.draft: { $from: written.id }, command.text: /reset } }]
        expect: { outcome: draft-updated }
      - call: submit
        args: [{ $from: prompt, $with: { command.draft: { $from: written.id }, command.draftRevision: 2 } }]
        rule: text-policy
        expect: { outcome: refused:text-policy }
      - call: submit
        args: [{ $from: discardDraft, $with: { command.draft: { $from: written.id }, command.revision: 2 } }]
        expect: { outcome: draft-discarded }
      - call: submit
        args: [{ $from: updateDraft, $with: { id: late, command.draft: { $from: written.id }, command.revision: 3 } }]
        rule: draft.state
        expect: { outcome: refused:draft }
      - { call: inspect, expect: { queue: [], drafts: [{ revision: 3, text: /reset, state: discarded }] } }

  - id: refused-upload-commands-move-nothing
    steps:
      - *launch
      - *laptop
      - *control
      - *write
      - call: submit
        args: [{ $from: beginUpload }]
        as: file
        expect: { outcome: upload-receiving }
      - call: submit
        args: [{ $from: updateDraft, $with: { command.draft: { $from: written.id }, command.attachments: [none] } }]
        rule: upload.attachment-not-own
        expect: { outcome: refused:upload }
      - call: submit
        args:
          [
            {
              $from: updateDraft,
              $with: { command.draft: { $from: written.id }, command.attachments: [{ $from: file.id }] },
            },
          ]
        rule: upload.attachment-state
        expect: { outcome: refused:upload }
      - call: submit
        args: [{ $from: appendUpload, $with: { command.upload: { $from: file.id }, command.revision: 2 } }]
        rule: upload.revision
        expect: { outcome: refused:upload }
      - call: submit
        args: [{ $from: appendUpload, $with: { command.upload: { $from: file.id }, command.dataBase64: aGkhISEh } }]
        rule: upload.overflow
        expect: { outcome: refused:upload }
      - call: submit
        args: [{ $from: completeUpload, $with: { command.upload: { $from: file.id }, command.revision: 1 } }]
        rule: upload.size
        expect: { outcome: refused:upload }
      - {
          call: inspect,
          expect:
            {
              drafts: [{ revision: 1, attachments: [] }],
              uploads: [{ revision: 1, receivedBytes: 0, state: receiving }],
            },
        }
      - call: submit
        args: [{ $from: discardUpload, $with: { command.upload: { $from: file.id }, command.revision: 1 } }]
        expect: { outcome: upload-discarded }
      - call: submit
        args: [{ $from: appendUpload, $with: { command.upload: { $from: file.id }, command.revision: 2 } }]
        rule: upload.state
        expect: { outcome: refused:upload }
      - call: submit
        args: [{ $from: discardUpload, $with: { id: twice, command.upload: { $from: file.id }, command.revision: 2 } }]
        rule: upload.discarded
        expect: { outcome: refused:upload }
      - { call: inspect, expect: { uploads: [{ revision: 2, receivedBytes: 0, state: discarded }] } }

  - id: refused-answers-resolve-nothing
    steps:
      - *launch
      - *laptop
      - *control
      - { call: raiseApproval, args: [{ $from: question }], expect: raised }
      - call: submit
        args: [{ $from: answerApproval, $with: { command.choice: always } }]
        rule: choice.permission-change
        expect: { outcome: refused:choice }
      - {
          call: raiseApproval,
          args: [{ $from: question, $with: { approval: form, decision: form, dialogForm: input } }],
          expect: raised,
        }
      - call: submit
        args: [{ $from: answerApproval, $with: { command.approval: form } }]
        rule: unsupported-capability.dialog
        expect: { outcome: refused:unsupported-capability }
      - { call: inspect, expect: { decisions: [{ state: pending }, { state: pending }] } }

  - id: refused-confirmations-stop-nothing
    steps:
      - *launch
      - *laptop
      - *control
      - { call: connect, args: [{ $from: client, $with: { connection: phone } }], expect: connected }
      - call: submit
        args: [{ $from: issueConfirmation, $with: { command.operationToConfirm: recover } }]
        as: issued
        expect: { outcome: confirmation-issued }
      - call: submit
        args: [{ $from: answerConfirmation, $with: { connection: phone, command.confirmation: { $from: issued.id } } }]
        rule: confirmation.other-client
        expect: { outcome: refused:confirmation }
      - { call: inspect, expect: { confirmations: [{ state: pending }] } }
      - &confirm
        call: submit
        args: [{ $from: answerConfirmation, $with: { command.confirmation: { $from: issued.id } } }]
        expect: { outcome: confirmation-confirmed }
      - call: submit
        args: [{ $from: forceStop, $with: { command.confirmation: { $from: issued.id } } }]
        rule: confirmation.operation
        expect: { outcome: refused:confirmation }
      - call: submit
        args: [{ $from: issueConfirmation, $with: { id: second } }]
        as: issued
        expect: { outcome: confirmation-issued }
      - call: submit
        args: [{ $from: takeover, $with: { id: to-phone, connection: phone } }]
        expect: { outcome: transferred }
      - call: submit
        args:
          [
            {
              $from: answerConfirmation,
              $with: { id: late, target.controllerGeneration: 3, command.confirmation: { $from: issued.id } },
            },
          ]
        rule: confirmation.target
        expect: { outcome: refused:confirmation }
      - call: submit
        args: [{ $from: issueConfirmation, $with: { id: third, target.controllerGeneration: 3 } }]
        as: issued
        expect: { outcome: confirmation-issued }
      - { advance: 60000 }
      - call: submit
        args:
          [
            {
              $from: answerConfirmation,
              $with: { id: late, target.controllerGeneration: 3, command.confirmation: { $from: issued.id } },
            },
          ]
        rule: confirmation.expired
        expect: { outcome: refused:confirmation }
      - {
          call: inspect,
          expect: { stops: [], confirmations: [{ state: confirmed }, { state: pending }, { state: pending }] },
        }

  - id: refused-proofs-end-no-stop
    steps:
      - *launch
      - *laptop
      - *control
      - call: submit
        args: [{ $from: interrupt }]
        as: begun
        expect: { outcome: interrupt-fenced }
      - { call: raiseApproval, args: [{ $from: question }], expect: refused:fenced }
      - { call: reconcile, args: [other], expect: refused:stop }
      - { call: inspect, expect: { approvals: [], stops: [{ state: fenced }] } }
      - { call: attest, args: [{ $from: turnOver, $with: { stop: other } }], expect: refused:stop }
      - {
          call: attest,
          args: [{ $from: turnOver, $with: { stop: { $from: begun.id }, authority: stranger } }],
          expect: refused:authority,
        }
      - { call: reconcile, args: [{ $from: begun.id }], expect: uncertain }

  - id: stopped-engine-adds-no-message
    steps:
      - *launch
      - *laptop
      - *control
      - call: submit
        args: [{ $from: issueConfirmation }]
        as: issued
        expect: { outcome: confirmation-issued }
      - *confirm
      - call: submit
        args: [{ $from: forceStop, $with: { command.confirmation: { $from: issued.id } } }]
        as: begun
        expect: { outcome: force-stop-fenced }
      - { call: attest, args: [{ $from: noEffects, $with: { stop: { $from: begun.id } } }], expect: attested }
      - { call: attest, args: [{ $from: cohortGone, $with: { stop: { $from: begun.id } } }], expect: attested }
      - { call: reconcile, args: [{ $from: begun.id }], expect: stopped }
      - { call: emit, args: [{ type: message-end, message: m1, role: assistant, text: gone }], expect: refused:engine }
      - call: submit
        args: [{ $from: observe }]
        expect: { outcome: observing, messages: [] }

  - id: recovery-without-a-stop-leaves-no-receipt
    steps:
      - *launch
      - *laptop
      - *control
      - call: submit
        args: [{ $from: issueConfirmation, $with: { command.operationToConfirm: recover } }]
        as: issued
        expect: { outcome: confirmation-issued }
      - *confirm
      - &recoverUnstopped
        call: submit
        args: [{ $from: recover, $with: { command.confirmation: { $from: issued.id } } }]
        rule: stop-proof.binding
        expect: { outcome: refused:stop-proof }
      - *recoverUnstopped
