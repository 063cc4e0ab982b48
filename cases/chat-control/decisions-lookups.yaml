# A request is judged by the records that it names, and by no neighbour of theirs.
stateCases:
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

  # Ids are compared whole and exactly
  - id: draft-id-in-another-case
    request: { $from: clientRequest, $with: { command.draft: MEMO } }
    patches: []
    phase: admission
    expected: refused:draft
  - id: draft-id-cut-short
    request: { $from: clientRequest, $with: { command.draft: mem } }
    patches: []
    phase: admission
    expected: refused:draft
  - id: draft-id-extended
    request: { $from: clientRequest, $with: { command.draft: memo2 } }
    patches: []
    phase: admission
    expected: refused:draft
  - id: actor-in-another-case
    request: { $from: clientRequest }
    patches: [{ path: drafts.1.actor, value: ADA }]
    phase: admission
    expected: refused:draft
  - id: mapping-that-starts-alike
    request: { $from: clientRequest }
    patches: [{ path: approvedMappings, value: [project2] }]
    phase: admission
    expected: refused:mapping

  # Digests cover the UTF-8 of the text as it is
  - id: dispatch-text-beyond-ascii
    request: { $from: clientRequest }
    patches:
      [
        { path: payloads.0.text, value: &awkward "naïve e\u0301 🙂 <a> & \u2028 \"b\", c: \\d/\n" },
        { path: payloads.0.digest, value: &sealed 42d696a20837a4c033c606a7a0d065da9b818fca6ce6c34d24734335da51a1c8 },
        { path: queue.0.payloadDigest, value: *sealed },
        { path: requests.0.operationDigest, value: 2c0e35cb08383351c9ef19ff54f7e4cf4569afc02c3ccda2691d22f384c5ea31 },
      ]
    phase: dispatch
    expected: dispatched
  - id: retry-text-beyond-ascii
    request: { $from: createDraft, $with: { command.text: *awkward } }
    patches:
      [
        {
          path: requestIndex,
          value:
            { actor: ada, state: completed, digest: 292958ffac1ddb2321afa3692bc0fdd6e9ddf00d238374dd669f4e3223bfe602 },
        },
      ]
    phase: admission
    expected: existing:completed

  # Only the first character and each attachment count
  - id: slash-after-a-space
    request: { $from: clientRequest }
    patches: [{ path: drafts.1.text, value: " /tmp\n/etc" }]
    phase: admission
    expected: queued
  - id: second-attachment-too-large
    request: { $from: clientRequest }
    patches: [{ path: drafts.1.attachments, value: [notes, photo] }, { path: nativeLimits.fileBytes, value: 11 }]
    phase: admission
    expected: refused:unsupported-capability
  - id: attachments-fill-the-message
    request: { $from: clientRequest }
    patches:
      [
        { path: drafts.1.attachments, value: [notes, photo] },
        { path: drafts.1.text, value: "" },
        { path: nativeLimits.messageBytes, value: 20 },
      ]
    phase: admission
    expected: queued
  - id: attachments-overfill-the-message
    request: { $from: clientRequest }
    patches:
      [
        { path: drafts.1.attachments, value: [notes, photo] },
        { path: drafts.1.text, value: "" },
        { path: nativeLimits.messageBytes, value: 19 },
      ]
    phase: admission
    expected: refused:unsupported-capability
  - id: discard-the-second-upload-of-a-payload
    request: { $from: discardUpload, $with: { command.upload: photo, command.revision: 5 } }
    patches:
      [
        { path: payloads.0.uploads, value: [{ $from: upload, $with: { id: notes } }, { $from: upload }] },
        { path: payloads.0.digest, value: &resealed e2736897ea2218afaf7a15f049a451f278fc4f99a5ea893bc993d4ce2033adfb },
        { path: queue.0.payloadDigest, value: *resealed },
      ]
    phase: admission
    expected: refused:upload-in-use
  - id: discard-the-upload-of-a-dispatched-item
    request: { $from: discardUpload, $with: { command.upload: photo, command.revision: 5 } }
    patches: [{ path: queue.0.state, value: dispatched }]
    phase: admission
    expected: upload-discarded
