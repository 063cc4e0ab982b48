# yaml-language-server: $schema=../../schemas/assay/case-file.schema.json
# The records that the world does not hold.
samples:
  receipt:
    {
      version: 2,
      kind: receipt,
      id: slip,
      request: admitted,
      target: { $from: target },
      state: admitted,
      revision: 1,
      reasonCode: null,
      event: null,
      createdAt: "2026-03-02T09:00:00Z",
    }
  fragment: { type: text, text: Looking, block: 0, fragment: 0, lastFragment: true }
  entry:
    {
      version: 2,
      kind: entry,
      id: e1,
      conversation: chat,
      branch: trunk,
      parent: null,
      execution: run-a,
      nativeEntry: n1,
      role: assistant,
      request: null,
      content: [{ $from: fragment }],
      part: 0,
      lastPart: true,
      createdAt: "2026-03-02T09:00:00Z",
      message: m1,
    }
  event:
    {
      version: 2,
      kind: event,
      id: v1,
      target: { $from: target },
      sequence: 1,
      streamEpoch: live,
      request: null,
      entry: null,
      type: text-delta,
      contentIndex: 0,
      updateMode: append,
      content: [{ $from: fragment }],
      visibility: permitted-visible,
      createdAt: "2026-03-02T09:00:00Z",
      stop: null,
      message: m1,
      part: null,
      lastPart: null,
      role: assistant,
    }
  ending: { $from: event, $with: { type: message-end, updateMode: replace, part: 0, lastPart: true } }
  clientView:
    {
      version: 2,
      kind: clientView,
      id: view,
      connection: phone,
      revision: 1,
      target: { $from: target },
      controlMode: observer,
      operations: [{ operation: prompt, enabled: false, reason: observer }],
      limits: { $from: limits },
      createdAt: "2026-03-02T09:00:00Z",
    }
  catalogueItem:
    {
      version: 2,
      kind: catalogueItem,
      conversation: chat,
      scope: { $from: scope },
      title: Layout bug,
      harness: coder,
      branch: trunk,
      history: false,
      readOnly: false,
      conversationCreatedAt: "2026-03-02T09:00:00Z",
      engineStartedAt: "2026-03-02T09:00:00Z",
      lastActivityAt: "2026-03-02T09:00:00Z",
      controlMode: observer,
      availability: available,
      currentView: { $from: clientView },
    }
  turnProof:
    {
      version: 2,
      kind: turnProof,
      id: turn,
      authority: supervisor,
      conversation: chat,
      execution: run-a,
      cohortRef: crew,
      stop: halt,
      observedAt: "2026-03-02T09:00:00Z",
      nativeQueue: cleared,
      nativePending: [],
      turnState: interrupted,
      approvalDisposition: cancelled,
      effectsEvidence: effects,
      decisionOutcomes: [{ decision: question, state: cancelled, chosen: null, nativeEvidence: log-line }],
      verificationDigest: aec303440f8a190ebde7a5db75af676aee04db8d836879c6cb4a5e7f7bab6ba1,
    }
  draftListing:
    {
      version: 2,
      kind: draftListing,
      actor: ada,
      conversation: chat,
      snapshotRevision: 1,
      drafts: [{ $from: draft }],
      uploads: [{ $from: upload }],
      nextCursor: null,
    }
  halfPage:
    {
      $from: page,
      $with:
        { throughSequence: 4, entries: [{ $from: entry, $with: { lastPart: false, content.0.lastFragment: false } }] },
    }
  firstPart: { $from: ending, $with: { sequence: 4, lastPart: false, content.0.lastFragment: false } }
  secondPart:
    {
      $from: ending,
      $with:
        {
          sequence: 5,
          part: 1,
          content:
            [
              { $from: fragment, $with: { text: " now", fragment: 1 } },
              {
                type: tool-call,
                call: t1,
                name: search,
                argumentsText: "{}",
                block: 1,
                fragment: 0,
                lastFragment: true,
              },
            ],
        },
    }
  userSays: { $from: ending, $with: { role: user, content.0.text: "Ready?" } }
  engineSays: { $from: ending, $with: { sequence: 2, message: m2, content.0.text: Yes. } }
  userPage:
    {
      $from: page,
      $with: { throughSequence: 1, entries: [{ $from: entry, $with: { role: user, content.0.text: "Ready?" } }] },
    }
