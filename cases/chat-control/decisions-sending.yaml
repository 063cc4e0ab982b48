# yaml-language-server: $schema=../../schemas/assay/case-file.schema.json
# Drafts, uploads and the queue. Each case breaks at most one rule of the deciding tier.
stateCases:
  # Prompts
  - id: missing-draft
    request: { $from: clientRequest, $with: { command.draft: other } }
    patches: []
    phase: admission
    expected: refused:draft
  - id: foreign-draft
    request: { $from: clientRequest }
    patches: [{ path: drafts.1.actor, value: bo }]
    phase: admission
    expected: refused:draft
  - id: foreign-text-is-not-judged
    request: { $from: clientRequest, $with: { command.draft: private } }
    patches: []
    phase: admission
    expected: refused:draft
  - id: draft-of-another-conversation
    request: { $from: clientRequest }
    patches: [{ path: drafts.1.conversation, value: other }]
    phase: admission
    expected: refused:draft
  - id: draft-of-another-branch
    request: { $from: clientRequest }
    patches: [{ path: drafts.1.branch, value: other }]
    phase: admission
    expected: refused:draft
  - id: draft-revision-race
    request: { $from: clientRequest }
    patches: [{ path: drafts.1.revision, value: 4 }]
    phase: admission
    expected: refused:draft
  - id: submitted-draft
    request: { $from: clientRequest }
    patches: [{ path: drafts.1.state, value: submitted }]
    phase: admission
    expected: refused:draft
  - id: unresolved-text-command
    request: { $from: clientRequest }
    patches: [{ path: drafts.1.text, value: "/reset" }]
    phase: admission
    expected: refused:text-policy
  - id: slash-inside-text
    request: { $from: clientRequest }
    patches: [{ path: drafts.1.text, value: "see /etc" }]
    phase: admission
    expected: queued
  - id: missing-attachment
    request: { $from: clientRequest }
    patches: [{ path: drafts.1.attachments, value: [photo, other] }]
    phase: admission
    expected: refused:upload
  - id: foreign-upload
    request: { $from: clientRequest }
    patches: [{ path: uploads.0.actor, value: bo }]
    phase: admission
    expected: refused:upload
  - id: unstaged-attachment
    request: { $from: clientRequest }
    patches: [{ path: uploads.0.state, value: receiving }]
    phase: admission
    expected: refused:upload
  - id: attachment-for-another-scope
    request: { $from: clientRequest }
    patches: [{ path: uploads.0.recipientScope.seat, value: other }]
    phase: admission
    expected: refused:upload
  - id: unknown-attachment-limits
    request: { $from: clientRequest }
    patches: [{ path: nativeLimits.verified, value: false }]
    phase: admission
    expected: refused:unsupported-capability
  - id: unknown-limits-without-attachments
    request: { $from: clientRequest }
    patches: [{ path: nativeLimits.verified, value: false }, { path: drafts.1.attachments, value: [] }]
    phase: admission
    expected: queued
  - id: most-attachments
    request: { $from: clientRequest }
    patches: [{ path: drafts.1.attachments, value: [photo, notes] }, { path: nativeLimits.attachments, value: 2 }]
    phase: admission
    expected: queued
  - id: too-many-attachments
    request: { $from: clientRequest }
    patches: [{ path: drafts.1.attachments, value: [photo, notes] }, { path: nativeLimits.attachments, value: 1 }]
    phase: admission
    expected: refused:unsupported-capability
  - id: largest-native-file
    request: { $from: clientRequest }
    patches: [{ path: nativeLimits.fileBytes, value: 12 }]
    phase: admission
    expected: queued
  - id: stricter-native-file-limit
    request: { $from: clientRequest }
    patches: [{ path: nativeLimits.fileBytes, value: 11 }]
    phase: admission
    expected: refused:unsupported-capability
  - id: message-fits
    request: { $from: clientRequest }
    patches: [{ path: drafts.1.attachments, value: [photo, notes] }, { path: nativeLimits.messageBytes, value: 52 }]
    phase: admission
    expected: queued
  - id: message-too-large
    request: { $from: clientRequest }
    patches: [{ path: drafts.1.attachments, value: [photo, notes] }, { path: nativeLimits.messageBytes, value: 19 }]
    phase: admission
    expected: refused:unsupported-capability

  # Dispatch
  - id: dispatch-frozen-submitted-draft
    request: { $from: clientRequest }
    patches: [{ path: drafts.1.state, value: submitted }]
    phase: dispatch
    expected: dispatched
  - id: dispatch-original-despite-new-mutable-draft
    request: { $from: clientRequest }
    patches: [{ path: drafts.1.revision, value: 4 }, { path: drafts.1.text, value: "/changed" }]
    phase: dispatch
    expected: dispatched
  - id: dispatch-old-target
    request: { $from: clientRequest }
    patches: [{ path: binding.execution, value: run-b }]
    phase: dispatch
    expected: refused:target
  - id: dispatch-after-takeover
    request: { $from: clientRequest }
    patches: [{ path: binding.controllerGeneration, value: 3 }]
    phase: dispatch
    expected: refused:generation
  - id: dispatch-after-revocation
    request: { $from: clientRequest }
    patches: [{ path: grants.1.state, value: revoked }]
    phase: dispatch
    expected: refused:grant
  - id: dispatch-missing-frozen
    request: { $from: clientRequest }
    patches: [{ path: payloads, value: [] }]
    phase: dispatch
    expected: refused:payload
  - id: dispatch-altered-frozen
    request: { $from: clientRequest }
    patches: [{ path: payloads.0.text, value: other }]
    phase: dispatch
    expected: refused:payload
  - id: dispatch-queue-dispatched
    request: { $from: clientRequest }
    patches: [{ path: queue.0.state, value: dispatched }]
    phase: dispatch
    expected: refused:queue-race
  - id: scheduler-grant-expiry
    request: { $from: clientRequest }
    patches: [{ path: grants.1.expiresAt, value: "2026-03-02T09:30:00Z" }]
    phase: dispatch
    expected: refused:grant
  - id: scheduler-disconnected
    request: { $from: clientRequest }
    patches: [&left { path: connections.1.state, value: disconnected }, { path: authenticatedChannels, value: [] }]
    phase: dispatch
    expected: dispatched
  - id: scheduler-revoked-connection
    request: { $from: clientRequest }
    patches: [{ path: connections.1.state, value: revoked }]
    phase: dispatch
    expected: refused:channel
  - id: dispatch-during-a-stop
    request: { $from: clientRequest }
    patches: [&closed { path: binding.admission, value: closed }]
    phase: dispatch
    expected: refused:fenced
  - id: dispatch-without-audit
    request: { $from: clientRequest }
    patches: [{ path: auditWritable, value: false }]
    phase: dispatch
    expected: refused:audit
  - id: dispatch-is-no-retry
    request: { $from: clientRequest }
    patches:
      [
        {
          path: requestIndex,
          value:
            { actor: ada, digest: ebab35710b622da808cc771236c0e112435345b25ada38c323e0946577c96ac8, state: admitted },
        },
      ]
    phase: dispatch
    expected: dispatched

  # The queue
  - id: queued-edit
    request: { $from: editQueued, $with: { command.revision: 4, command.draftRevision: 3 } }
    patches: []
    phase: admission
    expected: queue-edited
  - id: late-edit
    request: { $from: editQueued, $with: { command.revision: 4, command.draftRevision: 3 } }
    patches: [{ path: queue.0.state, value: dispatched }]
    phase: admission
    expected: refused:queue-race
  - id: edit-a-stale-item
    request: { $from: editQueued, $with: { command.revision: 4, command.draftRevision: 3 } }
    patches: [{ path: queue.0.revision, value: 5 }]
    phase: admission
    expected: refused:queue-race
  - id: edit-with-a-stale-draft
    request: { $from: editQueued, $with: { command.revision: 4, command.draftRevision: 3 } }
    patches: [{ path: drafts.1.revision, value: 4 }]
    phase: admission
    expected: refused:draft
  - id: edit-into-a-command
    request: { $from: editQueued, $with: { command.revision: 4, command.draftRevision: 3 } }
    patches: [{ path: drafts.1.text, value: "/" }]
    phase: admission
    expected: refused:text-policy
  - id: edit-with-a-foreign-upload
    request: { $from: editQueued, $with: { command.revision: 4, command.draftRevision: 3 } }
    patches: [{ path: uploads.0.actor, value: bo }]
    phase: admission
    expected: refused:upload
  - id: edit-past-a-limit
    request: { $from: editQueued, $with: { command.revision: 4, command.draftRevision: 3 } }
    patches: [{ path: nativeLimits.fileBytes, value: 11 }]
    phase: admission
    expected: refused:unsupported-capability
  - id: queued-cancel
    request: { $from: cancelQueued, $with: { command.revision: 4 } }
    patches: []
    phase: admission
    expected: recovered-as-draft
  - id: late-cancel
    request: { $from: cancelQueued, $with: { command.revision: 4 } }
    patches: [{ path: queue.0.state, value: dispatched }]
    phase: admission
    expected: refused:queue-race
  - id: cancel-a-missing-item
    request: { $from: cancelQueued, $with: { command.revision: 4, command.item: other } }
    patches: []
    phase: admission
    expected: refused:queue-race
  - id: cancel-a-stale-item
    request: { $from: cancelQueued, $with: { command.revision: 4 } }
    patches: [{ path: queue.0.revision, value: 5 }]
    phase: admission
    expected: refused:queue-race
  - id: cancel-a-corrupt-item
    request: { $from: cancelQueued, $with: { command.revision: 4 } }
    patches: [{ path: payloads.0.text, value: other }]
    phase: admission
    expected: recovery-failed

  # Drafts
  - id: observer-private-draft-create
    request: { $from: createDraft, $with: { connection: phone } }
    patches: []
    phase: admission
    expected: draft-created
  - id: observer-private-drafts-list
    request: { $from: listDrafts, $with: { connection: phone } }
    patches: []
    phase: admission
    expected: drafts-listed
  - id: observer-private-update
    request: { $from: updateDraft, $with: { connection: phone, command.revision: 3, command.attachments: [notes] } }
    patches: []
    phase: admission
    expected: draft-updated
  - id: foreign-draft-update
    request: { $from: updateDraft, $with: { command.revision: 3, command.attachments: [notes] } }
    patches: [{ path: drafts.1.actor, value: bo }]
    phase: admission
    expected: refused:draft
  - id: draft-update-cas
    request: { $from: updateDraft, $with: { command.revision: 3, command.attachments: [notes] } }
    patches: [{ path: drafts.1.revision, value: 4 }]
    phase: admission
    expected: refused:draft
  - id: attach-a-foreign-upload
    request: { $from: updateDraft, $with: { command.revision: 3, command.attachments: [notes] } }
    patches: [{ path: uploads.1.actor, value: bo }]
    phase: admission
    expected: refused:upload
  - id: discard-own-draft
    request: { $from: discardDraft, $with: { command.revision: 3 } }
    patches: []
    phase: admission
    expected: draft-discarded
  - id: discard-a-foreign-draft
    request: { $from: discardDraft, $with: { command.revision: 3, command.draft: private } }
    patches: []
    phase: admission
    expected: refused:draft
  - id: discard-a-stale-draft
    request: { $from: discardDraft, $with: { command.revision: 2 } }
    patches: []
    phase: admission
    expected: refused:draft

  # Uploads
  - id: observer-private-upload-start
    request: { $from: beginUpload, $with: { connection: phone } }
    patches: []
    phase: admission
    expected: upload-receiving
  - id: upload-fills-the-disk
    request: { $from: beginUpload }
    patches: [{ path: privateStorageCapacity, value: 25 }]
    phase: admission
    expected: upload-receiving
  - id: upload-disk-capacity
    request: { $from: beginUpload }
    patches: [{ path: privateStorageCapacity, value: 24 }]
    phase: admission
    expected: refused:capacity
  - id: append-the-last-bytes
    request: { $from: appendUpload, $with: { command.revision: 2, command.offset: 2, command.dataBase64: ISEh } }
    patches:
      [
        &halfway {
          path: uploads.2,
          value:
            {
              $from: upload,
              $with: { id: blank, privateBlobRef: blank, state: receiving, revision: 2, size: 5, receivedBytes: 2 },
            },
        },
        &twoBytes { path: blobBytes.blank, value: "aGk=" },
      ]
    phase: admission
    expected: upload-receiving
  - id: append-a-byte-too-many
    request: { $from: appendUpload, $with: { command.revision: 2, command.offset: 2, command.dataBase64: "ISEhIQ==" } }
    patches: [*halfway, *twoBytes]
    phase: admission
    expected: refused:upload
  - id: append-at-a-wrong-offset
    request: { $from: appendUpload, $with: { command.revision: 2, command.offset: 1, command.dataBase64: ISEh } }
    patches: [*halfway, *twoBytes]
    phase: admission
    expected: refused:upload
  - id: append-past-the-offset
    request: { $from: appendUpload, $with: { command.revision: 2, command.offset: 3, command.dataBase64: "IQ==" } }
    patches: [*halfway, *twoBytes]
    phase: admission
    expected: refused:upload
  - id: append-to-a-foreign-upload
    request: { $from: appendUpload, $with: { command.revision: 2, command.offset: 2, command.dataBase64: ISEh } }
    patches: [*halfway, *twoBytes, { path: uploads.2.actor, value: bo }]
    phase: admission
    expected: refused:upload
  - id: complete-a-foreign-upload
    request: { $from: completeUpload }
    patches: [{ path: uploads.2.actor, value: bo }]
    phase: admission
    expected: refused:upload
  - id: append-to-a-staged-upload
    request: { $from: appendUpload, $with: { command.revision: 2, command.offset: 2, command.dataBase64: ISEh } }
    patches: [*halfway, *twoBytes, { path: uploads.2.state, value: staged }]
    phase: admission
    expected: refused:upload
  - id: complete-a-staged-upload
    request: { $from: completeUpload }
    patches: [{ path: uploads.2.state, value: staged }]
    phase: admission
    expected: refused:upload
  - id: append-to-a-stale-upload
    request: { $from: appendUpload, $with: { command.revision: 2, command.offset: 2, command.dataBase64: ISEh } }
    patches: [*halfway, *twoBytes, { path: uploads.2.revision, value: 3 }]
    phase: admission
    expected: refused:upload
  - id: complete-a-stale-upload
    request: { $from: completeUpload }
    patches: [{ path: uploads.2.revision, value: 3 }]
    phase: admission
    expected: refused:upload
  - id: complete-an-upload
    request: { $from: completeUpload }
    patches: []
    phase: admission
    expected: upload-staged
  - id: complete-too-early
    request: { $from: completeUpload }
    patches: [{ path: uploads.2.size, value: 1 }]
    phase: admission
    expected: refused:upload
  - id: complete-with-a-wrong-digest
    request: { $from: completeUpload }
    patches: [{ path: uploads.2.digest, value: { $from: wrongDigest } }]
    phase: admission
    expected: refused:upload
  - id: discard-own-upload
    request: { $from: discardUpload }
    patches: []
    phase: admission
    expected: upload-discarded
  - id: discard-a-missing-upload
    request: { $from: discardUpload, $with: { command.upload: other } }
    patches: []
    phase: admission
    expected: refused:upload
  - id: discard-a-foreign-upload
    request: { $from: discardUpload }
    patches: [{ path: uploads.1.actor, value: bo }]
    phase: admission
    expected: refused:upload
  - id: discard-a-stale-upload
    request: { $from: discardUpload, $with: { command.revision: 4 } }
    patches: []
    phase: admission
    expected: refused:upload
  - id: cannot-discard-admitted-attachment
    request: { $from: discardUpload, $with: { command.upload: photo } }
    patches: []
    phase: admission
    expected: refused:upload-in-use
  - id: discard-a-delivered-attachment
    request: { $from: discardUpload, $with: { command.upload: photo } }
    patches: [{ path: queue.0.state, value: acknowledged }]
    phase: admission
    expected: upload-discarded
