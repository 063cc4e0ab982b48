# yaml-language-server: $schema=../../schemas/assay/case-file.schema.json
# The sequences that the source names. A step that recurs is written once, under an anchor.
sequences:
  - id: interrupt-reconcile-prompt
    steps:
      - &launch { call: launch, args: [{ $from: engine }], expect: launched }
      - &laptop { call: connect, args: [{ $from: client }], expect: connected }
      - &control {
          call: submit,
          args: [{ $from: takeover, $with: { target.controllerGeneration: 1 } }],
          expect: { outcome: transferred },
        }
      - &write { call: submit, args: [{ $from: createDraft }], as: written, expect: { outcome: draft-created } }
      - &interrupt { call: submit, args: [{ $from: interrupt }], as: begun, expect: { outcome: interrupt-fenced } }
      - {
          call: submit,
          args: [{ $from: prompt, $with: { command.draft: { $from: written.id } } }],
          expect: { outcome: refused:fenced },
        }
      - {
          call: attest,
          args: [{ $from: turnOver, $with: { stop: { $from: begun.id }, authority: stranger } }],
          expect: refused:authority,
        }
      - { call: inspect, expect: { binding: { admission: closed }, stops: [{ state: fenced }] } }
      - &turnOver { call: attest, args: [{ $from: turnOver, $with: { stop: { $from: begun.id } } }], expect: attested }
      - { call: reconcile, args: [{ $from: begun.id }], expect: reconciled }
      - { call: inspect, expect: { binding: { execution: run-a, state: active, admission: open } } }
      - &send {
          call: submit,
          args: [{ $from: prompt, $with: { command.draft: { $from: written.id } } }],
          as: queued,
          expect: { outcome: queued },
        }

  - id: interrupt-confirmed-force-stop
    steps:
      - *launch
      - *laptop
      - *control
      - *interrupt
      - &issue {
          call: submit,
          args: [{ $from: issueConfirmation }],
          as: issued,
          expect: { outcome: confirmation-issued },
        }
      - {
          call: submit,
          args: [{ $from: forceStop, $with: { command.confirmation: { $from: issued.id } } }],
          expect: { outcome: refused:confirmation },
        }
      - &confirm {
          call: submit,
          args: [{ $from: answerConfirmation, $with: { command.confirmation: { $from: issued.id } } }],
          expect: { outcome: confirmation-confirmed },
        }
      - {
          call: submit,
          args: [{ $from: forceStop, $with: { command.confirmation: { $from: issued.id } } }],
          expect: { outcome: force-stop-fenced },
        }
      - {
          call: submit,
          args: [{ $from: forceStop, $with: { id: again, command.confirmation: { $from: issued.id } } }],
          expect: { outcome: refused:confirmation },
        }
      - { call: inspect, expect: { binding: { state: stopping }, confirmations: [{ state: consumed }] } }

  - id: controller-revoked-recovery-control-recover
    steps:
      - *launch
      - *laptop
      - *control
      - &phone { call: connect, args: [{ $from: client, $with: { connection: phone } }], expect: connected }
      - *issue
      - *confirm
      - &kill {
          call: submit,
          args: [{ $from: forceStop, $with: { command.confirmation: { $from: issued.id } } }],
          as: begun,
          expect: { outcome: force-stop-fenced },
        }
      - { call: revoke, args: [laptop], expect: revoked }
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
      - { call: reconcile, args: [{ $from: begun.id }], expect: stopped }
      - {
          call: submit,
          args:
            [
              {
                $from: issueConfirmation,
                $with: { id: ask-rescue, connection: phone, command.operationToConfirm: acquire-recovery-control },
              },
            ],
          as: rescue,
          expect: { outcome: confirmation-issued },
        }
      - {
          call: submit,
          args:
            [
              {
                $from: answerConfirmation,
                $with: { id: answer-rescue, connection: phone, command.confirmation: { $from: rescue.id } },
              },
            ],
          expect: { outcome: confirmation-confirmed },
        }
      - {
          call: submit,
          args: [{ $from: acquireControl, $with: { connection: phone, command.confirmation: { $from: rescue.id } } }],
          expect: { outcome: recovery-control-acquired },
        }
      - {
          call: submit,
          args:
            [
              {
                $from: issueConfirmation,
                $with:
                  {
                    id: ask-sure,
                    connection: phone,
                    target.controllerGeneration: 3,
                    command.operationToConfirm: recover,
                  },
              },
            ],
          as: sure,
          expect: { outcome: confirmation-issued },
        }
      - {
          call: submit,
          args:
            [
              {
                $from: answerConfirmation,
                $with:
                  {
                    id: answer-sure,
                    connection: phone,
                    target.controllerGeneration: 3,
                    command.confirmation: { $from: sure.id },
                  },
              },
            ],
          expect: { outcome: confirmation-confirmed },
        }
      - {
          call: submit,
          args:
            [
              {
                $from: recover,
                $with:
                  {
                    connection: phone,
                    target.controllerGeneration: 3,
                    command.stop: { $from: begun.id },
                    command.confirmation: { $from: sure.id },
                  },
              },
            ],
          expect: { outcome: recovery-eligible },
        }
      - { call: inspect, expect: { binding: { state: retired, controllerConnection: phone } } }

  - id: takeover-old-controller-new-approval
    steps:
      - *launch
      - *laptop
      - *control
      - *phone
      - &raised { call: raiseApproval, args: [{ $from: question }], expect: raised }
      - &seize {
          call: submit,
          args: [{ $from: takeover, $with: { id: seize, connection: phone } }],
          expect: { outcome: transferred },
        }
      - { call: raiseApproval, args: [{ $from: question, $with: { approval: ask-again } }], expect: raised }
      - {
          call: submit,
          args: [{ $from: answerApproval, $with: { target.controllerGeneration: 3, command.approval: ask-again } }],
          expect: { outcome: refused:controller },
        }
      - {
          call: submit,
          args: [{ $from: answerApproval, $with: { connection: phone, target.controllerGeneration: 3 } }],
          expect: { outcome: refused:approval },
        }
      - {
          call: submit,
          args:
            [
              {
                $from: answerApproval,
                $with: { connection: phone, target.controllerGeneration: 3, command.approval: ask-again },
              },
            ],
          expect: { outcome: approval-resolved, nativeChoice: reject },
        }

  - id: observer-draft-upload-send
    steps:
      - *launch
      - *laptop
      - *control
      - *phone
      - {
          call: submit,
          args: [{ $from: createDraft, $with: { connection: phone } }],
          as: written,
          expect: { outcome: draft-created },
        }
      - {
          call: submit,
          args: [{ $from: beginUpload, $with: { connection: phone } }],
          as: file,
          expect: { outcome: upload-receiving },
        }
      - {
          call: submit,
          args:
            [
              {
                $from: appendUpload,
                $with: { connection: phone, command.upload: { $from: file.id }, command.dataBase64: "aGk=" },
              },
            ],
          expect: { outcome: upload-receiving },
        }
      - {
          call: submit,
          args:
            [
              {
                $from: appendUpload,
                $with:
                  {
                    id: rest,
                    connection: phone,
                    command.upload: { $from: file.id },
                    command.revision: 2,
                    command.offset: 2,
                    command.dataBase64: ISEh,
                  },
              },
            ],
          expect: { outcome: upload-receiving },
        }
      - {
          call: submit,
          args:
            [
              {
                $from: completeUpload,
                $with: { connection: phone, command.upload: { $from: file.id }, command.revision: 3 },
              },
            ],
          expect: { outcome: upload-staged },
        }
      - {
          call: submit,
          args:
            [
              {
                $from: updateDraft,
                $with:
                  {
                    connection: phone,
                    command.draft: { $from: written.id },
                    command.attachments: [{ $from: file.id }],
                  },
              },
            ],
          expect: { outcome: draft-updated },
        }
      - {
          call: submit,
          args:
            [
              {
                $from: prompt,
                $with: { connection: phone, command.draft: { $from: written.id }, command.draftRevision: 2 },
              },
            ],
          expect: { outcome: refused:controller },
        }
      - *seize
      - {
          call: submit,
          args:
            [
              {
                $from: prompt,
                $with:
                  {
                    connection: phone,
                    target.controllerGeneration: 3,
                    command.draft: { $from: written.id },
                    command.draftRevision: 2,
                  },
              },
            ],
          as: queued,
          expect: { outcome: queued },
        }
      - {
          call: dispatch,
          args: [{ $from: queued.id }],
          expect: { outcome: dispatched, text: second, files: [{ filename: hi.txt, dataBase64: "aGkhISE=" }] },
        }

  - id: duplicate-native-decision
    steps:
      - *launch
      - *laptop
      - *control
      - *raised
      - { call: raiseApproval, args: [{ $from: question, $with: { approval: twin } }], expect: raised }
      - {
          call: submit,
          args: [{ $from: answerApproval, $with: { command.choice: "yes" } }],
          expect: { outcome: approval-resolved, nativeChoice: accept },
        }
      - {
          call: submit,
          args: [{ $from: answerApproval, $with: { id: again, command.approval: twin } }],
          expect: { outcome: refused:decision-completed, nativeChoice: { $absent: true } },
        }
      - { call: inspect, expect: { decisions: [{ state: resolved, chosen: "yes" }] } }

  - id: second-launch-active-uncertain-stopping
    steps:
      - *launch
      - *laptop
      - *control
      - { call: launch, args: [{ $from: engine, $with: { execution: run-b } }], expect: refused:live }
      - *issue
      - *confirm
      - *kill
      - { call: launch, args: [{ $from: engine, $with: { execution: run-b } }], expect: refused:live }
      - { call: reconcile, args: [{ $from: begun.id }], expect: uncertain }
      - { call: launch, args: [{ $from: engine, $with: { execution: run-b } }], expect: refused:live }
      - *cohortGone
      - *noEffects
      - { call: reconcile, args: [{ $from: begun.id }], expect: stopped }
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
      - { call: launch, args: [{ $from: engine, $with: { execution: run-b } }], expect: launched }
      - { call: inspect, expect: { binding: { execution: run-b, state: active, controllerGeneration: 3, stop: null } } }

  - id: stop-lifecycle-queue-draft-links
    steps:
      - *launch
      - *laptop
      - *control
      - *write
      - *send
      - *issue
      - *confirm
      - *kill
      - {
          call: inspect,
          as: seen,
          expect:
            {
              queue: [{ state: recovered-as-draft }],
              drafts: [{ state: submitted }, { state: unsent, text: first, recoveredFrom: { $from: queued.id } }],
            },
        }
      - { call: reconcile, args: [{ $from: begun.id }], expect: uncertain }
      - *cohortGone
      - { call: reconcile, args: [{ $from: begun.id }], expect: uncertain }
      - *noEffects
      - { call: reconcile, args: [{ $from: begun.id }], expect: stopped }
      - {
          call: inspect,
          expect:
            {
              queue: [{ recoveredDraft: { $from: seen.drafts.1.id } }],
              stops: [{ state: stopped, queueDrafts: [{ $from: seen.drafts.1.id }] }],
            },
        }

  - id: confirmation-reconnect-reconfirm
    steps:
      - *launch
      - *laptop
      - *control
      - *issue
      - *confirm
      - { call: disconnect, args: [laptop], expect: disconnected }
      - { call: reconnect, args: [laptop], expect: reconnected }
      - {
          call: submit,
          args: [{ $from: forceStop, $with: { command.confirmation: { $from: issued.id } } }],
          expect: { outcome: refused:confirmation },
        }
      - {
          call: submit,
          args: [{ $from: issueConfirmation, $with: { id: ask-sure, command.operationToConfirm: force-stop } }],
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
          args: [{ $from: forceStop, $with: { command.confirmation: { $from: sure.id } } }],
          expect: { outcome: force-stop-fenced },
        }

  - id: corrupt-payload-control-and-cancel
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
      - &resend {
          call: submit,
          args: [{ $from: prompt, $with: { id: resend, command.draft: { $from: rewritten.id } } }],
          as: requeued,
          expect: { outcome: queued },
        }
      - &corrupt { call: corrupt, args: [{ $from: queued.id }], expect: corrupted }
      - { call: corrupt, args: [{ $from: requeued.id }], expect: corrupted }
      - { call: dispatch, args: [{ $from: queued.id }], expect: { outcome: refused:payload } }
      - {
          call: submit,
          args: [{ $from: cancelQueued, $with: { command.item: { $from: queued.id } } }],
          expect: { outcome: recovery-failed },
        }
      - *interrupt
      - {
          call: inspect,
          expect:
            {
              drafts: [{ state: submitted }, { state: submitted }],
              queue:
                [
                  { state: recovery-failed, failureReason: payload },
                  { state: recovery-failed, failureReason: payload },
                ],
              stops: [{ queueDrafts: [], queueFailures: [{ $from: requeued.id }] }],
            },
        }

  - id: revocation-nondestructive-reconciliation
    steps:
      - *launch
      - *laptop
      - *control
      - *phone
      - *write
      - *send
      - { call: revoke, args: [laptop], expect: revoked }
      - {
          call: inspect,
          as: seen,
          expect:
            {
              binding: { state: active, admission: closed, controllerConnection: null },
              queue: [{ state: recovered-as-draft }],
              stops: [{ mode: revocation, revokedConnection: laptop }],
            },
        }
      - {
          call: submit,
          args: [{ $from: takeover, $with: { id: early, connection: phone } }],
          expect: { outcome: refused:fenced },
        }
      - { call: attest, args: [{ $from: turnOver, $with: { stop: { $from: seen.stops.0.id } } }], expect: attested }
      - { call: reconcile, args: [{ $from: seen.stops.0.id }], expect: reconciled }
      - *seize
      - { call: inspect, expect: { binding: { execution: run-a, controllerConnection: phone } } }

  - id: admitted-disconnect-dispatch-receipt
    steps:
      - *launch
      - *laptop
      - *control
      - *write
      - *send
      - { call: readReceipt, args: [ada, prompt], expect: { state: admitted, revision: 1 } }
      - { call: disconnect, args: [laptop], expect: disconnected }
      - { call: dispatch, args: [{ $from: queued.id }], expect: { outcome: dispatched, text: first } }
      - { call: recordDelivery, args: [{ $from: queued.id }, acknowledged], expect: recorded }
      - { call: reconnect, args: [laptop], expect: reconnected }
      - { call: readReceipt, args: [ada, prompt], expect: { state: acknowledged, revision: 3 } }
      - {
          call: submit,
          args: [{ $from: prompt, $with: { command.draft: { $from: written.id } } }],
          expect: { outcome: existing:acknowledged },
        }

  - id: retry-after-transfer-current-disposition
    steps:
      - *launch
      - *laptop
      - *control
      - *phone
      - *write
      - *send
      - *seize
      - {
          call: submit,
          args: [{ $from: prompt, $with: { command.draft: { $from: written.id } } }],
          expect: { outcome: existing:recovered-as-draft },
        }
      - {
          call: inspect,
          expect: { queue: [{ state: recovered-as-draft }], drafts: [{ state: submitted }, { state: unsent }] },
        }

  - id: native-resolution-requires-evidence
    steps:
      - *launch
      - *laptop
      - *control
      - *raised
      - { call: resolveNatively, args: [question, null], expect: refused:evidence }
      - { call: inspect, expect: { decisions: [{ state: pending }] } }
      - { call: resolveNatively, args: [question, log-line], expect: resolved-natively }
      - { call: submit, args: [{ $from: answerApproval }], expect: { outcome: refused:decision-completed } }
      - { call: inspect, expect: { decisions: [{ state: resolved-natively, nativeEvidence: log-line }] } }

  - id: confirmation-predecessor-and-supersession
    steps:
      - *launch
      - *laptop
      - *control
      - *issue
      - *confirm
      - *interrupt
      - {
          call: submit,
          args: [{ $from: forceStop, $with: { command.confirmation: { $from: issued.id } } }],
          expect: { outcome: refused:confirmation },
        }
      - {
          call: submit,
          args: [{ $from: issueConfirmation, $with: { id: ask-sure, command.operationToConfirm: force-stop } }],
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
          args: [{ $from: forceStop, $with: { command.confirmation: { $from: sure.id } } }],
          expect: { outcome: force-stop-fenced },
        }
      - {
          call: inspect,
          expect: { stops: [{ state: superseded }, { state: fenced, supersedes: { $from: begun.id } }] },
        }

  - id: different-actor-draft-privacy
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
      - { call: submit, args: [{ $from: takeover, $with: { connection: tablet } }], expect: { outcome: transferred } }
      - {
          call: submit,
          args: [{ $from: listDrafts, $with: { connection: tablet, target.controllerGeneration: 3 } }],
          expect: { outcome: drafts-listed, drafts: [], uploads: [] },
        }
      - {
          call: submit,
          args:
            [
              {
                $from: updateDraft,
                $with: { connection: tablet, target.controllerGeneration: 3, command.draft: { $from: written.id } },
              },
            ],
          expect: { outcome: refused:draft },
        }
      - {
          call: submit,
          args:
            [
              {
                $from: prompt,
                $with: { connection: tablet, target.controllerGeneration: 3, command.draft: { $from: written.id } },
              },
            ],
          expect: { outcome: refused:draft },
        }
      - {
          call: submit,
          args:
            [
              {
                $from: discardUpload,
                $with:
                  {
                    connection: tablet,
                    target.controllerGeneration: 3,
                    command.upload: { $from: file.id },
                    command.revision: 3,
                  },
              },
            ],
          expect: { outcome: refused:upload },
        }
      - {
          call: submit,
          args: [{ $from: createDraft, $with: { connection: tablet, target.controllerGeneration: 3 } }],
          as: own,
          expect: { outcome: draft-created },
        }
      - {
          call: submit,
          args:
            [
              {
                $from: updateDraft,
                $with:
                  {
                    connection: tablet,
                    target.controllerGeneration: 3,
                    command.draft: { $from: own.id },
                    command.attachments: [{ $from: file.id }],
                  },
              },
            ],
          expect: { outcome: refused:upload },
        }
      - {
          call: submit,
          args: [{ $from: listDrafts }],
          expect: { outcome: drafts-listed, drafts: [{ text: first, revision: 1 }], uploads: [{ state: staged }] },
        }

  - id: empty-history-new-user-assistant-roles
    steps:
      - *launch
      - *laptop
      - *control
      - { call: submit, args: [{ $from: observe }], expect: { outcome: observing, messages: [] } }
      - { call: emit, args: [{ type: message-end, message: m1, role: user, text: "Ready?" }], expect: emitted }
      - { call: emit, args: [{ type: message-end, message: m2, role: assistant, text: Yes. }], expect: emitted }
      - {
          call: submit,
          args: [{ $from: observe }],
          expect:
            {
              outcome: observing,
              messages: [{ role: user, blocks: [{ text: "Ready?" }] }, { role: assistant, blocks: [{ text: Yes. }] }],
            },
        }
