# yaml-language-server: $schema=../../schemas/assay/case-file.schema.json
stateCases:
  - id: next-preview
    request: { $from: preview, $with: { body.sequence: 5 } }
    expected: apply
  - id: preview-after-a-gap
    request: { $from: preview, $with: { body.sequence: 9 } }
    expected: apply
  - id: repeated-preview
    request: { $from: preview, $with: { body.sequence: 4 } }
    expected: ignore
  - id: older-preview
    request: { $from: preview, $with: { body.sequence: 3 } }
    expected: ignore
  - id: older-event-of-another-slot
    request: { $from: progress }
    expected: apply
  - id: preview-of-another-thread
    request: { $from: preview, $with: { body.sequence: 5, body.threadId: T } }
    expected: ignore
  - id: preview-of-another-request
    request: { $from: preview, $with: { body.sequence: 5, body.requestId: r2 } }
    expected: ignore
  - id: preview-of-an-older-generation
    request: { $from: preview, $with: { body.sequence: 5, body.baseSnapshotVersion: 0 } }
    expected: ignore
  - id: preview-of-a-newer-generation
    request: { $from: preview, $with: { body.sequence: 5, body.baseSnapshotVersion: 2 } }
    expected: ignore
  - id: preview-on-another-surface
    request: { $from: preview, $with: { body.sequence: 5, body.surfaceId: "cs1:cg:team" } }
    expected: apply
  - id: preview-with-no-run
    patches: [{ path: snapshot.activeRun, value: null }, { path: slots.preview, value: null }]
    request: { $from: preview, $with: { body.sequence: 5 } }
    expected: ignore
  - id: preview-during-an-interaction
    patches:
      - { path: snapshot.pendingInteraction, value: { $from: interaction } }
      - { path: slots.preview, value: null }
    request: { $from: preview, $with: { body.sequence: 5 } }
    expected: ignore
  - id: version-held
    request: { $from: v1 }
    expected: ignore
  - id: next-version
    request: { $from: v2 }
    expected: apply
  - id: skipped-version
    request: { $from: v3 }
    expected: load
  - id: skipped-version-of-another-thread
    request: { $from: v3, $with: { body.threadId: u } }
    expected: ignore
  - id: queue-version-held
    request: { $from: queue }
    expected: ignore
  - id: queue-version-skipped
    request: { $from: queue, $with: { body.queueVersion: 7 } }
    expected: apply
  - id: unchanged
    request: { $from: unchanged }
    expected: ignore
  - id: unchanged-with-newer-queue
    request: { $from: unchanged, $with: { body.queue.queueVersion: 3 } }
    expected: apply
  - id: unchanged-with-same-queue-version
    request: { $from: unchanged, $with: { body.queue.queueVersion: 2 } }
    expected: ignore
  - id: unchanged-but-ahead
    request: { $from: unchanged, $with: { body.sync.snapshotVersion: 2 } }
    expected: load
  - id: snapshot-held
    request: { $from: whole1 }
    expected: ignore
  - id: newer-snapshot
    request: { $from: whole3 }
    expected: apply
  - id: snapshot-of-another-thread
    request: { $from: whole3, $with: { body.thread.threadId: u } }
    expected: ignore
  - id: delta
    request: { $from: delta }
    expected: apply
  - id: delta-with-another-base
    request: { $from: delta, $with: { body.sync.baseSnapshotVersion: 0 } }
    expected: load
  - id: delta-stops-short
    request: { $from: delta, $with: { body.sync.snapshotVersion: 4 } }
    expected: load
  - id: delta-repeats-a-version
    request: { $from: delta, $with: { body.sync.events.1.snapshotVersion: 2 } }
    expected: load
  - id: delta-with-a-stray-event
    request: { $from: delta, $with: { body.sync.events.1.threadId: u } }
    expected: load
