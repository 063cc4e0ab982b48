# yaml-language-server: $schema=../../schemas/assay/case-file.schema.json
# What the named sequences leave out: the other commands and actions, and both sides of each limit.
sequences:
  - id: nothing-before-launch
    steps:
      - &laptop { call: connect, args: [{ $from: client }], expect: connected }
      - { call: submit, args: [{ $from: observe }], expect: { outcome: refused:scope } }
      - { call: emit, args: [{ type: message-end, message: m1, role: user, text: hi }], expect: refused:engine }
      - { call: raiseApproval, args: [{ $from: question }], expect: refused:fenced }
      - { call: dispatch, args: [none], expect: { outcome: refused:queue-race } }
      - { call: inspect, expect: { binding: null } }
      - &launch { call: launch, args: [{ $from: engine }], expect: launched }
      - { call: inspect, expect: { binding: { controllerConnection: null, controllerGeneration: 1 } } }

  - id: connections-come-and-go
    steps:
      - *launch
      - *laptop
      - &control {
          call: submit,
          args: [{ $from: takeover, $with: { target.controllerGeneration: 1 } }],
          expect: { outcome: transferred },
        }
      - &phone { call: connect, args: [{ $from: client, $with: { connection: phone } }], expect: connected }
      - { call: connect, args: [{ $from: client }], expect: refused:channel }
      - { call: disconnect, args: [phone], expect: disconnected }
      - { call: disconnect, args: [phone], expect: refused:channel }
      - { call: submit, args: [{ $from: observe, $with: { connection: phone } }], expect: { outcome: refused:channel } }
      - { call: reconnect, args: [phone], expect: reconnected }
      - { call: revoke, args: [phone], expect: revoked }
      - { call: revoke, args: [phone], expect: refused:channel }
      - { call: reconnect, args: [phone], expect: refused:channel }
      - { call: reconnect, args: [nobody], expect: refused:channel }
      - {
          call: inspect,
          expect:
            {
              binding: { admission: open, controllerConnection: laptop },
              stops: [],
              connections: [{ mode: controller, generation: 1 }, { mode: observer, state: revoked, generation: 2 }],
            },
        }

  - id: grant-ends-at-its-deadline
    steps:
      - *launch
      - *laptop
      - *control
      - &write { call: submit, args: [{ $from: createDraft }], as: written, expect: { outcome: draft-created } }
      - &send {
          call: submit,
          args: [{ $from: prompt, $with: { command.draft: { $from: written.id } } }],
          as: queued,
          expect: { outcome: queued },
        }
      - { advance: 86399999 }
      - { call: submit, args: [{ $from: observe }], expect: { outcome: observing } }
      - { advance: 1 }
      - { call: submit, args: [{ $from: observe }], expect: { outcome: refused:grant } }
      - { call: dispatch, args: [{ $from: queued.id }], expect: { outcome: refused:grant } }

  - id: confirmation-lasts-a-minute
    steps:
      - *launch
      - *laptop
      - *control
      - &issue {
          call: submit,
          args: [{ $from: issueConfirmation }],
          as: issued,
          expect: { outcome: confirmation-issued },
        }
      - { advance: 59999 }
      - &confirm {
          call: submit,
          args: [{ $from: answerConfirmation, $with: { command.confirmation: { $from: issued.id } } }],
          expect: { outcome: confirmation-confirmed },
        }
      - { advance: 1 }
      - {
          call: submit,
          args: [{ $from: forceStop, $with: { command.confirmation: { $from: issued.id } } }],
          expect: { outcome: refused:confirmation },
        }

  - id: declined-confirmation
    steps:
      - *launch
      - *laptop
      - *control
      - *issue
      - {
          call: submit,
          args:
            [
              {
                $from: answerConfirmation,
                $with: { id: decline, command.confirmation: { $from: issued.id }, command.answer: decline },
              },
            ],
          expect: { outcome: confirmation-declined },
        }
      - {
          call: submit,
          args: [{ $from: answerConfirmation, $with: { command.confirmation: { $from: issued.id } } }],
          expect: { outcome: refused:confirmation },
        }
      - {
          call: submit,
          args: [{ $from: forceStop, $with: { command.confirmation: { $from: issued.id } } }],
          expect: { outcome: refused:confirmation },
        }
      - { call: inspect, expect: { confirmations: [{ state: declined }] } }

  - id: approval-deadline
    steps:
      - *launch
      - *laptop
      - *control
      - { call: raiseApproval, args: [{ $from: question, $with: { timeout: 500 } }], expect: raised }
      - {
          call: raiseApproval,
          args: [{ $from: question, $with: { approval: later, decision: other, timeout: 501 } }],
          expect: raised,
        }
      - { advance: 500 }
      - { call: submit, args: [{ $from: answerApproval }], expect: { outcome: refused:approval-uncertain } }
      - {
          call: submit,
          args: [{ $from: answerApproval, $with: { command.approval: later } }],
          expect: { outcome: approval-resolved },
        }
      - { call: inspect, expect: { approvals: [{ state: pending, chosen: null }, { state: resolved, chosen: "no" }] } }

  - id: decisions-end-with-the-turn
    steps:
      - *launch
      - *laptop
      - *control
      - &raised { call: raiseApproval, args: [{ $from: question }], expect: raised }
      - { call: raiseApproval, args: [{ $from: question }], expect: refused:approval }
      - &interrupt { call: submit, args: [{ $from: interrupt }], as: begun, expect: { outcome: interrupt-fenced } }
      - { call: reconcile, args: [{ $from: begun.id }], expect: uncertain }
      - { call: inspect, expect: { decisions: [{ state: pending }] } }
      - &turnOver { call: attest, args: [{ $from: turnOver, $with: { stop: { $from: begun.id } } }], expect: attested }
      - { call: reconcile, args: [{ $from: begun.id }], expect: reconciled }
      - { call: submit, args: [{ $from: answerApproval }], expect: { outcome: refused:decision-completed } }
      - {
          call: raiseApproval,
          args: [{ $from: question, $with: { approval: again } }],
          expect: refused:decision-completed,
        }
      - { call: resolveNatively, args: [question, log-line], expect: refused:decision-completed }
      - { call: inspect, expect: { decisions: [{ state: cancelled }] } }

  - id: cancel-needs-a-verified-mapping
    steps:
      - *launch
      - *laptop
      - *control
      - *raised
      - {
          call: submit,
          args: [{ $from: answerApproval, $with: { command.choice: abort } }],
          expect: { outcome: refused:choice },
        }
      - { call: configure, args: [{ verifiedCancelMappings: [abort] }], expect: configured }
      - {
          call: submit,
          args: [{ $from: answerApproval, $with: { command.choice: abort } }],
          expect: { outcome: approval-resolved, nativeChoice: abort },
        }

  - id: edit-returns-the-replaced-text
    steps:
      - *launch
      - *laptop
      - *control
      - *write
      - *send
      - &rewrite {
          call: submit,
          args: [{ $from: createDraft, $with: { id: again, command.text: more } }],
          as: rewritten,
          expect: { outcome: draft-created },
        }
      - {
          call: submit,
          args:
            [
              {
                $from: editQueued,
                $with: { command.item: { $from: queued.id }, command.draft: { $from: rewritten.id } },
              },
            ],
          expect: { outcome: queue-edited },
        }
      - {
          call: submit,
          args: [{ $from: cancelQueued, $with: { command.item: { $from: queued.id } } }],
          expect: { outcome: refused:queue-race },
        }
      - {
          call: inspect,
          expect:
            {
              queue: [{ revision: 2, draft: { $from: rewritten.id }, failureReason: null }],
              drafts: [{ state: submitted }, { state: submitted }, { text: first, state: unsent }],
            },
        }
      - { call: dispatch, args: [{ $from: queued.id }], expect: { outcome: dispatched, text: more } }

  - id: edit-replaces-a-corrupt-payload
    steps:
      - *launch
      - *laptop
      - *control
      - *write
      - *send
      - *rewrite
      - &corrupt { call: corrupt, args: [{ $from: queued.id }], expect: corrupted }
      - {
          call: submit,
          args:
            [
              {
                $from: editQueued,
                $with: { command.item: { $from: queued.id }, command.draft: { $from: rewritten.id } },
              },
            ],
          expect: { outcome: queue-edited },
        }
      - {
          call: inspect,
          expect:
            {
              queue: [{ state: queued, failureReason: payload }],
              drafts: [{ state: submitted }, { state: submitted }],
            },
        }
      - { call: dispatch, args: [{ $from: queued.id }], expect: { outcome: dispatched, text: more } }

  - id: unknown-delivery-is-never-resent
    steps:
      - *launch
      - *laptop
      - *control
      - *write
      - *send
      - { call: recordDelivery, args: [{ $from: queued.id }, acknowledged], expect: refused:queue-race }
      - { call: dispatch, args: [{ $from: queued.id }], expect: { outcome: dispatched } }
      - { call: dispatch, args: [{ $from: queued.id }], expect: { outcome: refused:queue-race } }
      - { call: corrupt, args: [{ $from: queued.id }], expect: refused:queue-race }
      - { call: recordDelivery, args: [{ $from: queued.id }, delivery-unknown], expect: recorded }
      - { call: dispatch, args: [{ $from: queued.id }], expect: { outcome: refused:queue-race } }
      - *interrupt
      - {
          call: submit,
          args: [{ $from: prompt, $with: { command.draft: { $from: written.id } } }],
          expect: { outcome: existing:delivery-unknown },
        }
      - { call: inspect, expect: { queue: [{ state: delivery-unknown }], drafts: [{ state: submitted }] } }

  - id: request-ids-are-per-actor
    steps:
      - *launch
      - *laptop
      - *control
      - &tablet {
          call: connect,
          args: [{ $from: client, $with: { connection: tablet, actor: bo } }],
          expect: connected,
        }
      - *write
      - { call: submit, args: [{ $from: createDraft }], expect: { outcome: existing:completed } }
      - {
          call: submit,
          args: [{ $from: createDraft, $with: { command.text: other } }],
          expect: { outcome: refused:conflicting-request },
        }
      - { call: readReceipt, args: [ada, create-draft], expect: { state: completed, revision: 1 } }
      - { call: readReceipt, args: [bo, create-draft], expect: null }
      - {
          call: submit,
          args: [{ $from: createDraft, $with: { connection: tablet } }],
          expect: { outcome: draft-created },
        }
      - { call: submit, args: [{ $from: observe }], expect: { outcome: observing } }
      - { call: readReceipt, args: [ada, observe], expect: null }

  - id: attachment-is-held-while-queued
    steps:
      - *launch
      - *laptop
      - *control
      - *write
      - &begin { call: submit, args: [{ $from: beginUpload }], as: file, expect: { outcome: upload-receiving } }
      - &append {
          call: submit,
          args: [{ $from: appendUpload, $with: { command.upload: { $from: file.id } } }],
          expect: { outcome: upload-receiving },
        }
      - &complete {
          call: submit,
          args: [{ $from: completeUpload, $with: { command.upload: { $from: file.id } } }],
          expect: { outcome: upload-staged },
        }
      - {
          call: submit,
          args:
            [
              {
                $from: updateDraft,
                $with: { command.draft: { $from: written.id }, command.attachments: [{ $from: file.id }] },
              },
            ],
          expect: { outcome: draft-updated },
        }
      - {
          call: configure,
          args: [{ nativeLimits: { attachments: 1, fileBytes: 5, messageBytes: 4, verified: true } }],
          expect: configured,
        }
      - {
          call: submit,
          args: [{ $from: prompt, $with: { command.draft: { $from: written.id }, command.draftRevision: 2 } }],
          expect: { outcome: refused:unsupported-capability },
        }
      - {
          call: configure,
          args: [{ nativeLimits: { attachments: 1, fileBytes: 5, messageBytes: 5, verified: true } }],
          expect: configured,
        }
      - {
          call: submit,
          args: [{ $from: prompt, $with: { command.draft: { $from: written.id }, command.draftRevision: 2 } }],
          as: queued,
          expect: { outcome: queued },
        }
      - {
          call: submit,
          args: [{ $from: discardUpload, $with: { command.upload: { $from: file.id }, command.revision: 3 } }],
          expect: { outcome: refused:upload-in-use },
        }
      - {
          call: submit,
          args: [{ $from: cancelQueued, $with: { command.item: { $from: queued.id } } }],
          expect: { outcome: recovered-as-draft },
        }
      - {
          call: submit,
          args: [{ $from: discardUpload, $with: { command.upload: { $from: file.id }, command.revision: 3 } }],
          expect: { outcome: upload-discarded },
        }
      - {
          call: submit,
          args:
            [{ $from: discardUpload, $with: { id: twice, command.upload: { $from: file.id }, command.revision: 4 } }],
          expect: { outcome: refused:upload },
        }
      - {
          call: submit,
          args: [{ $from: listDrafts }],
          expect:
            { outcome: drafts-listed, drafts: [{ text: second, attachments: [{ $from: file.id }] }], uploads: [] },
        }

  - id: storage-is-shared-and-freed
    steps:
      - *launch
      - *laptop
      - *control
      - *tablet
      - { call: configure, args: [{ privateStorageCapacity: 9 }], expect: configured }
      - *begin
      - {
          call: submit,
          args: [{ $from: beginUpload, $with: { connection: tablet } }],
          expect: { outcome: refused:capacity },
        }
      - {
          call: submit,
          args: [{ $from: beginUpload, $with: { connection: tablet, command.size: 4 } }],
          expect: { outcome: upload-receiving },
        }
      - {
          call: submit,
          args: [{ $from: discardUpload, $with: { command.upload: { $from: file.id }, command.revision: 1 } }],
          expect: { outcome: upload-discarded },
        }
      - { call: submit, args: [{ $from: beginUpload, $with: { id: again } }], expect: { outcome: upload-receiving } }

  - id: wrong-bytes-are-not-staged
    steps:
      - *launch
      - *laptop
      - *control
      - *begin
      - {
          call: submit,
          args:
            [{ $from: appendUpload, $with: { command.upload: { $from: file.id }, command.dataBase64: "aGVsbG8=" } }],
          expect: { outcome: upload-receiving },
        }
      - {
          call: submit,
          args: [{ $from: completeUpload, $with: { command.upload: { $from: file.id } } }],
          expect: { outcome: refused:upload },
        }
      - { call: inspect, expect: { uploads: [{ state: receiving, receivedBytes: 5 }] } }

  - id: drafts-are-paged
    steps:
      - *launch
      - *laptop
      - *control
      - *write
      - *rewrite
      - {
          call: submit,
          args: [{ $from: listDrafts, $with: { command.limit: 1 } }],
          expect: { outcome: drafts-listed, drafts: [{ text: first }], nextCursor: { $from: written.id } },
        }
      - {
          call: submit,
          args: [{ $from: discardDraft, $with: { command.draft: { $from: written.id } } }],
          expect: { outcome: draft-discarded },
        }
      - {
          call: submit,
          args: [{ $from: listDrafts, $with: { command.limit: 1, command.cursor: { $from: written.id } } }],
          expect: { outcome: drafts-listed, drafts: [{ text: more }], nextCursor: null },
        }
      - { call: inspect, expect: { drafts: [{ state: discarded, revision: 2 }, { state: unsent }] } }

  - id: messages-are-paged
    steps:
      - *launch
      - *laptop
      - *control
      - *tablet
      - { call: emit, args: [{ type: message-end, message: m1, role: user, text: Go }], expect: emitted }
      - { call: emit, args: [{ type: text-delta, message: m2, role: assistant, text: "On " }], expect: emitted }
      - { call: emit, args: [{ type: text-delta, message: m2, role: assistant, text: it }], expect: emitted }
      - {
          call: submit,
          args: [{ $from: observe, $with: { command.limit: 1 } }],
          as: first,
          expect: { outcome: observing, messages: [{ id: m1, complete: true }] },
        }
      - {
          call: submit,
          args: [{ $from: observe, $with: { connection: tablet, command.cursor: { $from: first.nextCursor } } }],
          expect: { outcome: refused:cursor },
        }
      - { advance: 599999 }
      - {
          call: submit,
          args: [{ $from: observe, $with: { command.limit: 1, command.cursor: { $from: first.nextCursor } } }],
          expect: { outcome: observing, messages: [{ complete: false, blocks: [{ text: On it }] }], nextCursor: null },
        }
      - { advance: 1 }
      - {
          call: submit,
          args: [{ $from: observe, $with: { command.cursor: { $from: first.nextCursor } } }],
          expect: { outcome: refused:cursor },
        }

  - id: only-the-right-proof-ends-an-interrupt
    steps:
      - *launch
      - *laptop
      - *control
      - *interrupt
      - &cohortGone {
          call: attest,
          args: [{ $from: cohortGone, $with: { stop: { $from: begun.id } } }],
          expect: attested,
        }
      - &noEffects {
          call: attest,
          args: [{ $from: noEffects, $with: { stop: { $from: begun.id } } }],
          expect: attested,
        }
      - { call: reconcile, args: [{ $from: begun.id }], expect: uncertain }
      - {
          call: attest,
          args: [{ $from: turnOver, $with: { stop: { $from: begun.id }, turnState: running } }],
          expect: attested,
        }
      - { call: reconcile, args: [{ $from: begun.id }], expect: uncertain }
      - {
          call: attest,
          args: [{ $from: turnOver, $with: { stop: { $from: begun.id }, nativeQueue: pending } }],
          expect: attested,
        }
      - { call: reconcile, args: [{ $from: begun.id }], expect: uncertain }
      - {
          call: attest,
          args: [{ $from: turnOver, $with: { stop: { $from: begun.id }, turnState: idle } }],
          expect: attested,
        }
      - { call: reconcile, args: [{ $from: begun.id }], expect: reconciled }
      - { call: reconcile, args: [{ $from: begun.id }], expect: refused:stop }
      - { call: attest, args: [{ $from: turnOver, $with: { stop: { $from: begun.id } } }], expect: refused:stop }
      - { call: submit, args: [{ $from: interrupt, $with: { id: again } }], expect: { outcome: interrupt-fenced } }
      - { call: inspect, expect: { stops: [{ state: reconciled }, { supersedes: null }] } }

  - id: only-the-right-proof-ends-a-force-stop
    steps:
      - *launch
      - *laptop
      - *control
      - *issue
      - *confirm
      - &kill {
          call: submit,
          args: [{ $from: forceStop, $with: { command.confirmation: { $from: issued.id } } }],
          as: begun,
          expect: { outcome: force-stop-fenced },
        }
      - *turnOver
      - *noEffects
      - { call: reconcile, args: [{ $from: begun.id }], expect: uncertain }
      - {
          call: attest,
          args: [{ $from: cohortGone, $with: { stop: { $from: begun.id }, membershipComplete: false } }],
          expect: attested,
        }
      - { call: reconcile, args: [{ $from: begun.id }], expect: uncertain }
      - {
          call: attest,
          args: [{ $from: cohortGone, $with: { stop: { $from: begun.id }, members.1.terminatedAt: null } }],
          expect: attested,
        }
      - { call: reconcile, args: [{ $from: begun.id }], expect: uncertain }
      - { call: emit, args: [{ type: message-end, message: m1, role: assistant, text: still here }], expect: emitted }
      - *cohortGone
      - { call: reconcile, args: [{ $from: begun.id }], expect: stopped }
      - { call: emit, args: [{ type: message-end, message: m1, role: assistant, text: gone }], expect: refused:engine }
      - { call: launch, args: [{ $from: engine, $with: { execution: run-b } }], expect: refused:live }
      - {
          call: submit,
          args: [{ $from: issueConfirmation, $with: { id: ask-sure, command.operationToConfirm: recover } }],
          as: sure,
          expect: { outcome: confirmation-issued },
        }
      - {
          call: submit,
          args: [{ $from: answerConfirmation, $with: { id: answer-sure, command.confirmation: { $from: sure.id } } }],
          expect: { outcome: confirmation-confirmed },
        }
      - {
          call: submit,
          args:
            [
              {
                $from: recover,
                $with: { command.stop: { $from: begun.id }, command.confirmation: { $from: sure.id } },
              },
            ],
          expect: { outcome: recovery-eligible },
        }
      - { call: emit, args: [{ type: message-end, message: m1, role: assistant, text: gone }], expect: refused:engine }
      - { call: launch, args: [{ $from: engine, $with: { execution: run-a } }], expect: refused:execution }
      - { call: launch, args: [{ $from: engine, $with: { execution: run-b, branch: other } }], expect: refused:scope }
      - {
          call: launch,
          args: [{ $from: engine, $with: { execution: run-b, scope.seat: other } }],
          expect: refused:scope,
        }
      - { call: launch, args: [{ $from: engine, $with: { execution: run-b } }], expect: launched }
      - { call: submit, args: [{ $from: observe }], expect: { outcome: refused:target } }
