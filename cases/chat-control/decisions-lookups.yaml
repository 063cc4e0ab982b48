# A request is judged by the records that it names, and by no neighbour of theirs.
stateCases:
  - id: dispatch-payload-of-another-digest
    request: { $from: clientRequest }
    patches: [{ path: queue.0.payloadDigest, value: { $from: wrongDigest } }]
    phase: dispatch
    expected: refused:payload
  - id: cancel-unverified-despite-its-mapping
    request: { $from: answerApproval, $with: { command.choice: abort } }
    patches: [{ path: approvals.0.choices.3.cancelSafety, value: unverified }]
    phase: admission
    expected: refused:choice
  - id: answer-to-a-missing-confirmation
    request: { $from: answerConfirmation, $with: { command.confirmation: other } }
    patches: []
    phase: admission
    expected: refused:confirmation
  - id: discard-beside-an-item-without-payload
    request: { $from: discardUpload }
    patches: [{ path: payloads, value: [] }]
    phase: admission
    expected: upload-discarded
