# yaml-language-server: $schema=../../schemas/assay/case-file.schema.json
shapeCases:
  # Each record, and each command
  - { id: valid-binding, valid: true, value: { $from: binding } }
  - { id: valid-grant, valid: true, value: { $from: grant } }
  - { id: valid-connection, valid: true, value: { $from: connection } }
  - { id: valid-clientRequest, valid: true, value: { $from: clientRequest } }
  - { id: valid-request, valid: true, value: { $from: request } }
  - { id: valid-receipt, valid: true, value: { $from: receipt } }
  - { id: valid-entry, valid: true, value: { $from: entry } }
  - { id: valid-event, valid: true, value: { $from: event } }
  - { id: valid-cursor, valid: true, value: { $from: cursor } }
  - { id: valid-page, valid: true, value: { $from: page } }
  - { id: valid-catalogueItem, valid: true, value: { $from: catalogueItem } }
  - { id: valid-upload, valid: true, value: { $from: upload } }
  - { id: valid-draft, valid: true, value: { $from: draft } }
  - { id: valid-queueItem, valid: true, value: { $from: queueItem } }
  - { id: valid-approval, valid: true, value: { $from: approval } }
  - { id: valid-confirmation, valid: true, value: { $from: confirmation } }
  - { id: valid-stop, valid: true, value: { $from: stop } }
  - { id: valid-frozenPayload, valid: true, value: { $from: frozenPayload } }
  - { id: valid-nativeDecision, valid: true, value: { $from: nativeDecision } }
  - { id: valid-cohortProof, valid: true, value: { $from: cohortProof } }
  - { id: valid-effectReport, valid: true, value: { $from: effectReport } }
  - { id: valid-turnProof, valid: true, value: { $from: turnProof } }
  - { id: valid-draftListing, valid: true, value: { $from: draftListing } }
  - { id: valid-clientView, valid: true, value: { $from: clientView } }
  - { id: valid-observe, valid: true, value: { $from: observe } }
  - { id: valid-prompt, valid: true, value: { $from: prompt } }
  - { id: valid-takeover, valid: true, value: { $from: takeover } }
  - { id: valid-edit-queued, valid: true, value: { $from: editQueued } }
  - { id: valid-cancel-queued, valid: true, value: { $from: cancelQueued } }
  - { id: valid-approval, valid: true, value: { $from: answerApproval } }
  - { id: valid-interrupt, valid: true, value: { $from: interrupt } }
  - { id: valid-force-stop, valid: true, value: { $from: forceStop } }
  - { id: valid-recover, valid: true, value: { $from: recover } }
  - { id: valid-acquire-recovery-control, valid: true, value: { $from: acquireControl } }
  - { id: valid-list-drafts, valid: true, value: { $from: listDrafts } }
  - { id: valid-create-draft, valid: true, value: { $from: createDraft } }
  - { id: valid-update-draft, valid: true, value: { $from: updateDraft } }
  - { id: valid-discard-draft, valid: true, value: { $from: discardDraft } }
  - { id: valid-begin-upload, valid: true, value: { $from: beginUpload } }
  - { id: valid-append-upload, valid: true, value: { $from: appendUpload } }
  - { id: valid-complete-upload, valid: true, value: { $from: completeUpload } }
  - { id: valid-discard-upload, valid: true, value: { $from: discardUpload } }
  - { id: valid-issue-confirmation, valid: true, value: { $from: issueConfirmation } }
  - { id: valid-answer-confirmation, valid: true, value: { $from: answerConfirmation } }

  # Everything is closed
  - { id: refuse-extra-binding, valid: false, at: surplus, value: { $from: binding, $with: { surplus: 1 } } }
  - { id: refuse-extra-grant, valid: false, at: surplus, value: { $from: grant, $with: { surplus: 1 } } }
  - { id: refuse-extra-connection, valid: false, at: surplus, value: { $from: connection, $with: { surplus: 1 } } }
  - {
      id: refuse-extra-clientRequest,
      valid: false,
      at: surplus,
      value: { $from: clientRequest, $with: { surplus: 1 } },
    }
  - { id: refuse-extra-request, valid: false, at: surplus, value: { $from: request, $with: { surplus: 1 } } }
  - { id: refuse-extra-receipt, valid: false, at: surplus, value: { $from: receipt, $with: { surplus: 1 } } }
  - { id: refuse-extra-entry, valid: false, at: surplus, value: { $from: entry, $with: { surplus: 1 } } }
  - { id: refuse-extra-event, valid: false, at: surplus, value: { $from: event, $with: { surplus: 1 } } }
  - { id: refuse-extra-cursor, valid: false, at: surplus, value: { $from: cursor, $with: { surplus: 1 } } }
  - { id: refuse-extra-page, valid: false, at: surplus, value: { $from: page, $with: { surplus: 1 } } }
  - {
      id: refuse-extra-catalogueItem,
      valid: false,
      at: surplus,
      value: { $from: catalogueItem, $with: { surplus: 1 } },
    }
  - { id: refuse-extra-upload, valid: false, at: surplus, value: { $from: upload, $with: { surplus: 1 } } }
  - { id: refuse-extra-draft, valid: false, at: surplus, value: { $from: draft, $with: { surplus: 1 } } }
  - { id: refuse-extra-queueItem, valid: false, at: surplus, value: { $from: queueItem, $with: { surplus: 1 } } }
  - { id: refuse-extra-approval, valid: false, at: surplus, value: { $from: approval, $with: { surplus: 1 } } }
  - { id: refuse-extra-confirmation, valid: false, at: surplus, value: { $from: confirmation, $with: { surplus: 1 } } }
  - { id: refuse-extra-stop, valid: false, at: surplus, value: { $from: stop, $with: { surplus: 1 } } }
  - {
      id: refuse-extra-frozenPayload,
      valid: false,
      at: surplus,
      value: { $from: frozenPayload, $with: { surplus: 1 } },
    }
  - {
      id: refuse-extra-nativeDecision,
      valid: false,
      at: surplus,
      value: { $from: nativeDecision, $with: { surplus: 1 } },
    }
  - { id: refuse-extra-cohortProof, valid: false, at: surplus, value: { $from: cohortProof, $with: { surplus: 1 } } }
  - { id: refuse-extra-effectReport, valid: false, at: surplus, value: { $from: effectReport, $with: { surplus: 1 } } }
  - { id: refuse-extra-turnProof, valid: false, at: surplus, value: { $from: turnProof, $with: { surplus: 1 } } }
  - { id: refuse-extra-draftListing, valid: false, at: surplus, value: { $from: draftListing, $with: { surplus: 1 } } }
  - { id: refuse-extra-clientView, valid: false, at: surplus, value: { $from: clientView, $with: { surplus: 1 } } }
  - { id: client-forged-actor, valid: false, at: actor, value: { $from: clientRequest, $with: { actor: bo } } }
  - {
      id: extra-in-command,
      valid: false,
      at: command.force,
      value: { $from: interrupt, $with: { command.force: true } },
    }
  - { id: extra-in-scope, valid: false, at: scope.region, value: { $from: binding, $with: { scope.region: eu } } }
  - {
      id: raw-rpc-command,
      valid: false,
      at: command.operation,
      value: { $from: clientRequest, $with: { command: { operation: shell } } },
    }
  - { id: unknown-version, valid: false, at: version, value: { $from: clientRequest, $with: { version: 3 } } }
  - { id: unknown-kind, valid: false, at: kind, value: { $from: draft, $with: { kind: note } } }

  # Values, on both sides of each boundary
  - { id: leap-day, valid: true, value: { $from: entry, $with: { createdAt: "2028-02-29T00:00:00Z" } } }
  - {
      id: invalid-calendar,
      valid: false,
      at: createdAt,
      value: { $from: entry, $with: { createdAt: "2027-02-29T00:00:00Z" } },
    }
  - { id: time-with-offset, valid: true, value: { $from: entry, $with: { createdAt: "2026-03-02T10:00:00.25+01:00" } } }
  - {
      id: time-without-zone,
      valid: false,
      at: createdAt,
      value: { $from: entry, $with: { createdAt: "2026-03-02T10:00:00" } },
    }
  - { id: first-generation, valid: true, value: { $from: clientRequest, $with: { target.controllerGeneration: 1 } } }
  - {
      id: invalid-generation,
      valid: false,
      at: target.controllerGeneration,
      value: { $from: clientRequest, $with: { target.controllerGeneration: 0 } },
    }
  - { id: largest-upload, valid: true, value: { $from: upload, $with: { size: 20971520 } } }
  - { id: upload-too-large, valid: false, at: size, value: { $from: upload, $with: { size: 20971521 } } }
  - {
      id: begin-upload-too-large,
      valid: false,
      at: command.size,
      value: { $from: beginUpload, $with: { command.size: 20971521 } },
    }
  - { id: id-with-dots, valid: true, value: { $from: binding, $with: { sourceRootRef: v1.2 } } }
  - {
      id: unsafe-opaque-path,
      valid: false,
      at: sourceRootRef,
      value: { $from: binding, $with: { sourceRootRef: "../up" } },
    }
  - { id: absolute-path, valid: false, at: sourceRootRef, value: { $from: binding, $with: { sourceRootRef: "/srv" } } }
  - {
      id: windows-path,
      valid: false,
      at: sourceRootRef,
      value: { $from: binding, $with: { sourceRootRef: "C:\\srv" } },
    }
  - { id: parent-folder, valid: false, at: sourceRootRef, value: { $from: binding, $with: { sourceRootRef: ".." } } }
  - { id: empty-id, valid: false, at: sourceRootRef, value: { $from: binding, $with: { sourceRootRef: "" } } }
  - {
      id: bad-upload-base64,
      valid: false,
      at: command.dataBase64,
      value: { $from: appendUpload, $with: { command.dataBase64: "a?k=" } },
    }
  - {
      id: unpadded-base64,
      valid: false,
      at: command.dataBase64,
      value: { $from: appendUpload, $with: { command.dataBase64: aGk } },
    }
  - { id: short-digest, valid: false, at: digest, value: { $from: upload, $with: { digest: abc } } }

  # What is unavailable carries nothing
  - {
      id: visible-thinking,
      valid: true,
      value:
        {
          $from: entry,
          $with:
            { content: [{ $from: fragment, $with: { type: thinking, text: Hmm, visibility: permitted-visible } }] },
        },
    }
  - {
      id: unavailable-thinking-placeholder,
      valid: true,
      value:
        {
          $from: entry,
          $with: { content: [{ $from: fragment, $with: { type: thinking, text: "", visibility: unavailable } }] },
        },
    }
  - {
      id: unavailable-thinking-payload-refused,
      valid: false,
      at: content.0.text,
      value:
        {
          $from: entry,
          $with: { content: [{ $from: fragment, $with: { type: thinking, text: Hmm, visibility: unavailable } }] },
        },
    }
  - {
      id: unavailable-event-empty,
      valid: true,
      value: { $from: event, $with: { visibility: unavailable, content: [] } },
    }
  - {
      id: unavailable-event-payload-refused,
      valid: false,
      at: content,
      value: { $from: event, $with: { visibility: unavailable } },
    }

  # Choices
  - {
      id: unproven-enabled-cancel-refused,
      valid: false,
      at: choices.3.cancelSafety,
      value: { $from: approval, $with: { choices.3.cancelSafety: unverified } },
    }
  - {
      id: enabled-cancel-without-evidence,
      valid: false,
      at: choices.3.mappingEvidence,
      value: { $from: approval, $with: { choices.3.mappingEvidence: null } },
    }
  - {
      id: unproven-disabled-cancel,
      valid: true,
      value: { $from: approval, $with: { choices.3.cancelSafety: unverified, choices.3.enabled: false } },
    }
  - {
      id: enabled-permission-change-refused,
      valid: false,
      at: choices.2.enabled,
      value: { $from: approval, $with: { choices.2.enabled: true } },
    }
  - {
      id: unsupported-native-input-explicit,
      valid: true,
      value:
        {
          $from: approval,
          $with:
            {
              dialogForm: input,
              unsupportedReason: needs-text,
              choices: [{ $from: choice, $with: { enabled: false } }],
            },
        },
    }
  - {
      id: unsupported-native-input-cannot-enable,
      valid: false,
      at: choices.0.enabled,
      value:
        {
          $from: approval,
          $with:
            {
              dialogForm: input,
              unsupportedReason: needs-text,
              choices: [{ $from: choice, $with: { enabled: true } }],
            },
        },
    }
  - {
      id: unsupported-native-input-needs-reason,
      valid: false,
      at: unsupportedReason,
      value:
        {
          $from: approval,
          $with:
            { dialogForm: input, unsupportedReason: null, choices: [{ $from: choice, $with: { enabled: false } }] },
        },
    }

  # Streams
  - { id: final-part-addressed, valid: true, value: { $from: ending } }
  - { id: ambiguous-final-part-refused, valid: false, at: part, value: { $from: ending, $with: { part: null } } }
  - { id: final-part-needs-last-part, valid: false, at: lastPart, value: { $from: ending, $with: { lastPart: null } } }
  - { id: final-part-needs-message, valid: false, at: message, value: { $from: ending, $with: { message: null } } }
  - { id: new-message-role-required, valid: false, at: role, value: { $from: ending, $with: { role: null } } }
  - {
      id: uncorrelated-delta-needs-message-key,
      valid: false,
      at: message,
      value: { $from: event, $with: { message: null } },
    }
  - { id: multipart-stream-record-0, valid: true, value: { $from: halfPage } }
  - { id: multipart-stream-record-1, valid: true, value: { $from: firstPart } }
  - { id: multipart-stream-record-2, valid: true, value: { $from: secondPart } }
  - { id: new-message-record-0, valid: true, value: { $from: page } }
  - { id: new-message-record-1, valid: true, value: { $from: userSays } }
  - { id: new-message-record-2, valid: true, value: { $from: engineSays } }
  - { id: new-message-record-3, valid: true, value: { $from: userPage } }

  # States that need a reason
  - {
      id: native-resolution-evidence-present,
      valid: true,
      value: { $from: nativeDecision, $with: { state: resolved-natively, nativeEvidence: log-line } },
    }
  - {
      id: native-resolution-missing-evidence,
      valid: false,
      at: nativeEvidence,
      value: { $from: nativeDecision, $with: { state: resolved-natively } },
    }
  - {
      id: recovery-failed-reason,
      valid: true,
      value: { $from: queueItem, $with: { state: recovery-failed, failureReason: payload } },
    }
  - {
      id: recovery-failed-reason-missing,
      valid: false,
      at: failureReason,
      value: { $from: queueItem, $with: { state: recovery-failed } },
    }
