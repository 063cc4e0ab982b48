# yaml-language-server: $schema=../../schemas/assay/case-file.schema.json
# Ada controls from her laptop and watches from her phone; Bo watches from a tablet.
# The generated worlds start from this one, and reference/chat-control/draw names its records.
samples:
  scope: { host: studio, seat: desk, project: atlas, workspace: main, conversation: chat }
  target: { conversation: chat, branch: trunk, execution: run-a, controllerGeneration: 2 }
  digest: 6af92beaf3694009eeb26ea4ea8070d89c4f74c4f0e432082ba1387f5dd57ae9
  wrongDigest: ffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff
  limits: { attachments: 4, fileBytes: 1000, messageBytes: 2000, verified: true }
  binding:
    {
      version: 2,
      kind: binding,
      id: bound,
      scope: { $from: scope },
      harness: coder,
      nativeSession: session,
      branch: trunk,
      execution: run-a,
      engineDigest: { $from: digest },
      configDigest: { $from: digest },
      policyRevision: p7,
      sourceRootRef: project,
      snapshotDigest: { $from: digest },
      cohortRef: crew,
      controllerGeneration: 2,
      controllerConnection: laptop,
      state: active,
      admission: open,
      createdAt: "2026-03-02T09:00:00Z",
      stop: null,
    }
  grant:
    {
      version: 2,
      kind: grant,
      id: ada-grant,
      revision: g3,
      actor: ada,
      scope: { $from: scope },
      capabilities:
        [observe, send, take-control, approve, interrupt, force-stop, recover, recover-control, draft, upload, confirm],
      state: active,
      expiresAt: "2026-03-09T00:00:00Z",
    }
  connection:
    {
      version: 2,
      kind: connection,
      id: laptop,
      actor: ada,
      grant: ada-grant,
      grantRevision: g3,
      conversation: chat,
      mode: controller,
      transport: local-browser,
      state: connected,
      authenticatedChannelRef: tls-a,
      createdAt: "2026-03-02T09:00:00Z",
      generation: 6,
    }
  clientRequest:
    {
      version: 2,
      kind: clientRequest,
      id: c1,
      connection: laptop,
      target: { $from: target },
      command: { operation: prompt, draft: memo, draftRevision: 3 },
    }
  upload:
    {
      version: 2,
      kind: upload,
      id: photo,
      actor: ada,
      conversation: chat,
      revision: 5,
      filename: photo.jpg,
      mimeType: image/jpeg,
      size: 12,
      digest: { $from: digest },
      state: staged,
      privateBlobRef: photo,
      recipientScope: { $from: scope },
      transferAck: null,
      createdAt: "2026-03-02T09:00:00Z",
      receivedBytes: 12,
    }
  draft:
    {
      version: 2,
      kind: draft,
      id: memo,
      actor: ada,
      conversation: chat,
      branch: trunk,
      revision: 3,
      text: "Why does this screen look wrong?",
      attachments: [photo],
      state: unsent,
      recoveredFrom: null,
      createdAt: "2026-03-02T09:00:00Z",
    }
  frozenPayload:
    {
      version: 2,
      kind: frozenPayload,
      id: frozen,
      actor: ada,
      conversation: chat,
      branch: trunk,
      draft: memo,
      draftRevision: 3,
      text: "Why does this screen look wrong?",
      uploads: [{ $from: upload }],
      createdAt: "2026-03-02T09:00:00Z",
      digest: 02a3e68bca5d863c5807823161625fb374d2e58cb609e4b6b84903d11a85e620,
    }
  request:
    {
      version: 2,
      kind: request,
      id: admitted,
      clientRequest: c1,
      connection: laptop,
      actor: ada,
      grant: ada-grant,
      grantRevision: g3,
      target: { $from: target },
      operationDigest: d71c248a7a054108e27c2e8984fac48e4743a4042ce54a4e43b2732d6f967469,
      command: { $from: clientRequest.command },
      admittedAt: "2026-03-02T09:00:00Z",
      frozenPayload: frozen,
    }
  queueItem:
    {
      version: 2,
      kind: queueItem,
      id: job,
      request: admitted,
      actor: ada,
      target: { $from: target },
      revision: 4,
      draft: memo,
      payloadDigest: { $from: frozenPayload.digest },
      state: queued,
      nativeRequest: null,
      recoveredDraft: null,
      createdAt: "2026-03-02T09:00:00Z",
      frozenPayload: frozen,
      policyRevision: p7,
      grantRevision: g3,
      failureReason: null,
    }
  choice:
    {
      id: "no",
      label: Refuse,
      nativeChoice: reject,
      effect: deny,
      enabled: true,
      disabledReason: null,
      cancelSafety: not-cancel,
      mappingEvidence: null,
    }
  approval:
    {
      version: 2,
      kind: approval,
      id: ask,
      target: { $from: target },
      nativeRequest: n1,
      toolCall: t1,
      tool: shell,
      intentDigest: { $from: digest },
      policyRevision: p7,
      choices:
        [
          { $from: choice },
          { $from: choice, $with: { id: "yes", label: Allow, nativeChoice: accept, effect: allow-once } },
          {
            $from: choice,
            $with:
              {
                id: always,
                label: Always allow,
                nativeChoice: trust,
                effect: permission-change,
                enabled: false,
                disabledReason: widens-policy,
              },
          },
          {
            $from: choice,
            $with:
              {
                id: abort,
                label: Abort,
                nativeChoice: abort,
                effect: cancel,
                cancelSafety: verified,
                mappingEvidence: abort,
              },
          },
        ],
      state: pending,
      deadline: null,
      chosen: null,
      createdAt: "2026-03-02T09:00:00Z",
      decision: question,
      resolvedBy: null,
      dialogForm: permission,
      intentDisplay: { text: Run the tests, visibility: available, complete: true },
      unsupportedReason: null,
    }
  nativeDecision:
    {
      version: 2,
      kind: nativeDecision,
      id: question,
      conversation: chat,
      branch: trunk,
      execution: run-a,
      nativeRequest: n1,
      toolCall: t1,
      intentDigest: { $from: digest },
      policyRevision: p7,
      state: pending,
      chosen: null,
      resolvedBy: null,
      nativeEvidence: null,
    }
  confirmation:
    {
      version: 2,
      kind: confirmation,
      id: may-kill,
      actor: ada,
      connection: laptop,
      target: { $from: target },
      operation: force-stop,
      expiresAt: "2026-03-02T09:30:40Z",
      state: confirmed,
      connectionGeneration: 6,
      stop: null,
      intentDigest: 81018c71bb0d59287f89e95750f809dd9e7b9f5f984de58cafed2598a122ed81,
    }
  stop:
    {
      version: 2,
      kind: stop,
      id: halt,
      request: admitted,
      target: { $from: target },
      mode: force-stop,
      state: stopped,
      queueDrafts: [],
      cohortRef: crew,
      supervisorEvidence: census,
      effectsEvidence: effects,
      externalEffects: none,
      createdAt: "2026-03-02T09:00:00Z",
      nativeQueue: cleared,
      approvalDisposition: cancelled,
      turnEvidence: null,
      supersedes: null,
      queueFailures: [],
      revokedConnection: null,
    }
  cohortProof:
    {
      version: 2,
      kind: cohortProof,
      id: census,
      authority: supervisor,
      conversation: chat,
      execution: run-a,
      cohortRef: crew,
      stop: halt,
      observedAt: "2026-03-02T09:00:00Z",
      membershipEpoch: m2,
      membershipComplete: true,
      members:
        [
          { pid: 40, boot: boot, startTicks: 9, terminatedAt: "2026-03-02T09:00:00Z" },
          { pid: 41, boot: boot, startTicks: 9, terminatedAt: "2026-03-02T09:00:00Z" },
        ],
      verificationDigest: 194e4fb0187f28f5b3f6a7b1cf3a6fb1a35e90ae360169ad34edff97db89083a,
    }
  effectReport:
    {
      version: 2,
      kind: effectReport,
      id: effects,
      authority: supervisor,
      conversation: chat,
      execution: run-a,
      cohortRef: crew,
      stop: halt,
      observedAt: "2026-03-02T09:00:00Z",
      invocations: [{ id: t1, disposition: completed, evidence: null }],
      verificationDigest: 72848acabf6206c6f8aec1774caf63b1ea05ca028cae7e98247b33bd2a0d57b5,
    }
  cursor:
    {
      version: 2,
      kind: cursor,
      id: bookmark,
      conversation: chat,
      branch: trunk,
      snapshotDigest: { $from: digest },
      sourceEpoch: s4,
      lastEntry: e1,
      expiresAt: "2026-03-02T09:30:40Z",
      actor: ada,
      purpose: history,
    }
  page:
    {
      version: 2,
      kind: page,
      conversation: chat,
      branch: trunk,
      snapshotDigest: { $from: digest },
      sourceEpoch: s4,
      entries: [],
      nextCursor: null,
      hasMore: false,
      readOnly: false,
      streamEpoch: live,
      throughSequence: 0,
    }
  observe: { $from: clientRequest, $with: { id: observe, command: { operation: observe, cursor: null, limit: 20 } } }
  prompt: { $from: clientRequest, $with: { id: prompt, command: { operation: prompt, draft: memo, draftRevision: 1 } } }
  takeover: { $from: clientRequest, $with: { id: takeover, command: { operation: takeover } } }
  editQueued:
    {
      $from: clientRequest,
      $with:
        { id: edit-queued, command: { operation: edit-queued, item: job, revision: 1, draft: memo, draftRevision: 1 } },
    }
  cancelQueued:
    {
      $from: clientRequest,
      $with: { id: cancel-queued, command: { operation: cancel-queued, item: job, revision: 1 } },
    }
  answerApproval:
    {
      $from: clientRequest,
      $with:
        {
          id: approval,
          command: { operation: approval, approval: ask, choice: "no", intentDigest: { $from: digest } },
        },
    }
  interrupt: { $from: clientRequest, $with: { id: interrupt, command: { operation: interrupt } } }
  forceStop:
    { $from: clientRequest, $with: { id: force-stop, command: { operation: force-stop, confirmation: may-kill } } }
  recover:
    {
      $from: clientRequest,
      $with: { id: recover, command: { operation: recover, stop: halt, confirmation: may-recover } },
    }
  acquireControl:
    {
      $from: clientRequest,
      $with:
        { id: acquire-recovery-control, command: { operation: acquire-recovery-control, confirmation: may-rescue } },
    }
  listDrafts:
    { $from: clientRequest, $with: { id: list-drafts, command: { operation: list-drafts, cursor: null, limit: 20 } } }
  createDraft: { $from: clientRequest, $with: { id: create-draft, command: { operation: create-draft, text: first } } }
  updateDraft:
    {
      $from: clientRequest,
      $with:
        {
          id: update-draft,
          command: { operation: update-draft, draft: memo, revision: 1, text: second, attachments: [] },
        },
    }
  discardDraft:
    {
      $from: clientRequest,
      $with: { id: discard-draft, command: { operation: discard-draft, draft: memo, revision: 1 } },
    }
  beginUpload:
    {
      $from: clientRequest,
      $with:
        {
          id: begin-upload,
          command:
            { operation: begin-upload, filename: hi.txt, mimeType: text/plain, size: 5, digest: { $from: digest } },
        },
    }
  appendUpload:
    {
      $from: clientRequest,
      $with:
        {
          id: append-upload,
          command: { operation: append-upload, upload: blank, revision: 1, offset: 0, dataBase64: "aGkhISE=" },
        },
    }
  completeUpload:
    {
      $from: clientRequest,
      $with: { id: complete-upload, command: { operation: complete-upload, upload: blank, revision: 2 } },
    }
  discardUpload:
    {
      $from: clientRequest,
      $with: { id: discard-upload, command: { operation: discard-upload, upload: notes, revision: 5 } },
    }
  issueConfirmation:
    {
      $from: clientRequest,
      $with: { id: issue-confirmation, command: { operation: issue-confirmation, operationToConfirm: force-stop } },
    }
  answerConfirmation:
    {
      $from: clientRequest,
      $with:
        {
          id: answer-confirmation,
          command: { operation: answer-confirmation, confirmation: unanswered, answer: confirm },
        },
    }
  engine: { scope: { $from: scope }, branch: trunk, execution: run-a, sourceRootRef: project }
  client:
    {
      connection: laptop,
      actor: ada,
      scope: { $from: scope },
      capabilities: { $from: grant.capabilities },
      transport: local-browser,
      lifetime: 86400000,
    }
  question:
    {
      approval: ask,
      decision: question,
      intentDigest: { $from: digest },
      dialogForm: permission,
      choices: { $from: approval.choices },
      timeout: null,
    }
  turnOver: { kind: turnProof, authority: supervisor, stop: halt, turnState: interrupted, nativeQueue: cleared }
  cohortGone:
    {
      kind: cohortProof,
      authority: supervisor,
      stop: halt,
      membershipComplete: true,
      members: { $from: cohortProof.members },
    }
  noEffects: { kind: effectReport, authority: supervisor, stop: halt, invocations: [] }

world:
  now: "2026-03-02T09:30:00Z"
  binding: { $from: binding }
  bindings: [{ $from: binding }]
  grants: [{ $from: grant, $with: { id: bo-grant, actor: bo } }, { $from: grant }]
  connections:
    [
      {
        $from: connection,
        $with: { id: tablet, actor: bo, grant: bo-grant, mode: observer, authenticatedChannelRef: tls-c },
      },
      { $from: connection },
      { $from: connection, $with: { id: phone, mode: observer, authenticatedChannelRef: tls-b } },
    ]
  approvedMappings: [project]
  authenticatedChannels: [tls-a, tls-b, tls-c]
  drafts: [{ $from: draft, $with: { id: private, actor: bo, text: "/secret", attachments: [] } }, { $from: draft }]
  uploads:
    [
      { $from: upload },
      {
        $from: upload,
        $with:
          { id: notes, privateBlobRef: notes, filename: notes.txt, mimeType: text/plain, size: 8, receivedBytes: 8 },
      },
      {
        $from: upload,
        $with:
          {
            id: blank,
            privateBlobRef: blank,
            filename: blank.jpg,
            revision: 2,
            state: receiving,
            size: 0,
            receivedBytes: 0,
            digest: e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855,
          },
      },
    ]
  blobBytes: { blank: "" }
  payloads: [{ $from: frozenPayload }]
  queue: [{ $from: queueItem }]
  requests: [{ $from: request }]
  requestIndex: null
  approvals: [{ $from: approval }]
  decisions: [{ $from: nativeDecision }]
  confirmations:
    [
      { $from: confirmation },
      {
        $from: confirmation,
        $with:
          {
            id: may-recover,
            operation: recover,
            stop: halt,
            intentDigest: 17678eec02122bac0f0986a433d907cc3a6b939254b5fe565ce4747cfdd8bafd,
          },
      },
      {
        $from: confirmation,
        $with:
          {
            id: may-rescue,
            connection: phone,
            operation: acquire-recovery-control,
            stop: halt,
            intentDigest: 09bed142a69c5ce96dc44b8f04016e4ced31100dddcc77283e77c87014c2bcdb,
          },
      },
      { $from: confirmation, $with: { id: unanswered, state: pending } },
    ]
  stops: [{ $from: stop }]
  proofs: [{ $from: cohortProof }, { $from: effectReport }]
  trustedProofs:
    { census: { $from: cohortProof.verificationDigest }, effects: { $from: effectReport.verificationDigest } }
  trustedAuthorities: [supervisor]
  verifiedCancelMappings: [abort]
  membershipEpoch: m2
  sourceEpoch: s4
  cursor: { $from: cursor }
  page: { $from: page }
  viewBranches: [trunk, archive]
  trustVerified: true
  policyVerified: true
  auditWritable: true
  events: []
  outbox: []
  privateStorageCapacity: 5000
  verifiedOperations:
    [
      observe,
      prompt,
      takeover,
      edit-queued,
      cancel-queued,
      approval,
      interrupt,
      force-stop,
      recover,
      acquire-recovery-control,
      list-drafts,
      create-draft,
      update-draft,
      discard-draft,
      begin-upload,
      append-upload,
      complete-upload,
      discard-upload,
      issue-confirmation,
      answer-confirmation,
    ]
  nativeLimits: { $from: limits }
